"""The evenly spaced lines on which the cells of a picture may lie."""

from collections.abc import Iterator
from functools import partial
from math import ceil, floor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from msolve.formats.screenshots.glyphs import SIDE
from msolve.formats.screenshots.pixels import Pixels

SMALLEST_PITCH = 10.5
_PITCH_STEP = 1.002
_MOST_STRETCH = 20  # in such steps: how far each side of a cell may be from a square's
_NEARLY_SQUARE = 1.7  # of 2: how well square cells must fit, beside the best of each side alone
_STRENGTH = (16 * np.sqrt(np.clip(np.arange(256) - 1, 0, 48))).astype(np.uint8)  # a faint line counts too


class Spacing(NamedTuple):
    """Cells along a side of the picture, from the one in which it begins to the one in which it ends."""

    pitch: float
    start: float  # of the first cell, at or before 0
    length: int

    @property
    def cells(self) -> int:
        return ceil((self.length - self.start) / self.pitch)

    def at(self, cells: float) -> float:
        return self.start + cells * self.pitch

    @property
    def seen(self) -> NDArray[np.float64]:
        """The share of each cell that is in the picture."""
        return np.diff(np.clip(self.start + np.arange(self.cells + 1) * self.pitch, 0, self.length)) / self.pitch


class Lattice(NamedTuple):
    rows: Spacing
    cols: Spacing

    def tiles(self, pixels: Pixels) -> Pixels:
        """The picture as [row, col, y, x, channel], with SIDE samples to a cell's side."""
        rows, cols, pad = self.rows, self.cols, ceil(max(self.rows.pitch, self.cols.pitch)) + 1
        padded = Image.fromarray(np.pad(pixels, ((pad, pad), (pad, pad), (0, 0)), "edge"))
        box = cols.start + pad, rows.start + pad, cols.at(cols.cells) + pad, rows.at(rows.cells) + pad
        samples = padded.resize((cols.cells * SIDE, rows.cells * SIDE), Image.Resampling.BICUBIC, box)
        return np.asarray(samples).reshape(rows.cells, SIDE, cols.cells, SIDE, 3).swapaxes(1, 2)


class Edges:
    """How sharply the colour changes from each row of pixels to the next, and from each column to the next."""

    def __init__(self, pixels: Pixels) -> None:
        self._shape = pixels.shape[:2]
        self._maps = _steps(pixels[1:], pixels[:-1]), _steps(pixels[:, 1:], pixels[:, :-1]).T

    def erase(self, rows: slice, cols: slice) -> None:
        self._maps[0][rows, cols] = self._maps[1][cols, rows] = 0

    def lattices(self) -> Iterator[Lattice]:
        """The likeliest first. The edges of a lattice recur after whole pitches, and not halfway between."""
        longest = max(min(self._maps[0].shape) / 2, SMALLEST_PITCH)
        pitches = SMALLEST_PITCH * _PITCH_STEP ** np.arange(np.log(longest / SMALLEST_PITCH) / np.log(_PITCH_STEP))
        octaves = 2 ** np.log2(pitches / SMALLEST_PITCH).astype(int)
        scores = [
            np.concatenate([[], *(_recurrence(edges, pitches[octaves == each], each) for each in np.unique(octaves))])
            for edges in self._maps
        ]
        square = np.prod(scores, axis=0)
        stretched = np.prod([ndimage.maximum_filter1d(score, 2 * _MOST_STRETCH + 1) for score in scores], axis=0)
        both = square + stretched / 2
        while both.any():
            best = int(both.argmax())
            near = slice(max(best - _MOST_STRETCH, 0), best + _MOST_STRETCH + 1)
            yield self.fitted([pitches[near][score[near].argmax()] for score in scores], (slice(None), slice(None)))
            both[max(best - 2 * _MOST_STRETCH, 0) : best + 2 * _MOST_STRETCH] = 0

    def fitted(self, pitches: list[float], within: tuple[slice, slice]) -> Lattice:
        """The lattice of about these pitches that best fits the long lines in a part of the picture."""
        tried, waves = np.outer(pitches, _PITCH_STEP ** (np.arange(-80, 81) / 4)), []
        for edges, pitch, (along, across) in zip(self._maps, pitches, (within, within[::-1]), strict=True):
            lines = np.zeros(len(edges))
            lines[along] = _lines(edges[along, across], 0.7 * pitch)  # longer than a digit's stroke
            waves.append(partial(_waves, lines, pitch))
        powers = [_power(wave(each)) for wave, each in zip(waves, tried, strict=True)]
        best = [each[power.argmax()] for each, power in zip(tried, powers, strict=True)]
        square = _power(waves[0](tried[0])) / powers[0].max() + _power(waves[1](tried[0])) / powers[1].max()
        if square.max() > _NEARLY_SQUARE:
            best = [tried[0, square.argmax()]] * 2
        starts = [
            -(-np.angle(wave(np.array([it]))[0, 0]) / (2 * np.pi) % 1) * it
            for wave, it in zip(waves, best, strict=True)
        ]
        return Lattice(*map(Spacing, best, starts, self._shape))


def _steps(one: Pixels, other: Pixels) -> NDArray[np.uint8]:
    steps = np.maximum(one, other) - np.minimum(one, other)
    return np.maximum(np.maximum(steps[..., 0], steps[..., 1]), steps[..., 2])


def _lines(edges: NDArray[np.uint8], length: float) -> NDArray[np.float64]:
    """For each row of edges, how much of it lies in lines of this length."""
    step = max(floor(length / 4), 1)
    samples = _STRENGTH[edges[:, ::step]]
    return ndimage.minimum_filter1d(samples, round(length / step) + 1, axis=1, mode="constant").sum(axis=1, dtype=float)


def _recurrence(edges: NDArray[np.uint8], pitches: NDArray[np.float64], scale: int) -> NDArray[np.float64]:
    """By the lines, however faint, and by the strong edges, which are all that is left of a blurred board."""
    likeness = np.zeros(len(edges))
    for profile in (_lines(edges, 6 * scale), edges[:, :: 2 * scale].sum(axis=1, dtype=float)):
        peaks = ndimage.gaussian_filter1d(profile, 0.8 * scale) - ndimage.gaussian_filter1d(profile, 8 * scale)
        peaks = np.sign(peaks) * np.sqrt(abs(peaks))  # or a window's frame would outweigh a small board
        likeness += np.correlate(peaks, peaks, "full")[len(peaks) - 1 :] / (peaks @ peaks + 1e-9)
    lags = np.outer(pitches, np.arange(1, 9) / 2)
    return np.maximum(np.interp(lags, np.arange(len(edges)), likeness, right=0) @ np.tile([-1, 1], 4), 0)


def _waves(lines: NDArray[np.float64], rough: float, pitches: NDArray[np.float64]) -> NDArray[np.complex128]:
    """Three harmonics of the lines that have a neighbour a pitch away. The first peaks amid a gap or two bevels."""
    places, wide = np.arange(1, len(lines) + 1), ndimage.maximum_filter1d(lines, 3 + 2 * int(rough / 20))
    beside = [np.interp(places + way * rough, places, wide, left=0, right=0) for way in (-1, 1)]
    lines = np.minimum(lines, np.maximum(*beside))
    turns = np.exp(2j * np.pi * np.outer(1 / pitches, places[lines > 0]))
    return np.array([power @ lines[lines > 0] for power in (turns, turns * turns, turns * turns * turns)])


def _power(waves: NDArray[np.complex128]) -> NDArray[np.float64]:
    return (abs(waves) ** 2).sum(axis=0) + 1e-9
