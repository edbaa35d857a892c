"""Boards as people paste them: read as they are meant, or refused with the cause."""

import io
import json
import random
import re
from collections import Counter
from functools import partial

import numpy as np
import pytest
from dressing import dressed, random_board, spelled
from reference import ROOT, position_of

from msolve import FormatError, Minefield, MsolveError, Position

pytestmark = [pytest.mark.quick, pytest.mark.filterwarnings("error")]

ROWS = ["01??", "12??", "????"]
BOARD = position_of(ROWS, 3)
CODES = BOARD.clues.tolist()
FLOATS = repr(BOARD.clues * 1.0).removeprefix("array(")[:-1]
FIELD = Minefield([[0, 0, 0, 1], [0, 0, 0, 0], [1, 0, 0, 0]])


@pytest.mark.parametrize(
    "text",
    [
        f"tensor({FLOATS}, device='cuda:0', grad_fn=<AddBackward0>)",
        f"Out[3]:\nArray({FLOATS}, dtype=float32)\nIs (0, 2) safe?",
        f"<tf.Tensor: shape=(3, 4), dtype=float32, numpy=\narray({FLOATS}, dtype=float32)>",
        repr(BOARD.clues[None, :, :, None]),
        repr(list(BOARD.clues)),
        repr([list(row) for row in BOARD.clues]),
        str(np.array(ROWS)),
        str(np.array([list(row) for row in ROWS])),
        repr(tuple(map(tuple, CODES))),
        json.dumps({"width": 4, "board": CODES, "mines": 3}),
        json.dumps({"mines": 3, "rows": ROWS}, indent=2),
        json.dumps(["0\u20e31\u20e3❓❓", "12??", "????"]),
        "[[0,1,null,null],[1,2,null,null],[null,null,null,null]]",
        "int b[3][4] = {\n  {0, 1, -1, -1},  // top row\n  {1, 2, -1, -1},\n  {-1, -1, -1, -1},\n};",
        "let b = vec![vec![0, 1, 9, 9], vec![1, 2, 9, 9], vec![9, 9, 9, 9]];",
        'rows = [\n    "0 1 ? ?",  # top row\n    "1 2 ? ?",\n    "? ? ? ?",\n]',
        '"01??",\n"12??",\n"????",',
        'board = """\n01??\n12??\n????\n"""',
        "You wrote:\n> 01??\n> 12??\n> ????\nThat is a guess.",
        "╔════╗\n║01??║\n║12??║\n║????║\n╚════╝",
        "+---------+\n| 0 1 ? ? |\n| 1 2 ? ? |\n| ? ? ? ? |\n+---------+",
        "|   | 1 | ? | ? |\n+---+---+---+---+\n| 1 | 2 | ? | ? |\n+---+---+---+---+\n| ? | ? | ? | ? |",
        "| | | | |\n|-|-|-|-|\n|0|1|?|?|\n|1|2|?|?|\n|?|?|?|?|",
        "| 0 | 1 | ? | ? |\n|:-:|:-:|:-:|:-:|\n| 1 | 2 | ? | ? |\n| ? | ? | ? | ? |",
        "|   | a | b | c | d |\n|--:|---|---|---|---|\n| 1 | 0 | 1 | ? | ? |\n| 2 | 1 | 2 | ? | ? |\n|3|?|?|?|?|",
        "    A   B   C   D\n1 | 0 | 1 | ? | ? |\n2 | 1 | 2 | ? | ? |\n3 | ? | ? | ? | ? |",
        "  | 1 2 3 4\n--+--------\n1 | 0 1 ? ?\n2 | 1 2 ? ?\n3 | ? ? ? ?",
        "  ABCD\n1 01??\n2 12??\n3 ????",
        "Row 0: 0 1 ? ?\nRow 1: 1 2 ? ?\nRow 2: ? ? ? ?",
        "3 0 1 ? ?\n2 1 2 ? ?\n1 ? ? ? ?\n  a b c d",
        "y\\x 7 8 9 10\na 0 1 ? ?\nb 1 2 ? ?\nc ? ? ? ?",
        "A B C D\n0 1 ? ?\n1 2 ? ?\n? ? ? ?",
        *(f"{first}\n01??\n12??\n????" for first in ("3", "4 3", "3 4", "3x4", "3 4 3", "4x3/3", "4x3, 3 mines")),
        "0\ufe0f\u20e31\ufe0f\u20e3⬜⬜\n1\ufe0f\u20e32\ufe0f\u20e3⬜⬜\n⬜⬜⬜⬜",
        "🟦:one::question::question:\n:one::two:❓❓\n❓❓❓❓",
        "Width: 4\nHeight: 3\nBoard:\n01??\n12??\n????",
        "|   | A | B | C | D |\n|---|---|---|---|---|\n| **1** | 0 | 1 | [?](a) | ? |\n| **2** |1|2|?|?|\n|3|?|?|?|?|",
        "\\begin{matrix}\n0 & 1 & x & x \\\\ \\hline\n1 & 2 & x & x \\\\\nx & x & x & x\n\\end{matrix}",
        "> m\n     [,1] [,2] [,3] [,4]\n[1,]    0    1    9    9\n[2,]    1    2    9    9\n[3,]    9    9    9    9",
        "board = [0, 1, 9, 9;\n         1, 2, 9, 9;\n         9, 9, 9, 9]",
        ";1;2;3;4;Remark\n1;0;1;?;?;first click\n2;1;2;?;?;\n3;?;?;?;?;still closed",
        ",A,B,C,D\n1.0,0,1,?,?\n2.0,1,2,?,?\n3.0,?,?,?,?",
        "0 1 2 3 4\n1 0 1 ? ?\n2 1 2 ? ?\n3 ? ? ? ?",
        "`0',`1',`2',`3',`4'\n`1',`0',`1',`?',`?'\n`2',`1',`2',`?',`?'\n`3',`?',`?',`?',`?'",
        "     [,1] [,2] [,3] [,4]\n[1,]    0    1   NA   NA\n[2,]    1    2   NA   NA\n[3,]   NA   NA   NA   NA",
        "   0  1  2  3\n0 [0][1][#][#]\n1 [1][2][#][#]\n2 [#][#][#][#]",
        "board:\n  - [0, 1, -1, -1]\n  - [1, 2, -1, -1]\n  - [-1, -1, -1, -1]",
        "||Col 1|Col 2|Col 3|Col 4|\n|-|-|-|-|-|\n|Row 1|`0`|1|\\#|#|\n|Row 2|__1__|2|#|#|\n|Row 3|#|#|#|#|",
        "01??\n12??\n????\n\nAnswer as in:\n[[0, 1], [2, 3]]",
        "01**\n12**\n****",
        "From https://example.org/games/12\nflags: [[0, 2]]\n\n01??\n12??\n????",
    ],
    ids=lambda text: ascii(text[:16]),
)
def test_decorations(text):
    assert Position.parse(text, 3) == BOARD


