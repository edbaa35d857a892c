"""What a newcomer meets: the help texts, their examples, and the first mistakes."""

import json
import re
import shutil
from pathlib import Path

import pytest
from commands import cli
from reference import ROOT

from msolve.cli.options import CountType
from msolve.codingame.verdicts import Verdict

BOARD = "?1?1????????\n????????????\n????????????\n"
IDEA = """
import msolve

def guess(analysis, rng, weight=0.1):
    return divmod(int(analysis.position.hidden.argmax()), analysis.position.width)

def cautious(analysis, rng, advice):
    return None

player = msolve.agent(lambda prompt: "0 0")
"""
FEW = {"--games": 2, "--rounds": 2, "--per-level": 1, "--playouts": 2, "--workers": 1}
TINY = "--width 3 --height 3 --mines 2"


def commands(path=""):
    yield path
    for name in re.findall(r"(?m)^  (\w+)  ", cli(f"{path} --help").text.partition("Commands:")[2]):
        yield from commands(f"{path} {name}".strip())


def prepare(example):
    """Make the files that the example reads."""
    for name, text in {"board.txt": BOARD, "idea.py": IDEA, "model.py": IDEA, "mine.bf": ".", "bot.py": ""}.items():
        Path(name).write_text(text)
    for name in {"screenshot.png", "game.rawvf"}.intersection(example.split()):
        shutil.copy(ROOT / "data" / "examples" / name, name)
    if example.startswith("replay runs"):
        cli("simulate --strategy safest --games 9 --workers 1 --out runs/safest")
    if example.startswith("grade"):
        cli("tasks --save tasks.jsonl --only 1 --per-level 1 --workers 1")
        task = json.loads(Path("tasks.jsonl").read_text())
        Path("replies.jsonl").write_text(json.dumps({"id": task["id"], "reply": "0 0"}))


def shortened(example):
    """The example with little work to do, and without a redirection."""
    line, dashes, bot = example.partition(" > ")[0].partition(" -- ")
    options = cli(f"{line} --help").text
    few = FEW | {"--games": 100} if line.startswith("fit") else FEW
    return " ".join([line, *(f"{name} {n}" for name, n in few.items() if f"\n  {name} " in options), dashes, bot])


@pytest.mark.parametrize("command", list(commands()))
def test_a_help_is_whole_and_its_examples_work(command):
    text = cli(f"{command} --help").text
    assert "..." not in text.partition("Commands:")[2]
    examples = re.findall(r"(?m)^    msolve (.*)", text)
    assert examples or command == "codingame bot"
    for example in examples:
        prepare(example)
        done = cli(shortened(example), stdin=BOARD)
        assert done.status == 0, (example, done.err)


@pytest.mark.parametrize(
    "line",
    [
        "analyze - --mines 10 --playouts 1",
        "analyze - --deduce",
        f"simulate {TINY} --games 2",
        f"compare safest best {TINY} --games 2",
        f"replay {TINY}",
        f"perfect {TINY}",
        "deal",
        "brainfuck run runner --limit 9",
    ],
)
def test_a_help_names_every_key_of_the_json(line):
    notes = cli(f"{line} --help").text.partition("Show this message")[2]
    assert set(cli(f"{line} --json", stdin=BOARD).json) <= set(re.findall(r"\w+", notes))


def test_the_referees_help_names_every_verdict():
    text = cli("codingame referee --help").text
    assert all(verdict in text for verdict in Verdict)


@pytest.mark.parametrize(
    ("line", "way_out"),
    [
        ("analyse board.txt", "did you mean analyze?"),
        ("help", "see msolve --help"),
        ("simulate expert", "see msolve simulate --help"),
        ("brainfuck run", "see msolve brainfuck run --help"),
        ("analyze 1?? --mines 1", "give - and paste it"),
        ("simulate --width 9 --height 9", "99 is the total of expert, so give --mines"),
        ("simulate --games 10k", "10,000 or 1e4"),
        ("simulate --games 1,5", "not a whole number"),
        ("simulate --games 1.25e1", "not a whole number"),
        ("deal --games 1e6", "at most 100,000"),
        ("analyze - --playouts 0", "at least 1"),
        ("perfect", "such as --width 5"),
        ("compare best", "msolve compare safest best"),
        ("replay game.avf", "msolve review"),
    ],
)
def test_a_first_mistake_is_told_the_way_out(line, way_out):
    Path("game.avf").touch()
    assert cli(line).is_refusal(way_out)


@pytest.mark.parametrize("text", ["15000", "15,000", "15_000", "15e3", "1.5e4", "1.5E+04"])
def test_a_count_may_be_typed_in_several_ways(text):
    assert CountType()(text) == 15_000


def test_values_may_be_typed_as_they_are_printed():
    report = cli("deal --level Beginner --json --start", "(1, 2)").json
    assert (report["rules"]["width"], report["start"]) == (9, [1, 2])
    assert cli("analyze - --mines 1 --size 4X1 --budget 1e8 --json", stdin="?1??").json["width"] == 4
