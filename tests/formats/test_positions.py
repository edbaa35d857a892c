import io

import numpy as np
import pandas as pd
import pytest
from reference import ROOT, position_of, reference_cases, small_position

from msolve import FormatError, InconsistentPosition, Minefield, MsolveError, Position

pytestmark = [pytest.mark.quick, pytest.mark.filterwarnings("error")]

ROWS = ["001???", "012???", "01????", "012?1?"]
BOARD = position_of(ROWS, 4)
FLAGGED = Position(BOARD.clues, 4, [(2, 2)])


def grid(separator="", rows=ROWS, **spellings):
    names = {"hidden": "?", "zero": "0", "one": "1", "flag": "F"}
    spelled = {names[name]: spelling for name, spelling in spellings.items()}
    return "".join(separator.join(spelled.get(cell, cell) for cell in row) + "\n" for row in rows)


def each_line(text, before="", after=""):
    return "".join(f"{before}{line}{after}\n" for line in text.splitlines())


def flagged_grid(separator="", **spellings):
    return grid(separator, str(FLAGGED).split(), **spellings)


SPELLINGS = [
    *(grid(separator, hidden=hidden) for separator in ("", " ", "\t", ",", ";", ", ", "  ") for hidden in "?HhxX#"),
    *(grid(separator, hidden=code) for separator in " \t,;" for code in ("-1", "-2", "9", "10", "11")),
    *(grid(separator, **{kind: "."}) for separator in ("", " ", ",") for kind in ("zero", "hidden")),
    grid(",", hidden="-1.0", one="1.0", zero="0.0"),
    grid(";", hidden="-1,0", one="1,0"),
    grid(" ", hidden="\u22121", one="1."),
    grid(",", hidden='"?"', one='"1"', zero='"0"'),
    grid(" ", hidden="NaN"),
    grid("\xa0"),
    grid(hidden="\uff1f", one="\uff11"),
]
DAMAGE = {
    "none": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "no last line end": str.rstrip,
    "bom": lambda text: text.encode("utf-8-sig"),
    "bom left in text": lambda text: "\ufeff" + text,
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-32": lambda text: text.encode("utf-32"),
    "indented": lambda text: each_line(text, "    "),
    "indented by tabs": lambda text: each_line(text, "\t"),
    "trailing spaces": lambda text: each_line(text, "\xa0", " \xa0 "),
    "trailing tab": lambda text: each_line(text, "", "\t"),
    "blank lines": lambda text: "\n \n" + text.replace("\n", "\n\n") + "\t\n",
    "fence": lambda text: f"What now?\n```text\n{text}```\nThanks!",
    "colour": lambda text: each_line(text, "\x1b[1;32m", "\x1b[0m"),
}
TITLES = ["Expert", "My game", "Game 1", "Board:", "# Move 12", "6x4, 4 mines", "Mines: 4", "sep=;", "第三局", "Help!"]
TITLES += ["Level 1\n=======", "# Exported: 2031-05-17 10:22", "Position,,,,,", "2031-05-17", "Seed 1234567890", "6x4"]


@pytest.mark.parametrize("damage", DAMAGE)
def test_every_spelling_gives_the_same_position(damage):
    for text in SPELLINGS:
        assert Position.parse(DAMAGE[damage](text), mines=4) == BOARD, text


@pytest.mark.parametrize("title", TITLES)
def test_a_title_is_skipped(title):
    for text in SPELLINGS:
        assert Position.parse(f"{title}\n{text}", mines=4) == BOARD, text


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le", "utf-16-be", "mac-roman", "utf-8"])
def test_encodings_without_a_mark(encoding):
    assert Position.parse(("Partie gagnée\n" + grid(" ")).encode(encoding), mines=4) == BOARD


@pytest.mark.parametrize(
    ("title", "encoding"), [("Игра 12", "cp1251"), ("第3局", "gbk"), ("Größe", "cp850"), ("Ход 12", "cp1251")]
)
def test_a_title_in_an_old_code_page(title, encoding):
    assert Position.parse(f"{title}\n{grid()}{title}".encode(encoding), mines=4) == BOARD


