"""The guesses of `random`, `single-clue` and `safest`."""

import numpy as np
from numpy.typing import NDArray

from msolve.board import Cell
from msolve.inference.analysis import Analysis
from msolve.strategies.guesser import Guesser
from msolve.strategies.turn import Reasoning, Turn


class RandomGuesser(Guesser):
    """Opens any cell that is not known to be a mine."""

    def guess(self, turn: Turn) -> Cell:
        return turn.random_cell()


class SafestGuesser(Guesser):
    """Opens the cell least likely to be a mine, and among equals the first in cell order."""

    def guess(self, turn: Turn) -> Cell:
        turn.reasoning = _Safeties()
        return turn.safest_cell()


class _Safeties(Reasoning):
    def values(self, analysis: Analysis) -> NDArray[np.float64]:
        return np.where(analysis.mine_mask, np.nan, 1 - analysis.probabilities)
