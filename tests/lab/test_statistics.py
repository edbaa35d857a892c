"""The formulas against scipy and published values, and their promises by simulation."""

from itertools import combinations, product

import numpy as np
import pytest
from scipy import stats

from msolve.lab import statistics
from msolve.lab.compare import _looks

pytestmark = pytest.mark.quick

TRIALS = 4000
SLACK = 3 * (0.05 * 0.95 / TRIALS) ** 0.5  # of a rate near 5%, measured on that many trials


def covered(intervals, truth):
    return np.mean([low <= truth <= high for low, high in intervals])


def paired_counts(seed, games, gain, loss):
    """(gained, lost) in each trial."""
    return np.random.default_rng(seed).multinomial(games, [gain, loss, 1 - gain - loss], TRIALS)[:, :2].tolist()


@pytest.mark.parametrize(("wins", "games"), [(0, 1), (1, 1), (0, 50), (81, 263), (3850, 10_000), (10**9, 10**9)])
def test_wilson_is_scipys(wins, games):
    expected = stats.binomtest(wins, games, wins / games).proportion_ci(method="wilson")
    assert statistics.wilson(wins, games) == pytest.approx(tuple(expected))


def test_intervals_without_data():
    assert statistics.wilson(0, 0) == (0, 1)
    assert np.isnan(statistics.mean_interval([3])).all()


def test_mean_interval_is_scipys():
    values = np.random.default_rng(0).normal(size=12)
    assert statistics.mean_interval(values) == pytest.approx(tuple(stats.ttest_1samp(values, 0).confidence_interval()))


@pytest.mark.parametrize(("gained", "lost"), [(0, 1), (5, 0), (7, 7), (8, 7), (30, 12), (1000, 1100)])
def test_paired_p_value_is_the_exact_binomial_test(gained, lost):
    assert statistics.paired_p_value(gained, lost) == pytest.approx(stats.binomtest(gained, gained + lost).pvalue)


def test_identical_players_show_nothing():
    assert statistics.paired_p_value(0, 0) == statistics.sequential_p_value(0, 0) == 1


@pytest.mark.parametrize("alpha", [0.05, 0.05 / 3, 0.05 / 45])
@pytest.mark.parametrize("games", [60, 1000])
def test_an_interval_excludes_zero_exactly_when_the_test_says_so(alpha, games):
    tests = [
        (statistics.paired_interval, statistics.paired_p_value),
        (statistics.sequential_interval, statistics.sequential_p_value),
    ]
    for (interval, p_value), gained, lost in product(tests, range(31), range(30)):
        low, high = interval(gained, lost, games, alpha)
        assert (low > 0 or high < 0) == (p_value(gained, lost) < alpha), (gained, lost)
        assert low <= (gained - lost) / games <= high


@pytest.mark.parametrize(("games", "rate"), [(100, 0.4), (1000, 0.02), (10_000, 0.92)])
def test_win_rate_intervals_cover(games, rate):
    wins = np.random.default_rng(1).binomial(games, rate, TRIALS)
    assert covered(zip(*statistics.wilson_band(wins, games), strict=True), rate) == pytest.approx(
        0.95, abs=SLACK + 0.005
    )


@pytest.mark.parametrize(
    ("games", "gain", "loss"), [(30, 0.1, 0.1), (200, 0.4, 0), (500, 0.01, 0.002), (10_000, 0.11, 0.09)]
)
def test_paired_intervals_cover(games, gain, loss):
    intervals = [statistics.paired_interval(*counts, games) for counts in paired_counts(2, games, gain, loss)]
    assert 0.95 - SLACK <= covered(intervals, gain - loss) <= (0.95 + SLACK if games > 1000 else 1)


@pytest.mark.parametrize("games", [50, 10_000])
def test_equals_are_rarely_told_apart(games):
    found = np.mean([statistics.paired_p_value(*counts) < 0.05 for counts in paired_counts(3, games, 0.1, 0.1)])
    assert 0.005 < found <= 0.05 + SLACK


