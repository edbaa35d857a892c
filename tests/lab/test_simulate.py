"""simulate, its workers and its Results."""

import functools
import multiprocessing
import os
import sys
import threading
import time
import tracemalloc
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import msolve
from msolve import MsolveError, Results, Rules, StrategyError
from msolve.parallel import batches, jobs, runner
from msolve.strategies.outcomes import LOSSES, OUTCOME

RULES = Rules.beginner()


def noisy(analysis, rng):
    risk = analysis.probabilities + 0.2 * rng.random(analysis.position.shape)
    return np.unravel_index(np.nanargmin(risk), risk.shape)


@pytest.fixture
def eager(monkeypatch):
    """Workers start however small the run."""
    for name in ("TRIAL_SECONDS", "WORTH_SECONDS"):
        monkeypatch.setattr(runner, name, 0)


def test_results_agree_with_their_replays():
    results = msolve.simulate(RULES, noisy, 60, seed=3)
    assert list(results.frame.game) == list(range(60))
    for row in results.frame.itertuples():
        replay = results.replay(row.game)
        opened = (~replay.position().hidden).sum()
        assert replay.minefield == msolve.deal(RULES, replay.moves[0].cell, seed=3, game=row.game)
        assert (row.won, row.guesses, row.opened, row.share_opened) == (replay.won, replay.guesses, opened, opened / 71)
        assert replay.loss == (None if pd.isna(row.loss) else row.loss)
    assert 0 < results.wins == 60 - sum(results.losses.values()) < 60
    assert results.interval[0] < results.win_rate == results.frame.won.mean() < results.interval[1]


def test_losses_are_classed_as_exact_counting_says():
    seen = set()
    for strategy in ("single-clue", "safest"):
        results = msolve.simulate(RULES, strategy, 300)
        for row in results.frame.dropna().itertuples():
            replay = results.replay(row.game)
            analysis = msolve.analyze(replay.position(-1))
            risk = analysis.exact(replay.moves[-1].cell)
            least = min(map(analysis.exact, np.argwhere(analysis.position.hidden)))
            assert row.loss == LOSSES[1 if least == 0 else 2 if risk > least else 3 if risk < 0.5 else 4]
            seen.add(row.loss)
    assert seen == set(LOSSES[1:5])


@pytest.mark.parametrize("strategy", ["best", noisy])
def test_games_are_the_same_for_any_workers(eager, strategy):
    alone = msolve.simulate(RULES, strategy, 500, workers=1).frame
    assert msolve.simulate(RULES, strategy, 500, workers=2).frame.equals(alone)
    with ThreadPoolExecutor(3) as threads:
        assert msolve.simulate(RULES, strategy, 500, executor=threads).frame.equals(alone)
        assert threads.submit(int).result() == 0  # it is the user's to shut down
    assert not multiprocessing.active_children()


def test_every_call_gives_the_same_for_any_workers_or_executor(eager):
    small = Rules(width=8, height=8, mines=14)
    bot = [sys.executable, "-I", "-S", "-c", "print('0 0\\n9 9\\n20 5\\nbye', flush=True); input()"]
    tweaked = msolve.tweak(noisy, lambda analysis, rng, advice: noisy(analysis, rng))
    batched = msolve.batched(np.zeros_like, "exact")
    calls = [
        lambda **how: msolve.compare(small, ["safest", noisy], 60, **how).frame.to_csv(),
        lambda **how: msolve.sweep(small, noisy, 30, mines=[9, 12], **how).frame.to_csv(),
        lambda **how: msolve.expected_wins(small, ["best", "lookahead"], 60, start=(2, 2), **how).to_csv(),
        lambda **how: msolve.compare(small, [tweaked, batched], 60, score="expected", **how).frame.to_csv(),
        lambda **how: msolve.analyze(msolve.Position(np.full((3, 3), -1), 2)).playouts(games=20, **how).to_csv(),
        lambda **how: msolve.labelled_positions(small, noisy, 40, **how).clues.tolist(),
        lambda **how: msolve.regret(["random", noisy], small, 12, **how).to_csv(),
        lambda **how: msolve.diagnose(small, noisy, games=8, **how).frame.to_csv(),
        lambda **how: msolve.fit(small, "lookahead", {"margin": (0, 0.5)}, 300, **how).frame.to_csv(),
        lambda **how: msolve.tune(small, "lookahead", 30, range(4), **how).code,
        lambda **how: msolve.brainfuck.tournament(["solver", "one-one"], small, rounds=30, **how).frame.to_csv(),
        lambda **how: msolve.codingame.referee(bot, 8, first_turn_ms=6e4, turn_ms=6e4, **how).frame.to_csv(),
    ]
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        for call in calls:
            assert call(workers=1, progress=False) == call(executor=pool)
    for call in calls[-3:]:  # these have jobs of their own; each start of a worker takes seconds
        assert call(workers=1, progress=False) == call(workers=2)


