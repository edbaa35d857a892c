"""Minefields from text, files and arrays."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from msolve.board import Minefield
from msolve.errors import FormatError
from msolve.formats import discord, files, mbf, symbols
from msolve.formats.arrays import table_of
from msolve.formats.links import read_link
from msolve.formats.table import BLANKS, EMPTY, NAN, Grid, is_number
from msolve.formats.text import pastes
from msolve.formats.text.cells import Alphabet
from msolve.formats.text.headers import Header
from msolve.formats.text.lines import checked, quoted
from msolve.formats.text.pastes import Kind, Meaning, Size
from msolve.formats.text.readings import Reading
from msolve.formats.text.spaces import ADVICE

_MINES = {"*", "True", "TRUE", "true", *discord.MINES}
_CLEAR = {*"0123456789.", EMPTY, NAN, "False", "FALSE", "false", *discord.CLEAR}
_CLEAR_IF_ALONE = {*"?-_"}  # where no other symbol stands beside the mines
_MINE_FILE_MINES = {*"*FMI?m"}
_MINE_FILE_CLEAR = {*"012345678.HhO"}


def parse(data: str | bytes, mine: Any = None, clear: Any = None, size: Size = None) -> Minefield:
    data = checked(data)
    if isinstance(data, bytes) and mbf.is_mbf(data):
        return mbf.read_mbf(data)
    texts = pastes.texts_of(data, chosen := _chosen(mine, clear))
    usual = {*_MINES, *_CLEAR, *symbols.GRID, *BLANKS} - {EMPTY}  # so that a position's row is not taken for a title
    blanks = {".", "0", "False", "false", *discord.CLEAR, *symbols.named(clear)} - {EMPTY}
    alphabet = Alphabet(usual, chosen, lambda used: not blanks.isdisjoint(used))
    if linked := read_link(texts[0], alphabet):
        if not isinstance(linked, Minefield):
            raise FormatError("the link holds a position, not a minefield; it is read by Position.parse")
        return linked
    header, paste = pastes.split_paste(discord.lifted(texts[0], chosen), chosen, size)
    alphabet = replace(alphabet, usual={*usual, *_MINE_FILE_MINES, "O"}) if header.form == "mine" else alphabet
    kind = Kind(alphabet, partial(_interpret, chosen), _is_possible)
    field = Minefield(pastes.read(data, texts, header, paste, kind).cells)
    if field.mask.all() and header.mines is None and any("*" in line and " " in line for _, line in paste.lines):
        raise FormatError(f"without its spaces the board is all mines; {ADVICE}")
    return field


def read(source: Any, mine: Any, clear: Any, size: Size) -> Minefield:
    with files.naming(source):
        data = files.read_limited(source)
        if isinstance(data, bytes) and files.suffix_of(source) in mbf.SUFFIXES:
            return mbf.read_mbf(data)
        return parse(data, mine, clear, size)


def from_array(values: Any, mine: Any, clear: Any) -> Minefield:
    table, chosen = table_of(values), _chosen(mine, clear)
    if not chosen and set(table.symbols) <= {"0", "1"}:
        chosen = {"1": True}
    return _minefield(table, Header(), chosen)


def _chosen(mine: Any, clear: Any) -> dict[str, bool]:
    """Whether each symbol that the user has named is a mine."""
    mines, clears = symbols.named(mine), symbols.named(clear)
    for symbol in sorted(mines & clears):
        raise FormatError(f"{quoted(symbol)} is given both as a mine and as clear")
    return symbols.with_both_blanks({symbol: symbol in mines for symbol in mines | clears})


def _interpret(chosen: dict[str, bool], reading: Reading, header: Header) -> Meaning:
    field = _minefield(reading.grid, header, chosen)
    if header.total(reading.outside, reading.grid, field.mines) not in (None, field.mines):
        raise FormatError(f"the header gives {header.mines} mines, but the grid places {field.mines}")
    if header.form == "mine" or {*discord.MINES} & {*reading.grid.symbols}:
        check_clues(reading.grid, field, zeros=header.form == "mine")
    return Meaning(field.mask, field.mines, reading)


def _is_possible(meaning: Meaning) -> bool:
    """Whether its numbers count the mines around them. Zeros count only beside other numbers."""
    table, field = meaning.reading.grid, Minefield(meaning.cells)
    try:
        check_clues(table, field, zeros=bool((table.mask([*"12345678"]) & ~field.mask).any()))
    except FormatError:
        return False
    return True


def _minefield(table: Grid, header: Header, chosen: dict[str, bool]) -> Minefield:
    usual, clear = (_MINE_FILE_MINES, _MINE_FILE_CLEAR) if header.form == "mine" else (_MINES, _CLEAR)
    mines = {symbol for symbol in usual | set(chosen) if chosen.get(symbol, True)}
    others = set(table.symbols) - mines
    for symbol in () if len(others) == 1 < len(table.symbols) and others < _CLEAR_IF_ALONE else table.symbols:
        if symbol not in mines | clear | set(chosen):
            fix = symbols.not_a_cell(symbol) or "if it is a cell, name it with mine= or clear="
            raise FormatError(f"unknown symbol {table.find(symbol)} in a minefield; {fix}")
    if not any(chosen.values()) and header.mines is None and mines.isdisjoint(table.symbols):
        numbers = sorted(symbol for symbol in table.symbols if is_number(symbol) and symbol != "0")
        if numbers and (len(numbers) == 1 or numbers[-1] == "9"):
            raise FormatError(f"there is no '*'; if {table.find(numbers[-1])} is a mine, give mine={numbers[-1]}")
        if numbers:
            raise FormatError(f"there are numbers such as {table.find(numbers[0])}, but no '*' for the mines")
    return Minefield(table.translate({symbol: symbol in mines for symbol in table.symbols}))


def check_clues(table: Grid, field: Minefield, zeros: bool) -> None:
    """Refuse the first number that the mines around it do not bear out. A 0 may be a mere sign for no mine."""
    shown = table.translate({symbol: symbols.CLUES.get(symbol, -1) for symbol in table.symbols})
    for row, col in np.argwhere((shown >= (not zeros)) & ~field.mask & (shown != field.clues))[:1]:
        place = table.where(table.rows[row], col)
        around = f"{field.clues[row, col]} mines around it"
        raise FormatError(f"the {shown[row, col]} ({place}) has {around}; is part of the board missing?")
