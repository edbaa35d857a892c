"""The move that a strategy would make in a position."""

from __future__ import annotations

import warnings
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from msolve.board import Cell, Position
from msolve.errors import BudgetExceeded, MsolveError
from msolve.inference.analysis import Analysis, analyze
from msolve.strategies import heuristic, registry
from msolve.strategies.base import DEDUCTIONS, Strategy, StrategyLike


@dataclass(frozen=True)
class Advice:
    """A cell to open, its chance of a mine, and the chance of winning the game if the strategy solved it exactly."""

    cell: Cell
    risk: float
    win_chance: Fraction | None = None


def advise(
    position: Position, strategy: StrategyLike = "best", *, analysis: Analysis | None = None, seed: int = 0
) -> Advice:
    """What a strategy opens next: a cell that its deduction proves safe, or else its guess.

    Pass an `analysis` of the position to reuse it, or to choose its engine, budget and trust in flags. `seed` feeds
    random strategies.
    """
    resolved = registry.strategy(strategy)
    if analysis is None:
        analysis = _analysis(position, resolved)
    elif analysis.position != position:
        raise MsolveError("the analysis is of another position")
    if not (position.hidden & ~analysis.mine_mask).any():
        raise MsolveError("the game is won: no cell is left to open")
    if resolved.deduction == "exact" and not resolved.network:
        cell, win_chance = _own_guess(resolved, analysis, seed) or heuristic.safest_cell(analysis), None
    else:
        try:
            cell, win_chance = _kernel_move(resolved, analysis, seed)
        except BudgetExceeded:
            if resolved.function:
                raise
            warnings.warn(f"the position is too hard for {resolved.name}; advising the safest cell", stacklevel=2)
            cell, win_chance = heuristic.safest_cell(analysis), None
    return Advice(cell, float(analysis.probabilities[cell]), win_chance)


def _analysis(position: Position, strategy: Strategy) -> Analysis:
    if strategy.network:  # it loads the kernels anyway
        with suppress(BudgetExceeded):
            return analyze(position, "sweep")
    return analyze(position)


def _own_guess(strategy: Strategy, analysis: Analysis, seed: int) -> Cell | None:
    if not strategy.function or (strategy.deduction == "exact" and analysis.safe):
        return None
    return heuristic.ask(strategy, analysis, np.random.default_rng(seed))


def _kernel_move(strategy: Strategy, analysis: Analysis, seed: int) -> tuple[Cell, Fraction | None]:
    from msolve.game import check_seed
    from msolve.kernels import knowledge, solver, survey
    from msolve.strategies.guesser import Guesser

    position = analysis.position
    known = analysis.mines if strategy.network else analysis.known_mines
    counter = solver.deduce(position, known, analysis.budget, DEDUCTIONS.index(strategy.deduction))
    assert counter  # the analysis has shown that a layout fits
    guesser, solved = Guesser(strategy, position.shape), None
    guesser.begin(check_seed(seed), 0)
    safe = np.flatnonzero(counter.board.squares["state"] == knowledge.SAFE)
    if guesser.mind:
        settings = guesser.mind.settings
        solved = survey.solve(counter, int(settings["endgame_layouts"]), int(settings["endgame_work"]), each_cell=False)
    if len(safe):
        cell = solver.cell_of(safe[0], position.width)
    else:
        cell = _own_guess(strategy, analysis, seed) or solver.cell_of(guesser.guess(counter)[0], position.width)
    return cell, solved[0] if solved else None
