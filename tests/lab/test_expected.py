"""Scores without luck, and games from a position, against exact win rates from all layouts."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest
from commands import cli
from reference import all_layouts, guess_positions, position_of, reference_cases
from scipy.stats import chisquare

import msolve
from msolve import InconsistentPosition, MsolveError, Position, Rules, kernels
from msolve.board import cells_of
from msolve.lab.statistics import MeanScore

SMALL = Rules(width=4, height=3, mines=3)
QUIET = {"workers": 1, "progress": False}
STRIP = position_of(["?1?1???", "???????"], 4)


def riskiest(analysis, rng):
    """The worst of endgames."""
    risks = np.where(analysis.mine_mask, np.nan, analysis.probabilities).round(9)
    return np.unravel_index(np.nanargmax(risks), risks.shape)


def anywhere(analysis, rng):
    """Even on a certain mine."""
    return rng.choice(np.argwhere(analysis.position.hidden))


def chances_of(strategy):
    """From a position to the chance of each guess."""
    if strategy is anywhere:
        return lambda position: dict.fromkeys(cells := cells_of(position.hidden), Fraction(1, len(cells)))
    return lambda position: {msolve.advise(position, strategy).cell: 1}


def exact_win_rate(position, layouts, chances, first=None):
    """By following every guess through every layout, with no kernel's help in the deduction."""
    mined = np.any([field.mask for field in layouts], axis=0)
    if not (position.hidden & ~np.all([field.mask for field in layouts], axis=0)).any():
        return Fraction(1)
    moves = {first: 1} if first else dict.fromkeys(cells_of(position.hidden & ~mined)[:1], 1) or chances(position)
    rate = Fraction(0)
    for cell, chance in moves.items():
        for clue in {field.clues[cell] for field in layouts if not field.mask[cell]}:
            clues = position.clues.copy()
            clues[cell] = clue
            part = [field for field in layouts if not field.mask[cell] and field.clues[cell] == clue]
            rate += (
                chance
                * Fraction(len(part), len(layouts))
                * exact_win_rate(Position(clues, position.mines), part, chances)
            )
    return rate


def assert_is_near(results, exact):
    assert results.win_rate == pytest.approx(float(exact), abs=0.9 * np.ptp(results.interval))


@pytest.mark.parametrize("first_click", ["safe", "any"])
@pytest.mark.parametrize("strategy", [riskiest, anywhere, "best", msolve.strategy("best", endgame_layouts=0)])
def test_the_mean_score_is_the_win_rate_over_all_minefields(strategy, first_click):
    rules = Rules(width=4, height=2, mines=3, first_click=first_click)
    blank = Position(np.full(rules.shape, -1), rules.mines)
    layouts = [field for field in all_layouts(blank) if first_click == "any" or not field.mask[0, 0]]
    exact = exact_win_rate(blank, layouts, chances_of(strategy), first=(0, 0))
    results = msolve.simulate(rules, strategy, 2_000, start=(0, 0), score="expected", **QUIET)
    assert_is_near(results, exact)
    assert results.frame["score"].var() < results.frame["won"].var() / 1.5


@pytest.mark.parametrize("score", ["wins", "expected"])
def test_games_from_a_position_give_its_win_rate(score):
    for position, layouts in guess_positions(40)[:6]:
        results = msolve.simulate(position, riskiest, 400, score=score, **QUIET)
        assert_is_near(results, exact_win_rate(position, layouts, chances_of(riskiest)))


def test_intervals_cover_the_exact_values():
    """In 200 runs of 25 games each: the win rate, a paired difference, and that difference at every look."""
    layouts, players = all_layouts(STRIP), ["safest", msolve.tweak("safest", lambda *seen: riskiest(*seen[:2]))]
    rates = [float(exact_win_rate(STRIP, layouts, chances_of(strategy))) for strategy in players]
    runs = msolve.compare(STRIP, players, 5_000, score="expected", **QUIET).results.values()
    first, second = (run.frame["score"].to_numpy() for run in runs)

    def covered(rows, exact, **how):
        return np.array([(ends := MeanScore(row, **how).interval())[0] <= exact <= ends[1] for row in rows])

    gains, gain = second - first, rates[1] - rates[0]
    assert gain < -0.01
    assert covered(first.reshape(200, 25), rates[0]).mean() > 0.93
    assert covered(gains.reshape(200, 25), gain, least=-1).mean() > 0.93
    looks = [covered(gains.reshape(50, 100)[:, :end], gain, least=-1, sequential=True) for end in range(10, 101, 10)]
    assert np.all(looks, axis=0).mean() > 0.93


