"""Fitting a strategy's numbers to the games that it wins."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from msolve.board import CellLike, Position, Rules, whole_number
from msolve.dealing import FIRST_TRAINING_GAME
from msolve.errors import StrategyError
from msolve.lab.paired_results import Comparison
from msolve.lab.search.evolution import Evolution, Generation, Plan, Values
from msolve.lab.search.ranges import Axis, checked_axes, strategy_at
from msolve.lab.search.report import Fit
from msolve.lab.setup import MOST_GAMES, Setup, sharpest_score
from msolve.lab.store.played import PlayedGames
from msolve.lab.together import play_together
from msolve.parallel.runner import Runner
from msolve.strategies.record import StrategyLike

_CONFIRMING_SHARE = 0.1  # of the budget, for the start and for the fitted strategy each
_FEWEST_GAMES, _FEWEST_A_PARAMETER = 100, 20


def fit(
    rules: Rules | Position,
    strategy: StrategyLike,
    ranges: Mapping[str, tuple[float, float]],
    games: int = 100_000,
    seed: int = 0,
    *,
    start: CellLike | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: bool = True,
) -> Fit:
    """Find the values of a strategy's parameters that win most, and test them on boards that the search never saw.

    Ctrl-C returns the best values so far, unconfirmed.

    Args:
        strategy: A heuristic, a tweak or a built-in strategy. The search starts from the values that it has.
        ranges: (low, high) by the name of a parameter. Two ints mean whole numbers, unless its value is a float.
        games: The whole budget. A fifth of it goes to the test.
        seed: Deals the training boards and those of the test, which are the boards of `simulate`.
        rules, start, workers, executor, progress: As in `simulate`.
    """
    first, axes = checked_axes(strategy, ranges)
    games = whole_number(games, "games", max(_FEWEST_GAMES, _FEWEST_A_PARAMETER * len(axes)), MOST_GAMES)
    setup = Setup.checked(rules, first, seed, start, score=sharpest_score(first))
    extremes, confirming = _extremes(axes), int(games * _CONFIRMING_SHARE)
    plan = Plan.within(games - 2 * confirming - len(extremes), len(axes))
    evolution, course, comparison = Evolution(axes, plan.population, setup.seed), list[Generation](), None
    try:
        with Runner(len(extremes) + plan.games + 2 * confirming, workers, executor, progress) as runner:
            training = _Training(setup, axes, runner)
            training.scores(1, extremes)  # so that a strategy which cannot play at the end of a range fails at once
            for _ in range(plan.generations):
                course.append(evolution.step(partial(training.scores, plan.games_each)))
            fitted = replace(setup, strategy=strategy_at(first, axes, course[-1].estimate))
            comparison = _confirm(setup, fitted, confirming, runner)
    except KeyboardInterrupt:
        if not course:
            raise
    return Fit(setup, axes, plan, course, comparison)


def _extremes(axes: Sequence[Axis]) -> list[Values]:
    """The start of the search, and that with each parameter at either end."""
    centre = [axis.value(axis.share(axis.start)) for axis in axes]
    moved = ((*centre[:at], axis.value(end), *centre[at + 1 :]) for at, axis in enumerate(axes) for end in (0, 1))
    return [tuple(centre), *moved]


@dataclass
class _Training:
    """Plays candidates on training boards, each generation on fresh ones."""

    setup: Setup
    axes: list[Axis]
    runner: Runner
    next_game: int = FIRST_TRAINING_GAME

    def scores(self, games: int, candidates: list[Values]) -> NDArray[np.float64]:
        """The mean score of each on the same boards. Equal candidates play them once."""
        distinct, boards = list(dict.fromkeys(candidates)), range(self.next_game, self.next_game + games)
        self.next_game = boards.stop
        self.runner.bar.total -= (len(candidates) - len(distinct)) * games
        job = self.setup.job(partial(_play, self.axes, distinct, boards))
        means = np.concatenate(self.runner.map(job, range(len(distinct) * games))).reshape(-1, games).mean(axis=1)
        return means[[distinct.index(values) for values in candidates]]


def _play(axes: list[Axis], candidates: list[Values], boards: range, setup: Setup, items: range) -> NDArray[np.float64]:
    """The items number the games of one candidate after another."""
    parts = []
    for place, same in groupby(items, lambda item: item // len(boards)):
        candidate = replace(setup, strategy=strategy_at(setup.strategy, axes, candidates[place]))
        try:
            parts.append(candidate.play([boards[item % len(boards)] for item in same]).scores)
        except StrategyError as error:
            values = ", ".join(f"{axis.name}={value}" for axis, value in zip(axes, candidates[place], strict=True))
            raise StrategyError(f"with {values}, {error}") from error
    return np.concatenate(parts)


def _confirm(start: Setup, fitted: Setup, games: int, runner: Runner) -> Comparison:
    runs = [PlayedGames(setup, runner, games, None, False) for setup in (start, fitted)]
    [results] = play_together(runs, runner, [games])
    return Comparison(dict(zip(("start", "fitted"), results, strict=True)))
