"""Playing many games."""

from __future__ import annotations

import os
import sys
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from pathlib import Path

from tqdm import tqdm

from msolve.board import CellLike, Rules, whole_number
from msolve.lab.games import Games
from msolve.lab.results import Results
from msolve.lab.setup import Setup
from msolve.lab.workers import Workers
from msolve.strategies.base import StrategyLike

MOST_GAMES = 10**12
Folder = str | os.PathLike[str]


def simulate(
    rules: Rules,
    strategy: StrategyLike = "best",
    games: int = 10_000,
    seed: int = 0,
    *,
    start: CellLike | None = None,
    engine: str = "sweep",
    workers: int | None = None,
    executor: Executor | None = None,
    out: Folder | None = None,
    progress: bool = True,
) -> Results:
    """Play games 0 to `games` - 1 of `seed`. They are the same games for any `workers` or `executor`.

    `strategy` is a built-in name, a function `(analysis, rng) -> cell`, "module:name" or "file.py:name". `start` fixes
    the first click. With a folder as `out`, games are stored as they finish, and those already there are not played
    again. `workers` is the number of cores to use (default: all).
    """
    games = check_games(games)
    setup = Setup.checked(rules, strategy, seed, start, engine)
    with Workers(workers, executor) as pool, Run(setup, out) as run, progress_bar(games, progress) as bar:
        return run.extend(games, pool, bar)


def check_games(games: int) -> int:
    return whole_number(games, "games", 1, MOST_GAMES)


class Run:
    """The games of one setup so far, in memory and, given a folder, on disk."""

    def __init__(self, setup: Setup, out: Folder | None = None) -> None:
        self._setup, self._cleanup = setup, ExitStack()
        self._writer = None
        self._counted = 0
        if out is not None:
            from msolve.lab import store

            setup.play(range(0))  # a run that cannot start must not claim the folder
            self._writer = self._cleanup.enter_context(store.writing(Path(out).expanduser(), setup))
        self._games = self._writer.stored if self._writer else Games.merge([])

    def __enter__(self) -> Run:
        return self

    def __exit__(self, *error: object) -> None:
        self._cleanup.__exit__(*error)  # type: ignore[arg-type]

    def extend(self, games: int, pool: Workers, bar: tqdm) -> Results:
        """The first `games` games, playing those that are missing."""
        missing = self._games.missing(games)
        bar.total -= games - self._counted - sum(map(len, missing))  # stored games are no work
        self._counted = games
        parts = [self._games]
        with closing(pool.play(self._setup, missing)) as rounds:
            for batches in rounds:
                new = [Games(batch.result) for batch in batches]
                parts += new
                if self._writer:
                    self._writer.add(new)
                bar.update(sum(map(len, new)))
        if self._writer:
            self._writer.flush()
        self._games = Games.merge(parts)
        return Results(self._setup, self._games.below(games))


def progress_bar(games: int, shown: bool) -> tqdm:
    """A bar on stderr: lively in a terminal, calmer in a notebook, and sparse in a log. Quick runs show none."""
    terminal = bool(sys.stderr) and sys.stderr.isatty()
    interval = 0.1 if terminal else 1 if "ipykernel" in sys.modules else 5
    layout = "{l_bar}{bar}| {n:,}/{total:,} games [{elapsed}<{remaining}, {rate_fmt}]"
    options = {"unit": "game", "unit_scale": True, "bar_format": layout, "smoothing": 0.1, "miniters": 1}
    return tqdm(total=games, disable=not shown, delay=0.3 if terminal else 2, mininterval=interval, **options)
