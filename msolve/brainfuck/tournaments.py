"""Playing many programs on the same fields."""

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Executor
from functools import partial
from pathlib import Path

import numpy as np

from msolve.board import Rules, whole_number
from msolve.brainfuck.fields import check_rules, deal
from msolve.brainfuck.machine import LIMIT, check_limit, play
from msolve.brainfuck.scoring import ENDINGS, Scoring, check_scoring, standard_score
from msolve.brainfuck.source import Program, compile_source, file_or_example, read_source
from msolve.brainfuck.standings import GAME, Tournament
from msolve.dealing import check_seed
from msolve.errors import MsolveError
from msolve.output import FilePath
from msolve.parallel.jobs import Job
from msolve.parallel.runner import Runner
from msolve.wording import distinct

MOST_ROUNDS = 10_000_000


def tournament(
    programs: Mapping[str, FilePath] | Iterable[FilePath],
    rules: Rules | None = None,
    *,
    rounds: int = 1000,
    seed: int = 0,
    limit: int = LIMIT,
    scoring: Scoring = standard_score,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: bool = True,
) -> Tournament:
    """Play every program on the fields `deal(rules, seed=seed, game=round)`.

    A program that cannot be loaded is reported in a warning and in `.refused`, and the others play.

    The draft lets the players take turns. As they share nothing, they run apart here, with the same results.

    Args:
        programs: A list of files and names of examples, or a dict from names to source texts or `Path`s.
        rules: The size of the fields and their mines. By default expert.
        rounds: How many fields to play.
        seed: Deals the fields.
        limit: The most steps of a game.
        scoring: A function from an Outcome to a number.
        workers, executor, progress: As in `msolve.simulate`.
    """
    rules = check_rules(Rules.expert() if rules is None else rules)
    rounds, seed, limit = whole_number(rounds, "rounds", 1, MOST_ROUNDS), check_seed(seed), check_limit(limit)
    check_scoring(scoring)
    players, refused = _load(programs)
    prepare = partial(_play_rounds, [compile_source("")], rules, seed, limit, range(1))
    job = Job("a program", partial(_play_rounds, list(players.values()), rules, seed, limit), prepare)
    with Runner(rounds, workers, executor, progress, "round") as runner:
        return Tournament(players, refused, rules, seed, limit, scoring, np.concatenate(runner.map(job, range(rounds))))


def _play_rounds(programs: list[Program], rules: Rules, seed: int, limit: int, rounds: range) -> np.ndarray:
    fields = (deal(rules, seed=seed, game=number) for number in rounds)
    runs = (play(program, *field, limit) for field in fields for program in programs)
    return np.array([(ENDINGS.index(run.ending), run.steps, run.opened) for run in runs], GAME).reshape(len(rounds), -1)


def _load(programs: Mapping[str, FilePath] | Iterable[FilePath]) -> tuple[dict[str, Program], dict[str, str]]:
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


def _named(programs: Mapping[str, FilePath] | Iterable[FilePath]) -> Iterator[tuple[str, FilePath]]:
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
    names = (name.encode(errors="replace").decode() for name, _ in entries)  # a file's name need not be UTF-8
    return zip(distinct(names, "{} ({})"), (given for _, given in entries), strict=True)
