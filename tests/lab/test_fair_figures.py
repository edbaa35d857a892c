"""Figures that would flatter or wrong a strategy: its guesses, what it knew, and the boards that it learned from."""

from itertools import combinations
from pathlib import Path

import gymnasium
import numpy as np
import pytest

import msolve
import msolve.gym
from msolve import Results, Rules

RULES, QUIET = Rules(width=9, height=9, mines=14), {"workers": 1, "progress": False}


def first_of(mask):
    return np.argwhere(mask)[0]


def by_risk(clues):
    return -msolve.probabilities(clues, RULES.mines).round(9)


@pytest.mark.parametrize("first_click", ["safe", "any"])
def test_a_model_that_plays_safests_games_has_its_guesses(first_click):
    rules = Rules(width=9, height=9, mines=14, first_click=first_click)
    model, safest = (msolve.simulate(rules, it, 60, **QUIET) for it in (msolve.batched(by_risk), "safest"))
    assert model.frame.equals(safest.frame)
    for game in range(5):
        guessed = [[move.cell for move in run.replay(game).moves if move.guess] for run in (model, safest)]
        assert guessed[0] == guessed[1]


def honest(analysis, rng):
    assert analysis.components.max() >= analysis.frontier.any() - 1
    return first_of(analysis.position.hidden & ~analysis.deduced_mine_mask)


PEEKS = {
    "mine_mask": lambda analysis: analysis.mine_mask,
    "probabilities": lambda analysis: analysis.probabilities,
    "next_safety": lambda analysis: analysis.next_safety,
    "layouts": lambda analysis: analysis.layouts,
    "analyze": lambda analysis: msolve.analyze(analysis.position, "sweep"),
    "advise": lambda analysis: msolve.advise(analysis.position),
    "deduce": lambda analysis: msolve.deduce(analysis.position),
    "count": lambda analysis: msolve.count(analysis.position),
    "stack": lambda analysis: by_risk(analysis.position.clues),
}


def peeking(analysis, rng, peek="mine_mask"):
    PEEKS[peek](analysis)
    return honest(analysis, rng)


@pytest.mark.parametrize("peek", PEEKS)
def test_any_way_to_the_exact_odds_is_noticed(peek):
    assert msolve.simulate(RULES, msolve.strategy(peeking, deduction="single-clue", peek=peek), 5).read_exact_odds


@pytest.mark.parametrize("peek", [*PEEKS, None])
def test_grades_and_diagnoses_notice_it_too(peek):
    player = (
        msolve.strategy(peeking, deduction="none", peek=peek) if peek else msolve.strategy(honest, deduction="none")
    )
    tasks = msolve.graded_positions(RULES, 1, levels=[2], workers=1)
    assert msolve.grade(player, tasks, workers=1).read_exact_odds == bool(peek)
    diagnosis = msolve.diagnose(RULES, "random", against=player, games=2, playouts=1, workers=1)
    assert bool(diagnosis.to_dict()["read_exact_odds"]) == bool(peek)


@pytest.mark.parametrize(
    ("strategy", "has_read"),
    [
        (msolve.strategy(honest, deduction="single-clue"), False),
        (msolve.strategy(peeking), False),  # they are its deduction's own
        ("single-clue", False),
        (msolve.batched(lambda clues: clues), False),
        (msolve.batched(by_risk), True),
        (msolve.tweak("single-clue", lambda analysis, rng, advice: advice.cell), False),
        (msolve.tweak("single-clue", lambda analysis, rng, advice: advice.cell if advice.risk else None), True),
    ],
)
def test_only_a_strategy_that_knew_more_is_said_to(strategy, has_read):
    msolve.simulate(RULES, strategy, 9, out="run", **QUIET)
    assert ("read the exact odds" in str(Results.load("run"))) == has_read


def test_every_report_and_chart_says_it():
    player = msolve.strategy(peeking, deduction="single-clue")
    tweak = msolve.tweak("single-clue", lambda analysis, rng, advice: PEEKS["mine_mask"](analysis).all() or None)
    results, swept = msolve.simulate(RULES, player, 9), msolve.sweep(RULES, ["dssp", player], 9, mines=[9, 12])
    comparison = msolve.compare(RULES, ["single-clue", tweak], 9)
    for report in (results, comparison, swept):
        ax = report.plot()
        assert "read the exact odds" in str(report)
        assert "read the exact odds" in ax.figure.get_suptitle() + ax.get_title()
    assert results.to_dict()["read_exact_odds"]
    assert list(comparison.frame.read_exact_odds) == list(swept.frame.read_exact_odds[::2]) == [False, True]


def boards_of(fields):
    return {np.asarray(field).tobytes() for field in fields}


def test_labels_and_episodes_are_on_boards_that_the_lab_never_deals():
    def episodes(**options):
        env = gymnasium.make("msolve/Minesweeper-v0", rules=RULES, **options).unwrapped
        for game in range(20):
            env.reset(seed=None if game else 0)
            env.step(0)
            yield env._game.minefield.mask

    lab = boards_of(msolve.deal(RULES, (0, 0), game=game).mask for game in range(20))
    training = boards_of(msolve.deal(RULES, (0, 0), game=2**62 + game).mask for game in range(20))
    assert not lab & training
    for options, boards in [({}, training), ({"lab_boards": True}, lab)]:
        labels = msolve.labelled_positions(RULES, games=20, every_move=True, **options, **QUIET)
        assert boards_of(labels.minefield) == boards_of(episodes(**options)) == boards
        assert set(labels.game) == set(range(20))


def test_self_play_is_on_training_boards():
    def fits(clues, first):
        fields = [msolve.deal(RULES, (0, 0), seed=1, game=first + game) for game in range(30)]
        return any((field.clues == clues)[clues >= 0].all() for field in fields)

    for out, lab_boards in [("training", False), ("lab", True)]:
        msolve.tune(RULES, "lookahead", 30, [1], store=out, lab_boards=lab_boards, **QUIET)
        with np.load(next(Path(out).iterdir())) as forks:
            clues = max(forks["clues"], key=lambda grid: (grid >= 0).sum())
        assert (fits(clues, 0), fits(clues, 2**62)) == (lab_boards, not lab_boards)


@pytest.mark.parametrize("first_click", ["safe", "opening", "any"])
def test_the_odds_before_the_first_click_are_those_of_the_rules(first_click):
    rules = Rules(width=4, height=3, mines=3, first_click=first_click)
    labels = msolve.labelled_positions(rules, games=1, every_move=True, start=(0, 1), **QUIET)
    free = [cell for cell in range(12) if divmod(cell, 4) not in rules.protected((0, 1))]
    chances = np.mean([np.isin(np.arange(12), mines) for mines in combinations(free, 3)], axis=0).reshape(3, 4)
    np.testing.assert_allclose(labels.probabilities[0], chances)
    assert (labels.safe[0] == (chances == 0)).all()
    _, info = gymnasium.make("msolve/Minesweeper-v0", rules=rules, odds=True).reset(seed=0)
    np.testing.assert_allclose(info["probabilities"], 0.25 * (first_click == "any"))
