"""The moves on which an idea differs from a reference, and what each gives away if the reference plays on.

Over the idea's own games, these costs add up to the difference of the two win rates. That is the performance difference
lemma of Kakade and Langford (2002).
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from hashlib import blake2b
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from msolve.board import PLAY_BUDGET, Cell, Position
from msolve.errors import BudgetExceeded, StrategyError
from msolve.inference.analysis import Analysis, analyze
from msolve.lab.gaps.kinds import kind_of, phase_of
from msolve.lab.playouts import scores_after
from msolve.lab.setup import Setup
from msolve.parallel.jobs import Job
from msolve.strategies.games import load_kernels
from msolve.strategies.guesser import Guesser
from msolve.strategies.player import Player
from msolve.strategies.record import functions_of
from msolve.strategies.turn import Chance, Turn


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

    def differences(self, playouts: int, games: Sequence[int]) -> list[Difference]:
        """Those of these games, each with its mean cost on so many layouts."""
        idea, reference = self.idea, self.reference.player()
        witness = _Witness(idea.rules, idea.strategy, idea.seed, position=idea.position)
        found = []
        for game in games:
            try:
                for move in self._differences_in(game, witness, reference.guesser):
                    found.append(move._replace(cost=float(self.costs(move, "sum", range(playouts), reference).mean())))
            except BudgetExceeded as error:
                raise BudgetExceeded(f"game {game} has a position that is too hard to diagnose: {error}") from None
        return found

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

    def _differences_in(self, game: int, witness: _Witness, guesser: Guesser) -> Iterator[Difference]:
        chance, rules = Chance(self._seed(game, "moves"), game), self.idea.rules
        for step, position, cell in witness.choices_in(game, self.idea.start):
            analysis = analyze(position, "sweep", budget=PLAY_BUDGET)
            deduction = guesser.strategy.deduction
            turn = Turn(deduction, chance, partial(analysis._seen_by, deduction, rules))
            is_first = bool(position.hidden.all())
            other = rules.check_start(guesser.first_click(turn, rules)) if is_first else _answer(guesser, turn, cell)
            if other != cell:
                risks = _risks(analysis, (cell, other), is_first and rules.first_click != "any")
                yield Difference(
                    game, step, position, cell, other, phase_of(position), kind_of(analysis, cell, other), *risks
                )

    def _seed(self, *keys: object) -> int:
        return int.from_bytes(blake2b(repr((self.idea.seed, *keys)).encode(), digest_size=7).digest())

    def _load_kernels(self) -> None:
        load_kernels(self.idea.strategy, "sweep")
        load_kernels(self.reference.strategy, "sweep", from_position=True, score=self.reference.score)


class _Witness(Player):
    """Keeps the positions in which its strategy was asked."""

    def choices_in(self, game: int, start: Cell | None) -> list[tuple[int, Position, Cell]]:
        """The step, position and cell of each move that neither its deduction nor a given `start` made."""
        self._asked: list[tuple[Position, Cell]] = []
        steps = {move.cell: step for step, move in enumerate(self.replay(game, start).moves)}
        first = [(self._first_position, cell) for cell in self._start if cell != start and cell in steps]
        return [(steps[cell], position, cell) for position, cell in first + self._asked]

    def answer(self, turn: Turn, cell: Cell | None) -> None:
        position = turn.position
        super().answer(turn, cell)
        self._asked.append((position, self.choices[-1]))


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
