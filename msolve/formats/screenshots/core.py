"""The block of a lattice that is most like a board."""

import numpy as np
from numpy.typing import NDArray

from msolve.board import count_around
from msolve.formats.screenshots import glyphs
from msolve.formats.screenshots.pixels import Pixels
from msolve.formats.screenshots.seams import MIDDLE, NOISE, seams_of, spread


def find_core(tiles: Pixels, is_whole: NDArray[np.bool_]) -> tuple[int, int, int, int] | None:
    """Its top, bottom, left and right, in cells. A blank costs less among cells, as some skins draw no lines."""
    is_cell = _like_cells(tiles) & is_whole
    rows, cols = _best_block(np.select([is_cell, count_around(is_cell) > 1], [1.0, -0.4], -0.8))
    if min((block := is_cell[rows, cols]).shape) < 2:
        return None
    return *_trimmed(rows, block.mean(axis=1)), *_trimmed(cols, block.mean(axis=0))


def _like_cells(tiles: Pixels) -> NDArray[np.bool_]:
    """Those with a glyph, or with lines both across and down that recur nearby. A frame has them one way only."""
    is_cell = _has_lines(tiles) & _has_lines(tiles.transpose(1, 0, 3, 2, 4)).T
    green = tiles[..., 1]
    inner, outer = np.ptp(green[..., 6:14, 6:14], axis=(2, 3)), np.ptp(green[..., 6:14, [2, 17]], axis=(2, 3))
    is_drawn = ~is_cell & (inner > 20) & (outer < 0.7 * inner)  # text and photographs are as busy at the sides
    is_cell[is_drawn] = glyphs.are_plain(tiles[is_drawn])
    return is_cell


def _has_lines(tiles: Pixels) -> NDArray[np.bool_]:
    seams = seams_of(tiles, MIDDLE)
    around, (rows, cols) = np.pad(seams, ((1, 1), (2, 2), (0, 0), (0, 0))), seams.shape[:2]
    shifts = [(0, 1), (0, 3), (1, 0), (1, 1), (1, 3), (1, 4), (2, 1), (2, 3)]  # in other columns, unlike a frame's line
    nearest = np.min([np.square(seams - around[y : y + rows, x : x + cols]).mean(axis=(2, 3)) for y, x in shifts], 0)
    is_line = np.pad(spread(seams) > np.maximum(1.3 * np.sqrt(nearest), 0.7 * NOISE), ((0, 0), (1, 1)))
    return is_line[:, 1:] | is_line[:, :-1]


def _best_block(gains: NDArray[np.float64]) -> tuple[slice, slice]:
    """The rows and columns of the rectangle with the greatest sum."""
    most, best = 0.0, (slice(0), slice(0))
    for top in range(len(gains)):
        sums = np.pad(gains[top:].cumsum(axis=0).cumsum(axis=1), ((0, 0), (1, 0)))
        spans = sums - np.minimum.accumulate(sums, axis=1)
        row, right = np.unravel_index(spans.argmax(), spans.shape)
        if spans[row, right] > most:
            most, best = spans[row, right], (slice(top, top + row + 1), slice(sums[row, : right + 1].argmin(), right))
    return best


def _trimmed(lines: slice, shares: NDArray[np.float64]) -> tuple[int, int]:
    """The longest run of lines that have cells, without its ends, as those may be a frame."""
    gaps = np.flatnonzero(np.pad(shares, 1) < 0.15)
    start, stop = lines.start + gaps[np.diff(gaps).argmax() + np.arange(2)] - [0, 1]
    return (start + 1, stop - 1) if stop - start > 3 else (lines.start, lines.stop)
