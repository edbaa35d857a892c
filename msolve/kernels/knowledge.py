"""What a player knows about each square, and what single clues add to that.

Squares are numbered in cell order on a board framed by walls, so every square has eight neighbours. A set of
neighbours is a byte with one bit for each direction; the opposite of direction d is 7 - d.
"""

from typing import NamedTuple

import numpy as np

from msolve.kernels.jit import Array, Record, count_bits, inline, kernel, lowest_bit, new_record, record

UNKNOWN, MINE, SAFE, OPEN, WALL = range(5)  # SAFE: proven, but not opened yet
DIRECTIONS = np.array([(row, col) for row in (-1, 0, 1) for col in (-1, 0, 1) if row or col])

SQUARE = record(
    state=np.uint8,
    need=np.int8,  # the clue (0 until it is open) less the known mines around
    unknown=np.uint8,  # the neighbours that are UNKNOWN
    clues=np.uint8,  # the neighbours that are OPEN
)
TALLY = record(
    width=np.int64,
    height=np.int64,
    mines=np.int64,  # not located yet
    unknown=np.int64,
    opened=np.int64,
    decisive=np.int64,  # heights of the two stacks
    safe=np.int64,
)


class Board(NamedTuple):
    tally: Record
    squares: Array
    steps: Array  # from a square to its neighbour, by direction
    decisive: Array  # stack of clues that settle all their unknown neighbours
    safe: Array  # stack of SAFE squares


def new_board(height: int, width: int) -> Board:
    tally = new_record(TALLY, width=width, height=height)
    size = (height + 2) * (width + 2)
    steps = DIRECTIONS @ (width + 2, 1)
    return Board(tally, np.zeros(size, SQUARE), steps, np.empty(10 * size, np.uint32), np.empty(size, np.uint32))


@inline
def square_at(board: Board, row: int, col: int) -> int:
    return (row + 1) * (board.tally.width + 2) + col + 1


@inline
def beside(board: Board, square: int, direction: int) -> int:
    """Unsigned, which spares each use as an index a check for a negative one."""
    return np.uint32(square + board.steps[direction])  # type: ignore[return-value]


@inline
def first_of(board: Board, square: int, around: int) -> int:
    """The first neighbour of `square` in the set `around`; `around &= around - 1` then drops it."""
    return beside(board, square, lowest_bit(around))


@kernel
def clear(board: Board, mines: int) -> None:
    tally = board.tally
    tally.mines, tally.unknown = mines, tally.width * tally.height
    tally.opened = tally.decisive = tally.safe = 0
    for square in board.squares:
        square.state, square.need, square.unknown, square.clues = WALL, 0, 0, 0
    top, bottom, left, right = 0b00000111, 0b11100000, 0b00101001, 0b10010100
    for row in range(tally.height):
        walls = top * (row == 0) | bottom * (row == tally.height - 1)
        for col in range(tally.width):
            square = board.squares[square_at(board, row, col)]
            square.state = UNKNOWN
            square.unknown = ~(walls | left * (col == 0) | right * (col == tally.width - 1))


@kernel
def copy_board(source: Board, target: Board) -> None:
    """Copy what is known; the target starts with nothing waiting on its stacks."""
    for square in range(len(source.squares)):
        target.squares[square] = source.squares[square]
    old, new = source.tally, target.tally
    new.mines, new.unknown, new.opened, new.decisive, new.safe = old.mines, old.unknown, old.opened, 0, 0


@inline
def _note_if_decisive(board: Board, square: int) -> None:
    clue = board.squares[square]
    board.decisive[board.tally.decisive] = square  # kept only if the height grows: no branch to mispredict
    board.tally.decisive += (
        (clue.state == OPEN) & (clue.unknown != 0) & ((clue.need == 0) | (clue.need == count_bits(clue.unknown)))
    )


@kernel
def settle(board: Board, square: int, is_mine: bool) -> None:
    """Record that an unknown square is a mine, or is safe."""
    tally = board.tally
    board.squares[square].state = MINE if is_mine else SAFE
    board.safe[tally.safe] = square
    tally.safe += not is_mine
    tally.mines -= is_mine
    tally.unknown -= 1
    for direction in range(8):
        near = beside(board, square, direction)
        board.squares[near].unknown &= ~(128 >> direction)
        board.squares[near].need -= is_mine
        _note_if_decisive(board, near)


@kernel
def settle_around(board: Board, square: int, is_mine: bool) -> None:
    while board.squares[square].unknown:
        settle(board, first_of(board, square, board.squares[square].unknown), is_mine)


@kernel
def show(board: Board, square: int, clue: int) -> None:
    """Record the clue of a square that is unknown or safe."""
    if board.squares[square].state == UNKNOWN:
        settle(board, square, False)
        board.tally.safe -= 1
    board.squares[square].state = OPEN
    board.squares[square].need += clue
    board.tally.opened += 1
    for direction in range(8):
        board.squares[beside(board, square, direction)].clues |= 128 >> direction
    _note_if_decisive(board, square)


@kernel
def apply_single_clues(board: Board) -> None:
    """Settle all that follows from one clue at a time."""
    while board.tally.decisive:
        board.tally.decisive -= 1
        square = board.decisive[board.tally.decisive]
        settle_around(board, square, board.squares[square].need != 0)


@kernel
def load(board: Board, clues: Array, known_mines: Array, mines: int) -> None:
    """Take in a position; `known_mines` has a (row, col) line for each hidden cell that is taken to be a mine."""
    clear(board, mines)
    for index in range(len(known_mines)):
        settle(board, square_at(board, known_mines[index, 0], known_mines[index, 1]), True)
    for row in range(board.tally.height):
        for col in range(board.tally.width):
            if clues[row, col] >= 0:
                show(board, square_at(board, row, col), clues[row, col])
