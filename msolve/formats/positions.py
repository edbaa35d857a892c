"""Positions from text, files, pictures and arrays. A puzzle may have holes, no total, or another topology."""

import re
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from msolve.board import HIDDEN, LEVELS, TOPOLOGIES, Position, Puzzle, cells_of, count_around, one_of
from msolve.errors import BudgetExceeded, FormatError, InconsistentPosition
from msolve.formats import discord, mbf, minefields, symbols
from msolve.formats.arrays import table_of
from msolve.formats.links import read_link
from msolve.formats.screenshots import pixels
from msolve.formats.symbols import Legend
from msolve.formats.table import BLANKS, SPACE, Grid
from msolve.formats.text import pastes
from msolve.formats.text.cells import Alphabet
from msolve.formats.text.headers import Header
from msolve.formats.text.lines import checked
from msolve.formats.text.literals import Paste
from msolve.formats.text.pastes import Kind, Meaning, Size
from msolve.formats.text.readings import Reading
from msolve.inference.answers import deduce
from msolve.inference.cut import CutConstraints
from msolve.inference.grids import GridConstraints

if TYPE_CHECKING:
    from msolve.formats.screenshots.certainty import Shown

_USUAL_TOTALS = {(8, 8): 10} | {(width, height): mines for width, height, mines in LEVELS.values()}
_NOT_A_POSITION = "{} holds a minefield, not a position; it is read by Minefield.{}"
_HOLE = 9
_JUDGING_BUDGET = 200_000


def parse(data: str | bytes, mines: int | None, chosen: Legend, size: Size) -> Position:
    if pixels.is_picture(data := checked(data)):
        return _position(*_shown(pixels.decoded(data), chosen, size, must_be_whole=True)[:2], mines)
    return _position(*_read_cells(data, mines, chosen, size, None), mines, " or a line Mines: N")


def from_array(values: Any, mines: int | None, chosen: Legend, size: Size) -> Position:
    if pixels.is_rgb(values):
        return _position(*_shown(pixels.of_array(values), chosen, size, must_be_whole=True)[:2], mines)
    cells = symbols.position_cells(table_of(values), symbols.GRID, chosen, mines)
    if pastes.checked_size(size) not in (None, cells.shape[::-1]):
        raise FormatError("the array has {1}x{0} cells, not the size given".format(*cells.shape))
    return _position(cells, None, mines)


def parse_constraints(
    data: str | bytes, mines: int | None, topology: str, chosen: Legend, size: Size, trust_flags: bool
) -> GridConstraints:
    one_of(topology, "topology", TOPOLOGIES)
    if not pixels.is_picture(data := checked(data)):
        cells, stated = _read_cells(data, mines, chosen, size, topology)
    elif topology != "square":
        raise FormatError(f"a picture is read as a square grid, not as {topology}")
    else:
        cells, stated, open_sides = _shown(pixels.decoded(data), chosen, size, must_be_whole=False)
        if open_sides:  # the total says nothing of a part
            position = _position(cells, 0, None)
            return CutConstraints(position, open_sides, position.flags if trust_flags else ())
    if _HOLE in cells and HIDDEN not in cells and HIDDEN not in chosen.values():
        raise FormatError("'_' is a hole, so no cell is hidden; if it is a hidden cell, give hidden='_' (--hidden _)")
    puzzle = _puzzle(cells, stated, mines, topology)
    return GridConstraints(puzzle, puzzle.position.flags if trust_flags else ())


def _shown(picture: pixels.Pixels, chosen: Legend, size: Size, must_be_whole: bool) -> "Shown":
    from msolve.formats.screenshots.certainty import read_certain  # it loads SciPy, which text does without

    if chosen:
        raise FormatError("hidden, flag and zero name the symbols of a text; a picture needs none of them")
    return read_certain(picture, pastes.checked_size(size), must_be_whole)


