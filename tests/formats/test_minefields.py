import numpy as np
import pandas as pd
import pytest

from msolve import FormatError, Minefield, Position

pytestmark = [pytest.mark.quick, pytest.mark.filterwarnings("error")]

FIELD = Minefield([[0, 0, 0, 1], [0, 0, 0, 0], [1, 0, 0, 0]])
MBF = bytes([4, 3, 0, 2, 3, 0, 0, 2])
RAWVF = "RawVF_Version: Rev5\nPlayer: Zoë\nWidth: 4\nHeight: 3\nMines: 2\nBoard:\n000*\n0000\n*000\nEvents:\n"
RAWVF += "0.00 lc 1 1 (8 8)\n" * 3000
NAMES = {"0": ":zero:", "1": ":one:", "*": ":bomb:"}
EMOJI = {"0": "⬜", "1": "1\ufe0f\u20e3", "*": "💥"}


def discord(spellings, cell="||{}||", separator=""):
    rows = ("001*", "1111", "*100")
    return "\n".join(separator.join(cell.format(spellings[symbol]) for symbol in row) for row in rows)


FORMS = [
    "...*\n....\n*...",
    "001*\n1111\n*100",
    "My field\n. . . *\n. . . .\n* . . .",
    ".,.,.,*,\n.,.,.,.,\n*,.,.,.,\n,,,,",
    ",,1,*\n1,1,1,1\n*,1,,",
    pd.DataFrame(FIELD.mask).to_csv(),
    "4x3x2\nHO1m\nh1HH\nF100",
    RAWVF,
    RAWVF.replace("Mines: 2\n", ""),
    RAWVF.partition("Events")[0],
    discord(NAMES),
    discord(NAMES | {"0": ":blue_square:", "*": ":boom:"}, "|| {} ||", " "),
    discord(NAMES | {"0": ":white_large_square:", "*": ":triangular_flag_on_post:"}, "{}"),
    discord(EMOJI),
    discord({"0": "0", "1": "1", "*": "💣"}, separator=" "),
    discord(EMOJI | {"0": "🟦", "*": "💣"}, "{}", " "),
    f":bomb: Sweep this! :bomb:\n4x3, 2 💣 at 10:30:15\n💣: 2\n{discord(EMOJI)}\n||no peeking||\nGood luck 🙂",
]


@pytest.mark.parametrize("text", FORMS, ids=range(len(FORMS)))
def test_text_forms(text):
    indented = "\n\n".join(f"  {line} \xa0" for line in text.split("\n"))
    for data in (text, text.replace("\n", "\r\n").encode("utf-16"), text.encode("utf-8-sig"), f"```\n{indented}\n```"):
        assert Minefield.parse(data) == FIELD


@pytest.mark.parametrize("name", ["a.mbf", "a.ABF", "a"])
def test_mbf_is_known_by_its_content(name, tmp_path):
    (tmp_path / name).write_bytes(MBF)
    assert Minefield.read(tmp_path / name) == FIELD


