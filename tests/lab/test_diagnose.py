"""`diagnose` against exact win rates, planted blunders and solved endgames."""

import json
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from commands import cli

import msolve
from msolve import Minefield, MsolveError, Position, Rules, StrategyError
from msolve.lab.gaps.kinds import kind_of, phase_of

QUIET = {"workers": 1, "progress": False}
SMALL = Rules(width=4, height=3, mines=3)


def first_hidden(analysis, rng):
    return np.argwhere(analysis.position.hidden & ~analysis.deduced_mine_mask)[0]


def last_hidden(analysis, rng):
    return np.argwhere(analysis.position.hidden & ~analysis.deduced_mine_mask)[-1]


def riskiest(analysis, rng, advice, phase):
    if phase_of(analysis.position) == phase:
        risks = np.where(analysis.mine_mask, np.nan, analysis.probabilities)
        return np.unravel_index(np.nanargmax(risks), risks.shape)


def exact_win_rate(rules, strategy):
    """Every layout once, by `play`."""
    blank = Position(np.full(rules.shape, -1), rules.mines)
    start = msolve.advise(blank, strategy, first_click=rules.first_click).cell
    free = [cell for cell in np.ndindex(rules.shape) if cell not in rules.protected(start)]
    wins = []
    for mines in combinations(free, rules.mines):
        mask = np.zeros(rules.shape, bool)
        mask[tuple(np.transpose(mines))] = True
        wins.append(msolve.play(Minefield(mask), strategy, start).won)
    return np.mean(wins)


@pytest.fixture(scope="module")
def found():
    return msolve.diagnose(SMALL, "safest", games=300, seed=1, **QUIET)


@pytest.mark.parametrize(
    ("rules", "idea", "reference", "kind"),
    [
        (Rules(width=3, height=3, mines=2), "safest", "best", "first click"),
        (Rules(width=4, height=3, mines=3, first_click="any"), first_hidden, "safest", "solvable endgame"),
        (Rules(width=4, height=4, mines=4, first_click="opening"), last_hidden, "lookahead", "first click"),
        (SMALL, msolve.strategy(first_hidden, deduction="none"), "safest", "missed safe cell"),
        (SMALL, *(msolve.strategy(it, deduction="single-clue") for it in (last_hidden, first_hidden)), "first click"),
        (SMALL, "best", first_hidden, "solvable endgame"),
    ],
)
def test_the_gap_is_the_exact_one(rules, idea, reference, kind):
    diagnosis = msolve.diagnose(rules, idea, reference, games=500, **QUIET)
    low, high = diagnosis.interval
    assert low < exact_win_rate(rules, reference) - exact_win_rate(rules, idea) < high < low + 0.12
    assert kind in diagnosis.by("kind").index


def test_the_intervals_cover():
    idea = msolve.strategy(first_hidden, deduction="single-clue")
    gap = exact_win_rate(SMALL, "safest") - exact_win_rate(SMALL, idea)
    runs = [msolve.diagnose(SMALL, idea, "safest", 60, seed, **QUIET) for seed in range(25)]
    assert sum(run.interval[0] <= gap <= run.interval[1] for run in runs) >= 22
    gaps = [run.gap for run in runs]
    assert np.mean(gaps) == pytest.approx(gap, abs=3 * np.std(gaps) / 5)


@pytest.mark.parametrize("phase", ["opening", "middle game", "endgame"])
def test_a_planted_blunder_is_found_in_its_phase(phase):
    idea = msolve.tweak("safest", riskiest, phase=phase)
    phases = msolve.diagnose(Rules(width=8, height=8, mines=14), idea, "safest", 250, **QUIET).by("phase")
    assert list(phases.index) == [phase]
    assert phases["low"][phase] > 0


def test_any_grouping_adds_up(found):
    groupings = "phase", "kind", lambda position: position.hidden.sum(), lambda position: position.shape
    some_missing = lambda position: float("nan") if position.hidden[0, 1] else "open"  # noqa: E731
    for table in map(found.by, (*groupings, some_missing)):
        assert list(table) == ["moves", "cost", "low", "high"]
        assert (table["moves"].sum(), table["cost"].sum()) == (len(found.frame), pytest.approx(found.gap))
    assert len(table) == 2
    assert found.frame["cost"].sum() / 300 == pytest.approx(found.gap)


def test_the_frame_leads_back_to_each_position(found):
    results = msolve.simulate(SMALL, "safest", 300, seed=1, **QUIET)
    for move in found.frame.iloc[::20].itertuples():
        replay = results.replay(move.game)
        assert (replay.position(move.step), replay.moves[move.step].cell) == (move.position, (move.row, move.col))
        assert msolve.advise(move.position, first_click="safe").cell == (move.other_row, move.other_col)
    found.to_csv("moves.csv")
    saved = pd.read_csv("moves.csv")
    assert list(map(Position.parse, saved["position"], saved["mines"])) == list(found.frame["position"])


def test_the_frame_of_regret_leads_back_too():
    frame = msolve.regret("safest", SMALL, 5, **QUIET)
    assert frame.equals(msolve.regret("safest", frame["board"], **QUIET))


