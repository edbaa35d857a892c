"""50/50s that no clue will ever settle, and the chance that one is forming.

A *swap* is a shape whose mines can change places almost unseen: a pair with one mine, or a 2x2 box with mines on a
diagonal. Only a few squares, the witnesses, touch its two arrangements differently. If all witnesses are mines, the
swap is a 50/50.
"""

import math

import numpy as np

from ..compiler.jit import entry, inline, kernel
from ..compiler.structs import Array, Record, record
from .knowledge import ALL_AROUND, OPEN, SAFE, UNKNOWN, KnownBoard, apply_single_clues, copy_board, settle
from .sweep import COUNTED, IMPOSSIBLE, Counter, count, risk_of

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

SWAP = record(
    chance=np.float64,  # that the shape is a 50/50
    rough=np.float64,  # the same, were its squares independent
    members=np.int64,
    size=np.int64,
    squares=(np.int64, 8),  # the members, then the witnesses that are unknown
)


@inline
def _outline(board: KnownBoard, risks: Array, square: int, kind: int, swap: Record) -> bool:
    """Describe the shape at `square`. False if it cannot become a 50/50."""
    stride = board.counts.width + 2
    swap.members = swap.size = _SIZES[kind, 0]
    swap.rough = 1.0
    for index in range(swap.members):
        member = square + _MEMBERS[kind, index, 0] * stride + _MEMBERS[kind, index, 1]
        if board.squares[member].state != UNKNOWN:
            return False
        swap.squares[index] = member
    for index in range(_SIZES[kind, 1]):
        witness = square + _WITNESSES[kind, index, 0] * stride + _WITNESSES[kind, index, 1]
        state = board.squares[witness].state
        if state == OPEN or state == SAFE:  # noqa: SIM109 (faster)
            return False
        if state == UNKNOWN:
            swap.squares[swap.size] = witness
            swap.size += 1
            swap.rough *= risks[witness]
    swap.rough *= rough_split(risks[swap.squares[0]], risks[swap.squares[1]])
    if swap.members == 4:
        swap.rough *= rough_split(risks[swap.squares[2]], risks[swap.squares[3]]) / 2
    return True


@inline
def rough_split(first: float, second: float) -> float:
    """About the chance that two squares hold one mine, which could lie on either."""
    return 2 * min(first, second, 1 - first, 1 - second)


@kernel
def _exact_chance(counter: Counter, scratch: Counter, swap: Record) -> float:
    copy_board(counter.board, scratch.board)
    for index in range(swap.size):
        settle(scratch.board, swap.squares[index], index >= swap.members or index % 2 == 0)
    apply_single_clues(scratch.board)
    status = count(scratch)
    if status != COUNTED:
        return 0.0 if status == IMPOSSIBLE else -1.0
    return 2 * math.exp(scratch.graph.summary.log_layouts - counter.graph.summary.log_layouts)


@kernel
def find_fifty_fifties(counter: Counter, risks: Array, scratch: Counter, least: float, work: int, swaps: Array) -> int:
    """After a count, fill `swaps` with those whose rough chance is above `least`. Returns their number.

    `risks` is by square. The result is -1 if the exact chances take more than `work`.
    """
    board, found, limit = counter.board, 0, scratch.graph.summary.work + work
    for square in range(len(board.squares)):
        here = board.squares[square]
        if here.state == UNKNOWN and not (least and here.unknown == ALL_AROUND):  # there, a 50/50 is remote
            for kind in range(len(_SIZES)):
                if found == len(swaps):
                    return found
                swap = swaps[found]
                if _outline(board, risks, square, kind, swap) and swap.rough > least:
                    swap.chance = _exact_chance(counter, scratch, swap)
                    if swap.chance < 0 or scratch.graph.summary.work > limit:
                        return -1
                    found += swap.chance > 0
    return found


@inline
def _touches_clue(board: KnownBoard, swap: Record) -> bool:
    clues = 0
    for index in range(swap.size):
        clues |= board.squares[swap.squares[index]].clues
    return clues != 0


@entry
def fill_chances(
    counter: Counter, risks: Array, scratch: Counter, work: int, swaps: Array, inland: Array, chances: Array
) -> bool:
    """After a count, give each square the chance of its likeliest 50/50. False if that takes more than `work`.

    Swaps that touch no clue differ only in their numbers of members and squares. `inland`, which is indexed by those
    and starts negative, lets each kind be counted once. `risks` and one record of `swaps` are room to work in.
    """
    board, swap, limit = counter.board, swaps[0], scratch.graph.summary.work + work
    for square in range(len(risks)):
        risks[square] = risk_of(board, counter.plan, square)
    for square in range(len(risks)):
        for kind in range(len(_SIZES) if board.squares[square].state == UNKNOWN else 0):
            if _outline(board, risks, square, kind, swap) and swap.rough > 0:
                is_inland = not _touches_clue(board, swap)
                chance = inland[swap.members, swap.size] if is_inland else -1.0
                if chance < 0:
                    chance = _exact_chance(counter, scratch, swap)
                if chance < 0 or scratch.graph.summary.work > limit:
                    return False
                if is_inland:
                    inland[swap.members, swap.size] = chance
                for index in range(swap.members):
                    chances[swap.squares[index]] = max(chances[swap.squares[index]], min(chance, 1.0))
    return True
