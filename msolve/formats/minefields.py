"""Minefields from text, files and arrays."""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from msolve.board import Minefield
from msolve.errors import FormatError
from msolve.formats import discord, files, mbf, symbols
from msolve.formats.arrays import table_of
from msolve.formats.links import read_link
from msolve.formats.padding import without_padding
from msolve.formats.table import EMPTY, Grid, is_number
from msolve.formats.text.cells import Alphabet
from msolve.formats.text.lines import checked
from msolve.formats.text.pastes import read_grid, split_paste, text_of
from msolve.formats.text.spaces import ADVICE

_MINES = {"*", "True", "TRUE", "true"}
_CLEAR = {*"0123456789.", EMPTY, "False", "FALSE", "false"}
_MINE_FILE_MINES = {*"*FMI?m"}
_MINE_FILE_CLEAR = {*"012345678.HhO"}


def parse(data: str | bytes, mine: Any) -> Minefield:
    data = checked(data)
    if isinstance(data, bytes) and mbf.is_mbf(data):
        return mbf.read_mbf(data)
    chosen = symbols.named(mine)
    text = text_of(data, chosen)
    if linked := read_link(text, _alphabet(_MINES | _CLEAR, chosen)):
        if not isinstance(linked, Minefield):
            raise FormatError("the link holds a position, not a minefield; it is read by Position.parse")
        return linked
    header, paste = split_paste(text, chosen)
    if not chosen and not paste.rows and discord.is_discord(paste.lines):
        return discord_minefield(discord.read_discord(paste.lines)[0])
    mines, clear = (_MINE_FILE_MINES, _MINE_FILE_CLEAR) if header.form == "mine" else (_MINES, _CLEAR)
    header, table = read_grid(header, paste, _alphabet(mines | clear, chosen), data)
    if table.loose and EMPTY in table.symbols and EMPTY not in chosen:
        table = without_padding(table, spare="." in table.symbols or "0" in table.symbols)
    field = _minefield(table, mines | chosen, clear, told=bool(chosen) or header.mines is not None)
    if header.total(field.shape, field.mines) not in (None, field.mines):
        raise FormatError(f"the header gives {header.mines} mines, but the grid places {field.mines}")
    if header.form == "mine":
        _check_clues(table, field, zeros=True)
    if field.mask.all() and header.mines is None and any("*" in line and " " in line for _, line in paste.lines):
        raise FormatError(f"without its spaces the board is all mines; {ADVICE}")
    return field


def read(source: Any, mine: Any) -> Minefield:
    with files.naming(source):
        data = files.read_limited(source)
        if isinstance(data, bytes) and files.suffix_of(source) in mbf.SUFFIXES:
            return mbf.read_mbf(data)
        return parse(data, mine)


def from_array(values: Any, mine: Any) -> Minefield:
    table, chosen = table_of(values), symbols.named(mine)
    if not chosen and set(table.symbols) <= {"0", "1"}:
        chosen = {"1"}
    return _minefield(table, _MINES | chosen, _CLEAR, told=bool(chosen))


def _alphabet(usual: set[str], chosen: set[str]) -> Alphabet:
    """The symbols of positions count as cells here, so that a row of them is refused and not taken for a title."""
    cells = {*usual, *symbols.GRID, *symbols.BLANKS} - {EMPTY}
    return Alphabet(cells, chosen, lambda used: any(clear in used for clear in (".", "0", "False", "false")))


def discord_minefield(table: Grid, revealed: ArrayLike = False) -> Minefield:
    """A square may only say that there is no mine, so it is the clue 0 only where a position has `revealed` it."""
    field = _minefield(table, _MINES, _CLEAR, told=True)
    _check_clues(table, field, revealed, "; is part of the board missing?")
    return field


def _minefield(table: Grid, mines: Collection[str], clear: Collection[str], told: bool) -> Minefield:
    """`told`: the caller knows how mines are written, so a grid without any is no cause for doubt."""
    for symbol in table.symbols:
        if symbol not in mines and symbol not in clear:
            fix = symbols.not_a_cell(symbol) or "a mine is '*' or what mine= names, and no mine is '.' or a digit"
            raise FormatError(f"unknown symbol {table.find(symbol)} in a minefield; {fix}")
    if not told and not any(symbol in mines for symbol in table.symbols):
        numbers = sorted(symbol for symbol in table.symbols if is_number(symbol) and symbol != "0")
        if numbers and (len(numbers) == 1 or numbers[-1] == "9"):
            raise FormatError(f"there is no '*'; if {table.find(numbers[-1])} is a mine, give mine={numbers[-1]}")
        if numbers:
            raise FormatError(f"there are numbers such as {table.find(numbers[0])}, but no '*' for the mines")
    return Minefield(table.translate({symbol: symbol in mines for symbol in table.symbols}))


def _check_clues(table: Grid, field: Minefield, zeros: ArrayLike, hint: str = "") -> None:
    """Refuse the first number that the mines around it do not bear out. A 0 is checked where `zeros` is true."""
    shown = table.translate({symbol: symbols.CLUES.get(symbol, -1) for symbol in table.symbols})
    for row, col in np.argwhere((shown >= np.where(zeros, 0, 1)) & ~field.mask & (shown != field.clues))[:1]:
        place = table.where(table.rows[row], col)
        raise FormatError(f"the {shown[row, col]} ({place}) has {field.clues[row, col]} mines around it{hint}")