def test_wrapped_and_pretty_printed_arrays_of_any_size():
    expert = Position.read(ROOT / "data/examples/expert.txt")
    for text in (repr(expert.clues), str(expert.clues * 1.0), json.dumps(expert.clues.tolist(), indent=1)):
        assert Position.parse(text, 99) == expert
    long = np.tile(expert.clues, 17)  # on one line, or a cell a line, it is past the limits of a grid's lines
    for indent in (None, 1):
        assert Position.parse(json.dumps(long.tolist(), indent=indent), 99) == Position(long, 99)


@pytest.mark.parametrize("first", ["3", "3 4 3", "4x3/3", "3 mines", "Game 7\n4x3, 3 mines", '{"mines": 3, "board":'])
def test_the_total_on_the_first_line(first):
    assert Position.parse(f"{first}\n{CODES}") == BOARD


def test_a_first_row_is_not_taken_for_the_size():
    assert Position.parse("2, 3, 9\n9, 9, 9\n9, 9, 9", 3) == position_of(["23?", "???", "???"], 3)
    assert Position.parse("2x3\nxxx\nxxx", 3) == position_of(["2?3", "???", "???"], 3)
    assert Position.parse("3x3\n?1?\n???\n???", 3) == position_of(["?1?", "???", "???"], 3)


