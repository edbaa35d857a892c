"""RAWVF, the text into which other replays are converted, and in which online games are exported."""

import re

from msolve.errors import FormatError
from msolve.formats import minefields
from msolve.formats.replays.recording import MODES, UNKNOWN_MODE, USUAL_CELL_SIZE, Recording

_FLAGS = re.IGNORECASE | re.MULTILINE | re.ASCII
BOARD = re.compile(r"^[ \t]*+Board:[ \t\r]*+$", _FLAGS)
_SETTING = re.compile(r"^[ \t]*+([a-z]++)[ \t]*+:[ \t]*+(.*)", _FLAGS)
_TIME = r"(-?\d{1,9}(?:[.,]\d{1,20})?)[ \t]++"
_BOARD_END = re.compile(rf"^[ \t]*+(?:Events:|{_TIME}[a-z])", _FLAGS)
_PAIR = r"(-?\d{1,9})[ \t]++(-?\d{1,9})"
_EVENT = re.compile(rf"{_TIME}([lrm][cr]|mv|sc|mt)[ \t]++(?:{_PAIR}[ \t]++)?\({_PAIR}\)\s*+(?:\(\w*+\)\s*+)?", _FLAGS)
_SWITCH = re.compile(rf"{_TIME}mt\b", _FLAGS)
# Scrolling, and what follows from the mouse, such as "number3 4 2" or "0.000 start".
_SKIPPED = re.compile(rf"(?:{_TIME})?(?:s[xy]\b|[a-z]{{3}})(?!.*\b[lrm][cr]\b)", _FLAGS)
_ENDING = re.compile(rf"^[ \t]*+(?:{_TIME})?(won|lost|boom|nonstandard|defeat)\b", _FLAGS)
_LINE = re.compile(r"\S.*")
_RESULTS: dict[str, tuple[str, ...]] = {"won": ("won",), "win": ("won",), "lost": ("lost",), "loss": ("lost",)}
_RESULTS |= {"boom": ("lost",), "nonstandard": ("abandoned",), "defeat": ("abandoned",)}
_PROGRAMS_THAT_OPEN_FLAGS = ("llamasweeper", "minesweeper online")  # also where the header does not say so
_UNPLAYED = ("Autoflag", "Lawnmower", "ElmarTechnique", "NonoMouse", "SuperFlag")  # they change what a click does


def read_rawvf(text: str, board_at: int) -> Recording:
    """No message quotes the text above the board or among the events, as the player's name may be there."""
    settings = {found[1].lower(): found[2].strip().lower() for found in _SETTING.finditer(text, 0, board_at)}
    if not (events := _BOARD_END.search(text, board_at)):
        raise FormatError("the RAWVF file has a board but no events; Minefield.read takes such a file")
    if BOARD.search(text, events.start()):
        raise FormatError("the RAWVF file has more than one board; msolve reads one game on one board")
    if aid := next((name for name in _UNPLAYED if settings.get(name.lower()) == "on"), None):
        raise FormatError(f"the game was played with {aid}, whose clicks msolve does not play")
    ending = _ENDING.search(text, events.start())
    opens_flags = settings.get("destructiveopenings") == "on" or settings.get("program") in _PROGRAMS_THAT_OPEN_FLAGS
    stated = [f"{key}: {_number(settings, key)}\n" for key in ("width", "height", "mines") if key in settings]
    gap = "\n" * (text.count("\n", 0, board_at) - len(stated))  # so that a message has the right line
    recording = Recording(
        minefields.parse("".join(stated) + gap + text[board_at : events.start()] + "Events:"),
        _number(settings, "squaresize") if "squaresize" in settings else USUAL_CELL_SIZE,
        MODES.get(settings.get("mode", ""), UNKNOWN_MODE),
        has_question_marks="on" in (settings.get("marks"), settings.get("questionmarks")),
        has_left_chords=settings.get("superclick") == "on",
        flags_stop_openings=not opens_flags,
        results=_RESULTS.get(ending[2].lower() if ending else settings.get("status", ""), ()),
    )
    for line in _LINE.finditer(text, events.start()):
        if fault := _read_line(line[0], recording):
            number = text.count("\n", 0, line.start()) + 1
            raise FormatError(f"line {number} {fault}")
    return recording


def _number(settings: dict[str, str], key: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", settings[key]):
        raise FormatError(f"the header's {key} is not a whole number")
    return int(settings[key])


def _read_line(line: str, recording: Recording) -> str | None:
    """Add the line's event, if it has one. Returns what is wrong with the line."""
    if switch := _SWITCH.match(line):  # where the mouse is does not matter, and need not be given
        line = f"{switch[0]} (0 0)"
    if not (event := _EVENT.fullmatch(line)):
        return None if _SKIPPED.match(line) else "is not a mouse event such as '1.500 lr (32 0)'"
    seconds, kind, col, row, x, y = event.groups()
    cell = recording.cell_at(int(x), int(y))
    if col and cell and kind != "mv" and not {int(col) - cell.col, int(row) - cell.row} <= {0, 1}:
        return f"names another cell than its pixels do; is 'SquareSize: {recording.cell_size}' right?"
    recording.add(kind.lower(), round(1000 * float(seconds.replace(",", "."))), int(x), int(y))
    return None