def test_a_number_in_such_a_title_is_no_row_and_a_header_may_have_a_times_sign():
    board = Position.parse("?1?\n???", mines=2)
    assert Position.parse("Ход 123\n?1?\n???".encode("cp1251"), mines=2) == board
    assert Position.parse("3\xd72\xd72\nH1H\nHHH".encode("cp1252")) == board
    assert Position.parse("Что делать?\n?1?\n???".encode("cp1251"), mines=2) == board
    with pytest.raises(FormatError, match="line 1"):
        Position.parse("■1??????\n????????".encode("gbk"), mines=2)


def test_bytes_of_an_old_code_page_are_never_cells():
    for text, hidden in ((grid("\xa0"), None), ("1·1\n1·1", "·")):
        with pytest.raises(FormatError, match="save the file as UTF-8"):
            Position.parse(text.encode("cp1252"), mines=1, hidden=hidden)


@pytest.mark.parametrize("flag", "Ff*")
def test_flags(flag):
    assert Position.parse(flagged_grid(flag=flag), mines=4) == FLAGGED
    assert Position.parse(flagged_grid(flag=flag, hidden="."), mines=4) == FLAGGED


def test_named_symbols_and_codes():
    assert Position.parse(flagged_grid(hidden="U", flag="p"), mines=4, hidden="u", flag="P") == FLAGGED
    assert Position.parse(grid(hidden="-"), mines=4, hidden="-") == BOARD
    assert Position.parse(grid(hidden="⬜"), mines=4, hidden="⬜") == BOARD
    codes = flagged_grid(",", hidden="11", flag="9")
    for options in ({"hidden": 11, "flag": 9}, {"flag": "9"}, {"hidden": np.int8(11), "flag": [9.0, 10]}):
        assert Position.parse(codes, mines=4, **options) == FLAGGED
    assert Position.parse(codes, mines=4, hidden=(9, 11)) == BOARD


@pytest.mark.parametrize(("separator", "blank"), [("", "."), (",", "")])
def test_an_ambiguous_blank_is_settled_by_the_option_that_the_message_names(separator, blank):
    text = grid(separator, ["0.1?", "011?"]).replace(".", blank)
    with pytest.raises(FormatError, match=r"line 1, column 2\) is ambiguous.*--hidden"):
        Position.parse(text, mines=1)
    for hidden in (blank, "."):
        assert Position.parse(text, mines=1, hidden=hidden) == position_of(["0?1?", "011?"], 1)
    assert Position.parse(text, mines=1, hidden="?") == position_of(["001?", "011?"], 1)


@pytest.mark.parametrize("separator", ",;\t")
def test_empty_spreadsheet_cells(separator):
    assert Position.parse(grid(separator, ["1?1", "???", "?11"], hidden=""), mines=1).hidden.sum() == 5
    assert Position.parse(grid(separator, ["01?", "11?"], zero=""), mines=1) == position_of(["01?", "11?"], 1)
    for rows in (["????", "?1??", "????"], ["1??", "???"]):
        with pytest.raises(FormatError, match="empty rows or columns at the edge"):
            Position.parse(grid(separator, rows, hidden=""), mines=1)
        assert Position.parse(grid(separator, rows, hidden=""), mines=1, hidden="") == position_of(rows, 1)
    for text in (grid(separator, zero=""), each_line(grid(separator, zero=""), after=separator)):
        with pytest.raises(FormatError, match="empty rows or columns at the edge"):
            Position.parse(text, mines=4)
    assert Position.parse(grid(separator, zero=""), mines=4, size=(6, 4)) == BOARD


def test_spreadsheet_padding():
    text = f"Game,,,,,,\n,,,,,,\n{each_line(grid(','), after=',')},,,,,,\n"
    assert Position.parse(text, mines=4) == BOARD
    with pytest.raises(FormatError, match=r"size=\(3, 2\)"):  # without a 0 in the grid, they may be zeros
        Position.parse("1,?,?,\n?,?,?,\n,,,", mines=1)


