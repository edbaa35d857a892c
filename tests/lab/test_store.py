"""Stored runs: resuming, refusing, and surviving."""

import errno
import json
import os
import shutil
import signal
import subprocess
import sys
import time
import warnings
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import psutil
import pytest

import msolve
from msolve import FormatError, MsolveError, Results, Rules
from msolve.lab.setup import Setup
from msolve.lab.store import folder as store

RULES = Rules.beginner()
PAUSING = """
from os import environ
from time import sleep

def guess(analysis, rng):
    sleep(float(environ.get("LAB_PAUSE", 0)))
    return divmod(int(analysis.position.hidden.argmax()), 9)
"""


def first_hidden(analysis, rng, weights=None):
    return np.argwhere(analysis.position.hidden & ~analysis.mine_mask)[0]


def run(folder, games=100, strategy="safest", **options):
    return msolve.simulate(options.pop("rules", RULES), strategy, games, out=folder, workers=1, **options)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_more_games_extend_a_run_and_fewer_change_nothing(tmp_path):
    run(tmp_path, 100)
    before = contents(tmp_path)
    assert run(tmp_path, 40).frame.equals(run(None, 40).frame)
    assert contents(tmp_path) == before
    assert run(tmp_path, 250).frame.equals(run(None, 250).frame)
    assert before.items() < contents(tmp_path).items()
    assert Results.load(tmp_path).to_dict() == run(None, 250).to_dict()
    assert list(pd.read_parquet(tmp_path).game) == list(range(250))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seed": 1}, "seed 0, not 1"),
        ({"rules": Rules.beginner("any")}, "first_click"),
        ({"strategy": "random"}, "strategy.name"),
        ({"start": (1, 1)}, "start"),
        ({"engine": "sat"}, "engine"),
    ],
)
def test_another_run_is_refused(tmp_path, change, message):
    run(tmp_path)
    before = contents(tmp_path)
    with pytest.raises(MsolveError, match=message):
        run(tmp_path, **change)
    assert contents(tmp_path) == before


def test_an_own_heuristic_is_known_by_name_version_and_parameters(tmp_path):
    ones = {"weights": np.ones(2000)}
    strategy = msolve.strategy(first_hidden, **ones)
    first = run(tmp_path, 10, strategy)
    for other, message in [
        (msolve.strategy(first_hidden, version="2", **ones), "version"),
        (msolve.strategy(first_hidden, weights=np.ones(2001)), "weights"),
    ]:
        with pytest.raises(MsolveError, match=message):
            run(tmp_path, 20, other)
        with pytest.raises(MsolveError, match=message):
            Results.load(tmp_path).replay(3, other)
    assert run(tmp_path, 20, strategy).games == 20
    assert Results.load(tmp_path).replay(3, strategy) == first.replay(3)
    with pytest.raises(MsolveError, match="holds no code"):
        Results.load(tmp_path).replay(3)


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-9], lambda data: data[:60] + bytes([data[60] ^ 1]) + data[61:]]
)
def test_a_damaged_shard_is_named_and_played_again(tmp_path, damage):
    for games in (30, 60, 100):
        whole = run(tmp_path, games)
    shard = sorted(tmp_path.glob("*.parquet"))[1]
    shard.write_bytes(damage(shard.read_bytes()))
    with pytest.warns(UserWarning, match=shard.name):
        partial = Results.load(tmp_path)
    assert list(partial.frame.game) == [*range(30), *range(60, 100)]
    assert msolve.compare([partial, "random"]).games == 70
    with pytest.warns(UserWarning, match=shard.name):
        assert run(tmp_path).frame.equals(whole.frame)
    assert Results.load(tmp_path).frame.equals(whole.frame)


def test_a_game_stored_twice_counts_once_and_a_foreign_shard_is_refused(tmp_path):
    def copy_from(name, games, seed):
        run(tmp_path / name, games, seed=seed)
        return Path(shutil.copy(next((tmp_path / name).glob("*.parquet")), tmp_path / "run"))

    run(tmp_path / "run", 50)
    copy_from("twin", 80, 0)
    assert Results.load(tmp_path / "run").frame.equals(run(None, 80).frame)
    with pytest.raises(MsolveError, match=f"{copy_from('other', 10, 1).name} belongs to another run"):
        Results.load(tmp_path / "run")


def test_the_users_own_files_in_the_folder_are_left_alone(tmp_path):
    names = ["games-2024.parquet", "games-1-2-3.parquet", "_games-2024.damaged", ".lock", ".msolve-notes.tmp"]
    for name in names:
        Path(name).write_text(name)
    with warnings.catch_warnings(action="error"):
        assert [run(".", games).games for games in (10, 20)] == [10, Results.load(".").games]
    assert [Path(name).read_text() for name in names] == names


def test_runs_find_their_folders_in_any_order(tmp_path):
    def tilted(analysis, rng, noise=0.0):
        risk = analysis.probabilities + noise * np.indices(RULES.shape)[0]
        return np.unravel_index(np.nanargmin(risk), risk.shape)

    def check(call, lists, folders):
        for listed in lists:
            assert call(listed, out=out).frame.equals(call(listed).frame)
        assert len(list(out.iterdir())) == folders

    out = tmp_path / "sweep"
    noises = [[0.1], [-0.1, 0, 0.1], [-0.1], [0.1, -0.1]]
    check(lambda listed, **more: msolve.sweep(RULES, tilted, 9, parameters={"noise": listed}, **more), noises, 3)
    out = tmp_path / "alone"
    check(lambda listed, **more: msolve.sweep(RULES, tilted, 9, parameters={"noise": listed}, **more), noises[::2], 2)
    out = tmp_path / "compare"
    players = [msolve.strategy(tilted, noise=noise) for noise in (0.1, -0.1)]
    players += [msolve.strategy("lookahead", margin=margin) for margin in (0, 0.2)]
    check(lambda listed, **more: msolve.compare(RULES, listed, 9, **more), [players, players[::-1]], 4)
    with pytest.raises(MsolveError, match="seed 0, not 1"):
        msolve.compare(RULES, players, 9, seed=1, out=out)


