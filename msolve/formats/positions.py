"""Positions from text, files and arrays."""

from typing import Any

import numpy as np

from msolve.board import HIDDEN, LEVELS, Position, cells_of
from msolve.errors import FormatError
from msolve.formats import discord, files, mbf, symbols
from msolve.formats.arrays import table_of
from msolve.formats.grid import find_grid
from msolve.formats.headers import split_header, without_events
from msolve.formats.minefields import discord_minefield
from msolve.formats.table import notice
from msolve.formats.text import Line, checked, decode, lines_of

_STANDARD_TOTALS = {(8, 8): 10} | {(width, height): mines for width, height, mines in LEVELS.values()}
_NOT_A_POSITION = "{} holds a minefield, not a position; it is read by Minefield.read"


def parse(data: str | bytes, mines: int | None, hidden: Any, flag: Any) -> Position:
    if mbf.is_mbf(data := checked(data)):
        raise FormatError(_NOT_A_POSITION.format("MBF"))
    chosen = symbols.chosen_legend(hidden, flag)
    lines = lines_of(without_events(decode(data, chosen)))
    if not chosen and discord.is_discord(lines):
        return _discord_position(lines, mines)
    header, lines = split_header(lines)
    if header.form == "rawvf":
        raise FormatError(_NOT_A_POSITION.format("RAWVF"))
    usual = symbols.MINE_FILE if header.form == "mine" else symbols.GRID
    cells = symbols.position_cells(find_grid(lines, {*usual, "."}, chosen), usual, chosen)
    header.check_shape(cells.shape)
    return _position(cells, header.mines, mines)


def read(source: Any, mines: int | None, hidden: Any, flag: Any) -> Position:
    with files.naming(source):
        return parse(files.read_limited(source), mines, hidden, flag)


def from_array(values: Any, mines: int | None, hidden: Any, flag: Any) -> Position:
    cells = symbols.position_cells(table_of(values), symbols.GRID, symbols.chosen_legend(hidden, flag))
    return _position(cells, None, mines)


def _discord_position(lines: list[Line], mines: int | None) -> Position:
    """What a reader sees before lifting any spoiler. Of the hidden mines only the total is used."""
    table, covered = discord.read_discord(lines)
    if not np.any(covered):
        raise FormatError(_NOT_A_POSITION.format("a Discord board without spoilers"))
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
