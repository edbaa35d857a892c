"""Puzzles from text: positions that may have holes, lack a total, or lie on a torus or on hexagons."""

import re
from itertools import pairwise

import numpy as np

from msolve.board import HIDDEN, TOPOLOGIES, Puzzle, cells_of, one_of
from msolve.errors import FormatError
from msolve.formats import positions
from msolve.formats.headers import Header
from msolve.formats.layout import Alphabet
from msolve.formats.literals import Paste
from msolve.formats.pastes import read_grid
from msolve.formats.symbols import Legend
from msolve.formats.table import SPACE, Grid
from msolve.formats.text import Line

_HOLE = 9
_INDENT = re.compile(r"^ *(-(?=\d))?")  # a minus sign hangs in the margin of a table of numbers


def parse(data: str | bytes, mines: int | None, topology: str, chosen: Legend) -> Puzzle:
    is_hex = one_of(topology, "topology", TOPOLOGIES) == "hex"
    read_rows = _read_shifted_rows if is_hex and SPACE not in chosen else read_grid
    cells, stated = positions.read_cells(data, mines, chosen, {"_": _HOLE}, read_rows)
    holes = cells == _HOLE
    if holes.any() and cells.min() > HIDDEN:
        raise FormatError("'_' is a hole, so no cell is hidden; if it is a hidden cell, give hidden='_' (--hidden _)")
    has_total = (mines, stated) != (None, None)
    position = positions.position_of(np.where(holes, 0, cells), stated if has_total else 0, mines)
    return Puzzle(position, topology, frozenset(cells_of(holes)), has_total)


def _read_shifted_rows(header: Header, paste: Paste, alphabet: Alphabet, data: str | bytes) -> tuple[Header, Grid]:
    """Odd rows may be indented. Any other indentation draws another grid, with other neighbours."""
    rows, lines = ([Line(number, text.lstrip(" ")) for number, text in part] for part in paste[:2])
    header, table = read_grid(header, paste._replace(rows=rows, lines=lines), alphabet, data)
    indents = {f"line {at}": len(text) - len(_INDENT.sub("", text)) for at, text in paste.rows or paste.lines}
    for row, pair in enumerate(pairwise(row.place for row in table.rows)):
        even, odd = reversed(pair) if row % 2 else pair
        if indents[even] > indents[odd]:
            raise FormatError(
                f"{even} is indented further than {odd}, but in a hex grid the second, fourth and so on are the rows "
                "that are shifted right; add _ for holes, or a first row of them, to make it so"
            )
    return header, table
