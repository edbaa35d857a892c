"""The commands simulate, compare and sweep, the experiments, and the examples of the manual."""

import json
import re
import runpy
import subprocess
import sys

import matplotlib.pyplot as plt
import pandas as pd
import pytest
from reference import ROOT

import msolve
from msolve import Rules
from msolve.cli import main

IDEA = "def guess(analysis, rng, place=0):\n    return list(zip(*analysis.position.hidden.nonzero()))[place]\n"


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "idea.py").write_text(IDEA)

    def run(line):
        main(line.split())
        return capsys.readouterr().out

    yield run
    plt.close("all")


def test_simulate_reports_and_writes(cli, tmp_path):
    line = "simulate --level beginner --mines 12 --first-click opening --strategy safest --games 200 --seed 3"
    report = json.loads(cli(f"{line} --json --plot chart.png --csv games.csv"))
    results = msolve.simulate(Rules(width=9, height=9, mines=12, first_click="opening"), "safest", 200, 3)
    assert [report[key] for key in ("games", "wins", "win_rate")] == [200, results.wins, results.win_rate]
    assert tuple(report["interval"]) == results.interval
    assert pd.read_csv("games.csv").won.equals(results.frame.won)
    assert (tmp_path / "chart.png").read_bytes().startswith(b"\x89PNG")
    assert f"win rate {results.win_rate:.2%}" in cli(line)


def test_a_small_run_loads_no_heavy_library():
    run = "from msolve.cli import main; main('simulate --level beginner --games 2'.split())"
    check = "assert not {'pandas', 'scipy.stats', 'scipy.special', 'matplotlib', 'pyarrow'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", f"import sys; {run}; {check}"], check=True, capture_output=True)


def test_compare_takes_settings_and_stored_runs(cli):
    cli("simulate --level beginner --strategy idea.py:guess --set place=-1 --games 50 --seed 2 --out run")
    report = json.loads(cli("compare run idea.py:guess,place=-1 safest --json"))
    assert [row["name"] for row in report["strategies"]] == ["guess(place=-1)", "guess(place=-1) #2", "safest"]
    assert (report["games"], report["pairs"][0]["gained"], report["pairs"][0]["lost"]) == (50, 0, 0)


def test_sweep_reads_lists_and_ranges(cli):
    over = "--over density=0.1:0.3:0.1 --over size=10x10 --over start=0,0/1,2 --over place=-1:0"
    points = json.loads(cli(f"sweep --strategy idea.py:guess --games 2 {over} --json"))["points"]
    assert {(p["mines"], p["start_col"], p["place"]) for p in points} == {
        (mines, col, place) for mines in (10, 20, 30) for col in (0, 2) for place in (-1, 0)
    }
    assert json.loads(cli("sweep --strategy safest --games 2 --over mines=5 --json"))["points"][0]["start_row"] is None


def test_scheduler_option_plays_on_dask(cli):
    from distributed import LocalCluster

    line = "simulate --level beginner --strategy idea.py:guess --games 100 --json"
    options = {"dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0", "dashboard": False}}
    with LocalCluster(n_workers=1, processes=False, protocol="tcp://", host="127.0.0.1", **options) as cluster:
        assert cli(f"{line} --scheduler {cluster.scheduler_address}") == cli(line)
        assert cluster.workers[0].state.executed_count > 0


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("simulate --games 0", "games"),
        ("simulate --width 3 --height 3", "cannot be dealt"),
        ("simulate --strategy idea.py:other", "other"),
        ("simulate --set effort", "NAME=VALUE"),
        ("simulate --set colour=3", "colour"),
        ("simulate --start 3", "ROW,COL"),
        ("simulate --plot chart.doc", "must end in"),
        ("simulate --csv nowhere/games.csv", "no folder"),
        ("simulate --out idea.py", "is a file"),
        ("simulate --scheduler nonsense://127.0.0.1", "scheduler"),
        ("compare safest", "at least two"),
        ("compare safest .", "no stored run"),
        ("sweep --over density", "NAME=VALUES"),
        ("sweep --over density=0.3:0.1:0.1", "must rise"),
        ("sweep --over density=high", "density"),
        ("sweep --over size=9", "WIDTHxHEIGHT"),
    ],
)
def test_bad_input_is_one_line(cli, capsys, line, cause):
    with pytest.raises(SystemExit, match="2"):
        cli(line)
    out, err = capsys.readouterr()
    assert (out, err.count("\n"), cause in err) == ("", 1, True)


def test_a_faulty_heuristic_shows_its_game_and_position(cli, capsys):
    with pytest.raises(SystemExit, match="2"):
        cli("simulate --level beginner --strategy idea.py:guess --set place=99")
    err = capsys.readouterr().err
    assert "game 0" in err
    assert err.count("?????????\n" * 9) == 1


@pytest.mark.parametrize(
    "line",
    [
        "strategies_by_level --games 2",
        "density --games 2",
        "first_click --games 1",
        "losses --games 5",
        "engine_cost --games 2 --largest 16",
    ],
)
def test_experiments_write_a_table_and_a_chart(cli, tmp_path, monkeypatch, line):
    name, *options = line.split()
    monkeypatch.syspath_prepend(ROOT / "experiments")
    monkeypatch.setattr(sys, "argv", [name, *options, "--out", str(tmp_path)])
    runpy.run_path(str(ROOT / "experiments" / f"{name}.py"), run_name="__main__")
    assert set(pd.read_csv(f"data/{name}.csv").games) == {int(options[1])}
    assert (tmp_path / "docs" / "img" / f"{name}.png").stat().st_size > 10_000


def test_scaling_benchmark_runs(tmp_path):
    command = [sys.executable, ROOT / "experiments" / "scaling.py", "--games=4", f"--out={tmp_path}"]
    subprocess.run(command, check=True, capture_output=True)
    assert (pd.read_csv(tmp_path / "data" / "scaling.csv").peak_mb > 10).all()


@pytest.mark.parametrize("page", ["lab.md", "stored-runs.md"])
def test_the_manuals_examples_run(cli, page):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    local = [re.sub(r"games=[\d_]+", "games=4", example) for example in examples if "Client(" not in example]
    assert len(local) > 1
    exec("\n".join(local), {"__name__": "__main__"})
