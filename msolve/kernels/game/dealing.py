"""The frozen dealing scheme: game i of seed s is the same board everywhere, in every release.

docs/how-it-works.md states it.
"""

import numpy as np

from msolve.board import Cell, Rules

from ..compiler.jit import entry
from ..compiler.structs import Array
from ..streams import BOARD_STREAM, START_STREAM, draw_below, open_stream

_PROTECTED_RADIUS = {"any": -1, "safe": 0, "opening": 1}


@entry
def draw_start(seed: int, game: int, cells: int) -> int:
    """A uniform cell number, for games whose start is dealt too."""
    return draw_below(open_stream(seed, game, START_STREAM), cells)[1]


@entry
def _shuffle_mines(order: Array, width: int, mines: int, row: int, col: int, radius: int, seed: int, game: int) -> None:
    """Leave the mines' cell numbers in `order[:mines]`: the first unprotected cells of a Fisher-Yates shuffle."""
    state, placed = open_stream(seed, game, BOARD_STREAM), 0
    for index in range(len(order)):
        if placed == mines:
            return
        state, ahead = draw_below(state, len(order) - index)
        cell = order[index + ahead]
        order[index + ahead] = order[index]
        if max(abs(cell // width - row), abs(cell % width - col)) > radius:
            order[placed] = cell
            placed += 1


def deal_mines(rules: Rules, start: Cell, seed: int, game: int) -> Array:
    """Where the mines of a game lie, each as row * width + col."""
    order = np.arange(rules.width * rules.height)
    _shuffle_mines(order, rules.width, rules.mines, *start, _PROTECTED_RADIUS[rules.first_click], seed, game)
    return order[: rules.mines]