def test_correction_holds_among_five_equals():
    rng, raw, corrected = np.random.default_rng(4), [], []
    for _ in range(1000):
        won = rng.random((5, 400)) < rng.beta(0.5, 0.5, 400)  # some boards are easy for all
        p_values = [statistics.paired_p_value((a > b).sum(), (a < b).sum()) for a, b in combinations(won, 2)]
        raw.append(min(p_values) < 0.05)
        corrected.append(min(p_values) * len(p_values) < 0.05)
    assert np.mean(raw) > 0.15
    assert np.mean(corrected) <= 0.05


def test_games_needed_gives_the_power_it_promises():
    games = statistics.games_needed(0.02, 0.2, 0.8)
    found = np.mean([statistics.paired_p_value(*counts) < 0.05 for counts in paired_counts(5, games, 0.11, 0.09)])
    assert found == pytest.approx(0.8, abs=0.03)


@pytest.mark.parametrize("games", [5, 20, 50, 150, 400])
@pytest.mark.parametrize(
    ("usual", "rare", "least"), [(1, 0, 0), (0, 1, 0), (0.98, 0.05, 0), (0.5, 0, 0), (0, 1, -1), (-0.02, 0.6, -1)]
)
def test_score_intervals_cover_however_rare_the_other_score_is(games, usual, rare, least):
    """The coverage is exact: a sum over the number of rare games."""
    counts, chances = np.arange(games + 1), np.geomspace(1e-4, 0.99, 400)[:, None]
    samples = (np.repeat([float(rare), usual], [count, games - count]) for count in counts)
    low, high = np.transpose([statistics.MeanScore(sample, least).interval() for sample in samples])
    truth = usual + chances * (rare - usual)
    assert (stats.binom.pmf(counts, games, chances) * ((low <= truth) & (truth <= high))).sum(axis=1).min() >= 0.93


@pytest.mark.parametrize(("scores", "least"), [([1] * 97 + [0.8, 0.7, 0], 0), ([0] * 95 + [-0.05] * 4 + [0.9], -1)])
def test_sequential_score_intervals_cover_at_all_looks_at_once(scores, least):
    runs, looks = np.random.default_rng(7).choice(scores, (300, 1280)), 10 * 2 ** np.arange(8)
    intervals = ([statistics.MeanScore(run[:look], least, True).interval() for look in looks] for run in runs)
    assert np.mean([covered(each, np.mean(scores)) == 1 for each in intervals]) >= 0.95


def test_a_small_difference_in_many_games_has_nearly_students_interval():
    gains = np.random.default_rng(8).choice([0, -0.1, 0.1], 20_000, p=[0.6, 0.25, 0.15])
    student = stats.ttest_1samp(gains, 0).confidence_interval()
    assert 1 < np.ptp(statistics.MeanScore(gains, -1).interval()) / np.ptp(student) < 1.03


def sequential_runs(gain, loss, p_value=statistics.sequential_p_value, trials=1000):
    """(games, gained, lost, wins of a player who wins 40%) where each run stopped."""
    rng, looks = np.random.default_rng(6), list(_looks(1_000_000))
    for _ in range(trials):
        counts = rng.multinomial(np.diff([0, *looks]), [gain, loss, 0.4 - gain, 0.6 - loss]).cumsum(0).tolist()
        look = next((look for look, row in enumerate(counts) if p_value(*row[:2]) < 0.05), -1)
        gained, lost, both, _ = counts[look]
        yield looks[look], gained, lost, gained + both


def test_sequential_test_holds_where_repeated_testing_fails():
    def stopped_early(p_value):
        return np.mean([games < 1_000_000 for games, *_ in sequential_runs(0.1, 0.1, p_value)])

    assert stopped_early(statistics.sequential_p_value) <= 0.05
    assert stopped_early(statistics.paired_p_value) > 0.25


@pytest.mark.parametrize(("gain", "loss"), [(0.1, 0.1), (0.105, 0.095), (0.3, 0.02)])
def test_sequential_intervals_cover_where_the_test_stops(gain, loss):
    runs = list(sequential_runs(gain, loss))
    assert (
        covered([statistics.sequential_interval(gained, lost, n) for n, gained, lost, _ in runs], gain - loss) >= 0.95
    )
    assert covered([statistics.sequential_wilson(wins, games) for games, _, _, wins in runs], 0.4) >= 0.95
    assert (
        gain == loss
        or np.median([games for games, *_ in runs]) < 3 * statistics.games_needed(gain - loss, gain + loss, 0.8) + 200
    )
