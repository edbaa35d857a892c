"""Playouts need no open cell, and the kernels hold no more memory than they use. See also edge_boards.py."""

import sys

import pytest
from commands import python

import msolve


def test_playouts_start_from_a_blank_board():
    blank = msolve.Position.parse("?????????\n" * 9, mines=10)
    advice = msolve.advise(blank, "deep")
    low, high = advice.interval
    played = msolve.simulate(blank, "lookahead", 2_000, start=advice.cell, workers=1, progress=False)
    assert low < played.interval[1]
    assert played.interval[0] < high < low + 0.03


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_advice_and_playouts_on_80_sizes_of_board_stay_under_500_mb():
    code = """if True:
        import itertools, numpy as np, msolve
        for shape in itertools.product(range(5, 13), range(5, 15)):
            clues = np.full(shape, -1)
            clues[0, 0] = 1
            position = msolve.Position(clues, clues.size // 6)
            msolve.advise(position)
            msolve.analyze(position).playouts(games=2, workers=1, progress=False)
        print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
    """
    assert int(python("-c", code).text) < 500_000
