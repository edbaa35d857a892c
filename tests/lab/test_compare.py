"""compare and sweep, with their text, HTML and charts."""

import matplotlib.pyplot as plt
import numpy as np
import pytest
from scipy import stats

import msolve
from msolve import MsolveError, Results, Rules
from msolve.lab.games import Games
from msolve.lab.setup import Setup
from msolve.strategies.outcomes import OUTCOME
from msolve.viz import style

RULES = Rules.beginner()
ODD_NAME = r"<i>$\nothing$"


def nth_hidden(analysis, rng, place=0, note=""):
    return np.argwhere(analysis.position.hidden & ~analysis.mine_mask)[place]


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")


def test_a_pair_is_what_separate_runs_and_scipy_give():
    comparison = msolve.compare(RULES, ["safest", nth_hidden], games=400, seed=4)
    old, new = (msolve.simulate(RULES, strategy, 400, 4) for strategy in ("safest", nth_hidden))
    gained, lost = (new.frame.won > old.frame.won).sum(), (new.frame.won < old.frame.won).sum()
    assert list(comparison.frame.strategy) == ["safest", "nth_hidden"]
    assert list(comparison.frame.win_rate) == [old.win_rate, new.win_rate]
    row = comparison.frame.iloc[1]
    assert row.difference_low < row.difference == pytest.approx(new.win_rate - old.win_rate)
    assert row.p_value == pytest.approx(stats.binomtest(gained, gained + lost).pvalue)
    assert msolve.compare([old, new]).frame.equals(comparison.frame)
    assert msolve.compare([old, nth_hidden]).frame.equals(comparison.frame)
    assert comparison.games_needed(0.001) == pytest.approx(100 * comparison.games_needed(0.01), rel=0.01)


def test_many_strategies_are_corrected_for():
    two = msolve.compare(RULES, ["safest", nth_hidden], games=300).pairs.iloc[0]
    many = msolve.compare(RULES, ["safest", nth_hidden, "random", "safest"], games=300)
    assert list(many.results) == ["safest", "nth_hidden", "random", "safest #2"]
    assert len(many.pairs) == 6
    assert many.pairs.p_value[0] > two.p_value
    assert many.pairs.low[0] < two.low
    assert (many.frame.difference[3], many.frame.p_value[3], many.decided) == (0, 1, False)


def test_a_sequential_comparison_stops_when_decided(tmp_path):
    stopped = msolve.compare(RULES, ["safest", nth_hidden], games=100_000, sequential=True, out=tmp_path)
    assert stopped.decided
    assert Results.load(tmp_path / "nth_hidden").games == stopped.games < 5000
    fixed = msolve.compare(RULES, ["safest", nth_hidden], games=stopped.games)
    assert stopped.pairs.low[0] < fixed.pairs.low[0] < fixed.pairs.high[0] < stopped.pairs.high[0] < 0
    twins = msolve.compare(RULES, ["safest", "safest"], games=1000, sequential=True)
    assert (twins.games, twins.decided) == (1000, False)
    close = msolve.compare(RULES, ["safest", "safest"], games=100_000, sequential=True, margin=0.02)
    assert close.games < 2000
    assert "within margin" in str(close)


def test_bad_comparisons_are_named():
    finished = msolve.simulate(RULES, "safest", 10, seed=1)
    for arguments, message in [
        ((RULES,), "at least two"),
        ((RULES, "safest"), "at least two"),
        ((["safest", "random"],), "needs Rules"),
        ((RULES, [finished, "random"], 10, 2), "other boards"),
        ((Rules.expert(), [finished, "random"]), "other boards"),
    ]:
        with pytest.raises(MsolveError, match=message):
            msolve.compare(*arguments)


def test_a_sweep_is_the_runs_of_its_grid(tmp_path):
    grid = {"size": [(5, 4), (9, 9)], "density": [0.1, 0.2], "first_click": ["any", "safe"], "start": [(0, 0), (2, 1)]}
    frame = msolve.sweep(RULES, nth_hidden, 10, 2, parameters={"place": [0, -1]}, **grid).frame
    assert len(frame.drop_duplicates(["width", "mines", "first_click", "start_row", "place"])) == len(frame) == 32
    assert set(frame.mines) == {2, 4, 8, 16}
    for row in frame.itertuples():
        rules = Rules(width=row.width, height=row.height, mines=row.mines, first_click=row.first_click)
        run = msolve.simulate(
            rules, msolve.strategy(nth_hidden, place=row.place), 10, 2, start=(row.start_row, row.start_col)
        )
        assert (row.wins, row.low, row.high) == (run.wins, *run.interval)


def test_a_sweep_pairs_each_point_with_the_best_of_its_rules():
    swept = msolve.sweep(RULES, nth_hidden, 200, mines=[10, 20], parameters={"place": [0, -1]}, score="expected")
    assert [run.win_rate for run in swept.results] == list(swept.frame["win_rate"])
    for _, points in swept.frame.sort_values("win_rate", ascending=False).groupby("mines"):
        paired = msolve.compare([swept.results[row] for row in points.index]).frame
        columns = ["difference", "difference_low", "difference_high"]
        assert points[columns].to_numpy() == pytest.approx(paired[columns].astype(float).fillna(0).to_numpy())
    assert "points from the best" in str(swept)


