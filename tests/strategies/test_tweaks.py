"""Tweaks, first clicks, and what a heuristic can read."""

import pickle
import random
from collections import Counter

import numpy as np
import pytest
from commands import cli
from reference import guess_positions, reference_cases

import msolve
from msolve import MsolveError, Position, Rules, StrategyError
from msolve.board import cells_of, neighbours
from msolve.lab.setup import Setup

RULES = Rules(width=10, height=8, mines=17)
QUIET = {"workers": 1, "progress": False}
IDEA = """
import numpy as np
import msolve

def cautious(analysis, rng, advice, limit=0.03):
    risks = analysis.probabilities.round(9)
    if advice.risk > np.nanmin(risks) + limit:
        return np.unravel_index(np.nanargmin(risks), risks.shape)

idea = msolve.tweak("lookahead", cautious)
"""
exec(IDEA, _defined := {})
cautious = _defined["cautious"]


def anywhere(analysis, rng):
    return rng.choice(np.argwhere(analysis.position.hidden & ~analysis.mine_mask))


def test_a_tweak_plays_as_a_heuristic_that_asks_the_base_for_advice():
    def wrapper(analysis, rng):
        advice = msolve.advise(analysis.position, "best", first_click=analysis.rules.first_click)
        return (not analysis.position.hidden.all() and cautious(analysis, rng, advice, 0)) or advice.cell

    rules = Rules.expert("opening")
    runs = [msolve.simulate(rules, it, 25, **QUIET).frame for it in (msolve.tweak("best", cautious, limit=0), wrapper)]
    assert runs[0].pop("tweaked").sum() > 5
    assert runs[0].equals(runs[1])


@pytest.mark.parametrize("score", ["wins", "expected"])
def test_games_that_a_comparison_shares_are_those_that_the_base_plays_alone(score, tmp_path, monkeypatch):
    played, play = Counter(), Setup.play

    def counting(setup, games):
        played[setup.strategy.name] += len(games)
        return play(setup, games)

    monkeypatch.setattr(Setup, "play", counting)
    base = "lookahead"
    players = {"base": base, "idea": msolve.tweak(base, cautious, limit=0)}
    comparison = msolve.compare(RULES, players, 100, score=score, out=tmp_path, **QUIET)
    parted = (comparison.results["idea"].frame["tweaked"] > 0).sum()
    assert played == {"cautious": 100, "lookahead": parted}
    assert 5 < parted < 95
    assert comparison.results["base"].frame.equals(msolve.simulate(RULES, base, 100, score=score, **QUIET).frame)
    assert msolve.Results.load(tmp_path / "base").frame.equals(comparison.results["base"].frame)
    assert f"idea changed a move in {parted} games" in str(comparison)


def test_a_base_with_chance_of_its_own_is_not_lent_the_draws_that_its_tweak_liked():
    """The base takes a needless risk of 1/2 in half of its games, and the tweak corrects just those."""
    draws = random.Random(0)

    def base(analysis, rng):
        return draws.choice([(0, 0), (0, 3)]) if analysis.position == position else min(analysis.safe)

    def idea(analysis, rng, advice):
        return (0, 3) if advice.risk else None

    position, base = Position.parse("?1??", mines=1), msolve.strategy(base, deduction="none")
    rate = msolve.compare(position, [base, msolve.tweak(base, idea)], 2000, **QUIET).frame.iloc[0]
    assert rate.low < 0.75 < rate.high


def test_the_values_of_best_are_exact_in_an_endgame_and_else_its_rivals():
    position, record = reference_cases("endgames")[0]
    values = msolve.advise(position).values
    assert np.argwhere(values == np.nanmax(values)).tolist() == record["best_cells"]
    assert np.nanmax(values) == 0.75
    opening = Position(np.pad([[1]], ((0, 15), (0, 29)), constant_values=-1), 99)
    advice = pickle.loads(pickle.dumps(msolve.advise(opening)))
    assert 3 < np.isfinite(advice.values).sum() <= 32
    assert 0.2 < advice.values[advice.cell] == np.nanmax(advice.values) < 0.5
    assert msolve.advise(opening, "safest").values[0, 1] == pytest.approx(2 / 3)


def test_commands_and_stored_runs(tmp_path):
    (tmp_path / "idea.py").write_text(IDEA)
    run = "simulate --width=10 --height=8 --mines=17 --games=60 --json --out=run --strategy"
    first = cli(run, "lookahead+idea.py:cautious").json
    assert first["strategy"]["base"]["name"] == "lookahead"
    assert cli(run, "idea.py:idea").json == first | {"reused": first["reused"] | {"played_again": 60}}
    assert cli(run, "lookahead,endgame_work=1e+6+idea.py:cautious").is_refusal("strategy.base.parameters.endgame_work")
    assert cli(run, "lookahead+idea.py:cautious,limit=0").is_refusal("strategy.parameters.limit")
    assert cli(run, "bset+idea.py:cautious").is_refusal("only a built-in strategy")
    assert cli(run, "idea.py:cautious").is_refusal("give a tweak to msolve.tweak")
    loaded = msolve.Results.load("run")
    game = int(loaded.frame["tweaked"].idxmax())
    assert loaded.name == "cautious(base=lookahead)"
    assert loaded.replay(game, "idea.py:cautious") == loaded.replay(game, "idea.py:idea")
    assert cli(f"replay run --game={game} --json --strategy=lookahead+idea.py:cautious").json["game"] == game
    with pytest.raises(MsolveError, match="holds no code"):
        loaded.replay(game)
    swept = msolve.sweep(RULES, "idea.py:idea", 60, parameters={"limit": [0.03, 1]}).frame
    assert list(swept["wins"]) == [first["wins"], msolve.simulate(RULES, "lookahead", 60).wins]


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda: 1 / 0, "raised ZeroDivisionError"),
        (lambda: (0, 0), r"chose \(0, 0\), which is already revealed"),
        (lambda: (np.nan, 1), "chose no cell"),
        (lambda: np.zeros((8, 10)), "chose no cell"),
    ],
)
def test_a_faulty_tweak_stops_the_run(answer, message):
    with pytest.raises(StrategyError, match=rf"(?s)in game \d+ {message}.*The position, with 17 mines:\n\d"):
        msolve.simulate(RULES, msolve.tweak("safest", lambda analysis, rng, advice: answer()), 20)


