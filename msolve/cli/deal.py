"""`msolve deal`: boards to play elsewhere, printed, as links or as files."""

import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import click

from msolve.board import Cell, Minefield, Rules
from msolve.cli import options
from msolve.dealing import CANDIDATES, NoGuess, check_seed, deal
from msolve.errors import MsolveError
from msolve.formats.files import BOARD_FILES
from msolve.output import check_output

_MOST_GAMES = 100_000
_KINDS = {False: "plain", True: "no guess", "repair": "no guess, repaired, not uniform"}
_NOTES = """
No file or link holds the first click, and a no-guess board may need guesses from another cell. So pass the start on
with the board: it stands in each caption and file name.

--json gives rules, start, seed, no_guess, uniform and boards. A board has game, three_bv, minefield, link and file.
"""


@dataclass(frozen=True)
class _Series:
    """What the boards of one command share. No format holds the start, so captions and file names tell it."""

    rules: Rules
    start: Cell
    seed: int
    no_guess: NoGuess

    def caption(self, game: int) -> str:
        start = f"; start at row {self.start.row}, column {self.start.col}, counted from zero"
        return f"Game {game} of seed {self.seed} on {self.rules}: {_KINDS[self.no_guess]}{self._if_safe(start)}"

    def file_name(self, game: int, suffix: str) -> str:
        rules, kind = self.rules, _KINDS[self.no_guess].replace(",", "").replace(" ", "-")
        board = f"{rules.width}x{rules.height}x{rules.mines}-{rules.first_click}"
        start = f"-start-row{self.start.row}-col{self.start.col}"
        return f"{board}-{kind}-seed{self.seed}-game{game}{self._if_safe(start)}.{suffix}"

    def _if_safe(self, text: str) -> str:
        return "" if self.rules.first_click == "any" else text


@click.command("deal", epilog=_NOTES)
@options.rules_options
@click.option("--start", type=options.CellType(), default="0,0", show_default=True, help="The first click.")
@click.option("--no-guess", is_flag=True, help="Draw uniformly among the boards that need no guess from the start.")
@click.option("--repair", is_flag=True, help="Move mines until no guess is needed: for dense boards, and not uniform.")
@options.count_option("--budget", default=CANDIDATES, help="Give up a no-guess board after this many candidates.")
@options.seed_option
@click.option("--game", "first", default=0, show_default=True, help="The number of the first board.")
@options.count_option("--games", default=1, least=1, most=_MOST_GAMES, help="How many boards to deal.")
@click.option("--links", is_flag=True, help="Print a link to LlamaSweeper in place of each board.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write a file for each board into this folder. If one of them exists already, none is written.",
)
@click.option(
    "--format",
    "suffix",
    type=click.Choice(BOARD_FILES),
    default="txt",
    show_default=True,
    help="The kind of file that --out writes.",
)
@options.json_option
def command(
    rules: Rules,
    start: Cell,
    no_guess: bool,
    repair: bool,
    budget: int,
    seed: int,
    first: int,
    games: int,
    links: bool,
    out: Path | None,
    suffix: str,
    as_json: bool,
) -> None:
    """Deal boards, plain ones or ones that need no guess.

    A printed board has * for each mine. The same rules, start, seed and game number always give the same board.

    \b
      msolve deal --level beginner --no-guess --start 4,4
      msolve deal --no-guess --games 10 --links
      msolve deal --mines 130 --repair --games 10 --out boards --format mbf
    """
    if out is None and options.typed_options("suffix"):
        raise click.UsageError("--format is for files: give their folder with --out")
    series = _Series(rules, start, seed, "repair" if repair else no_guess)
    numbers = range(check_seed(first, "game"), check_seed(first + games - 1, "the last game") + 1)
    paths = {game: out.expanduser() / series.file_name(game, suffix) for game in numbers} if out else {}
    for taken in filter(os.path.lexists, paths.values()):
        raise MsolveError(f"{taken} exists already, so nothing was written; choose another folder")
    if paths:
        check_output(next(filter(Path.exists, paths[first].parents)) / paths[first].name, ())  # makes no folder yet
    reports = []
    for game in numbers:
        field = deal(rules, start, seed=seed, game=game, no_guess=series.no_guess, budget=budget)
        if path := paths.get(game):
            path.parent.mkdir(parents=True, exist_ok=True)
            field.write(path)
        if as_json:
            reports.append(_report(game, field, path))
        elif places := [*([str(path)] if path else []), *([field.to_link()] if links else [])]:
            click.echo("  ".join([*places, series.caption(game)]))
        else:
            click.echo("\n" * (game != first) + f"{series.caption(game)}\n{field}")
    if as_json:
        click.echo(options.json_text(asdict(series) | {"uniform": not repair, "boards": reports}))


def _report(game: int, field: Minefield, path: Path | None) -> dict[str, Any]:
    board = {"three_bv": field.three_bv, "minefield": str(field).splitlines(), "link": field.to_link()}
    return {"game": game, **board, "file": path and str(path)}
