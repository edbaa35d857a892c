"""What the symbols of a table mean. Tools disagree, so whatever has two readings is refused."""

import shlex
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from msolve.board import HIDDEN
from msolve.errors import FormatError
from msolve.formats.padding import without_padding
from msolve.formats.table import EMPTY, Grid, is_number, spelled, symbol_of
from msolve.formats.text import quoted

FLAG = -2
Legend = dict[str, int]  # symbol -> a clue, HIDDEN or FLAG

CLUES: Legend = {str(clue): clue for clue in range(9)}
GRID: Legend = CLUES | dict.fromkeys("?HhXx#", HIDDEN) | dict.fromkeys("Ff*", FLAG)
MINE_FILE: Legend = GRID | dict.fromkeys("Im", HIDDEN) | dict.fromkeys("OM", FLAG)
_BLANKS = (".", EMPTY)  # zero or hidden, by the rest of the grid


def named(option: Any) -> set[str]:
    """The symbols that `hidden=`, `flag=` or `mine=` names: one or several, in either letter case."""
    if option is None:
        return set()
    option = option.tolist() if isinstance(option, np.ndarray) else option
    several = isinstance(option, Iterable) and not isinstance(option, str)
    symbols = {symbol_of(spelled(value)) for value in (option if several else [option])}
    return symbols | {symbol.swapcase() for symbol in symbols}


def chosen_legend(hidden: Any, flag: Any) -> Legend:
    if both := named(hidden) & named(flag):
        raise FormatError(f"{quoted(min(both))} is given both as hidden and as a flag")
    return dict.fromkeys(named(hidden), HIDDEN) | dict.fromkeys(named(flag), FLAG)


def position_cells(table: Grid, usual: Legend, chosen: Legend) -> NDArray[np.int8]:
    """A clue, HIDDEN or FLAG for each cell. The user's `chosen` meanings overrule the `usual` ones."""
    legend = usual | chosen
    told = HIDDEN in chosen.values()
    has_hidden = told or any(legend.get(symbol) == HIDDEN for symbol in table.symbols)
    if unknown := [symbol for symbol in table.symbols if symbol not in legend and symbol not in _BLANKS]:
        legend[_hidden_code(table, unknown, has_hidden)] = HIDDEN
        has_hidden = True
    if "." in chosen and "." not in table.symbols:
        legend.setdefault(EMPTY, chosen["."])  # easier to type than an empty string
    if table.loose and EMPTY in table.symbols and EMPTY not in legend:
        spare = "." in table.symbols or (has_hidden and "0" in table.symbols)
        covered = [symbol for symbol, meaning in legend.items() if meaning < 0 and has_hidden]
        table = without_padding(table, spare, covered)
    if blanks := [symbol for symbol in _BLANKS if symbol in table.symbols and symbol not in legend]:
        if not told:
            _check_blanks(table, blanks, legend)
        legend |= dict.fromkeys(blanks, 0 if has_hidden else HIDDEN)
    return table.translate(legend)


def _option(name: str, symbol: str) -> str:
    """An option as Python and the command line spell it."""
    if len(symbol) > 8 or not symbol.isprintable():
        return f"{name}= (--{name})"
    return f"{name}={symbol if is_number(symbol) else repr(symbol)} (--{name} {shlex.quote(symbol)})"


def _hidden_code(table: Grid, unknown: list[str], has_hidden: bool) -> str:
    """The one number outside 0 to 8 in a grid of numbers; anything else that is unknown is an error."""
    odd = next((symbol for symbol in unknown if not is_number(symbol)), None)
    if odd in ("True", "False"):
        raise FormatError(f"{table.find(odd)} is not a clue; a mask of mines is a Minefield, not a Position")
    if odd is not None or has_hidden or table.packed:
        odd = unknown[0] if odd is None else odd
        fix = f"if it is a cell, name it with {_option('hidden', odd)} or {_option('flag', odd)}"
        raise FormatError(f"unknown symbol {table.find(odd)}; {fix}")
    if len(unknown) > 1:
        codes = ", ".join(map(table.find, unknown[:4])) + (" and more" if len(unknown) > 4 else "")
        fix = "say which is which with hidden= and flag= (--hidden, --flag)"
        raise FormatError(f"several codes lie outside 0 to 8: {codes}; {fix}")
    return unknown[0]


def _check_blanks(table: Grid, blanks: list[str], legend: Legend) -> None:
    hidden = next((symbol for symbol in table.symbols if legend.get(symbol) == HIDDEN), None)
    if len(blanks) > 1:
        fix = f"name the hidden one with {_option('hidden', hidden or '.')} or {_option('hidden', EMPTY)}"
        raise FormatError(f"{table.find('.')} and {table.find(EMPTY)} could each be zero or hidden; {fix}")
    if hidden is not None and "0" in table.symbols:
        raise FormatError(
            f"{table.find(blanks[0])} is ambiguous in a grid that has both '0' and {quoted(hidden)}; "
            f"give {_option('hidden', blanks[0])} if it is hidden, or {_option('hidden', hidden)} if it is zero"
        )
