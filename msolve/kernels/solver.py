"""The sweep engine as Python calls it."""

from __future__ import annotations

import math
import threading
from collections.abc import Set
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, lru_cache
from hashlib import blake2b

import numpy as np

from msolve.board import PLAY_BUDGET, Cell, CellLike, Position, Shape
from msolve.errors import BudgetExceeded, InconsistentPosition

from .compiler.structs import Array
from .counting import knowledge, sweep
from .counting.plan import SLOTS
from .guessing import every_cell, simple, survival

_NONE: frozenset[Cell] = frozenset()
_NO_MINES = np.empty((0, 2), np.int64)


def square_of(cell: CellLike, width: int) -> int:
    """A cell's number on the board framed by walls. Bench signatures and self-play stores hold these numbers."""
    return (cell[0] + 1) * (width + 2) + cell[1] + 1


def cell_of(square: int, width: int) -> Cell:
    row, col = divmod(int(square), width + 2)
    return Cell(row - 1, col - 1)


@lru_cache(maxsize=16)
def _kept_solver(shape: Shape, budget: int, _thread: int, _use: int = 0) -> Solver:
    return Solver(sweep.new_counter(shape, budget))


def _solver_with_room(shape: Shape, room: int) -> Solver:
    """The memory for a small budget is worth keeping."""
    return (_kept_solver if room <= PLAY_BUDGET else _kept_solver.__wrapped__)(shape, room, threading.get_ident())


def spare_counter(shape: Shape, number: int) -> sweep.Counter:
    """One of this thread's counters, from 1, for a kernel to work in until it returns."""
    return _kept_solver(shape, PLAY_BUDGET, threading.get_ident(), number).counter


def _new_odds(shape: Shape) -> tuple[Array, Array, Array]:
    return np.empty(shape), np.empty(shape, bool), np.empty(shape, bool)


