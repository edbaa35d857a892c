"""What each tile of a board stands for: by its glyph, by the ground behind that, and by the rules of the game."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from msolve.board import HIDDEN, Cell
from msolve.formats import symbols
from msolve.formats.screenshots import glyphs
from msolve.formats.screenshots.glyphs import BLANK, OTHER, Floats
from msolve.formats.screenshots.grounds import Mask, grounds_of, hidden_chances

Cells = NDArray[np.int8]  # a clue, HIDDEN or symbols.FLAG for each
Clash = Callable[[Cells], list[Cell]]  # some cells of a reading that cannot all be right

SHOWN_MINE, WRONG_FLAG = -3, -4  # of a lost game; before it, they were a hidden cell and a flag
_MEANINGS = np.array([*range(9), symbols.FLAG, HIDDEN, SHOWN_MINE, WRONG_FLAG], np.int8)
_PLAUSIBLE = 0.02  # of the chance of the likeliest meaning
_POOL = 8  # equal tiles that are averaged, against noise
_LEAST_CONTRAST = 4  # between the grounds of hidden and open cells, of 255
_MOST_RIVALS = 150  # other readings that are tried
_AROUND = np.ones((3, 3), bool)


def name_tiles(tiles: Floats, is_at_cut: Mask, clash: Clash) -> tuple[Cells, Mask]:
    """The likeliest reading of tiles [row, col, y, x, channel], and the cells that another plausible one changes."""
    shape, tiles = tiles.shape[:2], tiles.reshape(-1, *tiles.shape[2:])
    shapes = _pooled_chances(tiles).reshape(*shape, -1)
    odds = _odds(shapes, tiles, is_at_cut)
    cells, is_doubtful = _by_the_rules(odds / odds.max(axis=2, keepdims=True), clash)
    return cells, is_doubtful | (shapes[..., OTHER] > 0.7)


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


def _odds(shapes: Floats, tiles: Floats, is_at_cut: Mask) -> Floats:
    """Of each meaning. Mines and crosses are rare but in a lost game, which shows the fatal mine unlike the rest."""
    grounds = grounds_of(tiles).reshape(*is_at_cut.shape, -1)
    hidden = hidden_chances(grounds, shapes, is_at_cut)
    blank, *digits, flag, mine, crossed_out, cross, question, _ = np.moveaxis(shapes, 2, 0)
    is_lost = ((mine > 0.5) & (hidden < 0.99)).any()
    if not is_lost:
        mine, crossed_out, cross, question = mine * 0.1, crossed_out * 0.01, cross * 0.1, question
    return 1e-12 + np.dstack(
        [
            blank * (1 - hidden),
            *(digit * (1.01 - hidden) for digit in digits),
            flag * (hidden + 0.1),
            blank * hidden + 0.2 * question * (hidden + 0.1) + cross * (not is_lost),
            mine,
            0.2 * (crossed_out + cross * is_lost),
        ]
    )


def _by_the_rules(odds: Floats, clash: Clash) -> tuple[Cells, Mask]:
    """Rival readings change one doubtful cell, or all with the same doubt. Only those with a layout count."""
    cells, rivals = _MEANINGS[odds.argmax(axis=2)], []
    is_plausible = (odds > _PLAUSIBLE) & (odds < 1)
    for meaning, where in zip(_MEANINGS, np.moveaxis(is_plausible, 2, 0), strict=True):
        rivals += [np.where(where & (cells == usual), meaning, cells) for usual in np.unique(cells[where])]
        for place in np.flatnonzero(where)[:_MOST_RIVALS]:
            rivals.append(cells.copy())
            rivals[-1].flat[place] = meaning
    is_doubtful = is_plausible.any(axis=2)
    if len(rivals) <= _MOST_RIVALS:
        if fitting := [_before_the_loss(reading) for reading in (cells, *rivals) if not clash(reading)]:
            return fitting[0], np.ptp(fitting, axis=0) > 0
        is_doubtful[tuple(np.transpose(clash(cells)))] = True
    return _before_the_loss(cells), is_doubtful


def _before_the_loss(cells: Cells) -> Cells:
    return np.select([cells == SHOWN_MINE, cells == WRONG_FLAG], [HIDDEN, symbols.FLAG], cells)
