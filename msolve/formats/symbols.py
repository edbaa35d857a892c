"""What the symbols of a table mean. Tools disagree, so whatever has two readings is refused."""

import re
import shlex
from collections.abc import Collection, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from msolve.board import HIDDEN, count_around
from msolve.errors import FormatError
from msolve.formats.discord import as_characters
from msolve.formats.table import BLANKS, EMPTY, NAN, SPACE, SQUARES, Grid, is_number, spelled, symbol_of
from msolve.formats.text.lines import UNDECODED, normalized, quoted
from msolve.formats.text.spaces import ADVICE

FLAG = -2
Legend = dict[str, int]  # symbol -> a clue, HIDDEN or FLAG

CLUES: Legend = {str(clue): clue for clue in range(9)}
GRID: Legend = CLUES | dict.fromkeys("?HhXx#❓❔", HIDDEN) | dict.fromkeys("Ff*🚩", FLAG)
MINE_FILE: Legend = GRID | dict.fromkeys("Im", HIDDEN) | dict.fromkeys("OM", FLAG)
_OPTIONS = {HIDDEN: "hidden", FLAG: "a flag", 0: "zero"}


def named(option: Any) -> set[str]:
    """The symbols that `hidden=`, `flag=`, `zero=` or `mine=` names: one or several, in either letter case."""
    if option is None:
        return set()
    option = option.tolist() if isinstance(option, np.ndarray) else option
    several = isinstance(option, Iterable) and not isinstance(option, str)
    texts = {spelled(value) for value in (option if several else [option])}
    symbols = {symbol_of(text) for text in texts} | {symbol_of(as_characters(normalized(text))) for text in texts}
    return symbols | {symbol.swapcase() for symbol in symbols} | (texts & {SPACE})


def chosen_legend(hidden: Any, flag: Any, zero: Any) -> Legend:
    legend: Legend = {}
    for meaning, option in zip(_OPTIONS, (hidden, flag, zero), strict=True):
        for symbol in sorted(named(option)):
            if legend.setdefault(symbol, meaning) != meaning:
                first, second = _OPTIONS[legend[symbol]], _OPTIONS[meaning]
                raise FormatError(f"{quoted(symbol)} is given both as {first} and as {second}")
    return with_both_blanks(legend)


def with_both_blanks(chosen: dict[str, Any]) -> dict[str, Any]:
    """Naming an empty cell names NaN too, and the other way round."""
    return {twin: chosen[blank] for blank, twin in ((EMPTY, NAN), (NAN, EMPTY)) if blank in chosen} | chosen


def is_complete(legend: Legend, symbols: Collection[str]) -> bool:
    """Whether the symbols include one for zero and one for hidden."""
    meanings = {legend.get(symbol, HIDDEN if is_number(symbol) else None) for symbol in symbols}
    return len(meanings & {0, HIDDEN}) + sum(blank in symbols and blank not in legend for blank in BLANKS[2:]) > 1


def position_cells(table: Grid, usual: Legend, chosen: Legend, total: int | None) -> NDArray[np.int8]:
    """A clue, HIDDEN or FLAG for each cell. The user's `chosen` meanings overrule the `usual` ones."""
    legend = usual | chosen
    told = HIDDEN in chosen.values()
    has_hidden = told or any(legend.get(symbol) == HIDDEN for symbol in table.symbols)
    if unknown := [symbol for symbol in table.symbols if symbol not in legend and symbol not in BLANKS]:
        legend[_hidden_code(table, unknown, has_hidden)] = HIDDEN
        has_hidden = True
    if "." in chosen and "." not in table.symbols:
        legend = dict.fromkeys((EMPTY, NAN), chosen["."]) | legend  # easier to type than an empty string
    if not has_hidden and "*" not in chosen and isinstance(total, int) and 0 <= total < table.mask(["*"]).sum():
        if set(BLANKS) & set(table.symbols) - set(legend):
            fix = f"give {_option('hidden', '*')} or {_option('flag', '*')}"
            raise FormatError(f"{table.find('*')} stands on more cells than there are mines; {fix}")
        legend["*"] = HIDDEN  # no other cell is hidden, so they cannot all be meant as flags
    if blanks := [symbol for symbol in BLANKS if symbol in table.symbols and symbol not in legend]:
        if not told:
            _check_blanks(table, blanks, legend)
        legend |= dict.fromkeys(blanks, 0 if has_hidden else HIDDEN)
    if (corner := table.rows[0].cells[0]) in {*"#*Xx"} - set(chosen):
        _check_border(table, legend, corner)
    return table.translate(legend)


def _option(name: str, symbol: str) -> str:
    """An option as Python and the command line spell it."""
    if len(symbol) > 8 or not symbol.isprintable():
        return f"{name}= (--{name})"
    return f"{name}={symbol if is_number(symbol) else repr(symbol)} (--{name} {shlex.quote(symbol)})"


