"""Which stored games count, and on whose word."""

import functools
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pytest
from commands import cli

import msolve
from msolve import MsolveError, Results, Rules
from msolve.lab.setup import Setup

RULES, QUIET = Rules(width=9, height=9, mines=14), {"workers": 1, "progress": False}
CALLS = {
    "simulate": msolve.simulate,
    "sweep": msolve.sweep,
    "compare": lambda rules, it, **more: msolve.compare(rules, ["random", it], **more),
}
IDEA = """
import functools, os, pathlib
import numpy as np

TILT = 0.0

@functools.cache
def weights():
    return float(pathlib.Path("weights").read_text())

class Model:
    tilt = 0.0

model = Model()

def guess(analysis, rng):
    tilt = TILT + weights() + model.tilt + float(os.environ.get("LAB_TILT", 0))
    score = analysis.probabilities.round(9) - tilt * np.indices(analysis.position.shape)[0]
    return (0, 0) if analysis.position.hidden.all() else np.unravel_index(np.nanargmin(score), score.shape)
"""
EDITS = {
    "a global": lambda names, _: names.update(TILT=0.002),
    "a file": lambda *_: Path("weights").write_text("0.002"),
    "a model": lambda names, _: setattr(names["model"], "tilt", 0.002),
    "the environment": lambda _, patch: patch.setenv("LAB_TILT", "0.002"),
}


@pytest.fixture
def names():
    Path("weights").write_text("0")
    exec(IDEA, found := {"__name__": "__main__"})
    return found


def as_another_msolve(patch):
    checked = Setup.checked
    patch.setattr(Setup, "checked", lambda *given, **more: replace(checked(*given, **more), source="another"))


def first_hidden(analysis, rng):
    return np.argwhere(analysis.position.hidden & ~analysis.mine_mask)[0]


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("call", CALLS)
def test_old_games_never_come_back_as_those_of_an_edited_heuristic(names, monkeypatch, call, edit):
    CALLS[call](RULES, names["guess"], games=40, out="run", **QUIET)
    before = {path: path.read_bytes() for path in Path("run").rglob("*.parquet")}
    moves = list(map(msolve.simulate(RULES, names["guess"], 40, **QUIET).replay, range(40)))
    EDITS[edit](names, monkeypatch)
    new = msolve.simulate(RULES, names["guess"], 40, **QUIET)
    first = next(game for game in range(40) if new.replay(game) != moves[game])
    for games in (40, 60):
        with pytest.raises(MsolveError, match=f"guess now plays game {first} of run.* differently"):
            CALLS[call](RULES, names["guess"], games=games, out="run", **QUIET)
    assert all(path.read_bytes() == content for path, content in before.items())
    assert {Results.load(path.parent).games for path in before if "random" not in path.parts} == {40}


def test_one_changed_click_in_one_game_of_many_is_found():
    """On a board without mines, every figure of the game stays the same."""
    empty, draws, odd_one = Rules(width=3, height=3, mines=0), [], None

    def guess(analysis, rng):
        draws.append(rng.random())
        return 0, int(draws[-1] == odd_one)

    msolve.simulate(empty, guess, 1000, out="run", **QUIET)
    odd_one = draws[777]
    with pytest.raises(MsolveError, match="game 777 of run"):
        msolve.simulate(empty, guess, 1000, out="run", **QUIET)


def test_a_retrained_model_is_found():
    class Linear:
        def __init__(self, seed):
            self.weights = np.random.default_rng(seed).random(RULES.shape)

        def __call__(self, clues):
            return self.weights + 0 * clues

    first = msolve.simulate(RULES, msolve.batched(Linear(0)), 30, out="run")
    assert msolve.simulate(RULES, msolve.batched(Linear(0)), 50, out="run").frame[:30].equals(first.frame)
    with pytest.raises(MsolveError, match="Linear now plays game 0 of run differently"):
        msolve.simulate(RULES, msolve.batched(Linear(1)), 50, out="run")


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize(
    ("strategy", "resume", "report", "plays_again"),
    [
        ("safest", False, "20 stored games reused on msolve's word", False),
        (first_hidden, False, "20 stored games played again, with the same result", True),
        (first_hidden, True, "20 stored games reused on your word", False),
    ],
)
def test_every_report_says_on_whose_word(capsys, call, strategy, resume, report, plays_again):
    assert "stored" not in str(CALLS[call](RULES, strategy, games=20, out="run", **QUIET))
    assert not capsys.readouterr().err
    resumed = CALLS[call](RULES, strategy, games=30, out="run", resume=resume, **QUIET)
    assert capsys.readouterr().err.count("resume=True (--resume) skips this") == plays_again
    assert report in str(resumed)
    assert "stored games" in resumed._repr_html_()
    assert resumed.frame.equals(CALLS[call](RULES, strategy, games=30, **QUIET).frame)


@pytest.mark.parametrize(
    "call",
    [
        *CALLS.values(),
        lambda rules, it, **more: msolve.tune(rules, it, **more),
        lambda rules, it, **more: msolve.grade(it, msolve.graded_positions(rules, 1, **QUIET), **more),
    ],
)
def test_resume_is_refused_where_nothing_is_stored(call):
    with pytest.raises(MsolveError, match=r"nothing to resume without (out|store)="):
        call(RULES, "lookahead", resume=True, **QUIET)


def test_the_notice_comes_before_the_first_game_and_resume_plays_none_again(capsys):
    said = []

    def guess(analysis, rng):
        if analysis.position.hidden.all():
            said.append(capsys.readouterr().err)
        return first_hidden(analysis, rng)

    for games, resume in [(5, False), (5, False), (7, True)]:
        msolve.simulate(RULES, guess, games, out="run", resume=resume, **QUIET)
    assert ["playing the stored games again" in text for text in said] == [False] * 5 + [True] + [False] * 6


