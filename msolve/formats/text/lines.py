"""From bytes to clean, numbered lines."""

import json
import re
import unicodedata
from typing import NamedTuple

from msolve.board import MAX_SIDE
from msolve.errors import FormatError

MAX_BYTES = 16 * 2**20
_MAX_LINES = 2 * MAX_SIDE  # the rows, and as much prose
MAX_LINE_LENGTH = 48 * MAX_SIDE  # room for the longest spelling of a cell in every column
_MAX_PIECES = 5 * MAX_SIDE  # in a line: cells, and the quotes, bars and separators around each
_PIECE = re.compile(r":\w{1,40}:|[-+.\w]{1,26}|\|\||[^ ]")

UNDECODED = "[\\udc80-\\udcff\\ufffd]"  # a byte that is not UTF-8
_NOT_TEXT = "the input is neither text nor a whole MBF or .xlsx file"
_LINE_END = re.compile("\r\n?|[\f\x85\u2028\u2029]")
_LINE, _FILLED_LINE = re.compile(".+"), re.compile(r"^ *+[^ \n].*", re.MULTILINE)
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x1a\x1f\u200b-\u200f\u2060\ufe0e\ufe0f\ufeff]")
_FENCE = re.compile(r"(```+|~~~(?=[a-z]|$)) *([a-z]{2,})?")


class Line(NamedTuple):
    """A line that is not empty, and its number in the input, from 1."""

    number: int
    text: str


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise FormatError(f"the input is larger than the limit of {MAX_BYTES // 2**20} MB")


def checked(data: object) -> str | bytes:
    """What was given to `parse`, if it is text or bytes within the limit."""
    if not isinstance(data, str | bytes | bytearray):
        raise FormatError(f"parse() takes text or bytes, not {type(data).__name__}; see read() and from_array()")
    check_size(len(data))
    return data if isinstance(data, str) else bytes(data)


def quoted(text: str) -> str:
    """Users' text, fit for a one-line message."""
    return repr(text if len(text) <= 30 else text[:27] + "...")


def decode(data: str | bytes) -> str:
    """The text of `data`, with plain line ends."""
    try:
        text = data if isinstance(data, str) else data.decode(json.detect_encoding(data), "surrogateescape")
    except UnicodeDecodeError as error:
        raise FormatError(f"{_NOT_TEXT}, or its {error.encoding.upper()} is damaged at byte {error.start}") from None
    if "\0" in (text := text.rstrip("\0")):
        raise FormatError(f"{_NOT_TEXT}; save a spreadsheet as .xlsx or CSV, and a screenshot of a position as PNG")
    return _LINE_END.sub("\n", text)


def lines_of(text: str) -> list[Line]:
    """The lines without code fences. Spaces and tabs stay, even alone on a line: they may be cells, or bound them."""
    lines, number, counted, fences, filled = [], 1, 0, 0, 0
    for match in (_LINE if text.count("\n") <= 2 * _MAX_LINES else _FILLED_LINE).finditer(text):
        number += text.count("\n", counted, match.start())
        counted = match.start()
        line = cleaned(number, match[0])
        if (filled := filled + bool(match[0].strip(" "))) > _MAX_LINES:
            raise past_the_limit(number)
        if _FENCE.fullmatch(bare := line.text.strip()):
            if (fences := fences + 1) > 2:
                raise FormatError(f"line {number} opens a second code block; give one board at a time")
        else:
            lines.append(Line(number, bare.strip("`")) if "`" in bare and "`" not in bare.strip("`") else line)
    return lines


def cleaned(number: int, text: str) -> Line:
    """A line without invisible characters and with one spelling for each of the others, if it is within the limit."""
    if len(text) > MAX_LINE_LENGTH:
        text = text.strip(" ")
    if len(text) > MAX_LINE_LENGTH or len(_PIECE.findall(text := normalized(text))) > _MAX_PIECES:
        raise past_the_limit(number)
    return Line(number, text)


def normalized(text: str) -> str:
    return unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).replace("\u2212", "-")


def past_the_limit(number: int) -> FormatError:
    return FormatError(f"line {number} goes past the limit of {MAX_SIDE} rows and {MAX_SIDE} columns")
