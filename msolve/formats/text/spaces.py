"""Spaces that stand for cells. Taken for separators or indentation, they would shrink the board."""

import re
from collections.abc import Iterator
from math import gcd

from msolve.formats.table import SPACE
from msolve.formats.text.cells import COLUMNS, FILLER, PACKED, RowStyle
from msolve.formats.text.lines import Line

ADVICE = "if spaces stand for cells, name ' ' with zero=, hidden= or clear=, or write a symbol in their place"
_TWO_HALVES = re.compile(r"\S(?: \S)++(?:  |\t)\S(?: \S)++")
Table = list[list[str]]


def tables_of(body: list[Line], heads: list[Line], style: RowStyle) -> Iterator[tuple[Table, Table]]:
    """The tokens of both. Where a space is a cell, a token's column tells its place, packed or evenly spaced."""
    if style.separator != COLUMNS:
        yield [style.split(text) for _, text in body], [style.split(text) for _, text in heads]
        return
    start = max(text.rstrip(FILLER).rfind(FILLER) + 1 for _, text in body)
    start -= bool(start and heads) and heads[0].text[start - 1 : start].isalnum()  # the space after a bar is a cell
    texts = [text[start:].rstrip(FILLER).replace(FILLER, SPACE) for _, text in body + heads]
    for token in (r"\S+", r"\S"):
        ends = [{match.end() - 1: match[0] for match in re.finditer(token, text)} for text in texts]
        first = min((column for row in ends for column in row), default=0)
        pitch = 1 if token == r"\S" else gcd(*(column - first for row in ends for column in row))
        if token == r"\S" or pitch > 1:
            table = [[row.get(col, "") for col in range(first % pitch, max(map(len, texts)), pitch)] for row in ends]
            yield table[: len(body)], table[len(body) :]
            if sum(len(cell) < 3 for row in ends for cell in row.values()) == sum(map(len, ends)) > 5:
                return  # so many cells of a packed board would not all keep to every other column


def advice_on(rows: list[Line], style: RowStyle) -> str:
    """For the complaint about a ragged row, if spaces could be why."""
    is_spaced = style.separator in (PACKED, SPACE) and any(SPACE in text for _, text in rows)
    return f"; {ADVICE}" if is_spaced and not style.is_complete else ""


def doubt_about(rows: list[Line], lines: list[Line], style: RowStyle) -> str | None:
    """Whether the rows, or the `lines` in and beside them, have spaces where cells or a second board could be."""
    if style.separator not in (PACKED, SPACE) or not all(text.strip() for _, text in rows):
        return None
    holes = _holes(rows) if style.separator == SPACE else {}
    is_parted = len(holes) == len(rows) and set.intersection(*holes.values()) and style.is_complete
    if is_parted or all(_TWO_HALVES.fullmatch(text.strip()) for _, text in rows):
        return f"the wide gap in line {rows[0].number} may part two boards; give one at a time"
    span, lengths = range(rows[0].number - 1, rows[-1].number + 2), {len(text) for _, text in rows}
    blank = [at for at, text in lines if at in span and not text.strip(SPACE) and lengths == {len(text)}]
    blank += [at for at, text in rows if not lines and style.separator == PACKED and SPACE in text]  # of a literal
    unlabelled = [Line(number, text.rstrip().rpartition(FILLER)[2]) for number, text in rows]  # labels differ in length
    doubtful = [*holes, *blank, *([] if style.alphabet.is_shifted else _shifted(unlabelled) and _shifted(rows))]
    if doubtful and not style.is_complete:
        return f"line {min(doubtful)} has spaces where there could be cells; {ADVICE}"
    return None


def doubt_about_ends(rows: list[Line], style: RowStyle) -> str | None:
    is_cut = style.separator == COLUMNS and SPACE not in style.alphabet.zeros and len({len(it) for _, it in rows}) > 1
    return "the rows have lost their last spaces, and perhaps whole rows or columns with them" if is_cut else None


def _holes(rows: list[Line]) -> dict[int, set[int]]:
    """By line, which of its gaps one more cell would fit in."""
    gaps = {number: [*map(len, re.findall(r"\s+", text.strip()))] for number, text in rows}
    usual = min((gap for sizes in gaps.values() for gap in sizes), default=0)
    wide = 2 * usual + max(len(cell) for _, text in rows for cell in text.split())
    found = {number: {at for at, gap in enumerate(sizes) if gap >= wide} for number, sizes in gaps.items()}
    return {number: places for number, places in found.items() if places}


def _shifted(rows: list[Line]) -> list[int]:
    """The lines whose first cell is out of its column. A copied first line has often lost its indentation."""
    spans = [(number, (at := len(text) - len(text.lstrip())), at + len(text.split()[0])) for number, text in rows]
    first, (_, start, end) = int(spans[0][1] == 0 and len(rows[0].text) < len(rows[-1].text)), spans[-1]
    return [number for number, left, right in spans[first:] if right <= start or left >= end]