def test_a_tweak_past_its_budget_keeps_the_move():
    hopeful = msolve.tweak("safest", lambda analysis, rng, advice: analysis.endgame(1).best_cells[0])
    idea, base = msolve.compare(RULES, [hopeful, "safest"], 20).results.values()
    assert (idea.frame["tweaked"].sum(), idea.fallbacks, base.fallbacks) == (0, base.frame["guesses"].sum(), 0)


def test_what_is_no_tweak():
    with pytest.raises(MsolveError, match=r"cannot be called as anywhere\(analysis, rng, advice\)"):
        msolve.tweak("best", anywhere)
    with pytest.raises(MsolveError, match="deduces as its base does"):
        msolve.strategy(msolve.tweak("best", cautious), deduction="none")


def test_an_analysis_that_is_kept_stays_true_to_its_position():
    kept = []
    msolve.simulate(RULES, msolve.tweak("best", lambda analysis, rng, advice: kept.append((analysis, advice))), 10)
    assert len(kept) > 10
    for analysis, advice in kept:
        fresh = msolve.analyze(analysis.position, "sweep")
        np.testing.assert_array_equal(analysis.probabilities, fresh.probabilities)  # to the last bit
        np.testing.assert_array_equal(pickle.loads(pickle.dumps(analysis)).next_safety, fresh.next_safety)
        np.testing.assert_array_equal(analysis.freed, fresh.freed)
        np.testing.assert_allclose(advice.values, msolve.advise(analysis.position).values)
        assert advice.win_chance == msolve.advise(analysis.position).win_chance
    assert any(advice.win_chance for _, advice in kept)


def test_a_comparison_says_when_the_first_clicks_differ():
    def leaves_it(analysis, rng):
        return None if analysis.position.hidden.all() else anywhere(analysis, rng)

    rules, blank = Rules.beginner("opening"), Position(np.full((9, 9), -1), 10)
    assert [msolve.advise(blank, leaves_it, first_click=it).cell for it in (None, "opening")] == [(0, 0), (2, 2)]
    told = str(msolve.compare(rules, ["safest", "best", anywhere], 10))
    assert "first clicks differ: safest at (0, 0), best at (2, 2) and anywhere in varying cells" in told
    assert "first clicks" not in str(msolve.compare(rules, ["best", leaves_it], 10))
    assert "first clicks" not in str(msolve.compare(rules, ["best", "safest"], 10, start=(1, 1)))


def test_the_frontier_its_components_and_the_cells_freed():
    for position, layouts in guess_positions(40):
        analysis, masks = msolve.analyze(position), np.array([field.mask for field in layouts])
        clues = {cell: set(neighbours(cell, position.shape)) for cell in cells_of(~position.hidden)}
        frontier = {
            cell for near in clues.values() for cell in near if position.hidden[cell] and not masks[:, *cell].all()
        }
        assert set(cells_of(analysis.frontier)) == set(cells_of(analysis.components >= 0)) == frontier
        parts = []
        for near in filter(None, (near & frontier for near in clues.values())):
            parts = [part for part in parts if not part & near] + [near.union(*(it for it in parts if it & near))]
        numbered = [set(cells_of(analysis.components == number)) for number in range(analysis.components.max() + 1)]
        assert numbered == sorted(parts, key=min)
        for cell in cells_of(position.hidden):
            shown = np.array([-1 if field.mask[cell] else field.clues[cell] for field in layouts])
            freed = [
                (position.hidden & ~masks[shown == clue].any(axis=0)).sum() - 1 if clue >= 0 else 0 for clue in shown
            ]
            assert analysis.freed[cell] == pytest.approx(np.mean(freed))


@pytest.mark.parametrize("deduction", ["none", "single-clue", "exact"])
def test_a_heuristic_knows_the_mines_of_its_own_deduction(deduction):
    counts = []

    def checks(analysis, rng):
        position, known = analysis.position, analysis.mines if deduction == "exact" else set()
        around = [(position.clues[cell], set(neighbours(cell, RULES.shape))) for cell in cells_of(~position.hidden)]
        for clue, near in around if deduction == "single-clue" else ():
            hidden = {cell for cell in near if position.hidden[cell]}
            known |= hidden if len(hidden) == clue else set()
        assert set(cells_of(analysis.deduced_mine_mask)) == known
        assert not (analysis.frontier & analysis.deduced_mine_mask).any()
        assert analysis.rules == RULES
        counts.append((len(known), len(analysis.mines)))
        return np.unravel_index(np.nanargmin(analysis.probabilities), RULES.shape)

    msolve.simulate(RULES, msolve.strategy(checks, deduction=deduction), 5, **QUIET)
    own, exact = np.sum(counts, axis=0)
    assert (own > 0, own == exact) == (deduction != "none", deduction == "exact")
