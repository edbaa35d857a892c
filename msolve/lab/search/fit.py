"""Fitting a strategy's numbers to the games that it wins."""

from collections.abc import Mapping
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
from msolve.lab.search.evolution import Evolution, Schedule, Values
from msolve.lab.search.influence import influences, with_ends
from msolve.lab.search.ranges import Axis, checked_axes, strategy_at
from msolve.lab.search.report import Fit, ParameterSearch
from msolve.lab.setup import MOST_GAMES, Setup, sharpest_score
from msolve.lab.store.played import PlayedGames
from msolve.lab.together import play_together
from msolve.parallel.runner import Runner
from msolve.strategies.record import StrategyLike

_CONFIRMING_SHARE = 0.1  # of the budget, for the start and for the fitted strategy each
_ENDS_SHARE = 0.15  # for all the ends of the ranges together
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

    Games are scored without luck if the strategy deduces exactly. An end of a range that is shown to be better takes
    the place of the search's value. The result has the fitted values even if they gain nothing, so check its `gained`.
    Once a generation is finished, Ctrl-C returns the best values so far, unconfirmed.

    Args:
        strategy: A heuristic, a tweak or a built-in strategy. The search starts from the values that it has, or else
            from the middle of a range. A tweak's parameters are its own, so fit its base apart.
        ranges: (low, high) by the name of a parameter. Two ints mean whole numbers, unless its value is a float.
        games: The whole budget. Of it, 65% goes to the search, 15% to the ends of the ranges, which tell which
            parameters matter, and 20% to the test.
        seed: Deals the training boards and those of the test, which are the boards of `simulate`.
        rules, start, workers, executor, progress: As in `simulate`.
    """
    first, axes = checked_axes(strategy, ranges)
    games = whole_number(games, "games", max(_FEWEST_GAMES, _FEWEST_A_PARAMETER * len(axes)), MOST_GAMES)
    setup = Setup.checked(rules, first, seed, start, score=sharpest_score(first))
    extremes = with_ends(tuple(axis.value(axis.share(axis.start)) for axis in axes), axes)
    confirming, at_ends = int(games * _CONFIRMING_SHARE), int(games * _ENDS_SHARE)
    besides = len(extremes) + at_ends + 2 * confirming
    schedule = Schedule.within(games - besides, len(axes))
    evolution, search = Evolution(axes, schedule.population, setup.seed), ParameterSearch(axes, schedule.generations)
    try:
        with Runner(schedule.games + besides, workers, executor, progress) as runner:
            training = _Training(setup, axes, runner)
            training.scores(len(extremes), extremes)  # a strategy that cannot play at an end of a range fails at once
            for _ in range(schedule.generations):
                search.course.append(evolution.step(partial(training.scores, schedule.games_each)))
            search.ends = influences(axes, training.scores(at_ends, with_ends(search.course[-1].estimate, axes)))
            fitted = replace(setup, strategy=strategy_at(first, axes, list(search.best.values())))
            return Fit(setup, search, _confirm(setup, fitted, confirming, runner))
    except KeyboardInterrupt:
        if search.course:
            return Fit(setup, search, None)
        raise
    except StrategyError as error:
        if search.course:
            raise StrategyError(f"the best values so far are {_listed(search.best)}, but {error}") from error
        raise


def _listed(values: Mapping[str, float]) -> str:
    return ", ".join(f"{name}={value}" for name, value in values.items())


@dataclass
class _Training:
    """Plays candidates on training boards, each generation on fresh ones."""

    setup: Setup
    axes: list[Axis]
    runner: Runner
    next_game: int = FIRST_TRAINING_GAME

    def scores(self, games: int, candidates: list[Values]) -> NDArray[np.float64]:
        """[candidate, board]. The different candidates share the `games` out, and play the same boards."""
        distinct = list(dict.fromkeys(candidates))
        each, unplayed = divmod(games, len(distinct))
        boards, self.next_game = range(self.next_game, self.next_game + each), self.next_game + each
        self.runner.bar.total -= unplayed
        job = self.setup.job(partial(_play, self.axes, distinct, boards))
        scores = np.concatenate(self.runner.map(job, range(games - unplayed))).reshape(-1, each)
        return scores[[distinct.index(values) for values in candidates]]


def _play(axes: list[Axis], candidates: list[Values], boards: range, setup: Setup, items: range) -> NDArray[np.float64]:
    """The items number the games of one candidate after another."""
    parts = []
    for place, same in groupby(items, lambda item: item // len(boards)):
        candidate = replace(setup, strategy=strategy_at(setup.strategy, axes, candidates[place]))
        try:
            parts.append(candidate.play([boards[item % len(boards)] for item in same]).scores)
        except StrategyError as error:
            values = {axis.name: value for axis, value in zip(axes, candidates[place], strict=True)}
            raise StrategyError(f"with {_listed(values)}, {error}") from error
    return np.concatenate(parts)


def _confirm(start: Setup, fitted: Setup, games: int, runner: Runner) -> Comparison:
    runs = [PlayedGames(setup, runner, games, None, False) for setup in (start, fitted)]
    [results] = play_together(runs, runner, [games])
    return Comparison(dict(zip(("start", "fitted"), results, strict=True)))
