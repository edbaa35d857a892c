"""One move further than a leaf: will the squares that it frees, or its safest guess, keep the game going?"""

from msolve.kernels.jit import Array, Record, count_bits, kernel, part
from msolve.kernels.knowledge import SAFE, Board, copy_board
from msolve.kernels.plan import Plan
from msolve.kernels.probe import begin_trial, end_trial, next_risk, try_clue
from msolve.kernels.sweep import COUNTED, Counter, count, settle_certain

_RARE = 0.03  # share of a square's clues that may go untried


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
    stall, risk = 1.0, 0.5
    for square in squares:
        if stall > 0:
            safety = 1.0 if scratch.board.squares[square].state == SAFE else 1 - leaf.next_risk / 3
            chance, then = _stall(scratch, trial, square, safety)
            stall, risk = stall * chance, min(risk, then)
    if leaf.stuck:
        leaf.guess_frees, leaf.guess_stall_risk = 1 - stall, 5 * stall * risk
    else:
        leaf.freed_stall, leaf.freed_stall_risk = stall, 5 * stall * risk
