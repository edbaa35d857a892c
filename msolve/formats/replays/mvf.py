"""MVF, the replays of Minesweeper Clone. They hold samples of the buttons, from which the presses follow."""

import struct
from math import cos, sin, sqrt

import numpy as np
from numpy.typing import NDArray

from msolve.errors import FormatError
from msolve.formats.replays.binary import Cursor
from msolve.formats.replays.recording import CHEATING, SEEN_BEFORE, STANDARD, Recording, damaged

_MAGIC, _YEAR_AT = b"\x11M", 27
# Release 0.96 has no header. It begins with the width, height and mines of a standard level.
_OLD_STARTS = tuple(struct.pack(">BBH", *level) for level in ((8, 8, 10), (16, 16, 40), (30, 16, 99)))
STARTS = (_MAGIC, *_OLD_STARTS)
_MODES = {3: SEEN_BEFORE, 4: CHEATING}
_OLD_SAMPLE = np.dtype([("seconds", "u1"), ("hundredths", "u1"), ("buttons", "u1"), ("xy", ">u2", 2), ("spare", "u1")])
_OLD_ENDING = 125  # bytes of time, name and checksum
_MARGIN = 32  # pixels around the board, from 2006 on
Samples = NDArray[np.int64]  # [sample]: milliseconds, x, y, and whether the left, middle and right button is down


def read_mvf(data: bytes) -> Recording:
    year = Cursor(data, _YEAR_AT).take(1) if data.startswith(_MAGIC) else None
    recording, samples = _read_shuffled(data, year) if year else _read_old(data)
    if year != b"7" and len(samples):  # the earlier releases leave out the first click
        recording.add("lr", *samples[0, :3].tolist())
    changes = np.diff(samples[:, 3:], axis=0, prepend=0)
    for index in np.flatnonzero(changes.any(axis=1)):
        for change, letter in ((1, "c"), (-1, "r")):  # presses first, so that one with a release makes a chord
            for button in np.flatnonzero(changes[index] == change):
                recording.add("lmr"[button] + letter, *samples[index, :3].tolist())
    return recording


def _read_old(data: bytes) -> tuple[Recording, Samples]:
    cursor = Cursor(data)
    minefield, (has_question_marks,) = cursor.minefield(first=0), cursor.unpack("?x")
    count = max((len(data) - _OLD_ENDING - cursor.place) // _OLD_SAMPLE.itemsize, 0)
    raw = np.frombuffer(cursor.take(count * _OLD_SAMPLE.itemsize), _OLD_SAMPLE)
    times = 1000 * raw["seconds"].astype(int) + 10 * raw["hundredths"].astype(int)
    # Nothing says how many samples there are. None is missing if they reach the time that follows, and end the game.
    recording = Recording(minefield, has_question_marks=has_question_marks, results=("won", "lost"))
    if not count or abs(times[-1] - np.dot(Cursor(data[-_OLD_ENDING:]).unpack("HB"), (1000, 10))) > 100:
        raise FormatError("the replay does not end at the time that it states; the file is cut short or damaged")
    samples = np.column_stack([times, raw["xy"], raw["buttons"][:, None] >> np.arange(3) & 1])
    return recording, np.vstack([samples, [*samples[-1, :3], 0, 0, 0]])  # the last release is left out


def _read_shuffled(data: bytes, year: bytes) -> tuple[Recording, Samples]:
    if year not in b"567":
        raise FormatError("msolve reads the MVF of Minesweeper Clone 0.96, 0.97, 2006 and 2007, and this is another")
    is_097 = year == b"5"
    cursor = Cursor(data, 82 if is_097 else 79)
    mode, has_question_marks = cursor.unpack("B13x?" if is_097 else "B3x?")
    recording = Recording(cursor.minefield(first=1), mode=_MODES.get(mode, STANDARD))
    recording.has_question_marks = has_question_marks
    cursor.take(cursor.number())  # the player's name
    key, count, size = cursor.number(2), cursor.number(3), 5 if is_097 else 6
    shuffled = np.frombuffer(cursor.take(count * size), np.uint8).reshape(count, size)
    bits = iter(_bit_order(key, size))

    def field(width: int) -> NDArray[np.int64]:
        number = np.zeros(count, np.int64)
        for power, place in zip(range(width), bits, strict=False):
            number |= (shuffled[:, place // 8] >> place % 8 & 1).astype(np.int64) << power
        return number

    right, middle, left = field(1), field(1), field(1)
    if is_097:
        y, x, times = field(9), field(9), 10 * field(7) + 1000 * field(10)
    else:
        y, x, times = field(11) - _MARGIN, field(11) - _MARGIN, field(22)
    if (np.diff(times) < 0).any():
        raise damaged("time runs backwards")
    return recording, np.column_stack([times, x, y, left, middle, right])


def _bit_order(key: int, size: int) -> list[int]:
    """For each bit of a sample's fields, its place in the `size` bytes that are stored."""
    a, b = sqrt(key), sqrt(key + 1000)
    c, d = sqrt(a + 1000), sqrt(b + 1000)
    values = cos(c + 1000), sin(sqrt(b)), cos(c), sin(sqrt(a) + 1000), cos(d), sin(d)
    digits = "".join(f"{round(abs(value) * 10**8):08}"[-8:] for value in values[:size])
    return sorted(range(len(digits)), key=digits.__getitem__)
