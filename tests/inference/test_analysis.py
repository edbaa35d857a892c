"""Both engines against the reference positions, brute force and each other."""

import itertools
import math
import pickle
import re
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from commands import python
from pysat.formula import CNF
from pysat.solvers import Glucose4
from reference import all_layouts, position_of, reference_cases, reference_chances, small_position

from msolve import BudgetExceeded, InconsistentPosition, Minefield, MsolveError, Position, analyze
from msolve.board import cells_of

both_engines = pytest.mark.parametrize("engine", ["sat", "sweep"])


def scattered(rng, shape, density, shown):
    field = Minefield(rng.random(shape) < density)
    return Position(np.where((rng.random(shape) < shown) & ~field.mask, field.clues, -1), field.mines)


def lattice(side, mines):
    shown = np.zeros((side, side), bool)
    shown[1::2, 1::2] = True
    mask = np.zeros_like(shown)
    mask.flat[np.random.default_rng(0).choice(np.flatnonzero(~shown), mines, replace=False)] = True
    return Position(np.where(shown, Minefield(mask).clues, -1), mines)


def check(analysis, chances):
    """The analysis has these exact chances on its hidden cells, and NaN elsewhere."""
    expected = np.full(analysis.position.shape, np.nan)
    for cell, chance in chances.items():
        expected[cell] = chance
    np.testing.assert_allclose(analysis.probabilities, expected, rtol=0, atol=0 if analysis.engine == "sat" else 1e-9)
    assert analysis.safe == {cell for cell, chance in chances.items() if chance == 0}
    assert analysis.mines == {cell for cell, chance in chances.items() if chance == 1}


@both_engines
@pytest.mark.parametrize("name", ["play", "hard", "edge_cases"])
def test_reference_positions(name, engine):
    for position, record in reference_cases(name):
        if record["layouts"] == "0":
            with pytest.raises(InconsistentPosition):
                analyze(position, engine)
            continue
        analysis, chances = analyze(position, engine), reference_chances(record)
        check(analysis, chances)
        if engine == "sat":
            assert analysis.layouts == int(record["layouts"])
            assert {cell: analysis.exact(cell) for cell in chances} == chances


@both_engines
def test_brute_force_with_and_without_trusted_flags(engine):
    rng = np.random.default_rng(1)
    impossible = 0
    for _ in range(400):
        bare = small_position(rng)
        position = Position(bare.clues, bare.mines, cells_of(bare.hidden & (rng.random(bare.shape) < 0.15)))
        unflagged = [field.mask for field in all_layouts(position)]
        for trust in (False, True):
            masks = [mask for mask in unflagged if not trust or all(mask[flag] for flag in position.flags)]
            if not masks:
                impossible += 1
                with pytest.raises(InconsistentPosition):
                    analyze(position, engine, trust_flags=trust)
                continue
            analysis, mined = analyze(position, engine, trust_flags=trust), np.sum(masks, axis=0)
            check(analysis, {cell: Fraction(int(mined[cell]), len(masks)) for cell in cells_of(position.hidden)})
            assert analysis.layouts == len(masks)
    assert 100 < impossible < 500


def test_engines_agree_on_scattered_clues_and_odd_totals():
    rng = np.random.default_rng(2)
    refused = 0
    for _ in range(150):
        position = scattered(rng, rng.integers(3, 20, 2), rng.uniform(0.1, 0.5), rng.uniform(0.1, 0.7))
        position = Position(position.clues, max(position.mines + int(rng.integers(-8, 9)), 0))
        try:
            exact = analyze(position)
        except InconsistentPosition:
            refused += 1
            with pytest.raises(InconsistentPosition):
                analyze(position, "sweep")
        else:
            check(analyze(position, "sweep"), {cell: exact.exact(cell) for cell in cells_of(position.hidden)})
    assert 10 < refused < 100


