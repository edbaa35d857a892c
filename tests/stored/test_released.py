"""What was released keeps working.

The samples were made by released commits: those of format 1 by d42611f, and those of format 2 by 94819cd. Never write
them anew: they stand for the programs and files that users have.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from commands import cli
from surface import surface

import msolve
from msolve import Minefield, MsolveError, Position, Results, Rules, kernels, strategy
from msolve.strategies.builtin import network

RELEASED, RUNS = Path(__file__).parent, Path(__file__).parent / "runs"
RULES, QUIET = Rules(width=9, height=9, mines=16), {"workers": 1, "progress": False}
NOISY, TILTED, DEFER, NEAR_CLUES = (
    f"{RELEASED / 'heuristics.py'}:{name}" for name in ("noisy", "tilted", "defer", "near_clues")
)
BEST_2, WEIGHTS = strategy("best", version=2), np.array([2.0, 1.0])
CHANGED = {"Strategy.is_pinned", "msolve.Strategy", "msolve.Sweep"}  # the docs never showed these constructors


def cautious(analysis, rng, advice, limit):
    risks = analysis.probabilities.round(9)
    if advice.risk > np.nanmin(risks) + limit:
        return np.unravel_index(np.nanargmin(risks), risks.shape)


PLAYERS = {
    "format-1": "safest",
    "format-1-best": BEST_2,
    "format-1-own": strategy(NOISY, noise=0.2),
    "format-1-own-array": strategy(TILTED, weights=WEIGHTS),
    "format-2": msolve.tweak("lookahead", cautious, limit=0),
    "format-2-batched": msolve.batched(NEAR_CLUES, weights=(1, 2)),
    "format-2-best-3": "best",
    "format-2-network": lambda: strategy("lookahead", network=RELEASED / "network.json"),  # needs the kernels
    "format-2-own-array": strategy(TILTED, weights=WEIGHTS),
    "format-2-single-clue": "single-clue",
}


def positional_and_keyword(parameters):
    star = parameters.index("*") if "*" in parameters else len(parameters)
    return parameters[:star], set(parameters[star + 1 :])


@pytest.mark.parametrize("sample", ["surface.json", "surface-2.json"])
def test_names_parameters_and_flags(sample):
    today = surface()
    for name, parameters in json.loads((RELEASED / sample).read_text()).items():
        if name in CHANGED:
            continue
        (order, keywords), (new_order, new_keywords) = map(positional_and_keyword, (parameters, today[name]))
        assert new_order[: len(order)] == order, name
        assert keywords <= {*new_order, *new_keywords}, name
        added = {*new_order, *new_keywords} - set(parameters)
        assert name.startswith("$") or all("=" in parameter for parameter in added), name


def shards(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.parquet")}


def check_resumes(sample, run, games=40):
    """Its games are played again and count, and 20 more join them."""
    out = Path(shutil.copytree(RUNS / sample, sample))
    before, again = shards(out), run(games=games, out=out)
    assert again.frame.equals(run(games=games).frame)
    assert "stored games played again" in str(again)
    assert shards(out) == before
    assert run(games=games + 20, out=out).frame.equals(run(games=games + 20).frame)
    assert {path.parent for path in shards(out)} == {path.parent for path in before}
    assert {Results.load(out / path.parent).games for path in before} == {games + 20}


@pytest.mark.parametrize("manifest", sorted(RUNS.rglob("_manifest.json")), ids=lambda path: path.parent.name)
def test_every_sample_loads_whole(manifest):
    stored, written = Results.load(manifest.parent), json.loads(manifest.read_text())
    table = pd.read_parquet(manifest.parent).drop(columns=["clicks", "guessed"], errors="ignore")
    assert stored.frame[table.columns].to_csv() == table.to_csv()
    assert (stored.strategy.name, stored.seed) == (written["strategy"]["name"], written["seed"])
    assert stored.strategy.parameters.keys() >= written["strategy"]["parameters"].keys()
    if stored.strategy.kind in ("built-in", "program") and "network" not in manifest.parent.name:
        assert [stored.replay(game).won for game in table.game] == list(table.won)


@pytest.mark.parametrize("sample", PLAYERS)
def test_a_stored_run_replays_and_resumes(sample):
    player, stored = PLAYERS[sample]() if "network" in sample else PLAYERS[sample], Results.load(RUNS / sample)
    assert [stored.replay(game, player).won for game in range(stored.games)] == list(stored.frame.won)
    board, how = stored.position or stored.rules, {"seed": stored.seed, "score": stored.score, **QUIET}
    check_resumes(sample, lambda **more: msolve.simulate(board, player, **how, **more), stored.games)


@pytest.mark.parametrize(
    ("sample", "players"),
    [
        ("format-1-compare", ["safest", strategy("lookahead", margin=0.05)]),
        ("format-2-compare", {"best": BEST_2, "defer": msolve.tweak(BEST_2, DEFER)}),
    ],
)
def test_a_stored_comparison_resumes(sample, players):
    check_resumes(sample, lambda **more: msolve.compare(RULES, players, seed=11, **QUIET, **more))


def test_old_games_without_exact_deduction_get_their_true_guesses_when_they_are_played_again():
    out = shutil.copytree(RUNS / "format-2-single-clue", "run")
    stored, again = Results.load(out), msolve.simulate(RULES, "single-clue", 40, 11, out=out)
    assert again.frame.guesses.sum() < stored.frame.guesses.sum()
    assert ("include proven clicks" in str(stored), "include proven clicks" in str(again)) == (True, False)


def test_a_stored_sweep_resumes():
    settings = {"seed": 11, "parameters": {"noise": [-0.1, 0.1]}, **QUIET}
    check_resumes("format-1-sweep", lambda **more: msolve.sweep(RULES, NOISY, **settings, **more))


def test_a_stored_run_refuses_an_edited_heuristic():
    Path("edited.py").write_text((RELEASED / "heuristics.py").read_text().replace("* 200", "* 250"))
    out = shutil.copytree(RUNS / "format-1-own", "run")
    with pytest.raises(MsolveError, match=r"noisy now plays game \d+ of run differently"):
        msolve.simulate(RULES, strategy("edited.py:noisy", noise=0.2), 40, 11, out=out)


def test_a_folder_of_version_2_under_a_call_for_best_is_refused_with_the_words_to_add():
    assert Results.load(RUNS / "format-1-best").name == "best(version=2)"
    shutil.copytree(RUNS / "format-2-compare", "compare")
    with pytest.raises(MsolveError, match=r'go on with msolve.strategy\("best", version=2\)'):
        msolve.compare(RULES, ["best", "safest"], 40, 11, out="compare")
    shutil.copytree(RUNS / "format-1-best", "run")
    line = "simulate --width 9 --height 9 --mines 16 --seed 11 --games 50 --json --out run"
    assert cli(line).is_refusal("best,version=2")
    assert cli(line, "--strategy=best,version=2").json["reused"]["played_again"] == 40


def test_a_new_feature_leaves_the_hash_of_a_network_file(monkeypatch):
    monkeypatch.setattr(kernels, "FEATURES", (*kernels.FEATURES[:9], "new", *kernels.FEATURES[9:]))
    monkeypatch.setattr(network, "decode", network.decode.__wrapped__)
    assert msolve.strategy("lookahead", network=RELEASED / "network.json").code == "bb8656bbec46ea55"


def test_network_files():
    assert msolve.strategy("best", version=2).code == "860a679acd58b78a"
    tuned = msolve.strategy("lookahead", network=RELEASED / "network.json")
    assert (tuned.code, msolve.simulate(RULES, tuned, 200, **QUIET).wins) == ("bb8656bbec46ea55", 125)


@pytest.mark.parametrize("sample", ["self-play", "self-play-2"])
def test_a_self_play_store_is_played_again_and_counts_only_for_its_strategy(sample, capsys):
    store, rules = shutil.copytree(RELEASED / sample, "store"), Rules(width=8, height=8, mines=14)
    assert msolve.tune(rules, "lookahead", 40, [], store=store, **QUIET).network
    assert "1 stored file played again, with the same result" in (notices := capsys.readouterr().err)
    assert "holds boards of the lab" in notices
    with pytest.raises(MsolveError, match="another player made them"):
        msolve.tune(rules, strategy("lookahead", learned=0), 40, [], store=store, **QUIET)


@pytest.mark.parametrize("path", sorted((RELEASED / "boards").iterdir()), ids=lambda path: path.name)
def test_written_boards(path):
    boards = {
        "minefield": Minefield.parse(".....\n**...\n...*.\n...*."),
        "position": Position.parse("01F??\n12???\n?????", mines=4),
    }
    assert type(boards[path.stem]).read(path) == boards[path.stem]
