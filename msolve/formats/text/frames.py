"""What is drawn around the rows of a board: frames, rules, brackets and quotes.

A mark that is taken off leaves a space, so that the cells keep their columns.
"""

import re

from msolve.errors import FormatError
from msolve.formats.table import SPACE
from msolve.formats.text.cells import Alphabet, RowStyle
from msolve.formats.text.lines import Line, quoted
from msolve.formats.text.spaces import ADVICE

_BARS = str.maketrans("│┃║┆┊╎", "||||||")
_RULE = re.compile(r"[\s|:+]*+[-=_~\u2013\u2014\u2500-\u257f][-=_~\u2013\u2014\u2500-\u257f\s|:+]*+")
_COLUMN_RULE = re.compile(r"--:? ?\| ?:?--")  # of a Markdown table, even if a dash is a cell
_ONLY_CODE = re.compile(r"""\s*+([\[\](){} ]++[,;]?|\"\"\"|''')\s*+""")
_OPENING = re.compile(r"^ *+(array\()?[\[ ]*\[")
_CLOSING = re.compile(r"\][\],;) ]{0,5}(dtype=\w+\))? *$")
_WRAPPINGS = [
    re.compile(r"""( *+")([^"]+)("[,;]?\s*)"""),
    re.compile(r"""( *+')([^']+)('[,;]?\s*)"""),
    re.compile(r"( *+[({])([^(){}]*)([)}][,;]?\s*)"),
]
_FRAMED = re.compile(r"\s*+\|( *+)[^\s|]++( *+)\|\s*+")
_LEFT_BAR, _RIGHT_BAR = re.compile(r"^\s*+\|"), re.compile(r"\|\s*+$")


def without_frame(lines: list[Line], alphabet: Alphabet) -> list[Line]:
    """The lines without the marks that most rows have at their ends. Rules stay, until the style is known."""
    if any(symbol and set(symbol) <= set("[](){}\"'") for symbol in alphabet.chosen):
        return lines
    lines = _without_brackets([line for line in lines if not _ONLY_CODE.fullmatch(line.text)], alphabet)
    for wrapping in _WRAPPINGS:
        rows = _row_texts(lines, alphabet)
        if 2 * sum(bool(wrapping.fullmatch(text)) for text in rows) > len(rows):
            lines = [_unwrapped(line, wrapping) for line in lines]
    if any(bar in alphabet for bar in "|│┃║"):
        return lines
    lines = [Line(number, text.translate(_BARS)) for number, text in lines]
    barred = [text for text in _row_texts(lines, alphabet) if "|" in text]
    _check_margins(barred, alphabet)
    for bar in (_LEFT_BAR, _RIGHT_BAR):  # unless every row has it, it bounds an empty cell; labels may lack it
        if barred and all(map(bar.search, barred[1:] or barred)):
            lines = [Line(number, bar.sub("", text)) for number, text in lines]
    return lines


def _check_margins(rows: list[str], alphabet: Alphabet) -> None:
    """A frame is padded alike on both sides. More spaces on one side may be cells."""
    matches = [match for row in rows if (match := _FRAMED.fullmatch(row))]
    if matches and len(matches) == len(rows) and SPACE not in alphabet.chosen:
        left, right = (min(len(match[side]) for match in matches) for side in (1, 2))
        if left != right and not alphabet.is_complete(set("".join(rows))):
            raise FormatError(f"the frame has more spaces on one side of {quoted(rows[0].strip())}; {ADVICE}")


def _row_texts(lines: list[Line], alphabet: Alphabet) -> list[str]:
    return [text for _, text in lines if text.strip() and not alphabet.has_word(text) and not is_rule(text, alphabet)]


def _unwrapped(line: Line, wrapping: re.Pattern[str]) -> Line:
    match = wrapping.fullmatch(line.text)
    return Line(line.number, match[2]) if match else line


def _without_brackets(lines: list[Line], alphabet: Alphabet) -> list[Line]:
    """Rows as Python prints them one by one, or one pair of brackets around them all."""
    bare = [Line(number, _CLOSING.sub("", _OPENING.sub(_spaces, text))) for number, text in lines]
    rows = [line for line, inside in zip(lines, bare, strict=True) if not alphabet.has_word(inside.text)]
    opened, closed = ({number for number, text in rows if end.search(text)} for end in (_OPENING, _CLOSING))
    if opened != closed and max(len(opened), len(closed)) > 1:
        raise FormatError(
            f"the brackets in line {min(opened ^ closed)} do not pair up; is the board cut short, or is it two?"
        )
    return bare


def _spaces(match: re.Match[str]) -> str:
    return " " * len(match[0])


def is_rule(text: str, alphabet: Alphabet) -> bool:
    if not _RULE.fullmatch(text):
        return False
    return bool(_COLUMN_RULE.search(text)) or not all(mark in alphabet for mark in re.findall(r"[^\s|]", text))


def could_be_cells(rule: str, style: RowStyle) -> bool:
    """Dashes also stand for hidden cells or zeros, if there is one for each column and nothing else does."""
    cells = style.split(rule)
    return rule.isascii() and len(cells) == style.width and max(map(len, cells)) == 1 and not style.is_complete
