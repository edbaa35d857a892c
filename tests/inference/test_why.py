"""Explanations, diagnoses, what-ifs, samples and tables, against brute force."""

import re
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from reference import all_layouts, position_of, reference_cases, small_position
from scipy.stats import chisquare

from msolve import InconsistentPosition, Minefield, Position, analyze
from msolve.board import cells_of, neighbours


class Assignments:
    """Every way to put any number of mines on a small position's hidden cells."""

    def __init__(self, position):
        self.position = position
        hidden = int(position.hidden.sum())
        self.masks = np.zeros((2**hidden, *position.shape), bool)
        self.masks[:, position.hidden] = list(product([False, True], repeat=hidden))

    def fitting(self, clues, total=False, assumed=()):
        masks, position = self.masks, self.position
        for clue in clues:
            around = sum((masks[:, *cell] for cell in neighbours(clue, position.shape)), np.zeros(len(masks), int))
            masks = masks[around == position.clues[clue]]
        for cell in assumed:
            masks = masks[masks[:, *cell]]
        return masks[masks.sum(axis=(1, 2)) == position.mines] if total else masks


def without_each(clues):
    return [[other for other in clues if other != clue] for clue in clues]


def test_explanations_are_sufficient_and_minimal():
    rng = np.random.default_rng(4)
    kinds = Counter()
    for _ in range(300):
        position = small_position(rng, damage=0)
        analysis, assignments = analyze(position), Assignments(position)
        if (uncertain := cells_of(position.hidden & ~analysis.safe_mask)) and rng.random() < 0.3:
            analysis = analysis.what_if(uncertain[0], "mine")
        for cell in analysis.safe | analysis.mines:
            why = analysis.explain(cell)
            assert (why.cell, why.is_mine) == (cell, cell in analysis.mines)

            def proves(clues, total, assumed=analysis.known_mines, why=why, assignments=assignments):
                return (assignments.fitting(clues, total, assumed)[:, *why.cell] == why.is_mine).all()

            assert proves(why.clues, why.needs_total, why.assumed)
            assert not any(proves(fewer, why.needs_total) for fewer in without_each(why.clues))
            assert why.needs_total != proves(cells_of(~position.hidden), False)
            kinds[why.needs_total, min(len(why.clues), 2)] += 1
    assert len(kinds) == 6


def test_diagnoses_are_minimal_clashes_or_the_totals_that_fit():
    rng = np.random.default_rng(5)
    kinds = Counter()
    for _ in range(500):
        position = small_position(rng, damage=1)
        assignments = Assignments(position)
        totals = set(assignments.fitting(cells_of(~position.hidden)).sum(axis=(1, 2)).tolist())
        if position.mines in totals:
            continue
        with pytest.raises(InconsistentPosition) as refusal:
            analyze(position)
        message = str(refusal.value)
        clues = [(int(row), int(col)) for row, col in re.findall(r"\((\d+), (\d+)\)", message)]
        kinds[min(len(clues), 3)] += 1
        if totals:
            ranges = re.findall(r"(\d+)(?: to (\d+))?", message.split("only")[1])
            assert {total for low, high in ranges for total in range(int(low), int(high or low) + 1)} == totals
        else:
            assert len(assignments.fitting(clues)) == 0
            assert all(len(assignments.fitting(fewer)) for fewer in without_each(clues))
    assert len(kinds) == 4


@pytest.mark.parametrize(
    ("rows", "mines", "cell", "sentence"),
    [
        (["1??"], 1, (0, 1), "(0, 1) is a mine because of the 1 at (0, 0)."),
        (["1?1??"], 2, (0, 3), "(0, 3) is safe because of the 1 at (0, 2) and the 1 at (0, 0)."),
        (["?1??"], 1, (0, 3), "(0, 3) is safe because of the 1 at (0, 1), together with the total of 1 mine."),
        (["??"], 2, (0, 0), "(0, 0) is a mine because of the total of 2 mines."),
    ],
)
def test_sentences(rows, mines, cell, sentence):
    assert str(analyze(position_of(rows, mines)).explain(cell)) == sentence


def test_sentences_name_what_was_assumed():
    analysis = analyze(position_of(["?1???"], 2)).what_if((0, 0), "mine")
    assert str(analysis.explain((0, 0))) == "(0, 0) is assumed to be a mine."
    assert str(analysis.explain((0, 2))).endswith("the 1 at (0, 1), given the assumed mine at (0, 0).")


def test_every_safe_cell_of_real_positions_is_explained():
    analyses = [analyze(position) for position, record in reference_cases("hard") if record["kind"] == "deducible"]
    explanations = [analysis.explain(cell) for analysis in analyses for cell in analysis.safe]
    assert {why.needs_total for why in explanations} == {False, True}
    for why in explanations:
        assert why.clues
        assert not any(why.position.hidden[clue] for clue in why.clues)
        assert len(str(why)) < 300


def test_the_total_explains_a_walled_in_cell_on_a_large_board():
    mask = np.random.default_rng(6).random((100, 100)) < 0.2
    mask[:2, :2] = [[False, True], [True, True]]
    field = Minefield(mask)
    clues = np.where(mask, -1, field.clues)
    clues[0, 0] = -1
    why = analyze(Position(clues, field.mines)).explain((0, 0))
    assert (why.is_mine, why.needs_total) == (False, True)
    assert {cell for clue in why.clues for cell in neighbours(clue, mask.shape)} >= set(cells_of(mask))


