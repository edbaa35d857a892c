"""The games of one setup so far, in memory and, given a folder, on disk."""

import re
from collections.abc import Collection
from contextlib import ExitStack
from pathlib import Path

from msolve.lab.games import Games
from msolve.lab.runs.runner import Runner
from msolve.lab.setup import Setup
from msolve.output import FilePath
from msolve.wording import distinct


class PlayedGames(ExitStack):
    """It holds the folder's lock until it is closed. Whatever closes it, the games added so far are written."""

    def __init__(self, setup: Setup, out: FilePath | None = None) -> None:
        super().__init__()
        self._setup, self._writer, self._expected = setup, None, 0
        if out is not None:
            from msolve.lab.runs import store

            self._writer = self.enter_context(store.writing(Path(out).expanduser(), setup))
        self._parts = [self._writer.stored] if self._writer else []

    def first(self, count: int) -> Games:
        """Those of the first `count` games that have been played."""
        self._parts = [Games.merge(self._parts)]
        return self._parts[0].below(count)

    def missing(self, count: int, runner: Runner) -> list[range]:
        """The numbers under `count` that are still to play. The others are taken off the runner's bar."""
        missing = self.first(count).missing(count)
        runner.bar.total -= count - self._expected - sum(map(len, missing))
        self._expected = count
        return missing

    def add(self, parts: list[Games]) -> None:
        self._parts += parts
        if self._writer:
            self._writer.add(parts)

    def play(self, count: int, runner: Runner) -> Games:
        """The first `count` games, of which those that are missing are played now."""
        runner.map(self._setup.job(Setup.play), *self.missing(count, runner), keep=self.add)
        if self._writer:
            self._writer.flush()
        return self.first(count)


def run_folders(out: FilePath | None, titled: Collection[tuple[str, Setup]]) -> list[Path | None]:
    """Inside `out`, a distinct and harmless folder for each setup, named after its title."""
    names = distinct(("-".join(re.findall(r"\w+", title.lower()))[:120] or "run" for title, _ in titled), "{}_{}")
    return [None if out is None else Path(out, name) for name in names]
