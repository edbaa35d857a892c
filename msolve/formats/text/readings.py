"""Every way to read a text as a grid, in which each line and token has a role and the cells form a rectangle.

Nothing is chosen here: `pastes.py` judges the readings.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import compress, product
from typing import NamedTuple

from msolve.board import MAX_SIDE
from msolve.errors import FormatError
from msolve.formats.table import EMPTY, SPACE, Grid, Row, check_sides, gap_in
from msolve.formats.text import edge_labels, frames, margins, prose, spaces
from msolve.formats.text.cells import COLUMNS, FILLER, MARKS, PACKED, Alphabet, RowStyle
from msolve.formats.text.edge_labels import Proposal
from msolve.formats.text.headers import is_summary
from msolve.formats.text.lines import Line
from msolve.formats.text.literals import Paste


class Reading(NamedTuple):
    """`outside` are the lines that hold no row or labels. Only a stated size settles a `doubt`."""

    grid: Grid
    outside: list[Line]
    labelled: tuple[str, ...] = ()
    doubt: str | None = None


class Failure(NamedTuple):
    """Why a proposal is no reading. The one of the highest `rank` got furthest, and so knows the true cause."""

    rank: tuple[float, ...]
    error: FormatError


def by_separator(paste: Paste, alphabet: Alphabet) -> Iterator[tuple[float, Iterator[Reading | Failure]]]:
    """For each separator, the share of the tokens that are cells, and what comes of it. The best come first."""
    lines = frames.without_frame(paste.rows or edge_labels.without_notes(paste.lines, alphabet), alphabet)
    plain = [text for _, text in lines if not alphabet.has_word(text) and not frames.is_rule(text, alphabet)]
    fewest = 1 + (SPACE in alphabet.chosen)  # one mark then sets a label apart
    marks = [mark for mark in MARKS if mark not in alphabet and any(text.count(mark) >= fewest for text in plain)]
    is_spaced = any(len(text.split()) > 1 for text in plain)
    unmarked = [COLUMNS] if SPACE in alphabet.chosen else [SPACE, PACKED] if is_spaced else [PACKED, SPACE]
    separators = [paste.separator] if paste.separator else marks + unmarked
    styles = sorted((RowStyle.of(plain, alphabet, separator) for separator in separators), key=lambda it: -it.share)
    return ((it.share, _outcomes(lines, paste, it)) for it in styles if 2 * it.share >= styles[0].share)


def _outcomes(lines: list[Line], paste: Paste, style: RowStyle) -> Iterator[Reading | Failure]:
    try:
        rules = [] if paste.rows else frames.rules_in(lines, style)
        lines = [line for line in lines if line.number not in rules]
        proposals = list(_of_literal(lines, paste.lines) if paste.rows else _of_text(lines, style))
    except FormatError as error:
        yield Failure((), error)
        return
    lines = [] if paste.rows else lines
    for proposal in filter(None, (edge_labels.take_labels(proposal, style) for proposal in proposals)):
        if lines and not proposal.row_labels:
            proposal = proposal._replace(body=_with_empty_rows(proposal, lines, style))
        for cells, heads in spaces.tables_of(proposal.body, proposal.heads, style):
            rows = [Row(f"line {line.number}", row) for line, row in zip(proposal.body, cells, strict=True)]
            try:
                rows = edge_labels.under_head(rows, heads[0], proposal, style) if heads else rows
                is_digits = bool(lines) and all(text.strip().isdecimal() for _, text in proposal.body)  # and no codes
                table = Grid(rows, packed=style.separator == PACKED or is_digits)
            except FormatError as error:
                advised = FormatError(f"{error}{spaces.advice_on(proposal.body, style)}")
                yield Failure((len(proposal.edges), -len(proposal.outside)), advised)
            else:
                yield from _readings(table, proposal, lines, rules, style)


def _of_literal(rows: list[Line], code: list[Line]) -> Iterator[Proposal]:
    """The brackets say where the rows are."""
    yield Proposal(rows, [], code, ())
    if len(rows) > 1:
        yield Proposal(rows[1:], rows[:1], code, ("top", "left"))


def _of_text(lines: list[Line], style: RowStyle) -> Iterator[Proposal]:
    """Above the rows may stand the size, the total and labels, and below them labels and the total."""
    lines = [line for line in lines if any(style.split(line.text))] or [it for it in lines if it.text.strip(SPACE)]
    first, end = prose.block_of(lines, style)
    if max(end - first, style.width * (style.separator not in (PACKED, COLUMNS))) > MAX_SIDE + 16:  # labels come off
        check_sides(style.width, end - first)
    for start, stop, top, bottom in product(range(first, first + 4), range(end, end - 3, -1), (0, 1), (0, 1)):
        if not top <= start < stop <= len(lines) - bottom:
            continue
        body, heads = lines[start:stop], lines[start - top : start] + lines[stop : stop + bottom]
        if all(_may_state(text, body, style) for _, text in lines[first : start - top] + lines[stop + bottom : end]):
            for sides in product((0, 1), (0, 1)):
                edges = tuple(compress(("top", "bottom", "left", "right"), (top, bottom, *sides)))
                yield Proposal(body, heads, lines[: start - top] + lines[stop + bottom :], edges)


def _may_state(text: str, body: list[Line], style: RowStyle) -> bool:
    """Numbers are a row if they have its width, and its empty cells or its x for a hidden one."""
    cells = style.split(text)
    has_x = "x" in cells and any("x" in row for _, row in body)
    return is_summary(text) and not (len(cells) == style.width and (EMPTY in cells or has_x))


def _readings(
    table: Grid, proposal: Proposal, lines: list[Line], rules: list[int], style: RowStyle
) -> Iterator[Reading]:
    """One for each extent of the table. `lines` are all those of a text but its `rules`; a literal has none."""
    is_fixed = bool(proposal.row_labels) or not lines
    is_framed = all(text.rstrip(SPACE).endswith(FILLER) for _, text in proposal.body)
    grids = margins.extents(table, style.alphabet, is_fixed, bool(proposal.heads) or not lines, is_framed)
    for grid in grids:
        numbers, used = [row.line for row in grid.rows], replace(style, width=grid.size[0], symbols=grid.symbols)
        is_headed = len(numbers) > 1 and any(numbers[0] < rule < numbers[1] for rule in rules)
        doubt = (
            prose.doubt_about(proposal.outside, numbers, used, is_code=not lines)
            or (margins.DOUBT if len(grids) > 1 else None)
            or spaces.doubt_about([line for line in proposal.body if line.number in numbers], lines, used)
            or (spaces.doubt_about_ends(proposal.body + proposal.heads, style) if len(proposal.edges) < 2 else None)
            or (None if is_fixed else gap_in(numbers[is_headed:]))
            or edge_labels.doubt_about(proposal, grid)
        )
        yield Reading(grid, proposal.outside, proposal.edges, doubt)


def _with_empty_rows(proposal: Proposal, lines: list[Line], style: RowStyle) -> list[Line]:
    """The body, with the rows in and beside it that have only empty cells."""
    body, others = proposal.body, [line.number for line in proposal.heads + proposal.outside]
    after = max((number for number in others if number < body[0].number), default=0)
    before = min((number for number in others if number > body[-1].number), default=2**62)
    longest, width = max(len(text) for _, text in body), len(style.split(body[0].text))

    def is_row(text: str) -> bool:
        cells = style.split(text)
        return any(cells) or (len(text) == longest if style.separator == COLUMNS else len(cells) == width)

    return [line for line in lines if after < line.number < before and is_row(line.text)]
