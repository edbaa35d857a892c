"""The guesses of `lookahead` and `best`. The search is in the kernels; codingame/guessing.py is its plain twin."""

from __future__ import annotations

import threading
import warnings
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from math import comb
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from msolve import kernels
from msolve.board import DEFAULT_BUDGET, Cell, Position, Rules, Shape
from msolve.errors import BudgetExceeded, InconsistentPosition
from msolve.inference.analysis import Analysis, analyze
from msolve.strategies.advice import Advice, advice_on, deferred_advice
from msolve.strategies.builtin import network
from msolve.strategies.builtin.parameters import PARAMETERS, Ranges, settings_of
from msolve.strategies.guesser import Guesser, usual_start
from msolve.strategies.turn import Reasoning, Turn

_OPENING_CELLS, _OPENINGS_KEPT = 11, 50_000
_QUICK_STEPS_PER_CELL = 100  # of the sweep; they take less time than `sat` needs for a cell of a hard position


@lru_cache(maxsize=16)
def _openings(_strategy: str, _shape: Shape) -> dict[tuple[bytes, int], kernels.Choice]:
    """The first guesses of games recur, and depend on the position alone, so each is searched once."""
    return {}


@lru_cache(maxsize=2)
def _searcher(shape: Shape, settings: tuple[tuple[str, float], ...], weights: bytes, _thread: int) -> kernels.Searcher:
    """Each batch of games has a new guesser, which would otherwise pay again for every page that it touches."""
    return kernels.Searcher(shape, dict(settings), network.decode(weights))


class LookaheadGuesser(Guesser):
    """Solves what is small enough, and otherwise values each candidate by the positions that its clues lead to.

    A candidate is a cell that it tries, with each clue that the cell could show. A fitted network values the outcomes,
    starting from their two-move safety: the safety of the next guess, with a bonus for freeing a cell or heading off a
    50/50. The third move tries the cells that an outcome frees, or its best next guesses. Where the layouts are too
    many to solve but few enough to list, the narrow search plays the best candidates on all of them, with only the
    safest guesses after that.

    `network=` names a file that `tune` wrote. The shipped network was fitted with the defaults of `least_flip`,
    `second_weight` and `progress_weight`, so tune it again if you change them.
    """

    ranges: ClassVar[Ranges] = {name: parameter.range for name, parameter in PARAMETERS.items()}

    def guess(self, turn: Turn) -> Cell:
        solver = turn.solver
        key = solver.key() if solver.opened <= _OPENING_CELLS else None
        choice = (key and self._openings.get(key)) or self.searcher.guess(solver)
        if key and len(self._openings) < _OPENINGS_KEPT:
            self._openings[key] = choice
        turn.fell_back = choice.reason == "fallback"
        turn.reasoning = Rivals(self._endgame_limits, choice)
        return choice.cell

    def first_click(self, turn: Turn, rules: Rules) -> Cell:
        """The usual one, or the best one of a board within `endgame_layouts` if no opening is promised."""
        cells, most = rules.width * rules.height, self._settings["endgame_layouts"]
        is_tiny = cells <= kernels.MOST_ENDGAME_CELLS and 1 < comb(cells, rules.mines) <= most
        return self.guess(turn) if is_tiny and rules.first_click != "opening" else usual_start(rules)

    def advise(self, turn: Turn) -> Advice:
        if cell := turn.proven_cell():  # the search for the win chance can wait until someone asks
            turn.reasoning = _Solving(self._endgame_limits)
            return deferred_advice(turn, cell)
        try:
            solved = turn.solver.solve(*self._endgame_limits, each_cell=False)
            return advice_on(turn, self.checked_guess(turn), solved[0] if solved else None)
        except BudgetExceeded:
            warnings.warn(f"the position is too hard for {self.strategy.name}; advising the safest cell", stacklevel=3)
            return advice_on(turn, turn.safest_cell())

    def analyse(self, position: Position) -> Analysis:
        """By the sweep if that is quick, as the kernels load anyway. Each engine counts some that the other cannot."""
        with suppress(BudgetExceeded, InconsistentPosition):
            quick = min(_QUICK_STEPS_PER_CELL * position.clues.size, DEFAULT_BUDGET)
            return Analysis(position, "sweep", kernels.Solver.of(position, budget=quick).odds())
        try:
            return analyze(position)
        except BudgetExceeded as refusal:
            with suppress(BudgetExceeded):
                return analyze(position, "sweep")
            raise refusal

    @cached_property
    def searcher(self) -> kernels.Searcher:
        return _searcher(self.shape, tuple(self._settings.items()), self.strategy.network, threading.get_ident())

    @cached_property
    def _settings(self) -> dict[str, float]:
        return settings_of(self.strategy.parameters)

    @cached_property
    def _endgame_limits(self) -> tuple[int, int]:
        return int(self._settings["endgame_layouts"]), int(self._settings["endgame_work"])

    @cached_property
    def _openings(self) -> dict[tuple[bytes, int], kernels.Choice]:
        return _openings(repr(self.strategy.identity), self.shape)


@dataclass
class _Solving(Reasoning):
    endgame_limits: tuple[int, int]  # layouts and work

    def win_chance(self, analysis: Analysis) -> Fraction | None:
        with suppress(BudgetExceeded):
            if solved := analysis._solver().solve(*self.endgame_limits, each_cell=False):
                return solved[0]
        return None


@dataclass
class Rivals(_Solving):
    choice: kernels.Choice

    def values(self, analysis: Analysis) -> NDArray[np.float64] | None:
        """The rivals' estimates or, where it weighed none and the position is small, every cell's exact win chance."""
        values = np.full(analysis.position.shape, np.nan)
        for square, _, value in self.choice.rivals.tolist():  # one that got no third move must not pass the one chosen
            values[kernels.cell_of(square, values.shape[1])] = min(value, self.choice.win_chance)
        if not len(self.choice.rivals):
            with suppress(BudgetExceeded):
                for cell, chance in analysis.endgame(max(self.endgame_limits[0], 1)).values.items():
                    values[cell] = np.nan if analysis.mine_mask[cell] else chance
        return values

    def win_chance(self, analysis: Analysis) -> Fraction | None:
        return None if len(self.choice.rivals) else super().win_chance(analysis)
