"""What lies a move or more ahead of an analysis. The kernels compute each feature on first use."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from msolve import kernels
from msolve.board import HIDDEN, Cell, Position, Shape, cells_of, whole_number
from msolve.errors import BudgetExceeded
from msolve.inference.exact_use import note_exact_use

_ENDGAME_LAYOUTS = 20_000
_SEARCH_WORK_PER_STEP = 20  # an endgame search's steps are cheaper than a count's
_OPENING_CELLS, _CELLS_KEPT = 8, 2**19  # open in a position, and in all the kept positions of one kind of board
_HIDDEN_BYTE = np.int8(HIDDEN).tobytes()

_Prospects = tuple[NDArray[Any], NDArray[np.int64]]


@lru_cache(maxsize=4)
def _openings(_shape: Shape, _mines: int, _budget: int) -> dict[bytes, _Prospects]:
    """The first positions of games recur, so the cells of each are tried once."""
    return {}


@dataclass(frozen=True)
class Endgame:
    """A position under perfect play: its `win_chance`, and in `values` that after opening each hidden cell."""

    win_chance: Fraction
    values: dict[Cell, Fraction] = field(repr=False)

    @property
    def best_cells(self) -> list[Cell]:
        """The cells that keep the win chance, in cell order."""
        return sorted(cell for cell, value in self.values.items() if value == self.win_chance)


def clue_entropy(clue_chances: NDArray[np.float64]) -> NDArray[np.float64]:
    """In nats, of the clue along the last axis, given that there is one."""
    safeties = clue_chances.sum(axis=-1, keepdims=True)
    chances = clue_chances / np.where(safeties == 0, 1, safeties)
    return 0.0 - (chances * np.log(np.where(chances > 0, chances, 1))).sum(axis=-1)


class Features:
    """The part of Analysis that looks ahead.

    The arrays are [row, col], NaN on revealed cells. Their chances include surviving the move, so larger is better.
    """

    position: Position
    known_mines: frozenset[Cell]
    budget: int
    safe_mask: NDArray[np.bool_]
    mine_mask: NDArray[np.bool_]
    _live: kernels.Solver | None = None  # the position in a game's loop, for as long as the game waits for its guess

    @cached_property
    def clue_chances(self) -> NDArray[np.float64]:
        """[row, col, clue]: the chance that a cell is safe and shows that clue."""
        return self._prospect("clue_chances")

    @cached_property
    def next_safety(self) -> NDArray[np.float64]:
        """The chance of surviving this cell and then the safest one."""
        return self._prospect("next_safety")

    @cached_property
    def progress(self) -> NDArray[np.float64]:
        """The chance that a cell is safe, and that then another is certainly safe or the game is won."""
        return self._prospect("progress")

    @cached_property
    def freed(self) -> NDArray[np.float64]:
        """The expected number of other cells that opening a cell makes certainly safe. A mine frees none."""
        return self._prospect("freed")

    @cached_property
    def entropy(self) -> NDArray[np.float64]:
        """The entropy in bits of a cell's clue, given that it is safe. It is 0 on a dead cell and on a certain mine."""
        return clue_entropy(self._prospect("clue_chances")) / np.log(2)

    @cached_property
    def dead(self) -> NDArray[np.bool_]:
        """True where a cell can show only one clue, so that opening it tells nothing more than that it was safe."""
        return (self._prospect("clue_chances") > 0).sum(axis=2) == 1

    @cached_property
    def fifty_fifty(self) -> NDArray[np.float64]:
        """The chance that a cell is in a pair or 2x2 box that no clue can ever settle (the likeliest, if several)."""
        return np.where(self.position.hidden, self._solver().fifty_fifty_chances(self.budget), np.nan)

    @cached_property
    def win_chances(self) -> NDArray[np.float64] | None:
        """The win chance after opening a cell, under perfect play; None if the position is too large to solve."""
        try:
            values = self.endgame().values
        except BudgetExceeded:
            return None
        chances = np.full(self.position.shape, np.nan)
        for cell, value in values.items():
            chances[cell] = value
        return chances

    def endgame(self, max_layouts: int = _ENDGAME_LAYOUTS) -> Endgame:
        """Solve the position exactly.

        It raises BudgetExceeded, naming the limit, past `max_layouts` layouts (at most 1,000,000), 62 cells in play
        (the uncertain ones, and the safe ones that touch them), or 20 steps of search for each step of the budget.
        Each region that is sealed off from the rest counts apart.
        """
        limit = whole_number(max_layouts, "max_layouts", 1, kernels.MOST_ENDGAME_LAYOUTS)
        chance, values = self._solver().endgame(limit, min(self.budget * _SEARCH_WORK_PER_STEP, 2**62), each_cell=True)
        certain = dict.fromkeys(cells_of(self.safe_mask), chance) | dict.fromkeys(cells_of(self.mine_mask), Fraction(0))
        return Endgame(chance, dict(sorted((values | certain).items())))

    def _prospect(self, name: str) -> NDArray[np.float64]:
        table, rows = self._prospects
        return table[name][rows]

    @cached_property
    def _prospects(self) -> _Prospects:
        note_exact_use()
        position, clues = self.position, self.position.clues.tobytes()
        is_opening = len(clues) - clues.count(_HIDDEN_BYTE) <= _OPENING_CELLS and not self.known_mines
        openings = _openings(position.shape, position.mines, self.budget) if is_opening else {}
        found = openings.get(clues) or self._solver().prospects(self.budget, position.clues == HIDDEN)
        if len(openings) * len(clues) < _CELLS_KEPT:
            openings[clues] = found
        return found

    def _solver(self) -> kernels.Solver:
        return self._live or kernels.Solver.to_look_ahead(self.position, self.safe_mask, self.mine_mask, self.budget)
