"""All that a picture shows of a board, with what it leaves in doubt."""

from functools import partial
from typing import NamedTuple

import numpy as np

from msolve.board import HIDDEN, MAX_SIDE, Cell, Position, Puzzle, cells_of, count_around
from msolve.errors import BudgetExceeded, FormatError, InconsistentPosition
from msolve.formats import symbols
from msolve.formats.screenshots import pixels as pictures
from msolve.formats.screenshots.extent import SIDES, Extent, find_extent
from msolve.formats.screenshots.lattice import Edges, Lattice
from msolve.formats.screenshots.naming import Cells, name_tiles
from msolve.formats.screenshots.pixels import Pixels
from msolve.inference.answers import deduce
from msolve.inference.grids import GridConstraints


class Screenshot(NamedTuple):
    cells: Cells
    mines: int | None
    doubtful: tuple[Cell, ...]
    cut: tuple[str, ...]
    unframed: tuple[str, ...]
    box: tuple[int, int, int, int]
    possible: bool


def read_pixels(pixels: Pixels) -> Screenshot:
    edges = Edges(pixels)
    found = []
    for lattice in edges.lattices():
        if extent := find_extent(lattice.tiles(pixels), lattice):
            left, top, right, bottom = _box(lattice, extent)
            m = round(lattice.rows.pitch / 5)
            within = slice(max(top - m, 0), bottom + m), slice(max(left - m, 0), right + m)
            lattice = edges.fitted([axis.pitch for axis in lattice], within)
            if extent := find_extent(tiles := lattice.tiles(pixels), lattice):
                shot = _read(tiles, lattice, extent)
                found.append(shot)
                if shot.possible and len(shot.doubtful) < shot.cells.size / 10: return shot
    if found: return found[0]
    raise FormatError("no grid")

def _box(lattice, extent):
    rows, cols = lattice
    return tuple(map(round,(cols.at(extent.cols.start), rows.at(extent.rows.start), cols.at(extent.cols.stop), rows.at(extent.rows.stop))))

def _read(tiles, lattice, extent):
    tiles = tiles[extent.rows, extent.cols].astype(np.float32)
    cut, unframed = (tuple(side for side in SIDES if extent.beyond[side] == kind) for kind in ("cut", "unframed"))
    edge = np.zeros(tiles.shape[:2], bool)
    for side in cut + unframed:
        edge[{"top": 0, "bottom": -1, "left": np.s_[:, 0], "right": np.s_[:, -1]}[side]] = True
    has_layout = partial(_has_layout, cut + unframed)
    cells, doubtful = name_tiles(tiles, edge, has_layout)
    return Screenshot(cells, None, tuple(cells_of(doubtful)), cut, unframed, _box(lattice, extent), has_layout(cells))

def _has_layout(cut, cells):
    try:
        deduce(GridConstraints(Puzzle(Position(np.maximum(cells, HIDDEN), 0), has_total=False, cut=cut)), budget=200_000)
    except (InconsistentPosition, BudgetExceeded) as error:
        return isinstance(error, BudgetExceeded)
    return True