def test_written_files(tmp_path):
    expected = {"a.mbf": MBF, "a.txt": b"...*\n....\n*...\n", "a.mine": b"4x3x2\nHHHM\nHHHH\nMHHH\n"}
    for name, content in expected.items():
        FIELD.write(tmp_path / name)
        assert (tmp_path / name).read_bytes() == content
    with pytest.raises(FormatError, match="up to 255"):
        Minefield(np.zeros((1, 256))).write(tmp_path / "a.mbf")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (MBF[:3], "at least 4 bytes"),
        (MBF[:-1], "has 8 bytes, not 7"),
        (MBF[:-2] + b"\x04\0", "x=4, y=0 is outside"),
        (MBF[:-2] + b"\x03\0", "twice"),
        (bytes(4), "empty board"),
    ],
)
def test_damaged_mbf(data, message, tmp_path):
    (tmp_path / "a.mbf").write_bytes(data)
    with pytest.raises(FormatError, match=message):
        Minefield.read(tmp_path / "a.mbf")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("..*\n..\n...", "line 2 has a width of 2"),
        ("??1\n*..", r"'\?' \(line 1, column 1\)"),
        ("1 0\n0 1", "mine=1"),
        ("4x3x2\n001H\n1111\nH100", "gives 2 mines, but the grid places 0"),
        ("4x3x2\n001F\n1111\n1F00", r"the 1 \(line 3, column 3\) has 2 mines"),
        (RAWVF.replace("Mines: 2", "Mines: 3"), "gives 3 mines"),
        (RAWVF.replace("Width: 4", "Width: 5"), "width of 5"),
        (RAWVF.replace("0000\n", ""), "height of 3"),
        (discord(NAMES | {"*": ":cat:"}), "':cat:' in line 1.*mine="),
        (discord(NAMES) + "||:one:||", "line 3 has a width of 5"),
        ("Try this: " + discord(NAMES), "line 1 has 'Try this: "),
        ("Try this: " + discord(NAMES, "{}"), "line 1 has .*a row with other text"),
        ("⬛⬛⬛⬛\n" + discord(NAMES), r"'⬛' \(line 1, column 1\)"),
        (discord(NAMES)[:-4], "line 3"),
        (discord(NAMES)[:-27], "line 3"),
        (discord(NAMES).replace("\n", "\nand then\n"), "line 2"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(FormatError, match=message):
        Minefield.parse(text)


@pytest.mark.parametrize("kind", [Minefield, Position])
def test_a_discord_board_with_a_row_missing_is_refused(kind):
    with pytest.raises(FormatError, match=r"the 1 \(line 2, column 1\) has 0 mines around it; is part of the board"):
        kind.parse(discord(NAMES).rpartition("\n")[0])


def test_a_discord_square_is_a_zero_only_where_a_position_reveals_it():
    squares = EMOJI | {"1": "⬜"}
    assert Minefield.parse(discord(squares)) == Minefield.parse(discord(squares, "{}")) == FIELD
    assert Position.parse(discord(squares)) == Position(np.full(FIELD.shape, -1), 2)
    with pytest.raises(FormatError, match=r"the 0 \(line 1, column 1\) has 1 mines"):
        Position.parse("⬜||💣||")


def test_a_discord_board_as_a_position_keeps_its_spoilers_covered():
    text = ":zero::one:||:bomb:||\n||:one:||:two:||:two:||\n||:one:||:triangular_flag_on_post:||:one:||"
    assert Position.parse(text) == Position([[0, 1, -1], [-1, 2, -1], [-1, -1, -1]], 2, [(2, 1)])


@pytest.mark.parametrize("cell", ["||{}||", "{}"])
@pytest.mark.parametrize("mine", [":skull:", "<:mine:1234567890>", "💀", "☢\ufe0f"])
def test_any_emoji_can_be_named(mine, cell):
    assert Minefield.parse(discord(NAMES | {"*": mine}, cell), mine=mine) == FIELD
    assert Minefield.parse(discord(NAMES | {"*": mine, "0": ":cat2:"}, cell), mine=mine, clear=":cat2:") == FIELD


def test_the_symbol_of_a_clear_cell():
    for clear in "?-_":
        assert Minefield.parse(str(FIELD).replace(".", clear)) == FIELD
    text = str(FIELD).translate(str.maketrans(".*", "oX"))
    with pytest.raises(FormatError, match="mine= or clear="):
        Minefield.parse(text, mine="X")
    assert Minefield.parse(text, mine="X", clear="o") == FIELD
    assert Minefield.from_array(text.split(), mine="X", clear="o") == FIELD


def test_the_widest_discord_board():
    assert Minefield.parse(" ".join(["|| :triangular_flag_on_post: ||"] * 512)).mines == 512


def test_arrays():
    symbols = np.where(FIELD.mask, "*", ".")
    for array in (FIELD.mask, FIELD.mask * 1.0, pd.DataFrame(FIELD.mask), symbols, str(FIELD).split()):
        assert Minefield.from_array(array) == FIELD
    for code in (-1, 9):
        solved = np.where(FIELD.mask, code, FIELD.clues)
        assert Minefield.from_array(solved, mine=code) == FIELD
        with pytest.raises(FormatError, match="mine="):
            Minefield.from_array(solved)
    assert Minefield.parse("0001\n0000\n1000", mine=1) == FIELD


def test_a_mask_may_begin_like_column_numbers():
    assert Minefield.parse("0 1\n1 1", mine=1) == Minefield([[0, 1], [1, 1]])


def test_round_trips(tmp_path):
    rng = np.random.default_rng(3)
    shapes = [*rng.integers(1, 12, (80, 2)), (255, 255), (1, 255), (254, 255), (10, 13)]
    for shape in shapes:
        field = Minefield(rng.random(shape) < rng.choice([0, 0.2, 0.6, 1]))
        assert Minefield.parse(str(field)) == Minefield.from_array(field.mask) == field
        for suffix in (".txt", ".mine", ".mbf", ".csv", ".tsv"):
            field.write(path := tmp_path / f"field{suffix}")
            assert Minefield.read(path) == Minefield.parse(path.read_bytes()) == field