@pytest.mark.quick
@pytest.mark.parametrize("sequential", [False, True])
def test_the_test_of_scores_keeps_its_level_where_rare_games_carry_the_variance(sequential):
    """One game in a hundred gains 0.6, and thirty lose 0.02."""
    rng, looks = np.random.default_rng(1), [200, 400, 800, 1600] if sequential else [200]
    alarms = 0
    for gains in rng.choice([0.6, -0.02, 0], (1_000, looks[-1]), p=[0.01, 0.3, 0.69]):
        tests = [MeanScore(gains[:end], -1, sequential) for end in looks]
        assert [test.p_value() < 0.05 for test in tests] == [np.prod(test.interval()) > 0 for test in tests]
        alarms += any(test.p_value() < 0.05 for test in tests)
    assert alarms < 60


@pytest.mark.quick
def test_the_interval_of_many_scores_is_no_wider_than_it_must_be():
    scores = np.random.default_rng(2).beta(2, 3, 10_000)
    assert np.ptp(MeanScore(scores).interval()) == pytest.approx(2 * 1.96 * 0.2 / 100, rel=0.02)


@pytest.mark.parametrize("engine", ["sweep", "sat"])
def test_the_other_columns_are_those_of_the_ordinary_games(engine):
    rules = Rules(width=9, height=7, mines=14, first_click="any")
    scored = msolve.simulate(rules, "tu", 40, score="expected", engine=engine, **QUIET)
    counted = msolve.simulate(rules, "tu", 40, **QUIET)
    assert scored.frame.drop(columns="score").equals(counted.frame)
    assert scored.replay(3) == counted.replay(3)
    assert scored.win_rate == pytest.approx(scored.frame["score"].mean())
    assert "scored without luck" in str(scored)


def test_a_stored_run_resumes_and_is_told_apart(tmp_path):
    how = {"score": "expected", "out": tmp_path / "run", **QUIET}
    msolve.simulate(STRIP, riskiest, 30, **how)
    with ThreadPoolExecutor(2) as executor:
        resumed = msolve.simulate(STRIP, riskiest, 90, executor=executor, **how)
    loaded = msolve.Results.load(tmp_path / "run")
    assert loaded.frame.equals(msolve.simulate(STRIP, riskiest, 90, score="expected", **QUIET).frame)
    assert (loaded.interval, loaded.position, loaded.score) == (resumed.interval, STRIP, "expected")
    assert loaded.replay(5, riskiest).position(2) == STRIP
    assert msolve.compare([loaded, "safest"], **QUIET).results["safest"].position == STRIP
    with pytest.raises(MsolveError, match='score "expected", not "wins"'):
        msolve.simulate(STRIP, riskiest, 30, out=tmp_path / "run")
    with pytest.raises(MsolveError, match="another position"):
        msolve.simulate(position_of(["?1?2???", "???????"], 4), riskiest, 30, **how)
    with pytest.raises(MsolveError, match='with the score "expected", not "wins"'):
        msolve.compare([loaded, "safest"], score="wins")


def test_a_sequential_test_stops_sooner_without_luck():
    rules, how = Rules(width=8, height=8, mines=14), {"games": 20_000, "sequential": True, **QUIET}
    scored, counted = (msolve.compare(rules, ["safest", "lookahead"], score=it, **how) for it in ("expected", "wins"))
    assert scored.decided
    assert scored.games < counted.games
    assert list(scored.frame) == list(counted.frame)
    assert scored.games_needed(0.005) < counted.games_needed(0.005) / 2


def test_sweeps_and_commands(tmp_path):
    alone = msolve.simulate(SMALL, "safest", 50, score="expected")
    swept = msolve.sweep(SMALL, "safest", 50, mines=[3], score="expected")
    assert list(swept.frame.loc[0, ["win_rate", "low", "high"]]) == [alone.win_rate, *alone.interval]
    assert msolve.expected_wins(SMALL, "safest", 50)["win_rate"][0] == alone.win_rate
    board = "--width=4 --height=3 --mines=3 --games=50 --score=expected --json"
    assert cli(f"simulate --strategy=safest {board} --plot=a.png").json["win_rate"] == alone.win_rate
    assert cli(f"compare safest tu {board} --plot=b.png").json["strategies"][0]["win_rate"] == alone.win_rate
    assert cli(f"sweep --strategy=safest --over=mines=3 {board}").json["points"][0]["win_rate"] == alone.win_rate
    STRIP.write(tmp_path / "strip.txt")
    assert cli("simulate --position=strip.txt --games=30 --json").json == msolve.simulate(STRIP, games=30).to_dict()
    assert cli("compare best tu --position=strip.txt --width=3").is_refusal("the position decides --width")
    assert cli("simulate --strategy=dssp --score=expected").is_refusal("needs exact deduction")


def test_layouts_are_drawn_evenly_and_always_alike():
    position = position_of(["1???", "?2??", "????"], 3)
    drawn = Counter(tuple(kernels.draw_layout(position, 7, game).tolist()) for game in range(3_000))
    assert set(drawn) == {tuple(np.flatnonzero(field.mask).tolist()) for field in all_layouts(position)}
    assert chisquare(list(drawn.values())).pvalue > 0.001


