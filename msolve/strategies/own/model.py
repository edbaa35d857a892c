"""A user's model, which scores many positions in one call."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from msolve.board import HIDDEN, Cell, Rules, Shape
from msolve.errors import BudgetExceeded, StrategyError
from msolve.strategies.guesser import Guesser
from msolve.strategies.own.function import OwnGuesser, OwnStrategy
from msolve.strategies.record import Kind
from msolve.strategies.turn import Turn


@dataclass(frozen=True)
class Model(OwnStrategy):
    kind: Kind = field(default="model", init=False)
    arguments = ("clues",)

    def _guesser(self, shape: Shape) -> Guesser:
        return ModelGuesser(self, shape)


class ModelGuesser(OwnGuesser):
    """Opens the hidden cell with the highest score, and among equals the first in cell order."""

    def guess(self, turn: Turn) -> Cell:
        return self.guess_all([turn])[0]

    def first_click(self, turn: Turn, rules: Rules) -> Cell:
        return self.guess(turn)

    def guess_all(self, turns: Sequence[Turn]) -> list[Cell]:
        """A cell for each turn, from one call of the model."""
        clues = np.empty((len(turns), *self.shape), np.int8)
        for turn, grid in zip(turns, clues, strict=True):
            turn.read_clues(grid)
        hidden = clues == HIDDEN  # now, as the model may change what it is given
        try:
            scores = self._scores(turns[0], clues)
        except StrategyError:
            for turn in turns if len(turns) > 1 else ():  # to name the game, if one is to blame
                self.guess(turn)
            raise
        for turn in turns if turns[0].read_odds else ():
            turn.read_odds = True
        places = np.where(hidden, np.maximum(scores, np.finfo(scores.dtype).min), -np.inf).reshape(len(turns), -1)
        best = places.argmax(axis=1)  # a NaN comes first
        for index in np.flatnonzero(np.isnan(places[np.arange(len(turns)), best])).tolist():
            raise self.fault(turns[index], f"scored the hidden cell {divmod(int(best[index]), self.shape[1])} as NaN")
        return [Cell(*divmod(cell, self.shape[1])) for cell in best.tolist()]

    def _scores(self, turn: Turn, clues: NDArray[np.int8]) -> NDArray[Any]:
        shape = clues.shape
        try:
            answer = self.call(turn, clues)
        except BudgetExceeded as error:
            raise self.fault(turn, f"raised BudgetExceeded: {error}") from error
        try:
            scores = np.asarray(answer)
        except Exception as error:  # such as a tensor on a GPU
            raise self.fault(turn, f"returned what NumPy cannot read ({type(error).__name__}: {error})") from error
        if scores.shape != shape or scores.dtype.kind not in "biuf":
            found = f"{scores.dtype} of shape {scores.shape}" if scores.ndim else f"{answer!r:.60}"
            raise self.fault(turn, f"must return a number for each cell, in the shape {shape}, not {found}")
        return scores if scores.dtype.kind == "f" else scores.astype(float)
