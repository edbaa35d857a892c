"""Dealing the mines of a game that starts from a position. The scheme is frozen.

The hidden cells are decided one by one: first those that touch a clue, and then the others, each row by row. Let S be
the first state of the game's stream 0, and `mix` as in ../streams.py. Cell number c = row * width + col is a mine if
the top 53 bits of `mix(S + mix(c))`, as a share of 2^53, are less than its chance of a mine given the cells before it.
"""

from ..compiler.jit import entry, kernel
from ..compiler.structs import Array
from ..counting.knowledge import MINE, UNKNOWN, apply_single_clues, settle, square_at
from ..counting.sweep import COUNTED, Counter, count, risk_of
from ..streams import BOARD_STREAM, open_stream, uniform_at


@kernel
def suppose(counter: Counter, square: int, is_mine: bool) -> bool:
    """Settle a square, unless it follows from those before. False if the count is too hard."""
    if counter.board.squares[square].state != UNKNOWN:
        return True
    settle(counter.board, square, is_mine)
    apply_single_clues(counter.board)
    return count(counter) == COUNTED


@entry
def draw_layout(counter: Counter, mines: Array, seed: int, game: int) -> bool:
    """After a count, fill `mines` with one of the layouts, all equally likely. False if that is too hard to count.

    Each square is a mine with its chance given those before it: the frontier first, and then the interior.
    """
    board, counts, stream = counter.board, counter.board.counts, open_stream(seed, game, BOARD_STREAM)
    for cell in range(counts.width * counts.height):
        square = square_at(board, cell // counts.width, cell % counts.width)
        if board.squares[square].state == UNKNOWN and board.squares[square].clues:  # noqa: SIM102
            if not suppose(counter, square, uniform_at(stream, cell) < risk_of(board, counter.plan, square)):
                return False
    placed = 0
    for cell in range(counts.width * counts.height):
        square = square_at(board, cell // counts.width, cell % counts.width)
        if board.squares[square].state == UNKNOWN:
            settle(board, square, uniform_at(stream, cell) < counts.mines / counts.unknown)
        if board.squares[square].state == MINE:
            mines[placed] = cell
            placed += 1
    return True
