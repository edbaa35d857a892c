"""From a paste or a file to its one reading, for positions and minefields alike.

docs/file-formats.md states the rules.
"""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from itertools import islice
from math import prod
from textwrap import dedent
from typing import NamedTuple

import numpy as np

from msolve.board import MAX_SIDE, whole_number
from msolve.errors import FormatError
from msolve.formats import workbooks
from msolve.formats.discord import as_characters
from msolve.formats.table import CLUE_SYMBOLS, EMPTY, Grid, Row
from msolve.formats.text.cells import Alphabet
from msolve.formats.text.headers import Header, split_header, without_events
from msolve.formats.text.lines import Line, decode
from msolve.formats.text.literals import Paste, split_literal
from msolve.formats.text.readings import Failure, Reading, by_separator
from msolve.wording import listing

Size = tuple[int, int] | None  # width, height
_QUOTE_MARKS = re.compile(r"^ *+(?!>>>)(?:> ?)++", re.MULTILINE)  # of a mail or a chat
_MARKUP = [  # around a cell or a label: Markdown's bold, code, escapes and links, and R's brackets
    re.compile(r"(\| *+)(?:\*\*|__)([^|*_\n]++)(?:\*\*|__)(?= *+\|)"),
    re.compile(r"`([^`\s]{1,2})`|\\([*#_])"),
    re.compile(r"(\| *+)\[([^|\[\]\n]++)\]\([^|()\s]*+\)(?= *+\|)"),
    re.compile(r"\[(?<!\S\[)(?:,(\d++)\]|(\d++),\](?= ))"),
]
_BOXES = re.compile(r"\[.\](?: ?\[.\]){2,512}+")  # a pair of brackets around each cell
_CUT = "a workbook keeps no empty cells at the edge of a board; shade its cells, or label its rows and columns"
_FENCE_OR_TAIL = re.compile(r"^ *+```\w*+|(?<! ) ++$", re.MULTILINE)
_WRITTEN = re.compile(r"Mines: \d{1,9}\n(?:(?:[0-8?F](?:[,\t][0-8?F])*+\n)++|(?:[0-8?F]++\n)++)")


class Meaning(NamedTuple):
    """What the symbols of a reading stand for, and the total that its text states."""

    cells: np.ndarray
    total: int | None
    reading: Reading


class Kind(NamedTuple):
    """How to read a position or a minefield. `interpret` raises FormatError where a symbol or a number has no role."""

    alphabet: Alphabet
    interpret: Callable[[Reading, Header], Meaning]
    is_possible: Callable[[Meaning], bool]


def texts_of(data: str | bytes, chosen: Collection[str]) -> list[str]:
    """One text or, of a sheet with shading, the text without it and that with it."""
    if isinstance(data, bytes) and workbooks.is_workbook(data):
        return workbooks.sheet_texts(data, chosen)
    text = without_events(decode(data))
    for markup in _MARKUP:
        text = markup.sub(r"\1\2", text, (MAX_SIDE + 2) ** 2)  # more are past the limit
    return [_BOXES.sub(lambda row: re.sub(r"\] ?\[|^\[|\]$", "|", row[0]), text, 2 * MAX_SIDE)]


def checked_size(size: Size) -> Size:
    if size is not None and not (isinstance(size, tuple | list) and len(size) == 2):
        raise FormatError("size is (width, height), such as (30, 16)")
    return size and (whole_number(size[0], "width", 1), whole_number(size[1], "height", 1))


def split_paste(text: str, chosen: Collection[str], size: Size) -> tuple[Header, Paste]:
    if ">" in text and ">" not in chosen and len(list(islice(_QUOTE_MARKS.finditer(text), 2))) > ("\n" in text.strip()):
        text = _QUOTE_MARKS.sub("", text)
    paste = split_literal(text, chosen)
    header, lines = split_header(paste.lines)
    if size := checked_size(size):
        width, height = size
        header = header._replace(width=width, height=height, source="size= (--size)")
    return header, paste._replace(lines=lines)


