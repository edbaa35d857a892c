"""Find the grid in lines of text: its separator, the prose around it, and its row and column numbers."""

import re
from collections import Counter
from collections.abc import Collection
from functools import lru_cache
from itertools import dropwhile, groupby

from msolve.board import MAX_SIDE
from msolve.errors import FormatError
from msolve.formats.table import EMPTY, MISSING, Grid, Row, check_rectangle, check_sides, is_number, notice, symbol_of
from msolve.formats.text import Line, quoted

_PACKED = ""
_SEPARATORS = (";", ",", "\t", " ")
_LETTERS = re.compile(r"[^\W\d_]{2,}")
_BRACKETS = re.compile(r"^(array\()?[\[ ]*\[|\][\],) ]{0,5}(dtype=\w+\))?$")  # rows as Python and NumPy print them


def find_grid(lines: list[Line], usual: Collection[str], chosen: Collection[str]) -> Grid:
    """The one grid in `lines`. Its cells are numbers, the `usual` symbols of its form, and the user's own."""
    alphabet = {*usual, *chosen}
    lines = [Line(number, _unbracketed(text, alphabet)) for number, text in lines]
    plain = [text for _, text in lines if text and not has_word(text, alphabet)]
    separator = _separator(plain, alphabet)
    symbol = lru_cache(maxsize=1024)(symbol_of)
    widths = Counter(len(_split(text, separator)) for text in plain if text.strip() or separator == "\t")
    if not widths:
        start = f", which begins {quoted(lines[0].text)}" if lines else ""
        raise FormatError(f"there is no grid of cells in the input{start}")
    width = widths.most_common(1)[0][0]
    if max(width, len(plain)) > MAX_SIDE + 16:  # labels and padding may yet come off
        check_sides(width, len(plain))

    rows, prose = [], []
    for number, text in lines:
        cells = _split(text, separator)
        if text.strip() or len(cells) == width:
            rows.append(Row(f"line {number}", cells if separator == _PACKED else list(map(symbol, cells))))
            prose.append(_is_prose(text, rows[-1].cells, width, alphabet, separator == _PACKED))
    if False in prose:
        rows = rows[prose.index(False) : len(rows) - prose[::-1].index(False)]
    return Grid(rows, packed=True) if separator == _PACKED else _without_labels(rows, alphabet, chosen, plain)


def _without_labels(rows: list[Row], alphabet: Collection[str], chosen: Collection[str], texts: list[str]) -> Grid:
    for place, cells in rows:
        if "..." in cells or cells[:2] == ["..", ".."]:
            raise FormatError(f"the dots in {place} stand for cells that were left out in print; give them all")
    filled = [row for row in rows if any(row.cells)] or rows
    if cells_only := _inside_labels(filled, alphabet):
        return Grid(cells_only)
    check_rectangle(rows)
    if "0" not in chosen and "1" not in chosen:  # or 0 1 is a row like any other
        rows = _without_labels_on_one_side(rows)
    spelled_out = any(word in text for text in texts for word in MISSING)  # so not mere padding
    return Grid(rows, loose=not spelled_out)


def has_word(text: str, alphabet: Collection[str]) -> bool:
    """Whether letters stand together that cannot all be cells."""
    words = (word for word in _LETTERS.findall(text) if word not in alphabet and word not in MISSING)
    undecoded = "\ufffd\ufffd" in text and "?" not in text  # a word in an old code page, unless among cells
    return undecoded or any(len(set(word)) > 1 and not all(letter in alphabet for letter in word) for word in words)


def _unbracketed(text: str, alphabet: Collection[str]) -> str:
    return text if "[" in alphabet or "]" in alphabet or text[0] not in "[]a" else _BRACKETS.sub("", text)


def _is_cell(symbol: str, alphabet: Collection[str]) -> bool:
    return symbol in alphabet or is_number(symbol)


def _separator(texts: list[str], alphabet: Collection[str]) -> str:
    """A mark that most lines have; of several, the first that cuts them into cells."""
    filled = [text.strip() for text in texts if text.strip()]
    if all(len(text) == 1 for text in filled) and len({text.count("\t") for text in texts} | {0}) == 2:
        return "\t"  # a spreadsheet with at most one filled cell a row
    usable = [mark for mark in _SEPARATORS if mark not in alphabet]
    common = [mark for mark in usable if 2 * sum(mark in text for text in filled) >= max(len(filled), 1)]
    if "\t" not in common and all("\t" in text for text in texts) and any("\t" in text for text in filled):
        common.insert(0, "\t")
    for mark in common:
        cells = {symbol_of(cell) for text in filled[:3] + filled[-3:] for cell in set(_split(text, mark))}
        if all(cell == EMPTY or _is_cell(cell, alphabet) for cell in cells):
            return mark
    if not common and all(_is_cell(symbol_of(text), alphabet) for text in filled) and "-" in "".join(filled):
        return _PACKED if "-" in alphabet else " "  # one column of codes
    return common[0] if common else _PACKED


