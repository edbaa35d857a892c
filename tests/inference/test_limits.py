"""What still works past a budget, and that the cost follows the question."""

import pickle
from math import comb

import numpy as np
import pandas as pd
import pytest
from commands import experiment, python
from reference import ROOT, reference_cases

from msolve import Advice, BudgetExceeded, Position, advise, analyze, deduce, kernels
from msolve.inference import grids
from msolve.inference.answers import deduce_some

WIDE = reference_cases("wide")


def test_candidates_has_nan_where_the_arrays_raise():
    analysis = analyze(WIDE[4][0])
    with pytest.warns(UserWarning, match="NaN for progress, next_safety, dead and fifty_fifty"):
        table = analysis.candidates()
    assert list(table.columns[table.isna().all()]) == ["progress", "next_safety", "dead", "fifty_fifty", "win_chance"]
    assert table.safety.is_monotonic_decreasing
    assert len(table) == analysis.position.hidden.sum() - len(analysis.mines)
    for name in ("progress", "fifty_fifty"):
        with pytest.raises(BudgetExceeded, match="looking ahead"):
            getattr(analysis, name)


@pytest.mark.parametrize("strategy", ["best", "safest", "tu"])
def test_advice_past_the_budget_is_a_deduced_cell(strategy, monkeypatch):
    monkeypatch.setitem(analyze.__kwdefaults__, "budget", 50_000)  # so that the refusal comes at once
    lattice, record = WIDE[8]
    advice = advise(lattice, strategy)
    assert advice == Advice(divmod(record["safe"][0], lattice.width), 0.0)
    assert np.nansum(advice.values) == advice.values[advice.cell] == 1
    twos = np.full((41, 41), -1)
    twos[1::2, 1::2] = 2
    with pytest.raises(BudgetExceeded):
        advise(Position(twos, 420), strategy)


def test_deduction_past_its_own_budget_keeps_what_it_has_proved():
    position = WIDE[9][0]
    assert set() < deduce_some(position, 1).safe < deduce_some(position, 20_000).safe < deduce(position).safe


def test_advice_on_a_safe_cell_looks_for_the_win_chance_only_when_asked(monkeypatch):
    position, searches, solve = Position.parse("01??\n01??\n????", 3), [], kernels.Solver.solve
    monkeypatch.setattr(kernels.Solver, "solve", lambda *it, **more: searches.append(it) or solve(*it, **more))
    advice = advise(position)
    assert (advice.cell, advice.risk, searches) == ((2, 0), 0, [])
    plain = Advice(advice.cell, 0.0, analyze(position).endgame().win_chance)
    assert plain == advice == pickle.loads(pickle.dumps(advice))
    assert (hash(advice), repr(advice)) == (hash(plain), repr(plain))


def test_fifty_fifties_of_a_large_board_fit_a_small_budget():
    clues = np.full((150, 150), -1)
    clues[0, 0] = 1
    chances = analyze(Position(clues, 4500), budget=50_000).fifty_fifty

    def chance(cells, mines):
        return 2 * comb(150 * 150 - 4 - cells, 4499 - mines) / comb(150 * 150 - 4, 4499)

    assert chances[70, 70] == pytest.approx(chance(8, 6))  # a box with its four corners
    assert chances[149, 149] == pytest.approx(chance(4, 3))  # a pair along the edge, with two witnesses


def test_a_proof_reads_only_the_clues_that_it_needs(monkeypatch):
    clues = np.tile([[1, -1, -1], [-1, -1, -1], [-1, -1, -1]], (30, 30))
    clues[0, 0] = 0
    analysis, read = analyze(Position(clues, 899), "sweep"), []
    clues_at = grids.clues_at
    monkeypatch.setattr("msolve.inference.grids.clues_at", lambda at, *rest: read.extend(at) or clues_at(at, *rest))
    assert analysis.explain((1, 1)).clues == ((0, 0),)
    assert len(read) == 8


def test_deduction_stops_as_the_mines_grow_dense(tmp_path):
    experiment("phase_transition --games 3 --largest 16 --workers 1", tmp_path)
    shares = pd.read_csv(tmp_path / "data" / "phase_transition.csv").share_deduced
    assert shares.iloc[0] > 0.9 > 0.5 > shares.iloc[-1]


def test_the_solvers_and_ganak_are_compared(tmp_path):
    pytest.importorskip("pyganak")
    assert python(ROOT / "benchmarks" / "solvers.py", "--positions=1", "--seconds=0.1", "--out=.").text
    table = pd.read_csv(tmp_path / "data" / "solvers.csv")
    assert {"ganak", "cadical195"} < set(table.counter)
    assert table.counted.any()
