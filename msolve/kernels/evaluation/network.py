"""The small network that reads a win chance from a leaf's features."""

import math

import numpy as np

from ..compiler.jit import inline, kernel
from ..compiler.structs import Array, Struct


class Network(Struct):
    """Two layers of rectified units and a logistic output. The last row of each matrix is its bias."""

    first: Array  # float32 [input, unit], as the other two
    second: Array
    output: Array


@inline
def _layer(inputs: Array, least: float, weights: Array, outputs: Array) -> None:
    """Four inputs at a time, added in the same order as one by one, which spares most stores and all branches."""
    floor, signals, units = np.float32(least), min(len(inputs), weights.shape[0] - 1), weights.shape[1]
    for unit in range(units):
        outputs[unit] = weights[-1, unit]
    for four in range(signals // 4):
        at = 4 * four
        a, b = max(inputs[at], floor), max(inputs[at + 1], floor)
        c, d = max(inputs[at + 2], floor), max(inputs[at + 3], floor)
        for unit in range(units):
            half = outputs[unit] + a * weights[at, unit] + b * weights[at + 1, unit]
            outputs[unit] = half + c * weights[at + 2, unit] + d * weights[at + 3, unit]
    for index in range(signals - signals % 4, signals):
        for unit in range(units):
            outputs[unit] += max(inputs[index], floor) * weights[index, unit]


@kernel
def estimate(network: Network, features: Array, units: Array) -> float:
    """The win chance at a leaf, as a share of its two-move safety. Missing `features` count as 0. `units` is room."""
    _layer(features, -np.inf, network.first, units[0])
    _layer(units[0], 0.0, network.second, units[1])
    _layer(units[1], 0.0, network.output, units[0])
    return 1 / (1 + math.exp(-np.float64(units[0, 0])))
