"""Long, narrow problems and many small parts: their answers, and that their work grows gently."""

import random
from collections import Counter
from fractions import Fraction
from math import comb

import numpy as np
import pandas as pd
import pytest
from commands import python
from reference import ROOT, reference_cases

from msolve import Constraints, InconsistentPosition, Minefield, Position, analyze, count, deduce
from msolve.inference import tallies
from msolve.inference.polynomials import multiplied, sum_out_powers


def chain(size):
    return [((2 * i, 2 * i + 1, 2 * i + 2), 1) for i in range(size)]


def fibonacci(index):
    low, high = 0, 1
    for _ in range(index):
        low, high = high, low + high
    return low


def strip(width, seed):
    """Three rows, with a clue in every other cell of the middle one."""
    is_open = np.zeros((3, width), bool)
    is_open[1, 1::2] = True
    field = Minefield((np.random.default_rng(seed).random(is_open.shape) < 0.3) & ~is_open)
    return Position(np.where(is_open, field.clues, -1), field.mines)


@pytest.mark.quick
def test_a_shuffled_chain_has_fibonacci_counts():
    """The even cells decide the others, and no two of them in a row are mines."""
    size = 3000
    counted = count(Constraints(random.Random(0).sample(chain(size), size)), budget=150 * size)
    assert counted.layouts == fibonacci(size + 3)
    for i in (0, 1, 1234, size):
        assert counted.exact(2 * i) * counted.layouts == fibonacci(i + 1) * fibonacci(size - i + 1)


@pytest.mark.quick
def test_a_ring_has_a_lucas_number_of_layouts():
    size = 1000
    counted = count(Constraints([([cell % (2 * size) for cell in cells], 1) for cells, _ in chain(size)]))
    assert counted.layouts == fibonacci(size - 1) + fibonacci(size + 1)
    assert {counted.exact(2 * i) for i in range(size)} == {Fraction(fibonacci(size - 1), counted.layouts)}


@pytest.mark.quick
@pytest.mark.parametrize("interior", [0, 7])
def test_a_chain_under_a_total_has_binomial_counts(interior):
    """With safe ends, j mines on even cells leave size - j in all."""
    size, mines = 600, 430
    sums = [*chain(size), ([0, 2 * size], 0)]
    counted = count(Constraints(sums, range(-interior, 2 * size + 1), mines), budget=1000 * size)

    def layouts(cells, left):
        return sum(comb(cells, k) * comb(left - k, size - left + k) for k in range(cells + 1))

    assert counted.layouts == layouts(interior, mines)
    assert sum(map(counted.exact, counted.problem.cells)) == mines
    assert all(sum(map(counted.exact, cells)) == need for cells, need in sums)
    assert all(counted.exact(cell) == counted.exact(2 * size - cell) for cell in range(size))
    if interior:
        assert counted.exact(-1) == Fraction(layouts(interior - 1, mines - 1), counted.layouts)


@pytest.mark.quick
def test_a_cell_may_be_in_thousands_of_sums():
    counted = count(Constraints([((0, i, -i), 1) for i in range(1, 2001)]), budget=400_000)
    assert (counted.layouts, counted.exact(0)) == (2**2000 + 1, Fraction(1, 2**2000 + 1))


@pytest.mark.quick
def test_a_thousand_equal_parts_under_one_total():
    """Each part has one model with one mine, and four with two."""
    sums = [([(part, cell) for cell in cells], 1) for part in range(1000) for cells in ("abc", "cde")]
    counted = count(Constraints(sums, mines=1700), budget=40_000)
    assert counted.layouts == comb(1000, 700) * 4**700
    assert counted.exact((5, "c")) == Fraction(3, 10)
    with pytest.raises(InconsistentPosition, match="only 1000 to 2000 would fit"):
        count(Constraints(sums, mines=2001), budget=40_000)


@pytest.mark.quick
@pytest.mark.parametrize("times", [1, 3, 150])
def test_powers_are_summed_out_as_their_product_is(times):
    powers, product = Counter({(1, 4): times, (3, 0, 2): 2 * times, (6, 9, 1, 5): times + 1}), [1]
    for factor in powers.elements():
        product = multiplied(product, factor)
    weights = random.Random(times).choices(range(100), k=len(product) + 4)
    expected = [sum(ways * weights[start + k] for k, ways in enumerate(product)) for start in range(5)]
    assert sum_out_powers(powers, weights, lambda steps: None) == expected


@pytest.mark.quick
def test_deduction_on_a_long_chain_takes_few_questions():
    deduced = deduce(Constraints([*chain(10_000), ((5000, 5001, 5002, "spare"), 1)]), budget=1_000_000)
    assert (deduced.safe, deduced.mines) == ({"spare"}, set())
    assert deduced.stats.solver_calls < 100


@pytest.mark.quick
def test_lists_and_packed_integers_give_the_same_counts_and_samples(monkeypatch):
    def answers(position):
        analysis = analyze(position)
        group_mines = [[sum(it) for it in part.tally.group_mines] for part in analysis._count.parts]
        return analysis.layouts, analysis._count.shares, group_mines, analysis.sample(2, seed=0)

    positions = [strip(301, 0), *(position for position, _ in reference_cases("hard")[::4])]
    packed = list(map(answers, positions))
    monkeypatch.setattr(tallies, "LARGE_COMPONENT", 0)
    monkeypatch.setattr(tallies, "_MOST_PACKED", 0)
    assert list(map(answers, positions)) == packed


def test_the_engines_agree_on_strips_as_long_as_a_board():
    twos = np.full((3, 512), -1)
    twos[1, 1::2] = 2
    for position in (strip(512, 1), Position(twos, 384)):
        analysis = analyze(position, budget=500_000)
        assert analysis.probabilities == pytest.approx(analyze(position, "sweep").probabilities, nan_ok=True)
        for field in analysis.sample(3, seed=0):
            assert field.mines == position.mines
            assert (field.clues == position.clues)[~position.hidden].all()


@pytest.mark.quick
def test_the_benchmark_runs(tmp_path):
    assert python(ROOT / "benchmarks" / "narrow_cost.py", "--size=20", "--rounds=1", "--out=.").text
    assert pd.read_csv(tmp_path / "data" / "narrow_cost.csv").seconds.notna().all()
