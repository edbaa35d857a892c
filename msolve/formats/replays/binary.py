"""Reading a binary replay from front to back. Its numbers are big-endian."""

import re
import struct
from collections.abc import Iterable
from typing import Any

import numpy as np

from msolve.board import Minefield
from msolve.errors import FormatError
from msolve.formats.replays.recording import damaged


class Cursor:
    """A place in some bytes. Reading past their end is a FormatError."""

    def __init__(self, data: bytes, place: int = 0) -> None:
        self._data, self.place = data, place

    def take(self, size: int) -> bytes:
        self.place += size
        if self.place > len(self._data):
            raise _ended()
        return self._data[self.place - size : self.place]

    def number(self, size: int = 1) -> int:
        return int.from_bytes(self.take(size))

    def unpack(self, fields: str) -> tuple[Any, ...]:
        return struct.unpack(f">{fields}", self.take(struct.calcsize(f">{fields}")))

    def skip_past(self, pattern: bytes) -> None:
        if not (found := re.compile(pattern).search(self._data, self.place)):
            raise _ended()
        self.place = found.end()

    def pairs(self, count: int) -> list[tuple[int, int]]:
        return list(struct.iter_unpack("BB", self.take(2 * count)))

    def minefield(self, first: int) -> Minefield:
        """Width, height, a 16-bit count, and the column and row of each mine, counted from `first`."""
        width, height, count = self.unpack("BBH")
        return lay_mines(width, height, ((row - first, col - first) for col, row in self.pairs(count)))


def lay_mines(width: int, height: int, cells: Iterable[tuple[int, int]]) -> Minefield:
    if not (width and height):
        raise damaged(f"the board is {width}x{height}")
    mask = np.zeros((height, width), bool)
    for row, col in cells:
        if not (0 <= row < height and 0 <= col < width) or mask[row, col]:
            raise damaged(f"a mine is listed twice, or outside the {width}x{height} board")
        mask[row, col] = True
    return Minefield(mask)


def unknown_event(code: int) -> FormatError:
    return damaged(f"there is an event of the unknown kind {code}")


def _ended() -> FormatError:
    return FormatError("the replay ends too early; the file is cut short or damaged")
