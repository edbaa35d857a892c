"""Positions from text, files and arrays."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from msolve.board import HIDDEN, LEVELS, Position, cells_of
from msolve.errors import FormatError
from msolve.formats import discord, files, mbf, symbols
from msolve.formats.arrays import table_of
from msolve.formats.links import read_link
from msolve.formats.minefields import discord_minefield
from msolve.formats.symbols import Legend
from msolve.formats.table import Grid, notice
from msolve.formats.text.cells import Alphabet
from msolve.formats.text.headers import Header
from msolve.formats.text.lines import Line, checked
from msolve.formats.text.pastes import read_grid, split_paste, text_of

_STANDARD_TOTALS = {(8, 8): 10} | {(width, height): mines for width, height, mines in LEVELS.values()}
_NOT_A_POSITION = "{} holds a minefield, not a position; it is read by Minefield.{}"


def parse(data: str | bytes, mines: int | None, chosen: Legend) -> Position:
    return position_of(*read_cells(data, mines, chosen, {}, read_grid), mines)


def read_cells(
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


def read(source: Any, mines: int | None, chosen: Legend) -> Position:
    with files.naming(source):
        return parse(files.read_limited(source), mines, chosen)


def from_array(values: Any, mines: int | None, chosen: Legend) -> Position:
    return position_of(symbols.position_cells(table_of(values), symbols.GRID, chosen), None, mines)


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
    field = discord_minefield(table)
    shown = table.translate(symbols.GRID)
    return np.where(covered, HIDDEN, shown), field.mines


def position_of(cells: np.ndarray, stated: int | None, mines: int | None) -> Position:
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
