"""Options that several commands share."""

import ast
import json
import math
import os
import re
import sys
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import wraps
from pathlib import Path
from typing import Any

import click

from msolve.board import FIRST_CLICKS, LEVELS, Cell, FirstClick, Position, Rules
from msolve.cli import outputs
from msolve.errors import MsolveError
from msolve.inference.analysis import ENGINES
from msolve.output import PICTURES, ROUND_FORMATS, TABLES, check_output
from msolve.strategies.record import Strategy
from msolve.strategies.registry import BUILT_IN, strategy, tweak

Command = Callable[..., Any]
Texts = tuple[str, ...]  # the values of an option that may be repeated
BOARD_OPTIONS = ("level", "width", "height", "mines")
_SUFFIXES = {"csv": TABLES, "plot": PICTURES, "gif": ("gif",), "replay": ROUND_FORMATS, "save": ("jsonl",)}
_TWEAK = re.compile(rf"((?:{'|'.join(BUILT_IN)})(?:,.*?)?)\+(?!\d+(?:[,+]|$))(.+:.+)")  # but not the + of 1e+6
_LEVEL_SIZES = ", ".join(f"{name} is {w}x{h} with {mines} mines" for name, (w, h, mines) in LEVELS.items())
STRATEGY_NOTE = (
    f"A STRATEGY is a built-in one ({', '.join(BUILT_IN)}), or your own function (analysis, rng) -> (row, col), named "
    "as file.py:name or module:name. Its settings follow after commas, as in best,effort=2. A tweak follows its base "
    "after a +, as in best+idea.py:cautious."
)


class CellType(click.ParamType):
    """A cell typed as ROW,COL."""

    name = "row,col"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Cell:
        if isinstance(value, Cell):
            return value
        if not (match := re.fullmatch(r"(\d{1,9})\s*,\s*(\d{1,9})", value.strip().strip("()"))):
            self.fail(f"a cell is ROW,COL counted from zero, such as 3,3, not {value!r}", param, ctx)
        return Cell(int(match[1]), int(match[2]))


class CountType(click.ParamType):
    """A whole number, which may be typed as 10,000 or 1e4, or else a `word`. Without `least`, the library checks it."""

    def __init__(self, word: str | None = None, *, least: int | None = None, most: int = sys.maxsize) -> None:
        self.name, self._word = "count", word
        self._least, self._most = least, most

    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str:
        return f"N|{self._word}" if self._word else "N"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if value == self._word:
            return value
        if (count := _parse_count(str(value))) is None:
            other = f" or {self._word}" if self._word else ""
            self.fail(f"{value!r} is not a whole number{other}; type a number as 10000, 10,000 or 1e4", param, ctx)
        if self._least is not None and not self._least <= count <= self._most:
            limit = f"at least {self._least}" if count < self._least else f"at most {self._most:,}"
            self.fail(f"it must be {limit}, not {value}", param, ctx)
        return count


def _parse_count(text: str) -> int | None:
    if re.fullmatch(r"\d{1,18}(\.\d{1,18})?[eE]\+?\d{1,2}", text):
        number = Fraction(text)
        return int(number) if number.denominator == 1 else None
    try:
        return int(text.replace(",", "") if re.fullmatch(r"\d{1,3}(,\d{3})+", text) else text)
    except ValueError:
        return None


def parse_size(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"(\d{1,9})x(\d{1,9})", text.strip().lower())):
        raise click.UsageError(f"a size is WIDTHxHEIGHT, such as 30x16, not {text!r}")
    return int(match[1]), int(match[2])


class OutputFile(click.Path):
    """A file to write, of the kind that its option's name says. It is checked before the work starts."""

    def __init__(self) -> None:
        super().__init__(dir_okay=False, readable=False, path_type=Path)

    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        path: Any = super().convert(value, param, ctx)
        check_output(path, _SUFFIXES[param.name], needs_suffix=param.name != "csv")
        outputs.claim(path, param.opts[0])
        return path


progress_option = click.option("--progress/--no-progress", default=True, help="Show a progress bar on stderr.")
seed_option = click.option("--seed", type=int, default=0, show_default=True, help="The seed that deals the boards.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
workers_option = click.option("--workers", type=int, help="How many cores to use.  [default: all]")
start_option = click.option("--start", type=CellType(), help="The first click.  [default: the strategy's choice]")
worst_option = click.option(
    "--worst", type=CountType(least=0), default=0, help="Also show this many of the costliest moves."
)
set_option = click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="NAME=VALUE",
    help="Set a parameter of the strategy, its version, or the deduction of your own function. May be repeated.",
)


