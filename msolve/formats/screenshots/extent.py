"""Which part of a lattice is the board, and whether it may go on beyond each side.

A seam is the run of colours across the border of two cells. It keeps clear of their glyphs, so a board has few kinds.
"""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from msolve.board import count_around
from msolve.formats.screenshots import glyphs
from msolve.formats.screenshots.glyphs import SIDE, Floats
from msolve.formats.screenshots.lattice import Lattice
from msolve.formats.screenshots.pixels import Pixels

Beyond = Literal["frame", "cut", "unframed"]

_WAYS = {"top": -1, "bottom": 1, "left": -1, "right": 1}
SIDES = tuple(_WAYS)
_REACH = 4  # samples of a seam on each side of the border
_NEAR, _MIDDLE, _FAR = slice(2, 4), slice(7, 13), slice(13, 15)  # depths in a cell at which seams are taken
_WHOLE = 0.85  # a cell counts if so much of it is seen
_NOISE, _STEP = 2.5, 20  # of 255: a difference of colour that means nothing, and one that is surely an edge
_MOST_LINES = 24  # of the board, whose seams are compared


class Extent(NamedTuple):
    rows: slice
    cols: slice
    beyond: dict[str, Beyond]


def find_extent(tiles: Pixels, lattice: Lattice) -> Extent | None:
    """The block that is most like a board, grown by each further line of cells whose seams are like its own."""
    seen = lattice.rows.seen, lattice.cols.seen
    is_cell = _like_cells(tiles) & np.outer(*(shares >= _WHOLE for shares in seen))
    rows, cols = _best_block(np.select([is_cell, count_around(is_cell) > 1], [1.0, -0.4], -0.8))
    if min(is_cell[rows, cols].shape) < 2:
        return None
    cores = _core(rows, is_cell[rows, cols].mean(axis=1)), _core(cols, is_cell[rows, cols].mean(axis=0))
    ends = dict(zip(SIDES, (*cores[0], *cores[1]), strict=True))
    beyond: dict[str, Beyond] = {}
    while len(beyond) < len(SIDES):
        before = dict(ends)
        for side in SIDES:
            while not (found := _beyond(side, ends, tiles, seen)):
                ends[side] += _WAYS[side]
            beyond[side] = found
        if ends != before:  # a larger board may know the seams beyond a side that was done
            beyond.clear()
    return Extent(slice(ends["top"], ends["bottom"]), slice(ends["left"], ends["right"]), beyond)


def _beyond(side: str, ends: dict[str, int], tiles: Pixels, seen: Sequence[NDArray[np.float64]]) -> Beyond | None:
    """The tiles are turned, so that the side lies at the bottom."""
    is_across, way = side in ("left", "right"), _WAYS[side]
    spans = slice(ends["top"], ends["bottom"]), slice(ends["left"], ends["right"])
    turned, along = (tiles.transpose(1, 0, 3, 2, 4) if is_across else tiles)[:, :, ::way], spans[not is_across]
    if not 0 <= (line := ends[side] - (way < 0)) < len(turned):
        return "unframed"
    board = turned[spans[is_across]][::way][-_MOST_LINES:]
    found = _what_follows(board[:, along], turned[line, along], seen[is_across][line])
    return "unframed" if found == "frame" and _runs_past_corners(board[-1], turned[line], along) else found


def _runs_past_corners(last: Pixels, line: Pixels, along: slice) -> bool:
    """A frame turns the corner. An edge that runs on may be that of a toolbar, or of a picture within the picture."""
    across = np.concatenate([last[:, _FAR.start :], line[:, : _NEAR.stop]], axis=1)
    margins = across[max(along.start - 1, 0) : along.start, :, -9:-6], across[along.stop : along.stop + 1, :, 6:9]
    return any((np.ptp(margin, axis=1).max(axis=2).min(axis=1) > _STEP).any() for margin in margins)


def _what_follows(board: Pixels, line: Pixels, seen: float) -> Beyond | None:
    """None if the `line` of tiles below the `board` belongs to it."""
    depths = [depth for depth in (_NEAR, _MIDDLE, _FAR) if depth.stop <= seen * SIDE]
    if not depths:
        return "unframed"
    alike, lined, rough = [], [], []
    for depth in depths:
        seams, known = _seams(line[None], depth)[0], _seams(board, depth)
        is_known, is_repeated = _are_known(seams, known), _are_repeated(seams)
        rough.append(np.mean(_spread(seams) > _NOISE + 0.3 * np.median(_spread(known))))
        alike.append(is_known | is_repeated)
        lined.append(is_known & (_spread(seams) > _NOISE) | is_repeated)
    near, middle, far = (np.median(line[:, depth], axis=(0, 1, 2)) for depth in (_NEAR, _MIDDLE, _FAR))
    is_lined = lined[0].mean() > 0.5
    if seen >= _WHOLE and not (alike[2].mean() < 0.1 and (is_lined or abs(near - far).max() > _STEP)):
        down = _seams(np.concatenate([board, line[None]]).transpose(1, 0, 3, 2, 4), _MIDDLE)
        is_joined = _are_known(down[:, -1], down[:, :-1]).mean() > 0.5 and not _lacks_lines(board, line)
        has_glyph = _have_glyphs(line)
        fits = [np.mean(it | has_glyph[1:] | has_glyph[:-1]) for it in (alike if is_joined else lined)]
        if min(fits[1], np.mean(fits)) > 0.3 or _has_digits_of(board, line):
            return None
    if is_lined:
        return "cut"
    # A margin may have the colour of the zeros, and lack only their lines.
    is_margin = len(depths) > 1 and abs(near - middle).max() < 3 * _NOISE and alike[1].mean() < 0.3
    return "frame" if (alike[0].mean() < 0.3 or is_margin) and min(rough[:2]) < 0.25 else "unframed"