@both_engines
def test_a_large_board_against_a_closed_form(engine):
    # Each of 100 pairs of diagonal 1s shares two cells: one mine there, or one on each clue's own six cells.
    clues, mines, pairs = np.full((256, 256), -1), 13_000, 100
    for row, col in itertools.product(range(5, 105, 10), repeat=2):
        clues[row, col] = clues[row + 1, col + 1] = 1
    clues[200, 200] = 0
    interior = 256 * 256 - pairs * 14 - 9
    binomial = math.comb(interior, mines - pairs)
    weights = []
    for apart in range(pairs + 1):  # the clues stand on two of those cells, which leaves five each
        weights.append(math.comb(pairs, apart) * 25**apart * 2 ** (pairs - apart) * binomial)
        binomial = binomial * (mines - pairs - apart) // (interior - mines + pairs + apart + 1)
    mean_apart = Fraction(sum(apart * weight for apart, weight in enumerate(weights)), sum(weights))

    analysis = analyze(Position(clues, mines), engine)
    assert analysis.probabilities[4, 4] == pytest.approx(mean_apart / pairs / 5, abs=1e-9)
    assert analysis.probabilities[5, 6] == pytest.approx((1 - mean_apart / pairs) / 2, abs=1e-9)
    assert analysis.probabilities[255, 255] == pytest.approx((mines - pairs - mean_apart) / interior, abs=1e-9)
    assert (len(analysis.safe), len(analysis.mines)) == (8, 0)
    assert analysis.layouts == sum(weights)


@pytest.mark.parametrize("shown", [0.03, 0.6])
def test_engines_agree_on_a_large_board(shown):
    position = scattered(np.random.default_rng(3), (256, 256), 0.2, shown)
    exact, swept = analyze(position), analyze(position, "sweep")
    np.testing.assert_allclose(swept.probabilities, exact.probabilities, rtol=0, atol=1e-9)
    assert (swept.safe, swept.mines) == (exact.safe, exact.mines)
    assert np.nansum(exact.probabilities) == pytest.approx(position.mines)


@both_engines
def test_a_long_strip(engine):
    # Beside a row of 1s, the mines are on every third cell, from the first or from the second.
    analysis = analyze(Position([[1] * 512, [-1] * 512], 171), engine)
    np.testing.assert_allclose(analysis.probabilities[1], np.resize([0.5, 0.5, 0], 512), atol=1e-9)
    copy = pickle.loads(pickle.dumps(analysis))
    assert (copy.safe, copy.layouts) == (analysis.safe, 2)
    assert {field.mask[1].argmax() for field in analysis.sample(10, seed=0)} == {0, 1}


@both_engines
def test_the_budget_refuses_and_can_be_raised(engine):
    with pytest.raises(BudgetExceeded):
        analyze(lattice(41, 420), engine, budget=300_000)
    with pytest.raises(BudgetExceeded):
        analyze(lattice(13, 40), engine, budget=10)
    assert np.nansum(analyze(lattice(13, 40), engine).probabilities) == pytest.approx(40)


@both_engines
def test_too_many_mines_is_no_matter_of_budget(engine):
    with pytest.raises(InconsistentPosition, match="total is 2,000, with 1,281 hidden cells"):
        analyze(Position(lattice(41, 420).clues, 2000), engine, budget=50_000)


@both_engines
@pytest.mark.parametrize(
    ("rows", "mines", "reason"),
    [
        (["1?", "??"], 3, "the mine total is 3, but only 1 would fit"),
        (["?1?1???"], 0, "the mine total is 0, but only 1 to 4 would fit"),
        (["??"], 10**30, f"the mine total is {10**30}, but only 0 to 2 would fit"),
        (["00"], 1, "the mine total is 1, but only 0 would fit"),
        (["1?1", "???", "1?1"], 5, "the mine total is 5, but only 1 to 2 would fit"),
        (["100?", "000?"], 1, "the 1 at (0, 0) cannot be satisfied"),
        (["?3?"], 2, "the 3 at (0, 1) cannot be satisfied"),
        (["1?0???1?"], 2, "the 1 at (0, 0) and the 0 at (0, 2) contradict each other"),
        (["???", "?1?", "?6?", "???"], 7, "the 1 at (1, 1) and the 6 at (2, 1) contradict each other"),
    ],
)
def test_an_impossible_position_says_why(rows, mines, reason, engine):
    with pytest.raises(InconsistentPosition) as refusal:
        analyze(position_of(rows, mines), engine)
    assert str(refusal.value) == f"no layout fits: {reason}"


