"""Empty rows and columns at the edge of a table: a spreadsheet's padding, or cells that are written as empty."""

from itertools import product

import numpy as np

from msolve.board import count_around
from msolve.formats.table import BLANKS, CLUE_SYMBOLS, EMPTY, SPACE, Grid
from msolve.formats.text.cells import Alphabet

DOUBT = "the empty rows or columns at the edge could be cells or padding"


def extents(table: Grid, alphabet: Alphabet, has_rows: bool, has_cols: bool, is_framed: bool) -> list[Grid]:
    """Each extent that the board may have. Labels or brackets may fix its rows or columns."""
    if EMPTY not in table.symbols:
        return [table]
    filled = ~table.mask([EMPTY])
    rows, cols = np.asarray(filled.any(axis=1) | has_rows), np.asarray(filled.any(axis=0) | has_cols)
    is_named = EMPTY in alphabet.chosen or ("." in alphabet.chosen and "." not in table.symbols)
    if not is_named and (alphabet.is_complete(table.symbols) or set(BLANKS[1:]) & set(table.symbols)):
        cols = _spans(cols)[0]  # other symbols say all that an empty cell could
        if filled[np.ix_(rows, cols)].all():
            return [table.keep(rows, cols)]
    inside, covered = np.outer(_spans(rows)[0], _spans(cols)[0]), filled & ~table.mask(CLUE_SYMBOLS)
    is_odd = EMPTY in alphabet.zeros and (count_around(covered) > 0)[~inside].any()  # a zero would have opened them
    is_bounded = (is_framed and (cols[0] or cols[-1])) or (SPACE in alphabet.zeros and cols[0])  # not indented
    if inside.all() or not inside.any() or (not is_odd and (is_bounded or (is_named and SPACE not in alphabet.chosen))):
        return [table]
    return [table.keep(*spans) for spans in product(_spans(rows), _spans(cols))]


def _spans(kept: np.ndarray) -> list[np.ndarray]:
    """From the first that is kept to the last; then with the margin on either side, and on both."""
    begun, ended = np.logical_or.accumulate(kept), np.logical_or.accumulate(kept[::-1])[::-1]
    return list({span.tobytes(): span for span in (begun & ended, begun, ended, np.ones_like(kept))}.values())
