"""The probabilities of many positions at once, as arrays in and arrays out."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from msolve import kernels
from msolve.board import HIDDEN, Position
from msolve.errors import MsolveError
from msolve.inference.analysis import analyze
from msolve.inference.exact_use import note_exact_use


def probabilities(clues: ArrayLike, mines: ArrayLike) -> NDArray[np.float64]:
    """The exact chance of a mine on each cell of a stack of positions, by the `sweep` engine; NaN where revealed.

    An error names the first position that no layout fits, or that is past the budget.

    Args:
        clues: Whole numbers [position, row, col] from 0 to 8, and -1 where hidden. One grid [row, col] gives one grid.
        mines: The mine total of all the positions, or one for each.
    """
    note_exact_use()
    given, totals = _checked(clues, mines)
    stack, chances = given.reshape(-1, *given.shape[-2:]), np.empty(given.shape)
    for index, (grid, total, out) in enumerate(zip(stack, totals, chances.reshape(stack.shape), strict=True)):
        try:  # `analyze` has a larger budget, and tells why nothing fits
            odds = kernels.quick_odds(grid, total)
            out[:] = odds[0] if odds else analyze(Position(grid, total), "sweep").probabilities
        except MsolveError as error:
            raise type(error)(f"position {index}: {error}") from None
    return chances


def _checked(clues: ArrayLike, mines: ArrayLike) -> tuple[NDArray[np.int8], list[int]]:
    try:
        stack, totals = np.asarray(clues), np.asarray(mines)
    except ValueError:
        raise MsolveError("the positions differ in size; give one stack for each size") from None
    if stack.ndim not in (2, 3):
        raise MsolveError(f"clues must be a stack [position, row, col], not an array of shape {stack.shape}")
    Position(np.zeros(stack.shape[-2:], np.int8), 0)  # checks the sides
    is_whole = stack.dtype.kind in "iu" or (stack.dtype.kind == "f" and not (stack % 1).any())
    if not is_whole or (stack.size and not HIDDEN <= stack.min() <= stack.max() <= 8):
        raise MsolveError("clues must hold whole numbers from 0 to 8, and -1 where hidden")
    count = len(stack) if stack.ndim == 3 else 1
    if (totals.size and totals.dtype.kind not in "iu") or totals.shape not in ((), (count,)):
        raise MsolveError(f"mines must be one whole number, or one for each of the {count:,} positions")
    stack = stack.astype(np.int8, order="C")
    stack.flags.writeable = False  # as a Position's clues are
    return stack, np.broadcast_to(totals, count).tolist()
