"""`games="all"`: every layout once, and a win rate that is called exact only if it is."""

import math
import random
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import numpy as np
import pytest
from commands import cli
from plain_search import around, fitting_layouts, layouts_on

import msolve
from msolve import MsolveError, Position, Results, Rules, compare, simulate
from msolve.board import cells_of

QUIET = {"workers": 1, "progress": False}
RULES = Rules(width=3, height=3, mines=2)
OPENING = Rules(width=4, height=4, mines=2, first_click="opening")


def layouts_of(results):
    return [frozenset(cells_of(results.replay(game).minefield.mask)) for game in range(results.games)]


def safest(analysis, rng):
    return divmod(int(np.nanargmin(analysis.probabilities)), analysis.position.width)


def candidates(analysis):
    return cells_of(analysis.position.hidden & ~analysis.mine_mask)


def by_rng(analysis, rng):
    return rng.choice(candidates(analysis))


def by_a_child_of_rng(analysis, rng):
    return by_rng(analysis, rng.spawn(1)[0])


def by_other_chance(analysis, rng):
    return random.choice(candidates(analysis))


@pytest.mark.parametrize(
    ("first_click", "mines", "free"),
    [("any", 2, set()), ("safe", 6, {(0, 1)}), ("safe", 0, {(0, 1)}), ("opening", 1, {(0, 1)} | around((0, 1)))],
)
def test_each_layout_is_played_once(first_click, mines, free):
    rules = Rules(width=4, height=2, mines=mines, first_click=first_click)
    results = simulate(rules, "safest", "all", start=(0, 1), **QUIET)
    wanted, played = layouts_on(set(product(range(2), range(4))) - free, mines), layouts_of(results)
    assert (set(played), len(played), results.layouts) == (wanted, len(wanted), len(wanted))
    fields = [results.replay(game).minefield for game in range(results.games)]
    assert results.wins == sum(msolve.play(field, "safest", (0, 1)).won for field in fields)
    assert results.three_bv.tolist() == [field.three_bv for field in fields]


@pytest.mark.parametrize(
    ("text", "mines"), [("1???\n????\n??2?", 4), ("?2??2?\n?2??3?\n??????", 5), ("?1?10\n?1?10", 1)]
)
def test_each_layout_of_a_position_is_played_once(text, mines):
    position = Position.parse(text, mines)
    played = layouts_of(simulate(position, "safest", "all", **QUIET))
    assert sorted(map(sorted, played)) == sorted(map(sorted, fitting_layouts(position)[0]))


def test_a_position_with_sealed_parts():
    mask = np.zeros((2, 11), bool)
    mask[[0, 0, 1, 0, 0, 1, 0], [0, 1, 1, 10, 9, 9, 5]] = True
    hidden = np.isin(np.arange(11), (0, 1, 5, 9, 10))
    position = Position(np.where(hidden, -1, msolve.Minefield(mask).clues), 7)
    played = layouts_of(simulate(position, "safest", "all", **QUIET))
    assert sorted(map(sorted, played)) == sorted(map(sorted, fitting_layouts(position)[0]))
    assert len(played) > 4


@pytest.mark.parametrize(
    "strategy", ["safest", "best", safest, msolve.batched(np.negative), msolve.tweak("safest", lambda *_: None)]
)
def test_a_strategy_without_chance_has_an_exact_rate(strategy):
    results = simulate(RULES, strategy, "all", **QUIET)
    assert results.is_exact
    assert results.interval == (results.wins / 28, results.wins / 28)
    assert ("exactly" in str(results), "interval" in str(results), "seed" in str(results)) == (True, False, False)
    with ThreadPoolExecutor(2) as executor:
        assert simulate(RULES, strategy, "all", 9, executor=executor).frame.equals(results.frame)


@pytest.mark.parametrize("strategy", ["random", "tu", "dssp", by_rng, by_a_child_of_rng, by_other_chance])
def test_a_strategy_that_draws_by_chance_is_never_called_exact(strategy):
    simulate(RULES, strategy, "all", out="run", **QUIET)
    results = Results.load("run")
    assert not results.is_exact
    assert results.to_dict()["is_exact"] is False
    assert results.interval[0] < results.interval[1]
    assert "its win rate is not exact" in str(results)


