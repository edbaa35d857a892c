"""What is drawn around the rows of a board: frames, rules, brackets and quotes.

A mark that is taken off leaves a filler, so that the cells keep their columns.
"""

import re

from msolve.errors import FormatError
from msolve.formats.table import SPACE
from msolve.formats.text.cells import FILLER, Alphabet, RowStyle
from msolve.formats.text.edge_labels import counts_up
from msolve.formats.text.lines import Line, quoted
from msolve.formats.text.spaces import ADVICE

_BARS = str.maketrans("│┃║┆┊╎", "||||||")
_RULE = re.compile(r"[\s|:+]*+[-=_~\u2013\u2014\u2500-\u257f][-=_~\u2013\u2014\u2500-\u257f\s|:+]*+")
_COLUMN_RULE = re.compile(r"--:? ?\| ?:?--")  # of a Markdown table, even if a dash is a cell
_ONLY_CODE = re.compile(r"""\s*+([\[\](){} ]++[,;]?|\"\"\"|''')\s*+""")
_OPENING = re.compile(r"^ *+(array\(|- )?[\[ ]*\[|(?<=[\d:] )\[(?=.*\]$)")
_CLOSING = re.compile(r"\][\],;) ]{0,5}(dtype=\w+\))? *$")
_WRAPPINGS = [
    re.compile(r"""( *+")([^"]+)("[,;]?\s*)"""),
    re.compile(r"""( *+')([^']+)('[,;]?\s*)"""),
    re.compile(r"( *+[({])([^(){}]*)([)}][,;]?\s*)"),
]
_FRAMED = re.compile(r"\s*+\|( *+)[^\s|]++( *+)\|\s*+")
_LEFT_BAR, _RIGHT_BAR = re.compile(r"^\s*+\|"), re.compile(r"\|\s*+$")
_BESIDE_A_ROW = re.compile(r"\b(?i:row|col) (?=\d++ *+[:|])|\\hline|\\\\(?=\s*+(?:\\hline)?\s*+$)")  # also LaTeX's


def without_frame(lines: list[Line], alphabet: Alphabet) -> list[Line]:
    """The lines without the marks that most rows have at their ends. Rules stay, until the style is known."""
    if any(symbol and set(symbol) <= set("[](){}\"'") for symbol in alphabet.chosen):
        return lines
    lines = [Line(number, _BESIDE_A_ROW.sub(_filler, text)) for number, text in lines]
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
    bars = [bar for bar in (_LEFT_BAR, _RIGHT_BAR) if barred and all(map(bar.search, barred[1:] or barred))]
    has_blanks = SPACE in alphabet.chosen or not alphabet.is_complete({*"".join(barred)})
    if len(bars) == 1 and barred[-1].count("|") > 2 and has_blanks:
        return lines  # on one side only, or in some rows only, a bar may bound an empty cell
    for bar in bars:
        lines = [Line(number, bar.sub(_filler, text)) for number, text in lines]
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
    bare = [Line(number, _CLOSING.sub("", _OPENING.sub(_filler, text))) for number, text in lines]
    rows = [line for line, inside in zip(lines, bare, strict=True) if not alphabet.has_word(inside.text)]
    opened, closed = ({number for number, text in rows if end.search(text)} for end in (_OPENING, _CLOSING))
    if opened != closed and max(len(opened), len(closed)) > 1:
        raise FormatError(f"the brackets in line {min(opened ^ closed)} do not pair up; is the board cut, or two?")
    return bare


def _filler(match: re.Match[str]) -> str:
    return FILLER * len(match[0])


def is_rule(text: str, alphabet: Alphabet) -> bool:
    if not _RULE.fullmatch(text):
        return False
    return bool(_COLUMN_RULE.search(text)) or not all(mark in alphabet for mark in re.findall(r"[^\s|]", text))


def rules_in(lines: list[Line], style: RowStyle) -> list[int]:
    """The numbers of the lines that are rules, and of the empty header that a Markdown table must have.

    Dashes also stand for hidden cells or zeros, if there is one for each column and nothing else does.
    """
    barred, rules = [line for line in lines if "|" in line.text], []
    head = list(filter(None, style.split(barred[0].text))) if barred else []
    has_labels = len(head) > 2 and (counts_up(head) or counts_up(head[1:]))
    is_headed = has_labels or ((not head or "?" in head) and "-" not in style.alphabet)
    for line in lines:
        cells = style.split(line.text)
        is_markdown = is_headed and barred[1:2] == [line] and set(cells) == {"-"}
        if is_markdown and "-" in style.alphabet and len(cells) == len(head) and counts_up(head):
            raise FormatError(f"the dashes in line {line.number} could be cells or a rule; write ? or --- for each")
        if is_markdown or is_rule(line.text, style.alphabet):
            is_row = line.text.isascii() and len(cells) == style.width and max(map(len, cells)) == 1
            rules += [line.number] * (is_markdown or style.is_complete or not is_row)
    return [barred[0].number, *rules] if not head and rules == [line.number for line in barred[1:2]] != [] else rules
