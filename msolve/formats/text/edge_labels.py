"""Row and column labels: numbers or letters that count up along an edge of the board."""

import re
from itertools import dropwhile, product
from string import ascii_letters, ascii_lowercase, ascii_uppercase

from msolve.board import MAX_SIDE
from msolve.formats.table import EMPTY, SPACE, Row, check_rectangle, notice, symbol_of
from msolve.formats.text.cells import PACKED, Alphabet, RowStyle
from msolve.formats.text.headers import is_summary
from msolve.formats.text.lines import Line

_NUMBERS = [range(first, 2 * MAX_SIDE) for first in (0, 1)]
_SERIES = [
    *([str(number) for number in numbers] for numbers in _NUMBERS),
    *([f"{number:02}" for number in numbers] for numbers in _NUMBERS),
    *([str(number % 10) for number in numbers] for numbers in _NUMBERS),
    *([*abc, *map("".join, product(abc, abc))] for abc in (ascii_lowercase, ascii_uppercase)),  # as in a spreadsheet
    *(list(abc * 20) for abc in (ascii_lowercase, ascii_uppercase, ascii_letters, ascii_letters.swapcase())),
]
_NAME = re.compile(r"^[A-Za-z_ ]+(?=\d+$)")  # before the number, as in col0
_MARKS = [  # a mark sets a label apart if it does not also part the cells
    re.compile(rf"\s*+(?:[Rr]ow )?(\d{{1,3}}|[a-zA-Z]{{1,2}}){rest}")
    for rest in (  # a colon, a bar, the dot or bracket of a numbered list, or a space before packed cells
        r" *+:(?=\s*\S)([^:]++)",
        r" *+\|(?=\s*\S)([^|]++)",
        r"[.)](?!.*\d\.)( ++\S.*)",
        r"( ++[^\s,;|][^ |]*+\s*+)",
    )
]


def counts_up(symbols: list[str]) -> bool:
    if len(symbols) > 1 and all(map(_NAME.match, symbols)):
        symbols = [_NAME.sub("", symbol) for symbol in symbols]
    first = _SERIES[0].index(symbols[0]) if len(symbols) > 3 and symbols[0] in _SERIES[0] else 0  # a cut-out
    return bool(symbols) and any(symbols == series[: len(symbols)] for series in (_SERIES[0][first:], *_SERIES))


def is_index(symbols: list[str]) -> bool:
    """Rows may also be counted from below, as on a chessboard."""
    return counts_up(symbols) or (len(symbols) > 2 and counts_up(symbols[::-1]))


def is_header(cells: list[str]) -> bool:
    """Whether a row of a table is empty, or is column labels after at most a corner."""
    names = [cell for cell in cells if cell]
    return not names or (len(names) > 2 and (counts_up(names) or counts_up(names[1:])))


def without_marked_labels(lines: list[Line], alphabet: Alphabet) -> tuple[list[Line], set[int]]:
    """Take off row labels that a mark of their own sets apart, as in `2: 0 1 ?` or `B 01?`. Also gives their lines."""
    for mark in _MARKS if SPACE not in alphabet.chosen else ():
        found = {at: match for at, text in lines if (match := mark.fullmatch(text)) and not alphabet.has_word(match[2])}
        rests = {at: match[2] for at, match in found.items()}
        single_cells = all(_is_one_cell(rest, alphabet) for rest in rests.values())
        if single_cells or not is_index([match[1] for match in found.values()]):
            continue
        if all(at in rests or _is_no_row(text, alphabet) for at, text in lines):
            return [Line(at, rests.get(at) or text.lstrip().removeprefix("|")) for at, text in lines], set(rests)
    return lines, set()


def _is_one_cell(text: str, alphabet: Alphabet) -> bool:
    return "," not in text and (symbol_of(text) == EMPTY or alphabet.is_cell(symbol_of(text)))


def _is_no_row(text: str, alphabet: Alphabet) -> bool:
    """Whether it is a rule, prose, the size or column labels."""
    names = re.findall(r"[\w?#*.]+", text)
    if not names or alphabet.has_word(text):
        return True
    return (
        (is_summary(text) and "0" not in names[:2]) or counts_up(names) or (len(names) == 1 and counts_up([*names[0]]))
    )


def without_labels(rows: list[Row], style: RowStyle, headed: bool, marked: bool) -> tuple[list[Row], bool]:
    """The cells, and whether labels on both sides fix their extent.

    `headed`: the first row is drawn as a header. `marked`: the rows have lost their labels already.
    """
    headed, numbered = headed and any(rows[0].cells), not marked and style.separator != PACKED
    rows = _with_labels_on_top(rows, style.alphabet)
    if numbered:
        rows = _without_right_labels(rows, style.alphabet)
        if cells := inside_labels(rows, style.alphabet, headed):
            return cells, True
    check_rectangle(rows)
    filled = [row for row in rows if any(row.cells)]
    margin, padded = _margin(filled), style.is_complete  # if complete, no empty cell at the edge is a hidden one

    names = _column_names(filled[0])[margin:] if filled else []
    whole_edge = (padded or names == rows[0].cells) and (style.separator != PACKED or "3" in names)
    certain = counts_up(names) and _cannot_be_clues(names, whole_edge, style.alphabet)
    below = rows[rows.index(filled[0]) + 1 :] if filled else []
    if below and (certain or (headed and counts_up(names))):
        if not (headed and (certain or marked)):
            _notice_doubt(names, below[0].cells, f"{filled[0].place} as column")
        rows, filled = below, filled[1:]
        if numbered and names[0] == "0" and [row.cells[margin] for row in filled] == ["1", "2"]:
            notice("read the first column, 1 2, as clues; if it numbers the rows, remove it")

    index = [row.cells[margin] for row in filled] if numbered and rows[0].cells[margin + 1 :] else []
    whole_edge = padded or (len(filled) == len(rows) and not margin)
    if is_index(index) and _cannot_be_clues(index, whole_edge, style.alphabet):
        _notice_doubt(index, [row.cells[margin + 1] for row in filled], "the first column as row")
        rows = [Row(place, cells[margin + 1 :]) for place, cells in filled]
    return rows, False