def _hidden_code(table: Grid, unknown: list[str], has_hidden: bool) -> str:
    """The one number outside 0 to 8 in a grid of numbers; anything else that is unknown is an error."""
    others = [symbol for symbol in unknown if not is_number(symbol)]
    odd = next(filter(not_a_cell, others[:99]), others[0]) if others else None
    if odd in ("True", "False", "true", "false"):
        raise FormatError(f"{table.find(odd)} is not a clue; a mask of mines is a Minefield, not a Position")
    if odd in ("💣", "💥"):
        raise FormatError(f"with {table.find(odd)} this holds a minefield, not a position; see Minefield.read")
    if odd is not None or has_hidden or table.packed:
        odd = unknown[0] if odd is None else odd
        raise FormatError(f"unknown symbol {table.find(odd)}; {not_a_cell(odd) or _naming(odd, table)}")
    if len(unknown) > 1:
        codes = ", ".join(map(table.find, unknown[:4])) + (" and more" if len(unknown) > 4 else "")
        fix = "say which is which with hidden= and flag=, or zero= (--hidden, --flag, --zero)"
        raise FormatError(f"several codes lie outside 0 to 8: {codes}; {fix}")
    return unknown[0]


def not_a_cell(symbol: str) -> str | None:
    """What to do about a symbol that no option should name, as that would only hide the fault."""
    if re.search(UNDECODED, symbol):
        return "it is not UTF-8; save the file as UTF-8"
    if symbol.isspace() or (len(symbol) > 1 and not is_number(symbol) and set(symbol) <= {*GRID, "."}):
        return f"give one board at a time, separate all cells alike, and {ADVICE}"
    if re.search(r"""[\s\[\](){}|,;:"'`\\\u2500-\u257f]|\d|---""", symbol) and not is_number(symbol):
        return "a row holds only cells, so remove what is not one"
    return None


def _naming(symbol: str, table: Grid) -> str:
    top, left = [cell for cell in table.rows[0].cells if cell], [row.cells[0] for row in table.rows]
    if any(symbol in edge and len(set(edge)) == len(edge) > 1 and "".join(edge).isalpha() for edge in (top, left)):
        return "labels count up from 0, 1 or A, one for each row or column; if the letters are cells, write ? for each"
    if _is_border(table, symbol) and is_complete(GRID, table.symbols):
        return "it is only on the border; remove it, or if it is a cell, write ?, F or 0 in its place"
    fix = f"if it is a cell, give {_option('hidden', symbol)}, {_option('flag', symbol)} or {_option('zero', symbol)}"
    fix += "; holes need Constraints.parse (--topology)" * (symbol == "_")
    blanks = [quoted(blank) for blank in BLANKS[2:] if blank in table.symbols]  # they turn on what is hidden
    return fix + (f", and name {blanks[0]} in the same way" if blanks else "")


def naming_blank(blank: str) -> str:
    return f"give {_option('hidden', blank)} if it is hidden, or {_option('zero', blank)} if it is zero"


def _check_blanks(table: Grid, blanks: list[str], legend: Legend) -> None:
    first = {legend.get(symbol): quoted(symbol) for symbol in reversed(table.symbols)}  # of each meaning
    hidden, zero, blank = first.get(HIDDEN), first.get(0), blanks[0]
    fix = naming_blank(blank)
    if len(blanks) > 1:
        fix = "name each with hidden= or zero= (--hidden, --zero)"
        raise FormatError(f"{table.find(blank)} and {table.find(blanks[1])} could each be zero or hidden; {fix}")
    if hidden and zero:
        raise FormatError(f"{table.find(blank)} is ambiguous in a grid that has both {zero} and {hidden}; {fix}")
    if blank and blank in SQUARES and not (hidden or zero):
        cells = table.translate(legend | {blank: 0})
        if (cells == FLAG).any() and ((cells == FLAG) | (cells == count_around(cells == FLAG))).all():
            raise FormatError(f"{table.find(blank)} could be zero in a solved minefield; {fix}")


def _check_border(table: Grid, legend: Legend, mark: str) -> None:
    """Frames, comments and bullets are made of cells' symbols too. The board then has another, or a flag by a zero."""
    if not _is_border(table, mark):
        return
    twin = any(legend.get(symbol) == legend[mark] for symbol in table.symbols if symbol != mark)
    zeros = table.mask([symbol for symbol in table.symbols if legend[symbol] == 0])
    if twin or (legend[mark] == FLAG and zeros[:, 1:2].any()):
        fix = f"remove it, or if it is a cell, write {'F' if legend[mark] == FLAG else '?'} in its place"
        raise FormatError(f"{table.find(mark)} is only on the border, so it may be a frame or a bullet; {fix}")


def _is_border(table: Grid, mark: str) -> bool:
    """Whether it fills the first column, and stands nowhere inside."""
    filling = len(table.rows) > 2 and all(row.cells[0] == mark for row in table.rows)
    return filling and not table.mask([mark])[1:-1, 1:-1].any()
