"""What the lines above a grid say about it: the header of a .mine file, `Key: Value` lines, or bare numbers."""

import re
from typing import NamedTuple

from msolve.errors import FormatError
from msolve.formats.table import check_sides
from msolve.formats.text.cells import Alphabet
from msolve.formats.text.lines import Line, quoted

_TIMES = r" ?[xX\u00d7\udcd7] ?"  # the last is the times sign of the Western code pages
_MINE_HEADER = re.compile(rf'"?([0-9]{{1,9}}){_TIMES}([0-9]{{1,9}}){_TIMES}([0-9]{{1,9}})"?[,;\t]*')
_COUNT, _AND = "(?:0|[1-9][0-9]{0,5})", r"(?:[ ,;\t]{1,3}| with )"
_SUMMARY = re.compile(
    rf"{_COUNT}(?:{_TIMES}{_COUNT}/{_COUNT}|(?:{_TIMES}|{_AND}){_COUNT}(?:{_AND}{_COUNT})?)?(?: mines?)?"
)
_KEY = re.compile(r"""[#"',; ]*+(width|height|mines)["']?[\s:=]++([0-9]{1,9})[",;\s]*+""", re.IGNORECASE | re.ASCII)
_EVENTS = re.compile(r"^[^\S\n]*+(?:Events:|-?\d++\.\d++ ++(?:start|[lrm][cr]|mv|sc)\b)", re.MULTILINE | re.IGNORECASE)
_LETTER_CELLS = Alphabet({*"hxfomi"}, (), bool)  # of a .mine file


class Header(NamedTuple):
    """What a text states about its grid; `form` is "grid", "mine" or "rawvf"."""

    form: str = "grid"
    width: int | None = None
    height: int | None = None
    mines: int | None = None
    summary: Line | None = None  # a first line with the size, the total or both

    def check_shape(self, shape: tuple[int, ...]) -> None:
        for side, stated, found in zip(("height", "width"), (self.height, self.width), shape, strict=True):
            if stated not in (None, found):
                size = f"{shape[1]} wide and {shape[0]} high"
                raise FormatError(f"the header gives a {side} of {stated}, but the grid is {size}")

    def total(self, shape: tuple[int, ...], known: int | None) -> int | None:
        """The mine total that the text states for a grid of this `shape`. One that is `known` settles any doubt."""
        self.check_shape(shape)
        if self.summary is None:
            return self.mines
        number, text = self.summary
        known = known if self.mines is None else self.mines
        counts = [int(count) for count in re.findall("[0-9]+", text)]
        total = counts.pop() if len(counts) % 2 else None
        fits = sorted(counts) in ([], sorted(shape)) and (total or 0) <= shape[0] * shape[1]
        if "mine" in text:  # it is also a title, which may be about more than this grid
            return total if fits and known is None else self.mines
        if not counts and total == shape[0] and (known is not None or shape[0] == shape[1]):
            if known is None:
                raise FormatError(f"line {number} could be the size or the total; give the total with mines= (--mines)")
            return self.mines
        if not fits or (total is not None and known not in (None, total)):
            board = f"the {shape[1]}x{shape[0]} grid" + ("" if known is None else f" with {known} mines")
            raise FormatError(f"line {number}, {quoted(text.strip())}, is not a row, the size or the total of {board}")
        return self.mines if total is None else total


def is_summary(text: str) -> bool:
    return _SUMMARY.fullmatch(text.strip()) is not None


def without_events(text: str) -> str:
    """A RAWVF file without its mouse events, which can run to many thousand lines. Not all have a heading."""
    events = _EVENTS.search(text)
    if events is None or "board:" not in text[: events.start()].lower():
        return text
    return text[: events.start()] + "Events:"


def split_header(lines: list[Line]) -> tuple[Header, list[Line]]:
    """The header, and the lines that hold the grid."""
    texts = [line.text.strip().lower() for line in lines]
    keys = _keys(lines)
    stated = keys.get("width"), keys.get("height"), keys.get("mines")
    if "board:" in texts and ("events:" in texts or "width" in keys):
        board = lines[texts.index("board:") + 1 :]
        return Header("rawvf", *stated), [line for line in board if line.text.strip().lower() != "events:"]
    for index, text in enumerate(texts):
        if (match := _MINE_HEADER.fullmatch(text)) and not _is_row(text, texts[index + 1 :]):
            width, height, mines = map(int, match.groups())
            check_sides(width, height)
            if keys.get("mines", mines) != mines:
                raise FormatError(f"line {lines[index].number} gives a second value for mines")
            rest = lines[index + 1 :]
            end = next((at for at, line in enumerate(rest) if line.text.strip().startswith("MSG:")), None)
            return Header("mine", width, height, mines), rest[:end]
        if text and not _LETTER_CELLS.has_word(text):
            break
    return Header("grid", *stated), [line for line in lines if not _KEY.fullmatch(line.text.strip())]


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
    rows = [row for row in below if row and not _LETTER_CELLS.has_word(row)]
    return re.match(r"[0-3]x[0-8]+x[0-8]+$", text) is not None and all(len(row) == len(text) for row in rows)
