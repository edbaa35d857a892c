"""What is drawn on a tile, by its shape alone. experiments/fit_glyphs.py fits the small network that tells."""

from functools import cache
from importlib import resources

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, special

Floats = NDArray[np.float32]

SIDE = 20  # of a tile, in samples
BLANK, FLAG, MINE, CROSSED_OUT, CROSS, QUESTION, OTHER = 0, *range(9, 15)  # a digit is its own number
LIGHTNESS = np.array([0.299, 0.587, 0.114], np.float32)
_RIM = 2  # samples on each side that belong to lines and bevels
_OUTER = [0, 1, -2, -1]
_SHAPE_SIDE = 14
_FAINTEST = 10  # the least contrast of anything drawn, of 255
_DEPTH = np.minimum(np.arange(SIDE), np.arange(SIDE)[::-1])
_RING = np.minimum.outer(_DEPTH, _DEPTH)  # of each sample: how far it lies from the tile's edge


def faces(tiles: Floats) -> Floats:
    """The colour behind the glyph of each tile [tile, y, x, channel]."""
    return np.median(tiles[:, (_RING >= _RIM) & (_RING < SIDE // 4)], axis=1)


def ink_of(tiles: Floats) -> Floats:
    """How much the middle of each tile varies."""
    return tiles[:, 6:-6, 6:-6].std(axis=(1, 2)).mean(axis=1)


def chances(tiles: Floats) -> Floats:
    """For each tile, the chance of each glyph."""
    is_drawn = np.ptp(tiles[:, 5:-5, 5:-5], axis=(1, 2)).max(axis=1) > _FAINTEST
    found = np.zeros((len(tiles), OTHER + 1), np.float32)
    found[~is_drawn, BLANK] = 1
    units = features(tiles[is_drawn])
    for layer in _layers()[:-1]:
        units = np.maximum(units @ layer[1:] + layer[0], 0)
    found[is_drawn] = special.softmax(units @ _layers()[-1][1:] + _layers()[-1][0], axis=1)
    return found


def are_plain(tiles: NDArray[np.uint8], last: int = MINE) -> NDArray[np.bool_]:
    """Whether each tile plainly shows one of the glyphs from 1 to `last`."""
    parts = np.array_split(tiles, 1 + len(tiles) // 2_000)  # a whole picture's would take gigabytes
    return np.concatenate([chances(it.astype(np.float32))[:, 1 : last + 1].max(axis=1) > 0.98 for it in parts])


def features(tiles: Floats) -> Floats:
    """The ink that reaches the middle, scaled to fill a square, then its place, size and contrast.

    Ink is what differs from the face. Its lightness, which JPEG keeps sharper, and its colour are given too.
    """
    apart = tiles[:, _RIM:-_RIM, _RIM:-_RIM] - faces(tiles)[:, None, None]
    ink, light = np.sqrt(np.einsum("tyxc,tyxc->tyx", apart, apart) / 3), apart @ LIGHTNESS
    colour = abs(apart[..., 0] - apart[..., 1]) + abs(apart[..., 1] - apart[..., 2])
    light *= np.sign(light[:, 3:-3, 3:-3].sum(axis=(1, 2), keepdims=True))
    for lines in (ink, ink.swapaxes(1, 2)):  # what runs all along the rim is a bevel
        lines[:, _OUTER] = np.maximum(lines[:, _OUTER] - lines[:, _OUTER, 1:-1].min(axis=2, keepdims=True), 0)
    contrasts = abs(np.stack([ink, light])[..., 3:-3, 3:-3]).max(axis=(2, 3)) + 1
    planes = np.clip(np.stack([ink, light, colour / 3]) / contrasts[[0, 1, 0], :, None, None], -1, 1)
    blots, _ = ndimage.label(planes[0] > 0.35, np.pad(np.ones((1, 3, 3)), ((1, 1), (0, 0), (0, 0))))
    is_glyph = np.isin(blots, blots[:, 3:-3, 3:-3]) & (blots > 0)
    spans = np.stack([is_glyph.any(axis=2), is_glyph.any(axis=1)])
    first, last = spans.argmax(axis=2), ink.shape[1] - 1 - spans[..., ::-1].argmax(axis=2)
    middles, sizes = (first + last) / 2, last - first + 1
    places = middles[..., None] + np.linspace(-0.5, 0.5, _SHAPE_SIDE) * (sizes.max(axis=0)[:, None] + 1)
    rows, cols = np.maximum(1 - abs(places[..., None] - np.arange(ink.shape[1])), 0).astype(np.float32)
    shapes = (rows @ planes @ cols.swapaxes(1, 2)).reshape(3, len(ink), _SHAPE_SIDE**2)
    return np.column_stack([*shapes, *(middles / 4 - 2), *(sizes / 8), *np.log(contrasts / 40)]).astype(np.float32)


@cache
def _layers() -> list[Floats]:
    """Each has its biases in the first row."""
    with (resources.files(__package__) / "glyphs.npz").open("rb") as file, np.load(file) as stored:
        return [layer.astype(np.float32) for layer in stored.values()]