def test_a_comparison():
    def draws(analysis, rng, advice):
        rng.random()

    exact = compare(RULES, ["safest", "best", safest], "all", **QUIET)
    assert exact.is_exact
    assert exact.decided
    assert list(exact.frame.wins) == [23, 24, 23]
    assert list(exact.pairs.low) == list(exact.pairs.high) == [1 / 28, 0, -1 / 28]
    assert [line.split()[-1] for line in str(exact).splitlines() if " against " in line] == ["better", "equal", "worse"]
    assert "interval" not in str(exact)
    mixed = compare([exact.results["best"], "safest", msolve.tweak("safest", draws)], **QUIET)
    assert [run.is_exact for run in mixed.results.values()] == [True, True, False]
    assert list(mixed.pairs.low == mixed.pairs.high) == [True, False, False]
    for report, has_interval in ((exact, False), (exact.results["best"], False), (mixed, True)):
        axes = [*report.plot().figure.axes, report.plot(kind="losses")]
        texts = [text.get_text() for ax in axes for text in (*ax.texts, ax.title, ax.xaxis.label)]
        assert any("interval" in text for text in texts) == has_interval


def test_an_unfinished_run_has_no_rate_and_resumes():
    whole = simulate(RULES, "best", "all", **QUIET)
    Results(whole._setup, whole._games.below(10)).save("run")
    begun = Results.load("run")
    assert (begun.games, begun.is_exact, math.isnan(begun.win_rate)) == (10, False, True)
    assert "no win rate until the run has finished" in str(begun)
    with pytest.raises(MsolveError, match="only 10 of 28 layouts"):
        compare([begun, "safest"])
    with pytest.raises(MsolveError, match="has not finished"):
        begun.plot()
    with pytest.raises(MsolveError, match=r"another run, with every layout \(28\), not seed 0"):
        simulate(RULES, "best", 28, out="run")
    resumed = simulate(RULES, "best", "all", out="run", **QUIET)
    assert (resumed.reused["same_code"], resumed.is_exact) == (10, True)
    assert Results.load("run").frame.equals(whole.frame)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: simulate(Rules.beginner(), games="all"), "has 1,646,492,110,120 layouts"),
        (lambda: simulate(Position(np.full((9, 9), -1), 10), games="all"), r"about 1.9e\+12 layouts on 81 cells"),
        (lambda: simulate(RULES, games="all", score="expected"), "count its wins"),
        (lambda: simulate(OPENING, "dssp", "all"), "the first click of dssp varies"),
        (lambda: compare(OPENING, ["safest", "best"], "all"), "66 for safest and 21 for best: give a start"),
        (lambda: compare(RULES, ["safest", "best"], "all", sequential=True), "cannot be sequential"),
        (lambda: compare([simulate(RULES, games=28), "safest"], games="all"), "cannot be compared on every layout"),
        (lambda: compare([simulate(RULES, games="all"), "safest"], games=9), "cannot be compared on a number"),
        (lambda: msolve.sweep(RULES, games="all"), "only simulate and compare"),
        (lambda: msolve.diagnose(RULES, "safest", games="all"), "only simulate and compare"),
        (lambda: msolve.expected_wins(RULES, "safest", "all"), "only simulate and compare"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(MsolveError, match=cause):
        call()


def test_the_commands():
    report = cli("simulate --width 3 --height 3 --mines 2 --games all --out run --json").json
    assert (report["wins"], report["games"], report["layouts"], report["is_exact"]) == (24, 28, 28, True)
    assert [run["wins"] for run in cli("compare run safest --json").json["strategies"]] == [24, 23]
    assert "Layout 3 of 28: best" in cli("replay run --game 3").text
    assert cli("compare best safest --games all").is_refusal("layouts")
    assert cli("simulate --games every").is_refusal("not a whole number or all")
