"""The narrow search against the exact endgame."""

from functools import cache

import numpy as np
from reference import reference_cases

import msolve
from msolve import kernels
from msolve.strategies.builtin.lookahead import LookaheadGuesser


@cache
def endgames():
    """Each with the exact win chance after every cell."""
    positions = [position for position, _ in reference_cases("endgames")]
    return [(position, msolve.analyze(position).win_chances) for position in positions]


def regrets(**parameters):
    strategy = msolve.strategy("best", endgame_layouts=0, learned=0, **parameters)
    return np.array(
        [np.nanmax(values) - values[msolve.advise(position, strategy).cell] for position, values in endgames()]
    )


def test_at_full_width_it_picks_the_best_of_its_rivals():
    strategy = msolve.strategy("best", endgame_layouts=0, learned=0, narrow_width=62, narrow_rivals=4)
    changed = 0
    for position, values in endgames():
        plain = LookaheadGuesser(msolve.strategy(strategy, narrow_layouts=0), position.shape).searcher
        rivals = plain.guess(kernels.Solver.of(position)).rivals["square"][:4]
        searcher = LookaheadGuesser(strategy, position.shape).searcher
        choice = searcher.guess(kernels.Solver.of(position))
        if len(rivals) and set(rivals) <= set(searcher.search.endgame.squares()):  # none lies in a sealed region
            cells = [kernels.cell_of(square, position.width) for square in rivals]
            assert choice.cell == max(cells, key=lambda cell: values[cell])
            assert sorted(choice.rivals["square"][:4]) == sorted(rivals)
            changed += choice.cell != cells[0]
    assert changed > 3


def test_it_gives_away_less_than_the_lookahead():
    assert regrets().sum() < regrets(narrow_layouts=0).sum() / 2


def test_without_work_the_lookahead_decides():
    np.testing.assert_array_equal(regrets(narrow_work=0), regrets(narrow_layouts=0))