def test_a_plain_process_pool_takes_a_lambda_and_reports_its_fault():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        there = msolve.simulate(RULES, lambda analysis, rng: noisy(analysis, rng), 100, executor=pool)
        with pytest.raises(StrategyError, match=r"(?s)game \d+.*\?\?"):
            msolve.simulate(RULES, lambda analysis, rng: 1 / 0, 100, executor=pool)
    assert there.frame.equals(msolve.simulate(RULES, noisy, 100).frame)


def test_a_dying_worker_is_named(eager):
    parent = os.getpid()
    with pytest.raises(MsolveError, match="a worker died"):
        msolve.simulate(
            RULES, lambda analysis, rng: noisy(analysis, rng) if os.getpid() == parent else os._exit(1), 100, workers=2
        )


class LoadsOnlyHere:
    def __reduce__(self):
        return int, ("no number",)


@pytest.mark.parametrize("obstacle", [threading.Lock(), LoadsOnlyHere()], ids=["to pickle", "to unpickle"])
def test_a_heuristic_that_cannot_travel_plays_on_one_core(eager, obstacle):
    def guarded(analysis, rng):
        return obstacle and noisy(analysis, rng)

    with pytest.warns(UserWarning, match="guarded.*going on with one core"):
        assert msolve.simulate(RULES, guarded, 300, workers=2).frame.equals(msolve.simulate(RULES, noisy, 300).frame)
    with (
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool,
        pytest.raises(MsolveError, match="guarded"),
    ):
        msolve.simulate(RULES, guarded, 10, executor=pool)


def test_a_worker_that_holds_much_memory_is_not_restarted(eager, tmp_path):
    parent, held = os.getpid(), []

    def heavy(analysis, rng):
        """It dawdles for long enough that a worker would be restarted, and its successor would play."""
        if os.getpid() != parent and not held:
            held.append(np.ones(50_000_000))
            (tmp_path / f"worker-{os.getpid()}").touch()
        started = [path.stat().st_mtime for path in tmp_path.glob("worker-*")]
        time.sleep(0.05 if not started or time.time() < min(started) + 6 else 0)
        return noisy(analysis, rng)

    msolve.simulate(RULES, heavy, 2000, workers=2, progress=False)
    assert len(list(tmp_path.glob("worker-*"))) == 1


def test_an_executors_own_failure_is_named():
    with ThreadPoolExecutor() as closed:
        pass
    with pytest.raises(MsolveError, match="the executor failed: RuntimeError"):
        msolve.simulate(RULES, "safest", 10, executor=closed)


def test_a_long_run_shows_its_progress(capsys, monkeypatch):
    def slow(analysis, rng):
        time.sleep(0.1)
        return 0, 0

    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    msolve.simulate(Rules(width=1, height=1, mines=0), slow, 5, workers=1)
    assert "5/5 games" in capsys.readouterr().err


def test_a_worker_with_other_code_of_msolve_is_refused(monkeypatch):
    packed = jobs.PackedJob(jobs.Job("counting", len), "run")
    monkeypatch.setattr(jobs, "source_hash", lambda: "another")
    with pytest.raises(MsolveError, match="a worker has other code of msolve"):
        packed.do(batches.Batch(0, range(1)))


@pytest.fixture(scope="module")
def dask():
    from distributed import Client, LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None, "silence_logs": 50}
    scheduler = {"dashboard_address": "127.0.0.1:0", "dashboard": False}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, scheduler_kwargs=scheduler, **options) as cluster,
        Client(cluster) as client,
    ):
        yield client


def test_dask_starts_each_run_with_fresh_copies_and_survives_a_killed_worker(tmp_path, dask):
    @functools.cache
    def place():
        return int((tmp_path / "weights").read_text())

    def cached(analysis, rng):
        return np.argwhere(analysis.position.hidden & ~analysis.mine_mask)[place()]

    for weights in (0, -1):
        (tmp_path / "weights").write_text(str(weights))
        there = msolve.simulate(RULES, cached, 200, executor=dask)
        assert there.frame.equals(msolve.simulate(RULES, cached, 200, workers=1).frame)
        assert there.replay(0).moves[0].cell == (8 * -weights, 8 * -weights)

    marker = tmp_path / "killed"

    def fatal_once(analysis, rng):
        if rng.random() < 0.02 and os.getpid() != parent and not marker.exists():
            marker.touch()
            os.kill(os.getpid(), 9)
        return noisy(analysis, rng)

    parent = os.getpid()
    there = msolve.simulate(RULES, fatal_once, 600, executor=dask.get_executor())
    assert marker.exists()
    assert there.frame.equals(msolve.simulate(RULES, fatal_once, 600, workers=1).frame)


def test_batches_follow_the_pace():
    for pace, most in ((1e-5, 20_000), (0.01, 20), (5, 1)):
        backlog, taken = batches.Backlog([range(3, 50), range(60, 60 + 20 * most)]), []
        while backlog.left:
            place, games = backlog.take(workers=2)
            taken.append(games)
            backlog.record(batches.Finished(place, len(games), None, pace * len(games), ()))
        assert [game for games in taken for game in games] == [*range(3, 50), *range(60, 60 + 20 * most)]
        assert max(map(len, taken)) == pytest.approx(most, rel=0.06)


