"""What kind of guess lost a game."""

from __future__ import annotations

from msolve.board import CellLike, Position, as_cell
from msolve.kernels import solver, table
from msolve.kernels.sweep import NO_DEDUCTION, PLAY_BUDGET


def classify(position: Position, cell: CellLike) -> int:
    """The index into LOSSES of dying at `cell`, in a position from a real game."""
    square = solver.square_of(as_cell(cell, position.shape), position.width)
    counter = solver.deduce(position, frozenset(), PLAY_BUDGET, NO_DEDUCTION)
    assert counter  # only a count can find that nothing fits
    return table.classify_loss(counter, square)
