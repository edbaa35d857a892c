"""Every file is written whole or not at all, and a command's results survive its surroundings."""

import errno
import gzip
import os
import stat
import threading
from pathlib import Path

import click
import pandas as pd
import pytest
from commands import cli, python

import msolve
from msolve import MsolveError, Rules
from msolve.output import write_whole

SMALL = "--width 5 --height 5 --mines 3"


@pytest.mark.parametrize(
    ("line", "name"),
    [
        (f"simulate {SMALL} --games 5 --csv", "games.csv"),
        (f"compare safest random {SMALL} --games 5 --plot", "chart.svg"),
        (f"replay {SMALL} --game 0 --gif", "game.gif"),
        (f"brainfuck tournament runner {SMALL} --rounds 2 --replay", "round.gif"),
    ],
)
def test_a_command_that_runs_out_of_room_leaves_the_older_file(line, name):
    Path(name).write_text("older")
    code = "import resource, msolve.cli; resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50)); msolve.cli.main()"
    done = python("-B", "-c", code, *line.split(), name)
    assert (done.status, f"cannot write {name}: File too large" in done.err) == (2, True), done.err
    assert (os.listdir(), Path(name).read_text()) == ([name], "older")


def test_a_board_or_a_network_that_runs_out_of_room_leaves_the_older_file(monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    for name in ("file.json", "file.txt"):
        Path(name).write_text("older")
    monkeypatch.setattr(os, "fsync", full)
    rules = Rules(width=8, height=8, mines=14)
    with pytest.raises(MsolveError, match="No space left"):
        msolve.deal(rules, (0, 0)).write("file.txt")
    with pytest.raises(MsolveError, match="No space left"):
        msolve.tune(rules, "lookahead", 40, [1], out="file.json")
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"file.json": "older", "file.txt": "older"}


@pytest.mark.quick
def test_a_link_stays_a_link_a_mode_stays_and_a_pipe_is_written_to():
    Path("file").touch(0o600)
    os.symlink("file", "link")
    write_whole("link", b"new")
    assert (Path("link").is_symlink(), Path("file").read_text(), stat.S_IMODE(os.stat("file").st_mode)) == (
        True,
        "new",
        0o600,
    )
    os.mkfifo("pipe")
    threading.Thread(target=write_whole, args=("pipe", b"through")).start()
    assert Path("pipe").read_text() == "through"


def test_a_suffix_still_chooses_the_compression():
    results = msolve.simulate(Rules.beginner(), "safest", 4)
    results.to_csv("games.csv.gz")
    assert pd.read_csv(gzip.open("games.csv.gz")).won.equals(results.frame.won)  # noqa: SIM115


def test_a_name_that_the_console_cannot_show():
    Path("地.bf").write_text(".")
    done = python(
        "-m", "msolve", "brainfuck", "tournament", "地.bf", "--rounds=2", "--csv=a.csv", PYTHONIOENCODING="cp1252"
    )
    assert "\\u5730" in done.text
    assert set(pd.read_csv("a.csv").program) == {"地"}


@pytest.mark.quick
def test_the_end_of_a_file_is_not_taken_for_ctrl_c(monkeypatch):
    def ends_early(*_, **__):
        raise EOFError("Ran out of input")

    monkeypatch.setattr("msolve.cli.analyze.analyze", ends_early)
    assert cli("analyze - --mines 1", stdin="?1?").is_refusal("Ran out of input")


@pytest.mark.quick
@pytest.mark.parametrize(("line", "expanded"), [("analyze - --hidden *", False), ("brainfuck tournament *.bf", True)])
def test_on_windows_a_star_names_files_only_where_files_are_listed(monkeypatch, line, expanded):
    asked = {}
    monkeypatch.setattr(click.Group, "main", lambda *_, **options: asked.update(options))
    monkeypatch.setattr("sys.argv", ["msolve", *line.split()])
    cli(line)
    assert asked["windows_expand_args"] == expanded