def test_memory_grows_only_by_the_results(tmp_path, monkeypatch):
    def numbered(rules, strategy, seed, games, *_):
        """Stands in for play, which would take minutes."""
        outcomes = np.zeros(len(games), OUTCOME)
        outcomes["game"] = games
        return outcomes

    monkeypatch.setattr("msolve.lab.setup.play_games", numbered)

    def peak(games):
        tracemalloc.start()
        msolve.simulate(RULES, "random", games, workers=1, out=tmp_path / str(games))
        return tracemalloc.get_traced_memory()[1], tracemalloc.stop()

    peak(10)
    assert peak(1_000_000)[0] - peak(100_000)[0] < 900_000 * 3 * OUTCOME.itemsize  # they are copied once, to be joined


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"games": 0}, "games must be"),
        ({"games": 1e3}, "whole number"),
        ({"seed": -1}, "seed"),
        ({"workers": 0}, "workers"),
        ({"engine": "fast"}, "engine"),
        ({"start": (9, 0)}, "outside"),
        ({"executor": 4}, "executor"),
        ({"rules": "expert"}, "Rules"),
        ({"strategy": "safets"}, "safets"),
        ({"rules": Rules(width=3, height=3, mines=1, first_click="opening"), "start": (1, 1)}, "cannot be dealt"),
    ],
)
def test_bad_arguments_are_named_before_anything_is_written(tmp_path, arguments, message):
    with pytest.raises(MsolveError, match=message):
        msolve.simulate(**{"rules": RULES, "strategy": "safest", "out": tmp_path / "run"} | arguments)
    assert not (tmp_path / "run").exists()


def test_a_replay_that_goes_differently_is_refused():
    picks = [0]
    results = msolve.simulate(RULES, lambda analysis, rng: np.argwhere(analysis.position.hidden)[picks[0]], 30)
    picks[0] = -1
    with pytest.raises(MsolveError, match="went differently"):
        list(map(results.replay, range(30)))
    with pytest.raises(MsolveError, match="not among"):
        results.replay(30)


def test_outside_games_are_kept_replayed_and_compared(tmp_path):
    played = msolve.simulate(RULES, "safest", 20, seed=5)
    replays = [played.replay(game) for game in range(20)]
    replays[3] = replace(replays[3], moves=replays[3].moves[:1], won=False, loss="=timeout")
    replays[4] = msolve.Replay(msolve.deal(RULES, (0, 0), seed=5, game=4), (), False, "crash")
    Results.from_replays(RULES, "<b>bot", 5, replays[:10]).save(tmp_path)
    Results.from_replays(RULES, "<b>bot", 5, replays).save(tmp_path)
    loaded = Results.load(tmp_path)
    assert [loaded.replay(game) for game in range(20)] == replays
    assert loaded.losses["=timeout"] == loaded.losses["crash"] == 1
    assert loaded.frame[5:].astype(str).equals(played.frame[5:].astype(str))
    assert msolve.compare([loaded, "safest"]).pairs.gained[0] == played.frame.won[3:5].sum()
    assert "<b>bot" in str(loaded)
    assert "&lt;b&gt;bot" in loaded._repr_html_()
    loaded.to_csv(tmp_path / "games.csv")
    assert pd.read_csv(tmp_path / "games.csv").loss[3] == "'=timeout"
    with pytest.raises(MsolveError, match="went differently"):
        Results.from_replays(RULES, "<b>bot", 5, map(played.replay, range(20))).save(tmp_path)
    with pytest.raises(MsolveError, match="not on the board"):
        Results.from_replays(RULES, "bot", 6, replays)


@pytest.mark.parametrize("every_move", [False, True])
def test_labels_are_the_exact_answers(every_move):
    labels = msolve.labelled_positions(RULES, "safest", 12, every_move=every_move, lab_boards=True)
    results = msolve.simulate(RULES, "safest", 12)
    replays = [results.replay(game) for game in range(12)]
    assert len(labels.game) == sum(len(replay.moves) if every_move else replay.guesses for replay in replays) > 0
    for clues, hidden, chances, safe, mines, minefield, click, game, step, won in zip(*labels, strict=True):
        if not step:
            continue
        replay = replays[game]
        exact = msolve.analyze(replay.position(step))
        np.testing.assert_equal([clues, hidden], [exact.position.clues, exact.position.hidden])
        np.testing.assert_equal([safe, mines, minefield], [exact.safe_mask, exact.mine_mask, replay.minefield.mask])
        np.testing.assert_allclose(chances, exact.probabilities, atol=1e-9)
        assert (tuple(click), won) == (replay.moves[step].cell, replay.won)


def test_labels_of_games_without_a_guess_are_empty():
    assert msolve.labelled_positions(Rules(width=3, height=2, mines=0), games=2).probabilities.shape == (0, 2, 3)
