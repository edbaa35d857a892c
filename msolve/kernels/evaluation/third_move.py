"""One move further than a leaf: will the squares that it frees, or its best guess, keep the game going?"""

from ..compiler.intrinsics import count_bits
from ..compiler.jit import kernel
from ..compiler.structs import Array, Record
from ..counting.knowledge import copy_board
from ..counting.sweep import COUNTED, TIE, Counter, count, group_of, settle_certain
from ..counting.trials import begin_trial, end_trial, freed_on_frontier, next_risk, try_clue
from .features import RISK_GAIN, SMALL_RISK_GAIN, clip

_RARE = 0.03  # share of a square's clues that may go untried
_STALL_COST, _THIN_COST = 0.08, 0.05  # of freeing no square, beyond the next guess's risk; and of freeing just one
_USUAL_VALUE = 0.88  # of a next guess, as a share of its safety; it centres two features
_RELIEF_GAIN = 8


@kernel
def _try_square(scratch: Counter, trial: Record, square: int, safety: float) -> tuple[float, float, float]:
    """If a square is safe: the chance that it frees no other, and the risk of the guess that is then due.

    Also how thin its progress is: the mean of 1 / freed squares, where none counts as 0.
    """
    covered = stalled = risked = thin = 0.0
    if begin_trial(scratch, trial, square):
        for mines in range(count_bits(scratch.board.squares[square].unknown) + 1):
            chance = try_clue(scratch, trial, mines) if covered < safety * (1 - _RARE) else 0.0
            if chance > 0:
                risk, is_free = next_risk(scratch.plan)
                freed = freed_on_frontier(scratch.plan) if is_free else 0
                covered, stalled, risked = covered + chance, stalled + chance * (not is_free), risked + chance * risk
                thin += chance / freed if freed else 0.0
    end_trial(scratch, trial)
    return (stalled / covered, risked / stalled if stalled else 0.0, thin / covered) if covered else (0.0, 0.0, 0.0)


@kernel
def look_further(counter: Counter, scratch: Counter, trial: Record, next_moves: Array, leaf: Record) -> None:
    """After a trial's count, try the next moves in turn on a copy of its position."""
    plan, leaf.looked_further = counter.plan, 1
    if len(next_moves) == 0:
        return
    copy_board(counter.board, scratch.board)
    settle_certain(scratch.board, plan)
    if count(scratch) != COUNTED:
        return
    all_stall, all_thin, least, best, safest = 1.0, 1.0, 0.5, 0.0, 0.0
    for move in next_moves:
        safety = 1 - group_of(plan, move.square).risk
        if safety <= best or all_thin == 0:  # it can add nothing
            continue
        stall, risk, thin = _try_square(scratch, trial, move.square, safety)
        value = safety * (1 - stall * (risk + _STALL_COST) - thin * _THIN_COST)
        if not leaf.stuck:
            all_stall, all_thin, least = all_stall * stall, all_thin * (stall + thin / 2), min(least, risk)
            leaf.freed_stall, leaf.freed_stall_risk = all_stall, SMALL_RISK_GAIN * all_stall * least
            leaf.freed_thin, next_guess_risk = all_thin - all_stall, min(leaf.next_risk, leaf.interior_risk) / RISK_GAIN
            leaf.freed_relief = _RELIEF_GAIN * all_stall * (next_guess_risk - least)
        elif value > best + TIE:
            if best == 0:
                safest, leaf.guess_frees, leaf.guess_stall_risk = value, 1 - stall, SMALL_RISK_GAIN * stall * risk
            best, leaf.guess_outlook = value, clip(value / (1 - leaf.next_risk / RISK_GAIN) - _USUAL_VALUE, gain=8)
            leaf.other_guess_gain, leaf.guess_thin = clip(value / safest - 1, gain=10), thin
            leaf.guess_over_interior = clip(value - _USUAL_VALUE * (1 - leaf.interior_risk / RISK_GAIN), gain=5)
