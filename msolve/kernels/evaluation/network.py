"""The small network that reads a win chance from a leaf's features."""

import math
from collections.abc import Sequence

import numpy as np

from ..compiler.intrinsics import LANES, add_up_rows
from ..compiler.jit import inline, kernel
from ..compiler.structs import Array, Struct, reserve


class Network(Struct):
    """Two layers of rectified units and a logistic output. The last row of each matrix is its bias."""

    first: Array  # float32 [input, unit], as the other two
    second: Array
    output: Array
    units: Array  # room for the two layers


def _padded(weights: Array) -> Array:
    """Unused units fill each row up to a multiple of LANES. No vector then straddles two lines of the cache."""
    rows, units = weights.shape
    padded = reserve(rows * math.ceil(units / LANES) * LANES, np.float32).reshape(rows, -1)
    padded[:, :units] = weights
    return padded


def new_network(layers: Sequence[Array]) -> Network:
    first, second = _padded(layers[0]), _padded(layers[1])
    return Network(first, second, layers[2], np.zeros((2, max(first.shape[1], second.shape[1])), np.float32))


@inline
def _layer(inputs: Array, weights: Array, outputs: Array) -> None:
    for unit in range(0, weights.shape[1], LANES):
        add_up_rows(inputs[: len(weights) - 1], weights, unit, outputs)


@kernel
def estimate(network: Network, features: Array) -> float:
    """The win chance at a leaf, as a share of its two-move safety. Missing `features` count as 0."""
    units, bias = network.units, len(network.output) - 1
    _layer(features, network.first, units[0])
    _layer(units[0], network.second, units[1])
    total = network.output[bias, 0]
    for unit in range(bias):
        total += units[1, unit] * network.output[unit, 0]
    return 1 / (1 + math.exp(-np.float64(total)))