def test_layouts_follow_the_documented_scheme():
    def mix(bits):
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
            bits = (bits % 2**64 ^ bits % 2**64 >> shift) * factor % 2**64
        return bits

    for game, (position, layouts) in enumerate(guess_positions(40)):
        stream, beside = mix(mix(mix(5 + 0x9E3779B97F4A7C15) + game)), msolve.board.count_around(~position.hidden)
        for cell in sorted(np.flatnonzero(position.hidden).tolist(), key=lambda cell: not beside.flat[cell]):
            is_mine = (mix(stream + mix(cell)) >> 11) / 2**53 < np.mean([field.mask.flat[cell] for field in layouts])
            layouts = [field for field in layouts if field.mask.flat[cell] == is_mine]
        assert [msolve.simulate(position, "safest", game + 1, 5).replay(game).minefield] == layouts


@pytest.mark.parametrize(
    ("position", "options", "error", "message"),
    [
        (position_of(["1?0???"], 1), {}, InconsistentPosition, "contradict each other"),
        (position_of(["1?"], 1), {}, MsolveError, "the game is won"),
        (STRIP, {"start": (0, 1)}, MsolveError, "already revealed"),
        (STRIP, {"score": "luck"}, MsolveError, "score must be one of"),
    ],
)
def test_what_is_refused_before_any_game(position, options, error, message, tmp_path):
    with pytest.raises(error, match=message):
        msolve.compare(position, ["safest", "best"], out=tmp_path / "runs", **options)
    assert not (tmp_path / "runs").exists()


def test_playouts_cover_the_exact_values_of_the_reference_endgames():
    covered = []
    for position, record in reference_cases("endgames"):
        best = tuple(record["best_cells"][0])
        row = msolve.analyze(position).playouts([best], games=50, **QUIET).iloc[0]
        covered.append(row["low"] <= Fraction(record["win_chance"]) <= row["high"])
    assert np.mean(covered) >= 0.9


def test_playouts_of_each_kind_of_cell():
    analysis = msolve.analyze(position_of(["1????", "?2???", "12???", "01???"], 5))
    table, exact = analysis.playouts(games=300, **QUIET), analysis.win_chances
    assert list(table) == ["row", "col", "win_chance", "low", "high"]
    assert (len(table), table["win_chance"].is_monotonic_decreasing) == (6, True)
    assert table["win_chance"].to_numpy() == pytest.approx(exact[table["row"], table["col"]], abs=0.04)
    assert analysis.playouts([(1, 0)], "random", 10).iloc[0].tolist() == [1, 0, 0, 0, 0]
    with pytest.raises(MsolveError, match="already revealed"):
        analysis.playouts([(0, 0)])
    with pytest.raises(MsolveError, match="cannot trust flags"):
        analysis.what_if((2, 2), "mine").playouts()


def test_the_command_shows_playouts(tmp_path):
    STRIP.write(tmp_path / "strip.txt")
    first = msolve.analyze(STRIP).playouts(games=40).to_dict("records")[0]
    cell = first.pop("row"), first.pop("col")
    assert cli("analyze strip.txt --playouts=40 --json").json["playouts"][0] == {"cell": list(cell), **first}
    assert f"{cell}  {first['win_chance']:7.2%}" in cli("analyze strip.txt --playouts=40").text
    assert cli("analyze - --mines=1 --playouts=5 --json", stdin="1?").json["playouts"] == []
    assert cli("analyze - --mines=2 --playouts=5 --trust-flags", stdin="1F??").is_refusal("--trust-flags")


def test_playouts_do_not_use_the_layouts_of_real_games():
    pair = position_of(["??", "11"], 1)
    wins = [msolve.analyze(pair).playouts([(0, 0)], "random", 1, seed)["win_chance"][0] for seed in range(12)]
    assert 0 < sum(wins) < 12
    assert wins != [msolve.simulate(pair, "random", 1, seed, start=(0, 0)).wins for seed in range(12)]


@pytest.mark.parametrize("strategy", ["lookahead", "tu", msolve.batched(lambda clues: clues.cumsum(2) % 5, "exact")])
def test_the_playouts_of_a_click_do_not_depend_on_its_rivals(strategy):
    analysis, cells = msolve.analyze(Position(np.pad([[1]], (0, 4), constant_values=-1), 5)), [(0, 1), (4, 4), (0, 4)]
    together = analysis.playouts(cells, strategy, 30)["win_chance"]
    assert [analysis.playouts([cell], strategy, 30)["win_chance"][0] for cell in cells] == pytest.approx(together)


@pytest.mark.quick
def test_a_small_pilot_tells_the_games_needed():
    gains = np.tile([0.06, -0.06], 100)
    students, for_four_added = (2.8 * 0.06 / 0.001) ** 2, 4 / 0.06**2
    assert MeanScore(gains, -1).games_needed(0.001, 0.8) == pytest.approx(students + for_four_added, rel=0.01)
