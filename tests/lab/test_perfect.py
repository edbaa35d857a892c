"""Perfect play of whole boards: its values, its bounds, its strategy and its command."""

import multiprocessing
import pickle
import signal
import threading
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from functools import cache

import numpy as np
import pandas as pd
import pytest
from commands import cli, experiment
from plain_search import position_value, start_values
from reference import ROOT

import msolve
from msolve import BudgetExceeded, MsolveError, Position, Results, Rules, perfect_play, simulate
from msolve.lab import perfect_search
from msolve.strategies.builtin import perfect as guessing

QUIET = {"workers": 1, "progress": False}


def board(width, height, mines, first_click="safe"):
    return Rules(width=width, height=height, mines=mines, first_click=first_click)


@cache
def solved(*size):
    return perfect_play(board(*size), **QUIET)


def refusal(rules, **options):
    with pytest.raises(BudgetExceeded) as caught:
        perfect_play(rules, progress=False, **options)
    return caught.value


@pytest.mark.parametrize("first_click", ["safe", "opening", "any"])
@pytest.mark.parametrize(
    "size", [(1, 1, 0), (7, 1, 2), (2, 4, 3), (3, 3, 1), (3, 3, 2), (3, 3, 3), (3, 3, 5), (5, 2, 3), (32, 2, 1)]
)
def test_it_agrees_with_a_plain_search(size, first_click):
    rules = board(*size, first_click)
    values, perfect = start_values(rules), perfect_play(rules, **QUIET)
    assert perfect.win_chance == max(values.values())
    assert perfect.starts == {start for start, value in values.items() if value == perfect.win_chance}
    played = simulate(rules, perfect.strategy, "all", **QUIET)
    assert (played.wins, played.games, played.is_exact) == (perfect.wins, perfect.layouts, True)
    for start in (min(values, key=values.get), max(values)):
        given = perfect_play(rules, start, **QUIET)
        assert (given.win_chance, given.starts) == (values[start], {start})
        assert simulate(rules, given.strategy, "all", **QUIET).win_rate == float(values[start])


@pytest.mark.parametrize(
    ("size", "start", "wins", "layouts"),
    [
        ((4, 4, 4), (0, 1), 961, 1365),  # published on Code Golf, question 34276
        ((4, 4, 5), (0, 1), 1461, 3003),  # the others are from an independent search in C++
        ((4, 4, 8), (1, 1), 859, 6435),
        ((10, 2, 4), (0, 2), 551, 3876),
        ((6, 6, 4), (0, 0), 50088, 52360),
        ((5, 5, 4), (0, 0), 8236, 10626),
    ],
)
def test_known_values(size, start, wins, layouts):
    perfect = solved(*size)
    assert (perfect.win_chance, min(perfect.starts), perfect.layouts) == (Fraction(wins, layouts), start, layouts)


def test_boards_without_a_guess():
    assert perfect_play(board(2, 2, 4, "any")).win_chance == perfect_play(board(3, 2, 5)).win_chance == 1
    assert len(perfect_play(board(3, 2, 0)).starts) == 6


def test_short_searches_and_a_crowded_archive_change_no_value(monkeypatch):
    usual = solved(4, 4, 5)
    monkeypatch.setattr(perfect_search, "_MOST_JOURNAL", 40)
    monkeypatch.setattr(perfect_search, "_OWN_MEMOS", 64)
    monkeypatch.setattr("msolve.kernels.board_search._FIRST_MEMOS", 32)
    monkeypatch.setattr("msolve.kernels.board_search._MOST_MEMOS", 512)
    one, three = (perfect_play(usual.rules, workers=workers, progress=False) for workers in (1, 3))
    assert (one.win_chance, one.starts) == (usual.win_chance, usual.starts)
    assert one.steps == three.steps > usual.steps


