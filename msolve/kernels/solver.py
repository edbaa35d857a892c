"""The sweep engine as Python calls it."""

from __future__ import annotations

import threading
from functools import lru_cache

import numpy as np

from msolve.board import Cell, CellLike, Position, Shape
from msolve.errors import BudgetExceeded
from msolve.kernels import sweep
from msolve.kernels.jit import Array, entry
from msolve.kernels.knowledge import MINE, OPEN, SAFE, UNKNOWN, apply_single_clues, load, square_at
from msolve.kernels.plan import SLOTS
from msolve.kernels.sweep import COUNTED, EXACT, IMPOSSIBLE, PLAY_BUDGET, SINGLE_CLUE, Counter, group_of, new_counter

_NO_CELLS = np.empty((0, 2), np.int64)


@lru_cache(maxsize=8)
def _kept_counter(shape: Shape, budget: int, _thread: int) -> Counter:
    return new_counter(shape, budget)


@entry
def _deduce(counter: Counter, clues: Array, known: Array, total: int, deduction: int) -> int:
    board, plan, graph = counter
    load(board, clues, known, total)
    if deduction >= SINGLE_CLUE:
        apply_single_clues(board)
    status = sweep.count(board, plan, graph) if deduction == EXACT else COUNTED
    if deduction == EXACT and status == COUNTED:
        sweep.settle_certain(board, plan)
    return status


@entry
def _read_odds(counter: Counter, risks: Array, safe: Array, mines: Array) -> None:
    board, plan, _ = counter
    for row in range(board.tally.height):
        for col in range(board.tally.width):
            square = square_at(board, row, col)
            state = board.squares[square].state
            safe[row, col], mines[row, col] = state == SAFE, state == MINE
            if state == UNKNOWN:  # uncertain, so never quite 0 or 1
                risks[row, col] = min(max(group_of(plan, square).risk, 1e-300), 1 - 2.0**-53)
            else:
                risks[row, col] = np.nan if state == OPEN else 1.0 if state == MINE else 0.0


def deduce(position: Position, known_mines: frozenset[Cell], budget: int, deduction: int = EXACT) -> Counter | None:
    """A counter that holds what follows from the position, until this thread's next call. None if nothing fits."""
    known = np.array(sorted(known_mines), np.int64) if known_mines else _NO_CELLS
    total = min(position.mines, position.clues.size + 1)  # any larger total is as impossible
    # A small budget first: its memory is kept for the next analysis.
    counter = _kept_counter(position.shape, min(budget, PLAY_BUDGET), threading.get_ident())
    status = _deduce(counter, position.clues, known, total, deduction)
    if status == sweep.TOO_HARD and budget > PLAY_BUDGET:
        counter = new_counter(position.shape, budget)
        status = _deduce(counter, position.clues, known, total, deduction)
    if status == sweep.TOO_HARD:
        raise BudgetExceeded(
            f"the sweep needs more than its budget of {budget:,} steps, or more than {SLOTS} clues at once; "
            'raise the budget or try the engine "sat"'
        )
    return None if status == IMPOSSIBLE else counter


def count(position: Position, known_mines: frozenset[Cell], budget: int) -> tuple[Array, Array, Array] | None:
    """The probabilities and the masks of safe cells and of mines, or None if no layout fits."""
    counter = deduce(position, known_mines, budget)
    if counter is None:
        return None
    odds = np.empty(shape := position.shape), np.empty(shape, bool), np.empty(shape, bool)
    _read_odds(counter, *odds)
    return odds


def square_of(cell: CellLike, width: int) -> int:
    return (cell[0] + 1) * (width + 2) + cell[1] + 1


def cell_of(square: int, width: int) -> Cell:
    return Cell(int(square) // (width + 2) - 1, int(square) % (width + 2) - 1)
