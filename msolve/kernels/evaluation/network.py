"""The small network that reads a win chance from a leaf's features."""

import math

import numpy as np

from ..jit import inline, kernel
from ..structs import Array, Struct


class Network(Struct):
    """Two layers of rectified units and a logistic output. The last row of each matrix is its bias."""

    first: Array  # float32 [input, unit], as the other two
    second: Array
    output: Array


@inline
def _layer(inputs: Array, least: float, weights: Array, outputs: Array) -> None:
    for unit in range(weights.shape[1]):
        outputs[unit] = weights[-1, unit]
    for index in range(weights.shape[0] - 1):
        signal = max(inputs[index], np.float32(least))
        if signal:
            for unit in range(weights.shape[1]):
                outputs[unit] += signal * weights[index, unit]


@kernel
def estimate(network: Network, features: Array, units: Array) -> float:
    """The win chance at a leaf, as a share of its two-move safety. `units` is room for the layers' values."""
    _layer(features, -np.inf, network.first, units[0])
    _layer(units[0], 0.0, network.second, units[1])
    _layer(units[1], 0.0, network.output, units[0])
    return 1 / (1 + math.exp(-np.float64(units[0, 0])))
