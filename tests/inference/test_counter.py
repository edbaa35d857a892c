"""The counter that needs only the standard library, with and without python-sat."""

import numpy as np
import pytest
from commands import experiment
from reference import reference_cases, reference_chances

from msolve import BudgetExceeded, Minefield, Position
from msolve.inference.cnf import SatOracle
from msolve.inference.counting import Oracle, spending
from msolve.inference.frontier import read_clues
from msolve.inference.weighting import Count

pytestmark = pytest.mark.quick


def count(position, **options):
    problem = position.constraints()
    return Count(problem._clues, problem._hidden, position.mines, **options)


def searched_states(counted):
    tallies = [part.tally for part in counted.parts]
    return [bool(it.below(node, state)) for it in tallies for node in it.nodes for state in node.branches]


@pytest.mark.parametrize("name", ["play", "hard"])
def test_plain_propagation_gives_the_reference_counts_through_a_shared_cache(name):
    cache = {}
    for position, record in reference_cases(name):
        counted = count(position, cache=cache)
        assert counted.layouts() == int(record["layouts"])
        chances = reference_chances(record)
        assert counted.chances() == {row * position.width + col: float(chances[row, col]) for row, col in chances}


def test_python_sat_keeps_the_search_out_of_every_dead_end():
    dead_ends = {Oracle: 0, SatOracle: 0}
    for position, _ in reference_cases("hard"):
        for oracle in dead_ends:
            dead_ends[oracle] += searched_states(count(position, oracle=oracle)).count(False)
    assert dead_ends[SatOracle] == 0
    assert dead_ends[Oracle] > 1000


def test_a_stopped_count_leaves_the_cache_sound_and_a_full_cache_saves_work():
    position, record = next(case for case in reference_cases("hard") if case[1]["kind"] == "scattered")
    cache, steps = {}, []

    def impatient(work):
        steps.append(work)
        if len(steps) > 300:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        count(position, tick=impatient, cache=cache)
    first, second = [], []
    assert count(position, tick=first.append, cache=cache).layouts() == int(record["layouts"])
    assert count(position, tick=second.append, cache=cache).layouts() == int(record["layouts"])
    assert sum(second) < sum(first) / 2


@pytest.mark.parametrize("oracle", [Oracle, SatOracle])
def test_a_chain_far_longer_than_the_recursion_limit(oracle):
    counted = Count(read_clues([-1, 1] * 3001 + [-1], 6003), range(0, 6003, 2), 1501, oracle=oracle)
    assert counted.layouts() == 2
    assert set(counted.chances().values()) == {0.5}


def test_the_oracle_experiment_runs(tmp_path):
    experiment("sat_oracle --positions 3", tmp_path)
    header, plain, exact = (line.split(",") for line in (tmp_path / "data" / "sat_oracle.csv").read_text().splitlines())
    assert int(plain[header.index("states")]) >= int(exact[header.index("states")]) > 0


def test_python_sat_brings_a_large_scattered_board_within_reach():
    rng = np.random.default_rng(0)
    field = Minefield(rng.random((100, 100)) < 0.2)
    position = Position(np.where((rng.random(field.shape) < 0.4) & ~field.mask, field.clues, -1), field.mines)
    assert count(position, oracle=SatOracle, tick=spending(1_500_000)).possible
    with pytest.raises(BudgetExceeded):
        count(position, tick=spending(1_500_000))