@pytest.mark.parametrize("hidden", ["?", -1, 10, np.nan])
def test_what_pandas_and_numpy_write(hidden):
    for position in (BOARD, reference_cases("play")[0][0], reference_cases("play")[-1][0]):
        frame = pd.DataFrame([[hidden if clue < 0 else clue for clue in row] for row in position.clues.tolist()])
        named = frame.rename_axis("row")
        texts = [frame.to_csv(), frame.to_csv(sep="\t"), frame.to_csv(quoting=1), frame.to_string(), named.to_csv()]
        texts += [frame.to_string(show_dimensions=True), frame.rename(columns=lambda c: c + 1).to_csv()]
        texts += [f"Game{',' * position.width}\n{',' * position.width}\n{frame.to_csv()}"]
        if hidden is not np.nan:
            texts += [frame.to_csv(index=False), frame.add_prefix("col").to_csv(index=False)]
            texts += [frame.to_string(index=False), each_line(frame.to_csv(), after=",")]
        if hidden != "?":
            np.savetxt(file := io.StringIO(), frame)
            with np.printoptions(linewidth=1000):
                texts += [file.getvalue(), str(frame.to_numpy()), repr(frame.to_numpy())]
        for text in texts:
            assert Position.parse(text, mines=position.mines) == position, text
        for array in (frame, frame.to_numpy(), frame.to_numpy().tolist(), pd.read_csv(io.StringIO(frame.to_csv()))):
            assert Position.from_array(array, mines=position.mines) == position


def test_few_labels_on_one_side():
    assert Position.parse(pd.DataFrame(BOARD.clues).to_csv(header=False), mines=4) == BOARD
    assert Position.parse("0,1,2\n?,1,?", mines=1) == position_of(["?1?"], 1)
    assert Position.parse(",0\n0,1\n1,", mines=1) == position_of(["1", "?"], 1)


def test_arrays():
    masked = np.ma.masked_less(BOARD.clues, 0)
    nullable = pd.DataFrame(masked.astype(float).filled(np.nan)).astype("Int64")
    unsigned = BOARD.clues.astype(np.uint8)
    for array in (ROWS, np.array(ROWS), [list(row) for row in ROWS], masked, nullable, unsigned):
        assert Position.from_array(array, mines=4) == BOARD
    toollib = np.where(BOARD.hidden, 10, BOARD.clues)
    toollib[2, 2] = 11
    assert Position.from_array(toollib, mines=4, hidden=10, flag=11) == FLAGGED
    with pytest.raises(FormatError, match=r"'10' \(row 0, column 3\), '11' \(row 2, column 2\).*hidden= and flag="):
        Position.from_array(toollib, mines=4)


@pytest.mark.parametrize(
    ("array", "message"),
    [
        ([[1, -1], [1]], "row 1 has a width of 1"),
        ([1, 2], "row 0 is a single int"),
        (np.zeros((2, 2, 2)), r"shape \(2, 2, 2\)"),
        (np.zeros((1, 3, 1)), r"shape \(1, 3, 1\)"),
        ([[[1], [1]], [[1], [1, 1]]], "differ in length"),
        ([], "no board"),
        ("1?", "not str"),
        (np.ones((2, 2), bool), "is a Minefield"),
        ([[1.5, -1]], r"'1.5' \(row 0, column 0\)"),
        ([[10**5000]], "thousands of digits"),
        (np.broadcast_to(0, (10**5, 10**5)), "limit is 512"),
        (pd.read_csv(io.StringIO(grid(",", hidden="-1"))), "header=None"),
    ],
)
def test_bad_arrays(array, message):
    with pytest.raises(FormatError, match=message):
        Position.from_array(array, mines=1)


def test_a_mine_file_gives_away_no_mine():
    text = "6x4x4\n001Hh?\n012mHH\n01{}HHH\n012I1H\nMSG: 1 2\n3\n"
    for flag in "FOM":
        assert Position.parse(text.format(flag)) == FLAGGED
    assert Position.parse("Saved game\n```\n" + text.format("I") + "```", mines=4) == BOARD


def test_a_row_that_looks_like_a_header():
    assert Position.parse("1x2x1\nxxxxx", mines=2) == position_of(["1?2?1", "?????"], 2)
    assert Position.parse("1x2x1\n1\nH") == position_of(["1", "?"], 1)


@pytest.mark.parametrize(("width", "height", "mines"), [(8, 8, 10), (9, 9, 10), (16, 16, 40), (30, 16, 99)])
def test_a_standard_total_is_mentioned_and_not_assumed(width, height, mines):
    with pytest.raises(FormatError, match=f"--mines.*the usual one for {width}x{height} is {mines}$"):
        Position.parse(grid(rows=["?" * width] * height))


