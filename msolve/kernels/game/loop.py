"""The game loop: the one place that holds the minefield. It makes the forced moves, and stops where a guess is due."""

import numpy as np

from ..compiler.jit import entry, inline
from ..compiler.structs import Array, Record, Struct, record
from ..counting.knowledge import OPEN, UNKNOWN, apply_single_clues, clear, settle, settle_around, show, square_at
from ..counting.sweep import COUNTED, Counter, count, settle_certain

WON, GUESS_DUE, PAST_BUDGET, LOST = range(4)
MINED = 16  # added to the clue of a square that holds a mine

# What the loop deduces by itself, and how far the game has come.
PROGRESS = record(
    applies_single_clues=np.bool_,
    counts_layouts=np.bool_,
    work_limit=np.int64,  # no count begins once the counter has done this much work
    safe_cells=np.int64,
    clicks=np.int64,
)


class GameState(Struct):
    """A minefield, and what its player knows."""

    progress: Record
    counter: Counter
    field: Array  # by square: its clue, plus MINED
    clicks: Array  # the squares opened so far, in order


@inline
def toggle_mine(game: GameState, square: int) -> int:
    """Lay or lift a mine. Returns the change in their number."""
    change = -1 if game.field[square] >= MINED else 1
    game.field[square] += change * MINED
    for step in game.counter.board.steps:
        game.field[square + step] += change
    return change


@entry
def lay_mines(game: GameState, mines: Array) -> None:
    """Start a game with mines on these cells, each given as row * width + col."""
    board = game.counter.board
    clear(board, len(mines))
    game.progress.safe_cells, game.progress.clicks = board.counts.unknown - len(mines), 0
    for square in range(len(game.field)):
        game.field[square] = 0
    for cell in mines:
        toggle_mine(game, square_at(board, cell // board.counts.width, cell % board.counts.width))


@inline
def _open(game: GameState, square: int) -> None:
    game.clicks[game.progress.clicks] = square
    game.progress.clicks += 1
    show(game.counter.board, square, game.field[square])
    if game.field[square] == 0:
        settle_around(game.counter.board, square, False)


@entry
def reveal(game: GameState, clues: Array) -> None:
    """Open the cells that have a clue in `clues[row, col]`, and nothing that follows from them."""
    board = game.counter.board
    for row in range(board.counts.height):
        for col in range(board.counts.width):
            if clues[row, col] >= 0:
                _open(game, square_at(board, row, col))


@entry
def play_on(game: GameState) -> int:
    """Open all that the loop's deduction proves safe. Returns the status.

    It counts only when single clues prove nothing more, so where a guess is due, the count is of that position.
    """
    counter, board, counts = game.counter, game.counter.board, game.counter.board.counts
    while True:
        while counts.safe:
            counts.safe -= 1
            if board.squares[board.safe[counts.safe]].state != OPEN:
                _open(game, board.safe[counts.safe])
        if counts.opened == game.progress.safe_cells:
            return WON
        if game.progress.applies_single_clues:
            apply_single_clues(board)
        if game.progress.counts_layouts and not counts.safe:
            if counter.graph.summary.work >= game.progress.work_limit or count(counter) != COUNTED:
                return PAST_BUDGET
            settle_certain(board, counter.plan)
        if not counts.safe:
            return GUESS_DUE


@entry
def click(game: GameState, square: int) -> int:
    """Open a square unless it is open, and play on."""
    if game.field[square] >= MINED:
        return LOST if game.progress.safe_cells else WON  # a board of mines alone is won before the click
    if game.counter.board.squares[square].state != OPEN:
        _open(game, square)
    return play_on(game)


@entry
def may_hide_a_mine(game: GameState, square: int) -> bool:
    """Whether it plainly may: it holds one, or could trade places with one unseen, as no clue touches either."""
    squares = game.counter.board.squares
    for other in range(0 if squares[square].clues else len(squares)):
        if game.field[other] >= MINED and not squares[other].clues:
            return True
    return game.field[square] >= MINED


@entry
def learn(game: GameState, safe: Array, mines: Array) -> None:
    """Take in the certain cells that another engine has found, as masks [row, col]."""
    board = game.counter.board
    for row in range(board.counts.height):
        for col in range(board.counts.width):
            square = square_at(board, row, col)
            if board.squares[square].state == UNKNOWN and (safe[row, col] or mines[row, col]):
                settle(board, square, mines[row, col])
    board.counts.decisive = 0
