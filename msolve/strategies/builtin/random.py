"""The guesses of `random` and `single-clue`."""

from msolve.board import Cell
from msolve.strategies.guesser import Guesser
from msolve.strategies.turn import Turn


class RandomGuesser(Guesser):
    """Opens any cell that is not known to be a mine."""

    def guess(self, turn: Turn) -> Cell:
        return turn.random_cell()
