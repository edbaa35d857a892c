import io
import sys
import zipfile
from itertools import product

import numpy as np
import openpyxl
import pandas as pd
import pytest
from openpyxl.styles import Border, PatternFill, Side
from reference import position_of

from msolve import FormatError, Minefield, Position

pytestmark = [pytest.mark.quick, pytest.mark.filterwarnings("error")]

ROWS = ["01??", "12??", "????"]
BOARD = position_of(ROWS, 3)
CODES = BOARD.clues.tolist()
BARE = {"header": False, "index": False}
FEW_CLUES = [[], [None, 1, None, 1], [None, None, 1]]


def from_pandas(*sheets, **options):
    with pd.ExcelWriter(file := io.BytesIO(), engine="openpyxl") as writer:
        for number, rows in enumerate(sheets):
            pd.DataFrame(rows).to_excel(writer, sheet_name=f"Game {number}", **options)
    return file.getvalue()


def book_of(*sheets):
    book = openpyxl.Workbook()
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet() if number else book.active
        for row in rows:
            sheet.append(row)
    return book


def shaded(book, rows, cols, colour="CCCCCC"):
    for row, col in product(rows, cols):
        if colour:
            book.active.cell(row + 1, col + 1).fill = PatternFill("solid", fgColor=colour)
        else:
            book.active.cell(row + 1, col + 1).border = Border(*[Side("thin")] * 4)
    return book


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_what_pandas_writes(tmp_path):
    (tmp_path / "board.xlsx").write_bytes(from_pandas([list(row) for row in ROWS], **BARE))
    assert Position.read(tmp_path / "board.xlsx", 3) == BOARD
    titled = from_pandas([["Cover page"]], [["Mines: 3", None, None, None], *CODES], startrow=2, startcol=1, **BARE)
    assert Position.parse(titled) == BOARD
    assert Position.parse(from_pandas(np.where(BOARD.hidden, np.nan, BOARD.clues), startcol=2), 3) == BOARD
    assert Minefield.parse(from_pandas(BOARD.hidden)) == Minefield(BOARD.hidden)


@pytest.mark.parametrize("colour", ["CCCCCC", None])
@pytest.mark.parametrize("hidden", [None, ""])
def test_shading_or_borders_give_the_extent(colour, hidden):
    data = saved(shaded(book_of(FEW_CLUES), range(6), range(6), colour))
    assert Position.parse(data, 3, hidden=hidden) == position_of(["??????", "?1?1??", "??1???", *["??????"] * 3], 3)
    assert Minefield.parse(saved(shaded(book_of([["*"]]), range(2), range(3), colour))).shape == (2, 3)


def test_without_them_the_extent_is_asked_for():
    with pytest.raises(FormatError, match="keeps no empty cells at the edge"):
        Position.parse(saved(book_of(FEW_CLUES)), 3)
    assert Position.parse(saved(book_of(FEW_CLUES)), 3, size=(3, 2)) == position_of(["1?1", "?1?"], 3)


def test_two_colours_must_be_named():
    data = saved(shaded(shaded(book_of([[None, 1], [None, 1]]), range(2), [0], "FFFFFF"), range(2), [2]))
    with pytest.raises(FormatError, match="could each be zero or hidden"):
        Position.parse(data, 1)
    assert Position.parse(data, 1, zero="⬜", hidden="⬛") == position_of(["01?", "01?"], 1)


def test_what_is_no_part_of_the_board_does_not_count():
    books = [shaded(book_of(CODES), *place) for place in (([0], [5000]), ([50_000], [0]), (range(9), range(9)))]
    for book in (*books, book_of(CODES, [[number, 1] for number in range(2000)])):
        assert Position.parse(saved(book), 3) == BOARD


@pytest.mark.parametrize("state", ["hidden", "visible"])
def test_the_active_sheet_is_read(state):
    book = book_of([[1, -1]], CODES)
    book.active, book.worksheets[0].sheet_state = 1, state
    assert Position.parse(saved(book), 3) == BOARD


def test_bad_workbooks(monkeypatch):
    with zipfile.ZipFile(bomb := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/workbook.xml", bytes(33 * 2**20))
    whole = from_pandas(CODES)
    cases = {
        "32 MB": bomb.getvalue(),
        "damaged": whole[:-30],
        "limit of 512": from_pandas(CODES, startrow=10**5),
        "formula in B1 has no stored value": saved(book_of([[0, "=0+1", "?"]])),
        "save it with one of them open": saved(book_of([["Cover page"]], CODES, CODES)),
    }
    for message, data in cases.items():
        with pytest.raises(FormatError, match=message):
            Position.parse(data, 3)
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    with pytest.raises(FormatError, match=r"\[excel\]"):
        Position.parse(whole, 3)
