"""Boards posted on Discord: emoji, most of them behind spoiler bars."""

import re

from msolve.errors import FormatError
from msolve.formats.table import Grid, Row
from msolve.formats.text import Line, quoted

_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight")
_SQUARES = ("blue", "large_blue", "white", "white_large", "white_medium", "white_medium_small", "white_small")
_SYMBOLS = {
    **{f":{name}:": str(digit) for digit, name in enumerate(_DIGITS)},
    **{f"{digit}\u20e3": str(digit) for digit in range(9)},
    **{f":{name}_square:": "0" for name in _SQUARES},
    **dict.fromkeys("🟦⬜◻◽▫", "0"),
    **dict.fromkeys((":bomb:", ":boom:", ":collision:", "💣", "💥"), "*"),
    **dict.fromkeys((":triangular_flag_on_post:", "🚩"), "*"),
}
_KNOWN = "|".join(_SYMBOLS)
_EMOJI = r":\w{1,40}:|[0-9]\u20e3|[^\w\s|\x00-\x7f]"
_CELL = re.compile(rf"\|\| ?(?P<spoiler>[^|]{{1,48}}?) ?\|\||(?P<bare>{_EMOJI})")
_SIGN = re.compile(rf"\|\| ?({_KNOWN}) ?\|\||^(?:(?:{_KNOWN})\s*+)++$")
_TWO_SPOILERS = re.compile(rf"\|\| ?({_KNOWN}) ?\|\| ?\|")


def is_discord(lines: list[Line]) -> bool:
    """Whether a cell stands behind spoiler bars, or most lines without words are rows of emoji."""
    signs = [match for line in lines if (match := _SIGN.search(line.text.strip()))]
    others = sum(not re.search(r"[^\W\d]{3}", line.text) and not _SIGN.search(line.text.strip()) for line in lines)
    return any(match[1] for match in signs) or len(signs) > others


def read_discord(lines: list[Line]) -> tuple[Grid, list[list[bool]]]:
    """The cells, as digits and `*`, and which of them are behind spoiler bars."""
    found = [at for at, line in enumerate(lines) if _is_row(line.text)]
    if not found:
        raise FormatError("no line holds only Discord cells; put the rows on lines of their own")
    rows, covered = [], []
    for number, text in lines[found[0] : found[-1] + 1]:
        if rest := _CELL.sub("", text).strip():
            raise FormatError(f"line {number} has {quoted(rest)} among the rows of the board")
        if cells := list(_CELL.finditer(text)):
            rows.append(Row(f"line {number}", [_symbol(cell, number, col) for col, cell in enumerate(cells, 1)]))
            covered.append([cell["spoiler"] is not None for cell in cells])
    table = Grid(rows)
    for number, text in lines[: found[0]] + lines[found[-1] + 1 :]:
        cells = [cell for cell in _CELL.finditer(text) if (cell["spoiler"] or cell["bare"]) in _SYMBOLS]
        if len(cells) >= table.size[0] and (len(cells) > 2 or any(cell["spoiler"] for cell in cells)):
            raise FormatError(f"line {number} has a row of cells and other text; put the row on a line of its own")
    return table, covered


def _is_row(text: str) -> bool:
    if _TWO_SPOILERS.search(text):
        return True  # even if damaged: then it is refused, not skipped
    return not _CELL.sub("", text).strip() and (text.count("||") > 2 or re.search(_KNOWN, text) is not None)


def _symbol(cell: re.Match[str], line: int, col: int) -> str:
    emoji = (cell["spoiler"] or cell["bare"]).strip()
    if emoji not in _SYMBOLS:
        raise FormatError(f"{quoted(emoji)} (line {line}, column {col}) is not a number, a square, a bomb or a flag")
    return _SYMBOLS[emoji]
