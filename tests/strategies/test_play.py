"""Dealing, the game, and the game loop."""

import os
import signal
import threading
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from reference import position_of, reference_cases
from scipy.stats import chisquare

import msolve
from msolve import Game, Minefield, MsolveError, Position, Rules, kernels
from msolve.strategies.games import Player, play_games, replay_game
from msolve.strategies.outcomes import LOSSES, classify_loss

WORD = 2**64


def mix(bits):
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % WORD
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % WORD
    return bits ^ bits >> 31


def deal_by_the_manual(rules, start, seed, game):
    """The scheme of docs/how-it-works.md, in plain Python."""
    gamma, cells = 0x9E3779B97F4A7C15, [(row, col) for row in range(rules.height) for col in range(rules.width)]
    state = mix(mix((mix((seed + gamma) % WORD) + game) % WORD))
    for index in range(len(cells)):
        bound, number = len(cells) - index, 2**32
        while number >= 2**32 - 2**32 % bound:
            state = (state + gamma) % WORD
            number = mix(state) >> 32
        other = index + number % bound
        cells[index], cells[other] = cells[other], cells[index]
    return set([cell for cell in cells if cell not in rules.protected(start)][: rules.mines])


def mines_of(field):
    return set(map(tuple, np.argwhere(field.mask).tolist()))


def test_the_generator_is_splitmix64():
    assert mix(0x9E3779B97F4A7C15) == 0xE220A8397B1DCDAF  # its published first output for seed 0


@pytest.mark.parametrize("first_click", ["safe", "opening", "any"])
@pytest.mark.parametrize(("seed", "game"), [(0, 0), (7, 123_456), (2**63 - 1, 2**63 - 1)])
def test_dealing_follows_the_manual(first_click, seed, game):
    rules = Rules.expert(first_click)
    assert mines_of(msolve.deal(rules, (3, 4), seed=seed, game=game)) == deal_by_the_manual(rules, (3, 4), seed, game)


def test_pinned_boards():
    assert np.flatnonzero(msolve.deal(Rules.beginner(), (0, 0)).mask).tolist() == [
        6,
        22,
        25,
        33,
        47,
        48,
        50,
        67,
        68,
        80,
    ]
    field = msolve.deal(Rules.beginner("opening"), (4, 4), seed=5, game=1000)
    assert np.flatnonzero(field.mask).tolist() == [1, 10, 24, 25, 43, 44, 62, 63, 65, 73]


def test_dealing_is_uniform():
    rules = Rules(width=3, height=3, mines=2, first_click="opening")
    seen = Counter(frozenset(mines_of(msolve.deal(rules, (0, 0), game=game))) for game in range(3000))
    assert set(seen) == set(map(frozenset, combinations([(0, 2), (1, 2), (2, 0), (2, 1), (2, 2)], 2)))
    assert chisquare(list(seen.values())).pvalue > 0.001


def test_a_deal_that_cannot_be_made_is_refused():
    with pytest.raises(MsolveError, match="at most 5 mines"):
        Rules(width=3, height=3, mines=6, first_click="opening")
    rules = Rules(width=3, height=3, mines=1, first_click="opening")
    with pytest.raises(MsolveError, match=r"from \(1, 1\)"):
        msolve.simulate(rules, "safest", 1, start=(1, 1))
    assert msolve.simulate(rules, "best", 20).games == 20  # it finds a start that fits


def test_a_game_cascades_and_ends():
    game = Game(Minefield([[0, 0, 0], [0, 0, 0], [1, 0, 0], [0, 0, 0]]))
    game.open((0, 2))
    assert str(game.position) == "000\n110\n?10\n?10"
    assert game.open((0, 0)) == []
    game.open((3, 0))
    assert game.won
    with pytest.raises(MsolveError, match="over"):
        game.open((2, 0))


def test_a_huge_opening_needs_no_recursion():
    rules = Rules(width=200, height=200, mines=1, first_click="opening")
    game = Game(rules)
    assert len(game.open((100, 100))) > 39_990
    assert msolve.play(game.minefield, "safest", start=(100, 100)).won


@pytest.mark.parametrize("name", ["safest", "best"])
def test_both_engines_make_the_same_moves_on_expert(name):
    for game in range(15):
        arguments = Rules.expert(), msolve.strategy(name), 1, game
        assert replay_game(*arguments, engine="sat") == replay_game(*arguments, engine="sweep")


