"""The depth-limited search of minesolve (totte174/minesolve).

The search itself is kernels/guessing/survival.py.
"""

from typing import ClassVar

from msolve.board import Cell
from msolve.strategies.builtin.parameters import Range, Ranges
from msolve.strategies.guesser import Guesser
from msolve.strategies.turn import Turn


class MinesolveGuesser(Guesser):
    """Opens the cell that is least likely to lose within `depth` clicks, from 1 to 3.

    It weighs the frontier and one interior cell, the first of those with the fewest neighbours. Ties go to the safer
    cell, and then to the frontier.
    """

    ranges: ClassVar[Ranges] = {"depth": Range(1, 3, is_whole=True)}

    def guess(self, turn: Turn) -> Cell:
        solver = turn.solver
        cell = solver.likeliest_survivor(self.strategy.parameters["depth"])
        turn.fell_back = cell is None
        return cell or solver.likeliest_survivor(1) or turn.safest_cell()