def test_a_first_line_above_a_minefield():
    for first in ("3 4", "4 3 2", "2", "3"):
        assert Minefield.parse(f"{first}\n{FIELD}") == FIELD
    with pytest.raises(FormatError, match="line 1, '5', is not a row, the size or the total of the 4x3 grid with 2"):
        Minefield.parse(f"5\n{FIELD}")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Board: x x x\n       x x x\n       1 2 x", "line 1 has 'Board: x x x', which may be a row"),
        ("x x\nx 1\nlast: x x", "line 3 has"),
        ("? ? ?\n1 1 1\n0 0 0 <- here", "line 3 has"),
        ("A ? ? ?\nB 1 2 ?\nC 1 ? ? <- here", "line 3 has"),
        ("? ? ?\n1 2 ?\nlast: ???", "line 3 has"),
        ("1 1\nxxx1", "line 1, '1 1', is not a row"),
        ("? ? ?\n1 2 ?\n???", "line 3 has a width of 1"),
        ("1 ? ?\n? 2 ?\np q ?", r"'p' \(line 3"),
        ("1221\n????\npqrs", r"'p' \(line 3"),
        ("1????\n1?ab???\n", "line . has a width"),
        ("----\n1221\n0000", r"'-' \(line 1"),
        ("? 1   1 ?\n? 2   1 ?", "line 1 has spaces where there could be cells"),
        ("  1 ?\n? 1  ", "line 1 has spaces"),
        ("?1?\n   \n?1?", "line 2 has spaces"),
        ("#1  \n#21 ", "width of.*if spaces stand for cells"),
        ("│ 1?│\n│ 2?│", "more spaces on one side"),
        ('[" 1?", " 2?"]', "has spaces"),
        ("#####\n#?1?#\n#???#\n#####", "only on the border"),
        ("* 0 1 ?\n* 0 1 ?\n* 0 1 ?", "only on the border"),
        ("[[1, -1], [1]]", "list 2 in line 1 has a width of 1"),
        ("[[1, -1],\n [1, -1]]\n[1, -1]", "line 3 has .* outside the brackets"),
        ("[[1, -1]] * 3", "repeats a list"),
        ("[[1 -1\n  -1 -1]\n [1 -1\n  -1 -1]", "brackets in line 1 do not pair up"),
        (repr(np.zeros((2, 2, 2), int)), r"shape \(2, 2, 2\)"),
        (repr(np.zeros((40, 40), int)), "left out in print"),
        ("5 5\n?1?\n???", "line 1, '5 5', is not a row, the size or the total of the 3x2 grid"),
        ("⬜⬛\n1\u20e31\u20e3", "could each be zero or hidden"),
        ("⬜1\u20e3🚩\n⬜1\u20e31\u20e3", "could be zero in a solved minefield"),
        ("1\u20e3💣\n1\u20e31\u20e3", "holds a minefield"),
        ("||1||||?||\n||1||||?||", "empty rows or columns at the edge"),
        (",A,B,C\n1,0,1,\n2,1,?,", "an empty cell .* is ambiguous"),
        ("19\n19", "unknown symbol '9'"),
        ("1·?\n1·?".encode("cp1252"), r"\(line 1, column 2\).*save the file as UTF-8"),
        ("1 2 1\n· · ·".encode("cp1252"), r"\(line 2, column 1\).*save the file as UTF-8"),
        ("121\n111\n■■■".encode("gbk"), "line 3"),
    ],
    ids=lambda value: ascii(value[:16]),
)
def test_what_may_be_a_cell_is_never_dropped(text, message):
    with pytest.raises(FormatError, match=message):
        Position.parse(text, 3)


