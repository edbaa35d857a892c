"""What is kept of a played game, and what kind of guess lost it."""

from __future__ import annotations

from collections.abc import Collection, Iterable

import numpy as np

from msolve import kernels
from msolve.board import Cell, rounded

# An outcome's `loss` is an index into this; 0 is a win.
LOSSES = (
    None,
    "safe cell existed",
    "riskier than safest",
    "safest, better than even",
    "safest, even or worse",
    "unknown",  # the exact odds were past the budget
)
_EVEN = rounded(0.5)

OUTCOME = np.dtype(
    [
        ("game", np.int64),
        ("won", np.bool_),
        ("loss", np.uint8),
        ("guesses", np.int32),  # clicks that the position did not prove safe; a protected first click is not one
        ("opened", np.int32),  # safe cells revealed
        ("fallbacks", np.int32),  # guesses made by the cheaper rule because a budget ran out
        ("choices", np.uint16),  # how many cells the strategy chose, proven or not, modulo 2^16
        ("checksum", np.uint16),  # of those cells; 0 where that is not known
        ("read_odds", np.bool_),  # a strategy without exact deduction asked for exact answers
        ("origin", np.uint8),  # an index into ORIGINS
    ]
)
EXTRAS = {
    "score": np.float64,  # of games scored without luck
    "tweaked": np.int32,  # the moves that a tweak changed
    "by_chance": np.bool_,  # of a run of every layout: whether chance had a say in the strategy's moves
}

# Where a run got a game from. The first three are known to be as this msolve plays them.
ORIGINS = ("played", "played_again", "same_code", "vouched_for", "loaded")


def outcome_with(extras: Collection[str]) -> np.dtype:
    """OUTCOME, followed by those of the EXTRAS that are named."""
    return np.dtype(OUTCOME.descr + [extra for extra in EXTRAS.items() if extra[0] in extras])


def outside_outcome(game: int, won: bool, loss: int, guesses: int, opened: int) -> tuple[int, ...]:
    """An OUTCOME of a game that another program played. Its moves are kept, so it needs no checksum."""
    return game, won, loss, guesses, opened, 0, guesses % 2**16, 0, False, 0


def checksum_of(cells: Iterable[Cell]) -> int:
    """From 1 to 65,521. Stored runs hold it, so it must stay as it is."""
    checksum = 0
    for row, col in cells:
        checksum = (checksum * 40_499 + row * 512 + col + 1) % 65_521
    return checksum + 1


def classify_loss(solver: kernels.Solver, cell: Cell) -> int:
    """The index into LOSSES of dying at `cell`, for a player who knew what `solver` knows."""
    has_safe_cell, risk, least = solver.judge_guess(cell)
    if has_safe_cell or risk < 0:
        return LOSSES.index("safe cell existed" if has_safe_cell else "unknown")
    if rounded(risk) > rounded(least):
        return LOSSES.index("riskier than safest")
    return LOSSES.index("safest, better than even" if rounded(risk) < _EVEN else "safest, even or worse")
