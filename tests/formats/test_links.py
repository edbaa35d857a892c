"""Links and game IDs. The fixed ones were worked out by hand from the formats' descriptions."""

from hashlib import sha1

import numpy as np
import pytest
from commands import cli

from msolve import FormatError, Minefield, Position

pytestmark = [pytest.mark.quick, pytest.mark.filterwarnings("error")]

JS = "https://davidnhill.github.io/JSMinesweeper/index.html?board={}&analysis={}"
LLAMA = "https://llamasweeper.com/#/game/zini-explorer?b={}&m={}"
FIELD = Minefield.parse(".....\n..*..\n.*...\n..*..")
LINK = JS.format("5x4x3", "afaeaaadcUm2ST")
POSITION = Position.parse("01???\n12F??\n?????\n?????", 3)


def test_known_links():
    assert (POSITION.to_link(), Position.parse(LINK)) == (LINK, POSITION)
    assert Position(np.full((16, 30), -1), 99).to_link() == JS.format("30x16x99", "aEaqaabLVZR")
    assert (FIELD.to_link(), Minefield.parse(LLAMA.format(54, "0484"))) == (LLAMA.format(54, "0484"), FIELD)
    for shape, size in {(9, 9): "1", (16, 16): "2", (16, 30): "3", (4, 12): "1204", (100, 7): "007100"}.items():
        assert f"?b={size}&" in Minefield(np.zeros(shape)).to_link()


def test_known_mines_are_hidden_cells_and_surplus_flags_are_not_subtracted():
    assert Position.parse(JS.format("3x1x1", "adabaaabObS")) == Position.parse("?1?", 1)
    overflagged = Position.parse("F1F", 1)
    assert overflagged.to_link() == JS.format("3x1x1", "adabaaab2b9")


@pytest.mark.parametrize(
    "message", ["{}\n", "Stuck here: <{}>. Ideas?", "[my game]({})", "```\n{}\n```", "Hi\n\n{}, thanks"]
)
def test_a_link_in_a_message(message):
    assert Position.parse(message.format(LINK)) == POSITION
    assert Minefield.parse(message.format("5x4:0,0,u01104").encode("utf-16")) == FIELD


def test_a_board_that_is_written_out_comes_before_a_link():
    assert Position.parse(f"Before: {LINK}\n?1?", 1) == Position.parse("?1?", 1)


@pytest.mark.parametrize(
    "text",
    ["5x4:u01104", "5x4n3a:0,0,m3a581", "https://example.org/puzzles/js/mines.html#5x4n3%3A0%2C0%2Cm3A581"],
)
def test_game_ids(text):
    assert Minefield.parse(text) == FIELD


def test_a_mask_longer_than_one_hash():
    def masked(target, seed):
        stream = b"".join(sha1(bytes(seed) + str(count).encode()).digest() for count in range(3))
        return [byte ^ mask for byte, mask in zip(target, stream, strict=False)]

    field = Minefield(np.random.default_rng(0).random((17, 23)) < 0.2)  # 391 bits in 49 bytes
    data = np.packbits(field.mask).tolist()
    first = masked(data[:24], data[24:])
    second = masked(data[24:], first)
    second[-1] &= 0xFE
    assert Minefield.parse(f"23x17n{field.mines}:3,3,m{bytes(first + second).hex()}") == field


def test_round_trips():
    rng = np.random.default_rng(6)
    for shape in [*rng.integers(1, 14, (80, 2)), (512, 100)]:
        field = Minefield(rng.random(shape) < rng.choice([0, 0.2, 0.9]))
        hidden = field.mask | (rng.random(shape) < 0.4)
        flags = np.argwhere(hidden & (rng.random(shape) < (0.4 if field.height < 99 else 0.01)))
        position = Position(np.where(hidden, -1, field.clues), field.mines, flags)
        assert (Minefield.parse(field.to_link()), Position.parse(position.to_link())) == (field, position)


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        (Position, LINK[:-1], "cut short"),
        (Position, LINK + "Z" * 10**4, "cut short or damaged"),
        (Position, LINK.replace("5x4x3", "4x5x3"), "board='4x5x3', but its position is 5x4x3"),
        (Position, JS.format("3843x1x0", "99abaaaab"), "limit is 512"),
        (Position, JS.format("2x1x1", "acabaaabM2"), r"clue 9 at \(0, 0\)"),
        (Position, LINK.partition("&")[0], "holds no board"),
        (Position, "https://minesweeper.online/game/1234", "holds no board, and nothing is fetched"),
        (Position, f"{LINK} or {Position.parse('??', 1).to_link()}", "different boards"),
        (Position, FIELD.to_link(), "holds a minefield"),
        (Minefield, LINK, "holds a position"),
        (Minefield, LLAMA.format(54, "048"), "needs 4 base-32 digits"),
        (Minefield, LLAMA.format(54, "048z"), "needs 4 base-32 digits"),
        (Minefield, LLAMA.format(123, "0"), "not a board size"),
        (Minefield, LLAMA.format(21, "1"), "past the end"),
        (Minefield, "5x4n4:0,0,u01104", "gives 4 mines, but places 3"),
        (Minefield, "0x4:u", "empty board"),
        (Minefield, "9x9n10:r10,u,5f3a", "holds no board"),
        (Minefield, "9x9n10#12345", "holds no board"),
    ],
    ids=range(18),
)
def test_refusals_name_the_cause(kind, text, message):
    with pytest.raises(FormatError, match=message):
        kind.parse(text)


def test_the_command_takes_a_link_and_a_zero():
    expected = cli("analyze - --mines 3 --json --strategy safest", stdin=str(POSITION)).json
    assert cli("analyze --json --strategy safest", LINK).json == expected
    assert cli("analyze - --mines 3 --json --strategy safest --zero _", stdin="_" + str(POSITION)[1:]).json == expected
    assert cli("analyze --mines 4", LINK).is_refusal("states a total of 3")
    assert cli("analyze", "https://minesweeper.online/game/1234").is_refusal("nothing is fetched")
