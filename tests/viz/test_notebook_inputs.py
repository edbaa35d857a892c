"""The notebooks with a reader's own input. Their code runs in this process, and no picture is rendered."""

import ast

import nbformat
import numpy as np
import pytest
from matplotlib import pyplot
from reference import ROOT, all_layouts, position_of
from replay_files import rawvf, script

from msolve import Minefield, Position, Rules
from msolve.viz import Board

FOLDER = ROOT / "notebooks"
EXPERT = (ROOT / "data" / "examples" / "expert.txt").read_text(encoding="utf-8")
HEX = (ROOT / "data" / "examples" / "hex.txt").read_text(encoding="utf-8")


@pytest.fixture
def run(monkeypatch, capsys):
    """Run a notebook with other values for the names that it sets. Gives its names and what it printed."""
    monkeypatch.chdir(FOLDER)

    def run(number, cells=slice(None), **inputs):
        (path,) = FOLDER.glob(f"{number}-*.ipynb")
        sources = [cell.source for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]
        tree = ast.parse("\n".join([sources[0], *sources[1:][cells]]))
        for node in ast.walk(tree):
            if isinstance(node, ast.keyword) and node.arg == "games":
                node.value.value = 20
        is_input = [isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) in inputs for node in tree.body]
        assert sum(is_input) == len(inputs)
        tree.body = [node for node, is_given in zip(tree.body, is_input, strict=True) if not is_given]
        names = {"display": lambda value: print(f"<{type(value).__name__}>"), **inputs}
        exec(compile(tree, path.name, "exec"), names)
        return names, capsys.readouterr().out

    return run


def titles():
    return [pyplot.figure(number).axes[0].get_title() for number in pyplot.get_fignums()]


@pytest.mark.parametrize(
    ("rows", "sentence"),
    [
        (["1?", "11"], "This board is finished"),
        (["??", "11"], "No hidden cell of this board is certain"),
        (["1???"], "Safe cells: 2 (0, 2) (0, 3)"),
        (["???", "???"], "Chance of a mine at (0, 0): 1/6"),
    ],
)
def test_a_copied_board_is_analysed(run, rows, sentence):
    position = position_of(rows, 1)
    names, printed = run(1, text=Board(position)._view["copies"]["text"])
    assert names["board"].position == position
    assert f"Layouts that fit: {len(all_layouts(position))}\n" in printed
    assert sentence in printed
    assert (names["stuck"].position == position) == ("needs no guess now" not in printed)


def test_what_if_maps_have_full_size_and_true_shares(run):
    names, _ = run(1, text=EXPERT)
    assert sum(after.layouts for after in names["outcomes"].values()) == names["analysis"].layouts * (
        1 - names["analysis"].exact(names["cell"])
    )
    assert [title.startswith(f"If {names['cell']} shows") for title in titles()] == [True, True]
    assert names["ax"].bbox.width / 30 > 25  # pixels a cell


def test_a_board_with_more_layouts_than_an_int_prints(run):
    clues = np.full((200, 200), -1)
    clues[0, 0] = 1
    assert "e+" in run(1, text=f"Mines: 8000\n{Position(clues, 8000)}")[1].splitlines()[0]


POSITION_CELLS, PUZZLE_CELLS = slice(7), slice(7, None)


@pytest.mark.parametrize(
    ("rows", "mines", "sentence"),
    [
        (["1?1??", "?????", "?????"], 7, "With a total of 7, (0, 1) is a safest cell: 9.1% risk"),
        (["?2??", "????", "??1?"], 3, "Cells in the frontier: 8. In the interior: 2."),
        (["????", "121?", "000?"], 2, "Those that fit lie from 2 to 2."),
        (["???", "???"], 2, "No hidden cell touches a clue"),
        (["1?", "11"], 1, "No total that was tried changes the move"),
        (["00"], 0, "Models: 1"),
    ],
)
def test_models_are_weighed_on_any_board(run, rows, mines, sentence):
    printed = run(2, POSITION_CELLS, text="\n".join(rows), mines=mines)[1]
    assert f"Layouts: {len(all_layouts(position_of(rows, mines)))}\n" in printed
    assert sentence in printed


def test_too_many_models_are_not_listed(run):
    assert "too many models" in run(2, POSITION_CELLS, text="\n".join(["?" * 15, "?4?" * 5, "?" * 15]), mines=20)[1]


@pytest.mark.parametrize(
    ("text", "mines", "topology", "sentence"),
    [
        ("? 1 ? _\n ? ? 2 ?\n_ 1 ? ?", None, "hex", "Layouts: 6\nWith a mine on (0, 0): 2\n"),  # the manual's
        (HEX, None, "hex", "<Explanation>"),
        ("1?", 1, "square", "Layouts: 1\nWith a mine on (0, 1): 1\n"),
        ("1???\n????\n????", 2, "torus", "Layouts: 24\nWith a mine on (0, 1): 3\n"),
        ("??\n??", None, "square", "Layouts: 16\nWith a mine on (0, 0): 8\n"),
        ("00", 0, "square", "settle no cell"),
        (EXPERT, None, "square", "<Explanation>"),
    ],
    ids=["manual", "no total", "settled", "torus", "no clue", "no cell", "expert"],
)
def test_any_puzzle_is_counted(run, text, mines, topology, sentence):
    assert sentence in run(2, PUZZLE_CELLS, puzzle_text=text, puzzle_mines=mines, topology=topology)[1]


@pytest.mark.parametrize(
    ("rules", "strategy", "is_lost"),
    [
        (Rules(width=5, height=5, mines=0), "safest", False),
        (Rules.beginner("any"), "random", True),
        (Rules(width=8, height=6, mines=12, first_click="opening"), "single-clue", True),
    ],
    ids=str,
)
def test_losses_under_other_rules(run, rules, strategy, is_lost):
    names, printed = run(4, rules=rules, strategy=strategy)
    assert ("No game was lost" not in printed) == any("fatal" in title for title in titles()) == is_lost
    assert all(f"{loss}: {games} lost" in printed for loss, games in names["results"].losses.items() if games)


@pytest.mark.parametrize(
    ("cells", "header", "sentence", "shown"),
    [
        ([(2, 0), (0, 1), (0, 3)], "", "This game took no risk", None),
        ([(2, 0)], "", "no guess whose cost can be told", None),
        ([(2, 0), (0, 2)], "", "Move 2 missed this", "needless guess (0, 2), 100% risk, fatal"),
        ([(0, 0)], "", "No guess was shown to be needless", "forced guess (0, 0), 16.7% risk, fatal"),
        ([(1, 1), (0, 1)], "Mode: Lucky", "do not apply", None),
    ],
)
def test_a_review_of_any_game(run, tmp_path, cells, header, sentence, shown):
    path = tmp_path / "mine.rawvf"
    path.write_bytes(rawvf(Minefield.parse("*.*.\n....\n...."), script(*(("open", *cell) for cell in cells)), header))
    assert sentence in run(5, path=path)[1]
    moves = [" ".join(title.split()) for title in titles() if title.startswith("Move")]
    assert [shown in title for title in moves] == [True] * bool(shown)
