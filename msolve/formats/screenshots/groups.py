"""The glyphs of a board's tiles, each judged beside the others: a picture draws one thing in one way."""

import numpy as np
from scipy import ndimage

from msolve.formats.screenshots import glyphs
from msolve.formats.screenshots.glyphs import BLANK, CROSSED_OUT, FLAG, OTHER, QUESTION, Floats

_SURE = 0.99
_POOL, _MOST_COMPARED = 8, 1_000  # equal tiles that are averaged, against noise; and those they are chosen from
_HUE = 20**2  # two colours are opposed if the product of their departures from grey is below minus this
_DISSENT = 0.02  # what is left of a chance that other tiles speak against


def glyph_chances(tiles: Floats) -> Floats:
    """For each tile [tile, y, x, channel], the chance of each glyph."""
    chances = glyphs.chances(tiles)
    likeliest = chances[:, BLANK + 1 : OTHER].max(axis=1)
    if (is_sure := likeliest > _SURE).any():
        spreads = glyphs.ink_of(tiles)
        is_shapeless = likeliest < 0.7  # a texture, unlike a digit in a faint colour
        chances[is_shapeless & (spreads < 0.3 * np.quantile(spreads[is_sure], 0.1))] = np.eye(OTHER + 1)[BLANK]
    drawn = np.flatnonzero(chances[:, BLANK] < 0.999)
    for some in np.array_split(drawn, 1 + len(drawn) // _MOST_COMPARED) if len(drawn) > 1 else ():
        chances[some] = _by_ink(tiles[some], _by_equals(tiles[some], chances[some]))
    notes = chances[:, [FLAG, QUESTION]]  # the network has seen them blurred into each other more often than they are
    chances[:, [FLAG, QUESTION]] = notes * np.sqrt(notes / (notes.max(axis=1, keepdims=True) + 1e-9))
    return chances


def _by_equals(tiles: Floats, chances: Floats) -> Floats:
    """Each tile's own chances, weighed with those of the mean of the tiles that equal it but for noise."""
    middles = ndimage.gaussian_filter(tiles, 0.7, axes=(1, 2))[:, 3:-3, 3:-3].reshape(len(tiles), -1)
    squares = np.einsum("ij,ij->i", middles, middles)
    apart = np.sqrt(np.maximum(squares + squares[:, None] - 2 * middles @ middles.T, 0) / middles.shape[1])
    nearest = apart.argsort(axis=1)[:, :_POOL]
    apart = np.take_along_axis(apart, nearest, axis=1)
    spreads = middles.reshape(len(tiles), -1, 3).std(axis=1).mean(axis=1, keepdims=True)
    is_equal = apart < 1 + np.minimum(0.45 * spreads, 2.5 * np.median(apart[:, 1]))
    means = np.einsum("tn,tnyxc->tyxc", is_equal / is_equal.sum(axis=1, keepdims=True), tiles[nearest])
    is_pooled = is_equal.sum(axis=1) > 2
    chances[is_pooled] *= glyphs.chances(means[is_pooled].astype(np.float32)) + _DISSENT
    chances[is_pooled, OTHER] *= _DISSENT  # a pointer or a button is not seen three times
    chances[np.ix_(is_pooled, [QUESTION, CROSSED_OUT])] *= 0.15  # nor, as a rule, are these
    return chances / chances.sum(axis=1, keepdims=True)


def _by_ink(tiles: Floats, chances: Floats) -> Floats:
    """A digit or flag is unlikely in another colour than its usual one. But a plain digit may be dimmed or marked."""
    middles, faces = tiles[:, 4:-4, 4:-4].reshape(len(tiles), -1, 3), glyphs.faces(tiles)
    weights = np.square(middles - faces[:, None]).sum(axis=2) + 1e-6
    inks = np.einsum("ts,tsc->tc", weights / weights.sum(axis=1, keepdims=True), middles)
    hues = inks - inks.mean(axis=1, keepdims=True)
    for glyph in range(1, FLAG + 1):
        if (is_sure := chances[:, glyph] > _SURE).any():
            usual, contrast = np.median(inks[is_sure], axis=0), np.linalg.norm((inks - faces)[is_sure], axis=1).mean()
            is_odd = (np.linalg.norm(inks - usual, axis=1) > 0.8 * contrast) | (hues @ (usual - usual.mean()) < -_HUE)
            is_odd &= ~is_sure | (glyph == FLAG)
            chances[is_odd, OTHER] += chances[is_odd, glyph] * (1 - _DISSENT)
            chances[is_odd, glyph] *= _DISSENT
    return chances
