"""50/50s that no clue will ever settle, and the chance that one is forming.

Two shapes can swap their mines unseen: a pair with one mine, and a 2x2 box with mines on a diagonal. Only a few
squares, the witnesses, touch the two arrangements differently. If all witnesses are mines, the shape is a coin flip.
"""

import math

import numpy as np

from msolve.kernels.jit import Array, Record, inline, kernel, part, record
from msolve.kernels.knowledge import OPEN, SAFE, UNKNOWN, Board, apply_single_clues, copy_board, settle
from msolve.kernels.sweep import COUNTED, IMPOSSIBLE, Counter, count

# (row, col) from the shape's first square. Members alternate: mine, safe. Short lists repeat themselves.
_MEMBERS = np.array([[(0, 0), (0, 1)] * 2, [(0, 0), (1, 0)] * 2, [(0, 0), (0, 1), (1, 1), (1, 0)]])
_WITNESSES = np.array(
    [
        [(-1, -1), (0, -1), (1, -1), (-1, 2), (0, 2), (1, 2)],
        [(-1, -1), (-1, 0), (-1, 1), (2, -1), (2, 0), (2, 1)],
        [(-1, -1), (-1, 2), (2, -1), (2, 2), (2, 2), (2, 2)],
    ]
)
_SIZES = np.array([(2, 6), (2, 6), (4, 4)])  # members, witnesses

FLIP = record(
    chance=np.float64,  # that the shape is a coin flip
    rough=np.float64,  # the same, were its squares independent
    members=np.int64,
    size=np.int64,
    squares=(np.int64, 8),  # the members, then the witnesses that are unknown
)


@inline
def _outline(board: Board, risks: Array, square: int, shape: int, flip: Record) -> bool:
    """Describe the shape at `square`. False if it cannot become a coin flip."""
    stride = board.tally.width + 2
    flip.members = flip.size = _SIZES[shape, 0]
    flip.rough = 1.0
    for index in range(flip.members):
        member = square + _MEMBERS[shape, index, 0] * stride + _MEMBERS[shape, index, 1]
        if board.squares[member].state != UNKNOWN:
            return False
        flip.squares[index] = member
    for index in range(_SIZES[shape, 1]):
        witness = square + _WITNESSES[shape, index, 0] * stride + _WITNESSES[shape, index, 1]
        state = board.squares[witness].state
        if state == OPEN or state == SAFE:  # noqa: SIM109 (faster)
            return False
        if state == UNKNOWN:
            flip.squares[flip.size] = witness
            flip.size += 1
            flip.rough *= risks[witness]
    flip.rough *= rough_split(risks[flip.squares[0]], risks[flip.squares[1]])
    if flip.members == 4:
        flip.rough *= rough_split(risks[flip.squares[2]], risks[flip.squares[3]]) / 2
    return True


@inline
def rough_split(first: float, second: float) -> float:
    """About the chance that two squares hold one mine, which could lie on either."""
    return 2 * min(first, second, 1 - first, 1 - second)


@part
def _exact_chance(board: Board, log_layouts: float, scratch: Counter, flip: Record) -> float:
    copy_board(board, scratch.board)
    for index in range(flip.size):
        settle(scratch.board, flip.squares[index], index >= flip.members or index % 2 == 0)
    apply_single_clues(scratch.board)
    status = count(scratch.board, scratch.plan, scratch.graph)
    if status != COUNTED:
        return 0.0 if status == IMPOSSIBLE else -1.0
    return 2 * math.exp(scratch.graph.ledger.log_layouts - log_layouts)


@kernel
def find_flips(
    board: Board, log_layouts: float, risks: Array, scratch: Counter, least: float, work: int, flips: Array
) -> int:
    """Fill `flips` with the shapes whose rough chance is above `least`. Returns their number; -1 past the budget."""
    found, limit = 0, scratch.graph.ledger.work + work
    for square in range(len(board.squares)):
        here = board.squares[square]
        if here.state == UNKNOWN and not (least and here.unknown == 255):  # amid unknown squares, flips are remote
            for shape in range(len(_SIZES)):
                if found == len(flips):
                    return found
                flip = flips[found]
                if _outline(board, risks, square, shape, flip) and flip.rough > least:
                    flip.chance = _exact_chance(board, log_layouts, scratch, flip)
                    if flip.chance < 0 or scratch.graph.ledger.work > limit:
                        return -1
                    found += flip.chance > 0
    return found