def _lacks_lines(board: Pixels, line: Pixels) -> bool:
    """Whether the board has lines between cells of its colour, and it has none. A mean shows what noise hides."""
    seams, known = (_seams(tiles, _MIDDLE).reshape(-1, 2 * _REACH, 3)[:, 1:-1] for tiles in (line[None], board))
    known = known[abs(known[:, [0, -1]] - np.median(seams, axis=(0, 1))).max(axis=(1, 2)) < 4 * _NOISE]
    return len(known) > 5 and _spread(known.mean(axis=0)) > 0.5 + 4 * _spread(seams.mean(axis=0))


def _have_glyphs(tiles: Pixels, last: int = glyphs.MINE) -> NDArray[np.bool_]:
    return glyphs.chances(tiles.astype(np.float32))[:, 1 : last + 1].max(axis=1) > 0.98


def _has_digits_of(board: Pixels, line: Pixels) -> bool:
    """Whether it has a digit that the board has too, in the same colours and size."""
    digits, known = (
        it[..., 3:-3, 3:-3, :].reshape(-1, (SIDE - 6) ** 2, 3) for it in (line[_have_glyphs(line, 8)], board)
    )
    return bool(len(digits) and (_apart(digits, known).min(axis=1) < 0.75 * _spread(digits)).any())


def _are_repeated(seams: Floats) -> NDArray[np.bool_]:
    """Whether each is a clear line, like another one."""
    return _spread(seams) > _NOISE + 1.5 * np.sort(_apart(seams, seams), axis=1)[:, min(len(seams) - 1, 1)]


def _are_known(seams: Floats, known: Floats) -> NDArray[np.bool_]:
    """For each seam, whether a known one is more like it than a plain colour is."""
    return _apart(seams, known).min(axis=1) < _NOISE + 0.6 * _spread(seams)


def _seams(tiles: Pixels, depth: slice) -> Floats:
    """Between each tile and the one to its right: [row, col, sample, channel]."""
    sides = tiles[:, :-1, depth, -_REACH:], tiles[:, 1:, depth, :_REACH]
    return np.concatenate([side.mean(axis=2, dtype=np.float32) for side in sides], axis=2)


def _apart(some: NDArray[Any], others: NDArray[Any]) -> NDArray[np.float64]:
    """The root mean square of the differences between each two runs of colours [..., sample, channel]."""
    size = 3 * some.shape[-2]
    return cdist(some.reshape(-1, size), others.reshape(-1, size)) / size**0.5


def _spread(colours: NDArray[Any]) -> Floats:
    return np.sqrt(colours.var(axis=-2).mean(axis=-1))


def _like_cells(tiles: Pixels) -> NDArray[np.bool_]:
    """Those with a digit, or with lines both across and down that recur nearby. A frame has them one way only."""
    is_cell = _has_lines(tiles) & _has_lines(tiles.transpose(1, 0, 3, 2, 4)).T
    middles = tiles[:, :, 6:14, 6:14, 1].reshape(*is_cell.shape, -1)
    is_drawn = ~is_cell & (np.ptp(middles, axis=2) > 20)
    is_cell[is_drawn] = _have_glyphs(tiles[is_drawn])
    return is_cell


def _has_lines(tiles: Pixels) -> NDArray[np.bool_]:
    seams = _seams(tiles, _MIDDLE)
    around, (rows, cols) = np.pad(seams, ((1, 1), (2, 2), (0, 0), (0, 0))), seams.shape[:2]
    shifts = [(0, 1), (0, 3), (1, 0), (1, 1), (1, 3), (1, 4), (2, 1), (2, 3)]  # in other columns, unlike a frame's line
    nearest = np.min([np.square(seams - around[y : y + rows, x : x + cols]).mean(axis=(2, 3)) for y, x in shifts], 0)
    is_line = np.pad(_spread(seams) > np.maximum(1.3 * np.sqrt(nearest), 0.7 * _NOISE), ((0, 0), (1, 1)))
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


def _core(lines: slice, shares: NDArray[np.float64]) -> tuple[int, int]:
    """The longest run of lines that have cells, without its ends, as those may be a frame."""
    gaps = np.flatnonzero(np.pad(shares, 1) < 0.15)
    start, stop = lines.start + gaps[np.diff(gaps).argmax() + np.arange(2)] - [0, 1]
    return (start + 1, stop - 1) if stop - start > 3 else (lines.start, lines.stop)
