"""The programs that come with the package."""

import os
from importlib.resources import files

from msolve.brainfuck.generator import solver
from msolve.brainfuck.source import read_source
from msolve.errors import MsolveError

EXAMPLES = ("runner", "runner-minimized", "one-one", "solver", "solver-no-guess")


def example(name: str) -> str:
    """The source of the program called `name`, one of `EXAMPLES`."""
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
