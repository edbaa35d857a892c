"""What the endgame's search needs for a whole board: its layouts, its symmetries, and an archive of memos.

The place row * width + col is that cell, open or not. So a memo holds for every position of the same size and mines.
"""

from dataclasses import replace

import numpy as np

from msolve.board import Shape, neighbours

from ..compiler.intrinsics import count_bits, lowest_bit
from ..compiler.jit import entry
from ..compiler.structs import Array, reserve
from .endgame import MEMO, EndgameTree, key_of, new_endgame


def new_board_tree(shape: Shape, room: int, memos: int, journal: int) -> EndgameTree:
    bits = 1 << np.arange(shape[0] * shape[1], dtype=np.int64).reshape(shape)
    tree = new_endgame(room, memos, prunes=True)
    tree.status["places"] = bits.size
    around = [sum(int(bits[other]) for other in neighbours(cell, shape)) for cell in np.ndindex(shape)]
    tree.places["around"][: bits.size] = around
    return replace(tree, images=_images(bits), journal=reserve(journal, MEMO))


def mirror_images(grid: Array) -> list[Array]:
    """The grid as it is, and flipped or turned in each way that keeps its shape."""
    flipped = [grid, grid[::-1], grid[:, ::-1], grid[::-1, ::-1]]
    return flipped + [each.T for each in flipped if each.T.shape == grid.shape]


def _images(bits: Array) -> Array:
    moved = np.array([np.pad(image.ravel(), (0, -bits.size % 8)) for image in mirror_images(bits)[1:]])
    bits_of_byte = np.arange(256) >> np.arange(8)[:, None] & 1
    return (moved.reshape(-1, 8) @ bits_of_byte).reshape(len(moved), -1)


@entry
def list_board(tree: EndgameTree, clues: Array, opened: int, place: int, layout: int, mines: int) -> int:
    """List each way to add mines to `layout` below a `place` that fits the `clues` of the `opened` places.

    They come in rising order, so that a set's first layout is its least. Returns how many are listed. Past the tree's
    room it stops.
    """
    status, undecided, unchecked = tree.status, ~(-2 << place - 1) & ~opened if place and mines else 0, opened
    while unchecked:
        bit = lowest_bit(unchecked)
        around, unchecked = tree.places[bit].around, unchecked ^ 1 << bit
        fewest, most = mines - count_bits(undecided & ~around), count_bits(undecided & around)
        if not max(fewest, 0) <= clues[bit] - count_bits(layout & around) <= min(most, mines):
            return status.layouts
    if mines == 0:
        tree.layouts[status.layouts] = layout
        status.layouts += 1
    while undecided and status.layouts <= status.room:
        bit = lowest_bit(undecided)
        undecided ^= 1 << bit
        if bit >= mines - 1:
            list_board(tree, clues, opened, bit, layout | 1 << bit, mines - 1)
    return status.layouts


@entry
def add_to_archive(archive: Array, memos: Array) -> int:
    """Returns how many were new. Of a key's two slots, the first keeps the largest node, and the second the latest."""
    new = 0
    for memo in memos:
        if memo.size == 0:  # an empty slot of another archive
            continue
        first = (key_of(memo.mined, memo.layout) >> 36) & (len(archive) - 2)
        slot = first if archive[first].mined == memo.mined and archive[first].layout == memo.layout else first + 1
        old = archive[slot]
        if old.mined == memo.mined and old.layout == memo.layout:
            old.wins, old.exact = min(old.wins, memo.wins), old.exact or memo.exact
            continue
        new += 1
        if memo.size >= archive[first].size:
            archive[first + 1] = archive[first]
            archive[first] = memo
        else:
            archive[first + 1] = memo
    return new
