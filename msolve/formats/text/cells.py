"""What counts as a cell or a word, and how the rows of a text are cut into cells."""

from __future__ import annotations

import re
import string
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import chain

from msolve.formats.table import MISSING, is_number, symbol_of
from msolve.formats.text.lines import UNDECODED

PACKED, COLUMNS = "", "columns"  # no separator; with the second, a space is a cell
MARKS = ("|", ";", ",", "&", "\t")
FILLER = "\x1f"  # stands where a frame or a label was. Python takes it for a space
LETTER = rf"(?:[^\W\d_]|{UNDECODED})"
_WORD = re.compile(
    r"(?P<sign>https?://\S*+|>>>|(?<![\w-])[12]\d{3}-[01]\d-[0-3]\d(?![\d-])"  # a link, a prompt or a date
    r"|(?<!\d)\d++, ?\d++[)\]],? ?[(\[]\d++, ?\d++(?!,))"  # a list of places
    rf"|(?P<long>{LETTER}{{3,}}+)(?:[.?!*]++(?!\S))?"  # with the punctuation that ends a sentence
    rf"|(?<![^\s,;|\"])(?P<short>{LETTER}{{2}})(?=[.?!:\"]?(?![^\s,;|]))"  # two letters count only if they stand alone
)
_REPEATED = re.compile(r"(.{1,3})\1++")
_symbol = lru_cache(maxsize=1024)(symbol_of)


@dataclass(frozen=True)
class Alphabet:
    """The `usual` symbols of a form, and those that the user has `chosen`.

    `is_complete` tells whether a board with the given symbols has one for all that a space or a dash could stand for.
    `zeros` are the chosen symbols that mean zero. `is_shifted`: every other row may be indented, as hexagons are.
    `fits_an_edge` tells whether some layout has the given clues as its first row.
    """

    usual: Collection[str]
    chosen: Collection[str]
    is_complete: Callable[[Collection[str]], bool]
    zeros: Collection[str] = ()
    is_shifted: bool = False
    fits_an_edge: Callable[[list[str]], bool] = bool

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
        """Letters are no word if they are cells, a few letters repeated, or a piece of the alphabet."""
        if not (word := match["long"] or match["short"]):
            return True
        cells = word in MISSING or word in self or f"\\{word}" in self or all(it in self for it in word)
        return not (cells or _REPEATED.fullmatch(word) or (match["long"] and word in string.ascii_letters))


@dataclass(frozen=True)
class RowStyle:
    """How the rows of a board are written: what separates their cells, how many they have, and which symbols."""

    alphabet: Alphabet
    separator: str
    width: int
    symbols: Collection[str]
    share: float  # of the tokens, that are cells

    @staticmethod
    def of(texts: list[str], alphabet: Alphabet, separator: str) -> RowStyle:
        """The style that most of the lines have."""
        rows = [split(text, separator) for text in texts]
        rows = list(filter(any, rows)) or rows
        widths, tokens = Counter(map(len, rows)), Counter(filter(None, chain.from_iterable(rows)))
        width = max(widths, key=lambda width: (widths[width], width), default=0)
        strange = sum(uses for token, uses in tokens.items() if not alphabet.is_cell(token))
        symbols = set().union(*(row for row in rows if len(row) == width))
        return RowStyle(alphabet, separator, width, symbols, 1 - strange / max(tokens.total(), 1))

    @property
    def is_complete(self) -> bool:
        return self.alphabet.is_complete(self.symbols)

    def split(self, text: str) -> list[str]:
        return split(text, self.separator)


@lru_cache(maxsize=2048)
def split(text: str, separator: str) -> list[str]:
    """The tokens of a line. Every proposal asks for them again, so they are kept, and must not be changed."""
    if separator in (PACKED, COLUMNS):
        return list(text.strip().strip('"'))
    by_spaces = separator == " " or (separator == "|" and "|" not in text)  # column labels often have no bars
    tokens = text.split(None if by_spaces else separator)
    return [token.strip() if "," in token and separator in " |" else _symbol(token) for token in tokens]  # no decimal
