"""The commands simulate, compare and sweep, and the experiments."""

import pandas as pd
import pytest
from clusters import local_cluster
from commands import cli, experiment, python

import msolve
from msolve import Rules

IDEA = "def guess(analysis, rng, place=0):\n    return list(zip(*analysis.position.hidden.nonzero()))[place]\n"


@pytest.fixture(autouse=True)
def _idea(tmp_path):
    (tmp_path / "idea.py").write_text(IDEA)


def test_simulate_reports_and_writes(tmp_path):
    line = "simulate --level beginner --mines 12 --first-click opening --strategy safest --games 200 --seed 3"
    report = cli(f"{line} --json --plot chart.png --csv games.csv").json
    results = msolve.simulate(Rules(width=9, height=9, mines=12, first_click="opening"), "safest", 200, 3)
    assert [report[key] for key in ("games", "wins", "win_rate")] == [200, results.wins, results.win_rate]
    assert tuple(report["interval"]) == results.interval
    assert pd.read_csv("games.csv").won.equals(results.frame.won)
    assert (tmp_path / "chart.png").read_bytes().startswith(b"\x89PNG")
    assert f"win rate {results.win_rate:.2%}" in cli(line).text


def test_a_small_run_loads_no_heavy_library():
    run = "from msolve.cli import main; main('simulate --level beginner --games 2'.split())"
    check = "assert not {'pandas', 'scipy.stats', 'scipy.special', 'matplotlib', 'pyarrow'} & set(sys.modules)"
    assert "win rate" in python("-c", f"import sys; {run}; {check}").text


def test_compare_takes_settings_and_stored_runs():
    cli("simulate --level beginner --strategy idea.py:guess --set place=-1 --games 50 --seed 2 --out run")
    report = cli("compare run idea.py:guess,place=-1 safest --json").json
    assert [row["name"] for row in report["strategies"]] == ["guess(place=-1)", "guess(place=-1) #2", "safest"]
    assert (report["games"], report["pairs"][0]["gained"], report["pairs"][0]["lost"]) == (50, 0, 0)


def test_sweep_reads_lists_and_ranges():
    over = "--over density=0.1:0.3:0.1 --over size=10x10 --over start=0,0/1,2 --over place=-1:0"
    points = cli(f"sweep --strategy idea.py:guess --games 2 {over} --json").json["points"]
    assert {(p["mines"], p["start_col"], p["place"]) for p in points} == {
        (mines, col, place) for mines in (10, 20, 30) for col in (0, 2) for place in (-1, 0)
    }
    assert cli("sweep --strategy safest --games 2 --over mines=5 --json").json["points"][0]["start_row"] is None


def test_scheduler_option_plays_on_dask():
    line = "simulate --level beginner --strategy idea.py:guess --games 100 --json"
    with local_cluster() as cluster:
        assert cli(f"{line} --scheduler {cluster.scheduler_address}").json == cli(line).json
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
def test_bad_input_is_one_line(line, cause):
    assert cli(line).is_refusal(cause)


def test_a_faulty_heuristic_shows_its_game_and_position():
    status, _, err = cli("simulate --level beginner --strategy idea.py:guess --set place=99")
    assert (status, "game 0" in err, err.count("?????????\n" * 9)) == (2, True, 1)


@pytest.mark.parametrize(
    "line",
    [
        "strategies_by_level --games 2",
        "density --games 2",
        "first_click --games 1",
        "losses --games 5",
        "levels --games 2",
        "diagnoses --games 1",
        "engine_cost --games 2 --largest 16",
    ],
)
def test_experiments_write_a_table_and_a_chart(tmp_path, line):
    name, *options = line.split()
    experiment(line, tmp_path)
    assert set(pd.read_csv(f"data/{name}.csv").games) == {int(options[1])}
    assert (tmp_path / "docs" / "img" / f"{name}.png").stat().st_size > 10_000


def test_scaling_benchmark_runs(tmp_path):
    experiment("scaling --games=4", tmp_path)
    assert (pd.read_csv(tmp_path / "data" / "scaling.csv").peak_mb > 10).all()
