"""EVF, the replays of Metasweeper, in versions 3 and 4."""

import numpy as np

from msolve.formats.replays.binary import Cursor, lay_mines, unknown_event
from msolve.formats.replays.recording import KINDS, Recording, damaged

VERSIONS = (b"\3", b"\4")
_COMPLETED, _TRANSCODED = 0x80, 0x08  # bits of the summary
_TEXT_METRIC, _PAUSE = 201, 255
# The bytes after the time of each event that plays no part: a change of the game's state or of a cell, and a metric.
_SKIPPED = dict.fromkeys([*range(81, 100), _PAUSE], 0) | dict.fromkeys(range(100, 122), 2) | {200: 10, _TEXT_METRIC: 2}


def read_evf(data: bytes) -> Recording:
    cursor = Cursor(data)
    version, summary, height, width, mines, size, mode = cursor.unpack("BBxBBHBH2x")
    if version == 3:
        cursor.take(3)  # the game's time
        _skip_texts(cursor, 8)
    else:
        cursor.take(22)  # the game's time, the country, and the start and end
        _skip_texts(cursor, 6 if summary & _TRANSCODED else 4)
        cursor.take(cursor.number(2))  # the device
    bits = np.unpackbits(np.frombuffer(cursor.take(-(-width * height // 8)), np.uint8), count=width * height)
    minefield = lay_mines(width, height, np.argwhere(bits.reshape(height, width)))
    if minefield.mines != mines:
        raise damaged(f"the header gives {mines} mines, but the board has {minefield.mines}")
    recording = Recording(minefield, size, mode, results=("won",) if summary & _COMPLETED else ("lost", "abandoned"))
    (_read_events if version == 3 else _read_steps)(cursor, recording)
    return recording


def _skip_texts(cursor: Cursor, count: int) -> None:
    for _ in range(count):
        cursor.skip_past(b"\0")


def _read_events(cursor: Cursor, recording: Recording) -> None:
    while (code := cursor.number()) not in (0, 255):
        if code not in KINDS:
            raise unknown_event(code)
        recording.add(KINDS[code], cursor.number(3), *cursor.unpack("HH"))


def _read_steps(cursor: Cursor, recording: Recording) -> None:
    """In version 4, each event counts its time from the one before, and the mouse its place."""
    _skip_texts(cursor, cursor.number(2))  # the names of the program's own statistics
    milliseconds = x = y = 0
    while code := cursor.number():
        milliseconds += cursor.number(2 if code == _PAUSE else 1)
        if code in KINDS:
            right, down = cursor.unpack("hh")
            x, y = x + right, y + down
            recording.add(KINDS[code], milliseconds, x, y)
        elif code in _SKIPPED:
            cursor.take(_SKIPPED[code])
            _skip_texts(cursor, code == _TEXT_METRIC)
        else:
            raise unknown_event(code)
