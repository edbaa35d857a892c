"""Row and column labels: numbers or letters that count up along an edge of the board."""

import re
from collections.abc import Sequence
from itertools import product, takewhile
from string import ascii_letters, ascii_lowercase, ascii_uppercase
from typing import NamedTuple

from msolve.board import MAX_SIDE
from msolve.errors import FormatError
from msolve.formats.table import EMPTY, Grid, Row, check_rectangle, symbol_of
from msolve.formats.text.cells import COLUMNS, FILLER, MARKS, PACKED, Alphabet, RowStyle, split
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
_TITLE = re.compile(r"[^\W\d_]{2}[^\W\d]")  # of a column of notes
_LABEL = r"""["`]?(?P<label>\d{1,3}(?:\.\d[\d+eE]{0,24})?|[a-zA-Z]{1,2})["']?"""
_SIDES = {
    "left": re.compile(rf"[\s,;|]*+{_LABEL}(?: *+(?P<mark>[:|,;&\t]) ?|[.)]? |$)").match,
    "right": re.compile(rf"(?: ?(?P<mark>[|,;&\t]) {{0,9}}+| ){_LABEL}[\s,;|]*+$").search,
}


class Proposal(NamedTuple):
    """The `body` as the rows, with labels on some `edges`. The `heads` are the lines of column labels."""

    body: list[Line]
    heads: list[Line]
    outside: list[Line]
    edges: tuple[str, ...]
    row_labels: Sequence[str] = ()  # once they are taken off
    col_labels: Sequence[str] = ()
    is_marked: bool = False  # a mark of its own sets the index apart, as in `2: 0 1 ?` or `B 01?`


def counts_up(symbols: list[str]) -> bool:
    if len(symbols) > 1 and all(map(_NAME.match, symbols)):
        symbols = [_NAME.sub("", symbol) for symbol in symbols]
    first = _SERIES[0].index(symbols[0]) if len(symbols) > 3 and symbols[0] in _SERIES[0] else 0  # a cut-out
    return bool(symbols) and any(symbols == series[: len(symbols)] for series in (_SERIES[0][first:], *_SERIES))


def without_notes(lines: list[Line], alphabet: Alphabet) -> list[Line]:
    """The lines of a table without the columns that have a title of their own, after the labelled ones."""
    for mark, (at, (_, text)) in product(MARKS, enumerate(lines[:9])):
        head = split(text, mark)
        kept = 1 + len(list(takewhile(lambda name: not (_TITLE.match(name) and alphabet.has_word(name)), head[1:])))
        if kept < len(head) and counts_up(names := list(filter(None, head[1:kept]))) and len(names) > 1:
            return lines[:at] + [Line(number, mark.join(row.split(mark)[:kept])) for number, row in lines[at:]]
    return lines


def take_labels(proposal: Proposal, style: RowStyle) -> Proposal | None:
    """The proposal with its labels taken off. None unless they are there, and are the same on opposite edges."""
    body, is_marked, indices = proposal.body, False, []
    names = [_names(text, "left" in proposal.edges, style) for _, text in proposal.heads]
    for find in [find for side, find in _SIDES.items() if side in proposal.edges and all(names)]:
        found = list(filter(None, takewhile(bool, (find(text) for _, text in body))))
        indices.append(index := [symbol_of(label["label"]) for label in found])
        is_index = counts_up(index) or (len(index) > 2 and counts_up(index[::-1]))  # as on a chessboard
        is_shifted = style.alphabet.is_shifted and not names and len({label.end("label") for label in found}) > 1
        if len(index) < len(body) or not is_index or is_shifted:
            return None
        is_marked = found[0]["mark"] in {":", "|", *[None] * (style.separator == PACKED)} - {style.separator}
        body = list(map(_without, body, found))
    if not all(names) or any(pair[:1] != pair[-1:] for pair in (names, indices)):
        return None
    if names and indices and names[0][0] + indices[0][0] == "01" and 1 < len(style.split(body[0].text)) < len(names[0]):
        names = [names[0][1:]]  # the 0 is the corner
    sides = indices[:1] + names[:1]
    is_mask = "1" in style.alphabet.chosen and sides == [["0", "1"]]  # which may well begin so
    is_short = is_mask or max(map(len, sides), default=2) < 2
    is_lone = "right" in proposal.edges and len(body) < 2
    is_lone |= bool(names) and len(names[0]) < 2 and ("bottom" in proposal.edges or style.width > 2)
    if (is_short and not is_marked) or (is_lone and (indices[:1] == [["0"]] or not is_marked)):
        return None
    row_labels, col_labels = (next(iter(side), []) for side in (indices, names))
    return proposal._replace(body=body, row_labels=row_labels, col_labels=col_labels, is_marked=is_marked)


def _without(line: Line, label: re.Match[str]) -> Line:
    """The cells keep their columns."""
    return Line(line.number, line.text[: label.start()] or FILLER * label.end() + line.text[label.end() :])


def _names(text: str, has_corner: bool, style: RowStyle) -> list[str]:
    """The column labels in a line, after at most a corner, or none."""
    if style.separator in MARKS and style.separator in text:
        names = "\n".join(style.split(text.rpartition("|")[2] if style.separator != "|" else text)).strip().split("\n")
    else:
        names = re.findall(r'[^\s|,;:"]+', text) or [EMPTY]
    for labels in (names, *[names[1:]] * has_corner):
        corner = re.split("[=> ]", names[0])[-1] if labels != names and names[0] != "Unnamed: 0" else "corner"
        labels = [*labels[0]] if len(labels) == 1 and style.separator in (PACKED, COLUMNS) else labels
        if counts_up(labels) and not (style.alphabet.is_cell(corner) and (corner.isdecimal() or len(labels) == 1)):
            return labels
    return []


def under_head(rows: list[Row], head: list[str], proposal: Proposal, style: RowStyle) -> list[Row]:
    """The cells below the column labels, beside which all must be empty."""
    is_placed = style.separator == COLUMNS or (style.separator in MARKS and not proposal.row_labels)
    first, width = len(list(takewhile(EMPTY.__eq__, head))) * is_placed, len(proposal.col_labels)
    if style.separator == COLUMNS and head[first:][:width] != proposal.col_labels:
        raise FormatError(f"the labels in line {proposal.heads[0].number} do not stand over the cells")
    end = first + width
    rows = [Row(place, cells if any(cells[:first] + cells[end:]) else cells[first:end]) for place, cells in rows]
    check_rectangle(rows, width)
    return rows


def doubt_about(proposal: Proposal, grid: Grid) -> str | None:
    """People also name hidden cells by letters. Those each touch a clue, and none touches a zero."""
    if len(proposal.edges) != 1 or proposal.is_marked or not (proposal.row_labels or proposal.col_labels)[0].isalpha():
        return None
    end = -1 if proposal.edges[0] in ("bottom", "right") else 0
    beside = [row.cells[end] for row in grid.rows] if proposal.row_labels else grid.rows[end].cells
    if "0" in beside or not all({*"12345678"} & {*beside[max(at - 1, 0) : at + 2]} for at in range(len(beside))):
        return None
    return f"the letters on the {proposal.edges[0]} could be labels, or hidden cells, which must be written as ?"
