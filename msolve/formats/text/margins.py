"""Empty rows and columns at the edge of a table: a spreadsheet's padding, or cells that are written as empty."""

from collections.abc import Collection, Iterator
from itertools import product

import numpy as np

from msolve.board import count_around
from msolve.formats.table import BLANKS, EMPTY, SPACE, Grid
from msolve.formats.text.cells import Alphabet

_DOUBT = "the empty rows or columns at the edge could be cells or padding"


def extents(table: Grid, alphabet: Alphabet, fixed: Collection[str]) -> Iterator[tuple[Grid, str | None]]:
    """Each extent that the board may have, with any doubt about it. Its "rows", "cols" or "frame" may be `fixed`."""
    if EMPTY not in table.symbols:
        yield table, None
        return
    filled = ~table.mask([EMPTY])
    rows, cols = np.asarray(filled.any(axis=1) | ("rows" in fixed)), np.asarray(filled.any(axis=0) | ("cols" in fixed))
    is_named = EMPTY in alphabet.chosen or ("." in alphabet.chosen and "." not in table.symbols)
    if not is_named and (alphabet.is_complete(table.symbols) or set(BLANKS[1:]) & set(table.symbols)):
        cols = _spans(cols)[0]  # other symbols say all that an empty cell could
        if filled[np.ix_(rows, cols)].all():
            yield table.keep(rows, cols), None
            return
    inside, covered = np.outer(_spans(rows)[0], _spans(cols)[0]), filled & ~table.mask([*"012345678"])
    is_odd = EMPTY in alphabet.zeros and (count_around(covered) > 0)[~inside].any()  # a zero would have opened them
    is_bounded = ("frame" in fixed and (cols[0] or cols[-1])) or (SPACE in alphabet.zeros and cols[0])  # not indented
    if inside.all() or not inside.any() or (not is_odd and (is_bounded or (is_named and SPACE not in alphabet.chosen))):
        yield table, None
    else:
        yield from ((table.keep(*spans), _DOUBT) for spans in product(_spans(rows), _spans(cols)))


def _spans(kept: np.ndarray) -> list[np.ndarray]:
    """From the first that is kept to the last; then with the margin on either side, and on both."""
    begun, ended = np.logical_or.accumulate(kept), np.logical_or.accumulate(kept[::-1])[::-1]
    return list({span.tobytes(): span for span in (begun & ended, begun, ended, np.ones_like(kept))}.values())
