import random
import re

import numpy as np
import pytest

import msolve
from msolve import Minefield, MsolveError, Rules, brainfuck
from msolve.brainfuck.assembler import Assembler


def runs(name, rules, games):
    return [brainfuck.run(brainfuck.example(name), *brainfuck.deal(rules, seed=7, game=game)) for game in range(games)]


def odd_fields(count):
    """Thin, tall, empty and crowded ones."""
    rng = random.Random(0)
    for game in range(count):
        width, height = rng.randint(1, 10), rng.choice([1, 2, 3, 5, 8, 15, 16, 17, 32])
        room = width * height - min(width, 3) * min(height, 3)
        mines = min(round(room * rng.choice([0, 0.1, 0.15, 0.25, 0.5, 0.95, 1])), 254)
        yield brainfuck.deal(Rules(width=width, height=height, mines=mines), game=game)


def test_the_runners_are_the_drafts():
    for name, commands in (("runner", "<+[>.[+.]>+<<]"), ("runner-minimized", "<+[>.[+.]<]")):
        assert re.sub(r"[^-+<>\[\],.]", "", brainfuck.example(name)) == commands
        assert "KaleidoscopeFive" in brainfuck.example(name)


def test_an_unknown_example():
    with pytest.raises(MsolveError, match="runner, runner-minimized"):
        brainfuck.example("../solver")


def test_one_one_is_safe_and_gains_tiles():
    played = runs("one-one", Rules.beginner(), 500)
    assert {run.ending for run in played} == {"halted"}
    assert sum(run.opened > (run.opened_at == 1).sum() for run in played) > 25


# Some three standard errors or more under the measured rates: these catch a broken rule.
@pytest.mark.parametrize(("level", "least"), [("beginner", 0.95), ("intermediate", 0.83), ("expert", 0.36)])
def test_the_solver_clears_and_halts(level, least):
    played = runs("solver", Rules.level(level), 2000)
    assert sum(run.cleared and run.ending == "halted" for run in played) >= least * 2000
    assert all(run.cleared for run in played if run.ending == "halted")
    assert not any(run.cleared for run in played if run.ending == "killed")


@pytest.mark.parametrize("level", ["beginner", "intermediate", "expert"])
def test_without_guessing_it_opens_no_mine(level):
    assert "killed" not in {run.ending for run in runs("solver-no-guess", Rules.level(level), 500)}


def test_without_guessing_it_opens_only_what_is_proven():
    source = brainfuck.example("solver-no-guess")
    for game in range(25):
        field, start = brainfuck.deal(Rules(width=7, height=6, mines=9), game=game)
        run = brainfuck.run(source, field, start)
        for step in np.unique(run.opened_at[run.opened_at > 1]):
            assert msolve.analyze(run.position(step - 1)).safe_mask[run.opened_at == step].any()


def test_the_search_finds_every_safe_tile_of_a_small_endgame():
    checked = 0
    for run in runs("solver-no-guess", Rules(width=5, height=4, mines=5), 400):
        analysis = msolve.analyze(run.position())
        if not run.cleared and run.position().hidden.sum() <= 13 and analysis.layouts <= 20:
            checked += 1
            assert not analysis.safe
    assert checked > 30


def test_odd_fields():
    for field, start in odd_fields(600):
        bold, careful = (
            brainfuck.run(brainfuck.example(name), field, start, 10**9) for name in ("solver", "solver-no-guess")
        )
        assert bold.ending == ("halted" if bold.cleared else "killed"), field
        assert careful.ending == "halted", field
        assert bold.opened >= careful.opened


@pytest.mark.parametrize(("width", "height"), [(98, 16), (48, 32)])
def test_the_largest_fields_that_fit(width, height):
    field, start = brainfuck.deal(Rules(width=width, height=height, mines=200))
    run = brainfuck.run(brainfuck.example("solver-no-guess"), field, start, 10**9)
    assert run.ending == "halted"
    assert run.opened > 0.9 * run.safe_cells


@pytest.mark.parametrize(
    ("width", "height", "mines"),
    [(99, 16, 250), (49, 17, 150), (9, 33, 50), (256, 9, 250), (9, 256, 250), (255, 255, 9000), (40, 16, 255)],
)
def test_on_a_field_too_large_it_opens_the_start_and_halts(width, height, mines):
    (run,) = runs("solver", Rules(width=width, height=height, mines=mines), 1)
    assert (run.ending, run.opened_at.max()) == ("halted", 1)


def test_the_assemblers_tests_keep_their_cells():
    for value in range(6):
        code = Assembler(10, spare=8, switch=9)
        code.add(10, value)
        with code.when(10, above=2):
            code.add(11)
        with code.unless(10):
            code.add(12)
        code.add(13, 3)
        code.reduce(13, 10)
        code.copy(10, 14)
        for case in code.cases(14, 5):
            code.add(15, 7 * case)
        code.at(10, ",")
        (event,) = brainfuck.trace(code.source(), Minefield([[0]]), reach=9)
        assert event.tape[9:] == (value, value > 2, value == 0, max(3 - value, 0), 0, 7 * value, 0, 0, 0, 0)
