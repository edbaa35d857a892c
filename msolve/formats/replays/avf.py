"""AVF, the replays of Minesweeper Arbiter."""

from msolve.formats.replays.binary import Cursor, lay_mines, unknown_event
from msolve.formats.replays.recording import LUCKY, Recording

_LEVEL_AT, _CUSTOM = 5, 6
_LEVELS = {3: (8, 8, 10), 4: (16, 16, 40), 5: (30, 16, 99)}  # width, height, mines
_QUESTION_MARKS = 17  # two bytes before the text in brackets, if they are switched on
_KINDS = {1: "mv", 3: "lc", 5: "lr", 21: "lr", 9: "rc", 17: "rr", 145: "rr", 33: "mc", 65: "mr", 193: "mr", 11: "sc"}


def is_avf(data: bytes) -> bool:
    """There is no magic number, but no text has such a byte."""
    return len(data) > _LEVEL_AT and data[_LEVEL_AT] in (*_LEVELS, _CUSTOM)


def read_avf(data: bytes) -> Recording:
    cursor = Cursor(data, _LEVEL_AT)
    if (level := cursor.number()) == _CUSTOM:
        width, height, count = cursor.number() + 1, cursor.number() + 1, cursor.number(2)
    else:
        width, height, count = _LEVELS[level]
    minefield = lay_mines(width, height, ((row - 1, col - 1) for row, col in cursor.pairs(count)))

    cursor.skip_past(rb"\[")
    cursor.skip_past(rb"\]")
    recording = Recording(minefield, has_question_marks=data[data.rindex(b"[", 0, cursor.place) - 2] == _QUESTION_MARKS)
    if data[0] == 0 and data[2] & 1:  # FreeSweeper begins with a zero, and has this mode
        recording.mode = LUCKY
    # Filler follows the text. The first event is known by an x on the board and a time in the first second.
    most_x_high = (width * recording.cell_size - 1) // 256
    cursor.skip_past(rb"(?s)(?=.[\x00-\x%02x]\x01...\x00)" % most_x_high)
    while True:
        code, x_high, seconds_low, x_low, hundredths, y_high, seconds_high, y_low = cursor.take(8)
        if (seconds := 256 * seconds_high + seconds_low - 1) < 0:
            return recording
        if code not in _KINDS:
            raise unknown_event(code)
        recording.add(_KINDS[code], 1000 * seconds + 10 * hundredths, 256 * x_high + x_low, 256 * y_high + y_low)
