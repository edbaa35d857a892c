"""The steps from a paste or a file to a grid of symbols, which positions and minefields share."""

import re
from collections.abc import Collection
from itertools import islice

from msolve.formats import workbooks
from msolve.formats.discord import as_characters
from msolve.formats.table import EMPTY, Grid, notice
from msolve.formats.text.cells import Alphabet
from msolve.formats.text.grid import find_grid
from msolve.formats.text.headers import Header, split_header, without_events
from msolve.formats.text.lines import Line, decode
from msolve.formats.text.literals import Paste, split_literal

_QUOTE_MARKS = re.compile(r"^ *+(?!>>>)(?:> ?)++", re.MULTILINE)  # of a mail or a chat


def text_of(data: str | bytes, chosen: Collection[str]) -> str:
    if isinstance(data, bytes) and workbooks.is_workbook(data):
        return workbooks.sheet_text(data)
    return without_events(decode(data, chosen))


def split_paste(text: str, chosen: Collection[str]) -> tuple[Header, Paste]:
    if ">" in text and ">" not in chosen and len(list(islice(_QUOTE_MARKS.finditer(text), 2))) > ("\n" in text.strip()):
        text = _QUOTE_MARKS.sub("", text)
    paste = split_literal(text, chosen)
    header, lines = split_header(paste.lines)
    return header, paste._replace(lines=lines)


def read_grid(header: Header, paste: Paste, alphabet: Alphabet, data: str | bytes) -> tuple[Header, Grid]:
    rows, lines = ([Line(number, as_characters(text)) for number, text in part] for part in paste[:2])
    grid, summary = find_grid(paste._replace(rows=rows, lines=lines), alphabet)
    empty_is_cell = EMPTY in grid.symbols or set(grid.symbols) <= {*"012345678"}
    if workbooks.is_workbook(data) and grid.loose and empty_is_cell and not alphabet.is_complete(grid.symbols):
        notice("a workbook does not keep empty cells after its last filled row and column; check the board's size")
    return header._replace(summary=summary), grid
