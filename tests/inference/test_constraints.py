"""`Constraints`, `count` and `deduce` against brute force and the reference positions."""

import pickle
import random
import re
from fractions import Fraction
from math import comb

import pytest
from reference import assignments, random_constraints, reference_cases

from msolve import BudgetExceeded, Constraints, InconsistentPosition, MsolveError, Position, analyze, count, deduce
from msolve.inference.solvers import SOLVERS

pytestmark = pytest.mark.quick

WIDE = reference_cases("wide")


def certain(layouts, cells):
    """The safe cells and the mines."""
    return set(cells).difference(*layouts), set(cells).intersection(*layouts)


def check_proof(problem, why):
    def proves(clues, needs_total):
        fitting = assignments([problem.sums[it] for it in clues], problem.cells, problem.mines if needs_total else None)
        return all((why.cell in mined) == why.is_mine for mined in fitting)

    assert proves(why.clues, why.needs_total)
    assert not any(proves(set(why.clues) - {spared}, why.needs_total) for spared in why.clues)
    assert why.needs_total != proves(range(len(problem.sums)), False)


def check_clash(problem, error):
    def allowed(clues):
        return assignments([problem.sums[clue] for clue in clues], problem.cells)

    assert not allowed(error.clues)
    assert all(allowed(set(error.clues) - {spared}) for spared in error.clues)
    assert [int(clue) for clue in re.findall(r"sum (\d)", str(error))] == list(error.clues)


def test_counts_deductions_proofs_and_clashes_against_brute_force():
    rng, seen = random.Random(15), set()
    for _ in range(300):
        problem = random_constraints(rng)
        free, layouts = (assignments(problem.sums, problem.cells, mines) for mines in (None, problem.mines))
        seen.add((bool(free), bool(layouts)))
        for answer, fitting in ((deduce, free), (count, layouts)):
            if fitting:
                found = answer(problem)
                assert (found.safe, found.mines) == certain(fitting, problem.cells)
                for cell in sorted(found.safe | found.mines, key=repr)[:2]:
                    check_proof(problem, found.explain(cell))
                continue
            with pytest.raises(InconsistentPosition, match="total" if free else "contradict") as caught:
                answer(problem)
            if not free:
                check_clash(problem, caught.value)
        if layouts:
            assert found.layouts == len(layouts)
            for cell in problem.cells:
                assert found.exact(cell) == Fraction(sum(cell in mined for mined in layouts), len(layouts))
    assert len(seen) == 3


def test_sums_and_groups_far_wider_than_a_clue():
    counted = count(Constraints([(range(40), 38), (range(38, 60), 1)]))
    assert counted.layouts == 20 + 2 * 38  # cells 38 and 39 hold no mine, or one
    assert counted.exact(0) == Fraction(20 + 2 * 37, 96)
    assert count(Constraints([(range(300), 1)], range(400), 2)).exact(7) == Fraction(1, 300)
    assert count(Constraints([(range(18), 9)])).layouts == comb(18, 9)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (([(["a", "b"], 3)],), "sum 0, of 2 cells, must be from 0 to 2, not 3"),
        (([(["a"], 1), (["a"], -1)],), "sum 1, of 1 cell, must be from 0 to 1"),
        (([(["a"], 0.5)],), "whole number"),
        (([(["a", "z"], 1)], "ab"), "sum 0 names 'z', which is not among the cells"),
        (([(["a", "a"], 1)],), "'a' is repeated in the cells of sum 0"),
        (([], "aba"), "'a' is repeated in cells"),
        (([([[0, 1]], 1)],), "hashable"),
        (([("x1", 1)],), "one label or several"),
        (([["a", "b", 1]],), "must be a pair"),
        (([({"a": 2, "b": 1}, 2)],), "no coefficients"),
        (([(7, 1)],), "must be a list"),
        ((None,), "sums must be a list"),
        (([], "a", -1), "mines must be at least 0"),
        (([(range(19), 9)],), "too wide"),
        (([(range(200_000), 100_000)],), "too wide"),
    ],
)
def test_refusals_name_their_cause(arguments, cause):
    with pytest.raises(MsolveError, match=re.escape(cause)):
        Constraints(*arguments)


