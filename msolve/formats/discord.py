"""Boards posted on Discord: emoji, most of them behind spoiler bars."""

import re

from msolve.errors import FormatError
from msolve.formats.table import Grid, Row, notice_gap
from msolve.formats.text.lines import Line, quoted

_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight")
_SQUARES = ("blue", "large_blue", "white", "white_large", "white_medium", "white_medium_small", "white_small")
_CHARACTERS = {
    **{f":{name}:": str(digit) for digit, name in enumerate(_DIGITS)},
    **{f":{name}_square:": square for name, square in zip(_SQUARES, "🟦🟦⬜⬜◻◽▫", strict=True)},
    **{":black_large_square:": "⬛", ":green_square:": "🟩", ":question:": "❓", ":grey_question:": "❔"},
    **{":bomb:": "💣", ":boom:": "💥", ":collision:": "💥", ":triangular_flag_on_post:": "🚩"},
}
_SYMBOLS = (
    {f"{digit}\u20e3": str(digit) for digit in range(9)} | dict.fromkeys("🟦⬜◻◽▫", "0") | dict.fromkeys("💣💥🚩", "*")
)
_SYMBOLS |= {name: _SYMBOLS.get(it, it) for name, it in _CHARACTERS.items() if it in _SYMBOLS or it.isdigit()}
_KNOWN = "|".join(_SYMBOLS)
_EMOJI = r":\w{1,40}:|[0-9]\u20e3|[^\w\s|\x00-\x7f]"
_CELL = re.compile(rf"\|\| ?(?P<spoiler>[^|]{{1,48}}?) ?\|\||(?P<bare>{_EMOJI})")
_SPOILER, _BARE_ROW = re.compile(rf"\|\| ?({_KNOWN}) ?\|\|"), re.compile(rf"(?:(?:{_KNOWN})\s*+)++")
_NAME = re.compile(":[a-z_]{3,40}:")
_TWO_SPOILERS = re.compile(rf"\|\| ?({_KNOWN}) ?\|\| ?\|")


def has_spoilers(lines: list[Line]) -> bool:
    return any(_SPOILER.search(line.text) for line in lines)


def is_discord(lines: list[Line]) -> bool:
    """Whether a cell stands behind spoiler bars, or most lines without words are rows of emoji."""
    texts = [text for line in lines if (text := line.text.strip())]
    rows = [text for text in texts if _BARE_ROW.fullmatch(text) or not re.search(r"[^\W\d]{3}", text)]
    return has_spoilers(lines) or 2 * sum(bool(_BARE_ROW.fullmatch(text)) for text in rows) > len(rows)


def as_characters(text: str) -> str:
    """The text with one character for each emoji cell, so that it can be read as a grid."""
    return _NAME.sub(lambda name: _CHARACTERS.get(name[0], name[0]), text).replace("\u20e3", "")


def read_discord(lines: list[Line]) -> tuple[Grid, list[list[bool]]]:
    """The cells, as digits and `*`, and which of them are behind spoiler bars."""
    found = [at for at, line in enumerate(lines) if _is_row(line.text)]
    if not found:
        raise FormatError("no line holds only Discord cells; put the rows on lines of their own")
    rows, covered, numbers = [], [], []
    for number, text in lines[found[0] : found[-1] + 1]:
        if rest := _CELL.sub("", text).strip():
            raise FormatError(f"line {number} has {quoted(rest)} among the rows of the board")
        if cells := list(_CELL.finditer(text)):
            rows.append(Row(f"line {number}", [_symbol(cell, number, col) for col, cell in enumerate(cells, 1)]))
            covered.append([cell["spoiler"] is not None for cell in cells])
            numbers.append(number)
    table = Grid(rows)
    notice_gap(numbers, rows)
    for number, text in lines[: found[0]] + lines[found[-1] + 1 :]:
        cells = [cell for cell in _CELL.finditer(text) if (cell["spoiler"] or cell["bare"]) in _SYMBOLS]
        if len(cells) >= table.size[0] and (len(cells) > 2 or any(cell["spoiler"] for cell in cells)):
            raise FormatError(f"line {number} has a row of cells and other text; put the row on a line of its own")
        is_beside = number in (numbers[0] - 1, numbers[-1] + 1)
        if is_beside and len(_CELL.findall(text)) == table.size[0] and not _CELL.sub("", text).strip():
            raise FormatError(f"line {number} has as many emoji as a row but no known cell; if it is no row, remove it")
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
