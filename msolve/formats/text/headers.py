"""What the lines around a grid say about it: the header of a .mine file, `Key: Value` lines, numbers or a sentence."""

import re
from typing import NamedTuple

from msolve.errors import FormatError
from msolve.formats.table import Grid, check_sides
from msolve.formats.text.cells import Alphabet
from msolve.formats.text.lines import UNDECODED, Line, quoted

_TIMES = rf" ?(?:[xX\u00d7]|{UNDECODED}) ?"
_MINE_HEADER = re.compile(rf'"?([0-9]{{1,9}}){_TIMES}([0-9]{{1,9}}){_TIMES}([0-9]{{1,9}})"?[,;\t]*')
_COUNT, _AND = "(?:0|[1-9][0-9]{0,5})", r"[ ,;\t]{1,3}"
_SUMMARY = re.compile(rf"{_COUNT}(?:{_TIMES}{_COUNT}/{_COUNT}|(?:{_TIMES}|{_AND}){_COUNT}(?:{_AND}{_COUNT})?)?")
_MINES = "(?:mine|bomb)s?"
_TOTAL = (
    rf"(?:total[ _]?)?(?:(?:number[ _]of|no\.? of|# of|num|nb?)[ _]?)?{_MINES}(?:[ _]?(?:count|total|num(?:ber)?))?"
)
_KEY = re.compile(rf"""(?ai)[#"',; ]*+(width|height|{_TOTAL})["']?[\s:=,;]++([0-9]{{1,9}})[",;\s]*+""")
# Prose gives the total only in a clause of its own, so never as "3 mines left" or "the 2 touches 2 mines".
_BOARD = r"(?:board|grid|field|game|\dx\d++)"
_WHOLE = rf"(?:{_BOARD}|total|beginner|intermediate|expert)(?::| (?:and )?(?:with|and|has|contains|of))"
_CLAUSE_START = rf"(?:(?:^\W*+|[.!] )(?:there are )?|[(|] ?|(?:,| -|\b{_WHOLE}) |\dx\d++[ ,])"
_REST = rf"(?:left|remaining|flagged)\W{{1,3}}\d++ {_MINES}"
_IN_ALL = rf"(?:in )?total|in all|[oi]n th\w++ {_BOARD}"
_CLAUSE_END = rf"\b(?= *+(?:hidden *+)?(?:$(?!\s*+(?:left|remain))|[|)\]}}!;\t]|[.,-](?!\d)|\w++ ?[:=]|{_IN_ALL}))"
_IS = r"""(?: \(total\))?["'*]*+(?: *+[:=]\**+| is| -|(?<=s) )"""
_MENTIONS = [
    re.compile(rf"""(?aim)(?:^|[^\w\s] *+|\d\s++|\bthe ){_TOTAL}{_IS} *+(\d{{1,6}}){_CLAUSE_END}"""),
    re.compile(rf"(?aim){_REST}|{_CLAUSE_START}(?:exactly )?(\d{{1,6}}) (?:hidden |total )?{_MINES}{_CLAUSE_END}"),
]
_EVENTS = re.compile(r"^[^\S\n]*+(?:Events:|-?\d++\.\d++ ++(?:start|[lrm][cr]|mv|sc)\b)", re.MULTILINE | re.IGNORECASE)
_LETTER_CELLS = Alphabet({*"hxfomi"}, (), bool)  # of a .mine file


class Header(NamedTuple):
    """What a text states about its grid; `form` is "grid", "mine" or "rawvf"."""

    form: str = "grid"
    width: int | None = None
    height: int | None = None
    mines: int | None = None
    source: str = "the header"  # of the width and the height

    def states_size(self, grid: Grid, lines: list[Line]) -> bool:
        """Whether it, or one of the `lines` outside the grid, does."""
        stated = (sorted(_numbers(text)[:2]) for _, text in lines if is_summary(text))
        return (self.width, self.height) == grid.size or sorted(grid.size) in stated

    def total(self, lines: list[Line], grid: Grid, known: int | None) -> int | None:
        """The total that it, or the `lines` outside the grid, state. One that is `known` overrules mere prose."""
        for side, given, found in zip(("height", "width"), (self.height, self.width), grid.size[::-1], strict=True):
            if given not in (None, found):
                size = "{} wide and {} high".format(*grid.size)
                raise FormatError(f"{self.source} gives a {side} of {given}, but the grid is {size}")
        total, cells = self.mines, grid.size[0] * grid.size[1]
        for line in [line for line in lines if is_summary(line.text)]:
            stated = _total_in(line, grid, known if total is None else total)
            total = total if stated is None else stated
        if total is not None or known is not None:
            return total
        prose = "\n".join(text for _, text in lines)
        mentioned = {int(count) for form in _MENTIONS for count in form.findall(prose) if count}
        return mentioned.pop() if len(mentioned) == 1 and max(mentioned) <= cells else None


def _total_in(line: Line, grid: Grid, known: int | None) -> int | None:
    """Bare numbers must be right about the grid: its size in either order, its total, or both."""
    (width, height), counts, (number, text) = grid.size, _numbers(line.text), line
    if counts == [height] and number < grid.rows[0].line and width > 1 and (known is not None or width == height):
        if known is None:
            raise FormatError(f"line {number} could be the size or the total; give the total with mines= (--mines)")
        return None
    total = counts.pop() if len(counts) % 2 else None
    is_cut_row = number == grid.rows[-1].line + 1 and bool(counts)
    fits = sorted(counts) == sorted(grid.size) or (not counts and width > 1)
    if fits and not is_cut_row and (total is None or (total <= width * height and known in (None, total))):
        return total
    board = f"the {width}x{height} grid" + ("" if known is None else f" with {known} mines")
    raise FormatError(f"line {number}, {quoted(text.strip())}, is not a row, the size or the total of {board}")


def _numbers(text: str) -> list[int]:
    return list(map(int, re.findall("[0-9]+", text)))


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
            key, value = {"w": "width", "h": "height"}.get(match[1][0].lower(), "mines"), int(match[2])
            if keys.setdefault(key, value) != value:
                raise FormatError(f"line {number} gives a second value for {key}")
    return keys


def _is_row(text: str, below: list[str]) -> bool:
    """1x2x1 is also a row of clues and hidden cells, if the rows below are as long. A corner shows at most 3."""
    rows = [row for row in below if row and not _LETTER_CELLS.has_word(row)]
    return re.match(r"[0-3]x[0-8]+x[0-8]+$", text) is not None and all(len(row) == len(text) for row in rows)
