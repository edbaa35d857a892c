"""The picture of a diagnosed move, and the windows that it is cropped to."""

import numpy as np
import pytest
from matplotlib.text import Text

from msolve import Cell, Position
from msolve.lab.gaps.worst import Mistake

ABOUT = {"game": 0, "step": 1, "phase": "early", "kind": "other", "risk": 0.25, "other_risk": 0.25, "cost": 0.1}


def plotted(shape, cell, other, name="idea"):
    clues = np.full(shape, -1)
    clues[1, 1] = 1
    position = Position(clues, (clues.size - 9) // 4 + 1)
    moves = Cell(*cell), Cell(*other)
    return Mistake(
        position=position, cell=moves[0], other=moves[1], interval=(0, 0.2), _names=(name, "best"), **ABOUT
    ).plot()


def labels(ax):
    return tuple([int(label.get_text()) for label in axis.get_ticklabels()] for axis in (ax.yaxis, ax.xaxis))


def symbols_at(ax, cell):
    return {stamps.get_gid() for stamps in ax.collections if list(cell[::-1]) in stamps.get_offsets().tolist()}


@pytest.mark.parametrize(
    ("shape", "cell", "other", "windows"),
    [
        ((16, 30), (7, 20), (9, 21), [(range(4, 13), range(17, 25))]),
        ((16, 30), (0, 29), (1, 28), [(range(7), range(23, 30))]),
        ((16, 30), (15, 20), (5, 8), [(range(2, 9), range(5, 12)), (range(9, 16), range(17, 24))]),
        ((9, 9), (8, 8), (8, 7), [(range(9), range(9))]),
        ((5, 41), (0, 10), (2, 17), [(range(5), range(7, 21))]),
        ((200, 200), (150, 190), (151, 190), [(range(147, 155), range(187, 194))]),
    ],
    ids=["near", "corner", "far", "small", "narrow", "huge"],
)
def test_both_moves_are_shown_with_their_odds_and_true_labels(shape, cell, other, windows):
    ax = plotted(shape, cell, other)
    ax.figure.draw_without_rendering()
    panes = ax.child_axes or [ax]
    assert [labels(pane) for pane in panes] == [(list(rows), list(cols)) for rows, cols in windows]
    for move, mark in ((cell, "clicked"), (other, "alternative")):
        assert [symbols for pane in panes if (symbols := symbols_at(pane, move))] == [{mark, "25%"}]
    for pane in panes:
        assert np.ptp(pane.transData.transform([(0, 0), (1, 1)]), axis=0) == pytest.approx(40)  # pixels a cell


def test_the_key_names_the_strategies_and_a_long_name_stays_on_the_figure():
    ax = plotted((16, 30), (7, 20), (9, 21), name="$1 or $2, " + "weight=0.5, " * 12)
    ax.figure.draw_without_rendering()
    chance, first, second = (text.get_text() for text in ax.artists[0].findobj(Text))
    assert (chance, second) == ("chance of a mine", "move of best")
    assert first.startswith(r"move of \$1 or \$2")
    assert 0 < ax.artists[0].get_window_extent().y0 < ax.title.get_window_extent().y1 < ax.figure.bbox.y1