@pytest.mark.parametrize(
    "value",
    [
        3,
        (1, 2),
        np.eye(2, dtype=np.float32),
        {1: "a"},
        {2},
        float("inf"),
        [(1,)],
        [np.ones(2), {"b": np.zeros(1)}],
        "<b c>",
    ],
    ids=str,
)
def test_a_loaded_run_gives_a_bare_function_its_parameters(tmp_path, value):
    def guess(analysis, rng, needed):
        assert repr(needed) == repr(value)
        return first_hidden(analysis, rng)

    played = run("run", 8, msolve.strategy(guess, needed=value))
    Results.load("run").save("copy")
    for folder in ("run", "copy"):
        assert Results.load(folder).replay(7, guess) == played.replay(7)
        assert Results.load(folder).name == played.name


def test_a_parameter_that_a_run_cannot_hold_is_asked_for():
    for folder, weights in [("object", SimpleNamespace(a=1)), ("damaged", np.ones(3))]:
        played = run(folder, 8, strategy := msolve.strategy(first_hidden, weights=weights))
        for path in Path(folder).glob("*.npz"):
            path.write_bytes(path.read_bytes()[:-30])
        with pytest.raises(MsolveError, match=r"msolve.strategy\(first_hidden, weights=...\)"):
            Results.load(folder).replay(7, first_hidden)
        assert Results.load(folder).replay(7, strategy) == played.replay(7)


def test_a_loaded_strategy_plays_as_itself_or_not_at_all():
    best, own = run("best", 40, "best", rules=Rules.intermediate()), run("own", 1, first_hidden)
    assert msolve.simulate(best.rules, Results.load("best").strategy, 40).frame.equals(best.frame)
    with pytest.raises(MsolveError, match="holds no code"):
        msolve.simulate(own.rules, Results.load("own").strategy)


def test_a_full_disk_loses_nothing_finished(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    run(tmp_path, 40)
    before = contents(tmp_path)
    with monkeypatch.context() as patched:
        patched.setattr(os, "fsync", full)
        with pytest.raises(MsolveError, match="No space left"):
            run(tmp_path)
    assert contents(tmp_path) == before
    assert run(tmp_path).frame.equals(run(None).frame)


def test_a_second_writer_in_this_process_is_refused(tmp_path):
    with store.writing(tmp_path, Setup.checked(RULES, "safest", 0, None, "sweep")):
        with pytest.raises(MsolveError, match="another run is writing"):
            run(tmp_path)
        assert "no games yet" in str(Results.load(tmp_path))
    assert run(tmp_path).games == 100


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_command_resumes_to_the_same_games(tmp_path, stop):
    (tmp_path / "idea.py").write_text(PAUSING)
    spec, out = f"{tmp_path}/idea.py:guess", tmp_path / "run"
    command = [sys.executable, "-m", "msolve", "simulate", "--level=beginner", "--workers=2", "--games=100000"]
    with subprocess.Popen(
        [*command, "--no-progress", f"--strategy={spec}", f"--out={out}"],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        env=os.environ | {"LAB_PAUSE": "0.01"},
    ) as process:
        try:
            wait_for(lambda: any(out.glob("*.parquet")) and psutil.Process(process.pid).children())
            children = psutil.Process(process.pid).children()
            with pytest.raises(MsolveError, match="another run is writing"):
                run(out, 10, spec)
        finally:
            (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)
        notices = process.stderr.read()  # ends when the last worker has
    if stop == signal.SIGINT:
        assert (process.returncode, "resumes" in notices, "Traceback" in notices) == (130, True, False)
    wait_for(lambda: not any(child.is_running() and child.status() != psutil.STATUS_ZOMBIE for child in children))
    games = Results.load(out).frame.game.max() + 20
    assert run(out, games, spec).frame.equals(run(None, games, spec).frame)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda manifest: "", "damaged"),
        (lambda manifest: "[]", "damaged"),
        (lambda manifest: json.dumps(manifest | {"rules": {"width": 9}}), "damaged"),
        (lambda manifest: json.dumps(manifest | {"strategy": {"name": "safest", "parameters": 3}}), "damaged"),
        (lambda manifest: json.dumps(manifest | {"format_version": 4}), "version 4"),
    ],
)
def test_a_bad_manifest_is_named(tmp_path, edit, message):
    run(tmp_path)
    path = tmp_path / store.MANIFEST
    path.write_text(edit(json.loads(path.read_text())))
    for attempt in (Results.load, run):
        with pytest.raises(FormatError, match=message):
            attempt(tmp_path)
    path.unlink()
    assert run(tmp_path).frame.equals(Results.load(tmp_path).frame)


def test_bad_folders_are_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(MsolveError, match="no such folder"):
        Results.load(tmp_path / "missing")
    with pytest.raises(MsolveError, match="not a folder"):
        run(tmp_path / "file")
