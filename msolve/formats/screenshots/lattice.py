"""The evenly spaced lines on which the cells of a picture may lie."""

from collections.abc import Iterator, Sequence
from math import ceil, floor, prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from msolve.formats.screenshots.glyphs import SIDE
from msolve.formats.screenshots.pixels import Pixels

Profile = NDArray[np.float64]  # a number for each pixel or cell along a side, or for each pitch

_SMALLEST_PITCH = 10.5
_MOST_CELLS = 65_000  # in the whole picture; a 4K screen holds 57,600 of 12 pixels
_PITCH_STEP = 1.002
_MOST_STRETCH = 20  # in such steps: how far each side of a cell may be from a square's
_NEARLY_SQUARE = 0.8  # how well square cells must fit, beside the best of each side alone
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
    def seen(self) -> Profile:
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
        samples = padded.resize((cols.cells * SIDE, rows.cells * SIDE), Image.Resampling.BICUBIC, box, reducing_gap=2)
        return np.asarray(samples).reshape(rows.cells, SIDE, cols.cells, SIDE, 3).swapaxes(1, 2)

    def centred(self, tiles: Pixels) -> "Lattice":
        """Moved so that the glyphs of these tiles, which are what differs between them, lie in the middle."""
        variety, turns = tiles.var(axis=(0, 1)).sum(axis=2), np.exp(2j * np.pi * (np.arange(SIDE) + 0.5) / SIDE)
        shifts = np.angle(-np.array([variety.sum(axis=1), variety.sum(axis=0)]) @ turns) / (2 * np.pi)
        return Lattice(
            *(side._replace(start=-(-side.at(by) % side.pitch)) for side, by in zip(self, shifts, strict=True))
        )


class Edges:
    """How sharply the colour changes from each row of pixels to the next, and from each column to the next."""

    def __init__(self, pixels: Pixels) -> None:
        self._shape = pixels.shape[:2]
        self._maps = _steps(pixels[1:], pixels[:-1]), _steps(pixels[:, 1:], pixels[:, :-1]).T

    def erase(self, rows: slice, cols: slice) -> None:
        self._maps[0][rows, cols] = self._maps[1][cols, rows] = 0

    def lattices(self) -> Iterator[Lattice]:
        """The likeliest first. The edges of a lattice recur after whole pitches, and not halfway between."""
        longest = min(self._shape) / 2
        shortest = max(_SMALLEST_PITCH, (prod(self._shape) / _MOST_CELLS) ** 0.5)
        pitches = shortest * _PITCH_STEP ** np.arange(np.log(longest / shortest) / np.log(_PITCH_STEP))
        octaves = 2 ** np.log2(pitches / _SMALLEST_PITCH).astype(int)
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

    def fitted(self, pitches: Sequence[float], within: tuple[slice, slice]) -> Lattice:
        """The lattice of about these pitches that best fits a part of the picture. Only long lines give its phase."""
        profiles = []
        for edges, pitch, (along, across) in zip(self._maps, pitches, (within, within[::-1]), strict=True):
            lines, strong = np.zeros((2, len(edges)))
            lines[along] = _lines(edges[along, across], 0.7 * pitch)  # longer than a digit's stroke
            strong[along] = edges[along, across][:, ::2].sum(axis=1)
            profiles.append([_recurring(profile, pitch) for profile in (lines, strong)])
        tried = np.outer(pitches, _PITCH_STEP ** (np.arange(-60, 61) / 3))
        fits = [_fit(side, each) for side, each in zip(profiles, tried, strict=True)]
        best = [each[fit.argmax()] for each, fit in zip(tried, fits, strict=True)]
        square = fits[0] + _fit(profiles[1], tried[0])
        if square.max() > _NEARLY_SQUARE * (fits[0].max() + fits[1].max()):
            best = [tried[0, square.argmax()]] * 2
        # The first harmonic peaks amid a gap, or between two bevels.
        phases = [np.angle(_turns(lines, pitch) @ lines) for (lines, _), pitch in zip(profiles, best, strict=True)]
        starts = [-(-phase / (2 * np.pi) % 1) * pitch for phase, pitch in zip(phases, best, strict=True)]
        return Lattice(*map(Spacing, best, starts, self._shape))


def _steps(one: Pixels, other: Pixels) -> NDArray[np.uint8]:
    steps = np.maximum(one, other) - np.minimum(one, other)
    return np.maximum(np.maximum(steps[..., 0], steps[..., 1]), steps[..., 2])


def _lines(edges: NDArray[np.uint8], length: float) -> Profile:
    """For each row of edges, how much of it lies in lines of this length."""
    step = max(floor(length / 4), 1)
    samples = _STRENGTH[edges[:, ::step]]
    return ndimage.minimum_filter1d(samples, round(length / step) + 1, axis=1, mode="constant").sum(axis=1, dtype=float)


def _recurrence(edges: NDArray[np.uint8], pitches: Profile, scale: int) -> Profile:
    """By the lines, however faint, and by the strong edges, which are all that is left of a blurred board."""
    likeness = np.zeros(len(edges))
    for profile in (_lines(edges, 6 * scale), edges[:, :: 2 * scale].sum(axis=1, dtype=float)):
        peaks = ndimage.gaussian_filter1d(profile, 0.8 * scale) - ndimage.gaussian_filter1d(profile, 8 * scale)
        peaks = np.sign(peaks) * np.sqrt(abs(peaks))  # or a window's frame would outweigh a small board
        likeness += np.correlate(peaks, peaks, "full")[len(peaks) - 1 :] / (peaks @ peaks + 1e-9)
    lags = np.outer(pitches, np.arange(1, 9) / 2)
    return np.maximum(np.interp(lags, np.arange(len(edges)), likeness, right=0) @ np.tile([-1, 1], 4), 0)


def _recurring(profile: Profile, pitch: float) -> Profile:
    """What has its like a pitch away."""
    places, wide = np.arange(len(profile)), ndimage.maximum_filter1d(profile, 3 + 2 * int(pitch / 20))
    beside = [np.interp(places + way * pitch, places, wide, left=0, right=0) for way in (-1, 1)]
    return np.minimum(profile, np.maximum(*beside))


def _fit(profiles: Sequence[Profile], pitches: Profile) -> Profile:
    """For each pitch, the share of the profiles' variation that its first three harmonics hold."""
    peaks = np.array([it - ndimage.uniform_filter1d(it, round(pitches.mean())) for it in profiles])
    peaks /= np.linalg.norm(peaks, axis=1, keepdims=True) + 1e-9
    turns = _turns(peaks[0], pitches)
    return np.sum([abs(wave @ peaks.T) ** 2 for wave in (turns, turns * turns, turns * turns * turns)], axis=(0, 2))


def _turns(profile: Profile, pitches: float | Profile) -> NDArray[np.complex128]:
    return np.exp(2j * np.pi * np.multiply.outer(1 / pitches, np.arange(1, len(profile) + 1)))