def count_option(*names: str, default: int, help: str, **kind: Any) -> Callable[[Command], Command]:
    """An option of `CountType`, whose default is shown with commas."""
    return click.option(*names, type=CountType(**kind), default=default, help=f"{help}  [default: {default:,}]")


def engine_option(default: str) -> Callable[[Command], Command]:
    about = "How layouts are counted: sat in exact integers, or sweep in floats, which is usually quicker."
    return click.option("--engine", type=click.Choice(ENGINES), default=default, show_default=True, help=about)


def strategy_option(*names: str, help: str, **settings: Any) -> Callable[[Command], Command]:
    """--strategy, in a command whose epilog holds `STRATEGY_NOTE`."""
    return click.option("--strategy", *names, metavar="STRATEGY", show_default=True, help=help, **settings)


def stack(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """Several options as one decorator, listed in the help in this order."""

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def board_options(command: Command) -> Command:
    """--level, --width, --height and --mines, passed on as `rules`.

    That takes in --first-click under `rules_options`, and is a Position under `position_option`.
    """

    @stack(
        click.option(
            "--level",
            type=click.Choice(list(LEVELS), case_sensitive=False),
            default="expert",
            show_default=True,
            help=f"The board: {_LEVEL_SIZES}. The next three options each replace one of these numbers.",
        ),
        click.option("--width", type=int, help="How many columns the board has."),
        click.option("--height", type=int, help="How many rows it has."),
        click.option("--mines", type=int, help="How many mines it has."),
    )
    @wraps(command)
    def with_rules(level: str, first_click: FirstClick = "safe", position: str | None = None, **rest: Any) -> Any:
        typed = {name: rest.pop(name) for name in BOARD_OPTIONS[1:]}
        if position is not None:
            for name in typed_options("level", "width", "height", "first_click"):
                raise click.UsageError(f"the position decides --{name.replace('_', '-')}: leave one of them out")
            return command(rules=Position.read(position, typed["mines"]), **rest)
        usual = dict(zip(typed, LEVELS[level], strict=True))
        board = {name: usual[name] if given is None else given for name, given in typed.items()}
        try:
            rules = Rules(**board, first_click=first_click)
        except MsolveError as error:
            if typed["mines"] is None and "mines" in str(error):
                raise MsolveError(f"{error}; {board['mines']} is the total of {level}, so give --mines too") from None
            raise
        return command(rules=rules, **rest)

    return with_rules


position_option = click.option(
    "--position", type=click.Path(), help="Start every game from the position in this file; --mines is its total."
)
rules_options = stack(
    board_options,
    click.option(
        "--first-click",
        type=click.Choice(FIRST_CLICKS),
        default="safe",
        show_default=True,
        help="What the first click is promised: no mine under it (safe), none around it either (opening), "
        "or nothing (any).",
    ),
)


def typed_options(*names: str) -> list[str]:
    """Those of the named options that the user gave."""
    source = click.get_current_context().get_parameter_source
    return [name for name in names if source(name) != click.core.ParameterSource.DEFAULT]


def parse_value(text: str) -> Any:
    """A number, truth value or other Python literal if the text is one, or else the text."""
    try:
        return ast.literal_eval({"true": "True", "false": "False"}.get(text, text))
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return text


def is_tweak(spec: str) -> bool:
    return bool(_TWEAK.fullmatch(spec))


def parse_strategy(spec: str, settings: Iterable[str] = ()) -> Strategy:
    """The strategy typed as `best` or `best,effort=2`. Its own settings win over those of --set.

    `best+idea.py:name` is a tweak of `best`, and --set is then for its function.
    """
    base, tweaked = match.groups() if (match := _TWEAK.fullmatch(spec)) else (None, spec)
    if re.match(r"(?:[\w-]+|[^+]+:\w+)\+[^+]+:", tweaked) and not os.path.exists(tweaked.rpartition(":")[0]):
        raise click.UsageError(f"only a built-in strategy can stand before the + of a tweak, unlike in {spec!r}")
    name, *own_settings = re.split(r",(?=\w+=)", tweaked)
    parameters: dict[str, Any] = {}
    for setting in (*settings, *own_settings):
        key, equals, text = setting.partition("=")
        key = key.replace("-", "_")
        if not equals or not key.isidentifier() or key in ("spec", *["base", "function"] * bool(base)):
            raise click.UsageError(f"a setting is NAME=VALUE, such as effort=2, not {setting!r}")
        parameters[key] = text if key == "version" else parse_value(text)
    return tweak(parse_strategy(base), name, **parameters) if base else strategy(name, **parameters)


def json_text(report: Any) -> str:
    """Standard JSON, in which a number that is not finite is null."""
    return json.dumps(_finite(report), indent=2)


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
