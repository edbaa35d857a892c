"""The sweep engine as Python calls it."""

from __future__ import annotations

import threading
from collections.abc import Set
from fractions import Fraction
from functools import lru_cache
from hashlib import blake2b

import numpy as np

from msolve.board import PLAY_BUDGET, Cell, CellLike, Position, Shape
from msolve.errors import BudgetExceeded, InconsistentPosition

from .counting import knowledge, sweep
from .counting.plan import SLOTS
from .search import every_cell, simple
from .structs import Array

_NONE: frozenset[Cell] = frozenset()


def square_of(cell: CellLike, width: int) -> int:
    """A cell's number on the board framed by walls. Bench signatures and self-play stores hold these numbers."""
    return (cell[0] + 1) * (width + 2) + cell[1] + 1


def cell_of(square: int, width: int) -> Cell:
    row, col = divmod(int(square), width + 2)
    return Cell(row - 1, col - 1)


@lru_cache(maxsize=8)
def _kept_counter(shape: Shape, budget: int, _thread: int) -> sweep.Counter:
    return sweep.new_counter(shape, budget)


class Solver:
    """What a player knows of a position, and what follows from that. It holds no minefield."""

    def __init__(self, counter: sweep.Counter) -> None:
        self.counter, self._board, self._counts = counter, counter.board, counter.board.counts
        self._width, self._states = int(self._counts["width"]), counter.board.squares["state"]

    @classmethod
    def of(
        cls, position: Position, known_mines: Set[Cell] = _NONE, budget: int = PLAY_BUDGET, deduction: str = "exact"
    ) -> Solver:
        """A position after that deduction. The memory is this thread's, and its next call takes it over."""
        known = np.array(sorted(known_mines), np.int64).reshape(-1, 2)
        total = min(position.mines, position.clues.size + 1)  # any larger total is as impossible
        for room in sorted({min(budget, PLAY_BUDGET), budget}):  # a small budget first, whose memory is worth keeping
            make = _kept_counter if room <= PLAY_BUDGET else _kept_counter.__wrapped__
            counter = make(position.shape, room, threading.get_ident())
            knowledge.load(counter.board, position.clues, known, total)
            if (solver := cls(counter)).deduce(deduction):
                return solver
        raise BudgetExceeded(
            f"the sweep needs more than its budget of {budget:,} steps, or more than {SLOTS} clues at once; "
            'raise the budget or try the engine "sat"'
        )

    def deduce(self, deduction: str) -> bool:
        """Settle all that this deduction proves. False if a count is past its budget."""
        if deduction != "none":
            knowledge.apply_single_clues(self._board)
        status = sweep.count(self.counter) if deduction == "exact" else sweep.COUNTED
        if status == sweep.IMPOSSIBLE:
            raise InconsistentPosition("no layout fits; raise the budget to see why")
        if deduction == "exact" and status == sweep.COUNTED:
            sweep.settle_certain(self._board, self.counter.plan)
        return status == sweep.COUNTED

    @property
    def opened(self) -> int:
        """How many cells are open."""
        return int(self._counts["opened"])

    @property
    def has_safe_cell(self) -> bool:
        return bool(self._counts["safe"])

    def key(self) -> tuple[bytes, int]:
        """Equal for equal positions on boards of one shape."""
        return blake2b(self._board.squares.data, digest_size=16).digest(), int(self._counts["mines"])

    def position(self) -> Position:
        clues = np.empty((self._counts["height"], self._width), np.int8)
        return Position(clues, knowledge.read_clues(self._board, clues))

    def odds(self) -> tuple[Array, Array, Array]:
        """After exact deduction: the probabilities, and the masks of safe cells and of mines."""
        shape = self._counts["height"], self._width
        odds = np.empty(shape), np.empty(shape, bool), np.empty(shape, bool)
        sweep.read_odds(self._board, self.counter.plan, *odds)
        return odds

    def is_hidden(self, cell: Cell) -> bool:
        return bool(self._states.item(square_of(cell, self._width)) != knowledge.OPEN)

    def risk(self, cell: Cell) -> float:
        """After exact deduction: the chance of a mine on a hidden cell."""
        return sweep.risk_of(self._board, self.counter.plan, square_of(cell, self._width))

    def safe_cell(self) -> Cell | None:
        """The first hidden cell that is proved safe."""
        squares = np.flatnonzero(self._states == knowledge.SAFE)
        return cell_of(squares[0], self._width) if len(squares) else None

    def safest_cell(self) -> Cell:
        """After exact deduction: the first of the uncertain cells least likely to be a mine."""
        return cell_of(simple.safest_square(self._board, self.counter.plan), self._width)

    def locally_safest_cell(self) -> Cell:
        """A fair guess that needs no count."""
        return cell_of(simple.locally_safest(self._board), self._width)

    def random_cell(self, stream: Array) -> Cell:
        """Any cell that is not settled. `stream` is one uint64, the state of a stream, which moves on."""
        return cell_of(simple.random_square(self._board, stream), self._width)

    def prospects(self, budget: int) -> Array:
        """[row, col]: records of `clue_chances`, `next_safety` and `progress`; zeros where nothing can be opened."""
        return every_cell.prospects(self.counter, budget)

    def fifty_fifty_chances(self, budget: int) -> Array:
        """[row, col]: the chance of the likeliest 50/50 that a cell is part of."""
        return every_cell.fifty_fifty_chances(self.counter, budget)

    def solve(self, limit: int, work: int, each_cell: bool) -> tuple[Fraction, dict[Cell, Fraction]] | None:
        """The win chance under perfect play and, if asked, that after each uncertain cell. None if too large."""
        solved = every_cell.solve(self.counter, limit, work, each_cell)
        return solved and (solved[0], {cell_of(square, self._width): value for square, value in solved[1].items()})
