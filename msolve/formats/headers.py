"""What the lines above a grid say about it: the header of a .mine file, and RAWVF's `Key: Value` lines."""

import re
from typing import NamedTuple

from msolve.errors import FormatError
from msolve.formats.grid import has_word
from msolve.formats.table import check_sides
from msolve.formats.text import Line

_MINE_HEADER = re.compile(r'"?([0-9]{1,9}) ?[xX\u00d7] ?([0-9]{1,9}) ?[xX\u00d7] ?([0-9]{1,9})"?[,;\t]*')
_KEY = re.compile(r'[#" ]*(width|height|mines)[\s:=]+([0-9]{1,9})[",;\s]*', re.IGNORECASE | re.ASCII)
_EVENTS = re.compile(r"^[^\S\n]*+Events:", re.MULTILINE | re.IGNORECASE)


class Header(NamedTuple):
    """What a text states about its grid; `form` is "grid", "mine" or "rawvf"."""

    form: str = "grid"
    width: int | None = None
    height: int | None = None
    mines: int | None = None

    def check_shape(self, shape: tuple[int, ...]) -> None:
        for side, stated, found in zip(("height", "width"), (self.height, self.width), shape, strict=True):
            if stated not in (None, found):
                size = f"{shape[1]} wide and {shape[0]} high"
                raise FormatError(f"the header gives a {side} of {stated}, but the grid is {size}")


def without_events(text: str) -> str:
    """A RAWVF file without its mouse events, which can run to many thousand lines."""
    events = _EVENTS.search(text)
    return text[: events.end()] if events and "board:" in text[: events.start()].lower() else text


def split_header(lines: list[Line]) -> tuple[Header, list[Line]]:
    """The header, and the lines that hold the grid."""
    texts = [line.text.strip().lower() for line in lines]
    keys = _keys(lines)
    if "board:" in texts and ("events:" in texts or "width" in keys):
        board = lines[texts.index("board:") + 1 :]
        return Header("rawvf", **keys), [line for line in board if line.text.strip().lower() != "events:"]
    for index, text in enumerate(texts):
        if (match := _MINE_HEADER.fullmatch(text)) and not _is_row(text, texts[index + 1 :]):
            width, height, mines = map(int, match.groups())
            check_sides(width, height)
            if keys.get("mines", mines) != mines:
                raise FormatError(f"line {lines[index].number} gives a second value for mines")
            rest = lines[index + 1 :]
            end = next((at for at, line in enumerate(rest) if line.text.strip().startswith("MSG:")), None)
            return Header("mine", width, height, mines), rest[:end]
        if text and not has_word(text, "hxf"):
            break
    return Header("grid", **keys), [line for line in lines if not _KEY.fullmatch(line.text.strip())]


def _keys(lines: list[Line]) -> dict[str, int]:
    keys: dict[str, int] = {}
    for number, text in lines:
        if match := _KEY.fullmatch(text.strip()):
            key, value = match[1].lower(), int(match[2])
            if keys.setdefault(key, value) != value:
                raise FormatError(f"line {number} gives a second value for {key}")
    return keys


def _is_row(text: str, below: list[str]) -> bool:
    """1x2x1 is also a row of clues and hidden cells, if the rows below are as long. A corner shows at most 3."""
    rows = [row for row in below if row and not has_word(row, "hxfomi")]
    return re.match(r"[0-3]x[0-8]+x[0-8]+$", text) is not None and all(len(row) == len(text) for row in rows)
