"""Letting a guess survive, for measuring: a few hidden mines move, so that its square is safe.

Before, the mines are a fair draw from the layouts with a mine on the square; after, from those without. So a game can
go on, weighted by the guess's safety, and keeps the luck of the rest of its board. The frontier is dealt again square
by square, each keeping its content with the greatest chance that the two distributions allow (a maximal coupling).
"""

import numpy as np

from ..compiler.jit import entry, kernel, wide
from ..counting.knowledge import UNKNOWN, copy_board
from ..counting.sweep import Counter, risk_of
from ..streams import REDEAL_STREAM, mix, open_stream, uniform_at
from .layouts import suppose
from .loop import MINED, GameState, toggle_mine


@kernel
def _chance(counter: Counter, square: int, is_mine: bool) -> float:
    risk = risk_of(counter.board, counter.plan, square)
    return risk if is_mine else 1 - risk


@kernel
def _balance(game: GameState, guess: int, surplus: int, stream: np.uint64) -> None:
    """Lift `surplus` mines from the interior at random, or lay those that are missing."""
    while surplus:
        chosen, least = 0, 1.0
        for square, here in enumerate(game.counter.board.squares):
            fits = here.state == UNKNOWN and here.clues == 0 and (game.field[square] >= MINED) == (surplus > 0)
            if fits and square != guess and uniform_at(stream, square) < least:
                chosen, least = square, uniform_at(stream, square)
        surplus += toggle_mine(game, chosen)


@entry
def redeal(game: GameState, old: Counter, new: Counter, guess: int, seed: int, number: int) -> bool:
    """Move the mine off the square `guess` in game `number`. False if that is too hard to count in `old` and `new`."""
    board, stream = game.counter.board, open_stream(seed, number, REDEAL_STREAM)
    copy_board(board, old.board)
    copy_board(board, new.board)
    counted, surplus = suppose(old, guess, True) and suppose(new, guess, False), toggle_mine(game, guess)
    for square, here in enumerate(board.squares):
        if counted and here.state == UNKNOWN and here.clues and square != guess:
            was_mine = game.field[square] >= MINED
            draw = uniform_at(stream, guess * len(board.squares) + square)
            moves = draw * _chance(old, square, was_mine) >= _chance(new, square, was_mine)
            surplus += toggle_mine(game, square) if moves else 0
            counted = suppose(old, square, was_mine) and suppose(new, square, was_mine != moves)
    if counted:
        _balance(game, guess, surplus, stream)
    return counted


@entry
def fingerprint(game: GameState) -> int:
    """A hash of all that the rest of the game depends on: the unknown squares, their mines and their clues."""
    digest = np.uint64(0)
    for square, here in enumerate(game.counter.board.squares):
        if here.state == UNKNOWN:
            digest += mix(np.uint64(square << 9 | wide(here.clues) << 1 | (game.field[square] >= MINED)))
    return wide(digest)
