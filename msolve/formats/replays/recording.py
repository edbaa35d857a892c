"""What every replay file holds: a minefield, and what the mouse buttons did over it. Nothing about the player."""

from dataclasses import dataclass, field
from typing import NamedTuple

from msolve.board import Cell, Minefield
from msolve.errors import FormatError

MOST_EVENTS = 250_000  # of buttons; an expert game has under a thousand
USUAL_CELL_SIZE = 16
# The kinds of event are RAWVF's: l, r or m for the button, then c for a press or r for a release. "mv" is a move,
# "sc" a left press with Shift, "cc" a press of both buttons, "pf" a flag set before the start and "mt" a switch of
# question marks. A lone letter is a press or a release, whichever is due. RMV and EVF number them alike.
KINDS = dict(enumerate(("mv", "lc", "lr", "rc", "rr", "mc", "mr", "pf", "cc", "l", "r", "m"), 1))
# RMV and EVF also share the numbers of their modes.
STANDARD, SEEN_BEFORE, CHEATING, _DENSITY, _WINDOWS_7, _NO_GUESS, LUCKY, UNKNOWN_MODE = 0, 1, 2, 3, 4, 5, 10, 65535
MODES = {"": STANDARD, "classic": STANDARD, "density": _DENSITY, "upk": SEEN_BEFORE, "lucky": LUCKY}  # as in RAWVF
MODES |= {"cheat": CHEATING, "cheat (hinted)": CHEATING} | dict.fromkeys(("ng", "classic ng", "no guess"), _NO_GUESS)
_RECURSIVE = range(11, 17)
_OTHER_ODDS = {
    (SEEN_BEFORE, CHEATING): "The player may have known the board",
    (_NO_GUESS, 6): "The game was played in a no-guess mode",
    (7, 8): "The game was played in a mode in which a forced guess cannot lose",
    (9, LUCKY): "The game was played in a mode that moves mines out of the way",
}


def damaged(sign: str) -> FormatError:
    return FormatError(f"{sign}; the file is damaged")


class MouseEvent(NamedTuple):
    """A button was pressed or released over a `cell`, which is None outside the board."""

    kind: str
    milliseconds: int
    cell: Cell | None


@dataclass
class Recording:
    """A game as its file has it."""

    minefield: Minefield
    cell_size: int = USUAL_CELL_SIZE
    mode: int = STANDARD
    has_question_marks: bool = False  # a right click turns a flag into one
    has_left_chords: bool = False  # a left click on a clue is a chord
    flags_stop_openings: bool = True  # an opening leaves a flagged cell closed
    results: tuple[str, ...] = ()  # those of "won", "lost" and "abandoned" that fit what the file states, if it does
    events: list[MouseEvent] = field(default_factory=list)

    def __post_init__(self) -> None:
        if not self.cell_size:
            raise damaged("the cells are 0 pixels wide")
        if self.mode in _RECURSIVE:
            raise FormatError("the game is in a recursive mode, whose chords and flags msolve does not play")

    def add(self, kind: str, milliseconds: int, x: int, y: int) -> None:
        """Note an event at a pixel of the board. Where the mouse merely moved does not matter."""
        if kind == "mv":
            return
        if len(self.events) == MOST_EVENTS:
            raise FormatError(f"the game has more than the limit of {MOST_EVENTS:,} presses and releases")
        if self.events and milliseconds < self.events[-1].milliseconds:
            raise damaged(f"time runs backwards at {milliseconds / 1000} s")
        self.events.append(MouseEvent(kind, milliseconds, self.cell_at(x, y)))

    def cell_at(self, x: int, y: int) -> Cell | None:
        row, col = y // self.cell_size, x // self.cell_size
        return Cell(row, col) if 0 <= row < self.minefield.height and 0 <= col < self.minefield.width else None

    @property
    def notice(self) -> str | None:
        """Why the player did not face the odds of an ordinary game."""
        if self.mode in (STANDARD, _DENSITY, _WINDOWS_7):  # converters call any custom board "density"
            return None
        causes = (cause for modes, cause in _OTHER_ODDS.items() if self.mode in modes)
        cause = next(causes, "The game was not played in the standard mode")
        return f"{cause}, so the odds of an ordinary game do not apply."
