"""`msolve analyze`: the probabilities first, since they are quick, and then the advised move."""

import json
import os
import sys
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import IO, Any

import click
import numpy as np

from msolve.board import DEFAULT_BUDGET, Cell, Position, as_cell
from msolve.cli.options import CellType, OutputFile, json_option, parse_strategy
from msolve.cli.runs import pictures
from msolve.errors import BudgetExceeded, MsolveError
from msolve.formats.links import is_link
from msolve.inference.analysis import ENGINES, Analysis, analyze
from msolve.strategies.advice import Advice, advise
from msolve.strategies.base import Strategy
from msolve.viz import terminal
from msolve.wording import listing, percent, percent_range, plural

Adviser = Callable[[], Advice | None]


@click.command()
@click.argument("file", type=click.Path(allow_dash=True))
@click.option("--mines", type=int, help="The mine total, flagged or not.  [default: from the header or the size]")
@click.option("--hidden", multiple=True, metavar="SYMBOL", help="A symbol or code for hidden cells. May be repeated.")
@click.option("--flag", multiple=True, metavar="SYMBOL", help="A symbol or code for flags. May be repeated.")
@click.option("--zero", multiple=True, metavar="SYMBOL", help="A symbol or code for zeros. May be repeated.")
@click.option("--trust-flags", is_flag=True, help="Count flags as mines, not as the player's notes.")
@click.option("--engine", type=click.Choice(ENGINES), default="sat", show_default=True, help="The counter to use.")
@click.option("--budget", type=int, default=DEFAULT_BUDGET, show_default=True, help="The most steps of work to spend.")
@click.option("--strategy", default="best", show_default=True, help="Who advises: a name, module:name or file.py:name.")
@click.option("--explain", "asked", type=CellType(), multiple=True, help="Say why a cell is certain. May be repeated.")
@click.option(
    "--playouts", type=click.IntRange(1), metavar="N", help="Play six likely clicks to the end, N times each."
)
@click.option("--plot", type=OutputFile(), help="Save the heat map, as .png, .svg or .pdf.")
@json_option
def command(
    file: str,
    strategy: str,
    asked: tuple[Cell, ...],
    playouts: int | None,
    plot: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Show the chance of a mine on each cell, and a move.

    FILE holds a position as grid text, a printed array, CSV, .xlsx, .mine or a Discord board; - is standard input.
    A JSMinesweeper link, in quotes, may stand in its place. Cells are (row, column), counted from zero.
    """
    player = parse_strategy(strategy)
    reading = {name: options.pop(name) for name in ("mines", "hidden", "flag", "zero")}
    if is_link(file) and not os.path.exists(file):
        position = Position.parse(file, **reading)
    else:
        position = Position.read(_standard_input() if file == "-" else file, **reading)
    for cell in asked:
        if not position.hidden[as_cell(cell, position.shape)]:
            raise MsolveError(f"cannot explain {tuple(cell)}: it is already revealed")
    analysis = analyze(position, **options)
    if playouts and analysis.known_mines:
        raise click.UsageError("--playouts draws from all the layouts of the clues: leave out --trust-flags")
    advice = (_print_json if as_json else _print_text)(analysis, asked, partial(_advice, analysis, player), playouts)
    if plot:
        pictures().save(analysis.plot(advised=advice.cell if advice else None), plot)


def _standard_input() -> IO[bytes]:
    if sys.stdin is None:
        raise MsolveError("standard input is closed")
    if sys.stdin.isatty():
        warnings.warn("paste the board, then press Ctrl-D on a new line (Windows: Ctrl-Z, Enter)", stacklevel=1)
    return sys.stdin.buffer


def _advice(analysis: Analysis, player: Strategy) -> Advice | None:
    if analysis._is_won:
        return None
    if not analysis.safe:
        try:
            with redirect_stdout(sys.stderr):  # what an own heuristic prints is no part of the result
                return advise(analysis.position, player, analysis=analysis)
        except BudgetExceeded:
            warnings.warn("the strategy ran out of budget, so the advice is the safest cell", stacklevel=1)
    return advise(analysis.position, "safest", analysis=analysis)  # needs no kernels


def _played_out(analysis: Analysis, playouts: int | None) -> list[dict[str, Any]]:
    rows = analysis.playouts(games=playouts).to_dict("records") if playouts and not analysis._is_won else []
    return [{"cell": Cell(row.pop("row"), row.pop("col")), **row} for row in rows]


def _print_text(analysis: Analysis, asked: tuple[Cell, ...], adviser: Adviser, playouts: int | None) -> Advice | None:
    colour, width = terminal.stdout_settings()
    advice = adviser() if analysis.safe else None  # a safe cell is known at once, so the board can mark it
    board = terminal.render(analysis, advice.cell if advice else None, colour, width=width)
    click.echo(f"{board}\n\n{_summary(analysis)}", color=colour)  # echo flushes
    if wrong := sorted(analysis.wrong_flags):
        click.echo(f"Wrong flags, on cells that are certainly safe: {listing([str(tuple(cell)) for cell in wrong])}.")
    for cell in asked:
        click.echo(_explanation(analysis, cell)["sentence"])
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
    certain = f"{len(analysis.safe)} safe and {len(analysis.mines)} mined for certain"
    counts = f"{position.hidden.sum()} hidden, of which {certain}"
    summary = f"{position.width}x{position.height} with {plural(position.mines, 'mine')}: {counts}"
    if analysis.known_mines:
        summary += f" ({plural(len(analysis.known_mines), 'flag')} trusted)"
    if analysis.engine == "sat":
        layouts = analysis.layouts
        summary += f"; {plural(layouts, 'layout')}" if layouts < 10**9 else f"; about {Decimal(layouts):.2e} layouts"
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


def _explanation(analysis: Analysis, cell: Cell) -> dict[str, Any]:
    if cell in analysis.safe or cell in analysis.mines:
        why = analysis.explain(cell)
        proof = {"is_mine": why.is_mine, "clues": why.clues, "needs_total": why.needs_total}
        return {"cell": cell, **proof, "sentence": str(why)}
    sentence = f"{tuple(cell)} is not certain: its chance of a mine is {percent(analysis.probabilities[cell])}."
    return {"cell": cell, "is_mine": None, "clues": (), "needs_total": False, "sentence": sentence}


def _flag_clash(analysis: Analysis) -> str | None:
    try:
        return analysis.flag_clash
    except BudgetExceeded:
        warnings.warn("the flags were not checked against each other; that needs a larger budget", stacklevel=1)
        return None


def _print_json(analysis: Analysis, asked: tuple[Cell, ...], adviser: Adviser, playouts: int | None) -> Advice | None:
    position = analysis.position
    report = {
        "width": position.width,
        "height": position.height,
        "mines": position.mines,
        "engine": analysis.engine,
        "probabilities": np.where(position.hidden, analysis.probabilities.astype(object), np.array(None)).tolist(),
        "safe": sorted(analysis.safe),
        "certain_mines": sorted(analysis.mines),
        "wrong_flags": sorted(analysis.wrong_flags),
        "flag_clash": _flag_clash(analysis),
        # A string, since JSON readers round large numbers; by way of Decimal, since str() stops at 4,300 digits.
        "layouts": str(Decimal(analysis.layouts)) if analysis.engine == "sat" else None,
        "explanations": [_explanation(analysis, cell) for cell in asked],
    }
    # The object stays open for the advice, which can take longer than all the rest.
    click.echo("{\n" + "\n".join(f'  "{key}": {json.dumps(value)},' for key, value in report.items()))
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
