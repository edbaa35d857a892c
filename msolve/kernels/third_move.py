"""One move further than a leaf: will the squares that it frees, or its best guess, keep the game going?"""

from msolve.kernels.features import clip
from msolve.kernels.jit import Array, Record, count_bits, inline, kernel, part
from msolve.kernels.knowledge import Board, copy_board
from msolve.kernels.plan import Plan
from msolve.kernels.probe import begin_trial, end_trial, next_risk, try_clue
from msolve.kernels.sweep import COUNTED, Counter, count, group_of, settle_certain

_RARE = 0.03  # share of a square's clues that may go untried
_STALL_COST, _THIN_COST = 0.08, 0.05  # of freeing no square, beyond the next guess's risk; and of freeing just one


@inline
def _freed(plan: Plan) -> int:
    freed = 0
    for component in plan.components[: plan.extent.components]:
        for group in plan.groups[component.first_group : component.end_group if component.active else 0]:
            freed += group.size * (not group.can_be_mine)
    return freed


@part
def _try_square(scratch: Counter, trial: Record, square: int, safety: float) -> tuple[float, float, float]:
    """If a square is safe: the chance that it frees no other, and the risk of the guess that is then due.

    Also how thin its progress is: the mean of 1 / freed squares, where none counts as 0.
    """
    board, plan, graph = scratch
    covered = stalled = risked = thin = 0.0
    if begin_trial(board, plan, graph, trial, square):
        for mines in range(count_bits(board.squares[square].unknown) + 1):
            chance = try_clue(board, plan, graph, trial, mines) if covered < safety * (1 - _RARE) else 0.0
            if chance > 0:
                risk, is_free = next_risk(plan)
                freed = _freed(plan) if is_free else 0
                covered, stalled, risked = covered + chance, stalled + chance * (not is_free), risked + chance * risk
                thin += chance / freed if freed else 0.0
    end_trial(board, plan, graph, trial)
    return (stalled / covered, risked / stalled if stalled else 0.0, thin / covered) if covered else (0.0, 0.0, 0.0)


@kernel
def look_further(board: Board, plan: Plan, scratch: Counter, trial: Record, following: Array, leaf: Record) -> None:
    """After a trial's count, try the following squares in turn on a copy of its position."""
    leaf.looked_further = 1
    if len(following) == 0:
        return
    copy_board(board, scratch.board)
    settle_certain(scratch.board, plan)
    if count(scratch.board, scratch.plan, scratch.graph) != COUNTED:
        return
    all_stall, all_thin, least, best, safest = 1.0, 1.0, 0.5, 0.0, 0.0
    for follower in following:
        safety = 1 - group_of(plan, follower.square).risk
        if safety <= best or all_thin == 0:  # it can add nothing
            continue
        stall, risk, thin = _try_square(scratch, trial, follower.square, safety)
        value = safety * (1 - stall * (risk + _STALL_COST) - thin * _THIN_COST)
        if not leaf.stuck:
            all_stall, all_thin, least = all_stall * stall, all_thin * (stall + thin / 2), min(least, risk)
            leaf.freed_stall, leaf.freed_stall_risk = all_stall, 5 * all_stall * least
            leaf.freed_thin = all_thin - all_stall
            leaf.freed_relief = 8 * all_stall * (min(leaf.next_risk, leaf.interior_risk) / 3 - least)
        elif value > best + 1e-9:
            if best == 0:
                safest, leaf.guess_frees, leaf.guess_stall_risk = value, 1 - stall, 5 * stall * risk
            best, leaf.guess_outlook = value, clip(8 * (value / (1 - leaf.next_risk / 3) - 0.88))
            leaf.other_guess_gain, leaf.guess_thin = clip(10 * (value / safest - 1)), thin
            leaf.guess_over_interior = clip(5 * (value - 0.88 * (1 - leaf.interior_risk / 3)))