def test_the_worst_moves_cost_what_the_solved_endgame_says():
    diagnosis = msolve.diagnose(SMALL, first_hidden, games=60, start=(0, 0), **QUIET)
    moves = diagnosis.frame.itertuples()
    solved = {(it.position, (it.row, it.col)): msolve.analyze(it.position, "sweep").endgame() for it in moves}
    exact = {key: float(endgame.win_chance - endgame.values[key[1]]) for key, endgame in solved.items()}
    worst = diagnosis.worst(2)
    assert len({(it.position, it.cell) for it in worst}) == 2
    with ThreadPoolExecutor(2) as pool:
        assert diagnosis.worst(2, executor=pool) == worst
    for mistake in worst:
        assert mistake.interval[0] <= exact[mistake.position, mistake.cell] <= mistake.interval[1]
        assert exact[mistake.position, mistake.cell] >= sorted(exact.values())[-2] - 0.03


@pytest.mark.parametrize(
    ("text", "mines", "cell", "other", "kind"),
    [
        ("???\n???", 1, (0, 0), (0, 1), "first click"),
        ("1?????\n11????", 2, (0, 1), (0, 2), "certain mine"),
        ("11????\n??????", 2, (1, 5), (0, 2), "missed safe cell"),
        ("11001?\n?1013?\n2212??\n??2???\n??????", 8, (3, 5), (0, 5), "50/50 put off"),
        ("01????\n12?3??\n??1???\n?21???\n??????", 8, (4, 1), (4, 2), "dead cell"),
        ("?1?1???\n???????", 3, (1, 6), (0, 2), "solvable endgame"),
        ("1???????\n" + "????????\n" * 3, 7, (0, 1), (3, 7), "too risky"),
        ("1???????\n" + "????????\n" * 3, 7, (3, 7), (0, 1), "too timid"),
        ("1???????\n" + "????????\n" * 3, 7, (2, 4), (3, 7), "tie broken badly"),
    ],
)
def test_kinds(text, mines, cell, other, kind):
    assert kind_of(msolve.analyze(Position.parse(text, mines), "sweep"), cell, other) == kind


@pytest.mark.parametrize("name", ["best", "dssp", "tu"])
def test_a_strategy_has_no_gap_to_itself(name):
    idle = msolve.tweak(name, lambda analysis, rng, advice: rng.random() < 0 or None)
    same = msolve.diagnose(SMALL, idle, name, games=20, **QUIET)
    assert (same.gap, len(same.frame), len(same.by("kind")), same.worst()) == (0, 0, 0, [])
    assert "same moves" in str(same)
    assert same.plot().figure.canvas.draw() is None


def test_the_gap_between_two_that_draw_by_chance():
    ahead, behind = (msolve.simulate(SMALL, name, 20_000, 1, **QUIET).win_rate for name in ("single-clue", "random"))
    low, high = msolve.diagnose(SMALL, "random", "single-clue", 400, **QUIET).interval
    assert low < ahead - behind < high < low + 0.15


def test_a_better_idea_is_told_so_and_makes_no_mistakes():
    diagnosis = msolve.diagnose(SMALL, "best", first_hidden, 150, start=(0, 0), **QUIET)
    assert "best makes the better moves of these kinds: solvable endgame" in str(diagnosis)
    assert diagnosis.worst(1) == []


def test_it_says_who_read_the_exact_odds():
    peeking = msolve.strategy(lambda analysis, rng: msolve.advise(analysis.position).cell, deduction="single-clue")
    for pair in (peeking, "single-clue"), ("single-clue", peeking):
        assert "single-clue) read the exact odds" in str(msolve.diagnose(SMALL, *pair, games=3, **QUIET))


def test_ctrl_c_keeps_the_games_so_far():
    calls = iter(range(100))

    def impatient(analysis, rng):
        if next(calls, None) is None:
            raise KeyboardInterrupt
        return first_hidden(analysis, rng)

    stopped = msolve.diagnose(SMALL, impatient, games=1_000, **QUIET)
    assert stopped.frame.equals(msolve.diagnose(SMALL, first_hidden, games=stopped.games, **QUIET).frame)
    assert f"{stopped.games} games, then interrupted" in str(stopped)


def test_it_goes_on_from_a_position():
    position = Position.parse("1???\n????\n????", 3)
    endgame = msolve.analyze(position, "sweep").endgame()
    after = msolve.simulate(position, first_hidden, 4_000, score="expected", **QUIET).win_rate
    diagnosis = msolve.diagnose(position, first_hidden, games=300, **QUIET)
    assert diagnosis.gap == pytest.approx(endgame.win_chance - after, abs=0.04)


def test_bad_input_is_named(found):
    with pytest.raises(MsolveError, match=r"random deduces less than best.*diagnose random against best"):
        msolve.diagnose(SMALL, "best", "random")
    with pytest.raises(StrategyError, match="ZeroDivisionError"):
        msolve.diagnose(SMALL, "safest", lambda analysis, rng: 1 / 0, games=10**9)
    with pytest.raises(MsolveError, match="playouts"):
        msolve.diagnose(SMALL, "safest", playouts=0)
    with pytest.raises(MsolveError, match=r"kind.*phase"):
        found.by("colour")
    with pytest.raises(MsolveError, match="not ndarray"):
        found.by(lambda position: position.hidden)


def test_the_command(found, tmp_path):
    line = "diagnose safest --width 4 --height 3 --mines 3 --games 300 --seed 1 --workers 1"
    report = cli(f"{line} --json --worst 1 --plot gap.png --csv moves.csv").json
    [worst] = report.pop("worst")
    assert report == json.loads(json.dumps(found.to_dict()))
    assert Position.parse(worst["position"], worst["mines"]).hidden[tuple(worst["cell"])]
    assert (tmp_path / "gap.png").read_bytes().startswith(b"\x89PNG")
    assert cli("diagnose best --against random").is_refusal("deduces less")
