"""What every strategy must do: each one in the registry, and one of each kind that a user can make."""

import pickle
import shutil

import numpy as np
import pytest
from commands import python
from reference import ROOT

import msolve
from msolve import Game, Minefield, MsolveError, Position, Results, Rules
from msolve.strategies import registry
from msolve.strategies.games import play_games

QUIET = {"workers": 1, "progress": False}
FIRST_CLICKS = ["safe", "opening", "any"]


def small(first_click="safe"):
    return Rules(width=10, height=8, mines=17, first_click=first_click)


def anywhere(analysis, rng):
    return rng.choice(np.argwhere(analysis.position.hidden & ~analysis.deduced_mine_mask))


def last_hidden(analysis, rng):
    return np.argwhere(analysis.position.hidden)[-1]


def cautious(analysis, rng, advice):
    risks = analysis.probabilities.round(9)
    return np.unravel_index(np.nanargmin(risks), risks.shape) if advice.risk > np.nanmin(risks) + 1e-9 else None


def below_zeros(clues):
    return np.roll(clues, 1, axis=1) == 0


def looks_and_defers(analysis, rng, advice):
    assert advice.risk == analysis.probabilities[advice.cell]
    assert advice.values[advice.cell] >= 0
    assert analysis.next_safety.shape == advice.values.shape
    return advice.cell if rng.random() < 0.5 else None


STRATEGIES = registry.BUILT_IN | {
    "deep": msolve.strategy("deep", effort=0.01),
    "best, version 2": msolve.strategy("best", version=2),
    "heuristic": msolve.strategy(anywhere),
    "single-clue heuristic": msolve.strategy(last_hidden, deduction="single-clue"),
    "tweak": msolve.tweak("lookahead", cautious),
    "model": msolve.batched(below_zeros),
}
DRAWING = {"random", "single-clue", "dssp", "studholme", "tu", "anywhere"}  # advice has other chance than a game


@pytest.fixture(params=STRATEGIES)
def strategy(request):
    return STRATEGIES[request.param]


@pytest.mark.parametrize("first_click", FIRST_CLICKS)
def test_outcomes_match_their_replays_and_moves_follow_from_the_position(strategy, first_click):
    results = msolve.simulate(small(first_click), strategy, 12, 3, **QUIET)
    for row in results.frame.itertuples():
        replay = results.replay(row.game)
        game = Game(replay.minefield)
        for step, move in enumerate(replay.moves):
            safe = msolve.analyze(game.position, "sweep").safe
            assert move.guess == (move.cell not in safe if step else first_click == "any")
            if step and move.guess and strategy.deduction == "exact":
                assert not safe
                assert strategy.name in DRAWING or msolve.advise(game.position, strategy).cell == move.cell
            game.open(move.cell)
        assert (game.over, game.won, game.opened) == (True, row.won, row.opened)
        assert (replay.guesses, replay.loss) == (row.guesses, None if row.won else row.loss)


@pytest.mark.parametrize("first_click", FIRST_CLICKS)
def test_advice_on_an_untouched_board_is_the_real_start(strategy, first_click):
    for rules in (Rules.expert(first_click), Rules(width=4, height=4, mines=2, first_click=first_click)):
        advice = msolve.advise(Position(np.full(rules.shape, -1), rules.mines), strategy, first_click=first_click)
        assert advice.risk == pytest.approx(rules.mines / rules.width / rules.height * (first_click == "any"))
        if strategy.name not in DRAWING:
            assert advice.cell == msolve.simulate(rules, strategy, 1).replay(0).moves[0].cell


def test_games_depend_neither_on_those_before_them_nor_on_the_engine_or_a_copy(strategy):
    rules = Rules(width=16, height=12, mines=42)
    together = play_games(rules, strategy, 4, range(12))
    assert (np.concatenate([play_games(rules, strategy, 4, [game]) for game in range(12)]) == together).all()
    assert (play_games(rules, strategy, 4, range(5), engine="sat") == together[:5]).all()
    assert (play_games(rules, pickle.loads(pickle.dumps(strategy)), 4, range(5)) == together[:5]).all()


def test_awkward_boards(strategy):
    for width, height, mines in [(1, 1, 0), (2, 1, 1), (1, 9, 3), (3, 3, 8), (5, 5, 0), (4, 4, 12)]:
        outcomes = play_games(Rules(width=width, height=height, mines=mines), strategy, 0, range(20))
        assert (outcomes["won"] == (outcomes["opened"] == width * height - mines)).all()
        assert outcomes["won"].all() or 0 < mines < width * height - 1


def test_a_board_of_mines_alone_is_won_without_a_click(strategy):
    rules, field = Rules(width=2, height=1, mines=2, first_click="any"), Minefield([[1, 1]])
    results = msolve.simulate(rules, strategy, 3, score="expected" if strategy.deduction == "exact" else "wins")
    assert (results.win_rate, results.frame.guesses.sum(), Game(rules).won) == (1, 0, True)
    assert results.replay(0) == msolve.play(field, strategy) == msolve.Replay(field, (), True)


def test_a_tweak_that_always_defers_plays_the_same_games(strategy):
    players = msolve.tweak(strategy, looks_and_defers), strategy
    tweaked, plain = (msolve.simulate(small("opening"), it, 20, **QUIET) for it in players)
    assert tweaked.frame["tweaked"].sum() == 0
    assert tweaked.frame.iloc[:, :7].equals(plain.frame.iloc[:, :7])
    assert tweaked.replay(4) == plain.replay(4)


def test_its_stored_record_names_it_and_plays_as_it_or_not_at_all(strategy):
    played = msolve.simulate(small(), strategy, 8, out="run", **QUIET)
    loaded = Results.load("run")
    assert (loaded.name, loaded.to_dict()) == (played.name, played.to_dict())
    assert loaded.replay(7, strategy.function) == loaded.replay(7, strategy) == played.replay(7)
    if strategy.kind == "built-in":
        assert msolve.simulate(small(), loaded.strategy, 8, **QUIET).frame.equals(played.frame)
    else:
        with pytest.raises(MsolveError, match="holds no code"):
            msolve.simulate(small(), loaded.strategy, 8)


@pytest.mark.parametrize("seed", [-1, 0.5, "1"])
def test_a_bad_seed_for_advice(strategy, seed):
    with pytest.raises(MsolveError, match="seed must be"):
        msolve.advise(Position([[-1, -1]], 1), strategy, seed=seed)


PROGRESS = """
import numpy as np
from msolve.board import Cell, rounded

class ProgressGuesser(Guesser):
    ranges = {"weight": Range(0, 1)}

    def guess(self, turn):
        score = self.strategy.parameters["weight"] * turn.analysis.progress - turn.analysis.probabilities
        return Cell(*divmod(int(np.nanargmax(rounded(score))), self.shape[1]))

_add("progress", ProgressGuesser, "exact", 1, "Favours cells that free others.", weight=0.1)
"""


def test_a_guesser_and_a_line_in_the_registry_make_a_strategy(tmp_path):
    file = shutil.copytree(ROOT / "msolve", tmp_path / "msolve") / "strategies" / "registry.py"
    file.write_text(file.read_text() + PROGRESS)
    run = "-m", "msolve", "compare", "safest", "progress,weight=0", "progress", "--level=beginner", "--games=300"
    safest, plain, keen = python(*run, "--json", "--out=runs").json["strategies"]
    assert safest["losses"] == plain["losses"] != keen["losses"]
    assert "progress" in python("-m", "msolve", "replay", "runs/progress").text
    assert "a guess" in python("-m", "msolve", "analyze", "-", "--mines=1", "--strategy=progress", stdin="?1?").text
