"""The tuner, scoring without luck, regret, the bench signatures, and the experiments on strength and speed."""

import json
from collections import Counter
from fractions import Fraction
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from commands import cli, experiment
from reference import reference_cases
from scipy.stats import chisquare

import msolve
from msolve import FormatError, MsolveError, Rules, kernels
from msolve.learning import examples, fitting, fork_store, self_play
from msolve.strategies.bench import signature
from msolve.strategies.builtin import network
from msolve.strategies.builtin.lookahead import LookaheadGuesser

SMALL = Rules(width=8, height=8, mines=14)
QUIET = {"workers": 1, "progress": False}
SIGNATURES = {
    "random": "f64d3f78a041",
    "single-clue": "d95758a01248",
    "safest": "2fb7abd5357e",
    "lookahead": "c274615458f1",
    "best": "a4b1703adcb9",
    "deep": "bf8f84493ef5",
    "dssp": "35d173cfb1fc",
    "studholme": "23fe83f5f845",
    "tu": "3078dd96b361",
    "minesolve": "d578682d33a5",
}


def test_bench_signatures():
    """If a change of play is meant, raise that strategy's version in the registry and renew its signature here."""
    assert cli("bench --json").json == SIGNATURES


def test_version_2_keeps_its_signatures():
    signatures = cli("bench --json best,version=2 lookahead,version=2").json
    assert list(signatures.values()) == ["d98ca543e762", "c274615458f1"]


def test_the_signature_sees_a_small_change():
    assert signature(msolve.strategy("lookahead", margin=0.07)) != SIGNATURES["lookahead"]


@pytest.mark.parametrize("switches", [{}, {"learned": 0}, {"sealed": 0, "coin_flips": 0}])
def test_the_scores_of_self_play_average_to_the_win_rate_over_all_minefields(switches):
    rules = Rules(width=7, height=2, mines=4)
    strategy = msolve.strategy("best", endgame_layouts=12, **switches)
    fields = (msolve.Minefield(np.isin(np.arange(14), mines).reshape(2, 7)) for mines in combinations(range(1, 14), 4))
    wins = [msolve.play(field, strategy, start=(0, 0)).won for field in fields]
    loop, scores = kernels.PlayoutLoop(LookaheadGuesser(strategy, rules.shape).searcher), np.empty(4_900)
    for game in range(len(scores)):
        loop.begin_game(kernels.deal_mines(rules, (0, 0), 0, game), 0, game)
        scores[game] = loop.play_out((0, 0))
    assert scores.mean() == pytest.approx(np.mean(wins), abs=3.5 * scores.std() / 70)
    assert scores.std() < np.std(wins) / 2


@pytest.mark.parametrize("guess", [(0, 2), (1, 3)], ids=["frontier", "interior"])
def test_redealing_gives_the_layouts_that_fit_evenly(guess):
    """Clues of 1 and 2 at the top left of a 4x3 board with 3 mines."""
    loop, clues, dealt = kernels.GameLoop((3, 4), "exact"), [(0, 0), (0, 1)], Counter()
    cells = [(row, col) for row in range(3) for col in range(4)]
    layouts = [
        mines
        for mines in combinations(cells[2:], 3)
        if all(sum(max(abs(row - r), abs(col - c)) == 1 for r, c in mines) == 1 + col for row, col in clues)
    ]
    for game, mines in enumerate(300 * [mines for mines in layouts if guess in mines]):
        loop.begin(np.array([4 * row + col for row, col in mines]))
        for cell in clues:
            loop.click(cell)
        loop.make_safe(guess, 0, game)
        dealt[tuple(filter(loop.is_mine, cells))] += 1
    assert set(dealt) == {mines for mines in layouts if guess not in mines}
    assert chisquare(list(dealt.values())).pvalue > 0.001


def test_the_fit_and_the_kernel_value_a_guess_alike():
    strategy = msolve.strategy("best")
    forks = self_play.forks(Rules.expert(), strategy, 0, range(5))
    last = examples.describe(self_play.Forks(*(field[-1:] for field in forks)), strategy)
    values = fitting.win_chances(network.decode(strategy.network), last)
    searcher = LookaheadGuesser(msolve.strategy("best", third_move=32, third_margin=1), (16, 30)).searcher
    rivals = searcher.guess(kernels.Solver.of(msolve.Position(forks.clues[-1], 99))).rivals
    by_square = dict(zip(rivals["square"], rivals["value"], strict=True))
    assert values[0] == pytest.approx([by_square[square] for square in forks.squares[-1]], abs=5e-4)


def test_a_network_file_may_lack_features(tmp_path):
    layers = fitting.random_layers(np.random.default_rng(0))
    stored = json.loads(network.encode(layers))
    stored["features"], stored["layers"][0] = (
        stored["features"][:1:-1],
        [*stored["layers"][0][-2:1:-1], [1] * layers[0].shape[1]],
    )
    (tmp_path / "fewer.json").write_text(json.dumps(stored))
    first = network.decode(msolve.strategy("best", network=tmp_path / "fewer.json").network)[0]
    assert first[2:-1] == pytest.approx(layers[0][2:-1], rel=1e-4)
    assert (first[:2] == 0).all()
    assert (first[-1] == 1).all()