def _read_cells(
    data: str | bytes, mines: int | None, chosen: Legend, size: Size, topology: str | None
) -> tuple[np.ndarray, int | None]:
    """A clue, HIDDEN, FLAG or, given a `topology`, a hole for each cell, and the total if the input states one."""
    if mbf.is_mbf(data):
        raise FormatError(_NOT_A_POSITION.format("MBF", "read"))
    texts = pastes.texts_of(data, chosen)
    if linked := read_link(texts[0], _alphabet(symbols.GRID, chosen, topology)):
        if not isinstance(linked, Position):
            raise FormatError(_NOT_A_POSITION.format("the link", "parse"))
        texts, chosen = [f"Mines: {linked.mines}\n{linked}"], {}
    field = minefields.parse(data, size=size) if not chosen and discord.has_spoilers(texts[0]) else None
    text, size = (discord.covered(texts[0]), (field.width, field.height)) if field else (texts[0], size)
    header, paste = pastes.split_paste(text, chosen, size)
    usual = (symbols.MINE_FILE if header.form == "mine" else symbols.GRID) | ({"_": _HOLE} if topology else {})
    alphabet, is_possible = _alphabet(usual, chosen, topology), partial(_is_possible, topology or "square")
    kind = Kind(alphabet, partial(_interpret, usual, chosen, mines), lambda meaning: is_possible(meaning.cells))
    meaning = pastes.read(data, texts, header, paste, kind)
    table = meaning.reading.grid
    if field:  # of the mines behind the spoilers, only the total is used
        minefields.check_clues(table, field, zeros=True)
        return meaning.cells, field.mines
    if alphabet.is_shifted:
        _check_shifts(table, paste)
    for blank in set(BLANKS) & set(table.symbols) - set(chosen) if HIDDEN not in chosen.values() else ():
        zeros = table.mask([blank]) & (meaning.cells == 0)
        if count_around(zeros)[meaning.cells == HIDDEN].any() and not is_possible(meaning.cells):
            raise FormatError(f"no layout fits if {table.find(blank)} is zero; {symbols.naming_blank(blank)}")
    return meaning.cells, meaning.total


def _alphabet(usual: Legend, chosen: Legend, topology: str | None) -> Alphabet:
    def fits_an_edge(row: list[str]) -> bool:
        clues = [legend[symbol] for symbol in row]
        return _is_possible(topology or "square", np.array([clues, *[[HIDDEN] * len(row)] * 2]))

    legend, zeros = usual | chosen, [symbol for symbol, meaning in chosen.items() if meaning == 0]
    is_complete, is_shifted = partial(symbols.is_complete, legend), topology == "hex" and SPACE not in chosen
    return Alphabet({*usual, *BLANKS[1:]}, chosen, is_complete, zeros, is_shifted, fits_an_edge)


def _interpret(usual: Legend, chosen: Legend, mines: int | None, reading: Reading, header: Header) -> Meaning:
    if header.form == "rawvf" and set(reading.grid.symbols) <= {"0", "*"}:
        raise FormatError(_NOT_A_POSITION.format("RAWVF", "read") + ", and its game is graded by msolve review")
    total = header.total(reading.outside, reading.grid, mines)
    cells = symbols.position_cells(reading.grid, usual, chosen, total if mines is None else mines)
    return Meaning(cells, total, reading)


def _is_possible(topology: str, cells: np.ndarray) -> bool:
    """By the clues alone, so that a wrong total cannot favour a wrong reading."""
    try:
        deduce(GridConstraints(_puzzle(cells, None, None, topology)), budget=_JUDGING_BUDGET)
    except (InconsistentPosition, BudgetExceeded) as error:
        return isinstance(error, BudgetExceeded)
    return True


def _puzzle(cells: np.ndarray, stated: int | None, mines: int | None, topology: str) -> Puzzle:
    holes, has_total = cells == _HOLE, (mines, stated) != (None, None)
    position = _position(np.where(holes, 0, cells), stated if has_total else 0, mines)
    return Puzzle(position, topology, frozenset(cells_of(holes)), has_total)


def _position(cells: np.ndarray, stated: int | None, mines: int | None, otherwise: str = "") -> Position:
    height, width = cells.shape
    if mines is None and stated is None:
        total = _USUAL_TOTALS.get((width, height))
        usual = f"; the usual one for {width}x{height} is {total}" if total else ""
        raise FormatError(f"the input states no mine total: give it with mines= (--mines){otherwise}{usual}")
    given: Any = stated if mines is None else mines
    position = Position(np.maximum(cells, HIDDEN), given, cells_of(cells == symbols.FLAG))
    if stated not in (None, position.mines):
        raise FormatError(f"the input states a total of {stated} mines, but mines= (--mines) is {mines}")
    return position


def _check_shifts(table: Grid, paste: Paste) -> None:
    """Odd rows may be indented. Any other indentation draws another grid, with other neighbours."""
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


def _find(cells: list[str], line: str, packed: bool) -> re.Match[str] | None:
    """Where a row stands after its label, with its first two cells as groups. None unless only spaces part them."""
    first, second, *rest = [*(("" if packed or not at else " +") + re.escape(it) for at, it in enumerate(cells)), ""]
    return re.match(f".*({first})({second}){''.join(rest)}", line) if all(cells) else None
