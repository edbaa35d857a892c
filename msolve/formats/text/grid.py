"""Find the one grid in a text.

Every character is a cell, a known decoration (frames.py, edge_labels.py), or plainly apart from the board (prose.py).
Whatever else is left stays in its row, where it is refused as an unknown symbol or a wrong width.
"""

from msolve.board import MAX_SIDE
from msolve.errors import FormatError
from msolve.formats.table import MISSING, SPACE, Grid, Row, check_sides, notice, notice_gap
from msolve.formats.text import edge_labels, frames, prose, spaces
from msolve.formats.text.cells import PACKED, Alphabet, RowStyle
from msolve.formats.text.headers import is_summary
from msolve.formats.text.lines import Line, quoted
from msolve.formats.text.literals import Paste
from msolve.formats.text.size_line import find_summary


def find_grid(paste: Paste, alphabet: Alphabet) -> tuple[Grid, Line | None]:
    """The grid, and the line above it that gives its size or its total, if there is one."""
    if paste.rows:
        return _literal_grid(paste, alphabet)
    lines, marked = edge_labels.without_marked_labels(frames.without_frame(paste.lines, alphabet), alphabet)
    blank = [line for line in lines if not line.text.strip(" ")]
    lines = [line for line in lines if line.text.strip(" ")]
    plain = [line for line in lines if not alphabet.has_word(line.text) and not frames.is_rule(line.text, alphabet)]
    style = _layout([line for line in plain if line.number in marked] or plain, alphabet)

    rules = _rules(lines, style)
    lines = [line for line in lines if line.number not in rules]
    summary = find_summary(lines, [line for line in plain if line.text.strip()], marked, style)
    rows = prose.without_prose([line for line in lines if line != summary], plain, style) if style.width else []
    if not rows:
        start = f", which begins {quoted(lines[0].text.strip())}; a row holds no words" if lines else ""
        raise FormatError(f"there is no grid of cells in the input{start}")
    if SPACE in alphabet.chosen and style.separator == PACKED:
        return Grid(spaces.rows_with_spaces(rows, blank), loose=True), summary
    return _unlabelled_grid(rows, blank, rules, marked, style), summary


def _rules(lines: list[Line], style: RowStyle) -> list[int]:
    """The numbers of the lines that are rules. Markdown's may have one dash a column, and so look like a row."""
    barred, rules = [line for line in lines if "|" in line.text], []
    above = style.split(barred[0].text) if barred else []
    for number, text in lines:
        is_markdown = barred[1:2] == [(number, text)] and set(style.split(text)) == {"-"}
        if frames.is_rule(text, style.alphabet):
            if not frames.could_be_cells(text, style) or (
                is_markdown and (edge_labels.is_header(above) or "?" in above)
            ):
                rules.append(number)
        elif is_markdown and edge_labels.is_header(above):
            notice(f"read the dashes in line {number} as cells; if they are the rule of a table, remove them")
    return rules


def _unlabelled_grid(lines: list[Line], blank: list[Line], rules: list[int], marked: set[int], style: RowStyle) -> Grid:
    """`rules` and `marked` are the numbers of the lines that were rules, and that had a row label."""
    inner_rules = [at for at in rules if lines[0].number < at < lines[-1].number]
    headed = len(inner_rules) == 1 and inner_rules[0] < lines[1].number and (len(lines) > 2 or rules == inner_rules)
    if marked:
        headed = lines[0].number not in marked
    elif headed and inner_rules == rules and not any(style.split(lines[0].text)):
        lines, headed = lines[1:], False  # a Markdown table must have a header, if only an empty one
    with spaces.as_possible_cause(lines, style):
        cells, exact = edge_labels.without_labels(_rows(lines, style), style, headed, bool(marked))
        grid = _grid(cells, lines, style, exact)
    places = {row.place for row in grid.rows}
    rows = [line for line in lines if f"line {line.number}" in places]
    spaces.check_spaces(rows, blank, style, grid.size[0])
    first_filled = next((at for at, row in enumerate(grid.rows) if any(row.cells)), 0)
    top = max(first_filled, int(headed and rows[0] == lines[0]))  # the rule below a header is no gap
    notice_gap([number for number, _ in rows[top:]], grid.rows[top:])
    return grid


def _literal_grid(paste: Paste, alphabet: Alphabet) -> tuple[Grid, Line | None]:
    """The brackets say where the rows are, so none is prose. The code around them must hold no further row."""
    rows = frames.without_frame(paste.rows, alphabet)
    style = _layout(rows, alphabet, paste.separator)
    code = [line for line in paste.lines if line.text.strip()]
    summary = next((line for line in code if line.number < rows[0].number and is_summary(line.text)), None)
    for line in code:
        if line != summary:
            prose.check_code(line, style)
    if style.separator == PACKED and SPACE in alphabet.chosen:
        return Grid(spaces.rows_with_spaces(rows, [])), summary
    spaced = style.separator == PACKED and not style.is_complete and any(" " in text for _, text in rows)
    if spaced or len(rows) < len(paste.rows) or not all(text.strip() for _, text in rows):
        raise FormatError(f"the list in line {paste.rows[0].number} has spaces or an empty row; {spaces.ADVICE}")
    with spaces.as_possible_cause(rows, style):
        cells = _rows(rows, style)
        inside = style.separator != PACKED and edge_labels.inside_labels(cells, alphabet)
        grid = _grid(inside or cells, rows, style, bool(inside))
    spaces.check_spaces(rows, [], style, grid.size[0])
    return grid, summary


def _layout(rows: list[Line], alphabet: Alphabet, separator: str | None = None) -> RowStyle:
    style = RowStyle.of([text for _, text in rows], alphabet, separator)
    if max(style.width, len(rows)) > MAX_SIDE + 16:  # labels and padding may yet come off
        check_sides(style.width, len(rows))
    return style


def _rows(lines: list[Line], style: RowStyle) -> list[Row]:
    rows = [Row(f"line {number}", style.split(text)) for number, text in _without_margins(lines, style.separator)]
    for place, cells in rows:
        if "..." in cells or cells[:2] == ["..", ".."]:
            raise FormatError(f"the dots in {place} stand for cells that were left out in print; give them all")
    return rows


def _without_margins(lines: list[Line], separator: str) -> list[Line]:
    """Where empty cells are spelled out, a separator at the end of every line bounds no cell."""
    if separator in (PACKED, " ") or not _spells_out_empty_cells(lines):
        return lines
    texts = [text.strip(" ") for _, text in lines]
    left = min(len(text) - len(text.lstrip(separator)) for text in texts)
    right = min(len(text) - len(text.rstrip(separator)) for text in texts)
    return [Line(line.number, text[left : len(text) - right]) for line, text in zip(lines, texts, strict=True)]


def _spells_out_empty_cells(lines: list[Line]) -> bool:
    return any(word in text for _, text in lines for word in MISSING)


def _grid(rows: list[Row], lines: list[Line], style: RowStyle, exact: bool) -> Grid:
    return Grid(rows, packed=style.separator == PACKED, loose=not (exact or _spells_out_empty_cells(lines)))
