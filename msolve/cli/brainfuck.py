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
from msolve.wording import listing

_DEALING_OPTIONS = (*options.BOARD_OPTIONS, "seed", "number")
_limit_option = options.count_option("--limit", default=LIMIT, help="End a game after this many steps.")
_EXAMPLES_NOTE = f"\b\nThe examples are {listing(brainfuck.EXAMPLES)}."
_RUN_NOTES = f"""
{_EXAMPLES_NOTE}

A line of the trace has the step, the line and column in the source, the command, its tile and its effect, the pointer
after an @, and the tape around the pointer as the command found it.

--json gives ending (halted, limit or killed), steps, opened, safe_cells, cleared, score, limit, start, fatal, width,
height, mines and board, and with --trace also trace. Its cells are [row, col], which is [y, x].
"""


@click.group()
def command() -> None:
    """Run brainfuck programs that play Minesweeper.

    With X in the current cell and Y in the next, the command . opens the tile (X, Y), and the command , reads its clue,
    or 255 if it is closed. The tape starts with the x and y of a zero, the width, the height and the number of
    mines.

    \b
      msolve brainfuck example one-one > mine.bf
      msolve brainfuck run mine.bf --level beginner
      msolve brainfuck tournament mine.bf runner solver --level beginner
    """


@command.command(epilog=_RUN_NOTES)
@click.argument("program")
@options.board_options
@options.seed_option
@click.option("--round", "number", type=int, default=0, show_default=True, help="Play this round's field, from 0.")
@click.option("--field", type=click.File("rb", lazy=True), help="Play on this minefield, such as rows of . and *.")
@click.option("--start", type=options.CellType(), help="The start on that field.  [default: its first zero]")
@_limit_option
@click.option("--trace", is_flag=True, help="List each . and , with its step, its place and the tape.")
@options.count_option("--events", default=10_000, least=1, help="End the trace after this many lines.")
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
    """Play one program on one field.

    PROGRAM is a file, or the name of an example. --round deals the field that a tournament has in that round.

    \b
      msolve brainfuck run solver --level intermediate
      msolve brainfuck run mine.bf --level beginner --round 4 --trace --events 3
    """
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


@command.command(epilog=_EXAMPLES_NOTE)
@click.argument("programs", nargs=-1, required=True)
@options.board_options
@options.count_option("--rounds", default=1000, help="How many fields to play.")
@options.seed_option
@_limit_option
@click.option("--scoring", metavar="FILE.py:NAME", help="Your own function from an outcome to a score.")
@options.workers_option
@click.option("--plot", type=options.OutputFile(), help="Save a chart of the leaderboard (.png, .svg, .pdf).")
@click.option("--replay", type=options.OutputFile(), help="Save one round, as an animation (.gif) or a picture.")
@click.option("--round", "number", type=int, default=0, show_default=True, help="The round for --replay, from 0.")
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
    """Rank programs on the same fields.

    Each of the PROGRAMS is a file, or the name of an example. One with an unmatched bracket is refused, and the others
    play. The standard score runs from 0 to 2000, and rewards opening tiles, clearing the field, halting and speed.

    \b
      msolve brainfuck tournament mine.bf runner --level beginner --replay round.gif
    """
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


@command.command(epilog=_EXAMPLES_NOTE)
@click.argument("name", metavar="NAME", type=click.Choice(brainfuck.EXAMPLES))
def example(name: str) -> None:
    """Print the source of an example.

    \b
      msolve brainfuck example one-one > mine.bf
    """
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
