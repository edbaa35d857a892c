"""`msolve brainfuck`: play one program, hold a tournament, or print an example."""

import warnings
from itertools import islice
from pathlib import Path
from typing import Any

import click

from msolve import brainfuck
from msolve.board import Cell, Minefield, Rules, whole_number
from msolve.brainfuck.machine import LIMIT
from msolve.brainfuck.source import compile_source, file_or_example
from msolve.cli import options
from msolve.cli.runs import pictures, report
from msolve.errors import FormatError
from msolve.strategies.own.loading import find
from msolve.viz import scenes, terminal

_DEALING_OPTIONS = (*options.BOARD_OPTIONS, "seed", "number")
_limit_option = click.option("--limit", type=int, default=LIMIT, show_default=True, help="The most steps of a game.")


@click.group()
def command() -> None:
    """Brainfuck Minesweeper: programs that play."""


@command.command()
@click.argument("program")
@options.board_options
@options.seed_option
@click.option("--round", "number", type=int, default=0, show_default=True, help="Which field of the seed to deal.")
@click.option("--field", type=click.File("rb", lazy=True), help="Play on this minefield, such as rows of . and *.")
@click.option("--start", type=options.CellType(), help="The start on that field.  [default: its first zero]")
@_limit_option
@click.option("--trace", is_flag=True, help="List each . and , with its step, its place and the tape.")
@click.option("--events", type=click.IntRange(1, 10**18), default=10_000, show_default=True, help="The most to trace.")
@click.option("--plot", type=options.OutputFile(), help="Save the final board (.png, .svg, .pdf).")
@options.json_option
def run(
    program: str,
    rules: Rules,
    seed: int,
    number: int,
    field: Any,
    start: Cell | None,
    limit: int,
    trace: bool,
    events: int,
    plot: Path | None,
    as_json: bool,
) -> None:
    """Play PROGRAM, a file or the name of an example, on one field."""
    source = _checked_source(program)
    if field and options.typed_options(*_DEALING_OPTIONS):
        raise click.UsageError("--field takes the place of --level, --width, --height, --mines, --seed and --round")
    if start and not field:
        raise click.UsageError("--start needs --field: a dealt field comes with its start")
    minefield, start = (Minefield.read(field), start) if field else brainfuck.deal(rules, seed=seed, game=number)
    result = brainfuck.run(source, minefield, start, limit)
    traced = brainfuck.trace(source, minefield, start, limit) if trace else iter(())
    if as_json:
        moves = {"trace": [event._asdict() for event in islice(traced, events)]} if trace else {}
        click.echo(options.json_text({**_report(result), **moves}))
    else:
        for event in islice(traced, events):
            click.echo(event)
        _print_board(result, "\n" * trace)
    if next(traced, None):
        warnings.warn(f"the trace goes on after these {events:,} events; --events shows more", stacklevel=1)
    if plot:
        pictures().save(result.plot(), plot)


@command.command()
@click.argument("programs", nargs=-1, required=True)
@options.board_options
@click.option("--rounds", type=int, default=1000, show_default=True, help="How many fields to play.")
@options.seed_option
@_limit_option
@click.option("--scoring", metavar="FILE.py:NAME", help="Your own function from an outcome to a score.")
@options.workers_option
@click.option("--plot", type=options.OutputFile(), help="Save a chart of the leaderboard (.png, .svg, .pdf).")
@click.option("--replay", type=options.OutputFile(), help="Save one round, as an animation (.gif) or a picture.")
@click.option("--round", "number", type=int, default=0, show_default=True, help="The round to replay.")
@click.option("--csv", type=options.OutputFile(), help="Save a row for each game.")
@options.json_option
@options.progress_option
def tournament(
    programs: tuple[str, ...],
    scoring: str | None,
    plot: Path | None,
    replay: Path | None,
    number: int,
    csv: Path | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Rank PROGRAMS, files or examples, on the same fields."""
    if replay:
        whole_number(number, "--round", 0, max(settings["rounds"] - 1, 0))
    if scoring is not None:
        if ":" not in scoring.strip(":"):
            raise click.UsageError(f"--scoring is file.py:name or module:name, not {scoring!r}")
        settings["scoring"] = find(scoring)
    result = brainfuck.tournament(programs, **settings)
    report(result, as_json, csv, plot)
    if replay:
        result.round(number).save(replay)


@command.command()
@click.argument("name", type=click.Choice(brainfuck.EXAMPLES))
def example(name: str) -> None:
    """Print the source of an example."""
    click.echo(brainfuck.example(name), nl=False)


def _checked_source(program: str) -> str:
    try:
        compile_source(source := file_or_example(program))
    except FormatError as error:
        raise FormatError(f"{program}: {error}") from None
    return source


def _report(result: brainfuck.Run) -> dict[str, Any]:
    names = ("ending", "steps", "opened", "safe_cells", "cleared", "score", "limit", "start", "fatal")
    size = {name: getattr(result.minefield, name) for name in ("width", "height", "mines")}
    return {**{name: getattr(result, name) for name in names}, **size, "board": str(result.position()).split("\n")}


def _print_board(result: brainfuck.Run, before: str) -> None:
    field, start = result.minefield, result.start
    title = f"{field.width}x{field.height}/{field.mines}, start at x={start.col} y={start.row}"
    colour, width = terminal.stdout_settings()
    board = terminal.render_scene(scenes.of_ending(result.position(), field, result.fatal, title), colour, width=width)
    click.echo(f"{before}{board}\n\n{result}", color=colour)