STATED = ["Total mines: 4", "There are 4 mines on the board.", "num_mines = 4", "mine_count: 4", "**Bombs:** 4"]
STATED += ["Turn 3 | Mines 4 | Flags 0", "Time: 12  Mines: 4", "The grid is 6x4 and contains 4 mines.", "4"]
STATED += ["Flags: 2 Mines: 4", "# of mines: 4", "[Mines: 004]", "Turn 7 - 4 mines - 0 flags", "Total: 4 mines"]


@pytest.mark.parametrize("line", STATED)
def test_the_total_in_its_usual_spellings(line):
    assert Position.parse(f"{line}\n{grid()}") == Position.parse(f"{grid()}{line}") == BOARD


@pytest.mark.parametrize(
    "line",
    [
        "Mines left: 4",
        "Remaining mines: 4",
        "Mines: 1/4",
        "The 2 touches 2 mines.",
        "4 mines, 5 mines",
        "Remaining: 4 mines",
        "Left - 4 mines",
        "If it shows 3, there are 3 mines.",
        "There are 1,004 mines.",
        "4 mines\nleft",
    ],
)
def test_what_is_no_total(line):
    with pytest.raises(FormatError, match="states no mine total"):
        Position.parse(f"{line}\n{grid()}")


def test_the_total():
    assert Position.parse("Mines: 4\n" + grid()) == BOARD
    assert Position.parse("#mines 4\n" + grid(",")) == BOARD
    assert Position.parse("??", mines=0).mines == 0
    with pytest.raises(InconsistentPosition):
        Position.parse("??", mines=-1)
    with pytest.raises(MsolveError, match="whole number"):
        Position.parse("??", mines="1")


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (grid(), {"mines": None}, "states no mine total.*--mines"),
        ("6x4x5\n" + grid(), {}, "total of 5 mines.* is 4"),
        ("Mines: 5\n" + grid(), {}, "total of 5 mines.* is 4"),
        ("Mines: 5\n6x4x4\n" + grid(), {}, "line 2 gives a second value for mines"),
        ("4x6x4\n" + grid(), {}, "header gives a height of 6"),
        ("600x4x4\n" + grid(), {}, "limit is 512"),
        ("Title\n\n1??\n1?\n1??", {}, "line 4 has a width of 2, but line 3 has 3"),
        ("1?\n1??\n1??", {}, "line 1 has a width of 2"),
        ("1,?,?\n1,?,?\n1,?", {}, "line 3 has a width of 2"),
        ("1??\n1 ??\n1??", {}, "line 2 has a width of 4"),
        ("1?Z\n1??", {}, r"'Z' \(line 1, column 3\).*--hidden Z"),
        ("1??\n1ab", {}, r"'a' \(line 2, column 2\)"),
        ("n/a,n/a,n/a\n1,1,1", {}, r"'n/a' \(line 1"),
        ("B1E1B\nB111B\n00000", {}, r"'B' \(line 1"),
        ("1?? <- here\n1??\n1??", {}, "line 1"),
        ("Board: 1 ? ?\n1 ? ?\n1 ? ?", {}, "line 1"),
        ("001???\n012???\n01????  what now", {}, "line 3"),
        ("1??\nsecond game\n1??", {}, "line 2"),
        ("```\n1?\n```\n```\n1?\n```", {}, "second code block"),
        ("19\n11", {}, "'9'"),
        ("1 9\n? 1", {}, "'9'"),
        ("1,9\n11,1", {"hidden": 11}, "'9'.*--flag 9"),
        ("1,9\n11,1", {}, "several codes"),
        ("1,.\n,1", {}, "could each be zero or hidden"),
        ("1?", {"hidden": "a", "flag": "A"}, "both as hidden and as a flag"),
        (repr(pd.DataFrame(np.ones((99, 3), int))), {}, "left out in print"),
        ("", {}, "no grid"),
        ("board.txt", {}, "no grid.*board.txt"),
        (b"PK\x03\x04\x14\0\0\0\x08", {}, "neither text"),
        (grid().encode("utf-16")[:-4], {}, "line 4"),
        (None, {}, "not NoneType"),
        ("board.txt", {}, "use `read` for a file"),
        (b"\x02\x02\0\x01\0\0", {}, "MBF holds a minefield"),
        ("Width: 2\nHeight: 1\nBoard:\n0*\nEvents:", {}, "RAWVF holds a minefield"),
    ],
)
def test_refusals_name_the_cause(text, options, message):
    with pytest.raises(FormatError, match=message):
        Position.parse(text, **{"mines": 4} | options)


