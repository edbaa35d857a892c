"""What is drawn on a tile, by its shape alone. experiments/fit_glyphs.py fits the small network that tells."""

from functools import cache
from importlib import resources

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, special

Floats = NDArray[np.float32]

SIDE = 20  # of a tile, in samples
BLANK, FLAG, MINE, CROSSED_OUT, CROSS, QUESTION, OTHER = 0, *range(9, 15)  # a digit is its own number
_RIM = 2  # samples on each side that belong to lines and bevels
_SHAPE_SIDE = 14
_FAINTEST = 7  # the least contrast of anything drawn, of 255
_DEPTH = np.minimum(np.arange(SIDE), np.arange(SIDE)[::-1])
_RING = np.minimum.outer(_DEPTH, _DEPTH)  # of each sample: how far it lies from the tile's edge


def faces(tiles: Floats) -> Floats:
    """The colour behind the glyph of each tile [tile, y, x, channel]."""
    return np.median(tiles[:, (_RING == 3) | ((_RING == 4) & (_DEPTH == _DEPTH[:, None]))], axis=1)


def chances(tiles: Floats) -> Floats:
    """For each tile, the chance of each glyph."""
    ink = ink_of(tiles)
    is_drawn = _contrast(ink) > _FAINTEST
    found = np.zeros((len(tiles), OTHER + 1), np.float32)
    found[~is_drawn, BLANK] = 1
    units = features(ink[is_drawn])
    for layer in _layers()[:-1]:
        units = np.maximum(units @ layer[1:] + layer[0], 0)
    found[is_drawn] = special.softmax(units @ _layers()[-1][1:] + _layers()[-1][0], axis=1)
    return found


def ink_of(tiles: Floats) -> Floats:
    """How far each sample within the rim is from the face, less the lines that run along the rim."""
    apart = tiles[:, _RIM:-_RIM, _RIM:-_RIM] - faces(tiles)[:, None, None]
    ink = np.sqrt(np.einsum("tyxc,tyxc->tyx", apart, apart) / 3)
    outer = [0, 1, -2, -1]
    ink[:, outer] -= ink[:, outer, 1:-1].min(axis=2, keepdims=True)
    ink[:, :, outer] -= ink[:, 1:-1][:, :, outer].min(axis=1, keepdims=True)
    return np.maximum(ink, 0)


def features(ink: Floats) -> Floats:
    """The ink that reaches the middle, scaled to fill a square, then its place, size and contrast."""
    contrast = np.maximum(_contrast(ink), 1)
    ink = np.minimum(ink / contrast[:, None, None], 1)
    blots, _ = ndimage.label(ink > 0.4, np.pad(np.ones((1, 3, 3)), ((1, 1), (0, 0), (0, 0))))
    is_glyph = np.isin(blots, blots[:, 3:-3, 3:-3]) & (blots > 0)
    spans = np.stack([is_glyph.any(axis=2), is_glyph.any(axis=1)])
    first, last = spans.argmax(axis=2), ink.shape[1] - 1 - spans[..., ::-1].argmax(axis=2)
    middles, sizes = (first + last) / 2, last - first + 1
    places = middles[..., None] + np.linspace(-0.5, 0.5, _SHAPE_SIDE) * (sizes.max(axis=0)[:, None] + 1)
    rows, cols = np.maximum(1 - abs(places[..., None] - np.arange(ink.shape[1])), 0).astype(np.float32)
    shapes = (rows @ ink @ cols.swapaxes(1, 2)).reshape(len(ink), _SHAPE_SIDE**2)
    return np.column_stack([shapes, *(middles / 4 - 2), *(sizes / 8), np.log(contrast / 40)]).astype(np.float32)


def _contrast(ink: Floats) -> Floats:
    return ink[:, 3:-3, 3:-3].max(axis=(1, 2))


@cache
def _layers() -> list[Floats]:
    """Each has its biases in the first row."""
    with (resources.files(__package__) / "glyphs.npz").open("rb") as file, np.load(file) as stored:
        return [layer.astype(np.float32) for layer in stored.values()]
