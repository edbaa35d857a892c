"""What was released keeps working.

The samples in released/ and stored_runs/ were made by the released commit, d42611f. Never write them anew: they stand
for the programs and files that users have.
"""

import json
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from surface import surface

import msolve
from msolve import Minefield, Position, Results, Rules, kernels
from msolve.lab.setup import Setup
from msolve.strategies.builtin import network

RELEASED, RUNS = Path(__file__).parent, Path(__file__).parent / "runs"
RULES, QUIET = Rules(width=9, height=9, mines=16), {"workers": 1, "progress": False}
NOISY, TILTED = (f"{RELEASED / 'heuristics.py'}:{name}" for name in ("noisy", "tilted"))
same_python = pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="a code hash is of Python 3.11's bytecode")


def positional_and_keyword(parameters):
    star = parameters.index("*") if "*" in parameters else len(parameters)
    return parameters[:star], set(parameters[star + 1 :])


def test_names_parameters_and_flags():
    today = surface()
    for name, parameters in json.loads((RELEASED / "surface.json").read_text()).items():
        (order, keywords), (new_order, new_keywords) = map(positional_and_keyword, (parameters, today[name]))
        assert new_order[: len(order)] == order, name
        assert keywords <= {*new_order, *new_keywords}, name
        added = {*new_order, *new_keywords} - set(parameters)
        assert name.startswith("$") or all("=" in parameter for parameter in added), name


def shards(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.parquet")}


def check_resumes(sample, tmp_path, run):
    """Its 40 games are used where they are, and 20 more join them."""
    out = shutil.copytree(RUNS / sample, tmp_path / sample)
    before = shards(out)
    assert run(games=40, out=out).frame.equals(run(games=40).frame)
    assert shards(out) == before
    assert run(games=60, out=out).frame.equals(run(games=60).frame)
    assert {path.parent for path in shards(out)} == {path.parent for path in before}
    assert {Results.load(out / path.parent).games for path in before} == {60}


@pytest.mark.parametrize(
    ("sample", "spec", "parameters"),
    [
        ("format-1-best", "best", {"version": 2}),
        pytest.param("format-1-own", NOISY, {"noise": 0.2}, marks=same_python),
        pytest.param("format-1-own-array", TILTED, {"weights": np.array([2.0, 1.0])}, marks=same_python),
    ],
)
def test_a_stored_run_replays_and_resumes(tmp_path, sample, spec, parameters):
    strategy, stored = msolve.strategy(spec, **parameters), Results.load(RUNS / sample)
    assert [stored.replay(game, strategy).won for game in range(40)] == list(stored.frame.won)
    check_resumes(sample, tmp_path, lambda **more: msolve.simulate(RULES, strategy, seed=11, **QUIET, **more))


def test_a_stored_comparison_resumes(tmp_path):
    players = ["safest", msolve.strategy("lookahead", margin=0.05)]
    check_resumes("format-1-compare", tmp_path, lambda **more: msolve.compare(RULES, players, seed=11, **QUIET, **more))


@same_python
def test_a_stored_sweep_resumes(tmp_path):
    settings = {"seed": 11, "parameters": {"noise": [-0.1, 0.1]}, **QUIET}
    check_resumes("format-1-sweep", tmp_path, lambda **more: msolve.sweep(RULES, NOISY, **settings, **more))


@same_python
def test_a_stored_run_still_refuses_an_edited_heuristic(tmp_path):
    (tmp_path / "edited.py").write_text((RELEASED / "heuristics.py").read_text().replace("* 200", "* 200.000001"))
    out = shutil.copytree(RUNS / "format-1-own", tmp_path / "run")
    with pytest.raises(msolve.MsolveError, match=r"strategy\.code"):
        msolve.simulate(RULES, msolve.strategy("edited.py:noisy", noise=0.2), 40, 11, out=out)


def test_a_heuristic_keeps_its_first_hash_while_it_fills_a_dict():
    memo = {}

    def guess(analysis, rng):
        return memo.setdefault(analysis.position, np.argwhere(analysis.position.hidden)[0].tolist())

    setup = replace(Setup.checked(RULES, guess, 0), hash_scheme=1)
    before = setup.describe()
    setup.play(range(2))
    assert memo
    assert setup.describe() == before


def test_a_new_feature_leaves_the_hash_of_a_network_file(monkeypatch):
    monkeypatch.setattr(kernels, "FEATURES", (*kernels.FEATURES[:9], "new", *kernels.FEATURES[9:]))
    monkeypatch.setattr(network, "decode", network.decode.__wrapped__)
    assert msolve.strategy("lookahead", network=RELEASED / "network.json").code == "bb8656bbec46ea55"


@pytest.mark.parametrize(
    ("strategy", "plays_as"),
    [
        (msolve.Strategy("mine"), "safest"),
        (msolve.Strategy("mine", "none", "a"), "random"),
        (replace(msolve.strategy("best"), name="mine", version="a"), "best"),
        (replace(msolve.strategy("safest"), deduction="single-clue"), "single-clue"),
    ],
)
def test_a_strategy_made_by_hand(strategy, plays_as):
    assert msolve.simulate(RULES, strategy, 40).frame.equals(msolve.simulate(RULES, plays_as, 40).frame)


@same_python
def test_a_code_hash():
    assert msolve.strategy(NOISY).code == "ad77b6a88887790e"


def test_network_files():
    assert msolve.strategy("best", version=2).code == "860a679acd58b78a"
    tuned = msolve.strategy("lookahead", network=RELEASED / "network.json")
    assert (tuned.code, msolve.simulate(RULES, tuned, 200, **QUIET).wins) == ("bb8656bbec46ea55", 125)


def test_a_self_play_store_is_read_and_the_same_task_fills_it_alike(tmp_path):
    old = shutil.copytree(RELEASED / "self-play", tmp_path / "old")
    tasks = Rules(width=8, height=8, mines=14), "lookahead", 40
    assert msolve.tune(*tasks, [], store=old, **QUIET).network
    msolve.tune(*tasks, [1], store=tmp_path / "new", **QUIET)
    (sample,) = old.glob("*.npz")
    with np.load(sample) as stored, np.load(tmp_path / "new" / sample.name) as played:
        assert list(stored) == list(played)
        for field in stored:
            np.testing.assert_allclose(played[field], stored[field], atol=1e-12)


@pytest.mark.parametrize("path", sorted((RELEASED / "boards").iterdir()), ids=lambda path: path.name)
def test_written_boards(path):
    boards = {
        "minefield": Minefield.parse(".....\n**...\n...*.\n...*."),
        "position": Position.parse("01F??\n12???\n?????", mines=4),
    }
    assert type(boards[path.stem]).read(path) == boards[path.stem]
