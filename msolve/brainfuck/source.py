"""Source text: read from a file, checked, and compiled for the machine."""

import os
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from msolve import kernels
from msolve.errors import FormatError, MsolveError

Program = NDArray[np.void]  # its folded operations
MAX_BYTES = 16 * 2**20
_TOO_LONG = "the program is longer than 16 MB"


def read_source(path: str | os.PathLike[str]) -> str:
    """A program's file. Bytes that are not UTF-8 are comments like any others."""
    try:
        with open(path, "rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise MsolveError(f"cannot read {os.fspath(path)}: {error.strerror}") from None
    if len(content) > MAX_BYTES:
        raise FormatError(_TOO_LONG)
    return content.decode("utf-8-sig", "surrogateescape")


def compile_source(source: str) -> Program:
    """The folded operations of a program. Recent programs are compiled only once."""
    if not isinstance(source, str):
        raise MsolveError(f"a program is its source text, not {type(source).__name__}")
    return _compile(source)


@lru_cache(maxsize=16)
def _compile(source: str) -> Program:
    if len(source) > MAX_BYTES or len(source.encode(errors="replace")) > MAX_BYTES:
        raise FormatError(_TOO_LONG)
    program, unmatched = kernels.fold_source(source)
    if unmatched >= 0:
        line, column = locate(source, unmatched)
        raise FormatError(f"unmatched '{source[unmatched]}' at line {line}, column {column}")
    return program


def locate(source: str, place: int) -> tuple[int, int]:
    """The line and column of a character, counted from one."""
    return source.count("\n", 0, place) + 1, place - source.rfind("\n", 0, place)
