"""A text with several readings: the rules of the game judge them, or the refusal says what settles it."""

import io
import re
import textwrap

import numpy as np
import pytest
from reference import position_of

from msolve import Constraints, FormatError, Minefield, Position
from msolve.formats import links

pytestmark = [pytest.mark.quick, pytest.mark.filterwarnings("error")]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("1 2\n0 0\n? ?", ["00", "??"]),
        ("1 2\n? ?\n? ?", ["??", "??"]),
        ("1 0 1 ?\n2 0 1 ?", ["01?", "01?"]),
        ("1 ? ?\n2 ? 1\n3 ? ?", ["??", "?1", "??"]),
        ("3 3 2\n? ? ?\n? 1 ?\n? ? ?", ["???", "?1?", "???"]),
        ("Game 345\n?1?\n???", ["?1?", "???"]),
        ("8 8\n? ?", ["88", "??"]),  # the only reading, though no layout fits it
    ],
)
def test_the_one_possible_reading_is_taken(text, rows):
    assert Position.parse(text, 2) == position_of(rows, 2)


@pytest.mark.parametrize(
    ("text", "rows", "cause"),
    [
        ("?1\n??\n\n1?\n??", ["?1", "??", "1?", "??"], "gap above line 4 may part two boards"),
        ("0,1,?\n0,1,?\n,,\n0,1,?\n0,1,?", ["01?"] * 4, "gap above line 4"),
        ("? 1 0   0 1 ?", ["?1001?"], "gap in line 1 may part two boards"),
        ("0 1 ?  ? 1 0\n0 1 ?  ? 1 0", ["01??10"] * 2, "gap in line 1"),
        ("a b c\n1 2 1\n? ? ?", ["121", "???"], "could be labels, or hidden cells"),
        ("2 2\n? ?\n? ?", ["22", "??", "??"], "2x3 with cells alone, or 2x2 with line 1 as no row"),
        ("2 2\n? ?\n? ?", ["??", "??"], "could be 2x3"),
        ("Game 11\n??\n1?", ["??", "1?"], "line 1 has 'Game 11', which may be a row"),
    ],
)
def test_a_doubt_is_refused_until_the_size_is_stated(text, rows, cause):
    width, height = len(rows[0]), len(rows)
    with pytest.raises(FormatError, match=f"{cause}.*{re.escape(f'size=({width}, {height}) (--size')}"):
        Position.parse(text, 2)
    assert Position.parse(text, 2, size=(width, height)) == position_of(rows, 2)


@pytest.mark.parametrize(
    ("text", "options", "rows"),
    [
        (" |1|?|?\n |1|?|?", {}, ["01??", "01??"]),
        ("01 1\n01\n01", {"hidden": " "}, ["01?1", "01??", "01??"]),
    ],
)
def test_blank_cells_at_an_edge_are_not_lost(text, options, rows):
    with pytest.raises(FormatError, match="size="):
        Position.parse(text, 1, **options)
    assert Position.parse(text, 1, **options, size=(4, len(rows))) == position_of(rows, 1)


@pytest.mark.parametrize(
    "text", ["?|?|1| \n?|?|1| ", "+----+\n|??1 |\n|??1 |\n+----+", " │A B C D\n─┼───────\n1│? ? 1  \n2│? ? 1  "]
)
def test_named_blanks_before_a_frame_or_an_even_end_are_cells(text):
    assert Position.parse(text, 1, zero=" ") == position_of(["??10", "??10"], 1)


def test_a_wrong_size_is_refused():
    with pytest.raises(FormatError, match=r"size= .* gives a height of 3, but the grid is 2 wide and 2 high"):
        Position.parse("?1\n??", 1, size=(2, 3))


def rows_of(problem):
    return str(problem.puzzle.position).split()


def test_the_topology_judges():
    text = "3 3 3\n? ? ?\n? ? ?\n? ? ?"
    assert Constraints.parse(text).mines == 3
    with pytest.raises(FormatError, match="3x4 with cells alone, or 3x3"):
        Constraints.parse(text, topology="torus")
    assert rows_of(Constraints.read(io.StringIO(text), topology="torus", size=(3, 4))) == ["333", *["???"] * 3]
    assert rows_of(Constraints.parse("0 ? ?\n 1 ? ?", topology="hex")) == ["0??", "1??"]


def test_what_was_written_reads_back_though_no_layout_fits(tmp_path):
    rng = np.random.default_rng(24)
    boards = [["01234", "?????", "?????"], ["0??", "1??", "2??"], ["22", "??", "??"], ["2", "?", "?"], ["01", "01"]]
    boards += [["".join(rng.choice([*"0123?"], width)) for _ in range(rng.integers(1, 4))] for width in [1, 2, 3] * 40]
    for rows in boards:
        position = position_of(rows, 0)
        copied = f"Mines: 0\n{position}"  # by the Board
        for text in (copied, f"```\n{copied}\n```", textwrap.indent(f"\n{copied}\n", "    ") + "  "):
            assert Position.parse(text) == position
        for suffix in ("txt", "csv", "tsv", "mine"):
            position.write(path := tmp_path / f"board.{suffix}")
            assert Position.read(path) == position, path.read_text()


def test_many_links_are_refused_without_decoding_them(monkeypatch):
    rng = np.random.default_rng(0)
    text = "\n".join(Minefield(rng.random((9, 9)) < 0.2).to_link() for _ in range(1000))
    monkeypatch.setattr(links, "_read_llamasweeper", None)
    with pytest.raises(FormatError, match="different boards"):
        Minefield.parse(text)