def test_a_clash_names_the_trusted_flags_in_it():
    position = Position([[-1, 1, -1, -1, -1]], 3, [(0, 0), (0, 2), (0, 4)])
    with pytest.raises(InconsistentPosition, match=r"satisfied, given the assumed mines at \(0, 0\) and \(0, 2\)$"):
        analyze(position, trust_flags=True)


def test_a_clash_in_a_large_component_is_found():
    clues = lattice(15, 50).clues.copy()
    clues[7, 7], clues[7, 9] = 7, 1
    with pytest.raises(InconsistentPosition, match=r"the 7 at \(7, 7\).*contradict"):
        analyze(Position(clues, 50))


def models_by_enumeration(dimacs):
    """Mines in each model of a DIMACS text, by another solver and blocking clauses."""
    with Glucose4(bootstrap_with=CNF(from_string=dimacs).clauses) as solver:
        return [[literal for literal in model if literal > 0] for model in solver.enum_models()]


def test_an_independent_count_of_the_exported_formula_agrees():
    positions = [position for position, _ in reference_cases("play")]
    analyses = [analysis for analysis in map(analyze, positions) if sum(analysis.models.values()) < 1000]
    assert len(analyses) > 100
    for analysis in [*analyses[::4], analyses[0].what_if(min(analyses[0].mines), "mine")]:
        dimacs = analysis.to_dimacs()
        models = models_by_enumeration(dimacs)
        assert Counter(map(len, models)) == analysis.models

        interior, left = map(int, re.search(r"C\((\d+), (\d+) - k\)", dimacs).groups())
        weights = [math.comb(interior, left - len(model)) if len(model) <= left else 0 for model in models]
        assert sum(weights) == analysis.layouts
        names = re.findall(r"c variable (\d+) row (\d+) col (\d+)", dimacs)
        assert f"p cnf {len(names)} {len(CNF(from_string=dimacs).clauses)}" in dimacs.splitlines()
        for variable, row, col in (map(int, name) for name in names):
            mined = sum(weight for weight, model in zip(weights, models, strict=True) if variable in model)
            assert analysis.exact((row, col)) == Fraction(mined, analysis.layouts)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda position: analyze("?1?"), "needs a Position"),
        (lambda position: analyze(position, "fast"), "engine must be one of sat, sweep"),
        (lambda position: analyze(position, budget=0), "budget must be at least 1"),
        (lambda position: analyze(position).exact((0, 1)), "already revealed"),
        (lambda position: analyze(position).exact((-1, 0)), "outside the board"),
        (lambda position: analyze(position).explain((0, 0)), "not certain"),
        (lambda position: analyze(position).what_if((0, 0), 9), "from 0 to 8"),
        (lambda position: analyze(position).what_if((0, 0), "flag"), 'other than "mine"'),
        (lambda position: analyze(position).sample(-1), "n must be at least 0"),
    ],
)
def test_bad_arguments(call, cause):
    with pytest.raises(MsolveError, match=cause):
        call(position_of(["?1?"], 1))


@pytest.mark.parametrize(("solver", "presses"), [("minisat22", 1000), ("cadical195", 500), ("glucose4", 200)])
def test_no_ctrl_c_is_lost_or_leaves_the_solver_unusable(solver, presses):
    script = """
import os, random, signal, sys
from reference import reference_cases
from msolve import count
positions = [position for position, _ in reference_cases("play")]
layouts = count(positions[-1]).layouts
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGALRM, lambda *_: os.kill(os.getpid(), signal.SIGINT))
sys.unraisablehook = lambda error: os._exit(1)
random.seed(0)
for _ in range(int(sys.argv[2])):
    try:
        signal.setitimer(signal.ITIMER_REAL, random.uniform(0.0001, 0.002))
        while True:
            count(random.choice(positions), sys.argv[1])
    except KeyboardInterrupt:
        pass
print(count(positions[-1], sys.argv[1]).layouts == layouts)
"""
    assert python("-c", script, solver, presses).text == "True\n"
