"""Boards that exact deduction clears from the first click."""

from msolve.board import DEFAULT_BUDGET, Cell, Rules
from msolve.errors import BudgetExceeded

from .game.dealing import deal_mines
from .game_loop import GameLoop
from .streams import NO_GUESS_STREAM, open_stream
from .structs import Array


def deal_no_guess(rules: Rules, start: Cell, seed: int, game: int) -> Array:
    """The first of a game's candidates that needs no guess, each mine as row * width + col."""
    loop, own_seed = GameLoop(rules.shape, "exact"), int(open_stream(seed, game, NO_GUESS_STREAM)) >> 1
    for candidate in range(DEFAULT_BUDGET // (20 * rules.width * rules.height)):
        loop.begin(mines := deal_mines(rules, start, own_seed, candidate))
        if (status := loop.click(start)) == "won":
            return mines
        if status == "past budget":
            break
    raise BudgetExceeded(f"no board of {rules} that needs no guess was found within the budget")