def test_it_is_a_value_and_answers_speak_of_its_labels():
    problem = Constraints([(["a", "b"], 1), (["b", "c"], 1), (iter("abcd"), 1)], cells="abcde", mines=2)
    counted = pickle.loads(pickle.dumps(count(problem)))
    assert {counted.problem, Constraints(problem.sums, problem.cells, 2)} == {problem}
    assert problem != Constraints(problem.sums, problem.cells)
    assert str(counted.explain("d")) == "d is safe because of sum 0 (a + b = 1) and sum 2 (a + b + c + d = 1)."
    assert str(counted.explain("e")).endswith("together with the total of 2 mines.")
    assert counted._repr_png_() is problem._repr_png_() is counted.explain("e")._repr_png_() is None
    for call, cause in [
        (lambda: counted.exact("z"), "no cell 'z'"),
        (lambda: counted.exact((["a"],)), "no cell"),
        (lambda: deduce(problem).explain("e"), "e is not settled by the clues alone"),
        (lambda: analyze(problem), "msolve.count"),
        (counted.plot, "no grid"),
        (lambda: count("?1?"), "needs Constraints or a Position"),
    ]:
        with pytest.raises(MsolveError, match=cause):
            call()
    with pytest.raises(AttributeError):
        problem.mines = 3


def test_a_position_and_its_sums_count_alike():
    for position, record in reference_cases("hard")[:12]:
        problem = position.constraints()
        counted, analysis = count(Constraints(problem.sums, problem.cells, problem.mines)), analyze(position)
        assert counted.layouts == int(record["layouts"])
        assert (counted.safe, counted.mines) == (analysis.safe, analysis.mines)


def test_trusted_flags_are_sums_of_their_own():
    position = Position.parse("F1??", mines=2)
    trusting = position.constraints(trust_flags=True)
    assert count(position).layouts == 2
    assert count(trusting).layouts == count(Constraints(trusting.sums, trusting.cells, 2)).layouts == 1
    assert str(deduce(trusting).explain((0, 2))).endswith("the 1 at (0, 1), given the assumed mine at (0, 0).")


def test_deduce_settles_the_wide_positions_without_counting(monkeypatch):
    monkeypatch.delattr("msolve.inference.weighting.tally_models")
    for position, record in WIDE:
        deduced = deduce(position)
        assert deduced.safe == {divmod(cell, position.width) for cell in record["safe"]}
        assert deduced.mines == {divmod(cell, position.width) for cell in record["mined"]}
        assert deduced.explain(max(deduced.safe)).clues


@pytest.mark.parametrize("solver", SOLVERS)
def test_every_solver_gives_the_same_count_and_keeps_to_a_budget(solver):
    puzzle, lattice = WIDE[0][0], WIDE[8][0]
    counted, expected = count(puzzle, solver), count(puzzle)
    assert (counted.layouts, counted.safe, counted.mines) == (expected.layouts, expected.safe, expected.mines)
    assert counted.stats[:4] == expected.stats[:4]
    assert min(counted.stats) > 0
    with pytest.raises(BudgetExceeded):
        deduce(lattice, solver, budget=45_000)  # its clauses alone take 30,000


@pytest.mark.parametrize(
    ("solver", "cause"), [("kissat", "ignores assumptions"), ("lgl", "cannot be paused"), ("z3", "no solver 'z3'")]
)
def test_unfit_solvers_are_refused_even_where_none_is_needed(solver, cause):
    with pytest.raises(MsolveError, match=f"{cause}.*cadical195"):
        count(Constraints([]), solver)


def test_stats_of_a_problem_small_enough_to_follow():
    stats = count(Constraints([("ab", 1), ("bc", 1), ("def", 1)], "abcdefg"), "G4").stats
    assert (stats.variables, stats.clauses, stats.components) == (7, 2 + 2 + 4, 2)
    assert stats.states == 1 + (1 + 2 + 2)  # one group; and a chain of three, each later one with two states
