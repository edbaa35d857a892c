"""Excel workbooks. A sheet becomes CSV text, so that it is read by the same rules."""

import io
import re
from itertools import islice
from typing import Any
from zipfile import ZipFile

from numpy.typing import NDArray

from msolve.board import MAX_SIDE
from msolve.errors import FormatError
from msolve.formats.table import notice
from msolve.formats.text.lines import MAX_BYTES, quoted

_MAX_UNPACKED = 2 * MAX_BYTES  # the largest board takes about half of this
_MAX_ROWS = 1000
_WORD = re.compile(r"[^\W\d_x]{2}[a-wyz]")
_FAR_CELL = re.compile(rb' r="(?:[A-Z]{3}\d+"|[A-Z]+\d{4,}"[^<>/]*>)')  # past column ZZ, or filled and past row 999


def is_workbook(data: str | bytes) -> bool:
    return isinstance(data, bytes) and data.startswith(b"PK\x03\x04") and b"xl/workbook.xml" in data


def sheet_text(data: bytes) -> str:
    """The first sheet that has cells, and not just words."""
    import pandas as pd

    try:
        _check_limits(data)
        with pd.ExcelFile(io.BytesIO(data), engine="openpyxl") as book:
            options = {"header": None, "dtype": object, "na_filter": False, "nrows": _MAX_ROWS}
            sheets = ((name, pd.read_excel(book, name, **options)) for name in book.sheet_names)
            filled = list(islice(((name, sheet) for name, sheet in sheets if _has_cells(sheet.to_numpy())), 2))
    except FormatError:
        raise
    except ImportError:
        raise FormatError('an .xlsx file needs the extra: pip install ".[excel]"; or save the sheet as CSV') from None
    except Exception as error:  # zipfile, zlib, the XML parser and openpyxl each have their own
        raise FormatError(f"the .xlsx file is damaged: {quoted(str(error))}") from error
    if not filled:
        raise FormatError("no sheet of the workbook has a grid of cells")
    name, sheet = filled[0]
    if len(filled) > 1:
        notice(f"read the sheet {quoted(name)}, the first of several")
    return str(sheet.replace(r"\s+", " ", regex=True).to_csv(header=False, index=False, na_rep="#ERROR!"))


def _has_cells(values: NDArray[Any]) -> bool:
    filled = [value for value in values.flat if value != ""]
    return 2 * sum(isinstance(value, str) and bool(_WORD.search(value)) for value in filled) < len(filled)


def _check_limits(data: bytes) -> None:
    """A small file can unpack to a huge one, and one far cell makes pandas fill in all before it."""
    with ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > _MAX_UNPACKED:
            raise FormatError(f"unpacked, the workbook is larger than the limit of {_MAX_UNPACKED // 2**20} MB")
        for part in archive.infolist():
            with archive.open(part) as file:
                if "worksheets/" in part.filename and _FAR_CELL.search(file.read(part.file_size)):
                    raise FormatError(f"a sheet goes past the limit of {MAX_SIDE} rows and {MAX_SIDE} columns")
