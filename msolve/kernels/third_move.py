"""One move further than a leaf: will the squares that it frees, or its best guesses, keep the game going?"""

from msolve.kernels.features import clip
from msolve.kernels.jit import Array, Record, count_bits, kernel, part
from msolve.kernels.knowledge import Board, copy_board
from msolve.kernels.plan import Plan
from msolve.kernels.probe import begin_trial, end_trial, next_risk, try_clue
from msolve.kernels.sweep import COUNTED, Counter, count, group_of, settle_certain

_RARE = 0.03  # share of a square's clues that may go untried
_STALL_COST = 0.04  # of freeing nothing, beyond the risk of the next guess


@part
def _stall(scratch: Counter, trial: Record, square: int, safety: float) -> tuple[float, float]:
    """The chance that a square, if safe, frees no other; and the risk of the guess that is then due."""
    board, plan, graph = scratch
    covered = stalled = risked = 0.0
    if begin_trial(board, plan, graph, trial, square):
        for mines in range(count_bits(board.squares[square].unknown) + 1):
            chance = try_clue(board, plan, graph, trial, mines) if covered < safety * (1 - _RARE) else 0.0
            if chance > 0:
                risk, is_free = next_risk(plan)
                covered, stalled, risked = covered + chance, stalled + chance * (not is_free), risked + chance * risk
    end_trial(board, plan, graph, trial)
    return (stalled / covered, risked / stalled) if stalled else (0.0, 0.0)


@kernel
def look_further(board: Board, plan: Plan, scratch: Counter, trial: Record, squares: Array, leaf: Record) -> None:
    """After a trial's count, try each of `squares` in turn on a copy of its position."""
    leaf.looked_further = 1
    if len(squares) == 0:
        return
    copy_board(board, scratch.board)
    settle_certain(scratch.board, plan)
    if count(scratch.board, scratch.plan, scratch.graph) != COUNTED:
        return
    all_stall, least, best, safest = 1.0, 0.5, 0.0, 0.0
    for square in squares:
        safety = 1 - group_of(plan, square).risk
        stall, risk = _stall(scratch, trial, square, safety)
        if not leaf.stuck:
            all_stall, least = all_stall * stall, min(least, risk)
            leaf.freed_stall, leaf.freed_stall_risk = all_stall, 5 * all_stall * least
            leaf.freed_relief = 8 * all_stall * (min(leaf.next_risk, leaf.interior_risk) / 3 - least)
            if all_stall == 0:
                return
            continue
        value = safety * (1 - stall * (risk + _STALL_COST))
        if square == squares[0]:
            safest, leaf.guess_frees, leaf.guess_stall_risk = value, 1 - stall, 5 * stall * risk
        if value > best + 1e-9:
            best, leaf.guess_outlook = value, clip(8 * (value / (1 - leaf.next_risk / 3) - 0.9))
            leaf.other_guess_gain, leaf.other_guess_frees = (
                clip(15 * (value / safest - 1)),
                1 - stall - leaf.guess_frees,
            )