def _with_labels_on_top(rows: list[Row], alphabet: Alphabet) -> list[Row]:
    """Column labels below the board move above it, unless they are there already."""
    if len(rows) < 2 or not counts_up(names := [cell for cell in rows[-1].cells if cell]):
        return rows
    whole_edge = all(rows[-1].cells) and len(names) >= len(rows[-2].cells) - 2
    certain = (len(names) > 3 or not names[0].isdecimal()) and _cannot_be_clues(names, whole_edge, alphabet)
    if rows[-1].cells == rows[0].cells:
        beside_row_labels = len(names) > 2 and is_index([cell for row in rows[1:-1] for cell in row.cells[:1]])
        return rows[:-1] if certain or beside_row_labels else rows
    return [rows[-1], *rows[:-1]] if certain else rows


def _without_right_labels(rows: list[Row], alphabet: Alphabet) -> list[Row]:
    """Column labels on top may leave them out."""
    for top in (0, 1) if counts_up([cell for cell in rows[0].cells if cell]) else (0,):
        body = rows[top:]
        index = [cells[-1] if cells[1:] else EMPTY for _, cells in body]
        if not is_index(index) or not _cannot_be_clues(index, True, alphabet):
            continue
        if index != ["0", "1"] or index == [cells[0] for _, cells in body]:
            _notice_doubt(index, [cells[-2] for _, cells in body], "the last column as row")
            head = [Row(row.place, _column_names(row)) for row in rows[:top]]
            return head + [Row(place, cells[:-1]) for place, cells in body]
    return rows


def _margin(rows: list[Row]) -> int:
    """How many columns on the left are empty."""
    return min((next((col for col, cell in enumerate(cells) if cell), 0) for _, cells in rows), default=0)


def _cannot_be_clues(labels: list[str], whole_edge: bool, alphabet: Alphabet) -> bool:
    """No layout has 0 1 or 1 2 3 along a whole edge. Beside empty cells, which may be hidden, a few can be clues."""
    if not labels[0].isdecimal():
        return len(labels) > 1 and not any(first in alphabet.chosen for first in "aA")
    if not whole_edge or (set(labels) - {"0", "1"}).intersection(alphabet.chosen):
        return len(labels) > 8
    renamed = "0" in alphabet.chosen or "1" in alphabet.chosen  # then 0 1 is a row like any other
    return max(map(int, labels)) > 2 or (len(labels) > 1 and "0" in labels and not renamed)


def _column_names(head: Row) -> list[str]:
    return list(dropwhile(lambda cell: cell == EMPTY, reversed(head.cells)))[::-1]


def inside_labels(rows: list[Row], alphabet: Alphabet, headed: bool = False) -> list[Row] | None:
    """The cells, if both rows and columns are labelled. In CSV pandas writes a corner cell; in print it does not."""
    rows = [row for row in rows if any(row.cells)] or rows
    margin = _margin(rows)
    head, *body = (Row(place, cells[margin:]) for place, cells in rows)
    names, index = _column_names(head), [cell for row in body for cell in row.cells[:1]]
    if not names or not is_index(index):
        return None
    has_corner = len(body[0].cells) <= len(head.cells)
    labels, corner = names[has_corner:], names[0]
    last_piece = re.split("[=> ]", corner)[-1]  # of `b=1`, which is a cell with other text
    holds_cell = corner in {*"012345678"} or (last_piece != corner != "Unnamed: 0" and alphabet.is_cell(last_piece))
    if not counts_up(labels) or (has_corner and (holds_cell or counts_up(names))):
        return None
    if has_corner and (alphabet.is_cell(corner) or (corner == EMPTY and not headed)):
        certain = [_cannot_be_clues(side, names == head.cells and not margin, alphabet) for side in (labels, index)]
        usual = corner == EMPTY and all(side[0] == "0" or len(side) > 3 for side in (labels, index))
        if not (certain[0] or (certain[1] and all(index)) or usual):
            if corner == EMPTY and labels == index == ["1", "2"] and all(all(cells) for _, cells in body):
                notice(f"read {head.place} and the first column as cells; if they are labels, remove them")
            return None
    check_rectangle(body, len(head.cells) + (not has_corner))
    end = len(labels) + 1
    if any(any(cells[end:]) for _, cells in body) or (len(labels) == 1 and names != head.cells):
        return None
    if names == [EMPTY, "0"] and all(cells[1] in "012" for _, cells in body):  # these could be cells too
        notice(f"read {head.place} and the first column as labels, around a board one cell wide")
    return [Row(place, cells[1:end]) for place, cells in body]


def _notice_doubt(labels: list[str], beside: list[str], reading: str) -> None:
    """A few numbers could be mistyped clues. Letters could name hidden cells, but those never touch a zero."""
    if labels[0].isalpha():
        if "0" not in beside:
            notice(f"read {reading} labels; if its letters are cells, write ? in their place")
    elif labels[0].isdecimal() and len(labels) < 5:
        notice(f"read {reading} numbers, not as the clues {' '.join(labels)}")
