"""A run's folder: a manifest and immutable shards, each written whole or not at all.

A lock turns a second writer away. Where locks do not work the folder is still safe: a shard is named after its content
and states its setup, and a game that is stored twice is read once.
"""

import errno
import json
import shutil
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import filelock

from msolve.board import whole_number
from msolve.errors import FormatError, MsolveError
from msolve.lab.games import Games
from msolve.lab.setup import Setup
from msolve.lab.store import parameters, shards
from msolve.output import UNFINISHED, write_whole
from msolve.version import __version__

FORMAT, FORMAT_VERSIONS = "msolve-run", (1, 2)
MANIFEST = "_manifest.json"  # Parquet readers skip names that begin with "_" or ".", so they can read the whole folder
_LOCK = ".msolve.lock"
SHARD_SECONDS = 2.0
_MANIFEST_BYTES = 16 * 2**20


def load(folder: Path) -> tuple[Setup, Games]:
    """A stored run, finished or not."""
    with _naming_errors("read", folder):
        setup = _read_manifest(folder)
        games, values = _read_shards(folder, setup, set_aside=False), parameters.read(folder, setup.strategy.parameters)
        return replace(setup, strategy=replace(setup.strategy, parameters=values)), games


def runs_inside(folder: Path, depth: int = 1) -> dict[str, Setup]:
    """The setups of the runs in a folder's subfolders or, at depth 0, in itself, by their folder's name."""
    found = {}
    for manifest in sorted(folder.glob("*/" * depth + MANIFEST)):
        with suppress(OSError, MsolveError):  # whoever opens it will be told
            found[manifest.parent.name] = _read_manifest(manifest.parent)
    return found


class Writer:
    """Adds games to a folder that is locked for it."""

    def __init__(self, folder: Path, setup: Setup, stored: Games) -> None:
        self.stored = stored
        self._folder, self._setup = folder, setup.describe()
        self._unwritten: list[Games] = []
        self._written_at = time.monotonic()

    def add(self, parts: list[Games]) -> None:
        """Take more games, if any, and write a shard when one is due."""
        self._unwritten += parts
        if time.monotonic() - self._written_at >= SHARD_SECONDS:
            self.flush()

    def flush(self) -> None:
        if games := Games.merge(self._unwritten):
            name, content = shards.encode(games, self._setup)
            try:
                write_whole(self._folder / name, content)
            except MsolveError as error:
                raise MsolveError(f"{error}; the finished shards are kept, and the run can resume") from error
            self._unwritten, self._written_at = [], time.monotonic()


@contextmanager
def writing(folder: Path, setup: Setup) -> Iterator[Writer]:
    """Start a run in `folder`, or go on with the same run. Whatever ends it, the games added so far are written."""
    with _locked(folder):
        with _naming_errors("write to", folder):
            if known := (folder / MANIFEST).exists():
                found = _read_manifest(folder)
                _check_same(setup, found, f"{folder} holds another run", "choose another folder")
                setup = found
            writer = Writer(folder, setup, _read_shards(folder, setup, set_aside=True))
            if not known:
                manifest = {"format": FORMAT, "format_version": _version(setup), "msolve_version": __version__}
                manifest["hash_scheme"] = setup.hash_scheme
                parameters.write(folder, setup.strategy.parameters)
                write_whole(folder / MANIFEST, f"{json.dumps(manifest | setup.describe(), indent=2)}\n".encode())
            for unfinished in folder.glob(UNFINISHED):
                shutil.rmtree(unfinished, ignore_errors=True)
        try:
            yield writer
        except BaseException:
            with suppress(MsolveError):  # the first error is the one to report
                writer.flush()
            raise
        writer.flush()


def _version(setup: Setup) -> int:
    """1 for a run that version 1 can hold, so that older releases read what they can and refuse the rest."""
    return 2 if setup.position or setup.score != "wins" or setup.strategy.base or setup.strategy.is_batched else 1


def _read_manifest(folder: Path) -> Setup:
    path = folder / MANIFEST
    if not path.is_file():
        raise FormatError(
            f"{folder} holds no stored run: {f'it has no {MANIFEST}' if folder.is_dir() else 'no such folder'}"
        )
    with path.open("rb") as file, _understanding(path):
        manifest = json.loads(file.read(_MANIFEST_BYTES))
        kind, version = manifest["format"], manifest["format_version"]
    if kind != FORMAT or version not in FORMAT_VERSIONS:
        raise FormatError(f"{path} has format {kind} version {version}; this msolve reads {FORMAT} version 1 and 2")
    with _understanding(path):
        return Setup.from_description(manifest, whole_number(manifest.get("hash_scheme", 1), "hash_scheme", 1))


def _read_shards(folder: Path, setup: Setup, set_aside: bool) -> Games:
    parts, damaged, expected = [], [], setup.describe()
    for path in sorted(path for path in folder.iterdir() if shards.NAME.fullmatch(path.name)):
        try:
            games, described = shards.decode(path.name, path.read_bytes())
        except shards.Damaged:
            damaged.append(path)
            continue
        if described != expected:
            with _understanding(path):
                other = Setup.from_description(described, setup.hash_scheme)
            _check_same(setup, other, f"{path} belongs to another run", "move it away")
        parts.append(games)
    for path in damaged:
        if set_aside:
            path.replace(path.with_name(f"_{path.stem}.damaged"))
        remedy = "are played again" if set_aside else "are left out until the run is resumed"
        warnings.warn(f"{path} is damaged; its games {remedy}", stacklevel=1)
    return Games.merge(parts)


def _check_same(wanted: Setup, found: Setup, problem: str, remedy: str) -> None:
    if differences := wanted.differences(found):
        raise MsolveError(f"{problem}, with {'; '.join(differences[:3])}: {remedy}")


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """The system drops the lock when the process dies, so none is ever stale."""
    with _naming_errors("write to", folder):
        if folder.is_file():
            raise NotADirectoryError(errno.ENOTDIR, "it is a file, not a folder")
        try:
            held = filelock.FileLock(folder / _LOCK).acquire(blocking=False)
        except filelock.Timeout:
            raise MsolveError(f"another run is writing to {folder}; wait for it or choose another folder") from None
    with held:
        yield


@contextmanager
def _naming_errors(action: str, folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise MsolveError(f"cannot {action} {folder}: {error.strerror or error}") from error


@contextmanager
def _understanding(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError) as error:
        raise FormatError(f"{path} is damaged: {type(error).__name__}: {error}") from error
