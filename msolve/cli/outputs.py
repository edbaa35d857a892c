"""Keeps a command from writing over its own inputs and outputs.

Its arguments do not tell all that it reads: a strategy may name a network, and a user's code may load any table. So
Python's audit hook reports each file that the process opens.
"""

import os
import sys
from functools import cache
from typing import Any

import click

from msolve.output import FilePath

_STREAMS = {"standard input": 0, "standard output": 1, "standard error": 2}
_claimed: dict[str, str] = {}  # the real paths that the running command will write, by option


class OutputClash(BaseException):
    """It is raised inside an `open`, and is no Exception so that no reader takes it for a bad file and goes on."""


def claim(path: FilePath, option: str) -> None:
    """Until the command ends, nothing else may use the file or folder of this option."""
    if os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path)):
        return  # a pipe or a device is not replaced
    real = os.path.realpath(os.path.expanduser(path))
    for user, other in (_STREAMS | _claimed).items():
        if real == other or _is_same_file(real, other):
            raise OutputClash(f"{option} would replace {path}, which is also {user}")
    if os.path.isfile(real):
        _watch()
    _claimed[option] = real
    click.get_current_context().find_root().call_on_close(_claimed.clear)


@cache
def _watch() -> None:
    """Once is enough, as a hook cannot be removed."""
    sys.addaudithook(_refuse_claimed)


def _refuse_claimed(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open":
        for option, real in _claimed.items():
            if _is_same_file(real, arguments[0]):
                raise OutputClash(f"{option} would replace {real}, which is an input of this command")


def _is_same_file(real: str, other: FilePath | int) -> bool:
    """Also by a link, or by a file descriptor."""
    return os.path.isfile(real) and os.path.exists(other) and os.path.samefile(real, other)
