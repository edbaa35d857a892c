"""Whatever comes in, a board or a one-line MsolveError comes out."""

import random
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from msolve import Minefield, MsolveError, Position

pytestmark = [pytest.mark.quick, pytest.mark.filterwarnings("error")]

ROUNDS = 350
SAMPLES = {
    "packed": b"Game 7\nMines: 2\n```\n.1??\n.1F?\n```\n",
    "codes": b'"0";1,0;-1\n0;1;-1\n',
    "labelled": b",0,1,2\n0,,1,?\n1,,1,?\n",
    "printed": b"   0  1\n0  1 NaN\n1  1  1\n",
    "list": b"[[0, 1, 10],\n [0, 1, 10]]",
    "tabs": b"\t1\t\n\t\t\n",
    "utf-16": "1 ?\r\n1 ?\r\n".encode("utf-16"),
    "mine": b"3x2x2\n1FH\nH2m\nMSG: hello\n",
    "field": b"..*\n*..\n",
    "mbf": bytes([4, 3, 0, 2, 3, 0, 0, 2]),
    "rawvf": b"Width: 2\nHeight: 2\nMines: 1\nBoard:\n0*\n00\nEvents:\n0.0 lc (0 0)\n",
    "literal": b'b = f({"mines": 2, "b": [["0", 1.0, -1],  # top\n [0, 1, -1]]})',
    "strings": b"['01?',\n '0\\x31?']",
    "table": b"3 2\n|   | a | b | c |\n|---|---|---|---|\n| 1 |   | 1 | ? |\n| 2 |   | 1 | ? |\n",
    "marked": b"  | ABC\n--+----\n1 | 01?\n2 | 01?\n  | ABC",
    "link": b"https://davidnhill.github.io/JSMinesweeper/index.html?board=3x1x2&analysis=adabaaacSl2",
    "field link": b"https://llamasweeper.com/#/game/zini-explorer?b=43&m=240",
    "game ID": b"5x4n3:0,0,m3a581",
    "discord": "Go!\n||:one:||||💣||\n1\ufe0f\u20e3||:one:||\n".encode(),
}
PIECES = [
    *(bytes([byte]) for byte in b"\0\t\n\r ,;.\"'`[]|:-+?*xHF019e\xff"),
    *(piece.encode() for piece in ("\n\n", "```", "||", "²", "٣", "\xa0", "\u200b", "1e99", "nan", "9" * 5000)),
    *(b"Board:\n", b"Events:\n", b"MSG:", b"0x0x0\n", b"Mines: 1\n", b"0,1\n", b"[]\n", b'""\n'),
]
OPTIONS = [None, None, None, None, "", " ", ".", "?", ",", "[", 0, 9, -1, (1, "x"), [], 1.5, 10**5000]
CELLS = [0, 1, 1, 1, 8, 9, -1, -1, 1.5, np.nan, np.inf, None, pd.NA, True, "?", "", "*", "²", b"1", 1j, [], 10**5000]


def mutated(data, rng):
    for _ in range(rng.choice([1, 1, 2, 5])):
        at = rng.randint(0, len(data))
        piece = rng.choice([rng.choice(PIECES), rng.randbytes(1), b"", data[rng.randint(0, at) : at]])
        data = data[:at] + piece + data[at + rng.choice([0, 0, 1, 3, 99]) :]
    return data


def outcome(read, data, **options):
    try:
        return type(read(data, **options))
    except MsolveError as error:
        message = str(error)
    assert message.isprintable()
    assert len(message) < 400
    return MsolveError


@pytest.mark.parametrize("name", SAMPLES)
def test_damaged_files(name):
    rng, seen = random.Random(name), Counter()
    for _ in range(ROUNDS):
        data = mutated(SAMPLES[name], rng)
        data = rng.choice([data, data.decode(errors="surrogateescape")])
        other = {rng.choice(["flag", "zero"]): rng.choice(OPTIONS)}
        seen[outcome(Position.parse, data, mines=2, hidden=rng.choice(OPTIONS), **other)] += 1
        seen[outcome(Position.parse, data, mines=2)] += 1
        seen[outcome(Minefield.parse, data, mine=rng.choice([None, rng.choice(OPTIONS)]))] += 1
    assert 0 < seen[MsolveError] < seen.total()


def test_odd_arrays():
    rng, seen = random.Random(4), Counter()
    for _ in range(ROUNDS):
        width, cells = rng.randint(0, 3), rng.sample(CELLS, 2)
        rows = [rng.choices(cells, k=width + (rng.random() < 0.05)) for _ in range(rng.randint(0, 3))]
        frame = pd.DataFrame([row[:width] for row in rows], dtype=object)
        array = rng.choice([rows, np.array(rows, object), frame, cells, cells[0], [rows]])
        seen[outcome(Position.from_array, array, mines=1, hidden=rng.choice(OPTIONS))] += 1
        seen[outcome(Minefield.from_array, array)] += 1
    assert set(seen) == {Position, Minefield, MsolveError}