def test_a_row_with_a_remark_is_never_skipped_in_silence():
    rng = random.Random(15)
    for _ in range(300):
        board, separator = random_board(rng), rng.choice([" ", ",", " | "])
        rows, options = spelled(board, rng)
        lines, edge = [separator.join(row) for row in rows], rng.choice([0, -1])
        lines[edge] = rng.choice(["Board: {}", "b={}", "top {}", "{} <- here", "{} (edge)"]).format(lines[edge])
        with pytest.raises(FormatError):
            type(board).parse("\n".join(lines), **options)


@pytest.mark.parametrize("code", ["{}.T", "{}[:-1]", "{} - 1", "np.flipud({})", "{}.astype(int).reshape(4, 3)"])
def test_code_that_would_change_an_array_is_refused(code):
    array = f"np.array({CODES}, dtype=int)"
    assert Position.parse(f"x = {array}.astype(np.int8)[None].copy()  # - 1 is hidden", 3) == BOARD
    with pytest.raises(FormatError, match="code is not run"):
        Position.parse(code.format(array), 3)


@pytest.mark.parametrize("text", ["01??\n12??\n??? etc", "? 1 ? ?\n1 2 ? ?\n? ? ? (and so on)"])
def test_a_short_row_with_a_remark_is_not_skipped_in_silence(text):
    with pytest.raises(FormatError, match=r"line 3 has .*, which may be a row"):
        Position.parse(text, 3)


@pytest.mark.parametrize("line", ["\t{}", "{}\t", "\t\t{}\t"])
def test_margins_beside_cells_that_are_spelled_as_missing(line):
    assert Position.parse("\n".join(line.format("\t".join(row).replace("?", "NaN")) for row in ROWS), 3) == BOARD


@pytest.mark.parametrize("rule", ["-", " - ", "--", ":-:", ":-"])
@pytest.mark.parametrize("header", ["| |A|B|C|D|", "||A|B|C|D|", "|#|1|2|3|4|"])
def test_a_markdown_rule_may_be_short(header, rule):
    rows = ["1???", "?2??", "????"]
    lines = [header, f"|{rule}" * 5 + "|", *(f"|{number}|{'|'.join(row)}|" for number, row in enumerate(rows, 1))]
    assert Position.parse("\n".join(lines), 3) == position_of(rows, 3)


def test_a_short_markdown_rule_without_labels():
    for text in ("|||||\n|-|-|-|-|\n|1|?|?|?|\n|?|2|?|?|", "|1|?|?|?|\n|-|-|-|-|\n|?|2|?|?|"):
        assert Position.parse(text, 3) == position_of(["1???", "?2??"], 3)
    with pytest.raises(FormatError, match="the dashes in line 2 could be cells or a rule"):
        Position.parse("|A|B|C|\n|-|-|-|\n|1|-|-|", 1, hidden="-")
    with pytest.raises(FormatError, match="unknown symbol '-'"):
        Position.parse("|1|1|1|\n|-|-|-|\n|1|1|1|\n|?|?|?|", 1)


def test_a_lone_number_above_a_square_board_is_the_size_or_the_total():
    with pytest.raises(FormatError, match="line 1 could be the size or the total"):
        Position.parse("3\n?1?\n???\n???")
    assert Position.parse("3\n?1?\n???\n???", 2) == position_of(["?1?", "???", "???"], 2)


def test_spaces_in_a_minefield():
    with pytest.raises(FormatError, match="line 1 has spaces"):
        Minefield.parse("   \n * \n   ")
    with pytest.raises(FormatError, match="without its spaces the board is all mines"):
        Minefield.parse("\n  *\n")


def test_zero_names_a_symbol_or_a_code():
    assert Position.parse("B1EE\n12EE\nEEEE", 3, zero="b", hidden="E") == BOARD
    codes = np.select([BOARD.hidden, BOARD.clues == 0], [0, -1], BOARD.clues)
    assert Position.from_array(codes, 3, zero=-1, hidden=0) == BOARD
    assert Position.read(io.StringIO(str(codes)), 3, zero=-1, hidden=0) == BOARD
    assert Position.parse("_1..\n12..\n....", 3, zero="_") == BOARD
    assert Position.parse(" 1??\n12??\n????", 3, zero=" ") == BOARD
    assert Position.parse("  1 ? ?\n1 2 ? ?\n? ? ? ?", 3, zero=" ") == BOARD
    with pytest.raises(FormatError, match="both as hidden and as zero"):
        Position.parse("??", 1, hidden="a", zero="a")


