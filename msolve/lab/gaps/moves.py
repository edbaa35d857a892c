"""The moves on which an idea differs from a reference, and what each gives away if the reference plays on.

Over the idea's own games, these costs add up to the difference of the two win rates. That is the performance difference
lemma of Kakade and Langford (2002).
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from hashlib import blake2b
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from msolve.board import PLAY_BUDGET, Cell, Position
from msolve.errors import BudgetExceeded, StrategyError
from msolve.inference.analysis import Analysis, analyze
from msolve.inference.deferred import DeferredAnalysis
from msolve.lab.gaps.kinds import kind_of, phase_of
from msolve.lab.playouts import scores_after
from msolve.lab.setup import Setup
from msolve.parallel.jobs import Job
from msolve.strategies.games import load_kernels
from msolve.strategies.guesser import Guesser
from msolve.strategies.player import Player
from msolve.strategies.record import functions_of
from msolve.strategies.turn import Turn
from msolve.strategies.witness import Decision, Witness


class Difference(NamedTuple):
    """After `step` moves of a game, the idea opened `cell` where the reference opens `other`."""

    game: int
    step: int
    position: Position
    cell: Cell
    other: Cell
    phase: str
    kind: str
    risk: float
    other_risk: float
    cost: float = 0.0


class Findings(NamedTuple):
    """Of some games in a row. `read_odds` says for the idea and for the reference whether it read the exact odds."""

    games: range
    moves: list[Difference]
    read_odds: tuple[bool, bool]


@dataclass(frozen=True)
class Rivalry:
    """The games of an idea, and the reference, which is scored without luck where it can be."""

    idea: Setup
    reference: Setup

    def job(self, work: Any, *arguments: Any) -> Job:
        """For the runner: a method with these arguments, and then some items."""
        strategies = self.idea.strategy, self.reference.strategy
        names = " against ".join(strategy.name for strategy in strategies)
        return Job(names, partial(work, self, *arguments), self._load_kernels, functions_of(*strategies))

    def findings(self, playouts: int, games: range) -> Findings:
        """The differences in these games, each with its mean cost on so many layouts."""
        idea, reference = self.idea, self.reference.player()
        witness = Witness(idea.rules, idea.strategy, idea.seed, position=idea.position)
        found, idea_read, reference_read = [], False, False
        for game in games:
            try:
                for choice in witness.watch(game, idea.start)[1]:
                    move, has_read = self._difference(game, choice, reference.guesser)
                    reference_read |= has_read
                    if move:
                        cost = self.costs(move, "sum", range(playouts), reference).mean()
                        found.append(move._replace(cost=float(cost)))
            except BudgetExceeded as error:
                raise BudgetExceeded(f"game {game} has a position that is too hard to diagnose: {error}") from None
            idea_read |= witness._read_odds
        return Findings(games, found, (idea_read, reference_read))

    def costs(
        self, move: Difference, purpose: str, layouts: Sequence[int], beside: Player | None = None
    ) -> NDArray[np.float64]:
        """A move's cost on each of some layouts, which no other move or purpose has."""
        position = self.idea.position if move.position.hidden.all() else move.position  # a first click is dealt for
        setup = replace(self.reference, seed=self._seed(move.game, move.step, purpose), position=position)
        try:
            scores = scores_after([move.other, move.cell], setup, layouts, beside)
        except StrategyError as error:
            raise StrategyError(f"in a playout from game {move.game}, {error}") from error
        return scores[:, 0] - scores[:, 1]

    def _difference(self, game: int, choice: Decision, guesser: Guesser) -> tuple[Difference | None, bool]:
        """The reference gets the idea's random numbers, or it would differ even from itself."""
        (step, position, cell, chance), rules, deduction = choice, self.idea.rules, guesser.strategy.deduction
        analysis, is_first = analyze(position, "sweep", budget=PLAY_BUDGET), bool(position.hidden.all())
        turn = Turn(deduction, chance, partial(DeferredAnalysis, position, "sweep", deduction, rules))
        other = rules.check_start(guesser.first_click(turn, rules)) if is_first else _answer(guesser, turn, cell)
        has_read = turn.read_odds and deduction != "exact"
        if other == cell:
            return None, has_read
        risks = _risks(analysis, (cell, other), is_first and rules.first_click != "any")
        groups = phase_of(position), kind_of(analysis, cell, other)
        return Difference(game, step, position, cell, other, *groups, *risks), has_read

    def _seed(self, *keys: object) -> int:
        return int.from_bytes(blake2b(repr((self.idea.seed, *keys)).encode(), digest_size=7).digest())

    def _load_kernels(self) -> None:
        load_kernels(self.idea.strategy, "sweep")
        load_kernels(self.reference.strategy, "sweep", from_position=True, score=self.reference.score)


def _answer(guesser: Guesser, turn: Turn, cell: Cell) -> Cell:
    """The reference's move. That is `cell` if it would open it anyway, as the order of safe cells is all one."""
    if turn.solver.is_safe(cell):
        return cell
    try:
        return guesser.move(turn)
    except BudgetExceeded:
        return turn.solver.locally_safest_cell()  # as in a game


def _risks(analysis: Analysis, cells: Sequence[Cell], is_protected: bool) -> list[float]:
    return [0.0 if is_protected else float(analysis.probabilities[cell]) for cell in cells]
