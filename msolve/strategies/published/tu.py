"""The filter chains of Tu, Li, Chen, Zu and Gu, "Exploring Efficient Strategies for Minesweeper" (2017).

The definitions follow their solver, b1f6c1c4/MineSweeperProb.
"""

from __future__ import annotations

from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from msolve import kernels
from msolve.board import PLAY_BUDGET, Cell, Rules, count_around, rounded
from msolve.errors import BudgetExceeded
from msolve.inference.features import clue_entropy
from msolve.strategies.builtin.parameters import Letters, Range, Ranges
from msolve.strategies.guesser import Guesser, usual_start
from msolve.strategies.turn import Turn

_ENDGAME_WORK = 10**9


class TuGuesser(Guesser):
    """Each letter of `filters` in turn keeps the cells that are tied for best, and one of those left is drawn.

    - P keeps the lowest chance of a mine.
    - S keeps the highest chance of being safe and leaving a provably safe cell (`Analysis.progress`).
    - E keeps the most cells expected to be freed (`Analysis.freed`).
    - Q keeps the highest entropy of the clue (`Analysis.entropy`).
    - F keeps the fewest king's moves to an open cell.

    A position of at most `endgame` layouts first keeps only its optimal cells. P alone is not `safest`, which breaks
    its ties in cell order and wins more by that.
    """

    ranges: ClassVar[Ranges] = {"filters": Letters("PSEQF"), "endgame": Range(0, 100_000, is_whole=True)}

    def guess(self, turn: Turn) -> Cell:
        solver, prospects = turn.solver, None
        if not solver.deduce("exact"):  # with the sat engine, the kernels have not counted yet
            raise BudgetExceeded("the position is too hard for the filters of tu")
        risks, _, mines = solver.odds()
        kept = ~np.isnan(risks) & ~mines
        if solver.layouts < self.strategy.parameters["endgame"] + 0.5:
            kept = self._optimal(turn, solver, kept)
        for letter in self.strategy.parameters["filters"]:
            if np.count_nonzero(kept) == 1:
                break
            if letter == "P":
                scores = -risks[kept]
            elif letter == "F":
                scores = -_distances(np.isnan(risks))[kept]
            else:
                table, rows = prospects = prospects or solver.prospects(PLAY_BUDGET, kept)
                scores = _PROSPECT_FILTERS[letter](table[rows[kept]])
            scores = rounded(scores)
            kept[kept] = scores == scores.max()
        return turn.any_of(kept)

    def first_click(self, turn: Turn, rules: Rules) -> Cell:
        """The usual one."""
        return usual_start(rules)

    def _optimal(self, turn: Turn, solver: kernels.Solver, cells: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Those of the cells that keep the win chance of perfect play, or all if that is too hard to tell."""
        solved = solver.solve(self.strategy.parameters["endgame"], _ENDGAME_WORK, each_cell=True)
        turn.fell_back = solved is None
        if solved:
            for cell, chance in solved[1].items():
                cells[cell] = chance == solved[0]
        return cells


def _distances(is_open: NDArray[np.bool_]) -> NDArray[np.int64]:
    """King's moves to the nearest open cell."""
    distances, reached = np.zeros(is_open.shape, np.int64), is_open.copy()
    while reached.any() and not reached.all():
        distances += ~reached
        reached |= count_around(reached) > 0
    return distances


_PROSPECT_FILTERS = {
    "S": lambda found: found["progress"],
    "E": lambda found: found["freed"],
    "Q": lambda found: clue_entropy(found["clue_chances"]),
}
