"""Nested lists in source code or printed output: Python, NumPy, PyTorch, JAX, JSON, C and the like.

NumPy prints no commas, and Python would join its strings into one. So the innermost lists stay text, to be read like
any other rows; `json` reads how they are nested, and `ast` reads the strings.
"""

import ast
import json
import re
import warnings
from collections.abc import Collection
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from msolve.board import MAX_SIDE
from msolve.errors import FormatError
from msolve.formats.arrays import board_shape
from msolve.formats.table import BLANKS, is_number, symbol_of
from msolve.formats.text.lines import MAX_LINE_LENGTH, Line, cleaned, lines_of, past_the_limit, quoted

_MAX_DEPTH = 8
_MAX_BRACKETS = 2 * (MAX_SIDE + 2) ** 2  # with a spare axis, every cell has a pair
_CALL = r"[A-Za-z_][\w.!]{0,30}+"
_COMMENT = r"(?:#|//) ?[A-Za-z]{2}[^\n\[\](){}]*+"
_SPACE = rf"(?:\s++|{_COMMENT})*+"
_STRING = r"""b?(?:"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+')"""
_START = re.compile(
    rf"(?:[\[{{]|\((?<![\w)\]]\()){_SPACE}"
    rf"(?:(?:{_CALL})?[\[({{](?!\s*+{_STRING}\s*+:)|(?={_STRING}{_SPACE}[^:]))"
)
_CELL_SIGN = re.compile(r"[\w?#*.]")
_BRACKET = re.compile(r"[\[\](){}]")
_BETWEEN = re.compile(rf"(?:[\s,]++|{_COMMENT}|\w{{1,30}}=[\w.:'\"<]++)*+(?:{_CALL})?")  # two rows
_ONLY_STRINGS = re.compile(rf"(?:{_SPACE}{_STRING}{_SPACE},?)++{_SPACE}")
_STRING_OR_COMMENT = re.compile(rf"({_STRING})|{_COMMENT}")
_SCALAR = re.compile(r"\bnp\.(?:u?int|float|str_)\d*\(([^()\[\]\n]{1,30})\)")
_KEY = re.compile(r"""[{(,] *+(["']?(?:width|height)["']? *+[:=] *+\d{1,9})(?= *+[,})])""", re.IGNORECASE)
_MATRIX = re.compile(r"(?<![\w\]])\[(\s*+[^\s,;\[\]]++[ ,][^\[\];]++(?:;[^\[\];]*+)++)\](')?")  # MATLAB's and Julia's
# Code that leaves the cells where they are. Any other attribute, a subscript or arithmetic may move or change them.
_HARMLESS = r"astype|to|type|float|double|long|int|cpu|cuda|numpy|tolist|copy|clone|detach|(?:un)?squeeze"
_CHANGE_AFTER = re.compile(
    rf"(?:(?:,[^()\n]*+)?\)|\.(?:{_HARMLESS})\([^()\n]*+\)|\[None\])*+"
    rf"(\.(?!(?:{_HARMLESS})\b)(?:T\b|[a-z]\w*+)|\[[^\]\n]*+\]| *+[-+*/%] *+\d+(?= *+(?:[);#\n]|$)))"
)
_CHANGE_BEFORE = re.compile(rf"\b((?:flip|rot90|transpose|swapaxes|roll|pad|tile)\w*+)\( *+(?:{_CALL}\()?$")


class Paste(NamedTuple):
    """A text as the `rows` of the literal in it, if there is one, and all its other `lines`."""

    rows: list[Line]
    lines: list[Line]
    separator: str | None = None  # of the cells in the rows, where they could not tell it themselves


def split_literal(text: str, chosen: Collection[str]) -> Paste:
    """Take the longest literal out of the text."""
    too_large = text.count(",") > _MAX_BRACKETS
    if too_large or not any(bracket in text for bracket in "[({") or any(map(_BRACKET.search, chosen)):
        return Paste([], lines_of(text))
    text = _SCALAR.sub(r"\1", text, _MAX_BRACKETS) if "np." in text else text
    text = _MATRIX.sub(_as_nested_list, text) if text.count("[") == 1 else text
    found = _literals(text)
    if not found or (len(found) > 1 and all(len(brackets) == 2 for brackets in found)):  # a list of cells on each line
        return Paste([], lines_of(text))
    brackets = max(found, key=lambda brackets: brackets[-1] - brackets[0])
    start, end = brackets[0], brackets[-1] + 1
    before, inside, after = text[:start], text[start:end], text[end:]
    lines = lines_of(before + "\n" * inside.count("\n") + " " + re.sub(r"^[)\]]*[.?!]+(?!\S)", "", after))
    if _is_beside_a_grid(before, inside, after) or not (rows := _rows(text, brackets)):
        return Paste([], lines_of(text))
    if re.match(r" *\* *\w", after):
        raise FormatError(f"the code after line {rows[-1].number} repeats a list; write out every row")
    if change := _CHANGE_AFTER.match(after) or _CHANGE_BEFORE.search(before[-200:]):
        raise FormatError(f"{quoted(change[1])} would change the array of line {rows[0].number}, but code is not run")
    keys = [Line(number, key) for number, code in lines for key in _KEY.findall(code)]
    one_column = len(brackets) > 2 and all(is_number(it := symbol_of(row)) or it in BLANKS[:2] for _, row in rows)
    return Paste(rows, lines + keys, "," if one_column else None)


