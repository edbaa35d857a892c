"""The guesses of `safest`."""

from msolve.board import Cell
from msolve.strategies.guessers.base import Guesser
from msolve.strategies.turn import Turn


class SafestGuesser(Guesser):
    """Opens the cell least likely to be a mine, and among equals the first in cell order."""

    def guess(self, turn: Turn) -> Cell:
        return turn.safest_cell()