def _split(text: str, separator: str) -> list[str]:
    if separator == _PACKED:
        return list(text.strip().strip('"'))
    return text.split(None if separator == " " else separator)


def _is_prose(text: str, cells: list[str], width: int, alphabet: Collection[str], packed: bool) -> bool:
    """A title or a footer. In doubt it is a row: a bad row is refused, but a dropped one would go unnoticed."""
    filled = [cell for cell in cells if cell.strip()]
    strange = [cell for cell in filled if not _is_cell(cell, alphabet)]
    if len(cells) == width:
        if packed and " " in text and has_word(text, alphabet):
            return len(strange) > 2
        varied = 2 * len(set(strange)) > len(strange) and len("".join(set(strange))) > 2  # a row repeats its symbols
        return varied and 2 * len(strange) >= len(filled)
    if re.match(rf"[0-9]{{4}}-[0-9]{{2}}-|{width}x[0-9]+(/[0-9]+)?$", text):  # a date, or the size
        return True
    if 2 * len(strange) <= len(filled) and not has_word(text, alphabet):
        return False
    pieces = cells if packed else [symbol_of(piece) for piece in re.split(r"[;,\s]+", text)]
    runs = (list(run) for known, run in groupby(pieces, lambda piece: _is_cell(piece, alphabet)) if known)
    return not any(_could_be_row(run, width) for run in runs)


def _could_be_row(run: list[str], width: int) -> bool:
    """Cells with a remark beside them, as opposed to a year, a seed or the ## of a heading."""
    if len(run) < width or (width < 5 and "?" not in run):
        return False
    return len(run) == width or not all(map(is_number, run))


def _counts_up(symbols: list[str]) -> bool:
    """0, 1, ... or 1, 2, 3, 4, ...: no layout gives such clues along a whole edge, so they are labels."""
    first = int(len(symbols) > 3 and symbols[0] == "1")
    return bool(symbols) and symbols == [str(first + step) for step in range(len(symbols))]


def _column_names(head: Row) -> list[str]:
    return list(dropwhile(lambda cell: cell == EMPTY, reversed(head.cells)))[::-1]


def _inside_labels(rows: list[Row], alphabet: Collection[str]) -> list[Row] | None:
    """The cells, if both rows and columns are numbered. In CSV pandas writes a corner cell; in print it does not."""
    head, names, body = rows[0], _column_names(rows[0]), rows[1:]
    if not names or not _counts_up([row.cells[0] for row in body]):
        return None
    has_corner = names[0] == EMPTY or (len(names[0]) > 1 and not _is_cell(names[0], alphabet))
    labels = names[has_corner:]
    if not _counts_up(labels) or not (has_corner or len(body[0].cells) > len(head.cells)):
        return None
    check_rectangle(body, len(head.cells) + (not has_corner))
    end = len(labels) + 1
    if any(any(cells[end:]) for _, cells in body) or (len(labels) == 1 and names != head.cells):
        return None
    if names == [EMPTY, "0"] and all(cells[1] in "012" for _, cells in body):  # these could be cells too
        notice(f"read {head.place} and the first column as labels, around a board one cell wide")
    return [Row(place, cells[1:end]) for place, cells in body]


def _without_labels_on_one_side(rows: list[Row]) -> list[Row]:
    top = next((at for at, row in enumerate(rows) if any(row.cells)), 0)
    names, index = _column_names(rows[top]), [row.cells[0] for row in rows if any(row.cells)]
    if _are_labels(names, whole_edge=top == 0 and names == rows[0].cells) and rows[top + 1 :]:
        _notice_if_short(names, f"{rows[top].place} as column numbers")
        return rows[top + 1 :]
    if _are_labels(index, whole_edge=len(index) == len(rows)) and len(rows[0].cells) > 1:
        _notice_if_short(index, "the first column as row numbers")
        return [Row(place, cells[1:]) for place, cells in rows if any(cells)]
    return rows


def _are_labels(symbols: list[str], whole_edge: bool) -> bool:
    """Beside empty cells, which may be hidden ones, a few rising numbers can be real clues."""
    return _counts_up(symbols) and len(symbols) > (1 if whole_edge else 8)


def _notice_if_short(labels: list[str], reading: str) -> None:
    if len(labels) < 5:  # so few could be mistyped clues
        notice(f"read {reading}, since no layout gives the clues {' '.join(labels)} there")
