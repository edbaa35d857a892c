"""Which part of a lattice is the board, and whether it may go on beyond each side."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from msolve.formats.screenshots import glyphs
from msolve.formats.screenshots.core import find_core
from msolve.formats.screenshots.glyphs import SIDE
from msolve.formats.screenshots.lattice import Lattice
from msolve.formats.screenshots.pixels import Pixels
from msolve.formats.screenshots.seams import (
    FAR,
    MIDDLE,
    NEAR,
    NOISE,
    REACH,
    apart,
    are_known,
    are_repeated,
    seams_of,
    spread,
)

Beyond = Literal["frame", "cut", "unframed"]

_WAYS = {"top": -1, "bottom": 1, "left": -1, "right": 1}
SIDES = tuple(_WAYS)
_WHOLE = 0.85  # a cell counts if so much of it is seen
_STEP = 20  # of 255: a difference of colour that is surely an edge
_MOST_GROWTH = 200  # a core that grows more is a few digits on a plain page
_MOST_LINES = 24  # of the board, whose seams are compared


class Extent(NamedTuple):
    rows: slice
    cols: slice
    beyond: dict[str, Beyond]


def find_extent(tiles: Pixels, lattice: Lattice) -> Extent | None:
    """The core, grown by each further line of cells whose seams are like its own."""
    seen = lattice.rows.seen, lattice.cols.seen
    if not (core := find_core(tiles, np.outer(*(shares >= _WHOLE for shares in seen)))):
        return None
    ends = dict(zip(SIDES, core, strict=True))
    beyond: dict[str, Beyond] = {}
    while len(beyond) < len(SIDES):
        before = dict(ends)
        for side in SIDES:
            while not (found := _beyond(side, ends, tiles, seen)):
                ends[side] += _WAYS[side]
                if _area(*ends.values()) > _MOST_GROWTH * _area(*core):
                    return None
            beyond[side] = found
        if ends != before:  # a larger board may know the seams beyond a side that was done
            beyond.clear()
    return Extent(slice(ends["top"], ends["bottom"]), slice(ends["left"], ends["right"]), beyond)


def _area(top: int, bottom: int, left: int, right: int) -> int:
    return (bottom - top) * (right - left)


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
    across = np.concatenate([last[:, FAR.start :], line[:, : NEAR.stop]], axis=1)
    margins = across[max(along.start - 1, 0) : along.start, :, -9:-6], across[along.stop : along.stop + 1, :, 6:9]
    return any((np.ptp(margin, axis=1).max(axis=2).min(axis=1) > _STEP).any() for margin in margins)


def _what_follows(board: Pixels, line: Pixels, seen: float) -> Beyond | None:
    """None if the `line` of tiles below the `board` belongs to it."""
    depths = [depth for depth in (NEAR, MIDDLE, FAR) if depth.stop <= seen * SIDE]
    if not depths:
        return "unframed"
    alike, lined, rough = [], [], []
    for depth in depths:
        seams, known = seams_of(line[None], depth)[0], seams_of(board, depth)
        is_known, is_repeated = are_known(seams, known), are_repeated(seams)
        rough.append(np.mean(spread(seams) > NOISE + 0.3 * np.median(spread(known))))
        alike.append(is_known | is_repeated)
        lined.append(is_known & (spread(seams) > NOISE) | is_repeated)
    near, middle, far = (np.median(line[:, depth], axis=(0, 1, 2)) for depth in (NEAR, MIDDLE, FAR))
    is_lined = lined[0].mean() > 0.5
    if seen >= _WHOLE and not (alike[2].mean() < 0.1 and (is_lined or abs(near - far).max() > _STEP)):
        down = seams_of(np.concatenate([board, line[None]]).transpose(1, 0, 3, 2, 4), MIDDLE)
        is_joined = are_known(down[:, -1], down[:, :-1]).mean() > 0.5 and not _lacks_lines(board, line)
        has_glyph = glyphs.are_plain(line)
        fits = [np.mean(it | has_glyph[1:] | has_glyph[:-1]) for it in (alike if is_joined else lined)]
        if min(fits[1], np.mean(fits)) > 0.3 or _has_digits_of(board, line):
            return None
    if is_lined:
        return "cut"
    # A margin may have the colour of the zeros, and lack only their lines.
    is_margin = len(depths) > 1 and abs(near - middle).max() < 3 * NOISE and alike[1].mean() < 0.3
    return "frame" if (alike[0].mean() < 0.3 or is_margin) and min(rough[:2]) < 0.25 else "unframed"


def _lacks_lines(board: Pixels, line: Pixels) -> bool:
    """Whether the board has lines between cells of its colour, and it has none. A mean shows what noise hides."""
    seams, known = (seams_of(tiles, MIDDLE).reshape(-1, 2 * REACH, 3)[:, 1:-1] for tiles in (line[None], board))
    known = known[abs(known[:, [0, -1]] - np.median(seams, axis=(0, 1))).max(axis=(1, 2)) < 4 * NOISE]
    return len(known) > 5 and bool(spread(known.mean(axis=0)) > 0.5 + 4 * spread(seams.mean(axis=0)))


def _has_digits_of(board: Pixels, line: Pixels) -> bool:
    """Whether it has a digit that the board has too, in the same colours and size."""
    digits, known = (
        it[..., 3:-3, 3:-3, :].reshape(-1, (SIDE - 6) ** 2, 3) for it in (line[glyphs.are_plain(line, 8)], board)
    )
    return bool(len(digits) and (apart(digits, known).min(axis=1) < 0.75 * spread(digits)).any())
