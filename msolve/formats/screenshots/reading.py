"""All that a picture shows of a board, with what it leaves in doubt."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from msolve.board import HIDDEN, Cell, Position, cells_of, count_around
from msolve.errors import BudgetExceeded, FormatError, InconsistentPosition
from msolve.formats.screenshots.counter import read_counter
from msolve.formats.screenshots.extent import SIDES, Extent, find_extent
from msolve.formats.screenshots.lattice import Edges, Lattice
from msolve.formats.screenshots.naming import SHOWN_MINE, WRONG_FLAG, Cells, before_the_loss, name_tiles
from msolve.formats.screenshots.pixels import Pixels
from msolve.formats.symbols import FLAG
from msolve.formats.table import check_sides
from msolve.inference.answers import deduce
from msolve.inference.cut import CutConstraints

_MOST_PITCHES = 4
_CLOSE = 0.04  # of a cell
_MOST_DOUBT = 0.25  # of the cells; with more, it is no board
_JUDGING_BUDGET = 200_000


class Screenshot(NamedTuple):
    clues: Cells  # a doubtful one has its likeliest value
    flags: frozenset[Cell]
    mines: int | None  # by the counter
    doubtful: tuple[Cell, ...]
    cut: tuple[str, ...]  # the sides that run through cells
    unframed: tuple[str, ...]  # those beyond which the board may or may not go on
    box: tuple[int, int, int, int]  # left, top, right and bottom, in pixels
    is_laid_bare: bool  # a game that is over, with every safe cell beside a clue open


def read_pixels(pixels: Pixels) -> Screenshot:
    edges = Edges(pixels)
    shot = _best(_readings(pixels, edges, _MOST_PITCHES))
    if shot is None or len(shot.doubtful) > _MOST_DOUBT * shot.clues.size:
        raise FormatError("no board was found in the picture; it must be a screenshot with 12 pixels or more to a cell")
    if shot.is_laid_bare and _is_played(shot):
        raise FormatError("the picture shows every cell of a game that is over, so the position before is not known")
    left, top, right, bottom = np.maximum(shot.box, 0)
    rest = pixels.copy()
    rest[top:bottom, left:right] = 0
    edges.erase(slice(top, bottom), slice(left, right))
    if any(map(_is_played, _readings(rest, edges, 1))):
        raise FormatError("the picture shows two boards, or something lies across one; crop it to the one you mean")
    return shot


def _best(shots: Iterator[Screenshot]) -> Screenshot | None:
    """The first that shows a game, or else the clearest."""
    found = []
    for shot in shots:
        if _is_played(shot):
            return shot
        found.append(shot)
    return max(found, key=lambda shot: (shot.clues > 0).sum() - 2 * len(shot.doubtful), default=None)


def _is_played(shot: Screenshot) -> bool:
    return (shot.clues > 0).sum() > 2 * len(shot.doubtful) + 2


def _readings(pixels: Pixels, edges: Edges, pitches: int) -> Iterator[Screenshot]:
    for rough in islice(edges.lattices(), pitches):
        for lattice, tiles, extent in _boards(pixels, edges, rough):
            yield _read(pixels, tiles, _box(lattice, extent), extent)


def _boards(pixels: Pixels, edges: Edges, lattice: Lattice) -> Iterator[tuple[Lattice, Pixels, Extent]]:
    """First on the lines within the board, as a frame may have shifted the lattice; then on the glyphs."""
    if extent := find_extent(tiles := lattice.tiles(pixels), lattice):
        left, top, right, bottom = np.maximum(_box(lattice, extent, margin=-0.3), 0)
        closer = edges.fitted([side.pitch for side in lattice], (slice(top, bottom), slice(left, right)))
        if abs(np.subtract(_box(closer, extent), _box(lattice, extent))).max() > _CLOSE * lattice.rows.pitch:
            lattice, extent = closer, find_extent(tiles := closer.tiles(pixels), closer)
    if extent:
        yield lattice, tiles[extent.rows, extent.cols], extent
        lattice = lattice.centred(tiles[extent.rows, extent.cols])
        if extent := find_extent(tiles := lattice.tiles(pixels), lattice):
            yield lattice, tiles[extent.rows, extent.cols], extent


def _box(lattice: Lattice, extent: Extent, margin: float = 0) -> tuple[int, int, int, int]:
    (rows, cols), (down, across, _) = lattice, extent
    left, right = round(cols.at(across.start - margin)), round(cols.at(across.stop + margin))
    return left, round(rows.at(down.start - margin)), right, round(rows.at(down.stop + margin))


def _read(pixels: Pixels, tiles: Pixels, box: tuple[int, int, int, int], extent: Extent) -> Screenshot:
    height, width = tiles.shape[:2]
    check_sides(width, height)
    cut, unframed = (tuple(side for side in SIDES if extent.beyond[side] == kind) for kind in ("cut", "unframed"))
    is_at_cut = np.zeros((height, width), bool)
    for side, line in zip(SIDES, (is_at_cut[0], is_at_cut[-1], is_at_cut[:, 0], is_at_cut[:, -1]), strict=True):
        line |= side in cut + unframed
    cells, is_doubtful = name_tiles(tiles.astype(np.float32), is_at_cut, partial(clash, cut + unframed))
    is_laid_bare = bool(
        (cells == SHOWN_MINE).any() and (count_around(cells < 0) == cells)[(cells >= 0) & ~is_at_cut].all()
    )
    flags = frozenset(cells_of(before_the_loss(cells) == FLAG))
    left = read_counter(pixels, box, (box[2] - box[0]) / width)
    mines = None if left is None or cut or left + len(flags) < 0 else left + len(flags)
    if mines is None and not (cells > 0).any():  # any empty grid looks like a new game
        unframed = tuple(side for side in SIDES if side not in cut)
    return Screenshot(
        np.maximum(cells, HIDDEN), flags, mines, tuple(cells_of(is_doubtful)), cut, unframed, box, is_laid_bare
    )


def clash(cut: tuple[str, ...], cells: Cells) -> list[Cell]:
    """Some cells that no layout fits together, or none. What a lost game lays bare must fit too."""
    problem = CutConstraints(Position(np.maximum(cells, HIDDEN), 0), cut, cells_of(cells == SHOWN_MINE))
    try:
        return sorted(deduce(problem, budget=_JUDGING_BUDGET).mines.intersection(cells_of(cells == WRONG_FLAG)))
    except InconsistentPosition as error:
        return list(error.clues) or cells_of(cells > 0)
    except BudgetExceeded:
        return []
