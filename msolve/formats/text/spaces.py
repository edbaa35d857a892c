"""Spaces that stand for cells. Taken for separators or indentation, they would shrink the board."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from msolve.errors import FormatError
from msolve.formats.table import Row, notice
from msolve.formats.text.cells import PACKED, RowStyle
from msolve.formats.text.lines import Line

ADVICE = "if spaces stand for cells, write a symbol in their place"


@contextmanager
def as_possible_cause(rows: list[Line], style: RowStyle) -> Iterator[None]:
    """Add the advice to the complaint about a ragged row, if spaces could be why."""
    try:
        yield
    except FormatError as error:
        spaced = style.separator in (PACKED, " ") and any(" " in text for _, text in rows)
        if spaced and "width" in str(error) and not style.is_complete:
            raise FormatError(f"{error}; {ADVICE}") from None
        raise


def check_spaces(rows: list[Line], blank: list[Line], style: RowStyle, width: int) -> None:
    """Refuse rows of one length that have spaces where cells could be. `blank` are the lines of only spaces."""
    if style.separator not in (PACKED, " "):
        return
    aligned = len({len(text) for _, text in rows}) == 1 or len({len(text.rstrip()) for _, text in rows}) == 1
    doubtful = _with_holes(rows, width) if style.separator == " " else []
    if not style.is_complete:
        doubtful += _shifted(rows)
        span = range(rows[0].number - 1, rows[-1].number + 2)
        doubtful += [at for at, text in blank if at in span and all(len(text) == len(row.text) for row in rows)]
    if doubtful and aligned and not style.is_complete:
        raise FormatError(f"line {min(doubtful)} has spaces where there could be cells; {ADVICE}")
    if doubtful:
        notice(f"ignored the uneven spaces in line {min(doubtful)}; {ADVICE}")


def _with_holes(rows: list[Line], width: int) -> list[int]:
    """The lines with a gap that one more cell would fit in. The gap after a row label is not among the last `width`."""
    gaps = {number: [*map(len, re.findall(r"\s+", text.strip())[::-1][: width - 1])] for number, text in rows}
    usual = min((gap for sizes in gaps.values() for gap in sizes), default=0)
    longest = max(len(cell) for _, text in rows for cell in text.split())
    return [number for number, sizes in gaps.items() if any(gap >= 2 * usual + longest for gap in sizes)]


def _shifted(rows: list[Line]) -> list[int]:
    """The lines whose first cell is out of its column. A copied first line has often lost its indentation."""
    starts = [re.match(r"\s*(\S+)", text).span(1) for _, text in rows]  # type: ignore[union-attr]  # no row is blank
    first = int(starts[0][0] == 0 and len(rows[0].text) < len(rows[-1].text))
    (start, end), later = starts[-1], zip(rows[first:], starts[first:], strict=True)
    return [row.number for row, (left, right) in later if right <= start or left >= end]


def rows_with_spaces(lines: list[Line], blank: list[Line]) -> list[Row]:
    """The rows, if the user says that a space is a cell. A `blank` line is one if it is as long."""
    width = max(len(text) for _, text in lines)
    lines = sorted(lines + [line for line in blank if len(line.text) == width])
    texts = [text.ljust(width) for _, text in lines]
    filled = {col % 2 for text in texts for col, cell in enumerate(text) if cell != " "}
    if len(filled) == 1 and any(len(text.split()) > 1 for text in texts):
        texts = [text[min(filled) :: 2] for text in texts]
        notice("took every other column for a separator, as it holds only spaces")
    return [Row(f"line {line.number}", [*map(str.strip, text)]) for line, text in zip(lines, texts, strict=True)]
