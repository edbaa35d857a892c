"""`fit` on planted optima, and what it says when it finds nothing."""

from functools import partial

import matplotlib.pyplot as plt
import numpy as np
import pytest
from commands import cli

import msolve
from msolve import MsolveError, Rules, StrategyError
from msolve.dealing import FIRST_TRAINING_GAME
from msolve.lab.search.ranges import checked_axes
from msolve.lab.setup import Setup

QUIET = {"workers": 1, "progress": False}
RULES = Rules(width=5, height=4, mines=5)


def planted(analysis, rng, weight=0.9, whole=1, idle=0.5):
    """It blunders less, the nearer `weight` is to 0.3 and `whole` to 4."""
    assert type(whole) is int
    risks = np.where(analysis.mine_mask, np.nan, analysis.probabilities)
    blunders = rng.random() < abs(weight - 0.3) + abs(whole - 4) / 6
    return np.unravel_index((np.nanargmax if blunders else np.nanargmin)(risks.round(9)), risks.shape)


def test_it_finds_a_planted_optimum_and_what_matters():
    fitted = msolve.fit(RULES, planted, {"weight": (0.0, 1.0), "whole": (0, 7), "idle": (0.0, 1.0)}, 10_000, **QUIET)
    assert (fitted.parameters["weight"], fitted.parameters["whole"]) == (pytest.approx(0.3, abs=0.1), 4)
    assert fitted.strategy.parameters == fitted.parameters
    ends = fitted.to_dict()["ends"]
    assert [end["high"] < 0 for end in ends] == [True] * 4 + [False] * 2
    moved = [fitted.strategy, msolve.strategy(fitted.strategy, weight=1.0)]
    change = msolve.compare(RULES, moved, 1_000, 1, score="expected", **QUIET).frame["difference"][1]
    assert ends[1]["low"] < change < ends[1]["high"]
    assert fitted.gained
    assert "The fitted values gain +" in str(fitted)
    again = msolve.compare(RULES, {"start": planted, "fitted": fitted.strategy}, 1_000, score="expected", **QUIET)
    assert fitted.comparison.frame.equals(again.frame)
    assert len(fitted.plot().figure.axes) == 4
    assert fitted.plot(plt.figure().gca()).get_yticklabels()[3].get_text() == "whole = 7"


def test_it_keeps_to_its_budget_and_its_boards(monkeypatch):
    played, play = [], Setup.play
    monkeypatch.setattr(Setup, "play", lambda setup, games: played.extend(games) or play(setup, games))
    fitted = msolve.fit(RULES, planted, {"idle": (0.0, 1.0)}, 1_000, **QUIET)
    assert 950 < len(played) <= 1_000
    assert min(played[:-200]) >= FIRST_TRAINING_GAME
    assert sorted(played[-200:]) == sorted([*range(100)] * 2)
    assert not fitted.gained
    assert "No gain was found" in str(fitted)


def test_a_better_end_is_taken_and_few_values_use_the_whole_budget():
    def two_peaks(analysis, rng, mode=2):
        return planted(analysis, rng, 0.3 if mode in (0, 4) else 1.0, 4)

    for seed in range(2):
        fitted = msolve.fit(RULES, two_peaks, {"mode": (0, 4)}, 2_000, seed, **QUIET)
        assert (fitted.parameters["mode"] in (0, 4), fitted.gained) == (True, True)
        assert fitted.to_dict()["search_games"] > 1_250


def test_the_start_is_the_strategy_as_it_was_given():
    def hidden_default(analysis, rng, **settings):
        return planted(analysis, rng, settings.get("weight", 0.3), 4)

    fitted = msolve.fit(RULES, hidden_default, {"weight": (0.6, 1.0)}, 2_000, **QUIET)
    assert fitted.comparison.results["start"].strategy.parameters == {}
    assert "Keep the start" in str(fitted)
    needy = msolve.fit(RULES, lambda analysis, rng, weight: planted(analysis, rng, weight), {"weight": (0, 0.5)}, 100)
    assert "0.25, the middle" in str(needy)


def test_a_late_error_gives_the_best_values_so_far():
    calls = iter(range(2_000))
    with pytest.raises(StrategyError, match=r"best values so far are weight=0\.\d+, but .* StopIteration"):
        msolve.fit(RULES, lambda *turn, weight=0.9: planted(*turn, weight + 0 * next(calls)), {"weight": (0, 1)}, 4_000)


