"""Batched models, stacks of probabilities, and the Gymnasium environment."""

import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from reference import reference_cases, reference_chances

import msolve
import msolve.gym
from msolve import InconsistentPosition, MsolveError, Rules, StrategyError

RULES = Rules(width=7, height=5, mines=6)
QUIET = {"workers": 1, "progress": False}


def by_risk(clues):
    return -msolve.probabilities(clues, RULES.mines).round(9)


def play_by_hand(model, game):
    played, moves = msolve.Game(RULES, seed=3, game=game), 0
    while not played.over:
        scores = np.where(played.position.hidden, model(played.position.clues[None])[0], -np.inf)
        played.open(np.unravel_index(scores.argmax(), RULES.shape))
        moves += 1
    return played.won, played.opened, moves


def test_a_model_plays_the_games_of_a_loop_over_game_with_one_call_a_move():
    sizes = []

    def model(clues):
        sizes.append(len(clues))
        scores = by_risk(clues)
        clues[:] = 0  # what it is given is its own
        return scores

    results = msolve.simulate(RULES, msolve.batched(model), 60, 3, **QUIET)
    won, opened, moves = np.transpose([play_by_hand(by_risk, game) for game in range(60)])
    assert (list(results.frame["won"]), list(results.frame["opened"])) == (list(won), list(opened))
    assert sizes == [1, *((moves > step).sum() for step in range(1, moves.max()))]
    assert results.replay(7).won == won[7]


@pytest.mark.parametrize("how", [{}, {"score": "expected"}, {"engine": "sat"}])
def test_with_exact_deduction_it_is_safest(how):
    runs = [msolve.simulate(RULES, it, 40, **how, **QUIET) for it in (msolve.batched(by_risk, "exact"), "safest")]
    assert runs[0].frame.equals(runs[1].frame)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (lambda scores, has_three: 1 / 0 if has_three.any() else scores, "raised ZeroDivisionError"),
        (lambda scores, has_three: scores[:, 1:] if has_three.any() else scores, r"shape \(1, 5, 7\), not float64"),
        (lambda scores, has_three: np.where(has_three[:, None, None], np.nan, scores), "as NaN"),
        (lambda scores, has_three: None if has_three.any() else scores, "not None"),
    ],
)
def test_a_faulty_model_stops_the_run_with_the_game_to_blame(fault, message):
    model = msolve.batched(lambda clues: fault(by_risk(clues), (clues == 3).any(axis=(1, 2))))
    with pytest.raises(StrategyError, match=rf"(?s)in game \d+ .*{message}.*with 6 mines:\n.*3"):
        msolve.simulate(RULES, model, 30, **QUIET)


def test_a_model_that_likes_no_cell_still_opens_a_hidden_one():
    results = msolve.simulate(RULES, msolve.batched(lambda clues: np.where(clues < 0, -np.inf, 1)), 20)
    assert results.frame.equals(msolve.simulate(RULES, msolve.batched(np.zeros_like), 20).frame)


def test_probabilities_of_the_reference_positions():
    positions, records = zip(*(case for case in reference_cases("play") if case[1]["kind"] == "expert"), strict=True)
    chances = msolve.probabilities([position.clues for position in positions], 99)
    for grid, position, record in zip(chances, positions, records, strict=True):
        np.testing.assert_allclose(
            grid[position.hidden], list(map(float, reference_chances(record).values())), atol=1e-9
        )
        assert np.isnan(grid[~position.hidden]).all()


def test_probabilities_of_other_shapes():
    assert msolve.probabilities([[[-1, -1]], [[-1, -1]]], [1, 2]).tolist() == [[[0.5, 0.5]], [[1, 1]]]
    assert msolve.probabilities(np.full((2, 2), -1.0).T, 1).tolist() == [[0.25, 0.25], [0.25, 0.25]]
    assert msolve.probabilities(np.empty((0, 3, 3), int), 1).shape == (0, 3, 3)


@pytest.mark.parametrize(
    ("clues", "mines", "error", "message"),
    [
        ([[[1, -1]], [[0, -1]]], 1, InconsistentPosition, "position 1: no layout fits"),
        ([[[1, -1]]], -1, InconsistentPosition, "position 0: no layout has -1 mines"),
        ([[[1, 255]]], 1, MsolveError, "whole numbers from 0 to 8"),
        ([[[1, np.nan]]], 1, MsolveError, "whole numbers from 0 to 8"),
        ([[[1, -1]], [[-1]]], 1, MsolveError, "differ in size"),
        ([1, -1], 1, MsolveError, "must be a stack"),
        ([[[1, -1]]], [1, 1], MsolveError, "one for each"),
        ([[[1, -1]]], 1.5, MsolveError, "one whole number"),
    ],
)
def test_bad_stacks(clues, mines, error, message):
    with pytest.raises(error, match=message):
        msolve.probabilities(clues, mines)


@pytest.mark.parametrize("options", [{}, {"rules": RULES, "flood_fill": False, "odds": True, "render_mode": "ansi"}])
def test_gymnasium_finds_no_fault(options):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make("msolve/Minesweeper-v0", **options).unwrapped)


@pytest.mark.parametrize("flood_fill", [True, False])
def test_episodes_are_the_labs_games(flood_fill):
    env = gymnasium.make("msolve/Minesweeper-v0", rules=RULES, flood_fill=flood_fill, odds=True, lab_boards=True)
    results = msolve.simulate(RULES, "safest", 12, 5)
    for game in range(12):
        (clues, info), over, steps = env.reset(seed=None if game else 5), False, 0
        while not over:
            assert list(info["action_mask"]) == list(clues.ravel() < 0) == list(env.unwrapped.action_masks())
            action = np.where(info["action_mask"], info["probabilities"].ravel().round(9), 2).argmin()
            (clues, reward, over, _, info), steps = env.step(action), steps + 1
        assert (reward, (clues >= 0).sum()) == tuple(results.frame.loc[game, ["won", "opened"]])
        assert flood_fill or steps == (clues >= 0).sum() + 1 - reward
    assert env.reset(options={"game": 3})[1]["game"] == 3


def test_wasted_clicks_end_in_truncation_and_bad_ones_in_an_error():
    env = gymnasium.make("msolve/Minesweeper-v0", rules="beginner")
    env.reset(seed=0)
    with pytest.raises(MsolveError, match="action must be from 0 to 80"):
        env.unwrapped.step(81)
    assert [env.step(0)[1:4] for _ in range(81)] == [(0, False, False)] * 80 + [(0, False, True)]
    with pytest.raises(MsolveError, match="call reset"):
        env.step(0)
