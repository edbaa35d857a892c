"""Excel workbooks. A sheet becomes CSV text, so that it is read by the same rules."""

import csv
import io
import re
from collections.abc import Callable, Collection
from functools import partial
from typing import Any
from zipfile import ZipFile

from msolve.board import MAX_SIDE, neighbours
from msolve.errors import FormatError
from msolve.formats.table import EMPTY, NAN
from msolve.formats.text.lines import MAX_BYTES, quoted

_SHADES = "⬜⬛🟦🟩🟫"  # stand for the empty cells of each colour
_MAX_UNPACKED = 2 * MAX_BYTES  # the largest board takes about half of this
_MAX_SPAN = 2 * MAX_SIDE
_WORD = re.compile(r"[^\W\d_x]{2}[a-wyz]")
Cells = dict[tuple[int, int], Any]


def is_workbook(data: str | bytes) -> bool:
    return isinstance(data, bytes) and data.startswith(b"PK\x03\x04") and b"xl/workbook.xml" in data


def sheet_texts(data: bytes, chosen: Collection[str]) -> list[str]:
    """The sheet that holds the board and, if empty cells that touch it are shaded, the same with those as squares."""
    try:
        values, shades = _board_sheet(data)
    except FormatError:
        raise
    except ImportError:
        raise FormatError('an .xlsx file needs the extra: pip install ".[excel]"; or save the sheet as CSV') from None
    except Exception as error:  # zipfile, zlib, the XML parser and openpyxl each have their own
        raise FormatError(f"the .xlsx file is damaged: {quoted(str(error))}") from error
    squares = [NAN] if EMPTY in chosen and {*_SHADES}.isdisjoint(chosen) else _SHADES  # NaN is empty, but no padding
    shaded, colours, reached = dict(values), list(dict.fromkeys(shades.values())), list(values)
    for place in reached if shades else ():  # which grows
        for near in neighbours(place, (2**31, 2**31)):
            if near in shades and near not in shaded:
                shaded[near] = squares[colours.index(shades[near]) % len(squares)]
                reached.append(near)
    span = max(max(side) - min(side) for side in zip(*shaded, strict=True))
    return list(map(_as_csv, [values, shaded] if len(shaded) > len(values) and span < _MAX_SPAN else [values]))


def _board_sheet(data: bytes) -> tuple[Cells, Cells]:
    """The active sheet if it has cells and not just words, or else the only visible one that has."""
    from openpyxl import load_workbook

    with ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > _MAX_UNPACKED:
            raise FormatError(f"unpacked, the workbook is larger than the limit of {_MAX_UNPACKED // 2**20} MB")
    load = partial(load_workbook, io.BytesIO(data), read_only=True)
    book = load()
    visible, boards = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"], {}
    for sheet in sorted(visible, key=lambda sheet: sheet is not book.active):
        values, _ = found = _cells_of(sheet, load)
        if 2 * sum(isinstance(value, str) and bool(_WORD.search(value)) for value in values.values()) < len(values):
            boards[sheet.title] = found
            if sheet is book.active:
                break
    if len(boards) != 1:
        several = f"the sheets {', '.join(map(quoted, list(boards)[:3]))} hold cells; save it with one of them open"
        raise FormatError(several if boards else "no visible sheet of the workbook has a grid of cells")
    return boards.popitem()[1]


def _cells_of(sheet: Any, load: Callable[..., Any]) -> tuple[Cells, Cells]:
    """The values, and the colours of the empty cells that have a colour or a border."""
    cells = _stored_cells(sheet)
    if formulas := [place for place, cell in cells.items() if cell.data_type == "f"]:
        cells = _stored_cells(load(data_only=True)[sheet.title])  # with their results
    for cell in (cells[place] for place in formulas):
        if cell.value is None and cell.data_type != "str":
            raise FormatError(f"the formula in {cell.coordinate} has no stored value; save the workbook in Excel first")
    values = {place: cell.value for place, cell in cells.items() if str(cell.value).strip() and cell.value is not None}
    return values, {place: cell.fill for place, cell in cells.items() if place not in values and _is_shaded(cell)}


def _stored_cells(sheet: Any) -> Cells:
    sheet.reset_dimensions()  # or one far cell would lengthen every row
    return {(cell.row, cell.column): cell for row in sheet.iter_rows() for cell in row if hasattr(cell, "row")}


def _is_shaded(cell: Any) -> bool:
    sides = cell.border.left, cell.border.top
    return bool(getattr(cell.fill, "fill_type", None)) or all(side and side.style for side in sides)


def _as_csv(cells: Cells) -> str:
    """Its lines keep the numbers of the sheet's rows."""
    rows, cols = (range(min(side), max(side) + 1) for side in zip(*cells, strict=True))
    if max(len(rows), len(cols), rows[0] // 2) > _MAX_SPAN:
        raise FormatError(f"the sheet goes past the limit of {MAX_SIDE} rows and {MAX_SIDE} columns")
    table = ([" ".join(str(cells.get((row, col), "")).split()) for col in cols] for row in rows)
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(table)
    return "\n" * (rows[0] - 1) + text.getvalue()
