"""Positions from text, files and arrays."""

from functools import partial
from typing import Any

import numpy as np

from msolve.board import HIDDEN, LEVELS, Position, cells_of
from msolve.errors import FormatError
from msolve.formats import discord, files, mbf, symbols
from msolve.formats.arrays import table_of
from msolve.formats.layout import Alphabet
from msolve.formats.links import read_link
from msolve.formats.minefields import discord_minefield
from msolve.formats.pastes import read_grid, split_paste, text_of
from msolve.formats.symbols import Legend
from msolve.formats.table import notice
from msolve.formats.text import Line, checked

_STANDARD_TOTALS = {(8, 8): 10} | {(width, height): mines for width, height, mines in LEVELS.values()}
_NOT_A_POSITION = "{} holds a minefield, not a position; it is read by Minefield.{}"


def parse(data: str | bytes, mines: int | None, chosen: Legend) -> Position:
    if mbf.is_mbf(data := checked(data)):
        raise FormatError(_NOT_A_POSITION.format("MBF", "read"))
    text = text_of(data, chosen)
    if linked := read_link(text, _alphabet(symbols.GRID, chosen)):
        if not isinstance(linked, Position):
            raise FormatError(_NOT_A_POSITION.format("the link", "parse"))
        return _position(_cells(linked), linked.mines, mines)
    header, paste = split_paste(text, chosen)
    if not chosen and discord.has_spoilers(paste.lines):
        return _discord_position(paste.lines, mines)
    usual = symbols.MINE_FILE if header.form == "mine" else symbols.GRID
    header, table = read_grid(header, paste, _alphabet(usual, chosen), data)
    if header.form == "rawvf" and set(table.symbols) <= {"0", "*"}:
        raise FormatError(_NOT_A_POSITION.format("RAWVF", "read"))
    cells = symbols.position_cells(table, usual, chosen)
    return _position(cells, header.total(cells.shape, mines), mines)


def read(source: Any, mines: int | None, chosen: Legend) -> Position:
    with files.naming(source):
        return parse(files.read_limited(source), mines, chosen)


def from_array(values: Any, mines: int | None, chosen: Legend) -> Position:
    return _position(symbols.position_cells(table_of(values), symbols.GRID, chosen), None, mines)


def _alphabet(usual: Legend, chosen: Legend) -> Alphabet:
    cells = {*usual, *filter(None, symbols.BLANKS)}
    return Alphabet(cells, chosen, partial(symbols.is_complete, usual | chosen))


def _cells(position: Position) -> np.ndarray:
    cells = position.clues.copy()
    for flag in position.flags:
        cells[flag] = symbols.FLAG
    return cells


def _discord_position(lines: list[Line], mines: int | None) -> Position:
    """What a reader sees before lifting any spoiler. Of the hidden mines only the total is used."""
    table, covered = discord.read_discord(lines)
    if not np.any(covered):
        raise FormatError(_NOT_A_POSITION.format("a Discord board without spoilers", "read"))
    field = discord_minefield(table)
    shown = table.translate(symbols.GRID)
    return _position(np.where(covered, HIDDEN, shown), field.mines, mines)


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
