"""`deep` against exact endgames, and the repeatability of its playouts."""

import pickle

import numpy as np
import pandas as pd
from commands import experiment
from reference import guess_positions, reference_cases

import msolve
from msolve import Position, Rules, advise, analyze, kernels
from msolve.strategies import registry
from msolve.strategies.builtin.lookahead import LookaheadGuesser

BLIND = {"endgame_layouts": 0, "narrow_layouts": 0, "sealed": 0}  # so that the network and the playouts have to choose


def test_playouts_average_to_the_exact_value_of_each_click():
    for position, _ in guess_positions(6):
        analysis, searcher = analyze(position), LookaheadGuesser(msolve.strategy("best"), position.shape).searcher
        values = {cell: value for cell, value in analysis.endgame().values.items() if cell not in analysis.mines}
        scores = kernels.PlayoutLoop(searcher).scores(position, list(values), 0, range(300))
        scores *= [1 - analysis.probabilities[cell] for cell in values]
        errors = abs(scores.mean(axis=0) - np.array(list(values.values()), float))
        assert (errors <= 4 * scores.std(axis=0) / 300**0.5 + 1e-9).all()


def test_playouts_win_back_what_the_network_gives_away():
    positions = [position for position, _ in reference_cases("endgames")[:10]]
    best, deep = (msolve.strategy(name, **BLIND) for name in ("best", "deep"))
    regrets = np.zeros(2)
    for position in positions:
        solved = analyze(position).endgame()
        regrets += [float(solved.win_chance - solved.values[advise(position, it).cell]) for it in (best, deep)]
    assert regrets[1] < regrets[0] / 2


def test_its_interval_holds_the_exact_win_chance():
    position, _ = reference_cases("endgames")[1]
    advice, solved = advise(position, msolve.strategy("deep", **BLIND)), analyze(position).endgame()
    low, high = advice.interval
    assert low - 0.005 < solved.values[advice.cell] < high + 0.005 < low + 0.06
    assert pickle.loads(pickle.dumps(advice)).interval == (low, high)
    assert advise(position, "deep").interval == (float(solved.win_chance),) * 2
    assert advise(reference_cases("play")[0][0], "safest").interval is None


def test_its_interval_allows_for_rare_games_that_few_playouts_miss(monkeypatch):
    """One round, as on a hard board. With so few mines, all its playouts win for certain."""
    monkeypatch.setattr("msolve.strategies.builtin.deep._WORK_FOR_INTERVAL", 1)
    for mines in (3, 4):
        position = Position([[-1] * 9] * 9, mines)
        advice = advise(position, msolve.strategy("deep", **BLIND))
        played = msolve.simulate(position, "lookahead", 2_000, start=advice.cell, score="expected", workers=1)
        assert advice.interval[0] < played.win_rate < advice.interval[1]


def test_its_moves_repeat_whatever_was_played_before_and_with_either_engine():
    rules, deep = Rules(width=16, height=12, mines=45), msolve.strategy("deep", effort=0.02, candidates=128)
    results = msolve.simulate(rules, deep, 12, workers=1, progress=False)
    assert not results.frame.equals(msolve.simulate(rules, msolve.strategy(deep, stake=1), 12, workers=1).frame)
    for game in (11, 5, 2):
        replay = results.replay(game)
        assert msolve.play(replay.minefield, deep, (0, 0), engine="sat").moves[1:] == replay.moves[1:]
        for step in (step for step, move in enumerate(replay.moves) if move.guess):
            assert advise(replay.position(step), deep).cell == replay.moves[step].cell  # so it has not seen the mines


def test_it_plays_as_best_where_playouts_cannot_help():
    clues = np.full((100, 100), -1)
    clues[0, :8] = [1, 1, 2, 2, 2, 1, 1, 1]
    large = Position(clues, 2000)
    advice = advise(large, "deep")
    assert (advice.cell, advice.interval) == (advise(large, "best").cell, None)


def test_the_experiment_runs(tmp_path, monkeypatch):
    monkeypatch.setitem(registry.BUILT_IN, "deep", msolve.strategy("deep", effort=0.01, candidates=0))
    experiment("deep --games 2 --playouts 4 --workers 1", tmp_path)
    assert (pd.read_csv(tmp_path / "data" / "deep.csv")["group"] == "all").sum() == 4