def test_a_built_in_strategy_is_trusted_only_under_the_very_same_source(monkeypatch):
    def run(games):
        return msolve.simulate(RULES, "safest", games, out="run", **QUIET).reused

    run(10)
    with monkeypatch.context() as edited:
        as_another_msolve(edited)
        assert run(15) == {"same_code": 0, "played_again": 10, "vouched_for": 0}
    assert run(15) == {"same_code": 10, "played_again": 5, "vouched_for": 0}


def test_an_edit_of_msolve_itself_is_found(monkeypatch):
    msolve.simulate(RULES, "safest", 20, out="run", **QUIET)
    as_another_msolve(monkeypatch)
    monkeypatch.setattr("msolve.strategies.builtin.simple.SafestGuesser.guess", lambda _, turn: turn.random_cell())
    with pytest.raises(MsolveError, match=r"safest now plays game \d+ of run differently"):
        msolve.simulate(RULES, "safest", 20, out="run", **QUIET)


def test_games_that_were_vouched_for_or_loaded_gain_no_trust_by_being_saved(monkeypatch):
    with monkeypatch.context() as edited:
        as_another_msolve(edited)
        msolve.simulate(RULES, "safest", 10, out="run", **QUIET)
    Results.load("run").save("loaded")
    msolve.simulate(RULES, "safest", 10, out="run", resume=True, **QUIET).save("vouched")
    for out in ("loaded", "vouched"):
        assert msolve.simulate(RULES, "safest", 10, out=out, **QUIET).reused["played_again"] == 10


def test_resume_does_not_guess_between_functions_of_one_name():
    players = [lambda analysis, rng, place=place: np.argwhere(analysis.position.hidden)[place] for place in (0, -1)]
    first = msolve.compare(RULES, players, 9, out="run", **QUIET)
    assert msolve.compare(RULES, players, 9, out="run", **QUIET).frame.equals(first.frame)
    with pytest.raises(MsolveError, match="differently"):
        msolve.compare(RULES, players[::-1], 9, out="run", **QUIET)
    with pytest.raises(MsolveError, match="name the strategies in a dict"):
        msolve.compare(RULES, players[::-1], 9, out="run", resume=True, **QUIET)


def test_resume_does_not_guess_between_objects_of_one_class():
    class Place:
        def __init__(self, index):
            self.index = index

    def guess(analysis, rng, place=None):
        return np.argwhere(analysis.position.hidden)[place.index]

    msolve.sweep(RULES, guess, 9, parameters={"place": [Place(0), Place(-1)]}, out="run", **QUIET)
    with pytest.raises(MsolveError, match="resume cannot tell"):
        msolve.sweep(RULES, guess, 9, parameters={"place": [Place(-1)]}, out="run", resume=True, **QUIET)


HELPER = """
import functools, pathlib

SHIFT = 0

class Unused:
    @functools.cached_property
    def value(self):
        return 1

@functools.cache
def place():
    return int(pathlib.Path("place").read_text())
"""


def test_a_module_that_is_imported_late_is_the_same_on_every_worker(monkeypatch):
    def guess(analysis, rng):
        import late_helper

        cells = np.argwhere(analysis.position.hidden & ~analysis.mine_mask)
        return cells[(late_helper.place() + late_helper.SHIFT) % len(cells)]

    def plain(analysis, rng):
        return (cells := np.argwhere(analysis.position.hidden & ~analysis.mine_mask))[5 % len(cells)]

    Path("late_helper.py").write_text(HELPER)
    Path("place").write_text("0")
    monkeypatch.syspath_prepend(Path.cwd())
    msolve.simulate(RULES, guess, 1, **QUIET).replay(0)
    Path("place").write_text("2")
    sys.modules["late_helper"].SHIFT = 3
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        runs = [msolve.simulate(RULES, guess, 30, **how) for how in (QUIET, {"executor": pool})]
    del sys.modules["late_helper"]
    assert all(run.frame.equals(msolve.simulate(RULES, plain, 30, **QUIET).frame) for run in runs)


def test_a_cached_model_that_was_trained_in_place_is_not_lost():
    class Model:
        place = 0

    model = functools.cache(lambda: Model())
    model.__wrapped__.__module__ = model.__module__ = "__main__"

    def guess(analysis, rng):
        return np.argwhere(analysis.position.hidden)[model().place]

    for _ in range(2):
        msolve.simulate(RULES, guess, 3, **QUIET).replay(0)
    model().place = -1
    with pytest.raises(MsolveError, match="keep it in a global or a parameter"):
        msolve.simulate(RULES, guess, 3, **QUIET)
    assert model().place == -1


@pytest.mark.parametrize("command", ["simulate --strategy", "sweep --over mines=9 --strategy", "compare safest"])
def test_the_commands_take_resume(names, command):
    Path("idea.py").write_text(IDEA)
    line = f"{command} idea.py:guess --level beginner --games 9 --out run"
    assert "stored" not in cli(line).text
    again, vouched = cli(line), cli(line, "--resume")
    assert ("--resume" in again.err, "9 stored games played again" in again.text) == (True, True)
    assert (vouched.err, "9 stored games reused on your word" in vouched.text) == ("", True)


def test_an_old_version_in_a_folder_changes_no_new_call():
    old = msolve.strategy("best", version=2)
    msolve.compare(RULES, [old, "safest"], 5, out="run", **QUIET)
    for players, versions in [(["best", "safest"], ["3", "1"]), ([old, "best"], ["2", "3"])]:
        runs = msolve.compare(RULES, players, 5, out="run", **QUIET).results
        assert [run.strategy.version for run in runs.values()] == versions
    assert list(runs) == ["best(version=2)", "best"]
