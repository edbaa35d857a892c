"""Earlier versions of a built-in strategy stay playable, and a folder goes on with the one that began it."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from commands import cli

import msolve
from msolve import MsolveError, Results, Rules, strategy

RULES, QUIET = Rules(width=9, height=9, mines=16), {"seed": 11, "workers": 1, "progress": False}
RELEASED_NETWORK = Path(__file__).parents[1] / "stored" / "network.json"
NOTICE = "was begun with version 2 of .*, and goes on with it"


@pytest.fixture
def released_run(tmp_path):
    return shutil.copytree(Path(__file__).parents[1] / "stored" / "runs" / "format-1-best", tmp_path / "run")


def defer(analysis, rng, advice):
    return None


def test_choosing_a_version():
    assert [strategy("best", version=version).version for version in (None, 2, "2", 3)] == ["3", "2", "2", "3"]
    assert strategy(strategy("best", effort=2), version=2) == strategy("best", version=2, effort=2)
    assert strategy(strategy("best", version=2), version=3) == strategy("best")
    assert strategy("lookahead", version=2) == strategy("lookahead")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"version": 1}, "plays version 2 and 3 of best, not 1"),
        ({"version": 2, "narrow_width": 3}, "version 2 of best has no parameter 'narrow_width'"),
    ],
)
def test_what_a_version_lacks_is_refused(settings, message):
    with pytest.raises(MsolveError, match=message):
        strategy("best", **settings)


def test_a_released_run_says_its_version_and_replays(released_run):
    stored = Results.load(released_run)
    assert stored.name == "best(version=2)"
    assert [stored.replay(game).won for game in range(40)] == list(stored.frame.won)
    assert stored.replay(0, "best").moves == stored.replay(0).moves
    assert list(msolve.compare([stored, "best"], workers=1).results) == ["best(version=2)", "best"]


def test_the_call_that_made_a_released_run_resumes_it(released_run):
    with pytest.warns(UserWarning, match=NOTICE):
        resumed = msolve.simulate(RULES, "best", 60, out=released_run, **QUIET)
    assert resumed.name == "best(version=2)"
    assert resumed.frame.equals(msolve.simulate(RULES, strategy("best", version=2), 60, **QUIET).frame)
    assert Results.load(released_run).games == 60


def test_the_command_that_made_a_released_run_resumes_it(released_run):
    done = cli(f"simulate --width 9 --height 9 --mines 16 --seed 11 --games 50 --workers 1 --out {released_run}")
    assert "goes on with it" in done.err
    assert Results.load(released_run).games == 50


def test_a_version_that_is_asked_for_is_not_replaced(released_run):
    with pytest.raises(MsolveError, match=r'strategy\.version "2", not "3"'):
        msolve.simulate(RULES, strategy("best", version=3), 60, out=released_run, **QUIET)


@pytest.mark.parametrize(
    "vary",
    [
        lambda best: strategy(best, effort=0.5, network=RELEASED_NETWORK),
        lambda best: replace(best, name="mine", version="a"),
        lambda best: msolve.tweak(best, defer),
    ],
)
def test_variants_resume_too(tmp_path, vary):
    msolve.simulate(RULES, vary(strategy("best", version=2)), 5, out=tmp_path, **QUIET)
    with pytest.warns(UserWarning, match="was begun with"):
        assert msolve.simulate(RULES, vary(strategy("best")), 9, out=tmp_path, **QUIET).games == 9


def test_a_comparison_goes_back_as_a_whole_and_keeps_its_names(tmp_path):
    msolve.compare(RULES, {"best": strategy("best", version=2), "safest": "safest"}, 5, out=tmp_path, **QUIET)
    players = ["best", strategy("safest", version=1), msolve.tweak("best", defer)]
    with pytest.warns(UserWarning, match=NOTICE):
        runs = msolve.compare(RULES, players, 9, out=tmp_path, **QUIET).results
    assert runs["best"].strategy.version == runs["defer"].strategy.base.version == "2"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["best", "defer", "safest"]


def test_an_unfinished_sweep_stays_with_one_version(tmp_path):
    msolve.sweep(RULES, strategy("best", version=2), 5, parameters={"effort": [0.5]}, out=tmp_path, **QUIET)
    with pytest.warns(UserWarning, match=NOTICE):
        msolve.sweep(RULES, "best", 5, parameters={"effort": [0.5, 2]}, out=tmp_path, **QUIET)
    assert [Results.load(path).strategy.version for path in tmp_path.iterdir()] == ["2", "2"]


def test_two_versions_compare_in_one_folder(tmp_path):
    for _ in range(2):
        runs = msolve.compare(RULES, [strategy("best", version=2), "best"], 5, out=tmp_path, **QUIET).results
        assert [run.strategy.version for run in runs.values()] == ["2", "3"]
