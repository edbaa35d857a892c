"""Which parameters matter: the fitted values against those with one parameter at an end of its range."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from msolve.lab.search.evolution import Values
from msolve.lab.search.ranges import Axis
from msolve.lab.statistics import ALPHA, MeanScore


class End(NamedTuple):
    """How the win rate changes with a parameter at this value, and the interval, which allows for its two ends."""

    parameter: str
    value: float
    change: float
    low: float
    high: float

    @property
    def is_shown(self) -> bool:
        return self.low * self.high > 0


def with_ends(centre: Values, axes: Sequence[Axis]) -> list[Values]:
    """These values, and then the same with each parameter at its low and at its high end."""
    moved = ((*centre[:at], axis.value(end), *centre[at + 1 :]) for at, axis in enumerate(axes) for end in (0, 1))
    return [centre, *moved]


def influences(axes: Sequence[Axis], scores: NDArray[np.float64]) -> list[End]:
    """Of the scores [candidate, board] of `with_ends`."""
    ends = [(axis.name, axis.value(end)) for axis in axes for end in (0, 1)]
    changes = (MeanScore(row - scores[0], -1) for row in scores[1:])
    return [End(*end, it.mean, *it.interval(ALPHA / 2)) for end, it in zip(ends, changes, strict=True)]


def better_end(ends: Sequence[End]) -> End | None:
    """A mean of centres never quite reaches an end of a range, so one that is shown to be better takes its place."""
    return max((end for end in ends if end.low > 0), key=lambda end: end.change, default=None)
