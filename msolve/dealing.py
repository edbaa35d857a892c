"""The minefield of each game of a seed."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from msolve import kernels
from msolve.board import Cell, CellLike, Minefield, Rules, Shape, whole_number
from msolve.errors import BudgetExceeded, MsolveError

MAX_SEED = 2**63 - 1
FIRST_TRAINING_GAME = 2**62  # the lab never gets this far, so nothing is measured on a board that it learned from
CANDIDATES = 1_000
_STEPS_A_CANDIDATE = 500_000  # on average. This ends the search on large boards, where one candidate can take seconds

NoGuess = bool | Literal["repair"]


def check_seed(value: int, name: str = "seed") -> int:
    """A seed or a game number as an int that the kernels can hold."""
    return whole_number(value, name, 0, MAX_SEED)


def first_game(lab_boards: bool) -> int:
    """The number from which whatever makes training data deals its games."""
    return 0 if lab_boards else FIRST_TRAINING_GAME


def name_of_game(number: int) -> str:
    return f"game {number}" if number < FIRST_TRAINING_GAME else f"training game {number - FIRST_TRAINING_GAME}"


def deal(
    rules: Rules, start: CellLike, *, seed: int = 0, game: int = 0, no_guess: NoGuess = False, budget: int = CANDIDATES
) -> Minefield:
    """The minefield of one game. It is the same on any machine and in every release.

    A search for a no-guess board raises BudgetExceeded at one of three limits: `budget` candidates, 500,000 steps of
    work for each candidate of the budget (and for at least 1,000), or 1,000,000 steps for one count. Only another game
    number gets round the last. Leaving out the games that the first limit refuses keeps the boards uniform. Leaving out
    the others favours boards that are easy to count, and which games those are may change with a release.

    Args:
        rules: The board, and what the first click is promised.
        start: The first click, as (row, col).
        seed: From 0 to 2^63 - 1.
        game: The game's number within the seed, from 0.
        no_guess: True draws uniformly among the boards that exact deduction clears from `start`. "repair" moves mines
            until it clears the board, which also works where such boards are rare, but is not uniform.
        budget: How many candidates `no_guess` may try before it raises BudgetExceeded. It never changes the board.
    """
    cell, seed, game = rules.check_start(start), check_seed(seed), check_seed(game, "game")
    budget = whole_number(budget, "budget", 1)
    if no_guess not in (False, True, "repair"):
        raise MsolveError(f'no_guess must be False, True or "repair", not {no_guess!r}')
    if no_guess:
        field = minefield_of(rules.shape, _no_guess_mines(rules, cell, seed, game, budget, no_guess == "repair"))
    else:
        field = minefield_of(rules.shape, kernels.deal_mines(rules, cell, seed, game))
    vars(field).update(_protected=tuple(rules.protected(cell)), _is_no_guess=bool(no_guess))
    return field


def _no_guess_mines(rules: Rules, start: Cell, seed: int, game: int, budget: int, repairs: bool) -> NDArray[np.int64]:
    if rules.first_click == "any":
        raise MsolveError('a first click that may be a mine is a guess: no-guess boards need "safe" or "opening"')
    if kernels.always_needs_guess(rules, start):
        raise MsolveError(f"every board of {rules} needs a guess after a start at {tuple(start)}")
    dealer = kernels.NoGuessDealer(rules, start, max(budget, CANDIDATES) * _STEPS_A_CANDIDATE)
    try:
        return dealer.deal(seed, game, budget, repairs)
    except BudgetExceeded as error:
        other = "use fewer mines" if repairs else 'use no_guess="repair" (--repair), whose boards are not uniform'
        raise BudgetExceeded(f"found no no-guess board for game {game} of {rules}: {error} or {other}") from None


def minefield_of(shape: Shape, mines: ArrayLike) -> Minefield:
    """The minefield with mines on these cells, each given as row * width + col."""
    mask = np.zeros(shape, bool)
    np.put(mask, np.asarray(mines), True)
    return Minefield(mask)