def test_ctrl_c_keeps_the_best_so_far():
    calls = iter(range(10**9))

    def impatient(analysis, rng, weight=0.9):
        if next(calls) == 2_000:
            raise KeyboardInterrupt
        return planted(analysis, rng, weight, 4)

    fitted = msolve.fit(RULES, impatient, {"weight": (0.0, 1.0)}, 6_000, **QUIET)
    assert (fitted.comparison, fitted.gained) == (None, False)
    assert fitted.parameters["weight"] < 0.7
    assert "no test has confirmed them" in str(fitted)
    assert "not tried" in [text.get_text() for ax in fitted.plot().figure.axes for text in ax.texts]


@pytest.mark.parametrize(
    ("spec", "name", "ends", "start", "is_whole"),
    [
        (planted, "weight", (0, 1), 0.9, False),
        (planted, "whole", (0, 7), 1, True),
        (planted, "whole", (0.0, 7.0), 1, False),
        (partial(planted, weight=0.2), "weight", np.array([0.0, 1.0]), 0.2, False),
        (msolve.strategy(planted, weight=2.0), "weight", [0, 1], 2.0, False),
        (lambda analysis, rng, needed: None, "needed", (1.0, 2.0), None, False),
        (msolve.tweak("best", lambda analysis, rng, advice, limit=3: None), "limit", (1, 9), 3, True),
        ("best", "margin", (0, 1), 0.2, False),
        ("best", "skip_dead", (0.0, 1.0), 1, True),
        ("minesolve", "depth", (1, 3), 1, True),
    ],
)
def test_where_it_starts_and_which_numbers_are_whole(spec, name, ends, start, is_whole):
    _, [axis] = checked_axes(spec, {name: ends})
    assert (axis.start, axis.is_whole, axis.value(0), axis.value(1)) == (start, is_whole, *ends)


def test_a_strategy_without_exact_deduction_counts_wins():
    idea = msolve.strategy(planted, deduction="single-clue")
    fitted = msolve.fit(RULES, idea, {"weight": (0.0, 1.0)}, 100, **QUIET)
    assert fitted.comparison.score == "wins"
    assert "it read the exact odds" in str(fitted)


@pytest.mark.parametrize(
    ("spec", "ranges", "cause"),
    [
        (planted, {}, "ranges must name"),
        (planted, [("weight", (0, 1))], "ranges must name"),
        (planted, {"weight": (1.0, 0.0)}, "must rise"),
        (planted, {"weight": (1, 1)}, "must rise"),
        (planted, {"weight": (0, np.inf)}, "two finite numbers"),
        (planted, {"weight": [0, 0.1, 0.2]}, "two finite numbers"),
        (planted, {"weight": "01"}, "two finite numbers"),
        (planted, {"wieght": (0, 1)}, "takes .*weight.* cannot be called as .*wieght="),
        (planted, {"version": (0, 1)}, "no parameter"),
        ("best", {"margn": (0, 1)}, "no parameter 'margn'"),
        ("best", {"margin": (0, 2)}, "from 0 to 1"),
        (partial(planted, idle="a"), {"idle": (0, 1)}, "only numbers"),
        ("tu", {"filters": (0, 2)}, "letters"),
    ],
)
def test_bad_ranges_are_refused(spec, ranges, cause):
    with pytest.raises(MsolveError, match=cause):
        msolve.fit(RULES, spec, ranges, 10**9)


def test_a_strategy_that_fails_at_an_end_of_its_range_fails_at_once():
    with pytest.raises(StrategyError, match=r"with scale=0.0, .* in training game \d raised ZeroDivisionError"):
        msolve.fit(RULES, lambda analysis, rng, scale=1.0: planted(analysis, rng, 1 / scale), {"scale": (0, 2)}, 10**9)


def test_the_command(tmp_path):
    line = "fit lookahead,margin=0.5 --width 5 --height 4 --mines 5 --over margin=0:0.6 --over candidates=1:9"
    report = cli(f"{line} --games 200 --workers 1 --json --plot search.png --csv search.csv").json
    idea, ranges = msolve.strategy("lookahead", margin=0.5), {"margin": (0, 0.6), "candidates": (1, 9)}
    assert report["parameters"] == msolve.fit(RULES, idea, ranges, 200, **QUIET).parameters
    assert (tmp_path / "search.csv").read_text().startswith("margin,candidates,generation,win_rate\n")
    assert cli("fit best --over margin=0.1").is_refusal("NAME=LOW:HIGH")
    assert cli("fit best --over margin=a:b").is_refusal("two finite numbers")
    assert cli("fit best --over margin=0:1 --games 50").is_refusal("games")
