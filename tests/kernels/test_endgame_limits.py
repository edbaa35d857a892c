"""`endgame()` names the limit that it met, and what it says lifts that limit."""

from math import comb

import numpy as np
import pytest

from msolve import BudgetExceeded, Position, analyze


def blank(height, width, mines, **options):
    return analyze(Position(np.full((height, width), -1), mines), **options)


def test_too_many_layouts():
    layouts = comb(12, 3)
    with pytest.raises(BudgetExceeded, match=f"has {layouts} layouts, more than 219; pass max_layouts={layouts}$"):
        blank(3, 4, 3).endgame(layouts - 1)
    assert blank(3, 4, 3).endgame(layouts) == blank(3, 4, 3).endgame()


def test_too_much_work():
    with pytest.raises(BudgetExceeded, match=r"give analyze\(\) a larger budget$"):
        blank(4, 4, 3, budget=100).endgame()
    assert blank(4, 4, 3, budget=1_000_000).endgame().win_chance > 0


@pytest.mark.parametrize(
    ("size", "cause"),
    [
        ((7, 9, 1), "63 cells in play, and no argument lifts"),
        ((6, 6, 9), r"9.41e\+07 layouts, .* only up to 1,000,000"),
    ],
)
def test_limits_that_nothing_lifts(size, cause):
    with pytest.raises(BudgetExceeded, match=cause):
        blank(*size).endgame()
