"""The exported formulas, counted by python-sat's enumeration and by Ganak."""

import random
import re
from fractions import Fraction
from math import prod

import pytest
from pysat.formula import CNF
from pysat.solvers import Solver
from reference import assignments, random_constraints, reference_cases

from msolve import BudgetExceeded, Constraints, Position, count

pytestmark = pytest.mark.quick


def read(dimacs):
    """The number of variables, the clauses, the shown variables and the weights of the literals."""
    variables, length = map(int, re.search(r"(?m)^p cnf (\d+) (\d+)$", dimacs).groups())
    clauses = [[*map(int, line.split()[:-1])] for line in dimacs.splitlines() if line[0] not in "cp"]
    assert len(clauses) == length
    shown = [int(word) for line in re.findall(r"(?m)^c p show (.*)0$", dimacs) for word in line.split()]
    weights = {int(it): Fraction(weight) for it, weight in re.findall(r"(?m)^c p weight (\S+) (\S+) 0$", dimacs)}
    return variables, clauses, shown, weights


def models(dimacs):
    variables, clauses, _, _ = read(dimacs)
    with Solver("m22", [[variable, -variable] for variable in range(1, variables + 1)]) as solver:
        solver.append_formula(clauses)
        return [set(model) for model in solver.enum_models()] if variables else [set()] * (not clauses)


def test_the_models_are_the_layouts_and_the_weights_give_the_marginals():
    rng = random.Random(151)
    for _ in range(150):
        problem, total = random_constraints(rng), rng.random() < 0.8
        layouts = assignments(problem.sums, problem.cells, problem.mines if total else None)
        whole = problem.to_dimacs(total=total)
        assert read(whole)[2] == list(range(1, len(problem.cells) + 1))
        found = [frozenset(cell for it, cell in enumerate(problem.cells, 1) if it in model) for model in models(whole)]
        assert (len(found), set(found)) == (len(layouts), set(map(frozenset, layouts)))

        weighted = problem.to_dimacs(total, weighted=True)
        weights = read(weighted)[3]
        weighed = [(model, prod(weights.get(literal, 1) for literal in model)) for model in models(weighted)]
        assert sum(weight for _, weight in weighed) == len(layouts)
        frontier = [cell for cell in problem.cells if any(cell in cells for cells, _ in problem.sums)]
        for variable, cell in enumerate(frontier, 1):
            assert f"c variable {variable} {cell!r}\n".replace("'", '"') in weighted
            assert sum(weight for model, weight in weighed if variable in model) == sum(cell in it for it in layouts)


def test_ganak_agrees_on_layouts_and_on_a_marginal():
    pyganak = pytest.importorskip("pyganak")
    problem = Constraints.parse("?2????\n???3??\n?1????\nF????2", 6, "torus", trust_flags=True)
    _, clauses, shown, _ = read(problem.to_dimacs())
    counter = pyganak.Counter()
    counter.add_clauses(clauses)
    counter.set_sampling_set(shown)
    assert counter.count() == count(problem).layouts > 1

    position, record = reference_cases("play")[0]
    dimacs = position.constraints().to_dimacs(weighted=True)
    cell = tuple(map(int, re.search(r"variable 1 row (\d+) col (\d+)", dimacs).groups()))
    _, clauses, _, weights = read(dimacs)
    counter = pyganak.WeightedCounter()
    counter.add_clauses([*clauses, [1]])
    for literal, weight in weights.items():
        counter.set_lit_weight(literal, float(weight))
    assert counter.count() == pytest.approx(int(record["counts"][record["count_index"][cell[0]][cell[1]]]), rel=1e-9)


def test_a_position_too_hard_to_count_is_exported_in_proportion_to_its_size():
    lattice, _ = reference_cases("wide")[8]
    formula, problem = CNF(from_string=lattice.constraints().to_dimacs()), lattice.constraints()
    sums_only = CNF(from_string=problem.to_dimacs(total=False))
    assert sums_only.nv == len(problem.cells)
    assert len(sums_only.clauses) < len(formula.clauses) < len(sums_only.clauses) + 24 * len(problem.cells)


def test_weights_beyond_the_range_of_floats():
    position = Position([[1] + [-1] * 99] + [[-1] * 100] * 99, 2000)
    weights = sorted(read(position.constraints().to_dimacs(weighted=True))[3].values())
    # The largest is for no mine around the 1, and the next for each of its three cells.
    assert abs(3 * weights[-2] / count(position).layouts - 1) < 1e-25


def test_labels_stay_in_their_comments_and_a_huge_formula_is_refused():
    assert read(Constraints([(["a\n1 0", "b\r-1 0"], 1)]).to_dimacs())[1] == [[-1, -2], [1, 2]]
    with pytest.raises(BudgetExceeded, match="12,000,000 clauses"):
        Constraints([(range(start, start + 18), 9) for start in range(200)]).to_dimacs()
