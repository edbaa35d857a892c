"""A seam is the run of colours across the border of two cells. It keeps clear of glyphs, so a board has few kinds."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from msolve.formats.screenshots.glyphs import Floats
from msolve.formats.screenshots.pixels import Pixels

REACH = 4  # samples on each side of the border
NEAR, MIDDLE, FAR = slice(2, 4), slice(7, 13), slice(13, 15)  # depths in a cell at which seams are taken
NOISE = 2.5  # of 255: a difference of colour that means nothing


def seams_of(tiles: Pixels, depth: slice) -> Floats:
    """Between each tile and the one to its right: [row, col, sample, channel]."""
    sides = tiles[:, :-1, depth, -REACH:], tiles[:, 1:, depth, :REACH]
    return np.concatenate([side.mean(axis=2, dtype=np.float32) for side in sides], axis=2)


def are_known(seams: Floats, known: Floats) -> NDArray[np.bool_]:
    """For each seam, whether a known one is more like it than a plain colour is."""
    return apart(seams, known).min(axis=1) < NOISE + 0.6 * spread(seams)


def are_repeated(seams: Floats) -> NDArray[np.bool_]:
    """Whether each is a clear line, like another one."""
    return spread(seams) > NOISE + 1.5 * np.sort(apart(seams, seams), axis=1)[:, min(len(seams) - 1, 1)]


def apart(some: NDArray[Any], others: NDArray[Any]) -> NDArray[np.float64]:
    """The root mean square of the differences between each two runs of colours [..., sample, channel]."""
    size = 3 * some.shape[-2]
    return cdist(some.reshape(-1, size), others.reshape(-1, size)) / size**0.5


def spread(colours: NDArray[Any]) -> Floats:
    return np.sqrt(colours.var(axis=-2).mean(axis=-1))
