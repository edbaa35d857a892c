"""Arrays, nested lists and DataFrames as tables."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from msolve.errors import FormatError
from msolve.formats.table import Grid, Row, check_sides, spelled, symbol_of

# A cell that read_csv took for a column name. It marks repeats with .1, .2 and so on.
_CELL_AS_NAME = re.compile(r"(-?\d+(\.0)?|[?hx#f*.])(\.\d+)?|Unnamed: \d+", re.IGNORECASE)


def table_of(values: Any) -> Grid:
    """Rows of numbers or symbols; a row may also be one packed string."""
    if hasattr(values, "columns") and hasattr(values, "iloc"):
        values = _frame_values(values)
    elif hasattr(values, "__array__"):
        values = np.asanyarray(values)
    if not _is_sequence(values):
        raise FormatError(f"a board is an array, a DataFrame or a list of rows, not {type(values).__name__}")
    if not isinstance(values, np.ndarray) and len(shape := _first_lengths(values)) > 2:
        check_sides(*board_shape(shape)[::-1])
        values = _stacked(values, shape)
    if isinstance(values, np.ndarray) and values.ndim > 2:
        values = values.reshape(board_shape(values.shape))
    check_sides(_length(values[0], 0) if len(values) else 0, len(values))
    symbol = lru_cache(maxsize=1024)(symbol_of)
    rows = []
    for number, row in enumerate(values):
        check_sides(_length(row, number), len(values))
        cells = row.tolist() if isinstance(row, np.ndarray) else row
        rows.append(Row(f"row {number}", [symbol(spelled(cell)) for cell in cells]))
    return Grid(rows, packed=all(isinstance(row, str) for row in values))


def board_shape(shape: tuple[int, ...]) -> tuple[int, ...]:
    """The height and width of an array that may have spare axes of length 1, for a batch or a channel."""
    long_axes = [axis for axis, length in enumerate(shape) if length != 1]
    if len(long_axes) == 2 or len(shape) == 2:
        return shape if len(shape) == 2 else (shape[long_axes[0]], shape[long_axes[1]])
    if long_axes in ([], [0], [len(shape) - 1]):
        return shape[0], shape[-1]
    raise FormatError(f"a board is a grid [row, col], not an array of shape {shape}")


def _first_lengths(values: Any) -> tuple[int, ...]:
    """The shape of nested lists, if they are all like their first."""
    shape: tuple[int, ...] = ()
    while _is_sequence(values) and len(values) and len(shape) < 8:
        shape, values = (*shape, len(values)), values[0]
    return shape


def _stacked(values: Any, shape: tuple[int, ...]) -> Any:
    cells = [values]
    for length in shape:
        if not all(_is_sequence(part) and len(part) == length for part in cells):
            raise FormatError(f"the nested lists begin like an array of shape {shape}, but differ in length")
        cells = [cell for part in cells for cell in part]
    return np.fromiter(cells, object).reshape(shape)


def _is_sequence(values: Any) -> bool:
    if isinstance(values, np.ndarray):
        return values.ndim > 0
    return isinstance(values, Sequence) and not isinstance(values, str | bytes)


def _length(row: Any, number: int) -> int:
    if not isinstance(row, str) and not _is_sequence(row):
        raise FormatError(f"a board is a grid [row, col], but row {number} is a single {type(row).__name__}")
    return len(row)


def _frame_values(frame: Any) -> Any:
    """The cells of a DataFrame, minding two slips that are common with read_csv."""
    check_sides(frame.shape[1] - 1, frame.shape[0])
    names = list(frame.columns)
    if names[:1] == ["Unnamed: 0"] and list(map(spelled, frame.iloc[:, 0])) == list(map(str, range(len(frame)))):
        frame, names = frame.iloc[:, 1:], names[1:]
    numbered = any(names == [str(first + col) for col in range(len(names))] for first in (0, 1))
    if not numbered and all(isinstance(name, str) and _CELL_AS_NAME.fullmatch(name) for name in names):
        raise FormatError("the column names look like the first row of the board; read the file with header=None")
    return frame.to_numpy(dtype=object)