def test_tuning_repairs_a_bad_network(tmp_path):
    """The start believes that risky guesses win."""
    layers = tuple(0.1 * layer for layer in fitting.random_layers(np.random.default_rng(0)))
    layers[0][0, 0], layers[1][0, 0], layers[2][0, 0] = 2, 1, 1
    (tmp_path / "bad.json").write_bytes(network.encode(layers))
    bad = msolve.strategy("lookahead", network=tmp_path / "bad.json", margin=0.3, endgame_layouts=10)
    files = {"store": tmp_path / "store", "out": tmp_path / "tuned.json"}
    tuned = msolve.tune(SMALL, bad, 1500, [1, 2], **files, **QUIET)
    assert tuned == msolve.strategy(bad, network=files["out"])
    assert msolve.expected_wins(SMALL, [bad, tuned], 3000, 3, **QUIET)["difference_low"][1] > 0
    assert msolve.tune(SMALL, bad, 1500, [1, 2], **files, **QUIET) == tuned  # from the store alone
    next(files["store"].iterdir()).write_text("junk")
    with pytest.raises(FormatError, match="no examples"):
        msolve.tune(SMALL, bad, 1500, [1, 2], **files, **QUIET)


@pytest.mark.parametrize(
    ("field", "change"),
    [("squares", 10**6), ("squares", -(10**6)), ("mines", 60), ("clues", 1), ("scores", np.nan), ("scores", 2)],
)
def test_a_store_with_wrong_numbers(tmp_path, field, change):
    forks = self_play.forks(SMALL, msolve.strategy("lookahead"), 0, range(20))._asdict()
    np.savez(tmp_path / "wrong.forks.npz", **forks | {field: forks[field] + change})
    with pytest.raises(FormatError, match=r"wrong\.forks\.npz holds no examples"):
        msolve.tune(SMALL, "lookahead", 1, [], store=tmp_path, resume=True, **QUIET)


def test_a_store_counts_only_for_the_strategy_that_filled_it(capsys, monkeypatch):
    def tune(strategy, seeds, **more):
        return msolve.tune(SMALL, strategy, 40, seeds, store="store", **more, **QUIET), capsys.readouterr().err

    first, _ = tune("lookahead", [1])
    again, notices = tune("lookahead", [1])
    assert (again, "1 stored file reused on msolve's word" in notices) == (first, True)
    other = msolve.strategy("lookahead", learned=0)
    for seeds, resume in [([1], False), ([1], True), ([2], False)]:
        with pytest.raises(MsolveError, match="was played by a strategy with other parameters"):
            tune(other, seeds, resume=resume)
    monkeypatch.setattr(fork_store, "source_hash", lambda: "another")
    again, notices = tune("lookahead", [1])
    assert (again, "resume=True" in notices, "1 stored file played again" in notices) == (first, True, True)
    assert "1 stored file reused on your word" in tune(other, [2], resume=True)[1]


def test_what_cannot_be_tuned():
    with pytest.raises(MsolveError, match="only lookahead and best"):
        msolve.tune(SMALL, "safest")
    with pytest.raises(MsolveError, match="too few guesses"):
        msolve.tune(Rules(width=4, height=4, mines=0), "best", 5, [0], **QUIET)


@pytest.mark.parametrize(
    "text", ["", "[]", '{"format": "msolve-network-1", "features": [], "layers": [[1], [1], [1]]}']
)
def test_a_bad_network_file(tmp_path, text):
    (tmp_path / "network.json").write_text(text)
    with pytest.raises(FormatError, match="network file"):
        msolve.strategy("best", network=tmp_path / "network.json")


def test_regret_on_the_reference_endgames():
    positions, records = zip(*reference_cases("endgames"), strict=True)
    best, safest = (rows for _, rows in msolve.regret(["best", "safest"], positions).groupby("strategy"))
    assert list(best["win_chance"]) == [float(Fraction(record["win_chance"])) for record in records]
    assert (best["regret"] == 0).all()
    is_best = [
        [row.row, row.col] in record["best_cells"] for row, record in zip(safest.itertuples(), records, strict=True)
    ]
    assert list(safest["regret"] == 0) == is_best
    assert not all(is_best)


@pytest.mark.parametrize(
    "line",
    [
        "record --games=4 --headline=4 --workers=1",
        "ablation --games=20 --workers=1",
        "regret --games=2",
        "speed --games=3 --rounds=1",
        "lab_cost --games=1 --playouts=1 --positions=1",
        "startup --games=1 --cold=0 --lattice=7",
    ],
)
def test_experiments(line, tmp_path):
    experiment(line, tmp_path)
    assert len(pd.read_csv(tmp_path / "data" / f"{line.split()[0]}.csv").dropna()) >= 5


def test_the_cost_of_wide_positions_is_measured(tmp_path):
    experiment("wide_cost --positions=1", tmp_path)
    assert (pd.read_csv(tmp_path / "data" / "wide_cost.csv")[["deduce", "analyze", "candidates"]] > 0).all(axis=None)


def test_the_script_that_fits_the_network(tmp_path):
    experiment("fit_network --games=20 --seeds=1 --workers=1", tmp_path)
    fitted = msolve.strategy("best", network=tmp_path / "msolve" / "strategies" / "builtin" / "network.json")
    assert fitted.code != msolve.strategy("best").code