@pytest.mark.parametrize("call", [msolve.compare, msolve.sweep])
def test_strategies_advance_together_and_ctrl_c_says_what_is_kept(call, tmp_path):
    def impatient(analysis, rng, starts=[]):  # noqa: B006
        starts += [0] * bool(analysis.position.hidden.all())
        if len(starts) == 60:
            raise KeyboardInterrupt
        return nth_hidden(analysis, rng)

    with pytest.raises(KeyboardInterrupt, match=r"^interrupted after \d+ games; .*runs"):
        call(RULES, ["safest", impatient], 10**6, workers=1, out="runs")
    fewer, more = sorted(Results.load(folder).games for folder in (tmp_path / "runs").iterdir())
    assert 36 <= fewer <= more <= 9 * 60


def test_a_sweep_keeps_the_density_and_stores_each_point(tmp_path):
    swept = msolve.sweep(RULES, "safest", 10, size=[(9, 9), (18, 9)], start=(1, 2), out=tmp_path)
    assert swept.varied == ("size",)
    assert list(swept.frame.mines) == [10, 20]
    assert Results.load(tmp_path / "safest-18x9-20-safe-1-2").wins == swept.frame.wins[1]


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        ({"density": [20]}, "from 0 to 1"),
        ({"density": [0.1, 1.0]}, "cannot be dealt"),
        ({"density": [0.1], "mines": [3]}, "not both"),
        ({"mines": []}, "no values"),
        ({"size": [9, 16]}, "pairs"),
        ({"start": "most"}, "quarter"),
        ({"start": [(0, 0), (9, 9)]}, "outside"),
        ({"parameters": {"speed": [1]}}, "speed"),
        ({"parameters": {"wins": [1]}}, "column"),
    ],
)
def test_a_bad_point_is_refused_before_any_is_played(tmp_path, grid, message):
    with pytest.raises(MsolveError, match=message):
        msolve.sweep(RULES, nth_hidden, 10, out=tmp_path, **grid)
    assert not any(tmp_path.iterdir())


def test_the_first_click_map_puts_each_rate_on_its_cell():
    swept = msolve.sweep(Rules(width=5, height=3, mines=3), "safest", 100, start="all")
    drawn = swept.plot().images[0].get_array()
    np.testing.assert_equal(
        drawn.data, swept.frame.pivot(index="start_row", columns="start_col", values="win_rate").values
    )


def test_curves_show_the_frames_rates():
    swept = msolve.sweep(RULES, ["safest", "single-clue"], 50, density=[0.2, 0.1], size=[(5, 5), (9, 9)])
    ax = swept.plot()
    assert [text.get_text() for text in ax.get_legend().texts][:2] == ["5x5, safest", "9x9, safest"]
    assert list(ax.lines[1].get_ydata()) == list(swept.frame.win_rate[[3, 2]])
    assert len(swept.plot(x="size").lines) == 4
    with pytest.raises(MsolveError, match="x must be"):
        swept.plot(x="mines")


def test_users_names_stay_text_in_every_view():
    odd = msolve.strategy(nth_hidden, note=ODD_NAME)
    comparison = msolve.compare(RULES, {ODD_NAME: "safest", "_b": odd}, games=20)
    swept = msolve.sweep(RULES, {ODD_NAME: nth_hidden, "_b": nth_hidden}, 5, parameters={"note": [ODD_NAME, "x"]})
    for shown in (comparison, comparison.results["_b"], swept):
        assert ODD_NAME in str(shown)
        assert "<i>" not in shown._repr_html_()
        style.encode(shown.plot(), dpi=20)  # a formula would fail to parse
    style.encode(comparison.plot(kind="losses"), dpi=20)


@pytest.mark.parametrize(
    "rules", [Rules(width=1, height=1, mines=0), Rules(width=2, height=1, mines=2, first_click="any")]
)
def test_the_smallest_runs_draw_themselves(rules):
    results = msolve.simulate(rules, "safest", 1)
    ax = plt.subplots()[1]
    assert results.plot(ax) is ax
    assert len(results.plot().figure.axes) == 4
    assert f"{results.wins} of 1 game won" in str(results)
    with pytest.raises(MsolveError, match="kind must be"):
        results.plot(kind="pie")


def test_a_table_does_not_contradict_itself():
    def results(won):
        outcomes = np.zeros(1000, OUTCOME)
        outcomes["game"], outcomes["won"][won] = range(1000), True
        return msolve.Results(Setup.checked(msolve.Rules.beginner(), "safest", 0), Games(outcomes))

    printed = str(msolve.compare({"a": results(slice(3)), "b": results(slice(3, 14))}))
    assert "+0.80 -0.02 to +1.58 0.057 undecided" in " ".join(printed.split())
    for wins in range(4, 12):
        pairs = msolve.compare([results(slice(count)) for count in (0, wins, 300)]).pairs
        assert list(pairs.p_value < 0.05) == list(pairs.low > 0)
