"""Source text: taken from the examples or a file, checked, and compiled for the machine."""

import os
from functools import lru_cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from msolve import kernels
from msolve.brainfuck.generator import solver
from msolve.errors import FormatError, MsolveError

Program = NDArray[np.void]  # its folded operations
EXAMPLES = ("runner", "runner-minimized", "one-one", "solver", "solver-no-guess")
MAX_BYTES = 16 * 2**20
_TOO_LONG = "the program is longer than 16 MB"


def example(name: str) -> str:
    """The source of the program called `name`.

    - "runner" is the draft's example, which opens tiles blindly and never halts.
    - "runner-minimized" is the draft's short form. It is another program, which never leaves its row.
    - "one-one" is short and commented. It opens what a 1-1 along the left edge proves safe.
    - "solver" deduces, guesses when it must, and halts when the field is clear. On a field that its tape cannot hold,
      it opens the start and halts.
    - "solver-no-guess" halts where that would guess, so it never opens a mine.
    """
    if name not in EXAMPLES:
        raise MsolveError(f"the examples are {', '.join(EXAMPLES)}, not {name!r}")
    if name.startswith("solver"):
        return solver(guessing=name == "solver")
    return files(__package__).joinpath("programs", f"{name}.bf").read_text("utf-8")


def file_or_example(name: str | os.PathLike[str]) -> str:
    """The source in a file, or else of the example of that name."""
    if name in EXAMPLES and not os.path.isfile(name):
        return example(str(name))
    return read_source(name)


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
        line, column = source.count("\n", 0, unmatched) + 1, unmatched - source.rfind("\n", 0, unmatched)
        raise FormatError(f"unmatched '{source[unmatched]}' at line {line}, column {column}")
    return program
