"""Positions from text, files and arrays. A puzzle is one that may have holes, no total, or another topology."""

import re
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from msolve.board import HIDDEN, LEVELS, TOPOLOGIES, Position, Puzzle, cells_of, one_of
from msolve.errors import FormatError
from msolve.formats import discord, files, mbf, symbols
from msolve.formats.arrays import table_of
from msolve.formats.links import read_link
from msolve.formats.minefields import discord_minefield
from msolve.formats.symbols import Legend
from msolve.formats.table import SPACE, Grid, notice
from msolve.formats.text.cells import Alphabet
from msolve.formats.text.headers import Header
from msolve.formats.text.lines import Line, checked
from msolve.formats.text.literals import Paste
from msolve.formats.text.pastes import read_grid, split_paste, text_of

_STANDARD_TOTALS = {(8, 8): 10} | {(width, height): mines for width, height, mines in LEVELS.values()}
_NOT_A_POSITION = "{} holds a minefield, not a position; it is read by Minefield.{}"
_HOLE = 9


def parse(data: str | bytes, mines: int | None, chosen: Legend) -> Position:
    return _position(*_read_cells(data, mines, chosen, {}, read_grid), mines)


def read(source: Any, mines: int | None, chosen: Legend) -> Position:
    with files.naming(source):
        return parse(files.read_limited(source), mines, chosen)


def from_array(values: Any, mines: int | None, chosen: Legend) -> Position:
    return _position(symbols.position_cells(table_of(values), symbols.GRID, chosen), None, mines)


def parse_puzzle(data: str | bytes, mines: int | None, topology: str, chosen: Legend) -> Puzzle:
    is_hex = one_of(topology, "topology", TOPOLOGIES) == "hex"
    read_rows = _read_shifted_rows if is_hex and SPACE not in chosen else read_grid
    cells, stated = _read_cells(data, mines, chosen, {"_": _HOLE}, read_rows)
    holes = cells == _HOLE
    if holes.any() and HIDDEN not in cells and HIDDEN not in chosen.values():
        raise FormatError("'_' is a hole, so no cell is hidden; if it is a hidden cell, give hidden='_' (--hidden _)")
    has_total = (mines, stated) != (None, None)
    position = _position(np.where(holes, 0, cells), stated if has_total else 0, mines)
    return Puzzle(position, topology, frozenset(cells_of(holes)), has_total)


def _read_cells(
    data: str | bytes, mines: int | None, chosen: Legend, extra: Legend, read_rows: Callable[..., tuple[Header, Grid]]
) -> tuple[np.ndarray, int | None]:
    """A clue, HIDDEN, FLAG or an `extra` meaning for each cell, and the total if the input states one."""
    if mbf.is_mbf(data := checked(data)):
        raise FormatError(_NOT_A_POSITION.format("MBF", "read"))
    text = text_of(data, chosen)
    if linked := read_link(text, _alphabet(symbols.GRID, chosen)):
        if not isinstance(linked, Position):
            raise FormatError(_NOT_A_POSITION.format("the link", "parse"))
        return _cells(linked), linked.mines
    header, paste = split_paste(text, chosen)
    if not chosen and discord.has_spoilers(paste.lines):
        return _discord_cells(paste.lines)
    usual = (symbols.MINE_FILE if header.form == "mine" else symbols.GRID) | extra
    header, table = read_rows(header, paste, _alphabet(usual, chosen), data)
    if header.form == "rawvf" and set(table.symbols) <= {"0", "*"}:
        raise FormatError(_NOT_A_POSITION.format("RAWVF", "read"))
    cells = symbols.position_cells(table, usual, chosen)
    return cells, header.total(cells.shape, mines)


def _alphabet(usual: Legend, chosen: Legend) -> Alphabet:
    cells = {*usual, *filter(None, symbols.BLANKS)}
    return Alphabet(cells, chosen, partial(symbols.is_complete, usual | chosen))


def _cells(position: Position) -> np.ndarray:
    cells = position.clues.copy()
    for flag in position.flags:
        cells[flag] = symbols.FLAG
    return cells


def _discord_cells(lines: list[Line]) -> tuple[np.ndarray, int]:
    """What a reader sees before lifting any spoiler. Of the hidden mines only the total is used."""
    table, covered = discord.read_discord(lines)
    if not np.any(covered):
        raise FormatError(_NOT_A_POSITION.format("a Discord board without spoilers", "read"))
    field = discord_minefield(table, revealed=np.logical_not(covered))
    shown = table.translate(symbols.GRID)
    return np.where(covered, HIDDEN, shown), field.mines


def _position(cells: np.ndarray, stated: int | None, mines: int | None) -> Position:
    height, width = cells.shape
    if mines is None and stated is None:
        if (width, height) not in _STANDARD_TOTALS:
            raise FormatError(f"a {width}x{height} board has no standard mine total; give it with mines= (--mines)")
        stated = _STANDARD_TOTALS[width, height]
        notice(f"assuming {stated} mines, the standard total for {width}x{height}; mines= (--mines) sets another")
    total: Any = stated if mines is None else mines
    position = Position(np.maximum(cells, HIDDEN), total, cells_of(cells == symbols.FLAG))
    if stated not in (None, position.mines):
        raise FormatError(f"the input states a total of {stated} mines, but mines= (--mines) is {mines}")
    return position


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