def test_the_bounds_close_in_alike_on_any_cores():
    perfect, gaps = solved(4, 4, 8), []
    for budget in (1, perfect.steps // 10, perfect.steps // 2):
        one, four = (refusal(perfect.rules, budget=budget, workers=workers) for workers in (1, 4))
        low, high = one.bounds
        assert low < perfect.win_chance < high
        assert (one.bounds, str(one)) == (four.bounds, str(four))
        shown = [
            float(text.strip(" %")) for text in str(one).partition("bounds of its win chance so far are")[2].split("to")
        ]
        assert shown[0] <= 100 * low < 100 * high <= shown[1]
        gaps.append(high - low)
    assert gaps[0] > gaps[1] > gaps[2]


def test_ctrl_c_leaves_the_bounds_and_stops_the_threads(monkeypatch):
    attempt, threads, once = perfect_search.Bisection._attempt, set(), threading.Lock()

    def interrupted(search, width, *rest):
        threads.add(threading.current_thread())
        if search.bounds()[1] < 1 and once.acquire(blocking=False):
            signal.raise_signal(signal.SIGINT)
        return attempt(search, width, *rest)

    monkeypatch.setattr(perfect_search.Bisection, "_attempt", interrupted)
    with pytest.raises(KeyboardInterrupt, match="interrupted; the bounds of its win chance so far are") as caught:
        perfect_play(board(5, 5, 5), budget=10**15, workers=2, progress=False)
    assert not any(thread.is_alive() for thread in threads)
    low, high = caught.value.bounds
    assert 0.5 < low < Fraction(27271, 42504) < high < 1
    assert caught.value._render_traceback_() == [f"msolve: {caught.value}"]


@pytest.mark.parametrize(
    ("size", "cause"),
    [
        ((9, 9, 10), "has 1,646,492,110,120 layouts"),
        ((512, 512, 2**17), r"has about \d\.\de\+78910 layouts"),
        ((9, 9, 1), "has 80 layouts on 81 cells"),
    ],
)
def test_a_hopeless_board_is_refused_with_its_layouts(size, cause):
    with pytest.raises(BudgetExceeded, match=cause):
        perfect_play(board(*size))


def test_the_strategy_is_perfect_in_positions_that_it_would_never_reach():
    strategy, rng = solved(4, 3, 3).strategy, np.random.default_rng(27)
    for game in range(25):
        field = msolve.deal(board(4, 3, 3, "any"), (0, 0), game=game)
        position = Position(np.where(field.mask | (rng.random(field.shape) < 0.7), -1, field.clues), 3)
        value = position_value(position)
        assert msolve.advise(position, strategy).win_chance == value
        assert simulate(position, strategy, "all", **QUIET).win_rate == float(value)


def test_no_move_depends_on_the_hints_the_caches_or_the_process():
    perfect = solved(4, 4, 5)
    here = simulate(perfect.rules, perfect.strategy, "all", out="run", **QUIET)
    guessing._answers.cache_clear()
    guessing._kept_search.cache_clear()
    record = Results.load("run").strategy
    assert msolve.strategy(record).hints is None
    assert simulate(perfect.rules, record, "all", **QUIET)._games.first_difference(here._games) is None
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        there = simulate(perfect.rules, perfect.strategy, "all", executor=executor, progress=False)
    assert there._games.first_difference(here._games) is None
    assert here.wins == there.wins == pickle.loads(pickle.dumps(perfect)).wins == 1461


def test_the_strategy_without_luck_and_as_the_reference_of_diagnose():
    perfect = solved(4, 3, 4)
    low, high = simulate(perfect.rules, perfect.strategy, 2000, score="expected", **QUIET).interval
    assert low < perfect.win_chance < high
    gap = perfect.win_chance - simulate(perfect.rules, "safest", "all", **QUIET).win_rate
    low, high = msolve.diagnose(perfect.rules, "safest", against=perfect.strategy, games=400, **QUIET).interval
    assert 0 < low < gap < high


def test_the_strategy_refuses_other_rules():
    strategy = solved(4, 3, 3).strategy
    for other in (board(4, 3, 4), board(3, 4, 3), board(4, 3, 3, "opening"), Position([[1, -1, -1], [-1] * 3], 2)):
        with pytest.raises(MsolveError, match=r"this is perfect play of 4x3/3 \(first click: safe\), not of"):
            simulate(other, strategy, 5, **QUIET)
    with pytest.raises(MsolveError, match="perfect has no settings"):
        msolve.strategy(strategy, row=1)
    with pytest.raises(MsolveError, match=r"use perfect_play\(rules\).strategy"):
        msolve.strategy("perfect")


def test_the_command(tmp_path):
    line = "perfect --width 3 --height 3 --mines 2"
    text = cli(f"{line} --plot starts.png").text
    assert "win chance 6/7, or 85.7143%: 24 of 28 layouts won" in text
    assert text.endswith("? S ?\nS ? S\n? S ?\n")
    assert (tmp_path / "starts.png").stat().st_size > 5_000
    report = cli(f"{line} --start 0,0 --json").json
    assert (report["wins"], report["layouts"], report["starts"], report["is_exact"]) == (23, 28, [[0, 0]], True)
    assert cli(f"{line} --budget 1e1").is_refusal("the bounds of its win chance so far")
    stopped = cli(f"{line} --budget 10 --json")
    assert (stopped.status, '"is_exact": false' in stopped.out, '"bounds"' in stopped.out) == (2, True, True)
    assert cli("perfect").is_refusal("has about 4.4e+104 layouts")
    assert cli(f"{line} --start 3,0").is_refusal("outside the board")
    assert cli(f"{line} --budget many").is_refusal("not a whole number")


def test_the_experiment_resumes_and_the_published_table_holds(tmp_path):
    published = pd.read_csv(ROOT / "data" / "perfect_play.csv")
    is_3x3 = (published.width == 3) & (published.height == 3)
    (tmp_path / "data").mkdir()
    published[~is_3x3].to_csv("data/perfect_play.csv", index=False)
    experiment("perfect_play --cells 9 --sides 3 --games 2 --hours 99", tmp_path)
    table = pd.read_csv("data/perfect_play.csv")
    exact = ["width", "height", "mines", "least_wins", "most_wins", "starts", "gap_safest", "gap_best"]
    pd.testing.assert_frame_equal(table[exact], published[exact])
    assert table.seconds[~is_3x3].equals(published.seconds[~is_3x3])
    assert (tmp_path / "docs" / "img" / "perfect_play.png").stat().st_size > 10_000
