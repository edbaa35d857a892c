"""The search itself, by Hansen's CMA-ES as the package `cmaes` has it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from cmaes import CMA
from numpy.typing import NDArray

from msolve.lab.search.ranges import Axis

Values = tuple[float, ...]  # one for each axis
_SPREAD = 0.3  # of the first generation, as a share of each range


class Schedule(NamedTuple):
    """How a budget of games is spent."""

    generations: int
    population: int
    games_each: int  # of a generation, for all its candidates

    @classmethod
    def within(cls, games: int, parameters: int) -> Schedule:
        population = 10 + 2 * parameters
        generations = int(np.clip(games // (population * 20), 1, 18 + 2 * parameters))
        return cls(generations, population, games // generations)

    @property
    def games(self) -> int:
        return self.generations * self.games_each


class Generation(NamedTuple):
    """Its candidates with their mean scores on the same boards, and the best estimate once they were known."""

    candidates: list[Values]
    scores: NDArray[np.float64]
    estimate: Values
    games: int


class Evolution:
    """It knows nothing of games, but for the `score` that it is given, which has a row for each candidate."""

    def __init__(self, axes: Sequence[Axis], population: int, seed: int) -> None:
        self._axes, self._centres = axes, list[NDArray[np.float64]]()
        start, cube = np.array([axis.share(axis.start) for axis in axes]), np.tile([0.0, 1.0], (len(axes), 1))
        self._optimiser = CMA(start, _SPREAD, cube, seed=seed % 2**32, population_size=population)

    def step(self, score: Callable[[list[Values]], NDArray[np.float64]]) -> Generation:
        """The best candidate is mostly the luckiest, so the estimate is the mean of the later generations' centres."""
        points = [self._optimiser.ask() for _ in range(self._optimiser.population_size)]
        scores = score(candidates := list(map(self._values, points)))
        self._optimiser.tell(list(zip(points, -scores.mean(axis=1), strict=True)))
        self._centres.append(self._optimiser.mean.copy())
        estimate = self._values(np.mean(self._centres[len(self._centres) // 2 :], axis=0))
        return Generation(candidates, scores.mean(axis=1), estimate, len(set(candidates)) * scores.shape[1])

    def _values(self, point: NDArray[np.float64]) -> Values:
        return tuple(axis.value(share) for axis, share in zip(self._axes, point.tolist(), strict=True))
