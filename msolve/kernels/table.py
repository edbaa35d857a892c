"""The game loop: the one place that holds the minefield. It makes the forced moves, and stops where a guess is due."""

from typing import NamedTuple

import numpy as np

from msolve.board import Shape
from msolve.kernels.dealing import shuffle_mines
from msolve.kernels.guessing import safest_square
from msolve.kernels.jit import Array, Record, entry, inline, kernel, new_record, record
from msolve.kernels.knowledge import OPEN, UNKNOWN, clear, settle, settle_around, show, square_at
from msolve.kernels.sweep import COUNTED, EXACT, PLAY_BUDGET, Counter, find_safe, group_of, new_counter, rounded

WON, GUESS_DUE, PAST_BUDGET, LOST = range(4)
NO_LOSS, MISSED_SAFE, RISKIER, BETTER_THAN_EVEN, EVEN_OR_WORSE, UNCLASSED = range(6)
MINED = 16  # added to the clue of a square that holds a mine

SETUP = record(mines=np.int64, radius=np.int64, seed=np.int64, deduction=np.int64, clicks=np.int64)


class Table(NamedTuple):
    setup: Record
    counter: Counter
    field: Array  # by square
    order: Array
    clicks: Array  # the squares opened so far, in order


def new_table(shape: Shape, **setup: int) -> Table:
    counter = new_counter(shape, PLAY_BUDGET)
    squares = len(counter.board.squares)
    order, clicks = np.empty(shape[0] * shape[1], np.int32), np.empty(squares, np.int32)
    return Table(new_record(SETUP, **setup), counter, np.empty(squares, np.uint8), order, clicks)


@inline
def toggle_mine(table: Table, square: int) -> int:
    """Lay or lift a mine. Returns the change in their number."""
    change = -1 if table.field[square] >= MINED else 1
    table.field[square] += change * MINED
    for step in table.counter.board.steps:
        table.field[np.uint32(square + step)] += change
    return change


@entry
def lay_mines(table: Table) -> None:
    """Start a game on the mines in `table.order`."""
    board, setup = table.counter.board, table.setup
    clear(board, setup.mines)
    setup.clicks = 0
    for square in range(len(table.field)):
        table.field[square] = 0
    for cell in table.order[: setup.mines]:
        toggle_mine(table, square_at(board, cell // board.tally.width, cell % board.tally.width))


@entry
def deal(table: Table, game: int, row: int, col: int) -> None:
    setup, width = table.setup, table.counter.board.tally.width
    shuffle_mines(table.order, width, setup.mines, row * width + col, setup.radius, setup.seed, game)
    lay_mines(table)


@inline
def _open(table: Table, square: int) -> None:
    board = table.counter.board
    table.clicks[table.setup.clicks] = square
    table.setup.clicks += 1
    show(board, square, table.field[square])
    if table.field[square] == 0:
        settle_around(board, square, False)


@kernel
def advance(table: Table) -> int:
    """Open every square that the table's deduction proves safe."""
    board = table.counter.board
    tally = board.tally
    while True:
        while tally.safe:
            tally.safe -= 1
            if board.squares[board.safe[tally.safe]].state != OPEN:
                _open(table, board.safe[tally.safe])
        if tally.opened == len(table.order) - table.setup.mines:
            return WON
        if find_safe(table.counter, table.setup.deduction) != COUNTED:
            return PAST_BUDGET
        if not tally.safe:
            return GUESS_DUE


@entry
def click(table: Table, square: int) -> int:
    """Open a hidden square, and then all that follows."""
    if table.field[square] >= MINED:
        return LOST
    _open(table, square)
    return advance(table)


@entry
def classify_loss(counter: Counter, square: int) -> int:
    """What kind of guess it is to open `square`."""
    board, plan, _ = counter
    if find_safe(counter, EXACT) != COUNTED:
        return UNCLASSED
    if board.tally.safe:
        return MISSED_SAFE
    risk = rounded(group_of(plan, square).risk if board.squares[square].state == UNKNOWN else 1.0)
    if risk > rounded(group_of(plan, safest_square(board, plan)).risk):
        return RISKIER
    return BETTER_THAN_EVEN if risk < rounded(0.5) else EVEN_OR_WORSE


@entry
def learn(table: Table, safe: Array, mines: Array) -> int:
    """Take in the certain cells that another engine has found, and play on."""
    board = table.counter.board
    for row in range(board.tally.height):
        for col in range(board.tally.width):
            square = square_at(board, row, col)
            if board.squares[square].state == UNKNOWN and (safe[row, col] or mines[row, col]):
                settle(board, square, mines[row, col])
    board.tally.decisive = 0
    return advance(table)


@entry
def read_clues(table: Table, clues: Array) -> None:
    board = table.counter.board
    for row in range(board.tally.height):
        for col in range(board.tally.width):
            square = square_at(board, row, col)
            clues[row, col] = table.field[square] if board.squares[square].state == OPEN else -1
