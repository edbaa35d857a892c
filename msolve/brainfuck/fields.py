"""The fields that the game allows, and where a program starts on them."""

from dataclasses import replace

import numpy as np

from msolve import game as games, kernels
from msolve.board import Cell, CellLike, Minefield, Rules, as_cell
from msolve.errors import MsolveError

MAX_SIDE = 256


def deal(rules: Rules, *, seed: int = 0, game: int = 0) -> tuple[Minefield, Cell]:
    """A field and its start. The start is uniform and always a zero, whatever `rules.first_click` says.

    Args:
        rules: The size of the field and its mines.
        seed, game: Which field to deal. Round i of a tournament is game i.
    """
    rules = check_rules(rules)
    place = kernels.draw_start(games.check_seed(seed), games.check_seed(game, "game"), rules.width * rules.height)
    start = Cell(*divmod(place, rules.width))
    return games.deal(rules, start, seed=seed, game=game), start


def check_rules(rules: Rules) -> Rules:
    """The rules as this game deals them, or an error if some start would leave no room for the mines."""
    if not isinstance(rules, Rules):
        raise MsolveError(f"fields are dealt by Rules, not by {type(rules).__name__}")
    _check_size(rules)
    room = rules.width * rules.height - min(rules.width, 3) * min(rules.height, 3)
    if rules.mines > room:
        size = f"{rules.width}x{rules.height}"
        raise MsolveError(f"a {size} field with a zero at any start holds at most {room} mines, not {rules.mines}")
    return replace(rules, first_click="opening")


def check_start(minefield: Minefield, start: CellLike | None) -> Cell:
    """`start`, which must be a zero of a field that the game allows; by default the first zero in cell order."""
    if not isinstance(minefield, Minefield):
        raise MsolveError(f"a program plays on a Minefield, not on {type(minefield).__name__}")
    _check_size(minefield)
    zeros = (minefield.clues == 0) & ~minefield.mask
    if not zeros.any():
        raise MsolveError("the field has no zero cell to start from")
    if start is None:
        return Cell(*divmod(int(np.argmax(zeros)), minefield.width))
    cell = as_cell(start, minefield.shape)
    if not zeros[cell]:
        found = "a mine" if minefield.mask[cell] else f"a {minefield.clues[cell]}"
        raise MsolveError(f"the start must be a zero, but row {cell.row}, column {cell.col} is {found}")
    return cell


def _check_size(board: Rules | Minefield) -> None:
    if max(board.shape) > MAX_SIDE:
        raise MsolveError(f"a brainfuck field is at most {MAX_SIDE}x{MAX_SIDE}, not {board.width}x{board.height}")
