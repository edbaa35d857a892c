"""Whether a cell could be a mine, found by moving the true mines near it. The work does not grow with the board."""

from collections import Counter
from heapq import heappop, heappush
from itertools import count

import numpy as np
from numpy.typing import NDArray

from msolve.board import HIDDEN, Cell, Minefield
from msolve.inference.frontier import neighbour_offsets

_MOST_STEPS = 20_000

Excess = dict[int, int]  # for each clue that is broken, its mines too many or too few


class Rearranger:
    """Looks for another layout that fits the `clues` of a game on `field`, which may go on between the questions."""

    def __init__(self, field: Minefield, clues: NDArray[np.int8]) -> None:
        self._width, self._offsets = field.width, neighbour_offsets(field.width, field.height)
        self._clues, self._is_mine = clues.reshape(-1).data, field.mask.ravel().tolist()
        # The safe cells and the mines that may still be in the interior.
        self._interior = [np.flatnonzero(field.mask == is_mine).tolist() for is_mine in (False, True)]

    def allows_mine(self, cell: Cell) -> bool | None:
        """Whether some layout has a mine on this hidden cell. None if it takes a count to tell."""
        first = cell.row * self._width + cell.col
        if self._is_mine[first]:
            return True
        # Each entry is a layout: its broken clues, the cells that may not change any more, and the mines it adds.
        excess, order, is_complete = self._changed({}, first), count(1), True
        layouts = [(len(excess), 0, excess, frozenset([first]), 1)]
        tries = Counter[int]()  # a clue that breaks again and again is where the contradiction is, so it goes first
        for _ in range(_MOST_STEPS):
            if not layouts:
                return False if is_complete else None
            _, _, excess, fixed, added = heappop(layouts)
            if not excess:
                if self._has_interior(abs(added), added > 0):  # which then keeps the total
                    return True
                is_complete = False
                continue
            remedies = {clue: self._remedies(clue, mines, fixed) for clue, mines in excess.items()}
            clue = min(remedies, key=lambda clue: len(remedies[clue]) / (1 + tries[clue]))
            tries[clue] += 1
            for other in remedies[clue]:
                changed, fixed = self._changed(excess, other), fixed | {other}
                heappush(layouts, (len(changed), next(order), changed, fixed, added + self._change(other)))
        return None

    def _change(self, cell: int) -> int:
        return -1 if self._is_mine[cell] else 1

    def _changed(self, excess: Excess, cell: int) -> Excess:
        """The broken clues after a mine is put on a cell, or taken from it."""
        around = {clue: excess.get(clue, 0) + self._change(cell) for clue in self._around(cell, hidden=False)}
        return {clue: mines for clue, mines in (excess | around).items() if mines}

    def _remedies(self, clue: int, excess: int, fixed: frozenset[int]) -> list[int]:
        """The cells of which one must change to mend a clue."""
        cells = self._around(clue, hidden=True)
        return [cell for cell in cells if cell not in fixed and self._is_mine[cell] == (excess > 0)]

    def _around(self, cell: int, hidden: bool) -> list[int]:
        return [cell + step for step in self._offsets[cell] if (self._clues[cell + step] == HIDDEN) == hidden]

    def _has_interior(self, number: int, is_mine: bool) -> bool:
        """Whether that many mines, or safe cells, touch no clue. A cell that leaves the interior never returns."""
        cells, found = self._interior[is_mine], list[int]()
        while cells and len(found) < number:
            if self._clues[cell := cells.pop()] == HIDDEN and not self._around(cell, hidden=False):
                found.append(cell)
        cells += found
        return len(found) == number
