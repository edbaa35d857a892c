"""Which part of a lattice is the board, and whether it may go on beyond each side.

A seam is the run of colours across the border of two cells. It keeps clear of their glyphs, so a board has few kinds.
"""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from msolve.formats.screenshots import glyphs
from msolve.formats.screenshots.glyphs import SIDE, Floats
from msolve.formats.screenshots.lattice import Lattice
from msolve.formats.screenshots.pixels import Pixels

Beyond = Literal["frame", "cut", "unframed"]

SIDES = ("top", "bottom", "left", "right")
_REACH = 4  # samples of a seam on each side of the border
_NEAR, _MIDDLE, _FAR = slice(2, 4), slice(7, 13), slice(15, 17)  # depths in a cell at which seams are taken
_WHOLE = _FAR.stop / SIDE  # a cell counts if so much of it is seen
_NOISE = 2.5  # of 255
_MOST_KNOWN = 1_500  # seams to compare with


class Extent(NamedTuple):
    rows: slice
    cols: slice
    beyond: dict[str, Beyond]


def find_extent(tiles: Pixels, lattice: Lattice) -> Extent | None:
    """The block that is most like a board, grown by each further line of cells whose seams are like its own."""
    seen = lattice.rows.seen, lattice.cols.seen
    is_cell = _like_cells(tiles) & np.outer(*(shares >= _WHOLE for shares in seen))
    (top, bottom), (left, right) = _best_block(np.where(is_cell, 1.0, -0.8))
    if min(bottom - top, right - left) < 2:
        return None
    down, across = bottom - top > 4, right - left > 4  # its outer lines may be a frame, so they too must fit
    ends = dict(zip(SIDES, (top + down, bottom - down, left + across, right - across), strict=True))
    beyond: dict[str, Beyond] = {}
    while len(beyond) < len(SIDES):
        side = next(side for side in SIDES if side not in beyond)
        is_across, way = side in ("left", "right"), 1 if side in ("bottom", "right") else -1
        spans = slice(ends["top"], ends["bottom"]), slice(ends["left"], ends["right"])
        strip = (tiles.transpose(1, 0, 3, 2, 4) if is_across else tiles)[:, spans[not is_across], ::way]
        line = ends[side] - (way < 0)
        share = seen[is_across][line] if 0 <= line < len(strip) else 0
        if found := _what_follows(strip[spans[is_across]][::way], strip[line if share else 0], share):
            beyond[side] = found
        else:
            ends[side] += way
    return Extent(slice(ends["top"], ends["bottom"]), slice(ends["left"], ends["right"]), beyond)


def _what_follows(board: Pixels, line: Pixels, seen: float) -> Beyond | None:
    """None if the `line` of tiles below the `board` belongs to it."""
    depths = [depth for depth in (_NEAR, _MIDDLE, _FAR) if depth.stop <= seen * SIDE]
    if not depths:
        return "unframed"
    alike, lined = [], []
    for depth in depths:
        is_alike = _are_known(seams := _seams(line[None], depth), _seams(board, depth))
        alike.append(is_alike.mean())
        lined.append(np.mean(is_alike & (_spread(seams).ravel() > _NOISE)))
    down = _seams(np.concatenate([board, line[None]]).transpose(1, 0, 3, 2, 4), _MIDDLE)
    if len(depths) == 3 and alike[1] > 0.65 and min(*alike, _are_known(down[:, -1], down[:, :-1]).mean()) > 0.5:
        return None
    if lined[0] > 0.5:
        return "cut"
    is_plain = len(depths) > 1 and abs(np.median(line[:, _NEAR], (0, 1, 2)) - np.median(line[:, _MIDDLE], (0, 1, 2))).max() < 8
    return "frame" if alike[0] < 0.35 or (is_plain and alike[1] < 0.35) else "unframed"


def _are_known(seams: Floats, known: Floats) -> NDArray[np.bool_]:
    """For each seam, whether a known one is more like it than a plain colour is."""
    known = known.reshape(-1, 6 * _REACH)
    nearest = cdist(seams.reshape(-1, 6 * _REACH), known[:: 1 + len(known) // _MOST_KNOWN]).min(axis=1)
    return nearest / (6 * _REACH) ** 0.5 < _NOISE + 0.6 * _spread(seams).ravel()


def _seams(tiles: Pixels, depth: slice) -> Floats:
    """Between each tile and the one to its right: [row, col, sample, channel]."""
    sides = tiles[:, :-1, depth, -_REACH:], tiles[:, 1:, depth, :_REACH]
    return np.concatenate([side.mean(axis=2, dtype=np.float32) for side in sides], axis=2)


def _spread(seams: Floats) -> Floats:
    return np.sqrt(seams.var(axis=-2).mean(axis=-1))


def _like_cells(tiles: Pixels) -> NDArray[np.bool_]:
    """Those with a digit, or with lines both across and down that recur nearby. A frame has them one way only."""
    is_cell = _has_lines(tiles) & _has_lines(tiles.transpose(1, 0, 3, 2, 4)).T
    middles = tiles[:, :, 6:14, 6:14, 1].reshape(*is_cell.shape, -1)
    is_drawn = ~is_cell & (np.ptp(middles, axis=2) > 20)
    is_cell[is_drawn] = glyphs.chances(tiles[is_drawn].astype(np.float32))[:, 1:9].max(axis=1) > 0.98
    return is_cell


def _has_lines(tiles: Pixels) -> NDArray[np.bool_]:
    seams = _seams(tiles, _MIDDLE)
    around, (rows, cols) = np.pad(seams, ((1, 1), (2, 2), (0, 0), (0, 0))), seams.shape[:2]
    shifts = [(0, 1), (0, 3), (1, 0), (1, 1), (1, 3), (1, 4), (2, 1), (2, 3)]  # in other columns, unlike a frame's line
    nearest = np.min([np.square(seams - around[y : y + rows, x : x + cols]).mean(axis=(2, 3)) for y, x in shifts], 0)
    is_line = np.pad(_spread(seams) > np.maximum(np.sqrt(nearest), _NOISE / 2), ((0, 0), (1, 1)))
    return is_line[:, 1:] | is_line[:, :-1]


def _best_block(gains: NDArray[np.float64]) -> tuple[tuple[int, int], tuple[int, int]]:
    """The rows and columns of the rectangle with the greatest sum."""
    best = 0.0, (0, 0), (0, 0)
    for top in range(len(gains)):
        sums = np.pad(gains[top:].cumsum(axis=0).cumsum(axis=1), ((0, 0), (1, 0)))
        spans = sums - np.minimum.accumulate(sums, axis=1)
        row, right = map(int, np.unravel_index(spans.argmax(), spans.shape))
        best = max(best, (spans[row, right], (top, top + row + 1), (int(sums[row, : right + 1].argmin()), right)))
    return best[1:]
