"""`msolve analyze`: the probabilities first, since they are quick, and then the advised move."""

import json
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from functools import partial
from pathlib import Path
from typing import IO, Any

import click

from msolve.board import DEFAULT_BUDGET, TOPOLOGIES, Cell, Position
from msolve.cli import answers
from msolve.cli.options import (
    STRATEGY_NOTE,
    CellType,
    CountType,
    OutputFile,
    count_option,
    engine_option,
    json_option,
    parse_size,
    parse_strategy,
    strategy_option,
    typed_options,
)
from msolve.cli.runs import pictures
from msolve.errors import BudgetExceeded, MsolveError
from msolve.formats import files
from msolve.formats.links import is_link
from msolve.inference.analysis import Analysis, analyze
from msolve.inference.answers import count, deduce
from msolve.inference.constraints import Constraints
from msolve.inference.grids import GridConstraints
from msolve.strategies.next_move import Advice, advise
from msolve.strategies.record import Strategy
from msolve.viz import scenes, terminal
from msolve.wording import percent, percent_range, plural

Adviser = Callable[[], Advice | None]
_DEDUCE = "see the cells that the clues settle with --deduce"
_NOTES = f"""
In the printed board, a single digit is a clue and a dot is a zero. The advised move is a safe cell if there is one, and
otherwise the strategy's guess.

{STRATEGY_NOTE}

\b
The keys of --json, in which a cell is [row, col]:
  width, height, mines, engine
  probabilities  rows of unrounded chances, null on an open cell
  safe, certain_mines, wrong_flags   lists of cells
  flag_clash     a sentence on flags that cannot all be right, or null
  layouts        their exact number as a string, or null with sweep
  explanations   for each --explain: cell, is_mine (null if uncertain),
                 clues, needs_total, sentence
  playouts       with --playouts, for each: cell, win_chance, low, high
  advice         cell, risk, win_chance (null unless solved exactly);
                 null once every safe cell is open

With --topology, --no-total or --deduce, no move is advised. The JSON then has topology, stats and cut in place of
engine, advice and flag_clash, and cut lists the sides of a screenshot beyond which the board may go on. With --deduce,
probabilities and layouts are null.
"""


