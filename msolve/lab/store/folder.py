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
from pathlib import Path
from typing import Any

import filelock

from msolve.errors import FormatError, MsolveError
from msolve.lab.games import Games
from msolve.lab.setup import DESCRIBED, Setup
from msolve.lab.store import migrations, parameters, shards
from msolve.output import UNFINISHED, write_whole
from msolve.version import __version__

FORMAT, FORMAT_VERSION = "msolve-run", 3
MANIFEST = "_manifest.json"  # Parquet readers skip names that begin with "_" or ".", so they can read the whole folder
_LOCK = ".msolve.lock"
SHARD_SECONDS = 2.0
_MANIFEST_BYTES = 16 * 2**20


def load(folder: Path) -> tuple[Setup, Games]:
    """A stored run, finished or not."""
    with _naming_errors("read", folder):
        setup, described = _read_manifest(folder)
        return setup, Games.merge(games for games, _ in _read_shards(folder, described, set_aside=False))


def holds_games(folder: Path) -> bool:
    return any(shards.NAME.fullmatch(path.name) for path in folder.glob("*"))


def runs_inside(folder: Path, pattern: str = "*/") -> dict[str, Setup]:
    """The setups of the runs in a folder's subfolders, by their folder's name. The pattern "" finds its own, as "."."""
    found = {}
    for manifest in sorted(folder.glob(pattern + MANIFEST)):
        with suppress(OSError, MsolveError):  # whoever opens it will be told
            found[str(manifest.parent.relative_to(folder))] = _read_manifest(manifest.parent)[0]
    return found


class Writer:
    """Starts a run in a folder that is locked for it, or goes on with the same run.

    Of the games that were there, the `trusted` ones were played by code that msolve knows, all of it, to be the same.
    """

    def __init__(self, folder: Path, setup: Setup) -> None:
        self._folder, self._source, self._described = folder, setup.source, setup.describe()
        if is_begun := (folder / MANIFEST).exists():
            found, self._described = _read_manifest(folder)  # all its shards state the setup as the manifest does
            setup.check_same(found, f"{folder} holds another run,", "choose another folder")
        parts = _read_shards(folder, self._described, set_aside=True)
        self.stored = Games.merge(games for games, _ in parts)
        known = [games for games, source in parts if source == setup.source and setup.strategy.kind == "built-in"]
        self.trusted = Games.merge(known).with_origin("same_code")
        if not is_begun:
            manifest = {"format": FORMAT, "format_version": FORMAT_VERSION, "msolve_version": __version__}
            parameters.write(folder, setup.strategy.parameters)
            write_whole(folder / MANIFEST, f"{json.dumps(manifest | self._described, indent=2)}\n".encode())
        for unfinished in folder.glob(UNFINISHED):
            shutil.rmtree(unfinished, ignore_errors=True)
        self._unwritten: list[Games] = []
        self._written_at = time.monotonic()

    def add(self, parts: list[Games]) -> None:
        """Take more games, if any, and write a shard when one is due."""
        self._unwritten += parts
        if time.monotonic() - self._written_at >= SHARD_SECONDS:
            self.flush()

    def flush(self) -> None:
        if games := Games.merge(self._unwritten):
            name, content = shards.encode(games, self._described, self._source if games.is_known.all() else "")
            try:
                write_whole(self._folder / name, content)
            except MsolveError as error:
                raise MsolveError(f"{error}; the finished shards are kept, and the run can resume") from error
            self._unwritten, self._written_at = [], time.monotonic()


@contextmanager
def writing(folder: Path, setup: Setup) -> Iterator[Writer]:
    """Whatever ends it, the games added so far are written."""
    with _locked(folder):
        with _naming_errors("write to", folder):
            writer = Writer(folder, setup)
        try:
            yield writer
        except BaseException:
            with suppress(MsolveError):  # the first error is the one to report
                writer.flush()
            raise
        writer.flush()


def _read_manifest(folder: Path) -> tuple[Setup, dict[str, Any]]:
    """The setup, and its description as it is stored."""
    path = folder / MANIFEST
    if not path.is_file():
        raise FormatError(
            f"{folder} holds no stored run: {f'it has no {MANIFEST}' if folder.is_dir() else 'no such folder'}"
        )
    with path.open("rb") as file, _understanding(path):
        manifest = json.loads(file.read(_MANIFEST_BYTES))
        kind, version = manifest["format"], manifest["format_version"]
    if kind != FORMAT or version not in range(1, FORMAT_VERSION + 1):
        raise FormatError(
            f"{path} has format {kind} version {version}; this msolve reads {FORMAT} 1 to {FORMAT_VERSION}"
        )
    described = {key: manifest[key] for key in DESCRIBED if key in manifest}
    with _understanding(path):
        strategy = described["strategy"] | {"parameters": parameters.read(folder, described["strategy"]["parameters"])}
        return Setup.from_description(migrations.migrate(described | {"strategy": strategy})), described


def _read_shards(folder: Path, expected: dict[str, Any], set_aside: bool) -> list[tuple[Games, str]]:
    """Each shard's games, with the hash of the source that played them."""
    parts, damaged = [], []
    for path in sorted(path for path in folder.iterdir() if shards.NAME.fullmatch(path.name)):
        try:
            games, described, source = shards.decode(path.name, path.read_bytes())
        except shards.Damaged:
            damaged.append(path)
            continue
        if described != expected:
            with _understanding(path):
                setup, other = (Setup.from_description(migrations.migrate(each)) for each in (expected, described))
            setup.check_same(other, f"{path} belongs to another run,", "move it away")
        parts.append((games.with_origin("loaded"), source))
    for path in damaged:
        if set_aside:
            path.replace(path.with_name(f"_{path.stem}.damaged"))
        remedy = "are played again" if set_aside else "are left out until the run is resumed"
        warnings.warn(f"{path} is damaged; its games {remedy}", stacklevel=1)
    return parts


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
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise FormatError(f"{path} is damaged: {type(error).__name__}: {error}") from error
