"""Fitting the network to rival guesses on the same minefield.

What matters in play is which rival is better, so most of the gradient comes from their differences, in which the
minefield's luck cancels. A smaller part fits the values themselves, which keeps them win chances.
"""

from __future__ import annotations

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from msolve.kernels.features import FEATURES, NEAR_FEATURES
from msolve.lab.tuning.examples import Examples
from msolve.lab.tuning.self_play import RIVALS
from msolve.strategies.network import Layers

_UNITS = (48, 24)
_BATCH = 256  # positions
_PLAIN_SHARE = 0.4  # of positions, shown without their third move, as most are in play
_ADAM_MEAN, _ADAM_SQUARE = 0.9, 0.999
Floats = NDArray[np.float32]


def random_layers(rng: np.random.Generator) -> Layers:
    return tuple(
        np.vstack(
            [rng.normal(0, (1 if outputs > 1 else 0.1) / inputs**0.5, (inputs, outputs)), np.zeros(outputs)]
        ).astype(np.float32)
        for inputs, outputs in pairwise((len(FEATURES), *_UNITS, 1))
    )


def forward(layers: Layers, inputs: Floats) -> tuple[list[Floats], Floats]:
    signals = [inputs]
    for layer in layers[:-1]:
        signals.append(np.maximum(signals[-1] @ layer[:-1] + layer[-1], 0))
    return signals, 1 / (1 + np.exp(-(signals[-1] @ layers[-1][:-1] + layers[-1][-1])[:, 0]))


def _backward(layers: Layers, signals: list[Floats], slope: Floats) -> list[Floats]:
    gradients, slope = [], slope[:, None]
    for layer, signal in zip(layers[::-1], signals[::-1], strict=True):
        gradients.append(np.vstack([signal.T @ slope, slope.sum(axis=0)]))
        if signal is not signals[0]:
            slope = (slope @ layer[:-1].T) * (signal > 0)
    return gradients[::-1]


def errors(batch: Examples, shares: Floats) -> Floats:
    """[position, rival]: the estimate of its win chance, less what came of it."""
    sizes = batch.leaves.ravel()
    return np.add.reduceat(shares * batch.weights, np.cumsum(sizes) - sizes).reshape(-1, RIVALS) - batch.wins


def _batch(examples: Examples, ends: NDArray[np.int64], positions: NDArray[np.int64]) -> Examples:
    sizes = examples.leaves[positions].sum(axis=1)
    leaves = np.repeat(ends[positions] - np.cumsum(sizes), sizes) + np.arange(sizes.sum())
    by_leaf = examples.features.take(leaves, axis=0), examples.weights[leaves]
    return Examples(*by_leaf, examples.leaves[positions], examples.wins[positions])


def _rescaled(layers: Layers, shift: Floats, scale: Floats) -> Layers:
    """The same network for inputs x, if `layers` take (x - shift) / scale."""
    weights = layers[0][:-1] / scale[:, None]
    return np.vstack([weights, layers[0][-1] - shift @ weights]), *layers[1:]


def fit(
    examples: Examples,
    start: Layers | None,
    *,
    epochs: int = 7,
    rate: float = 1.5e-3,
    decay: float = 0.25,
    level_weight: float = 0.003,
) -> Layers:
    """Adam with weight decay and a rate that falls to zero, on standardised features."""
    rng = np.random.default_rng(0)
    sample = examples.features[:: max(len(examples.features) // 100_000, 1)].astype(np.float32)
    shift, scale = sample.mean(axis=0), sample.std(axis=0) + 0.05
    layers = tuple(map(np.copy, _rescaled(start, -shift / scale, 1 / scale))) if start else random_layers(rng)
    means, squares = [np.zeros_like(layer) for layer in layers], [np.zeros_like(layer) for layer in layers]
    ends = np.cumsum(examples.leaves.sum(axis=1))
    order = np.concatenate([rng.permutation(len(ends)) for _ in range(epochs)])
    batches = np.array_split(order, max(len(order) // _BATCH, 1))
    for step, positions in enumerate(batches, 1):
        batch = _batch(examples, ends, positions)
        plain = (rng.random(len(positions)) < _PLAIN_SHARE).repeat(batch.leaves.sum(axis=1))
        batch.features[plain, NEAR_FEATURES:] = 0
        signals, shares = forward(layers, (batch.features.astype(np.float32) - shift) / scale)
        missed = errors(batch, shares)
        missed -= (1 - level_weight) * missed.mean(axis=1, keepdims=True)
        slopes = missed.ravel().repeat(batch.leaves.ravel()) * batch.weights * shares * (1 - shares)
        gradients = _backward(layers, signals, slopes)
        pace = rate * min(step / 100, 1 - (step - 1) / len(batches))
        for layer, gradient, mean, square in zip(layers, gradients, means, squares, strict=True):
            mean += (1 - _ADAM_MEAN) * (gradient - mean)
            square += (1 - _ADAM_SQUARE) * (gradient**2 - square)
            layer -= pace * mean / (np.sqrt(square / (1 - _ADAM_SQUARE**step)) + 1e-6)
            layer[:-1] *= 1 - pace * decay
    return _rescaled(layers, shift, scale)
