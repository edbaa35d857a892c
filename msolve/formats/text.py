"""From bytes to clean, numbered lines."""

import json
import re
import unicodedata
import warnings
from collections.abc import Collection
from typing import NamedTuple

from msolve.board import MAX_SIDE
from msolve.errors import FormatError

MAX_BYTES = 16 * 2**20
_MAX_LINES = 2 * MAX_SIDE  # the rows, and as much prose
_MAX_LINE_LENGTH = 48 * MAX_SIDE  # room for the longest spelling of a cell in every column
_MAX_PIECES = 5 * MAX_SIDE  # in a line: cells, and the quotes, bars and separators around each
_PIECE = re.compile(r":\w{1,40}:|[-+.\w]{1,26}|\|\||[^ ]")

_NOT_UNICODE = "\ufffd"  # what a byte of an old code page becomes
_LONE_BYTE, _SIZE = re.compile("(?<!\ufffd)\ufffd(?!\ufffd)"), re.compile(r"\d+\ufffd\d+\ufffd\d+")
_WORD = re.compile(r"\ufffd|([^\W\d_])(?!\1)[^\W\d_]")
_LINE_ENDS = ("\r\n", "\r", "\f", "\x85", "\u2028", "\u2029")
_FILLED_LINE = re.compile(r"^ *+[^ \n].*", re.MULTILINE)
_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x1a\u200b-\u200f\u2060\ufe0e\ufe0f\ufeff]")
_FENCE = re.compile(r"(```+|~~~(?=[a-z]|$)) *([a-z]{2,})?")


class Line(NamedTuple):
    """A line that is not blank, and its number in the input, from 1."""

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


def decode(data: str | bytes, symbols: Collection[str]) -> str:
    """The text of `data`, with plain line ends. `symbols` are those that the user has named."""
    text = data if isinstance(data, str) else data.decode(json.detect_encoding(data), "replace")
    if "\0" in (text := text.rstrip("\0")):
        raise FormatError("the input is neither text nor a whole MBF file; save a spreadsheet as CSV")
    if _NOT_UNICODE in text and not all(symbol.isascii() or symbol in text for symbol in symbols):
        raise FormatError("the input is in an old code page, in which only ASCII can be a cell; save it as UTF-8")
    for end in _LINE_ENDS:
        text = text.replace(end, "\n")
    return _with_spaces_for_bytes(text) if _NOT_UNICODE in text else text


def _with_spaces_for_bytes(text: str) -> str:
    """Such a byte is a non-breaking space if it stands alone or in the indent of most lines. More are a word."""
    lines = text.split("\n", 2 * _MAX_LINES)
    indents = [len(line) - len(line.lstrip(_NOT_UNICODE)) for line in lines if line.strip()]
    indent = next((size for size in set(indents) if 2 * indents.count(size) > len(indents)), 0)
    spaced = [_LONE_BYTE.sub(" ", line.removeprefix(_NOT_UNICODE * indent)) for line in lines]
    changed = [index for index, line in enumerate(spaced) if line != lines[index] and not _WORD.search(line)]
    if len(changed) == 1 and _SIZE.fullmatch(lines[changed[0]]):  # the header of a .mine file, with a times sign
        spaced[changed[0]] = lines[changed[0]].replace(_NOT_UNICODE, "x")
    elif changed:
        warnings.warn("read bytes that are not UTF-8 as spaces; if they are cells, save as UTF-8", stacklevel=1)
    return "\n".join(spaced)


def lines_of(text: str) -> list[Line]:
    """The lines without indentation, code fences and invisible characters. Tabs stay: they may bound empty cells."""
    lines, number, counted, fences = [], 1, 0, 0
    for index, match in enumerate(_FILLED_LINE.finditer(text)):
        number += text.count("\n", counted, match.start())
        counted = match.start()
        line = match[0].strip(" ")
        if len(line) <= _MAX_LINE_LENGTH:
            line = unicodedata.normalize("NFKC", _INVISIBLE.sub("", line)).replace("\u2212", "-").strip(" ")
        if index >= _MAX_LINES or len(line) > _MAX_LINE_LENGTH or len(_PIECE.findall(line)) > _MAX_PIECES:
            raise FormatError(f"line {number} goes past the limit of {MAX_SIDE} rows and {MAX_SIDE} columns")
        if _FENCE.fullmatch(line.strip()):
            if (fences := fences + 1) > 2:
                raise FormatError(f"line {number} opens a second code block; give one board at a time")
        elif line := line.strip("`"):
            lines.append(Line(number, line))
    return lines
