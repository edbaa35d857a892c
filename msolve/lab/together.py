"""Playing several setups in rounds, so that the time left is known early and a stopped run has paired games."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from msolve.lab.results import Results
from msolve.lab.setup import Setup
from msolve.lab.store.played import PlayedGames
from msolve.parallel.runner import Runner

_FIRST_ROUND = 4  # games each
_ROUND_SECONDS = 3.0  # a round ends with idle workers, so a shorter one would be wasteful
_FEWEST_ROUNDS = 8  # of a long run


def play_together(runs: Sequence[PlayedGames], runner: Runner, stops: Iterable[int]) -> Iterator[list[Results]]:
    """The results of each run at each of these rising numbers of games."""
    count, began = 0, time.monotonic()
    for stop in stops:
        while count < stop:
            timely = int(count * _ROUND_SECONDS / max(time.monotonic() - began, 1e-3))
            step = max(_FIRST_ROUND, runner.workers_asked, min(timely, 8 * count), min(count, stop // _FEWEST_ROUNDS))
            results = _play_round(runs, count := min(count + step, stop))
            runner.bar.end_round()
        yield results


def _play_round(runs: Sequence[PlayedGames], count: int) -> list[Results]:
    """Tweaks go first: a game in which one changed no move is its base's too, if that is built in.

    A user's base may take chance from elsewhere than `rng`. It would then keep just the draws that the tweak liked.
    """
    results: dict[PlayedGames, Results] = {}
    for run in sorted(runs, key=lambda run: not run.setup.strategy.base):
        known = [played._games.untweaked() for played in results.values() if _is_base_of(run.setup, played._setup)]
        results[run] = Results(run.setup, run.play(count, known))
    return [results[run] for run in runs]


def _is_base_of(setup: Setup, other: Setup) -> bool:
    base = other.strategy.base
    return base is not None and base.kind == "built-in" and replace(other, strategy=base) == setup
