"""How `msolve analyze` prints what `count` and `deduce` give, and the words that it shares with an analysis."""

import json
from decimal import Decimal
from typing import Any

import click
import numpy as np
from numpy.typing import NDArray

from msolve.board import Cell, Position, Puzzle
from msolve.inference.analysis import Analysis
from msolve.inference.answers import Counted, Deduced
from msolve.inference.sat import odds_of
from msolve.viz import scenes, terminal
from msolve.wording import listing, percent, plural


def print_text(answer: Deduced, puzzle: Puzzle, asked: tuple[Cell, ...]) -> None:
    colour, width = terminal.stdout_settings()
    summary = certain_cells(puzzle.position.hidden.sum(), answer)
    if isinstance(answer, Counted):
        summary += f"; {layouts_text(answer.layouts)}"
    click.echo(f"{terminal.render_scene(scenes.of_answer(answer), colour, width=width)}\n\n{summary}.", color=colour)
    for name, cells in (("Safe", answer.safe), ("Mines", answer.mines)):
        if cells:
            click.echo(f"{name}: {', '.join(str(tuple(cell)) for cell in sorted(cells))}")
    print_remarks(answer, puzzle.position, asked)


def print_remarks(answer: Analysis | Deduced, position: Position, asked: tuple[Cell, ...]) -> None:
    if wrong := sorted(position.flags & answer.safe):
        click.echo(f"Wrong flags, on cells that are certainly safe: {listing([str(tuple(cell)) for cell in wrong])}.")
    for cell in asked:
        click.echo(explanation(answer, cell)["sentence"])


def print_json(answer: Deduced, puzzle: Puzzle, asked: tuple[Cell, ...]) -> None:
    position, probabilities, layouts = puzzle.position, None, None
    if isinstance(answer, Counted):
        chances = odds_of(answer._shares, position.shape)[0]
        probabilities, layouts = chances_json(chances), layouts_digits(answer.layouts)
    report = {
        "width": position.width,
        "height": position.height,
        "mines": puzzle.mines,
        "topology": puzzle.topology,
        "cut": answer.problem._cut,
        "probabilities": probabilities,
        "safe": sorted(answer.safe),
        "certain_mines": sorted(answer.mines),
        "wrong_flags": sorted(position.flags & answer.safe),
        "layouts": layouts,
        "explanations": [explanation(answer, cell) for cell in asked],
        "stats": answer.stats._asdict(),
    }
    click.echo(f"{{\n{json_members(report).removesuffix(',')}\n}}")


def json_members(report: dict[str, Any]) -> str:
    """A line for each, with its comma."""
    return "\n".join(f'  "{key}": {json.dumps(value)},' for key, value in report.items())


def chances_json(chances: NDArray[np.float64]) -> list[list[float | None]]:
    return np.where(np.isnan(chances), np.array(None), chances.astype(object)).tolist()


def certain_cells(hidden: int, answer: Analysis | Deduced) -> str:
    return f"{hidden} hidden, of which {len(answer.safe)} safe and {len(answer.mines)} mined for certain"


def layouts_text(layouts: int) -> str:
    return plural(layouts, "layout") if layouts < 10**9 else f"about {Decimal(layouts):.2e} layouts"


def layouts_digits(layouts: int) -> str:
    """A string, since JSON readers round large numbers; by way of Decimal, since str() stops at 4,300 digits."""
    return str(Decimal(layouts))


def explanation(answer: Analysis | Deduced, cell: Cell) -> dict[str, Any]:
    if cell in answer.safe or cell in answer.mines:
        why = answer.explain(cell)
        proof = {"is_mine": why.is_mine, "clues": why.clues, "needs_total": why.needs_total}
        return {"cell": cell, **proof, "sentence": str(why)}
    if isinstance(answer, Analysis | Counted):
        chance = answer.probabilities[cell] if isinstance(answer, Analysis) else float(answer.exact(cell))
        sentence = f"{tuple(cell)} is not certain: its chance of a mine is {percent(chance)}."
    else:
        sentence = f"{tuple(cell)} is not settled by the clues alone."
    return {"cell": cell, "is_mine": None, "clues": (), "needs_total": False, "sentence": sentence}