@pytest.mark.parametrize(
    ("text", "symbol"), [("B1??\n12??\n????", "B"), ("0.1?\n0.1?", "."), ("-1 1 ?\n-1 1 ?", "-1"), ("0⬜1?", "⬜")]
)
def test_a_symbol_that_may_be_zero_is_offered_that_option(text, symbol):
    with pytest.raises(FormatError, match=f"--zero '?{re.escape(symbol)}"):
        Position.parse(text, 1)
    assert Position.parse(text, 1, zero=symbol) == Position.parse(text.replace(symbol, "0"), 1)


@pytest.mark.parametrize(
    "text",
    [
        "[1][?]\n[1][?]",
        "01? 01?\n01? 01?",
        "B 1 ?\nC 1 ?",
        ",a,b\n1,?,?\n,?,?",
        "- 0 1 ?\n- 0 1 ?\n- 0 1 ?",
        "1 ?; 1 ?",
        "1?\n1;",
    ],
)
def test_no_option_is_offered_for_what_is_no_cell(text):
    with pytest.raises(FormatError, match="line") as refusal:
        Position.parse(text, 1)
    assert "--" not in str(refusal.value)


def test_spare_axes():
    for array in (BOARD.clues[None], BOARD.clues[:, :, None], BOARD.clues[None, None], BOARD.clues[None, :, :, None]):
        assert Position.from_array(array, 3) == Position.from_array(array.tolist(), 3) == BOARD
    assert Minefield.from_array(FIELD.mask[None]) == FIELD
    assert Position.from_array(np.array([[[1, -1]]]), 1) == position_of(["1?"], 1)


def test_rawvf_without_a_heading_for_its_events():
    head, events = "Width: 4\nHeight: 3\nMines: 2\nBoard:\n", "0.000 start\n" + "0.10 lc (8 8)\nnumber1 1 1\n" * 900
    assert Minefield.parse(f"{head}000*\n0000\n*000\n{events}") == FIELD
    with pytest.raises(FormatError, match="height of 3"):
        Minefield.parse(f"{head}000*\n*000\n{events}")


@pytest.mark.parametrize(
    "text",
    [str([[0] * 513]), str([[0, 1]] * 600), str(["??"] * 600), "[" * 10**5, "[[" + "0 " * 10**5 + "]]"],
    ids=range(5),
)
def test_too_large_a_literal(text):
    with pytest.raises(FormatError, match="limit"):
        Position.parse(text, 1)


def test_a_literal_is_not_run(tmp_path):
    with pytest.raises(FormatError):
        Position.parse(f"[[open({str(tmp_path / 'made')!r}, 'w'), 1], [1, -1]]", 1)
    assert not list(tmp_path.iterdir())


def test_a_list_nested_5000_deep():
    nested = 1
    for _ in range(5000):
        nested = [nested]
    calls = [partial(Position.from_array, nested, 1), partial(Minefield.from_array, nested)]
    calls += [partial(Position.parse, "?1", **{"mines": 1, name: nested}) for name in ("mines", "hidden", "size")]
    for call in (*calls, partial(Position.parse, "[" * 5000 + "]" * 5000, 1)):
        with pytest.raises(MsolveError):
            call()


def test_a_dressed_board_reads_as_itself_or_is_refused():
    rng, seen = random.Random(14), Counter()
    for _ in range(1000):
        board = random_board(rng)
        text, options = dressed(board, rng)
        try:
            read = type(board).parse(text, **options)
        except FormatError as error:
            seen["refused"] += 1
            if "size=(" not in str(error):
                continue
            read = type(board).parse(text, **options, size=(board.width, board.height))
        assert read == board, text
    assert seen["refused"] < 40
