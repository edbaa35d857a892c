"""Writing a file whole or not at all. Every file that msolve writes goes through here."""

import errno
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from msolve.errors import MsolveError

FilePath = str | os.PathLike[str]
UNFINISHED = ".msolve-*.tmp"  # the folder in which a file waits until it is whole


def write_whole(path: FilePath, content: bytes | Callable[[Path], object]) -> None:
    """Write bytes, or what a function writes to the path that it is given. A failure leaves an older file as it was."""
    write = content if callable(content) else lambda place: place.write_bytes(content)
    target = Path(path).expanduser()
    try:
        if target.exists() and not target.is_file():  # a pipe or a device cannot be replaced
            write(target)
        else:
            _replace(Path(os.path.realpath(target)), write)
    except OSError as error:
        raise MsolveError(f"cannot write {path}: {error.strerror or error}") from error


def _replace(target: Path, write: Callable[[Path], object]) -> None:
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "it is read-only")
    prefix, suffix = UNFINISHED.split("*")
    with TemporaryDirectory(suffix, prefix, target.parent) as folder:
        write(unfinished := Path(folder, target.name))  # under its own name, by which pandas picks a compression
        with unfinished.open("r+b") as file:
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, unfinished)
        unfinished.replace(target)
