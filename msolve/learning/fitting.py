"""Fitting the network to rival guesses on the same minefield.

What matters in play is which rival is better, so most of the gradient comes from their differences, in which the
minefield's luck cancels. A smaller part fits the values themselves, which keeps them win chances.

Games are noisy, so the mean of several fits beats each of them. The network that plays learns from that mean, which
also teaches it to guess what a third move would have shown.
"""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from msolve import kernels
from msolve.learning.examples import Examples
from msolve.learning.self_play import RIVALS
from msolve.strategies.builtin.network import Layers

_UNITS = (48, 24)
_BATCH, _FEWEST_STEPS = 512, 400  # a batch counts positions
_FRESH_TEACHERS = 2
_LEVEL_WEIGHT = 0.005  # of the values themselves, beside their differences
_PLAIN_SHARE = 0.3  # of positions, shown to the pupil without their third move, as most are in play
_ADAM_MEAN, _ADAM_SQUARE = 0.9, 0.999
Floats = NDArray[np.float32]


class _Pace(NamedTuple):
    epochs: int
    rate: float
    decay: float


_REFIT, _FRESH, _TAUGHT = _Pace(2, 6e-4, 0.1), _Pace(4, 2e-3, 0.15), _Pace(4, 2e-3, 0)


def random_layers(rng: np.random.Generator) -> Layers:
    return tuple(
        np.vstack(
            [rng.normal(0, (1 if outputs > 1 else 0.1) / inputs**0.5, (inputs, outputs)), np.zeros(outputs)]
        ).astype(np.float32)
        for inputs, outputs in pairwise((len(kernels.FEATURES), *_UNITS, 1))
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


def _win_chances(examples: Examples, shares: Floats) -> Floats:
    sizes = examples.leaves.ravel()
    return np.add.reduceat(shares * examples.weights, np.cumsum(sizes) - sizes).reshape(-1, RIVALS)


def win_chances(layers: Layers, examples: Examples) -> Floats:
    """[position, rival], as the network estimates them."""
    chunks = np.array_split(examples.features, len(examples.features) // 8192 + 1)
    return _win_chances(examples, np.concatenate([forward(layers, chunk.astype(np.float32))[1] for chunk in chunks]))


def _batch(examples: Examples, ends: NDArray[np.int64], positions: NDArray[np.int64]) -> Examples:
    sizes = examples.leaves[positions].sum(axis=1)
    leaves = np.repeat(ends[positions] - np.cumsum(sizes), sizes) + np.arange(sizes.sum())
    by_leaf = examples.features.take(leaves, axis=0), examples.weights[leaves]
    return Examples(*by_leaf, examples.leaves[positions], examples.wins[positions])


def _rescaled(layers: Layers, shift: Floats, scale: Floats) -> Layers:
    """The same network for inputs x, if `layers` take (x - shift) / scale."""
    weights = layers[0][:-1] / scale[:, None]
    return np.vstack([weights, layers[0][-1] - shift @ weights]), *layers[1:]


def _descend(
    examples: Examples, start: Layers | None, pace: _Pace, plain_share: float, rng: np.random.Generator
) -> Layers:
    """Adam with weight decay and a rate that falls to zero, on standardised features."""
    sample = examples.features[:: max(len(examples.features) // 100_000, 1)].astype(np.float32)
    shift, scale = sample.mean(axis=0), sample.std(axis=0) + 0.05
    layers = tuple(map(np.copy, _rescaled(start, -shift / scale, 1 / scale))) if start else random_layers(rng)
    means, squares = [np.zeros_like(layer) for layer in layers], [np.zeros_like(layer) for layer in layers]
    ends = np.cumsum(examples.leaves.sum(axis=1))
    order = np.concatenate([rng.permutation(len(ends)) for _ in range(pace.epochs)])
    batches = np.array_split(order, max(len(order) // _BATCH, min(len(order), _FEWEST_STEPS)))
    for step, positions in enumerate(batches, 1):
        batch = _batch(examples, ends, positions)
        plain = (rng.random(len(positions)) < plain_share).repeat(batch.leaves.sum(axis=1))
        batch.features[plain, kernels.LEAF_FEATURES :] = 0
        signals, shares = forward(layers, (batch.features.astype(np.float32) - shift) / scale)
        missed = _win_chances(batch, shares) - batch.wins
        missed -= (1 - _LEVEL_WEIGHT) * missed.mean(axis=1, keepdims=True)
        slopes = missed.ravel().repeat(batch.leaves.ravel()) * batch.weights * shares * (1 - shares)
        gradients = _backward(layers, signals, slopes)
        rate = pace.rate * min(step / 100, 1 - (step - 1) / len(batches))
        for layer, gradient, mean, square in zip(layers, gradients, means, squares, strict=True):
            mean += (1 - _ADAM_MEAN) * (gradient - mean)
            square += (1 - _ADAM_SQUARE) * (gradient**2 - square)
            layer -= rate * mean / (np.sqrt(square / (1 - _ADAM_SQUARE**step)) + 1e-6)
            layer[:-1] *= 1 - rate * pace.decay
    return _rescaled(layers, shift, scale)


def fit(examples: Examples, start: Layers | None) -> Layers:
    """Fit a few teachers to the games, one of them from `start`, and then one pupil to the teachers' mean."""
    rng = np.random.default_rng(0)
    starts = start, *[None] * _FRESH_TEACHERS
    teachers = [_descend(examples, layers, _REFIT if layers else _FRESH, 0, rng) for layers in starts]
    taught = examples._replace(wins=np.mean([win_chances(teacher, examples) for teacher in teachers], axis=0))
    return _descend(taught, teachers[0], _TAUGHT, _PLAIN_SHARE, rng)