def test_best_reaches_the_optimum_of_a_small_board():
    """Every 4x4 field with 4 mines, against the 961/1820 of codegolf.stackexchange.com question 34276."""
    strategy, wins = msolve.strategy("best", effort=20), 0
    for mines in combinations(range(16), 4):
        wins += msolve.play(Minefield(np.isin(np.arange(16), mines).reshape(4, 4)), strategy).won
    assert wins == 961


@pytest.mark.parametrize(
    ("rows", "mines", "cell", "loss"),
    [
        (["?1??"], 1, (0, 0), "safe cell existed"),
        (["?1?1???"], 2, (0, 2), "riskier than safest"),
        (["?1?1???"], 2, (0, 0), "safest, better than even"),
        (["??", "11"], 1, (0, 1), "safest, even or worse"),
    ],
)
def test_classes_of_loss(rows, mines, cell, loss):
    assert LOSSES[classify_loss(kernels.Solver.of(position_of(rows, mines), deduction="none"), cell)] == loss


def test_a_position_past_the_budget_is_guessed_and_counted():
    def lattice(analysis, rng):
        row, col = np.argwhere((analysis.probabilities >= 0)[1::2, 1::2])[0] * 2 + 1
        return row, col

    rng = np.random.default_rng(0)
    mask = rng.random((41, 41)) < 0.33
    mask[1::2, 1::2] = False
    player = Player(
        Rules(width=41, height=41, mines=int(mask.sum())), msolve.strategy(lattice, deduction="none"), 0, "sweep"
    )
    replay = player.replay(0, (1, 1), np.flatnonzero(mask))
    assert replay.position().hidden.sum() < 41 * 41 - 50
    assert player._fallbacks > 0


def test_advice_takes_a_safe_cell_and_knows_when_the_game_is_won():
    position = reference_cases("hard")[0][0]
    for name in ("safest", "lookahead", "best"):
        advice = msolve.advise(position, name)
        assert (advice.cell, advice.risk) == (min(msolve.analyze(position).safe), 0)
    with pytest.raises(MsolveError, match="won"):
        msolve.advise(position_of(["1?"], 1))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"effort": 0}, "effort must be"),
        ({"efort": 2}, "no parameter 'efort'"),
        ({"margin": "wide"}, "margin must be"),
        *(({name: 0.5}, "a switch") for name in ("sealed", "learned", "coin_flips", "skip_dead")),
    ],
)
def test_bad_parameters(arguments, message):
    with pytest.raises(MsolveError, match=message):
        msolve.strategy("best", **arguments)


@pytest.mark.parametrize(("cell", "message"), [((0, 0), "already revealed"), ((0, 99), "no cell of the board")])
def test_a_built_in_guessers_slip_is_an_error(monkeypatch, cell, message):
    monkeypatch.setattr("msolve.strategies.builtin.simple.SafestGuesser.guess", lambda *_: cell)
    with pytest.raises(msolve.StrategyError, match=message):
        msolve.simulate(Rules.expert(), "safest", 20)


def test_ctrl_c_leaves_a_running_kernel():
    """The search would take hours."""
    msolve.analyze(position_of(["??"], 1), "sweep").endgame()
    analysis = msolve.analyze(Position(np.full((6, 6), -1), 5), "sweep", budget=10**15)
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        analysis.endgame(max_layouts=400_000)
    assert msolve.analyze(position_of(["??"], 1), "sweep").endgame().win_chance == 0.5


def test_a_vast_budget_takes_no_vast_memory():
    position = position_of(["1??", "???"], 2)
    assert msolve.analyze(position, budget=10**15).candidates().equals(msolve.analyze(position).candidates())


def test_a_lookahead_past_its_work_takes_the_safest_cell():
    rules, hurried = Rules.expert(), msolve.strategy("best", lookahead_work=0, endgame_layouts=0, coin_flips=0)
    outcomes, safest = (
        play_games(rules, hurried, 0, range(40)),
        play_games(rules, msolve.strategy("safest"), 0, range(40)),
    )
    assert outcomes["fallbacks"].sum() > 40
    assert (outcomes["opened"] == safest["opened"]).all()


def test_advice_where_the_sweep_is_past_its_budget():
    position = next(position for position, record in reference_cases("hard") if record["kind"] == "lattice")
    analysis = msolve.analyze(position)
    analysis.budget = 50
    with pytest.warns(UserWarning, match="too hard for best"):
        assert msolve.advise(position, analysis=analysis).risk == np.nanmin(analysis.probabilities)
