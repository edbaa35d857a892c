"""Reading and writing files: the size limit, the form that a suffix asks for, and errors that name the file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from msolve.board import Minefield, Position
from msolve.errors import FormatError, MsolveError
from msolve.formats import mbf
from msolve.formats.text.lines import MAX_BYTES, check_size
from msolve.output import write_whole

BOARD_FILES = ("txt", "mine", "mbf", "abf", "csv", "tsv")
_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_NOT_WRITTEN = (".rawvf", ".xlsx", ".json", ".npy", ".png", ".svg", ".pdf", ".gif")  # text in these would mislead


def suffix_of(source: Any) -> str:
    return Path(_name_of(source)).suffix.lower()


def _name_of(source: Any) -> str:
    name = source if isinstance(source, str | os.PathLike) else getattr(source, "name", "")
    return os.fsdecode(name) if isinstance(name, str | os.PathLike) else ""


@contextmanager
def naming(source: Any) -> Iterator[None]:
    """Put the name of the file before any complaint about it."""
    name = _name_of(source)
    prefix = f"{name}: " if name else ""
    if not name.isprintable():
        raise FormatError(f"{name[:30]!r} is not a file name; text is read by parse()")
    try:
        yield
    except FormatError as error:
        raise FormatError(f"{prefix}{error}") from None
    except (OSError, UnicodeError) as error:
        raise FormatError(f"{prefix}{getattr(error, 'strerror', None) or error}") from error


def read_limited(source: str | os.PathLike[str] | IO[Any]) -> str | bytes:
    """The content of a path or an open file. An endless stream is given up just past the limit."""
    if isinstance(source, str | os.PathLike):
        with Path(source).expanduser().open("rb") as file:
            check_size(os.fstat(file.fileno()).st_size)
            return read_limited(file)
    if not hasattr(source, "read"):
        raise FormatError(f"read() takes a path or an open file, not {type(source).__name__}")
    data = source.read(MAX_BYTES + 1)
    # An unbuffered pipe gives only what it has so far. A terminal is not asked twice for its end.
    while len(data) <= MAX_BYTES and not _is_terminal(source) and (more := source.read(MAX_BYTES + 1 - len(data))):
        data += more
    check_size(len(data))
    return data


def _is_terminal(file: Any) -> bool:
    return hasattr(file, "isatty") and file.isatty()


def write(board: Position | Minefield, path: str | os.PathLike[str]) -> None:
    if not isinstance(path, str | os.PathLike):
        raise FormatError(f"write() takes a path, not {type(path).__name__}")
    with naming(path):
        content = _content(board, suffix_of(path))
    try:
        write_whole(path, content, BOARD_FILES)
    except MsolveError as error:
        raise FormatError(str(error)) from error


def _content(board: Position | Minefield, suffix: str) -> bytes:
    if suffix in _NOT_WRITTEN:
        raise FormatError(f"boards are written as .txt, .csv, .tsv or .mine, and minefields as .mbf, not as {suffix}")
    if suffix in mbf.SUFFIXES:
        if isinstance(board, Position):
            raise FormatError("MBF holds a minefield, not a position; write .txt or .mine")
        return mbf.write_mbf(board)
    if suffix == ".mine":
        rows = str(board).translate(str.maketrans("?.*", "HHM"))  # the one letter for a mine that all programs read
        return f"{board.width}x{board.height}x{board.mines}\n{rows}\n".encode()
    total = f"Mines: {board.mines}\n" if isinstance(board, Position) else ""
    separator = _SEPARATORS.get(suffix, "")
    return (total + "".join(separator.join(row) + "\n" for row in str(board).split("\n"))).encode()
