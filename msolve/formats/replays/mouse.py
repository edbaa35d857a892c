"""From presses and releases of the mouse buttons to what they mean."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from msolve.board import Cell
from msolve.formats.replays.recording import MouseEvent

Action = Literal["open", "mark", "chord", "switch"]


class Gesture(NamedTuple):
    """What the player asked of a cell. Whether that does anything depends on the board."""

    action: Action
    milliseconds: int
    cell: Cell


def gestures(events: Iterable[MouseEvent]) -> Iterator[Gesture]:
    """A left release opens and a right press marks. Releasing one of both buttons, or the middle one, chords."""
    down: set[str] = set()  # of l, r and m, and s for Shift
    has_chorded = False  # then the release of the left button, if it is still down, does nothing
    for kind, milliseconds, cell in events:
        if len(kind) == 1:
            kind += "r" if kind in down else "c"
        action: Action | None = None
        match kind:
            case "lc" | "sc" | "cc":
                down, has_chorded = down | {"lc": {"l"}, "sc": {"l", "s"}, "cc": {"l", "r"}}[kind], False
            case "lr":
                action = "chord" if down & {"r", "s"} else None if has_chorded else "open"
                down -= {"l", "s"}
            case "rc":
                action = None if "l" in down else "mark"
                down.add("r")
            case "rr":
                action, has_chorded = ("chord", True) if "l" in down else (None, False)
                down -= {"r", "s"}
            case "mc":
                down.add("m")
            case "mr":
                action = "chord"
                down.discard("m")
            case "pf":
                action = "mark"
            case "mt":
                action = "switch"
        if action and cell:
            yield Gesture(action, milliseconds, cell)
