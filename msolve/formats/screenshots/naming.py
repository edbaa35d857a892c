"""What each tile of a board stands for: by its glyph, by the ground behind that, and by the rules of the game."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from msolve.board import HIDDEN, Cell, count_around
from msolve.formats.screenshots.glyphs import BLANK, FLAG as FLAG_GLYPH, OTHER, QUESTION, Floats, ink_of
from msolve.formats.screenshots.grounds import Mask, grounds_of, hidden_chances, unlike_the_rest
from msolve.formats.screenshots.groups import glyph_chances
from msolve.formats.symbols import FLAG

Cells = NDArray[np.int8]  # one of _MEANINGS for each
Clash = Callable[[Cells], list[Cell]]  # some cells of a reading that cannot all be right, or none

SHOWN_MINE, WRONG_FLAG = -3, -4  # of a lost game; before it, they were a hidden cell and a flag
_MEANINGS = np.array([*range(9), FLAG, HIDDEN, SHOWN_MINE, WRONG_FLAG], np.int8)
_PLAUSIBLE = 0.02  # of the odds of the likeliest meaning
_MOST_RIVALS = 100  # other readings that are tried


def name_tiles(tiles: Floats, is_at_cut: Mask, clash: Clash) -> tuple[Cells, Mask]:
    """The likeliest reading of tiles [row, col, y, x, channel], and the cells that another plausible one changes."""
    shape, tiles = tiles.shape[:2], tiles.reshape(-1, *tiles.shape[2:])
    glyphs, grounds = glyph_chances(tiles).reshape(*shape, -1), grounds_of(tiles).reshape(*shape, -1)
    hidden, likeliest = hidden_chances(grounds, glyphs, is_at_cut), glyphs.argmax(axis=2)
    odds = _odds(glyphs, hidden)
    cells, is_doubtful = _by_the_rules(odds / odds.max(axis=2, keepdims=True), clash)
    is_doubtful |= (cells > count_around(cells < 0)) & ~is_at_cut  # a clash names only one such clue
    is_doubtful |= np.isin(likeliest, (FLAG_GLYPH, QUESTION)) & (hidden < _PLAUSIBLE / 10)
    is_doubtful |= (cells == FLAG) & (glyphs[..., FLAG_GLYPH] < 0.05)  # only the ground made it one
    is_doubtful |= unlike_the_rest(
        (likeliest == BLANK) & (cells == HIDDEN), cells > 0, grounds, ink_of(tiles).reshape(shape)
    )
    is_doubtful |= (likeliest != BLANK) & (~(cells > 0).any())  # marks without clues may be clues as pictures
    return cells, is_doubtful | (glyphs[..., OTHER] > 0.5)


def _odds(glyphs: Floats, hidden: Floats) -> Floats:
    """Of each meaning. Mines and crosses are rare unless the game is lost, which shows a mine on another ground."""
    blank, *digits, flag, mine, crossed_out, cross, question, _ = np.moveaxis(glyphs, 2, 0)
    is_lost = ((mine > 0.5) & (hidden < 0.9)).any()
    if is_lost:
        notes, wrong_flag = 0.3 * question, 0.05 * crossed_out + 0.2 * cross
    else:
        notes, wrong_flag, mine = 0.3 * question + 0.1 * cross, 0.002 * crossed_out, 0.1 * mine
    opened, marked = [blank * (1 - hidden), *(digit * (1.01 - hidden) for digit in digits)], hidden + 0.1
    return np.dstack([*opened, flag * marked, blank * hidden + notes * marked, mine, wrong_flag]) + 1e-12


def _by_the_rules(odds: Floats, clash: Clash) -> tuple[Cells, Mask]:
    """Rival readings change a cell, a patch, or all cells with one doubt. Only those with a layout count."""
    cells, is_plausible = _MEANINGS[odds.argmax(axis=2)], odds > _PLAUSIBLE
    is_doubtful, readings = is_plausible.sum(axis=2) > 1, {cells.tobytes(): cells}
    if is_plausible.sum() - cells.size <= _MOST_RIVALS:
        for meaning, where in zip(_MEANINGS, np.moveaxis(is_plausible & is_doubtful[..., None], 2, 0), strict=True):
            for sets in (np.arange(cells.size).reshape(cells.shape), ndimage.label(where, np.ones((3, 3)))[0], cells):
                for number in np.unique(sets[where]):
                    rival = np.where(where & (sets == number), meaning, cells)
                    readings[rival.tobytes()] = rival
        fitting = [reading for reading in readings.values() if not clash(reading)]
        if fitting and not ((cells == 0) & (fitting[0] != 0)).any():  # any zeros would fit as hidden cells
            return fitting[0], np.ptp([before_the_loss(reading) for reading in fitting], axis=0) > 0
        for cell in clash(cells):
            is_doubtful[cell] = True
    return cells, is_doubtful


def before_the_loss(cells: Cells) -> Cells:
    return np.select([cells == SHOWN_MINE, cells == WRONG_FLAG], [HIDDEN, FLAG], cells).astype(np.int8)
