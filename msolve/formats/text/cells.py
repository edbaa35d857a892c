"""What counts as a cell or a word, and how the rows of a text are cut into cells."""

from __future__ import annotations

import re
import string
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

from msolve.formats.table import EMPTY, MISSING, is_number, symbol_of
from msolve.formats.text.lines import UNDECODED

PACKED = ""
_SEPARATORS = ("|", ";", ",", "\t", " ")
LETTER = rf"(?:[^\W\d_]|{UNDECODED})"
_WORD = re.compile(
    r"(?P<sign>https?://\S*+|>>>|(?<![\w-])[12]\d{3}-[01]\d-[0-3]\d(?![\d-]))"  # a link, a prompt or a date
    rf"|(?P<long>{LETTER}{{3,}}+)(?:[.?!*]++(?!\S))?"  # with the punctuation that ends a sentence
    rf"|(?<![^\s,;|\"])(?P<short>{LETTER}{{2}})(?=[.?!:\"]?(?![^\s,;|]))"  # two letters count only if they stand alone
)
_SPOILER = re.compile(r"(?:^|\|)\|[^|]++\|\|")  # unlike the empty cells of a table's header
REPEATED_BYTES = re.compile(rf"({UNDECODED}{{1,3}})\1++")  # a row of one symbol of an old code page
_symbol = lru_cache(maxsize=1024)(symbol_of)


@dataclass(frozen=True)
class Alphabet:
    """The `usual` symbols of a form, and those that the user has `chosen`.

    `is_complete` tells whether a board with the given symbols has one for all that a space or a dash could stand for.
    """

    usual: Collection[str]
    chosen: Collection[str]
    is_complete: Callable[[Collection[str]], bool]

    def __contains__(self, symbol: str) -> bool:
        return symbol in self.usual or symbol in self.chosen

    def is_cell(self, symbol: str) -> bool:
        return symbol in self or is_number(symbol)

    @cached_property
    def has_word(self) -> Callable[[str], bool]:
        """Every step asks this of every line, so the answers are kept."""
        return cache(lambda text: any(map(self._is_word, _WORD.finditer(text))))

    def between_words(self, text: str) -> list[str]:
        return _WORD.sub(lambda match: "\n" if self._is_word(match) else match[0], text).split("\n")

    def _is_word(self, match: re.Match[str]) -> bool:
        """Letters are no word if they are cells, one letter repeated, or a piece of the alphabet."""
        if not (word := match["long"] or match["short"]):
            return True
        cells = word in self or word in MISSING or all(letter in self for letter in word)
        repeated = len(set(word)) == 1 or REPEATED_BYTES.fullmatch(word)
        return not (cells or repeated or (match["long"] and word in string.ascii_letters))


@dataclass(frozen=True)
class RowStyle:
    """How the rows of a board are written: what separates their cells, how many they have, and which symbols."""

    alphabet: Alphabet
    separator: str
    width: int
    symbols: Collection[str]

    @staticmethod
    def of(texts: list[str], alphabet: Alphabet, separator: str | None = None) -> RowStyle:
        """The style that most of the lines have."""
        if separator is None:
            separator = _separator([text.strip(" ") for text in texts], alphabet)
        rows = [_split(text, separator) for text in texts if text.strip() or separator == "\t"]
        widths = Counter(map(len, rows))
        width = max(widths, key=lambda width: (widths[width], width), default=0)
        return RowStyle(alphabet, separator, width, set().union(*(row for row in rows if len(row) == width)))

    @property
    def is_complete(self) -> bool:
        return self.alphabet.is_complete(self.symbols)

    def split(self, text: str) -> list[str]:
        return _split(text, self.separator)


def _separator(texts: list[str], alphabet: Alphabet) -> str:
    """A mark that most lines have; of several, the first that cuts them into cells."""
    filled = [text.strip() for text in texts if text.strip()]
    if all(len(text) == 1 for text in filled) and len({text.count("\t") for text in texts} | {0}) == 2:
        return "\t"  # a spreadsheet with at most one filled cell a row
    spoilers = any(_SPOILER.search(text) for text in filled)
    usable = [mark for mark in _SEPARATORS if mark not in alphabet and not (mark == "|" and spoilers)]
    common = [mark for mark in usable if 2 * sum(mark in text for text in filled) >= max(len(filled), 1)]
    if "\t" not in common and all("\t" in text for text in texts) and any("\t" in text for text in filled):
        common.insert(0, "\t")
    for mark in common:
        cells = {cell for text in filled[1:4] + filled[-3:] for cell in _split(text, mark)}
        if all(cell == EMPTY or alphabet.is_cell(cell) for cell in cells):
            return mark
    if not common and all(alphabet.is_cell(symbol_of(text)) for text in filled) and "-" in "".join(filled):
        return PACKED if "-" in alphabet else " "  # one column of codes
    return common[0] if common else PACKED


def _split(text: str, separator: str) -> list[str]:
    if separator == PACKED:
        return list(text.strip().strip('"'))
    by_spaces = separator == " " or (separator == "|" and "|" not in text)  # column labels often have no bars
    return list(map(_symbol, text.split(None if by_spaces else separator)))
