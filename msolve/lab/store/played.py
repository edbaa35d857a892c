"""The games of one setup so far, in memory and, given a folder, on disk."""

from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from msolve.errors import MsolveError
from msolve.lab.games import Games
from msolve.lab.setup import Setup
from msolve.output import FilePath
from msolve.parallel.jobs import Job
from msolve.parallel.runner import Runner
from msolve.strategies.registry import original_of

_FEWEST_CHECKED, _MOST_CHECKED, _CHECKED_SHARE = 32, 256, 0.01  # of an own heuristic's stored games
_SHORT_SPAN = 1_000


class PlayedGames(ExitStack):
    """It holds the folder's lock until it is closed. Whatever closes it, the games added so far are written."""

    def __init__(self, setup: Setup, out: FilePath | None = None) -> None:
        super().__init__()
        self._setup, self._writer, self._expected = setup, None, 0
        if out is not None:
            from msolve.lab.store import folder as store

            self._writer = self.enter_context(store.writing(Path(out).expanduser(), setup))
        self._unchecked = self._writer.stored if self._writer else Games.merge([])
        self._parts, self._out = [self._unchecked], out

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

    def play(self, count: int, runner: Runner, known: Iterable[Games] = ()) -> Games:
        """The first `count` games. Those that are missing are played now, unless they are among the `known` ones."""
        if not original_of(self._setup.strategy) and not self.stored_games_repeat(self._setup.job(Setup.play), runner):
            raise MsolveError(
                f"{self._out} holds games that {self._setup.strategy.name} plays differently now: something that it "
                "uses has changed, or it has a source of chance besides rng; choose another folder"
            )
        for games in known:
            self.add([games.select(~np.isin(games.numbers, self.first(count).numbers))])
        missing = self.missing(count, runner)
        scattered = [game for span in missing if len(span) < _SHORT_SPAN for game in span]  # or each would be a batch
        spans = [scattered, *(span for span in missing if len(span) >= _SHORT_SPAN)]
        runner.map(self._setup.job(Setup.play), *spans, keep=self.add)
        if self._writer:
            self._writer.flush()
        return self.first(count)

    def stored_games_repeat(self, job: Job, runner: Runner, most: int = _MOST_CHECKED) -> bool:
        """No hash sees all that decides a player's moves, so `job` plays some of the stored games again, once.

        They are spread over the run. Of each stretch, the game with the most guesses asks the player most.
        """
        stored, self._unchecked = self._unchecked, Games.merge([])
        size = min(len(stored), _FEWEST_CHECKED + int(_CHECKED_SHARE * len(stored)), most)
        stretches = np.array_split(stored.outcomes, size) if size else []
        runner.bar.total += size
        again = runner.map(job, [int(stretch["game"][stretch["guesses"].argmax()]) for stretch in stretches])
        return Games.merge(again).agrees_with(stored)
