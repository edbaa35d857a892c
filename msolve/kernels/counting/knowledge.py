"""What a player knows about each square, and what single clues add to that.

Squares are numbered in cell order on a board framed by walls, so every square has eight neighbours. A set of
neighbours is a byte with one bit for each direction; the opposite of direction d is 7 - d.
"""

import numpy as np

from ..compiler.intrinsics import count_bits, lowest_bit
from ..compiler.jit import entry, inline, kernel, long_loops
from ..compiler.structs import Array, Record, Struct, new_record, record

UNKNOWN, MINE, SAFE, OPEN, WALL = range(5)  # SAFE: proven, but not opened yet
NO_SQUARE = 0  # a wall, which stands for "none"
ALL_AROUND = 0b11111111  # the set of all eight neighbours
DIRECTIONS = np.array([(row, col) for row in (-1, 0, 1) for col in (-1, 0, 1) if row or col])

SQUARE = record(
    state=np.uint8,
    need=np.int8,  # the clue (0 until it is open) less the known mines around
    unknown=np.uint8,  # the neighbours that are UNKNOWN
    clues=np.uint8,  # the neighbours that are OPEN
)
COUNTS = record(
    width=np.int64,
    height=np.int64,
    mines=np.int64,  # not located yet
    unknown=np.int64,
    opened=np.int64,
    decisive=np.int64,  # heights of the two stacks
    safe=np.int64,
)


class KnownBoard(Struct):
    """The state of every square, and the deductions that are waiting to be made."""

    counts: Record
    squares: Array  # by square: a SQUARE
    steps: Array  # from a square to its neighbour, by direction
    decisive: Array  # stack of clues that settle all their unknown neighbours
    safe: Array  # stack of SAFE squares


def new_board(height: int, width: int) -> KnownBoard:
    counts = new_record(COUNTS, width=width, height=height)
    size = (height + 2) * (width + 2)
    steps = DIRECTIONS @ (width + 2, 1)
    return KnownBoard(counts, np.zeros(size, SQUARE), steps, np.empty(10 * size, np.uint32), np.empty(size, np.uint32))


@inline
def square_at(board: KnownBoard, row: int, col: int) -> int:
    return (row + 1) * (board.counts.width + 2) + col + 1


@inline
def beside(board: KnownBoard, square: int, direction: int) -> int:
    return square + board.steps[direction]


@inline
def first_of(board: KnownBoard, square: int, around: int) -> int:
    """The first neighbour of `square` in the set `around`; `around &= around - 1` then drops it."""
    return beside(board, square, lowest_bit(around))


@kernel
@long_loops
def clear(board: KnownBoard, mines: int) -> None:
    counts = board.counts
    counts.mines, counts.unknown = mines, counts.width * counts.height
    counts.opened = counts.decisive = counts.safe = 0
    for square in board.squares:
        square.state, square.need, square.unknown, square.clues = WALL, 0, 0, 0
    top, bottom, left, right = 0b00000111, 0b11100000, 0b00101001, 0b10010100
    for row in range(counts.height):
        walls = top * (row == 0) | bottom * (row == counts.height - 1)
        for col in range(counts.width):
            square = board.squares[square_at(board, row, col)]
            square.state = UNKNOWN
            square.unknown = ~(walls | left * (col == 0) | right * (col == counts.width - 1))


@entry
@long_loops
def copy_board(source: KnownBoard, target: KnownBoard) -> None:
    """Copy what is known; the target starts with nothing waiting on its stacks."""
    for square in range(len(source.squares)):
        target.squares[square] = source.squares[square]
    old, new = source.counts, target.counts
    new.mines, new.unknown, new.opened, new.decisive, new.safe = old.mines, old.unknown, old.opened, 0, 0


@inline
def _note_if_decisive(board: KnownBoard, square: int) -> None:
    clue = board.squares[square]
    board.decisive[board.counts.decisive] = square  # kept only if the height grows: no branch to mispredict
    board.counts.decisive += (
        (clue.state == OPEN) & (clue.unknown != 0) & ((clue.need == 0) | (clue.need == count_bits(clue.unknown)))
    )


