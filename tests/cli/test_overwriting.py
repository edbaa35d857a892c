"""No output replaces an input, another output or a file of another kind, and no CSV file holds a formula."""

import csv
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from commands import cli
from reference import ROOT

import msolve
from msolve import MsolveError, Position, Rules
from msolve.lab.reports import Report
from msolve.strategies.builtin import network

SMALL = "--width 5 --height 5 --mines 3"
IDEA = """
try:
    WEIGHTS = open("weights.csv").read()
except Exception:
    WEIGHTS = None

def guess(analysis, rng):
    return tuple(divmod(int(analysis.position.hidden.argmax()), 5))
"""


def contents():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.fixture
def _files():
    replay = next((ROOT / "data").rglob("*.rawvf"))
    for name in ("a.rawvf", "b.rawvf", "replay.csv"):
        shutil.copy(replay, name)
    texts = {"a.bf": ".", "b.bf": "+.", "program.csv": ".", "idea.py": IDEA, "weights.csv": "1", "field.svg": "...*"}
    for name, text in (texts | dict.fromkeys(["board.csv", "board.png"], "Mines: 1\n?,1,?\n")).items():
        Path(name).write_text(text)
    Path("network.csv").write_bytes(network.read())
    os.symlink("board.csv", "soft.csv")
    os.link("board.csv", "hard.csv")
    os.symlink("a.rawvf", "disguised.csv")
    os.symlink("new.png", "other.png")
    os.symlink(".", "here")


@pytest.mark.usefixtures("_files")
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("review --csv a.rawvf b.rawvf", "does not end in .csv"),
        ("review --csv disguised.csv b.rawvf", "a.rawvf, which does not end in .csv"),
        ("review --plot a.rawvf b.rawvf", "must end in .png"),
        ("review --csv replay.csv a.rawvf replay.csv", "an input"),
        ("brainfuck tournament --csv a.bf b.bf", "does not end in .csv"),
        ("brainfuck tournament program.csv b.bf --csv program.csv", "an input"),
        ("brainfuck run a.bf --field field.svg --plot field.svg", "an input"),
        ("analyze board.png --plot board.png", "an input"),
        *(
            (f"simulate --position board.csv --csv {name}", "an input")
            for name in ("board.csv", "soft.csv", "hard.csv", "here/board.csv", "~/board.csv")
        ),
        ("simulate --csv board.csv --position soft.csv", "an input"),
        ("simulate --strategy idea.py:guess --csv idea.py", "does not end in .csv"),
        ("compare safest idea.py:guess --csv weights.csv", "an input"),
        ("sweep --over mines=5,6 --strategy best,network=network.csv --csv network.csv", "an input"),
        ("simulate --csv new.png --plot ./new.png", "also --csv"),
        ("simulate --out new.csv --csv new.csv", "also --csv"),
        ("brainfuck tournament a.bf --plot new.png --replay other.png", "also --plot"),
        ("simulate --csv nowhere/games.csv", "no folder"),
        ("simulate --csv a.bf/games.csv", "no folder"),
        (f"simulate --csv {'long' * 99}.csv", "too long"),
        ("analyze board.csv --plot odds.txt", "must end in .png"),
        ("replay --gif game.png", "must end in .gif"),
        (f"simulate {SMALL} --csv new.csv.zst", "a table is written as"),
        ("deal --out a.bf/boards", "there is no folder"),
    ],
    ids=lambda text: text[:60],
)
def test_a_command_refuses_before_the_work_and_changes_nothing(line, cause, monkeypatch):
    monkeypatch.setenv("HOME", os.getcwd())
    before, done = contents(), cli(line)
    assert done.is_refusal(cause), done
    assert contents() == before


def test_the_files_of_a_stored_run_stay():
    msolve.simulate(Rules.beginner(), "safest", 3, out="run")
    before = contents()
    for path in Path("run").iterdir():
        assert cli("compare run random --csv", path).is_refusal(".csv, .csv.gz")
    assert contents() == before


@pytest.mark.quick
@pytest.mark.parametrize(("stream", "mode"), [("stdin", "rb"), ("stdout", "ab")])
def test_a_redirected_stream_is_an_input_or_an_output(stream, mode):
    Path("board.png").write_text("?1?")
    with open("board.png", mode) as file:
        command = [sys.executable, "-m", "msolve", "analyze", "-", "--mines=1", "--plot=board.png"]
        done = subprocess.run(command, **{"stdin": subprocess.DEVNULL, stream: file}, stderr=subprocess.PIPE)
    assert (done.returncode, b"also standard" in done.stderr, Path("board.png").read_text()) == (2, True, "?1?")


def test_a_command_replaces_its_own_earlier_results_which_the_next_may_read():
    for games in (2, 3):
        assert cli(f"simulate {SMALL} --games {games} --csv GAMES.CSV --plot chart.svg").text
        assert len(pd.read_csv("GAMES.CSV")) == games
    assert cli(f"simulate {SMALL} --games 2 --csv {os.devnull}").text


def test_the_library_replaces_only_files_of_the_kind_that_it_writes():
    results = msolve.simulate(Rules.beginner(), "safest", 1)
    replay, played = results.replay(0), msolve.brainfuck.tournament(["runner"], rounds=1).round(0)
    writers = results.to_csv, replay.minefield.write, Position([[1, -1]], 1).write, replay.save_gif, played.save
    writers += (lambda out: msolve.tune(Rules.beginner(), out=out),)
    Path("notes.md").write_text("mine")
    os.symlink("notes.md", "link.gif")
    for write in writers:
        for name in ("notes.md", "link.gif"):
            with pytest.raises(MsolveError):
                write(name)
    assert Path("notes.md").read_text() == "mine"


@pytest.mark.filterwarnings("ignore:the odds")
def test_a_fatal_guess_past_the_budget_is_still_reported(monkeypatch):
    def too_hard(_):
        raise msolve.BudgetExceeded

    line = f"replay {SMALL} --strategy random --json"
    counted = cli(line).json
    monkeypatch.setattr("msolve.cli.replay.analyze", too_hard)
    report = cli(line).json
    assert (report["fatal"]["cell"], report["fatal"]["risk"]) == (counted["fatal"]["cell"], None)
    assert report["position"] == counted["position"]


def written(columns):
    report = Report()
    report.frame = pd.DataFrame(columns)
    report.to_csv("table.csv")
    return Path("table.csv")


@pytest.mark.quick
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_no_cell_starts_a_formula_whatever_separates_them(separator):
    texts = [f"{before}{sign}1+1" for before in ("", " ", *(f"a{it}" for it in ",;\t\n\r"), 'a; "') for sign in "=+-@"]
    columns = {"=text": texts, "a;=path": map(Path, texts), Path("@kinds"): pd.Categorical(texts)}
    with written(columns | {"+mixed": [1, None, *texts[2:]]}).open(newline="") as file:
        cells = [cell for row in csv.reader(file, delimiter=separator) for cell in row]
    assert [cell for cell in cells if cell.lstrip(' \t"').startswith(tuple("=+-@"))] == []


@pytest.mark.quick
def test_numbers_gaps_and_plain_names_stay_as_they_are():
    columns = {"float": [-0.5, np.nan], "whole": pd.array([-1, None], "Int64"), "mixed": [np.int8(-3), "Ann - 2.avf"]}
    lines = written(columns | {"name": ["best(weight=-1)", None], -1: [True, False]}).read_text().splitlines()
    assert lines == ["float,whole,mixed,name,-1", "-0.5,-1,-3,best(weight=-1),True", ",,Ann - 2.avf,,False"]
