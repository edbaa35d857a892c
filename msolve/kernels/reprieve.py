"""Letting a guess survive, for measuring: a few hidden mines move, so that its square is safe.

Before, the mines are a fair draw from the layouts with a mine on the square; after, from those without. So a game can
go on, weighted by the guess's safety, and keeps the luck of the rest of its board. The frontier is dealt again square
by square, each keeping its content with the greatest chance that the two distributions allow (a maximal coupling).
"""

import numpy as np

from msolve.kernels.dealing import REPRIEVE_STREAM, mix, open_stream
from msolve.kernels.jit import entry, inline, kernel, part, wide
from msolve.kernels.knowledge import MINE, UNKNOWN, apply_single_clues, copy_board, settle
from msolve.kernels.sweep import COUNTED, Counter, count, group_of
from msolve.kernels.table import MINED, Table, toggle_mine


@inline
def _uniform(stream: np.uint64, number: int) -> float:
    """A draw that is the same whenever a game asks for it, so that rival lines of play share their luck."""
    return wide(mix(stream + mix(np.uint64(number))) >> np.uint64(11)) / 2.0**53


@kernel
def _suppose(counter: Counter, square: int, is_mine: bool) -> bool:
    """Settle a square, unless it follows from those before. False if the count is too hard."""
    board, plan, graph = counter
    if board.squares[square].state != UNKNOWN:
        return True
    settle(board, square, is_mine)
    apply_single_clues(board)
    return count(board, plan, graph) == COUNTED


@kernel
def _chance(counter: Counter, square: int, is_mine: bool) -> float:
    state = counter.board.squares[square].state
    risk = group_of(counter.plan, square).risk if state == UNKNOWN else 1.0 * (state == MINE)
    return risk if is_mine else 1 - risk


@part
def _balance(table: Table, guess: int, surplus: int, stream: np.uint64) -> None:
    """Lift `surplus` mines from the interior at random, or lay those that are missing."""
    while surplus:
        chosen, least = 0, 1.0
        for square, here in enumerate(table.counter.board.squares):
            fits = here.state == UNKNOWN and here.clues == 0 and (table.field[square] >= MINED) == (surplus > 0)
            if fits and square != guess and _uniform(stream, square) < least:
                chosen, least = square, _uniform(stream, square)
        surplus += toggle_mine(table, chosen)


@entry
def reprieve(table: Table, old: Counter, new: Counter, guess: int, game: int) -> bool:
    """Move the mine off the square `guess`. `old` and `new` are room to count in. False if that is too hard."""
    board, stream = table.counter.board, open_stream(table.setup.seed, game, REPRIEVE_STREAM)
    copy_board(board, old.board)
    copy_board(board, new.board)
    counted, surplus = _suppose(old, guess, True) and _suppose(new, guess, False), toggle_mine(table, guess)
    for square, here in enumerate(board.squares):
        if counted and here.state == UNKNOWN and here.clues and square != guess:
            was_mine = table.field[square] >= MINED
            draw = _uniform(stream, guess * len(board.squares) + square)
            moves = draw * _chance(old, square, was_mine) >= _chance(new, square, was_mine)
            surplus += toggle_mine(table, square) if moves else 0
            counted = _suppose(old, square, was_mine) and _suppose(new, square, was_mine != moves)
    if counted:
        _balance(table, guess, surplus, stream)
    return counted


@entry
def fingerprint(table: Table) -> int:
    """A hash of all that the rest of the game depends on: the unknown squares, their mines and their clues."""
    digest = np.uint64(0)
    for square, here in enumerate(table.counter.board.squares):
        if here.state == UNKNOWN:
            digest += mix(np.uint64(square << 9 | wide(here.clues) << 1 | (table.field[square] >= MINED)))
    return wide(digest)
