"""The lines that CodinGame's Minesweeper puzzle sends and expects.

A board is one string of 480 symbols, row after row, and a cell is an index into it. Only the lines know x and y.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from msolve.errors import FormatError

WIDTH, HEIGHT, MINES = 30, 16, 99
FIRST_TURN_MS, TURN_MS, MAX_TURNS = 1000, 50, 600
CLUES, UNOPENED = ".12345678", "?"

_SYMBOLS = frozenset(CLUES + UNOPENED)
_INTEGER = re.compile(r"([+-]?)0*([0-9]{1,10})")


def read_boards(lines: Iterable[str]) -> Iterator[str]:
    """The board of each turn, until the input ends."""
    rows = filter(None, map(str.split, lines))
    while board := "".join(_checked_row(y, row) for y, row in enumerate(islice(rows, HEIGHT))):
        if len(board) < WIDTH * HEIGHT:
            raise FormatError(f"the input ends after {len(board) // WIDTH} of the board's {HEIGHT} lines")
        yield board


def _checked_row(y: int, tokens: list[str]) -> str:
    if len(tokens) != WIDTH:
        raise FormatError(f"line {y + 1} of the board should have {WIDTH} space-separated cells, not {len(tokens)}")
    if not _SYMBOLS.issuperset(tokens):
        stranger = next(token for token in tokens if token not in _SYMBOLS)
        raise FormatError(f"line {y + 1} of the board has {stranger[:20]!r}, but a cell is '?', '.' or 1 to 8")
    return "".join(tokens)


def write_board(board: str) -> str:
    """The lines of one turn."""
    return "".join(" ".join(board[start : start + WIDTH]) + "\n" for start in range(0, len(board), WIDTH))


def write_move(cell: int, flags: Iterable[int] = ()) -> str:
    """The line that opens `cell` and flags some mines."""
    return " ".join(f"{index % WIDTH} {index // WIDTH}" for index in (cell, *flags))


def read_points(line: str) -> list[tuple[int, int]]:
    """The (x, y) pairs of an answer. As in the puzzle, all but 32-bit integers is skipped, and an odd one out."""
    matches = filter(None, map(_INTEGER.fullmatch, line.strip().split(" ")))
    numbers = [number for match in matches if -(2**31) <= (number := int(match[1] + match[2])) < 2**31]
    return list(zip(numbers[::2], numbers[1::2], strict=False))
