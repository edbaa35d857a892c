"""Playing many programs on the same fields."""

from __future__ import annotations

import os
import threading
import warnings
from collections.abc import Iterable, Iterator, Mapping
from concurrent import futures
from pathlib import Path

import joblib
import numpy as np

from msolve.board import Rules, whole_number
from msolve.brainfuck.examples import file_or_example
from msolve.brainfuck.fields import check_rules, deal
from msolve.brainfuck.machine import LIMIT, Machine, check_limit
from msolve.brainfuck.program import compile_source, read_source
from msolve.brainfuck.scoring import ENDINGS, Scoring, check_scoring, standard_score
from msolve.brainfuck.standings import GAME, Tournament
from msolve.errors import MsolveError
from msolve.game import check_seed
from msolve.kernels.jit import Array
from msolve.lab.simulation import progress_bar
from msolve.lab.workers import MOST_WORKERS

MOST_ROUNDS = 10_000_000
Source = str | os.PathLike[str]


def tournament(
    programs: Mapping[str, Source] | Iterable[Source],
    rules: Rules | None = None,
    *,
    rounds: int = 1000,
    seed: int = 0,
    limit: int = LIMIT,
    scoring: Scoring = standard_score,
    workers: int | None = None,
    progress: bool = True,
) -> Tournament:
    """Play every program on the fields `deal(rules, seed=seed, game=round)`; by default expert ones, on all cores.

    `programs` lists files and names of examples, or maps names to source texts or `Path`s. One that cannot be loaded
    is reported in a warning and in `.refused`, and the others play.
    """
    rules = check_rules(Rules.expert() if rules is None else rules)
    rounds, seed, limit = whole_number(rounds, "rounds", 1, MOST_ROUNDS), check_seed(seed), check_limit(limit)
    workers = joblib.cpu_count() if workers is None else whole_number(workers, "workers", 1, MOST_WORKERS)
    check_scoring(scoring)
    players, refused = _load(programs)
    games = np.zeros((rounds, len(players)), GAME)
    waiting, stop = iter(range(rounds)), threading.Event()
    played = [0] * min(workers, rounds)

    def work(worker: int) -> None:
        for number in waiting:
            field = deal(rules, seed=seed, game=number)
            for seat, program in enumerate(players.values()):
                run = Machine(program, *field, limit).finish(stop)
                games[number, seat] = ENDINGS.index(run.ending), run.steps, run.opened
                played[worker] += 1
                if stop.is_set():
                    return

    Machine(compile_source(""), *deal(rules), limit).finish()  # compiles the kernels where Ctrl-C can reach
    # The machine releases the GIL, so threads use all cores.
    with futures.ThreadPoolExecutor(len(played)) as pool, progress_bar(games.size, progress) as bar:
        try:
            pending = {pool.submit(work, worker) for worker in range(len(played))}
            while pending:
                done, pending = futures.wait(pending, 0.1)
                for future in done:
                    future.result()
                bar.update(sum(played) - bar.n)
        finally:
            stop.set()
    return Tournament(players, refused, rules, seed, limit, scoring, games)


def _load(programs: Mapping[str, Source] | Iterable[Source]) -> tuple[dict[str, Array], dict[str, str]]:
    """The compiled programs, and why the others are refused, each by name."""
    players, refused = {}, {}
    for name, given in _named(programs):
        try:
            if isinstance(programs, Mapping):
                source = read_source(given) if isinstance(given, os.PathLike) else given
            else:
                source = file_or_example(given)
            players[name] = compile_source(source)
        except MsolveError as error:
            refused[name] = str(error)
    if not players:
        reasons = "; ".join(f"{name}: {reason}" for name, reason in refused.items())
        raise MsolveError(f"no program can play ({reasons or 'none was given'})")
    for name, reason in refused.items():
        warnings.warn(f"{name} does not play: {reason}", stacklevel=3)
    return players, refused


def _named(programs: Mapping[str, Source] | Iterable[Source]) -> Iterator[tuple[str, Source]]:
    """A file goes by its stem, or by its path if another has that stem. A repeated name gets a number."""
    if isinstance(programs, Mapping):
        entries = [(str(name), given) for name, given in programs.items()]
    else:
        paths = list(programs) if isinstance(programs, Iterable) and not isinstance(programs, str) else None
        if paths is None or not all(isinstance(path, str | os.PathLike) for path in paths):
            raise MsolveError("programs must be a list of files and examples, or a dict of names and sources")
        stems = [Path(path).stem for path in paths]
        entries = [
            (stem if stems.count(stem) == 1 else str(path), path) for stem, path in zip(stems, paths, strict=True)
        ]
    taken = set()
    for wanted, given in entries:
        name, number = wanted.encode(errors="replace").decode(), 1  # a file's name need not be UTF-8
        first = name
        while name in taken:
            number += 1
            name = f"{first} ({number})"
        taken.add(name)
        yield name, given
