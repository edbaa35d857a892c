"""RMV, the replays of Viennasweeper, in versions 1 and 2."""

from msolve.errors import FormatError
from msolve.formats.replays.binary import Cursor, unknown_event
from msolve.formats.replays.recording import KINDS, USUAL_CELL_SIZE, Recording, damaged

MAGIC = b"*rmv"
_QUESTION_MARKS, _MODE, _CELL_SIZE = 0, 2, 6  # places among the properties
_FIRST_CORNER = 12, 56  # of the board in the window, from which version 1 measures
_MOUSE, _ENDINGS = range(1, 8), {15: "lost", 16: "won", 17: "abandoned"}
_MOST_AFTER_ENDING = 16  # bytes, of the game's time
# The sizes of the events that play no part: a change of the clock, changes of the board, and a small move.
_SKIPPED = {0: 4} | dict.fromkeys([*range(9, 15), *range(18, 29)], 2)


def read_rmv(data: bytes) -> Recording:
    cursor = Cursor(data, len(MAGIC))
    if (version := cursor.number(2)) == 1:
        _, _, _, board, flags, properties, events, _ = map(cursor.take, cursor.unpack("4x6HIH"))
    elif version == 2:
        _, _, board, flags, properties, _, events, _ = map(cursor.take, cursor.unpack("6x6HIH"))
    else:
        raise FormatError(f"msolve reads versions 1 and 2 of RMV, not {version}")

    settings = dict(enumerate(properties))
    size = settings.get(_CELL_SIZE, 0) if version == 2 else USUAL_CELL_SIZE
    minefield = Cursor(board, 4).minefield(first=0)
    recording = Recording(minefield, size, settings.get(_MODE, 0), bool(settings.get(_QUESTION_MARKS)))
    cursor = Cursor(flags)
    for col, row in cursor.pairs(cursor.number(2)) if flags else ():
        if not recording.cell_at(col * size, row * size):
            raise damaged("a flag is outside the board")
        recording.add("pf", 0, col * size, row * size)

    cursor, (left, top) = Cursor(events), _FIRST_CORNER if version == 1 else (0, 0)
    while (code := cursor.number()) not in _ENDINGS:
        if code in _MOUSE:
            milliseconds, (x, y) = cursor.number(3), cursor.unpack("xhh")
            recording.add(KINDS[code], milliseconds, x - left, y - top)
        elif code in _SKIPPED:
            cursor.take(_SKIPPED[code])
        else:
            raise unknown_event(code)
    if len(events) - cursor.place > _MOST_AFTER_ENDING:
        raise damaged("events follow the end of the game")
    recording.results = (_ENDINGS[code],)
    return recording
