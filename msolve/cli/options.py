"""Options that several commands share."""

import ast
import json
import math
import os
import re
from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from msolve.board import FIRST_CLICKS, LEVELS, Cell, FirstClick, Position, Rules
from msolve.cli import outputs
from msolve.inference.analysis import ENGINES
from msolve.output import PICTURES, ROUND_FORMATS, TABLES, check_output
from msolve.strategies.record import Strategy
from msolve.strategies.registry import BUILT_IN, strategy, tweak

Command = Callable[..., Any]
Texts = tuple[str, ...]  # the values of an option that may be repeated
BOARD_OPTIONS = ("level", "width", "height", "mines")
_SUFFIXES = {"csv": TABLES, "plot": PICTURES, "gif": ("gif",), "replay": ROUND_FORMATS}  # by option
_TWEAK = re.compile(rf"((?:{'|'.join(BUILT_IN)})(?:,.*?)?)\+(?!\d+(?:[,+]|$))(.+:.+)")  # but not the + of 1e+6


class CellType(click.ParamType):
    """A cell typed as ROW,COL."""

    name = "row,col"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Cell:
        if isinstance(value, Cell):
            return value
        if not (match := re.fullmatch(r"\s*(\d{1,9})\s*,\s*(\d{1,9})\s*", value)):
            self.fail(f"a cell is ROW,COL counted from zero, such as 3,3, not {value!r}", param, ctx)
        return Cell(int(match[1]), int(match[2]))


class CountType(click.ParamType):
    """A whole number, which may be typed as 1e9, or else a `word`."""

    def __init__(self, word: str | None = None) -> None:
        self.name, self._word = f"integer|{word}" if word else "integer", word

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if value == self._word:
            return value
        if match := re.fullmatch(r"(\d{1,18})e(\d{1,2})", str(value)):
            return int(match[1]) * 10 ** int(match[2])
        try:
            return int(value)
        except ValueError:
            self.fail(f"{value!r} is not a whole number{f' or {self._word}' * bool(self._word)}", param, ctx)


def parse_size(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"(\d{1,9})x(\d{1,9})", text.strip())):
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
engine_option = click.option(
    "--engine", type=click.Choice(ENGINES), default="sweep", show_default=True, help="The counter to use."
)
set_option = click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="NAME=VALUE",
    help="Set a strategy's parameter or version, or an own heuristic's deduction. May be repeated.",
)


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
        click.option("--level", type=click.Choice(list(LEVELS)), default="expert", show_default=True),
        click.option("--width", type=int, help="Columns, in place of the level's."),
        click.option("--height", type=int, help="Rows, in place of the level's."),
        click.option("--mines", type=int, help="Mines, in place of the level's."),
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
        return command(rules=Rules(**board, first_click=first_click), **rest)

    return with_rules


position_option = click.option(
    "--position", type=click.Path(), help="Go on from the position in this file; --mines is then its total."
)
rules_options = stack(
    board_options,
    click.option(
        "--first-click",
        type=click.Choice(FIRST_CLICKS),
        default="safe",
        show_default=True,
        help="What the first click is promised: no mine under it, none around it either, or nothing.",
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
