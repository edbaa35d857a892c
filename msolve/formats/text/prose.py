"""Which lines around a board are plainly apart from it. A line that may hold cells is never dropped in silence."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from msolve.errors import FormatError
from msolve.formats.table import EMPTY, is_number, notice, symbol_of
from msolve.formats.text.cells import LETTER, PACKED, REPEATED_BYTES, RowStyle
from msolve.formats.text.edge_labels import counts_up
from msolve.formats.text.lines import Line, quoted

_NAME = re.compile(r"[^\W\d]+[ _]?\d+")  # of a column, such as c0
_HEADING = re.compile(r"^#{1,6} +(?=\w)")
_COORDINATES = re.compile(r"\(\d+, ?\d+\)")
_ONE_LETTER = re.compile(LETTER)
_GAP = r"[\s,;|]"
_PIECE = re.compile(r"[:|]|[^\s:|,;=()\[\]{}]+")


def without_prose(lines: list[Line], plain: list[Line], style: RowStyle) -> list[Line]:
    """The lines from the first row to the last. `plain` are those of them that have no word."""
    numbers = [line.number for line in plain if len(style.split(line.text)) == style.width]
    step = min((after - before for before, after in pairwise(numbers)), default=2)

    def trimmed(lines: list[Line]) -> list[Line]:
        start = 0
        for at, line in enumerate(lines):
            if _is_apart(line, style, any(abs(line.number - number) <= step for number in numbers)):
                start = at + 1
            elif any(style.split(line.text)) or not any(style.symbols):
                break  # but not at an empty row, which may come before a spreadsheet's title
        return lines[start:]

    lines = trimmed([line for line in lines if line.text.strip() or len(style.split(line.text)) == style.width])
    return lines[:1] + trimmed(lines[:0:-1])[::-1]


def _is_apart(line: Line, style: RowStyle, touching: bool) -> bool:
    """Whether a line above or below the board is no row. `touching`: it stands where the next row would."""
    text, cells, width = line.text.strip(), style.split(line.text), style.width
    filled = [cell for cell in cells if cell.strip()]
    names = filled[1:] if len(filled) > 2 and not counts_up(filled) else filled
    if len(cells) in (width, width - 1) and counts_up(names) and (touching or len(names) > 1):
        return False  # column labels, perhaps after a corner
    has_name = any(_NAME.fullmatch(cell) and not all(map(style.alphabet.is_cell, cell)) for cell in filled)
    if not style.alphabet.has_word(text) and not has_name:
        return len(cells) != width and not _could_be_ragged_row(text, filled, style)
    _check_no_row(line, style, touching)
    if len(cells) != width:
        if touching and _begins_with_cells(text, style):
            _notice_skipped(line)
        return True
    if not _is_title(text, filled, style):
        return False
    if touching and _could_be_cells(text, filled, style):
        _notice_skipped(line)
    return True


def _begins_with_cells(text: str, style: RowStyle) -> bool:
    """As a row does that has lost some cells and gained a remark."""
    start = style.split(style.alphabet.between_words(text)[0].strip(" -<(/"))
    signs = {cell for cell in start if not cell.isdecimal()} - {EMPTY}
    return 2 * len(start) > style.width and bool(signs) and signs <= set(style.symbols)


def _could_be_ragged_row(text: str, filled: list[str], style: RowStyle) -> bool:
    if (text == "***" and style.separator != PACKED) or re.fullmatch(
        rf"({style.width}x\d+|\d+x{style.width})(/\d+)?", text
    ):
        return False  # Markdown's rule, or the size
    undecoded = len(text) >= style.width and REPEATED_BYTES.fullmatch(text) is not None
    return undecoded or 2 * sum(map(style.alphabet.is_cell, filled)) >= len(filled) or _only_cells(text, style)


def check_code(line: Line, style: RowStyle) -> None:
    """Refuse a line beside a literal if it has cells of its own: a stray row, a second board, or arithmetic."""
    if (_only_cells(line.text, style) or line.text.strip() in style.alphabet) and "=" not in line.text:
        raise FormatError(f"line {line.number} has {quoted(line.text.strip())} outside the brackets of the board")
    _check_no_row(line, style, touching=False)


def _check_no_row(line: Line, style: RowStyle, touching: bool) -> None:
    """Refuse text with a row's worth of cells in it, unless they may well belong to the prose."""
    text = _COORDINATES.sub(":", line.text.strip())
    text = text if "#" in style.symbols else _HEADING.sub("", text)
    runs = [(run, _is_plainly_cells(run, style)) for run in _runs(text, style)]
    for other in sorted({PACKED, " "} - {style.separator}) if "?" in text else ():
        runs += [(run, False) for run in _runs(text, replace(style, separator=other)) if "?" in run]
    for run, plainly_cells in runs:
        if not plainly_cells and not (touching and _could_be_edge(run, style)):
            continue
        cells = f"{_GAP}*".join(map(re.escape, filter(None, run)))
        if plainly_cells or re.search(rf"(?:^|[:=]){_GAP}*+{cells}(?:{_GAP}|$)", text):  # where a row would stand
            raise FormatError(
                f"line {line.number} has {quoted(line.text.strip())}, which may be a row with other text; "
                "put the row on a line of its own, or remove the line"
            )
        _notice_skipped(line)


