"""Telling a first line that gives the size or the total from a first row, and from column labels."""

import re

from msolve.formats.table import notice
from msolve.formats.text.cells import PACKED, RowStyle
from msolve.formats.text.edge_labels import counts_up, is_index
from msolve.formats.text.headers import is_summary
from msolve.formats.text.lines import Line


def find_summary(lines: list[Line], plain: list[Line], marked: set[int], style: RowStyle) -> Line | None:
    """`plain` are those of the lines that have no word, and `marked` the numbers of those that had a row label."""
    above = [line for line in lines if plain and line.number <= plain[0].number and line.number not in marked]
    first = next((line for line in above if is_summary(line.text)), None)
    if first is None or first != plain[0]:
        return first
    cells, *below = (style.split(text) for _, text in plain)
    index = [cell for row in below for cell in row[:1]]
    over_labelled_rows = len(cells) > 1 if marked else 0 < style.width - len(cells) < 3 and is_index(index)
    if not below or (counts_up(cells) and (len(cells) > 2 or over_labelled_rows)):
        return None
    if len(cells) == style.width and all(style.alphabet.is_cell(cell) or not cell for cell in cells):
        return first if all(cells) and _is_size(first, cells, below, style) else None
    return None if style.width == 1 and first.text.strip().isdecimal() else first


def _is_size(line: Line, cells: list[str], below: list[list[str]], style: RowStyle) -> bool:
    """A line that is as wide as a row gives the size only if it is right about it, and cannot be a row."""
    labelled = counts_up(below[0]) or counts_up(below[0][1:])
    sizes = [(style.width, len(below)), *[(style.width - index, len(below) - 1) for index in (0, 1) if labelled]]
    sides = sorted(map(int, re.findall(r"\d+", line.text)[:2]))
    if sides not in map(sorted, sizes) or counts_up(cells):
        return False
    if signs := set(cells) - {*"012345678"}:  # a times sign or a large number, unless hidden cells are written so
        return not any(sign in row or sign in style.alphabet.chosen for sign in signs for row in below)
    if style.separator != PACKED and max(int(cells[0]), int(cells[-1]), sides[1] - 1) > 2:
        return True  # along an edge a clue is at most 3, and in a corner at most 2
    if sides == sorted(sizes[0]):
        notice(f"read line {line.number} as a row; if it gives the size, remove it")
    return False
