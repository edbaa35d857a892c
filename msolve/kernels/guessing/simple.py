"""Guesses that look no move ahead."""

from ..compiler.intrinsics import count_bits
from ..compiler.jit import entry
from ..compiler.structs import Array
from ..counting.knowledge import NO_SQUARE, OPEN, UNKNOWN, KnownBoard, apply_single_clues
from ..counting.plan import Plan
from ..counting.sweep import COUNTED, Counter, count, group_of, risk_of, rounded, settle_certain
from ..streams import draw_below


@entry
def random_square(board: KnownBoard, stream: Array) -> int:
    """Any unknown square. `stream` holds the state of a stream, which moves on."""
    stream[0], skipped = draw_below(stream[0], board.counts.unknown)
    for square in range(len(board.squares)):
        skipped -= board.squares[square].state == UNKNOWN
        if skipped < 0:
            return square
    return NO_SQUARE


@entry
def locally_safest(board: KnownBoard) -> int:
    """The guess when a count is past its budget: the square whose worst clue is mildest, or else by the density."""
    safest, least = NO_SQUARE, 2.0
    for square in range(len(board.squares)):
        if board.squares[square].state == UNKNOWN:
            risk = 0.0 if board.squares[square].clues else board.counts.mines / board.counts.unknown
            for step in board.steps:
                clue = board.squares[square + step]
                if clue.state == OPEN:
                    risk = max(risk, clue.need / count_bits(clue.unknown))
            if risk < least:
                safest, least = square, risk
    return safest


@entry
def safest_square(board: KnownBoard, plan: Plan) -> int:
    """After a count, the unknown square least likely to be a mine."""
    safest, least = NO_SQUARE, rounded(2.0)
    for square in range(len(board.squares)):
        if board.squares[square].state == UNKNOWN and rounded(group_of(plan, square).risk) < least:
            safest, least = square, rounded(group_of(plan, square).risk)
    return safest


@entry
def judge_guess(counter: Counter, square: int) -> tuple[bool, float, float]:
    """Whether a safe square can be deduced; if not, the square's risk and the least one. Both are -1 if too hard."""
    board, plan = counter.board, counter.plan
    apply_single_clues(board)
    if board.counts.safe or count(counter) != COUNTED:
        return board.counts.safe > 0, -1.0, -1.0
    settle_certain(board, plan)
    return board.counts.safe > 0, risk_of(board, plan, square), risk_of(board, plan, safest_square(board, plan))
