"""Games that are scored without their luck.

No guess loses: where one meets a mine, some hidden mines are dealt again, so that the minefield is a fair draw from the
layouts in which the cell is safe. The score is the product of the guesses' safeties, and its mean is the win rate. That
holds for any strategy, as nothing is assumed about how well it will play.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from msolve.board import Cell
from msolve.strategies.outcomes import outcome_with
from msolve.strategies.player import Player


class LuckFreePlayer(Player):
    """Up to the first mine this is the ordinary game, so the outcome is that game's, with the score added."""

    def open_first(self, start: Cell | None) -> None:
        self._score = 1.0
        self._loss: tuple[Any, ...] | None = None
        super().open_first(start)

    @property
    def outcome_dtype(self) -> np.dtype:
        return outcome_with(["score", *["tweaked"] * self._is_tweak])

    def outcome(self) -> tuple[Any, ...]:
        won = self._status == "won"
        return *(self._loss or self._outcome_now(won)), self._score * won, *[self._tweaked] * self._is_tweak

    def score_each(self, game: int, starts: Sequence[Cell]) -> list[float]:
        """The score of one game from a position after each of these first clicks.

        The lines of play often meet again. The rest is then played only once, unless chance has a say in the guesses
        or they are a model's, which also reads the cells that no longer matter.
        """
        scores: list[float] = []
        rests: dict[int, float] = {}  # by fingerprint: the score from there on
        for start in starts:
            self.open_first(self.begin(game, start, self._mines if scores else None))
            passed = {}
            while (turn := self.next_turn()) and (key := self.loop.fingerprint()) not in rests:
                passed[key] = self._score
                self._ask(turn)
            scores.append(self._score * (rests[key] if turn else self._status == "won"))
            if not self._chance.is_used and self.guesser.strategy.function is None:
                rests |= {key: scores[-1] / score for key, score in passed.items() if score}
        return scores

    def _open(self, cell: Cell) -> None:
        """A guess whose risk is past the budget, or is certain, runs that risk."""
        solver = self.loop.solver
        safety = 1 - solver.risk(cell) if solver.deduce("exact") else 0  # counted anew, as trials overwrite the risks
        if safety:
            self._score *= safety
            if self.loop.is_mine(cell):
                self._loss = self._loss or self._outcome_now(won=False)
                self.loop.make_safe(cell, self.seed, self._chance.game or 0)
        super()._open(cell)