class Solver:
    """What a player knows of a position, and what follows from that. It holds no minefield."""

    def __init__(self, counter: sweep.Counter) -> None:
        self.counter, self._board, self._counts = counter, counter.board, counter.board.counts
        self.shape: Shape = int(self._counts["height"]), int(self._counts["width"])
        self._width, self._states = self.shape[1], counter.board.squares["state"]

    @classmethod
    def of(
        cls, position: Position, known_mines: Set[Cell] = _NONE, budget: int = PLAY_BUDGET, deduction: str = "exact"
    ) -> Solver:
        """A position after that deduction. The memory is this thread's, and its next call takes it over."""
        known = np.array(sorted(known_mines), np.int64) if known_mines else _NO_MINES
        total = min(position.mines, position.clues.size + 1)  # any larger total is as impossible
        for room in sorted({min(budget, PLAY_BUDGET), budget}):
            solver = _solver_with_room(position.shape, room)
            knowledge.load(solver._board, position.clues, known, total)
            if solver.deduce(deduction):
                return solver
        raise BudgetExceeded(
            f"the sweep needs more than its budget of {budget:,} steps, or more than {SLOTS} clues at once; "
            'raise the budget or try the engine "sat"'
        )

    @classmethod
    def to_look_ahead(cls, position: Position, safe: Array, mines: Array, budget: int) -> Solver:
        """As `of`, given the masks of all certain cells, which narrow the sweep."""
        for room in sorted({usual := every_cell.room_for(budget), max(usual, budget // 10)}):
            solver = _solver_with_room(position.shape, room)
            knowledge.load(solver._board, position.clues, np.argwhere(mines).copy(), position.mines)
            knowledge.settle_safe(solver._board, np.argwhere(safe).copy())
            if is_counted := solver.deduce("exact"):
                break
        every_cell.require(is_counted, budget)
        return solver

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

    @property
    def layouts(self) -> float:
        """After exact deduction: about how many layouts fit, or infinity past the range of floats."""
        return math.exp(size) if (size := self.counter.graph.summary["log_layouts"]) < 700 else math.inf

    def position(self) -> Position:
        clues = np.empty(self.shape, np.int8)
        return Position._unchecked(clues, self.read_clues(clues))

    def read_clues(self, clues: Array) -> int:
        """Fill in `clues[row, col]`, with -1 where hidden. Returns the mine total."""
        return knowledge.read_clues(self._board, clues)

    def odds(self) -> tuple[Array, Array, Array]:
        """After exact deduction: the probabilities, and the masks of safe cells and of mines."""
        odds = _new_odds(self.shape)
        sweep.read_odds(self._board, self.counter.plan, *odds)
        return odds

    def fresh_odds(self) -> tuple[Array, Array, Array] | None:
        """Where a guess is due: `quick_odds` of the position, but sooner."""
        odds = _new_odds(self.shape)
        status = sweep.find_odds_again(spare_counter(self.shape, 1), self._board, *odds)
        return odds if status == sweep.COUNTED else None

    def mine_mask(self) -> Array:
        """[row, col]: the mines that are known so far."""
        return self._states.reshape(-1, self._width + 2)[1:-1, 1:-1] == knowledge.MINE

    def is_safe(self, cell: Cell) -> bool:
        """Whether a hidden cell is known so far to be safe."""
        return bool(self._states.item(square_of(cell, self._width)) == knowledge.SAFE)

    def is_hidden(self, cell: Cell) -> bool:
        return bool(self._states.item(square_of(cell, self._width)) != knowledge.OPEN)

    def risk(self, cell: Cell) -> float:
        """After exact deduction: the chance of a mine on a hidden cell."""
        return sweep.risk_of(self._board, self.counter.plan, square_of(cell, self._width))

    def judge_guess(self, cell: Cell) -> tuple[bool, float, float]:
        """Deduce exactly: whether a cell is safe, or else this one's risk and the least. They are -1 if too hard."""
        return simple.judge_guess(self.counter, square_of(cell, self._width))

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

    def likeliest_survivor(self, clicks: int) -> Cell | None:
        """Where a guess is due: the one that is likeliest to survive up to three clicks. None if that is too hard."""
        square = survival.likeliest_survivor(self._survival_search, clicks)
        return cell_of(square, self._width) if square != knowledge.NO_SQUARE else None

    @cached_property
    def _survival_search(self) -> survival.SurvivalSearch:
        return survival.new_survival_search(self.counter, sweep.new_counter(self.shape, PLAY_BUDGET))

    def prospects(self, budget: int, among: Array) -> tuple[Array, Array]:
        """For the cells of a mask, records of `clue_chances`, `next_safety`, `progress` and `freed`.

        Cells that are alike share a record. The second array gives the index of each: [row, col].
        """
        return every_cell.prospects(self._prospect_room, budget, among)

    @cached_property
    def _prospect_room(self) -> every_cell.ProspectRoom:
        return every_cell.new_prospect_room(self.counter)

    def fifty_fifty_chances(self, budget: int) -> Array:
        """[row, col]: the chance of the likeliest 50/50 that a cell is part of."""
        return every_cell.fifty_fifty_chances(self.counter, budget)

    def regions(self) -> list[tuple[Array, Array]]:
        """For each independent part: its cells as row * width + col, and its layouts as bit masks over them."""
        listed = [(np.array(squares, np.int64), masks) for squares, masks in every_cell.list_regions(self.counter)]
        stride = self._width + 2
        return [((squares // stride - 1) * self._width + squares % stride - 1, masks) for squares, masks in listed]

    def endgame(
        self, limit: int, work: int, each_cell: bool, prunes: bool = True
    ) -> tuple[Fraction, dict[Cell, Fraction]]:
        """The win chance under perfect play and, if asked, that after each uncertain cell."""
        chance, values = every_cell.solve(self.counter, limit, work, each_cell, prunes)
        return chance, {cell_of(square, self._width): value for square, value in values.items()}

    def solve(self, limit: int, work: int, each_cell: bool) -> tuple[Fraction, dict[Cell, Fraction]] | None:
        """As `endgame`, but None in place of BudgetExceeded, and with the count of work that strategies play by."""
        with suppress(BudgetExceeded):
            return self.endgame(limit, work, each_cell, prunes=False)
        return None


def quick_odds(clues: Array, mines: int) -> tuple[Array, Array, Array] | None:
    """`Solver.of(...).odds()` in one call, from read-only clues. None if nothing fits or the count is too hard."""
    odds = _new_odds(clues.shape)
    status = sweep.find_odds(spare_counter(clues.shape, 1), clues, _NO_MINES, min(mines, clues.size + 1), *odds)
    return odds if status == sweep.COUNTED else None
