"""Which lines around a board are plainly apart from it. A line that may hold cells is never dropped."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from msolve.errors import FormatError
from msolve.formats.table import CLUE_SYMBOLS, is_number, symbol_of
from msolve.formats.text.cells import COLUMNS, LETTER, PACKED, RowStyle
from msolve.formats.text.edge_labels import counts_up
from msolve.formats.text.headers import is_summary
from msolve.formats.text.lines import Line, quoted

_NAME = re.compile(r"[^\W\d]+[ _]?\d+")  # such as c0
_NO_CELLS = re.compile(r"\(\d+, ?\d+\)|^(#)#{0,5} +(?=\w)| (#)(?=\d)|\b\d+(x)\d+\b")  # as in (0, 2), # A, #12 or 9x9
_ONE_LETTER = re.compile(LETTER)
_PIECE = re.compile(r":|[^\s:|,;=()\[\]{}]+")


def block_of(lines: list[Line], style: RowStyle) -> tuple[int, int]:
    """The span of the lines that may be rows. Bare numbers that prose parts from the rest are not among them."""
    may_be_row = [_may_be_row(text.strip(), style) for _, text in lines]
    places = [at for at, is_row in enumerate(may_be_row) if is_row]
    places = [at for at in places if not is_summary(lines[at].text)] or places
    if not places:
        begins = f", which begins {quoted(lines[0].text.strip())}" if lines else ""
        is_name = len(lines) == 1 and re.search(r"\w\.[A-Za-z]+$", lines[0].text)
        raise FormatError(f"there is no grid of cells in the input{begins}" + "; use `read` for a file" * bool(is_name))
    first, end = places[0], places[-1] + 1
    while first and may_be_row[first - 1]:
        first -= 1
    while may_be_row[end : end + 1] == [True]:
        end += 1
    return first, end


def _may_be_row(text: str, style: RowStyle) -> bool:
    is_cell, cells = style.alphabet.is_cell, style.split(text)
    filled = [cell for cell in cells if cell.strip()]
    has_name = any(_NAME.fullmatch(cell) and not all(map(is_cell, cell)) for cell in filled)
    if len(labels := re.findall(r"[^\s|,;]+", text)) > 2 and counts_up(labels):
        return True
    if style.alphabet.has_word(text) or has_name:
        return len(cells) == style.width and not _is_title(text, filled, style)
    if text == "***" and style.separator != PACKED:  # Markdown's rule
        return False
    signs = re.findall(r"[^\s,;|]", text)
    is_alike = len(set(signs)) <= 3 < len(signs) and not text.isascii()  # a row of a symbol that is not decoded
    return len(cells) == style.width or 2 * sum(map(is_cell, signs)) >= len(signs) or is_alike or is_summary(text)


def doubt_about(lines: list[Line], rows: list[int], style: RowStyle, is_code: bool) -> str | None:
    """Why one of the lines outside the `rows` may be a row too."""
    step = min((after - before for before, after in pairwise(rows)), default=2)
    sizes = f"{style.width}x{len(rows)}", f"{len(rows)}x{style.width}"

    def unless_cells(match: re.Match[str]) -> str:
        return match[0] if {*match.groups()} & {*style.symbols} and match[0] not in sizes else ":"

    for number, text in lines:
        text, touches = text.strip(), not is_code and rows[0] - step <= number <= rows[-1] + step
        if not text or (is_summary(text) and (number < rows[0] or not is_code)):
            continue
        runs = list(_runs(_NO_CELLS.sub(unless_cells, text), style))
        is_bare = "=" not in text and not style.alphabet.has_word(text)
        if is_code and is_bare and sum(map(len, runs)) > text.startswith(","):  # one may be an argument
            return f"line {number} has {quoted(text)} outside the brackets of the board; remove it"
        is_like = touches and (_is_as_wide(text, style) or (len(rows) == 1 and sum(map(len, runs)) > style.width > 2))
        if is_like or any(_may_be_cells(run, style, touches) for run in runs):
            return f"line {number} has {quoted(text)}, which may be a row with other text; remove the text, or the line"
    return None


def _runs(text: str, style: RowStyle) -> Iterator[list[str]]:
    """The stretches of cells between the words of a line, however they are separated."""
    is_cell, is_packed = style.alphabet.is_cell, style.separator in (PACKED, COLUMNS)
    for stretch in style.alphabet.between_words(text):
        pieces = [piece if is_packed else symbol_of(piece) for piece in _PIECE.findall(stretch)]
        pieces = [cell for piece in pieces for cell in ([piece] if is_cell(piece) and not is_packed else piece)]
        for in_run, run in groupby(pieces, lambda piece: is_cell(piece) or bool(_ONE_LETTER.fullmatch(piece))):
            if in_run and 2 * sum(map(is_cell, cells := list(run))) > len(cells):
                yield cells


def _may_be_cells(run: list[str], style: RowStyle, touches: bool) -> bool:
    """Anywhere, a row's worth with signs in it. Next to the board, also half of that, or a row's worth of clues."""
    signs = {cell for cell in run if style.alphabet.is_cell(cell) and (not cell.isdecimal() or cell in style.symbols)}
    signs -= CLUE_SYMBOLS
    if not signs:
        is_long = len(run) == style.width or (len(run) > style.width and style.separator != PACKED)
        return touches and is_long and set(run) <= CLUE_SYMBOLS and style.alphabet.fits_an_edge(run[-style.width :])
    if len(run) >= style.width:
        return touches or style.width > 2 or "?" in signs
    return touches and 2 * len(run) > style.width > 3 and signs <= set(style.symbols)


def _is_as_wide(text: str, style: RowStyle) -> bool:
    """As a row, and with some cells in it."""
    if len(cells := style.split(text)) != style.width:
        return False
    if style.separator in (PACKED, COLUMNS):
        return text.isascii() and not (" " in text or text.istitle() or text.endswith(":"))
    return any(cell in style.alphabet or (cell in style.symbols and is_number(cell)) for cell in cells if cell)


def _is_title(text: str, filled: list[str], style: RowStyle) -> bool:
    """Whether a line that is as wide as a row is mostly words. A row of unknown symbols would repeat them."""
    strange = [cell for cell in filled if not style.alphabet.is_cell(cell)]
    varied = 2 * len(set(strange)) > len(strange) and 2 * len(strange) >= len(filled)
    return len("".join(set(strange))) > 2 and (varied or (style.separator == PACKED and " " in text))