def test_wrong_flags_are_those_on_safe_cells():
    position = Position([[1, -1, 1, -1, -1, -1]], 2, flags=[(0, 1), (0, 3), (0, 4)])
    assert analyze(position).wrong_flags == {(0, 3)}


@pytest.mark.parametrize("engine", ["sat", "sweep"])
def test_what_ifs_share_out_the_layouts(engine):
    rng = np.random.default_rng(7)
    for position in (small_position(rng, damage=0) for _ in range(40)):
        analysis, fields = analyze(position, engine), all_layouts(position)
        for cell, outcome in product(cells_of(position.hidden)[:2], ["mine", *range(9)]):
            masks = [f.mask for f in fields if ("mine" if f.mask[cell] else f.clues[cell].item()) == outcome]
            if not masks:
                with pytest.raises(InconsistentPosition):
                    analysis.what_if(cell, outcome)
                continue
            after = analysis.what_if(cell, outcome)
            assert (after.engine, after.layouts) == (engine, len(masks))
            hidden = after.position.hidden
            np.testing.assert_allclose(after.probabilities[hidden], np.mean(masks, axis=0)[hidden], atol=1e-9)


def test_what_if_lifts_a_flag_but_not_an_assumed_mine():
    position = Position([[-1, 1, -1]], 1, flags=[(0, 0)])
    assert analyze(position).what_if((0, 0), 0).mines == {(0, 2)}
    with pytest.raises(InconsistentPosition, match="assumed to be a mine"):
        analyze(position, trust_flags=True).what_if((0, 0), 0)


@pytest.mark.parametrize(
    ("rows", "mines"),
    [(["?1?1???1?1??"], 4), (["?????", "?1?2?", "?????"], 3), (["??1??", "1???1", "??1??"], 3), (["1??", "???"], 2)],
)
def test_samples_are_uniform(rows, mines):
    position = position_of(rows, mines)
    fields = all_layouts(position)
    drawn = Counter(analyze(position).sample(3000, seed=0))
    assert set(drawn) == set(fields)
    assert chisquare(list(drawn.values())).pvalue > 0.001


def test_samples_of_hard_positions_fit_and_have_the_right_means():
    for position, _ in [case for case in reference_cases("hard") if case[1]["kind"] == "scattered"][:3]:
        analysis = analyze(position)
        fields = analysis.sample(300, seed=1)
        for field in fields:
            assert field.mines == position.mines
            assert (np.where(field.mask, -1, field.clues) == position.clues)[~position.hidden].all()
        assert np.nanmax(abs(np.mean([field.mask for field in fields], axis=0) - analysis.probabilities)) < 0.13
        assert analysis.sample(2, seed=1) == fields[:2] != analysis.sample(2, seed=2)


def test_the_frame_has_a_row_for_each_cell():
    frame = analyze(Position([[1, -1, 1, -1, -1, -1]], 2, flags=[(0, 3)])).to_frame()
    assert frame.to_csv(index=False).splitlines() == [
        "row,col,clue,flagged,state,probability",
        "0,0,1,False,revealed,",
        "0,1,,False,mine,1.0",
        "0,2,1,False,revealed,",
        "0,3,,True,safe,0.0",
        "0,4,,False,uncertain,0.5",
        "0,5,,False,uncertain,0.5",
    ]


def test_candidates_rank_endgames_by_their_known_win_chance():
    for position, record in reference_cases("endgames")[:10]:
        analysis = analyze(position)
        table = analysis.candidates()
        cells = list(zip(table.row, table.col, strict=True))
        assert set(cells) == set(cells_of(position.hidden)) - analysis.mines
        assert set(cells[: len(record["best_cells"])]) == set(map(tuple, record["best_cells"]))
        assert table.win_chance[0] == pytest.approx(Fraction(record["win_chance"]))


def test_candidates_agree_with_what_ifs():
    analysis = analyze(position_of(["1" + "?" * 8, "?2" + "?" * 7, *["?" * 9] * 7], 10))
    table = analysis.candidates()
    assert table.win_chance.isna().all()
    assert table.safety.round(9).is_monotonic_decreasing
    for candidate in table.iloc[::8].itertuples():
        futures = []
        for clue in range(9):
            with suppress(InconsistentPosition):
                after = analysis.what_if((candidate.row, candidate.col), clue)
                futures.append((after.layouts / analysis.layouts, after))
        assert candidate.safety == pytest.approx(sum(chance for chance, _ in futures))
        assert candidate.progress == pytest.approx(sum(chance for chance, after in futures if after.safe))
        survivals = [chance * (1 - np.nanmin(after.probabilities)) for chance, after in futures]
        assert candidate.next_safety == pytest.approx(sum(survivals))
        assert candidate.dead == (len(futures) == 1)


@pytest.mark.parametrize(("rows", "mines"), [(["00"], 0), (["1?"], 1)])
def test_a_finished_game_has_no_candidates(rows, mines):
    assert analyze(position_of(rows, mines)).candidates().empty