def _is_plainly_cells(run: list[str], style: RowStyle) -> bool:
    """As opposed to numbers, a size, #12, or a sign or two."""
    codes = set(style.symbols) - {*"012345678"}
    signs = {cell for cell in run if not cell.isdecimal() or cell in codes} - {EMPTY}
    return "?" in signs or (bool(signs) and style.width > 2 and not re.fullmatch(r"#\d+|\d+x\d+", "".join(run)))


def _runs(text: str, style: RowStyle) -> Iterator[list[str]]:
    """The stretches of cells that are at least as long as a row. A stray letter or a row label does not break one."""
    is_cell, separator = style.alphabet.is_cell, style.separator
    for at, stretch in enumerate(style.alphabet.between_words(text)):
        if len(stretch) < style.width:
            continue
        if separator == PACKED:
            pieces = list(stretch)
        else:
            stretch = stretch.rstrip(" " + separator) if at else stretch.rstrip().removesuffix(separator)
            stretch = stretch.lstrip().removeprefix(separator if at else "")  # those beside a word bound no cell
            parts = [stretch] if separator == " " else stretch.split(separator)
            pieces = [symbol_of(piece) for part in parts for piece in _PIECE.findall(part) or [EMPTY]]
        letters = pieces if separator == PACKED else pieces[: at == 0]
        members = {EMPTY, *filter(is_cell, pieces), *filter(_ONE_LETTER.fullmatch, letters)}
        for in_run, group in groupby(pieces, members.__contains__):
            run = list(group)
            if in_run and len(run) >= style.width and 2 * sum(map(is_cell, run)) > sum(map(bool, run)):
                yield run


def _could_be_edge(run: list[str], style: RowStyle) -> bool:
    """Clues along an edge are at most 3, at most 2 in a corner, and at most 1 apart. The first may be a row number."""
    if not all(cell.isdecimal() and cell not in style.alphabet.chosen for cell in run if cell):
        return True
    packed = style.separator == PACKED
    clues = [cell or "0" for cell in (run if packed else run[1:] or run)]
    if not set(clues) <= {*"0123"} or clues[-1] == "3" or (packed and len(run) > style.width):
        return False
    return EMPTY in run or all(abs(int(left) - int(right)) < 2 for left, right in pairwise(clues))


def _only_cells(text: str, style: RowStyle) -> bool:
    """Whether it holds several cells and nothing else, however they are separated."""
    is_cell, pieces = style.alphabet.is_cell, [symbol_of(piece) for piece in _PIECE.findall(text) if piece != "|"]
    several = len(pieces) > 1 or len("".join(pieces)) >= max(style.width, 2)
    return several and all(is_cell(piece) or all(map(is_cell, piece)) for piece in pieces)


def _is_title(text: str, filled: list[str], style: RowStyle) -> bool:
    """Whether a line that is as wide as a row is mostly words. A row of unknown symbols would repeat them."""
    strange = [cell for cell in filled if not style.alphabet.is_cell(cell)]
    varied = 2 * len(set(strange)) > len(strange) and 2 * len(strange) >= len(filled)
    return len("".join(set(strange))) > 2 and (varied or (style.separator == PACKED and " " in text))


def _could_be_cells(text: str, filled: list[str], style: RowStyle) -> bool:
    if style.separator == PACKED:
        return text.isascii() and not (" " in text or text.istitle() or text.endswith(":"))
    return any(cell in style.alphabet or (cell in style.symbols and is_number(cell)) for cell in filled)


def _notice_skipped(line: Line) -> None:
    notice(f"skipped line {line.number}, {quoted(line.text.strip())}, as prose, though it may be a row")
