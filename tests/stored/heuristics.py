"""The own heuristics of the stored samples. They must go on playing as they do."""

from collections import deque
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

EDGE = np.array([0.5, 0.25])


@dataclass
class Bias:
    size: float = 0.01


class Tilt(NamedTuple):
    size: float

    def over(self, shape):
        return self.size * np.indices(shape).sum(axis=0)


TILT, RECENT = Tilt(0.001), deque([1, 2])


@cache
def depth(n):
    return depth(n - 1) if n else 1


def least(score):
    return np.unravel_index(np.nanargmin(score), score.shape)


def noisy(analysis, rng, noise=0.1):
    return least(
        analysis.probabilities + noise * depth(2) * Bias().size * EDGE[0] * 200 * rng.random(analysis.position.shape)
    )


def tilted(analysis, rng, weights):
    return least(analysis.probabilities + weights[0] * RECENT[0] * TILT.over(analysis.position.shape))


def defer(analysis, rng, advice):
    return None


def near_clues(clues, weights):
    """A model that likes the cells below and beside open ones."""
    return weights[0] * np.roll(clues >= 0, 1, axis=1) + weights[1] * np.roll(clues >= 0, 1, axis=2)
