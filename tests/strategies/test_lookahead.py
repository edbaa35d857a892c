"""Lookahead features against the sat engine and brute force; endgames against published and brute-force values."""

from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from reference import all_layouts, position_of, reference_cases, small_position
from scipy.stats import entropy

import msolve
from msolve import InconsistentPosition, Position
from msolve.board import cells_of, neighbours


def features_by_sat(analysis, cell):
    chances, next_safety, progress = np.zeros(9), 0.0, 0.0
    for clue in range(9):
        try:
            after = analysis.what_if(cell, clue)
        except InconsistentPosition:
            continue
        chances[clue] = Fraction(after.layouts, analysis.layouts)
        free = bool(after.safe) or not (after.position.hidden & ~after.mine_mask).any()
        next_safety += chances[clue] * (1 if free else 1 - np.nanmin(after.probabilities))
        progress += chances[clue] * free
    return chances, next_safety, progress


def check_features(position, cells):
    analysis = msolve.analyze(position)
    for cell in cells:
        chances, next_safety, progress = features_by_sat(analysis, cell)
        assert analysis.clue_chances[cell] == pytest.approx(chances, abs=1e-9)
        assert analysis.next_safety[cell] == pytest.approx(next_safety, abs=1e-9)
        assert analysis.progress[cell] == pytest.approx(progress, abs=1e-9)
        assert analysis.dead[cell] == (np.count_nonzero(chances) == 1)
        assert analysis.entropy[cell] == pytest.approx(entropy(chances, base=2) if chances.any() else 0, abs=1e-9)
    assert np.isnan([analysis.progress[~position.hidden], analysis.entropy[~position.hidden]]).all()


def test_features_of_small_positions_agree_with_sat():
    rng = np.random.default_rng(1)
    for _ in range(80):
        position = small_position(rng, damage=0)
        check_features(position, cells_of(position.hidden))


def test_features_of_expert_positions_agree_with_sat():
    rng = np.random.default_rng(2)
    for position, _ in reference_cases("play")[::15] + reference_cases("hard")[:3]:
        risks = msolve.analyze(position).probabilities
        cells = cells_of(risks < 1)
        check_features(position, [cells[index] for index in rng.integers(len(cells), size=6)])


def is_coin_flip(field, shape):
    """Whether swapping mines and safe cells within `shape` changes no clue outside it."""
    if 2 * sum(field.mask[cell] for cell in shape) != len(shape):
        return False
    if len(shape) == 4 and field.mask[shape[0]] != field.mask[shape[3]]:
        return False
    mask = field.mask.copy()
    for cell in shape:
        mask[cell] = not mask[cell]
    outside = {near for cell in shape for near in neighbours(cell, mask.shape)} - set(shape)
    swapped = msolve.Minefield(mask)
    return all(mask[cell] or swapped.clues[cell] == field.clues[cell] for cell in outside)


def test_fifty_fifty_agrees_with_brute_force():
    rng, seen = np.random.default_rng(3), 0
    for _ in range(80):
        position = small_position(rng, damage=0)
        layouts, hidden = all_layouts(position), set(cells_of(position.hidden))
        expected = np.where(position.hidden, 0.0, np.nan)
        for row, col in hidden:
            box = [(row, col), (row, col + 1), (row + 1, col), (row + 1, col + 1)]
            for shape in (box[:2], box[::2], box):
                if hidden.issuperset(shape):
                    chance = np.mean([is_coin_flip(field, shape) for field in layouts])
                    for cell in shape:
                        expected[cell] = max(expected[cell], chance)
        seen += np.nansum(expected) > 0
        np.testing.assert_allclose(msolve.analyze(position).fifty_fifty, expected, atol=1e-9)
    assert seen > 10


def perfect_wins(position):
    """For each hidden cell, the layouts won after opening it, by trying every order of clicks."""
    fields, cells = all_layouts(position), cells_of(position.hidden)

    def after(indices, opened, cell):
        shown = {}
        for index in indices:
            if not fields[index].mask[cell]:
                shown.setdefault(fields[index].clues[cell], []).append(index)
        return sum(best(tuple(part), opened | {cell}) for part in shown.values())

    @cache
    def best(indices, opened):
        return 1 if len(indices) == 1 else max(after(indices, opened, cell) for cell in cells if cell not in opened)

    return {cell: Fraction(after(range(len(fields)), frozenset(), cell), len(fields)) for cell in cells}


def test_endgame_values_agree_with_brute_force():
    rng, checked = np.random.default_rng(4), 0
    while checked < 120:
        position = small_position(rng, damage=0)
        if position.mines < position.hidden.sum() <= 9:
            checked += 1
            values = perfect_wins(position)
            assert msolve.analyze(position).endgame().values == values
            advice = msolve.advise(position, "best")
            assert advice.win_chance == values[advice.cell] == max(values.values())


def test_reference_endgames():
    for position, record in reference_cases("endgames"):
        best_cells = sorted(map(tuple, record["best_cells"]))
        advice, endgame = msolve.advise(position, "best"), msolve.analyze(position).endgame()
        assert advice.win_chance == endgame.win_chance == Fraction(record["win_chance"])
        assert advice.cell in best_cells
        assert endgame.best_cells == best_cells


def test_published_optima():
    """Both from codegolf.stackexchange.com question 34276."""
    position = position_of(["?????", "?1???", "?3???", "?????"], 5)
    assert msolve.advise(position, "best").win_chance == Fraction(285, 360)
    untouched = msolve.analyze(Position(np.full((4, 4), -1), 4))
    assert untouched.endgame().win_chance == Fraction(961, 1820)
    assert np.nanmax(untouched.win_chances) == 961 / 1820


def test_sealed_regions_are_solved_apart():
    """2**20 layouts in all, but each pair stands alone."""
    mask = np.zeros((3, 81), bool)
    mask[:2, ::4] = mask[:2, 3::4] = mask[0, 1::4] = True
    field = msolve.Minefield(mask)
    hidden = mask.copy()
    hidden[0] = True
    position = Position(np.where(hidden, -1, field.clues), field.mines)
    assert msolve.analyze(position).layouts == 2**20
    assert msolve.advise(position, "best").win_chance == Fraction(1, 2**20)


def test_a_large_position_is_not_passed_off_as_solved():
    position = Position(np.full((16, 30), -1), 99)
    analysis = msolve.analyze(position)
    assert analysis.win_chances is None
    assert msolve.advise(position, "best").win_chance is None
    with pytest.raises(msolve.BudgetExceeded, match="480 cells in play"):
        analysis.endgame()