def _as_nested_list(matrix: re.Match[str]) -> str:
    return "[[" + re.sub(r";(\s*)", r"],\1[", matrix[1].rstrip("; \n")) + "]]" + ".T" * bool(matrix[2])


def _is_beside_a_grid(before: str, literal: str, after: str) -> bool:
    """Whether several lines without words hold more than the literal does, which may then list some cells."""
    others = before.split("\n")[:-1] + after.split("\n")[1:]
    sizes = [len(_CELL_SIGN.findall(line)) for line in others if line and not re.search("[A-Za-z][a-z]{2}", line)]
    content = re.sub(r"""[\s,"'\[\](){}]""", "", literal[: 100 * sum(sizes)])
    return sum(map(bool, sizes)) > 1 and sum(sizes) > len(content)


def _literals(text: str) -> list[list[int]]:
    """For each nested list or list of strings, where its brackets are. One that is never closed ends the search."""
    found: list[list[int]] = []
    while len(found) < MAX_SIDE and (start := _START.search(text, found[-1][-1] if found else 0)):
        brackets, depth = [], 0
        for bracket in islice(_BRACKET.finditer(text, start.start()), _MAX_BRACKETS):
            brackets.append(bracket.start())
            depth += 1 if bracket[0] in "[({" else -1
            if not 0 < depth <= _MAX_DEPTH:
                break
        if depth:
            break
        found.append(brackets)
    return found


def _rows(text: str, brackets: list[int]) -> list[Line]:
    """None at all, if it is some other code."""
    if len(brackets) == 2:
        return _string_rows(text, brackets[0] + 1, brackets[1])
    number = text.count("\n", 0, brackets[0]) + 1
    skeleton, lists = [], list[Line]()  # the nesting in JSON, with each innermost list as its index
    for left, right in pairwise(brackets):
        between = text[left + 1 : right]
        if len(between) > MAX_LINE_LENGTH:
            raise past_the_limit(number)
        if text[left] in "[({" and text[right] in "])}":
            skeleton.append(f"{len(lists)}")
            lists.append(Line(number, between))
        elif not _BETWEEN.fullmatch(between):
            if "..." in between:
                raise FormatError(f"the dots after line {number} stand for rows that were left out in print")
            return []
        else:
            skeleton.append("[" if text[left] in "[({" else "]" if text[right] in "])}" else ",")
        number += between.count("\n")
    try:
        nesting = np.shape(json.loads("".join(skeleton)))
    except ValueError:
        raise FormatError(f"the lists from line {lists[0].number} on are not nested as the rows of a board") from None
    if all(len(cell.replace(",", " ").split()) == 1 for _, cell in lists):
        width = board_shape((*nesting, 1))[1]
        cells = [cell.strip().rstrip(",") for _, cell in lists]
        lists = [Line(lists[at].number, ", ".join(cells[at : at + width])) for at in range(0, len(lists), width)]
    else:
        board_shape((*nesting, len(lists[0].text.replace(",", " ").split())))
    if len(lists) > MAX_SIDE + 16:
        raise past_the_limit(lists[MAX_SIDE].number)
    rows = [cleaned(number, _on_one_line(row)) for number, row in lists]
    return [_unescaped(row) if "\\" in row.text else row for row in rows]


def _on_one_line(row: str) -> str:
    """NumPy wraps a long row, and a formatter may give each cell a line. A comma may end a list."""
    return re.sub(r"(?<=[^\s,]),$", "", " ".join(map(str.strip, row.split("\n"))).strip() if "\n" in row else row)


def _string_rows(text: str, start: int, end: int) -> list[Line]:
    if not _ONLY_STRINGS.fullmatch(text, start, end):
        return []
    rows, number, counted = list[Line](), 1, 0
    for string in (match for match in _STRING_OR_COMMENT.finditer(text, start, end) if match[1]):
        number, counted = number + text.count("\n", counted, string.start()), string.start()
        if len(rows) > MAX_SIDE + 16:
            raise past_the_limit(number)
        rows.append(cleaned(number, _string(cleaned(number, string[1]))))
    are_cells = any(len(row) == 1 or re.fullmatch(r"-\d+", row) for _, row in rows)
    return [] if are_cells and len({number for number, _ in rows}) < len(rows) else rows


def _unescaped(row: Line) -> Line:
    return cleaned(row.number, re.sub(_STRING, lambda string: _string(Line(row.number, string[0])), row.text))


def _string(literal: Line) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):  # about unknown escapes, which are refused as cells anyway
            string: str = ast.literal_eval(literal.text.removeprefix("b"))
        return string.encode("utf-16", "surrogatepass").decode("utf-16").rstrip("\n")  # JSON writes emoji in halves
    except (SyntaxError, ValueError):
        raise FormatError(f"line {literal.number} has a string that cannot be read") from None
