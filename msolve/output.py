"""Writing a file whole or not at all, and never over one of another kind. Every file goes through here."""

import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from msolve.errors import MsolveError

FilePath = str | os.PathLike[str]
UNFINISHED = ".msolve-*.tmp"  # the folder in which a file waits until it is whole

# The suffixes of each kind of file.
TABLES = ("csv", "csv.gz", "csv.bz2", "csv.xz", "csv.zip")
_NO_TABLES = (".zst", ".xlsx", ".xls", ".parquet", ".json")  # which CSV text would pass for
PICTURES = ("png", "svg", "pdf", "jpg", "jpeg", "webp", "eps", "tif", "tiff")
ROUND_FORMATS = ("gif", "png", "svg", "pdf")  # of a round of Brainfuck Minesweeper


def check_output(path: FilePath, suffixes: Sequence[str], needs_suffix: bool = False) -> None:
    """Before the work, refuse a path that `write_whole` would. If it `needs_suffix`, a new file must have one too."""
    if needs_suffix and Path(path).suffix[1:].lower() not in suffixes:
        raise MsolveError(f"cannot write {path}: its name must end in .{', .'.join(suffixes)}")
    with _place_to_write(path, suffixes) as (place, target):
        if target:
            place.touch()


def write_whole(path: FilePath, content: bytes | Callable[[Path], object], suffixes: Sequence[str] = ()) -> None:
    """Write bytes, or what a function writes to the path that it is given. A failure leaves an older file as it was.

    Where a user chose the path, give the `suffixes` of the kind being written: no other file is then replaced.
    """
    write = content if callable(content) else lambda place: place.write_bytes(content)
    with _place_to_write(path, suffixes) as (place, target):
        write(place)
        if target:
            with place.open("r+b") as file:
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, place)
            place.replace(target)


@contextmanager
def _place_to_write(path: FilePath, suffixes: Sequence[str]) -> Iterator[tuple[Path, Path | None]]:
    """A temporary path, and the file that it is to replace. A pipe or a device is written in place, and has none."""
    given = Path(os.path.expanduser(path))
    try:
        if suffixes == TABLES and given.suffix.lower() in _NO_TABLES:
            raise OSError(f"a table is written as .{', .'.join(TABLES)}")
        if given.is_dir():
            raise OSError("it is a folder")
        if given.exists() and not os.access(given, os.W_OK):
            raise OSError("it is read-only")
        if given.exists() and not given.is_file():
            yield given, None
            return
        target, (prefix, suffix) = Path(os.path.realpath(given)), UNFINISHED.split("*")
        if not target.parent.is_dir():
            raise OSError(f"there is no folder {target.parent}")
        if suffixes and target.exists() and not target.name.lower().endswith(tuple(f".{it}" for it in suffixes)):
            raise OSError(f"that would replace {target}, which does not end in .{', .'.join(suffixes)}")
        with TemporaryDirectory(suffix, prefix, target.parent) as folder:
            yield Path(folder, target.name), target  # under its own name, by which pandas picks a compression
    except OSError as error:
        raise MsolveError(f"cannot write {path}: {error.strerror or error}") from error
