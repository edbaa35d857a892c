"""A rectangle of symbols that still knows where each came from. Every reader of cells makes one."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from msolve.board import MAX_SIDE
from msolve.errors import FormatError
from msolve.formats.text.lines import quoted

EMPTY, SPACE, NAN = "", " ", "NaN"
CLUE_SYMBOLS = frozenset("012345678")
SQUARES = "⬜⬛🟦🟩🟫◻◼◽◾▫▪"
BLANKS = (EMPTY, NAN, ".", *SQUARES)  # zero or hidden, by the rest of the grid
MISSING = ("NaN", "nan", "np.nan", "<NA>", "NA", "None", "null")  # an empty cell, as NumPy, R and others write it
_NUMBER = re.compile(r"(?!-0$)[-+]?(0|[1-9][0-9]{0,17})([.,][0-9]*)?([eE][-+]?[0-9]{1,2})?")
_CODE = re.compile(r"-?[1-9][0-9]*|0")


def spelled(value: Any) -> str:
    """A cell of an array, or an option, as text."""
    try:
        return value.decode("latin-1") if isinstance(value, bytes) else str(value)
    except (ValueError, RecursionError):
        raise FormatError("a deeply nested list, or a number of thousands of digits, cannot stand for a cell") from None


def symbol_of(text: str) -> str:
    """One spelling for each cell: 1, 1.0 and '"1"' are all '1'."""
    text = text.strip()
    if len(text) > 1 and text[0] + text[-1] in ('""', "''", "\u201c\u201d", "\u2018\u2019", "`'"):
        text = text[1:-1].strip()
    if _NUMBER.fullmatch(text) and (number := float(text.replace(",", "."))).is_integer():
        return str(int(number))
    return NAN if text in MISSING else text


def is_number(symbol: str) -> bool:
    return _CODE.fullmatch(symbol) is not None


def check_sides(width: int, height: int) -> None:
    if max(width, height) > MAX_SIDE:
        raise FormatError(f"the board is {width} wide and {height} high; the limit is {MAX_SIDE} a side")


class Row(NamedTuple):
    place: str  # for messages: "line 3" of a text, "row 2" of an array
    cells: list[str]

    @property
    def line(self) -> int:
        return int(self.place.split()[1])


def gap_in(numbers: Sequence[int]) -> str | None:
    """Rows at these line numbers may be two boards, unless they are evenly spaced."""
    if len(set(steps := np.diff(numbers))) < 2:
        return None
    return f"the gap above line {numbers[int(steps.argmax()) + 1]} may part two boards; give one at a time"


def check_rectangle(rows: Sequence[Row], width: int | None = None) -> None:
    """Name the first row whose length is not `width`, by default the commonest length."""
    if not any(row.cells for row in rows):
        raise FormatError("there is no board in the input")
    if width is None:
        width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    for row in rows:
        if "..." in row.cells or row.cells[:2] == ["..", ".."]:
            raise FormatError(f"the dots in {row.place} stand for cells that were left out in print; give them all")
    for row in rows:
        if len(row.cells) != width:
            model = next((other.place for other in rows if len(other.cells) == width), "the header")
            place = row.place if model != row.place else f"list {rows.index(row) + 1} in {row.place}"
            model = model if model != row.place else "another"
            raise FormatError(f"{place} has a width of {len(row.cells)}, but {model} has {width} cells")


@dataclass(frozen=True)
class Grid:
    """Rows of symbols. `packed`: written without separators."""

    rows: Sequence[Row]
    packed: bool = False

    def __post_init__(self) -> None:
        check_rectangle(self.rows)

    @property
    def size(self) -> tuple[int, int]:
        """(width, height), as headers have it."""
        return len(self.rows[0].cells), len(self.rows)

    @cached_property
    def symbols(self) -> list[str]:
        """The different symbols, in reading order."""
        return list(dict.fromkeys(cell for row in self.rows for cell in row.cells))

    def find(self, symbol: str) -> str:
        """The symbol and where it first stands, for a message."""
        row = next(row for row in self.rows if symbol in row.cells)
        name = "an empty cell" if symbol == EMPTY else quoted(symbol)
        return f"{name} ({self.where(row, row.cells.index(symbol))})"

    @staticmethod
    def where(row: Row, col: int) -> str:
        """Text is counted from 1, as in an editor; arrays from 0."""
        return f"{row.place}, column {col + row.place.startswith('line')}"

    def mask(self, symbols: Collection[str]) -> NDArray[np.bool_]:
        return np.array([[cell in symbols for cell in row.cells] for row in self.rows])

    def translate(self, meanings: Mapping[str, int]) -> NDArray[np.int8]:
        check_sides(*self.size)
        return np.array([[meanings[cell] for cell in row.cells] for row in self.rows], np.int8)

    def keep(self, rows: NDArray[np.bool_], cols: NDArray[np.bool_]) -> Grid:
        """Only the chosen rows and columns."""
        kept = np.flatnonzero(cols).tolist()
        chosen = [row for row, wanted in zip(self.rows, rows, strict=True) if wanted]
        return Grid([Row(place, [cells[col] for col in kept]) for place, cells in chosen], self.packed)