@click.command(epilog=_NOTES)
@click.argument("file", type=click.Path(allow_dash=True))
@click.option("--mines", type=int, help="The mine total, flagged or not.  [default: what the file states]")
@click.option("--hidden", multiple=True, metavar="SYMBOL", help="A symbol or code for hidden cells. May be repeated.")
@click.option("--flag", multiple=True, metavar="SYMBOL", help="A symbol or code for flags. May be repeated.")
@click.option("--zero", multiple=True, metavar="SYMBOL", help="A symbol or code for zeros. May be repeated.")
@click.option("--size", type=parse_size, metavar="WxH", help="The board's size, where the input leaves it in doubt.")
@click.option("--no-total", is_flag=True, help="Allow any number of mines, as in a paper puzzle.")
@click.option("--topology", type=click.Choice(TOPOLOGIES), help="Read a puzzle on this grid, with _ for holes.")
@click.option("--deduce", "only_deduce", is_flag=True, help="Count nothing: show the cells that the clues settle.")
@click.option("--trust-flags", is_flag=True, help="Count flags as mines, not as the player's notes.")
@engine_option("sat")
@count_option("--budget", default=DEFAULT_BUDGET, help="Refuse a position that needs more steps of work than this.")
@strategy_option(default="best", help="Who chooses a guess; see below.")
@click.option(
    "--explain",
    "asked",
    type=CellType(),
    multiple=True,
    help="Say why a cell is certain, or give its chance. May be repeated.",
)
@click.option(
    "--playouts",
    type=CountType(least=1),
    help="Estimate the win chances of six likely clicks, from N games after each.",
)
@click.option("--plot", type=OutputFile(), help="Save the heat map, as .png, .svg or .pdf.")
@json_option
def command(
    file: str,
    no_total: bool,
    topology: str | None,
    only_deduce: bool,
    strategy: str,
    asked: tuple[Cell, ...],
    playouts: int | None,
    plot: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Show the chance of a mine on each cell, and a move.

    FILE holds a board as text: a line for each row, with 0 to 8 for clues, ? for hidden cells and F for flags. Give -
    to paste or pipe it. FILE may also be a screenshot (PNG, JPEG or WebP), a printed array, CSV, .xlsx, .mine, a
    Discord board, or a JSMinesweeper link in quotes. Cells are (row, column), counted from zero.

    \b
      msolve analyze board.txt --mines 10
      msolve analyze board.txt --mines 10 --explain 0,2 --plot odds.png
      msolve analyze screenshot.png
    """
    player = parse_strategy(strategy)
    reading = {name: options.pop(name) for name in ("mines", "hidden", "flag", "zero", "size")}
    if no_total and reading["mines"] is not None:
        raise click.UsageError("give --mines or --no-total, not both")
    if topology or no_total or only_deduce:
        if for_games := typed_options("engine", "strategy", "playouts"):
            raise click.UsageError(f"--{for_games[0]} does not go with --topology, --no-total or --deduce")
        reading |= {"topology": topology or "square", "trust_flags": options["trust_flags"]}
        problem = _read(file, partial(Constraints.parse, **reading))
        if problem.mines is None and not (no_total or only_deduce or problem._cut):
            raise click.UsageError("give the mine total with --mines, or allow any with --no-total")
        if no_total and problem.mines is not None:
            problem = GridConstraints(problem.puzzle._replace(has_total=False), problem._labels(problem._known))
        return _answer_puzzle(problem, only_deduce, asked, plot, as_json, options["budget"])
    position = _read(file, partial(Position.parse, **reading))
    _check_asked(position.constraints(), asked)
    with _pointing_to(_DEDUCE):
        analysis = analyze(position, **options)
    if playouts and analysis.known_mines:
        raise click.UsageError("--playouts draws from all the layouts of the clues: leave out --trust-flags")
    advice = (_print_json if as_json else _print_text)(analysis, asked, partial(_advice, analysis, player), playouts)
    if plot:
        pictures().save(analysis.plot(advised=advice.cell if advice else None), plot)


def _answer_puzzle(
    problem: GridConstraints, only_deduce: bool, asked: tuple[Cell, ...], plot: Path | None, as_json: bool, budget: int
) -> None:
    _check_asked(problem, asked)
    with nullcontext() if only_deduce else _pointing_to(_DEDUCE):
        answer = (deduce if only_deduce else count)(problem, budget=budget)
    (answers.print_json if as_json else answers.print_text)(answer, problem.puzzle, asked)
    if plot:
        pictures().save(answer.plot(), plot)


def _read(file: str, parse: Callable[[str | bytes], Any]) -> Any:
    if is_link(file) and not os.path.exists(file):
        return parse(file)
    if {"?", "\n"} & set(file) and not os.path.exists(file):
        raise MsolveError("FILE is a file's name, not the board itself: save the board, or give - and paste it")
    source = _standard_input() if file == "-" else file
    with files.naming(source):
        return parse(files.read_limited(source))


def _check_asked(problem: Constraints, asked: tuple[Cell, ...]) -> None:
    for cell in asked:
        try:
            problem._number(cell)
        except MsolveError as error:
            raise MsolveError(f"--explain: {error}") from None


@contextmanager
def _pointing_to(remedy: str) -> Iterator[None]:
    try:
        yield
    except BudgetExceeded as error:
        raise BudgetExceeded(f"{error}, or {remedy}") from None


def _standard_input() -> IO[bytes]:
    if sys.stdin is None:
        raise MsolveError("standard input is closed")
    if sys.stdin.isatty():
        warnings.warn("paste the board, then press Ctrl-D on a new line (Windows: Ctrl-Z, Enter)", stacklevel=1)
    return sys.stdin.buffer


def _advice(analysis: Analysis, player: Strategy) -> Advice | None:
    if analysis._is_won:
        return None
    if analysis.safe:
        return advise(analysis.position, "safest", analysis=analysis)  # needs no kernels
    with _pointing_to("ask for the safest cell with --strategy safest"), redirect_stdout(sys.stderr):
        return advise(analysis.position, player, analysis=analysis)  # what it prints is no part of the result


def _played_out(analysis: Analysis, playouts: int | None) -> list[dict[str, Any]]:
    rows = analysis.playouts(games=playouts).to_dict("records") if playouts and not analysis._is_won else []
    return [{"cell": Cell(row.pop("row"), row.pop("col")), **row} for row in rows]


def _print_text(analysis: Analysis, asked: tuple[Cell, ...], adviser: Adviser, playouts: int | None) -> Advice | None:
    colour, width = terminal.stdout_settings()
    advice = adviser() if analysis.safe else None  # a safe cell is known at once, so the board can mark it
    board = terminal.grid(scenes.of_analysis(analysis, advice), colour, width)
    click.echo(f"{board}\n\n{_summary(analysis)}", color=colour)  # echo flushes
    answers.print_remarks(analysis, analysis.position, asked)
    advice = advice or adviser()
    click.echo(_move(analysis, advice))
    if rows := _played_out(analysis, playouts):
        click.echo(f"\nWin chances if lookahead plays on, from {plural(playouts or 0, 'playout')} each, seed 0:")
        for row in rows:
            interval = percent_range(row["low"], row["high"])
            click.echo(f"{tuple(row['cell'])!s:>12}  {row['win_chance']:7.2%}  (95% interval {interval})")
    return advice


def _summary(analysis: Analysis) -> str:
    position = analysis.position
    counts = answers.certain_cells(position.hidden.sum(), analysis)
    summary = f"{position.width}x{position.height} with {plural(position.mines, 'mine')}: {counts}"
    if analysis.known_mines:
        summary += f" ({plural(len(analysis.known_mines), 'flag')} trusted)"
    if analysis.engine == "sat":
        summary += f"; {answers.layouts_text(analysis.layouts)}"
    return summary + "."


def _move(analysis: Analysis, advice: Advice | None) -> str:
    if advice is None:
        return "No move: every safe cell is open."
    if advice.cell in analysis.safe:
        return f"Advised move: {tuple(advice.cell)}, certainly safe."
    move = f"Advised move: {tuple(advice.cell)}, a guess with {percent(advice.risk)} risk."
    if advice.win_chance is not None:
        move += f" With perfect play the chance of a win is {percent(float(advice.win_chance))}."
    return move


def _print_json(analysis: Analysis, asked: tuple[Cell, ...], adviser: Adviser, playouts: int | None) -> Advice | None:
    position = analysis.position
    with _pointing_to("leave out --json, which checks the flags against each other"):
        flag_clash = analysis.flag_clash
    report = {
        "width": position.width,
        "height": position.height,
        "mines": position.mines,
        "engine": analysis.engine,
        "probabilities": answers.chances_json(analysis.probabilities),
        "safe": sorted(analysis.safe),
        "certain_mines": sorted(analysis.mines),
        "wrong_flags": sorted(analysis.wrong_flags),
        "flag_clash": flag_clash,
        "layouts": answers.layouts_digits(analysis.layouts) if analysis.engine == "sat" else None,
        "explanations": [answers.explanation(analysis, cell) for cell in asked],
    }
    # The object stays open for the advice, which can take longer than all the rest.
    click.echo("{\n" + answers.json_members(report))
    move = None
    try:
        if advice := adviser():
            win_chance = None if advice.win_chance is None else float(advice.win_chance)
            move = {"cell": advice.cell, "risk": advice.risk, "win_chance": win_chance}
        if playouts:
            click.echo(f'  "playouts": {json.dumps(_played_out(analysis, playouts))},')
    finally:
        click.echo(f'  "advice": {json.dumps(move)}\n}}')
    return advice
