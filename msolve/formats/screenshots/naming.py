"""What each tile of a board stands for: by its glyph, by the ground behind that, and by the rules of the game."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.spatial.distance import cdist

from msolve.board import HIDDEN, count_around
from msolve.formats import symbols
from msolve.formats.screenshots import glyphs
from msolve.formats.screenshots.glyphs import BLANK, CROSS, CROSSED_OUT, FLAG, MINE, OTHER, QUESTION, Floats

Cells = NDArray[np.int8]  # a clue, HIDDEN or symbols.FLAG for each
Mask = NDArray[np.bool_]

_MEANINGS = np.array([*range(9), symbols.FLAG, HIDDEN], np.int8)
_PLAUSIBLE = 0.02  # of the chance of the likeliest meaning
_POOL = 8  # equal tiles that are averaged, against noise
_LEAST_CONTRAST = 4  # between the grounds of hidden and open cells, of 255
_MOST_RIVALS = 150  # other readings that are tried
_AROUND = np.ones((3, 3), bool)


def name_tiles(tiles: Floats, is_open_edge: Mask, has_layout: Callable[[Cells], bool]) -> tuple[Cells, Mask]:
    """The likeliest reading of tiles [row, col, y, x, channel], and the cells that another plausible one changes."""
    shape, tiles = tiles.shape[:2], tiles.reshape(-1, *tiles.shape[2:])
    shapes = _pooled_chances(tiles).reshape(*shape, -1)
    odds, is_unknown = _meanings(shapes, _grounds(tiles).reshape(*shape, -1), is_open_edge)
    cells, is_doubtful = _by_the_rules(odds / odds.max(axis=2, keepdims=True), has_layout)
    return cells, is_doubtful | is_unknown


def _pooled_chances(tiles: Floats) -> Floats:
    """Each tile's own chances, weighed with those of the mean of the tiles that equal it but for noise."""
    chances = glyphs.chances(tiles)
    drawn = np.flatnonzero(chances[:, BLANK] < 1 - _PLAUSIBLE / 10)
    for some in np.array_split(drawn, 1 + len(drawn) // 1_000) if len(drawn) else ():
        middles = ndimage.gaussian_filter(tiles[some], 0.7, axes=(1, 2))[:, 3:-3, 3:-3].reshape(len(some), -1)
        squares = np.einsum("ij,ij->i", middles, middles)
        apart = np.sqrt(np.maximum(squares + squares[:, None] - 2 * middles @ middles.T, 0) / middles.shape[1])
        spreads = middles.reshape(len(some), -1, 3).std(axis=1).mean(axis=1)
        nearest = apart.argsort(axis=1)[:, :_POOL]
        is_equal = np.take_along_axis(apart, nearest, axis=1) < 0.45 * spreads[:, None] + 1
        means = np.einsum("tn,tnyxc->tyxc", is_equal / is_equal.sum(axis=1, keepdims=True), tiles[some][nearest])
        is_pooled = is_equal.sum(axis=1) > 2
        chances[some[is_pooled]] *= glyphs.chances(means[is_pooled].astype(np.float32)) + _PLAUSIBLE
    return chances / chances.sum(axis=1, keepdims=True)


def _grounds(tiles: Floats) -> Floats:
    """The colour of each face, and how much it is raised: lighter at the top and left than at the bottom and right."""
    grey = tiles.mean(axis=3)
    sides = grey[:, :2], grey[:, :, :2].swapaxes(1, 2), grey[:, -2:], grey[:, :, -2:].swapaxes(1, 2)
    top, left, bottom, right = (side[:, :, 5:-5].mean(axis=(1, 2)) for side in sides)
    return np.column_stack([glyphs.faces(tiles) / 3**0.5, np.median([top - bottom, left - right, 0 * top], axis=0) / 2])


def _meanings(shapes: Floats, grounds: Floats, is_open_edge: Mask) -> tuple[Floats, Mask]:
    """The odds of each meaning, and where something unknown is drawn."""
    likeliest = shapes.argmax(axis=2)
    is_blank, clues = likeliest == BLANK, np.where(likeliest < FLAG, likeliest, 0)
    if not clues.any():
        hidden = np.ones(clues.shape)
    else:
        hidden = _hidden_chances(grounds, is_blank, clues, is_open_edge)
    opened = 1 - hidden
    is_lost = ((likeliest == MINE) & (_apart(grounds, is_blank & (hidden > 0.5)) > 3 * _LEAST_CONTRAST)).any()
    flags = shapes[..., FLAG] * (hidden + 0.05) + shapes[..., CROSSED_OUT] + shapes[..., CROSS] * is_lost
    notes = shapes[..., QUESTION] * (hidden + 0.05) + shapes[..., MINE] + shapes[..., CROSS] * (not is_lost)
    digits = shapes[..., 1:FLAG] * (opened[..., None] + 0.01)
    odds = np.dstack([shapes[..., BLANK] * opened, digits, flags, shapes[..., BLANK] * hidden + notes])
    return odds + 1e-12, shapes[..., OTHER] > 0.5


def _hidden_chances(grounds: Floats, is_blank: Mask, clues: NDArray[np.intp], is_open_edge: Mask) -> Floats:
    """For each ground, the chance that it is that of a hidden cell.

    The rules alone would let every blank be hidden. But a zero touches no hidden cell, so blanks that touch are mostly
    of one kind. Those that a clue cannot do without show how hidden cells look, and the digits how open ones do.
    """
    is_digit, is_marked = clues > 0, ~is_blank & (clues == 0)
    from_open = _apart(grounds, is_digit, share=0.1)
    areas, _ = ndimage.label(is_blank, _AROUND)
    is_needed = ndimage.binary_dilation(is_marked, _AROUND) & is_blank
    is_example = np.zeros_like(is_blank)
    for row, col in np.argwhere((clues > count_around(is_marked)) & ~is_open_edge):
        around = slice(max(row - 1, 0), row + 2), slice(max(col - 1, 0), col + 2)
        need, near = clues[row, col] - is_marked[around].sum(), areas[around]
        is_needed[around] |= (near > 0) & ((near[..., None] != near[near > 0]).sum(axis=2) < need)
        unlike = np.where(near > 0, from_open[around], -1)
        is_example[around] |= (near > 0) & (unlike >= np.sort(unlike, axis=None)[-min(need, unlike.size)])
    is_needed = np.isin(areas, areas[is_needed])
    is_example = is_example & is_needed if (is_example & is_needed).any() else is_example | is_needed | is_marked
    contrast = np.median(from_open[is_example]) if is_example.any() else 0
    if contrast < _LEAST_CONTRAST:
        return np.full(clues.shape, 0.5, np.float32)
    is_hidden = (is_needed | is_example) & (from_open > 0.6 * contrast)
    from_hidden = np.where(is_needed, np.maximum(contrast - from_open, 0), _apart(grounds, is_hidden))
    lean = (from_open - from_hidden) / (from_open + from_hidden + 1e-6)
    return 1 / (1 + np.exp(-20 * lean))


def _apart(grounds: Floats, among: Mask, share: float = 0) -> Floats:
    """How far each ground is from those `among` them, but for the nearest `share`, which may be misread."""
    known = grounds[among][:: 1 + among.sum() // 200]
    if not len(known):
        return np.full(among.shape, 255, np.float32)
    distances = cdist(grounds.reshape(among.size, -1), known)
    return np.quantile(distances, share, axis=1, method="lower").reshape(among.shape)


def _by_the_rules(odds: Floats, has_layout: Callable[[Cells], bool]) -> tuple[Cells, Mask]:
    """Rival readings change one doubtful cell, or all with the same doubt. Only those with a layout count."""
    cells, rivals = _MEANINGS[odds.argmax(axis=2)], []
    is_plausible = (odds > _PLAUSIBLE) & (odds < 1)
    for meaning, where in zip(_MEANINGS, np.moveaxis(is_plausible, 2, 0), strict=True):
        rivals += [np.where(where & (cells == usual), meaning, cells) for usual in np.unique(cells[where])]
        for place in np.flatnonzero(where)[:_MOST_RIVALS]:
            rivals.append(cells.copy())
            rivals[-1].flat[place] = meaning
    if len(rivals) > _MOST_RIVALS:
        return cells, is_plausible.any(axis=2)
    fitting = [reading for reading in (cells, *rivals) if has_layout(reading)] or [cells]
    return fitting[0], np.ptp(fitting, axis=0) > 0
