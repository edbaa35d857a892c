"""The minefield of each game of a seed."""

import numpy as np
from numpy.typing import ArrayLike

from msolve import kernels
from msolve.board import CellLike, Minefield, Rules, Shape, whole_number
from msolve.errors import MsolveError

MAX_SEED = 2**63 - 1


def check_seed(value: int, name: str = "seed") -> int:
    """A seed or a game number as an int that the kernels can hold."""
    return whole_number(value, name, 0, MAX_SEED)


def deal(rules: Rules, start: CellLike, *, seed: int = 0, game: int = 0, no_guess: bool = False) -> Minefield:
    """The minefield of one game. It is the same on any machine and in every release.

    Args:
        rules: The board, and what the first click is promised.
        start: The first click, as (row, col).
        seed: From 0 to 2^63 - 1.
        game: The game's number within the seed, from 0.
        no_guess: Whether to draw uniformly among the boards that exact deduction clears from `start`.
    """
    cell = rules.check_start(start)
    if no_guess and rules.first_click == "any":
        raise MsolveError('with first_click "any" the first click is a guess: choose "safe" or "opening"')
    dealer = kernels.deal_no_guess if no_guess else kernels.deal_mines
    return minefield_of(rules.shape, dealer(rules, cell, check_seed(seed), check_seed(game, "game")))


def minefield_of(shape: Shape, mines: ArrayLike) -> Minefield:
    """The minefield with mines on these cells, each given as row * width + col."""
    mask = np.zeros(shape, bool)
    np.put(mask, np.asarray(mines), True)
    return Minefield(mask)
