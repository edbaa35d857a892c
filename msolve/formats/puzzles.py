"""Puzzles from text: positions that may have holes, lack a total, or lie on a torus or on hexagons."""

import re
from itertools import pairwise

import numpy as np

from msolve.board import HIDDEN, TOPOLOGIES, Puzzle, cells_of, one_of
from msolve.errors import FormatError
from msolve.formats import positions
from msolve.formats.symbols import Legend
from msolve.formats.table import SPACE, Grid
from msolve.formats.text.cells import Alphabet
from msolve.formats.text.headers import Header
from msolve.formats.text.lines import Line
from msolve.formats.text.literals import Paste
from msolve.formats.text.pastes import read_grid

_HOLE = 9


def parse(data: str | bytes, mines: int | None, topology: str, chosen: Legend) -> Puzzle:
    is_hex = one_of(topology, "topology", TOPOLOGIES) == "hex"
    read_rows = _read_shifted_rows if is_hex and SPACE not in chosen else read_grid
    cells, stated = positions.read_cells(data, mines, chosen, {"_": _HOLE}, read_rows)
    holes = cells == _HOLE
    if holes.any() and HIDDEN not in cells and HIDDEN not in chosen.values():
        raise FormatError("'_' is a hole, so no cell is hidden; if it is a hidden cell, give hidden='_' (--hidden _)")
    has_total = (mines, stated) != (None, None)
    position = positions.position_of(np.where(holes, 0, cells), stated if has_total else 0, mines)
    return Puzzle(position, topology, frozenset(cells_of(holes)), has_total)


def _read_shifted_rows(header: Header, paste: Paste, alphabet: Alphabet, data: str | bytes) -> tuple[Header, Grid]:
    """Odd rows may be indented. Any other indentation draws another grid, with other neighbours."""
    rows, lines = ([Line(number, text.lstrip(" ")) for number, text in part] for part in paste[:2])
    header, table = read_grid(header, paste._replace(rows=rows, lines=lines), alphabet, data)
    texts = {f"line {number}": text.expandtabs() for number, text in paste.rows or paste.lines}
    found = [(row.place, _find(row.cells, texts[row.place], table.packed)) for row in table.rows]
    shifts = set()
    for row, ((above, upper), (place, lower)) in enumerate(pairwise(found)):
        if upper and lower and not (row == upper.start(1) == 0 and len(found) > 2):  # which may have lost its indent
            shifts.add(shift := (lower.end(1) - upper.end(1)) * (-1) ** row)
            if len(shifts) > 1 or not 0 <= shift < max(lower.end(2) - lower.end(1), 2 if lower[2] else 9):
                raise FormatError(
                    f"the cells of {above} and {place} are out of line for a hex grid, where the second, fourth and so "
                    "on rows lie half a cell to the right; add _ for holes, or a first row of them, to make it so"
                )
    return header, table


def _find(cells: list[str], line: str, packed: bool) -> re.Match[str] | None:
    """Where a row stands after its label, with its first two cells as groups. None unless only spaces part them."""
    first, second, *rest = [*(("" if packed or not at else " +") + re.escape(it) for at, it in enumerate(cells)), ""]
    return re.match(f".*({first})({second}){''.join(rest)}", line) if all(cells) else None
