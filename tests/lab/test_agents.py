"""Players that answer in text, with stand-ins for a language model."""

import multiprocessing
import random
import signal
import threading
from concurrent.futures import ProcessPoolExecutor
from functools import cache

import numpy as np
import pytest
from commands import cli

import msolve
from msolve import MsolveError, Position, Results, Rules, StrategyError
from msolve.parallel.runner import Runner
from msolve.strategies.own.prompts import cell_in, prompt_for

RULES = Rules(width=5, height=4, mines=3)


def careful(prompt):
    position = Position.parse(prompt)
    return "The safest is\n{} {}".format(*msolve.advise(position, "safest", first_click="safe").cell)


class Erratic:
    """It does not repeat itself, and notes its calls."""

    def __init__(self, fails_at=None):
        self.calls, self._fails_at, self._chance = [], fails_at, random.Random(0)

    def __call__(self, prompt):
        self.calls.append((prompt, reply := f"<b>\x1b[2J {self._chance.randrange(5)} {self._chance.randrange(5)}"))
        if len(self.calls) == self._fails_at:
            raise ConnectionError("over the quota")
        return reply


@pytest.mark.parametrize(
    ("reply", "cell"),
    [
        ("3 4", (3, 4)),
        ("1 2 is a mine, so:\n**(13, 24)**.\n", (13, 24)),
        ("Row 3, column 4", (3, 4)),
        ("ROW: 3 COL: 4", (3, 4)),
        ("```\n3 4\n```", (3, 4)),
        ("-1 4", (-1, 4)),
        *[(it, (3, 0)) for it in ("**Row:** 3\n**Column:** 0", "row 3 and column 0", '{"row":3,"col":0}')],
        *[(it, (3, 0)) for it in ("<answer>3 0</answer>", "\u201c3\xa00\u201d", "\\boxed{3, 0}")],
        ("1,000", None),
        *[(it, None) for it in ("", "34", "1.5 2", "3 4.5", "3\n4", "col 4, row 3", "3 4 is a mine", "x3 4", "٣ ٤")],
        ("9" * 10**6 + " 1", None),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_reading_a_reply(reply, cell):
    assert cell_in(reply) == cell


def test_the_prompt_reads_as_its_position():
    rng = np.random.default_rng(0)
    for seed in range(60):
        width, height = int(rng.integers(2, 31)), int(rng.integers(1, 17))
        rules = Rules(width=width, height=height, mines=int(rng.integers(width * height // 3 + 1)))
        replay = msolve.play(msolve.deal(rules, (0, 0), seed=seed), "safest")
        position = replay.position(int(rng.integers(len(replay.moves))))
        assert Position.parse(prompt_for(position, "opening")) == position


@pytest.mark.parametrize("board", [RULES, Position.parse("1????\n?????\n???2?", 4)])
@pytest.mark.parametrize("deduction", ["none", "exact"])
def test_a_stand_in_for_safest_plays_its_games(board, deduction):
    runs = msolve.compare(board, ["safest", msolve.agent(careful, deduction=deduction)], 25).results.values()
    plain, asked = runs
    columns = ["won", "guesses", "opened", "loss"]
    assert asked.frame[columns].astype(str).equals(plain.frame[columns].astype(str))
    assert list(asked.three_bv) == list(plain.three_bv)
    assert asked.replay(3).preset == plain.replay(3).preset
    assert asked.read_exact_odds == (deduction == "none")


@pytest.mark.parametrize(
    ("reply", "loss"), [("pass", "unreadable reply"), ("16 0", "illegal move"), ("0 0", "illegal move")]
)
@pytest.mark.parametrize("retries", [0, 2])
def test_a_reply_that_is_no_move_is_retried_and_then_loses(reply, loss, retries):
    results = msolve.simulate(Rules.expert(), msolve.agent(lambda prompt: reply, retries), 3)
    calls, moves = results.transcript(2), int(reply == "0 0")
    assert (results.losses, len(calls), len(results.replay(2).moves)) == ({loss: 3}, moves + retries + 1, moves)
    assert ("Try again" in calls[-1].prompt) == bool(retries)
    assert Position.parse(calls[-1].prompt) == results.replay(2).position()
    assert loss in str(results)
    assert msolve.review(results.replay(2)).to_dict()
    results.plot()


def test_a_retry_can_save_the_game():
    replies = msolve.agent(lambda prompt: careful(prompt) if "Try again" in prompt else "hm", retries=1)
    assert msolve.simulate(RULES, replies, 10).wins == msolve.simulate(RULES, "safest", 10).wins


def test_a_start_beside_which_the_mines_do_not_fit_is_illegal():
    crowded = Rules(width=3, height=3, mines=4, first_click="opening")
    assert msolve.simulate(crowded, msolve.agent(lambda prompt: "1 1"), 1).losses == {"illegal move": 1}


def test_own_prompts_parsers_and_parameters():
    def ask(prompt, mark):
        return mark.join(map(str, msolve.advise(Position.parse(prompt, 3), "safest", first_click="safe").cell))

    player = msolve.agent(ask, prompt=str, parse=lambda reply: map(int, reply.split("/")), mark="/")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        results = msolve.simulate(RULES, player, 5, executor=pool)
    assert (results.name, results.transcript(0)[0]) == ("ask(mark=/)", ("?????\n?????\n?????\n?????", "0/0"))
    assert results.wins == msolve.simulate(RULES, "safest", 5).wins


def test_stored_games_are_never_asked_for_again(tmp_path):
    with pytest.raises(StrategyError, match="ask raised ConnectionError: over the quota") as stopped:
        msolve.simulate(RULES, msolve.agent(first := Erratic(30), 1), 40, out="run")
    kept = Results.load("run")
    assert 0 < kept.games == stopped.value.finished[0].games < 40
    ask = Erratic()
    with pytest.raises(MsolveError, match="never asked for again: give resume=True"):
        msolve.simulate(RULES, msolve.agent(ask, 1), 40, out="run")
    with pytest.raises(MsolveError, match="retries 1, not 2"):
        msolve.simulate(RULES, msolve.agent(ask, 2), 40, out="run", resume=True)
    assert not ask.calls
    results = msolve.simulate(RULES, msolve.agent(ask, 1), 40, out="run", resume=True)
    loaded, count = Results.load("run"), len(ask.calls)
    calls = [call for game in range(40) for call in loaded.transcript(game)]
    assert calls == first.calls[: len(calls) - count] + ask.calls
    for run in results, loaded:
        assert [run.replay(game).won for game in range(40)] == list(results.frame["won"])
        assert "Erratic" in str(msolve.compare([run, "safest"]))
        assert len(run.three_bv) == 40
    assert len(ask.calls) == count
    shown = cli("replay run --game 0 --transcript --review").text
    assert ("< <b>\\x1b[2J" in shown, "\x1b[2J" in shown) == (True, False)


def test_a_sweep_is_refused_before_any_call():
    ask = Erratic()
    msolve.sweep(RULES, msolve.agent(ask), 1, mines=[2], out="runs")
    ask.calls.clear()
    with pytest.raises(MsolveError, match="never asked for again"):
        msolve.sweep(RULES, msolve.agent(ask), 1, mines=range(1, 11), out="runs")
    assert not ask.calls


@pytest.mark.parametrize(
    "fault", [lambda: None, lambda: 1 / 0, lambda: msolve.analyze(Position([[1, -1]] * 9, 3), budget=1)]
)
def test_a_failure_of_ask_is_no_loss(fault):
    with pytest.raises(StrategyError, match="stopped, as ask"):
        msolve.simulate(RULES, msolve.agent(lambda prompt: fault()), 5, start=(0, 0))


def test_calls_overlap_up_to_the_workers_and_those_under_way_are_kept():
    together, threads, fails = threading.Barrier(6, timeout=60), set(), iter([True])

    def ask(prompt):
        threads.add(threading.get_ident())
        together.wait()
        if next(fails, False):
            raise TimeoutError
        return "pass"

    with pytest.raises(StrategyError, match="TimeoutError") as stopped:
        msolve.compare(RULES, ["safest", msolve.agent(ask)], 6, workers=6)
    assert (len(threads), stopped.value.finished[0].games) == (6, 5)


def test_by_default_calls_are_made_here_and_caches_are_left_alone():
    model = cache(threading.get_ident)
    model()
    threads = set()
    msolve.simulate(RULES, msolve.agent(lambda prompt: str(threads.add(threading.get_ident() + model()))), 50)
    assert (threads, model.cache_info().misses) == ({2 * threading.get_ident()}, 1)


def test_ctrl_c_stops_the_calls_and_keeps_what_those_under_way_finish(monkeypatch):
    noticed, calls = threading.Event(), []
    monkeypatch.setattr(Runner, "say", lambda *_: noticed.set())

    def ask(prompt):
        calls.append(prompt)
        if is_second := len(calls) == 2:
            threading.Timer(0.3, signal.pthread_kill, (threading.main_thread().ident, signal.SIGINT)).start()
        noticed.wait(60)
        return "0 0" if is_second else "pass"  # after which its game would go on

    with pytest.raises(KeyboardInterrupt, match="with resume=True"):
        msolve.simulate(Rules.expert(), msolve.agent(ask), 100, workers=2, out="run")
    assert (len(calls), Results.load("run").games) == (2, 1)


def test_a_stopped_sweep_hands_over_all_its_points():
    calls = iter(range(11))
    with pytest.raises(StrategyError) as stopped:
        msolve.sweep(RULES, msolve.agent(lambda prompt: f"no {next(calls)}"), 1, mines=range(1, 13))
    assert len({run.rules for run in stopped.value.finished}) == 11
    with pytest.raises(StrategyError) as stopped:
        msolve.simulate(RULES, msolve.agent(lambda prompt: next(calls)))
    assert stopped.value.finished == []


def test_stored_games_are_not_passed_by_under_another_name_or_call():
    player = msolve.agent(ask := Erratic())
    msolve.simulate(RULES, player, 2, out="alone")
    msolve.compare(RULES, [player, "safest"], 2, out="both")
    ask.calls.clear()
    for call in (
        lambda: msolve.compare(RULES, {"new": player, "old": "safest"}, 2, out="both", resume=True),
        lambda: msolve.compare(RULES, [player, "safest"], 2, out="alone", resume=True),
        lambda: msolve.simulate(RULES, player, 2, out="both", resume=True),
    ):
        with pytest.raises(MsolveError, match="would be asked for again"):
            call()
    msolve.compare(RULES, [player, "safest"], 2, out="both", resume=True)
    assert not ask.calls


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: msolve.agent("gpt"), "gpt"),
        (lambda: msolve.agent(lambda: ""), r"cannot be called as lambda\(prompt\)"),
        (lambda: msolve.agent(careful, -1), "retries"),
        (lambda: msolve.agent(careful, prompt="Play."), "prompt must be a function"),
        (lambda: msolve.tweak(msolve.agent(careful), print), "cannot be tweaked"),
        (lambda: msolve.simulate(RULES, msolve.agent(careful), "all"), "would not be exact"),
        (lambda: msolve.simulate(RULES, msolve.agent(careful, deduction="exact"), score="expected"), "count its wins"),
        (lambda: msolve.diagnose(RULES, "safest", msolve.agent(careful, deduction="exact")), "is an agent"),
        (lambda: msolve.fit(RULES, msolve.agent(careful), {"retries": (0, 3)}), "is an agent"),
        (lambda: msolve.regret(msolve.agent(careful), RULES), "is an agent"),
        (lambda: msolve.labelled_positions(RULES, msolve.agent(careful)), "is an agent"),
        (lambda: msolve.simulate(RULES, careful), "with msolve.agent"),
        (lambda: msolve.simulate(RULES, "safest", 1).transcript(0), "no agent"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(MsolveError, match=cause):
        call()