@kernel
def settle(board: KnownBoard, square: int, is_mine: bool) -> None:
    """Record that an unknown square is a mine, or is safe."""
    counts = board.counts
    board.squares[square].state = MINE if is_mine else SAFE
    board.safe[counts.safe] = square
    counts.safe += not is_mine
    counts.mines -= is_mine
    counts.unknown -= 1
    for direction in range(8):
        near = beside(board, square, direction)
        board.squares[near].unknown &= ~(128 >> direction)
        board.squares[near].need -= is_mine
        _note_if_decisive(board, near)


@kernel
def settle_around(board: KnownBoard, square: int, is_mine: bool) -> None:
    while board.squares[square].unknown:
        settle(board, first_of(board, square, board.squares[square].unknown), is_mine)


@kernel
def show(board: KnownBoard, square: int, clue: int) -> None:
    """Record the clue of a square that is unknown or safe."""
    if board.squares[square].state == UNKNOWN:
        settle(board, square, False)
        board.counts.safe -= 1
    board.squares[square].state = OPEN
    board.squares[square].need += clue
    board.counts.opened += 1
    for direction in range(8):
        board.squares[beside(board, square, direction)].clues |= 128 >> direction
    _note_if_decisive(board, square)


@entry
def apply_single_clues(board: KnownBoard) -> None:
    """Settle all that follows from one clue at a time."""
    while board.counts.decisive:
        board.counts.decisive -= 1
        square = board.decisive[board.counts.decisive]
        settle_around(board, square, board.squares[square].need != 0)


@kernel
def forget_counted_mines(board: KnownBoard) -> None:
    """Where no hidden square is safe, make those mines unknown again that no single clue proves."""
    found = 0
    for square, here in enumerate(board.squares):
        board.decisive[found] = square  # the stack is empty, and lends its room
        found += here.state == MINE
    for square in board.decisive[:found]:
        is_proved = False
        for direction in range(8):
            near = board.squares[beside(board, square, direction)]
            is_proved |= (near.state == OPEN) & (near.unknown == 0)
        if not is_proved:
            board.squares[square].state = UNKNOWN
            board.counts.mines += 1
            board.counts.unknown += 1
            for direction in range(8):
                near = board.squares[beside(board, square, direction)]
                near.unknown |= 128 >> direction
                near.need += 1


@entry
def load(board: KnownBoard, clues: Array, known_mines: Array, mines: int) -> None:
    """Take in a position; `known_mines` has a (row, col) line for each hidden cell that is taken to be a mine."""
    clear(board, mines)
    counts = board.counts
    for row in range(counts.height):
        for col in range(counts.width):
            here, is_open = board.squares[square_at(board, row, col)], clues[row, col] >= 0
            here.state, here.need = OPEN if is_open else UNKNOWN, max(clues[row, col], 0)
            counts.opened += is_open
    counts.unknown -= counts.opened
    for square, here in enumerate(board.squares):  # all at once, which is several times faster than `show` for each
        if here.state != WALL:
            opened = 0
            for direction in range(8):
                opened |= (board.squares[beside(board, square, direction)].state == OPEN) << direction
            here.clues, here.unknown = opened, here.unknown & ~opened
            _note_if_decisive(board, square)
    for index in range(len(known_mines)):
        settle(board, square_at(board, known_mines[index, 0], known_mines[index, 1]), True)


@entry
def settle_safe(board: KnownBoard, cells: Array) -> None:
    """After `load`, take in a (row, col) line for each hidden cell that is known to be safe."""
    for index in range(len(cells)):
        settle(board, square_at(board, cells[index, 0], cells[index, 1]), False)


@entry
def read_clues(board: KnownBoard, clues: Array) -> int:
    """Fill in `clues[row, col]`, with -1 where hidden. Returns the mine total."""
    total = board.counts.mines
    for row in range(board.counts.height):
        for col in range(board.counts.width):
            square = square_at(board, row, col)
            total, clue = total + (board.squares[square].state == MINE), -1
            if board.squares[square].state == OPEN:
                clue = board.squares[square].need
                for direction in range(8):
                    clue += board.squares[beside(board, square, direction)].state == MINE
            clues[row, col] = clue
    return total