def read(data: str | bytes, texts: list[str], header: Header, paste: Paste, kind: Kind) -> Meaning:
    """The meaning of the one reading, or of the one among several that the rules of the game allow."""
    may_be_written = header.mines is not None and not kind.alphabet.chosen
    if may_be_written and _WRITTEN.fullmatch(dedent(_FENCE_OR_TAIL.sub("", texts[0]).strip("\n")) + "\n"):
        with suppress(FormatError):  # then it only looks like what msolve writes
            rows = [Row(f"line {number}", re.findall(r"[^,\s]", row)) for number, row in paste.lines if row.strip()]
            return kind.interpret(Reading(Grid(rows, packed=True), []), header)
    failures: list[Failure] = []
    found = _meanings(paste, header, kind, failures)
    if workbooks.is_workbook(data):
        cut, found = found, [it for it in found if not _may_be_cut(it.reading, kind.alphabet)]
        for shaded in texts[1:]:
            found += _meanings(split_paste(shaded, (), None)[1], header, kind, failures := [])
        if not found and (header.width or not texts[1:]):
            found = [it._replace(reading=it.reading._replace(doubt=_CUT)) for it in cut]
    if not found:
        raise max(failures, key=lambda failure: failure.rank).error
    found.sort(key=lambda meaning: meaning.reading.doubt is None)
    distinct = list({(it.cells.shape, it.cells.tobytes(), it.total): it for it in found}.values())
    possible = distinct if len(distinct) == 1 else list(filter(kind.is_possible, distinct))
    if len(possible) == 1 and (not (reading := possible[0].reading).doubt or header.states_size(*reading[:2])):
        return possible[0]
    raise _refusal([meaning.reading for meaning in possible or distinct])


def _meanings(paste: Paste, header: Header, kind: Kind, failures: list[Failure]) -> list[Meaning]:
    """Those of the first separator that has any. Another could only cut the same cells apart, or join them."""
    rows, lines = ([Line(number, as_characters(text)) for number, text in part] for part in paste[:2])
    found = []
    for share, outcomes in by_separator(paste._replace(rows=rows, lines=lines), kind.alphabet):
        for outcome in outcomes:
            if isinstance(outcome, Failure):
                failures.append(Failure((share, 0, *outcome.rank), outcome.error))
                continue
            try:
                found.append(kind.interpret(outcome, header))
            except FormatError as error:
                has_cells = all(kind.alphabet.is_cell(symbol or "0") for symbol in outcome.grid.symbols)
                cause = FormatError(outcome.doubt) if has_cells and outcome.doubt and outcome.outside else error
                failures.append(Failure((share, 1, has_cells, len(outcome.labelled), -len(outcome.outside)), cause))
        if found:
            break
    return found


def _may_be_cut(reading: Reading, alphabet: Alphabet) -> bool:
    """A sheet has no cells beyond its last filled ones, so empty cells may be missing at its edge."""
    symbols = set(reading.grid.symbols)
    is_open = EMPTY in symbols or symbols <= CLUE_SYMBOLS or symbols == {"*"}
    return is_open and not alphabet.is_complete(symbols) and len(reading.labelled) < 2


def _refusal(readings: list[Reading]) -> FormatError:
    """How they differ, and what settles it."""
    shared, kinds = set.intersection(*(set(reading.outside) for reading in readings)), []
    for grid, outside, labelled, _ in readings[:3]:
        roles = [f"line {line.number} as no row" for line in outside if line not in shared]
        roles += [f"labels on the {listing(labelled)}"] if labelled else []
        kinds.append("{}x{} with {}".format(*grid.size, listing(roles or ["cells alone"])))
    doubts = {reading.doubt for reading in readings}
    cause = doubts.pop() if len(doubts) == 1 and None not in doubts else f"the board could be {', or '.join(kinds)}"
    sizes = sorted({reading.grid.size for reading in readings}, key=prod)
    if len(sizes) == 1 < len(readings):
        return FormatError(f"{cause}; remove what is no cell, and write a symbol in each cell")
    options = dict.fromkeys("size=({0}, {1}) (--size {0}x{1})".format(*size) for size in (sizes[0], sizes[-1]))
    return FormatError(f"{cause}. Or give {' or '.join(options)}, if the board has that size")
