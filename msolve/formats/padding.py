"""Telling the empty rows and columns that spreadsheets leave around a board from cells that are written as empty."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from msolve.formats.table import EMPTY, Grid, notice, notice_gap


def without_padding(table: Grid, spare: bool, never_beside: Collection[str] = ()) -> Grid:
    """The table without the empty lines that cannot be cells. Where they could be, a notice tells the size.

    `spare`: the grid has another symbol for whatever an empty cell could mean. `never_beside`: symbols that an empty
    cell does not touch, as a zero never touches a hidden cell in a real game.
    """
    empty = table.mask([EMPTY])
    filled_rows, filled_cols = (np.asarray(~empty.all(axis)) for axis in (1, 0))
    inner_rows, inner_cols = _span(filled_rows), _span(filled_cols)
    if spare and not empty[np.ix_(filled_rows, inner_cols)].any():
        cells = table.keep(filled_rows, inner_cols)
        notice_gap(np.flatnonzero(filled_rows).tolist(), cells.rows)
        return cells
    if inner_rows.all() and inner_cols.all():
        return table
    barred = table.mask(never_beside)
    rows, cols = _kept(inner_rows, barred), _kept(inner_cols, barred.T)
    kept = table.keep(rows, cols)
    verb = "counted" if kept.size == table.size else "left out"
    notice("{} empty rows or columns at the edge: the board is {}x{}".format(verb, *kept.size))
    return kept


def _span(filled: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """From the first true value to the last."""
    return np.logical_or.accumulate(filled) & np.logical_or.accumulate(filled[::-1])[::-1]


def _kept(inner: NDArray[np.bool_], barred: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """All lines but the margins that touch a barred cell."""
    kept = np.ones_like(inner)
    if inner.any():
        first, last = np.flatnonzero(inner)[[0, -1]]
        kept[:first] = not barred[first].any()
        kept[last + 1 :] = not barred[last].any()
    return kept
