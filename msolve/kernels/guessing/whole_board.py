"""Listing the layouts of a whole board for the endgame's search. Each cell is a place, so its symmetries hold."""

import numpy as np

from msolve.board import HIDDEN, Shape, neighbours

from ..compiler.intrinsics import count_bits
from ..compiler.jit import entry
from ..compiler.structs import Array
from .endgame import EndgameTree, new_endgame


def new_board_tree(shape: Shape, room: int, memos: int) -> EndgameTree:
    """A tree whose place row * width + col is that cell."""
    bits = 1 << np.arange(shape[0] * shape[1], dtype=np.int64).reshape(shape)
    tree = new_endgame(room, memos, prunes=True, images=_images(bits))
    tree.status["places"], tree.status["all_places"] = bits.size, bits.sum()
    around = [np.sum([bits[other] for other in neighbours(cell, shape)]) for cell in np.ndindex(shape)]
    tree.places["around"][: bits.size] = around
    return tree


def mirror_images(grid: Array) -> list[Array]:
    """The grid as it is, and flipped or turned in each way that keeps its shape."""
    flipped = [grid, grid[::-1], grid[:, ::-1], grid[::-1, ::-1]]
    return flipped + [each.T for each in flipped if each.T.shape == grid.shape]


def _images(bits: Array) -> Array:
    moved = np.array([np.pad(image.ravel(), (0, -bits.size % 8)) for image in mirror_images(bits)[1:]])
    bits_of_byte = np.arange(256) >> np.arange(8)[:, None] & 1
    return (moved.reshape(-1, 8) @ bits_of_byte).reshape(len(moved), -1)


@entry
def list_board(tree: EndgameTree, clues: Array, place: int, layout: int, mines: int) -> int:
    """List each way to add mines to `layout` below a `place` that fits `clues`, by place. Returns how many are listed.

    They come in rising order, so that a set's first layout is its least.
    """
    status, undecided = tree.status, ~(-2 << place - 1) if place and mines else 0
    for bit in range(len(clues)):
        if clues[bit] != HIDDEN:
            around = tree.places[bit].around
            if not 0 <= clues[bit] - count_bits(layout & around) <= min(mines, count_bits(undecided & around)):
                return status.layouts
    if mines == 0:
        tree.layouts[status.layouts] = layout
        status.layouts += 1
    for bit in range(mines - 1, place if mines else -1):
        if clues[bit] == HIDDEN:
            list_board(tree, clues, bit, layout | 1 << bit, mines - 1)
    return status.layouts