def test_one_stray_character_never_changes_the_size():
    for separator in ("", " ", ","):
        text = grid(separator)
        for at in range(len(text)):
            for damaged in (text[:at] + stray + text[at + skip :] for stray in "Zo-!é" for skip in (0, 1)):
                try:
                    assert Position.parse(damaged, mines=4).shape == BOARD.shape, damaged
                except FormatError as error:
                    assert "line" in str(error)  # noqa: PT017


def test_round_trips(tmp_path):
    rng = np.random.default_rng(1)
    for _ in range(150):
        plain = small_position(rng, damage=0)
        position = Position(plain.clues, plain.mines, np.argwhere(plain.hidden & (rng.random(plain.shape) < 0.3)))
        assert Position.parse(str(position), position.mines) == position
        assert Position.from_array(plain.clues, plain.mines) == plain
        for suffix in (".txt", ".mine", ".MINE", ".csv", ".tsv", ""):
            position.write(path := tmp_path / f"board{suffix}")
            assert Position.read(path) == position, path.read_text()
            path.unlink()


def test_clues_are_never_taken_for_labels_or_padding():
    rng = np.random.default_rng(5)
    positions = [small_position(rng, damage=0) for _ in range(400)]
    positions += [position_of(rows, 1) for rows in (["01??", "01??"], ["00", "11", "??"], ["012?", "01??", "11??"])]
    for position in positions:
        rows, size = str(position).split(), (position.width, position.height)
        if position.width > 1:
            for text in (grid(" ", rows), grid(",", rows, hidden="-1"), grid(";", rows, hidden=".")):
                assert Position.parse(text, position.mines) == position, text
            assert Position.parse(grid(",", rows, hidden=""), position.mines, size=size) == position


def test_the_largest_board(tmp_path):
    field = Minefield(np.random.default_rng(2).random((512, 512)) < 0.2)
    position = Position(np.where(field.mask, -1, field.clues), field.mines)
    position.write(tmp_path / "large.mine")
    assert Position.read(tmp_path / "large.mine") == position
    assert Position.parse(pd.DataFrame(position.clues * 1.0).to_csv(quoting=1), field.mines) == position


@pytest.mark.parametrize(
    ("row", "rows"), [("?" * 513, 1), ("?", 513), ("?," * 10**6, 1), ("?", 10**6), ("?" * 99, 10**6)], ids=range(5)
)
def test_too_large_a_board(row, rows):
    with pytest.raises(FormatError, match="limit"):
        Position.parse((row + "\n") * rows, mines=1)


class Endless(io.RawIOBase):
    given = 0

    def read(self, size):
        self.given += min(size, 2**20)
        return b"\n" * min(size, 2**20)


@pytest.mark.parametrize("kind", [Position, Minefield])
def test_too_large_a_file_is_not_read_whole(kind, tmp_path):
    with open(tmp_path / "huge.txt", "wb") as file:
        file.truncate(2**32)
    for source in (tmp_path / "huge.txt", stream := Endless()):
        with pytest.raises(FormatError, match="16 MB"):
            kind.read(source)
    assert stream.given == 16 * 2**20 + 1


def test_files(tmp_path):
    assert Position.read(io.StringIO(grid()), 4) == Position.read(io.BytesIO(grid().encode()), 4) == BOARD
    assert Position.read(str(ROOT / "data/examples/expert.txt")).mines == 99
    for source, message in ((tmp_path / "no.txt", "no.txt: No such"), (tmp_path, "directory"), (grid(), "parse")):
        with pytest.raises(FormatError, match=message):
            Position.read(source)


def test_a_refused_write_keeps_the_old_file(tmp_path):
    for name in ("old.mbf", "old.png"):
        (tmp_path / name).write_text("old")
        with pytest.raises(FormatError, match=name):
            BOARD.write(tmp_path / name)
        assert (tmp_path / name).read_text() == "old"
