"""Trying a square: for each clue it could show, recount the components that it touches and no others."""

import math

import numpy as np

from ..compiler.jit import inline, kernel, wide
from ..compiler.structs import Record, record
from .knowledge import OPEN, UNKNOWN, first_of, show
from .plan import INTERIOR, Plan, add_component, assign_members
from .sweep import COUNTED, IMPOSSIBLE, TOO_HARD, Counter, group_of, sweep_forward, weigh

TRIAL = record(
    square=np.int64,
    state=np.int64,  # the rest is what the trial changes, as it was before
    need=np.int64,
    log_layouts=np.float64,
    nodes=np.int64,
    edges=np.int64,
    components=np.int64,
    groups=np.int64,
    entrants=np.int64,
    interior=np.int64,
)


@inline
def _dissolve(plan: Plan, square: int) -> None:
    if plan.group_at[square] != INTERIOR:
        component = plan.components[group_of(plan, square).component]
        if component.active:
            component.active = False
            for group in plan.groups[component.first_group : component.end_group]:
                plan.extent.interior += group.size


@kernel
def begin_trial(counter: Counter, trial: Record, square: int) -> bool:
    """After a count with nothing left to settle, open a square on trial. Always call `end_trial`, even on False."""
    board, plan, summary = counter.board, counter.plan, counter.graph.summary
    here, extent = board.squares[square], plan.extent
    trial.square, trial.state, trial.need = square, here.state, here.need
    trial.log_layouts, trial.nodes, trial.edges = summary.log_layouts, summary.nodes, summary.edges
    trial.components, trial.groups = extent.components, extent.groups
    trial.entrants, trial.interior = extent.entrants, extent.interior
    if here.state == UNKNOWN:
        _dissolve(plan, square)
        extent.interior -= 1
    unknown = wide(here.unknown)
    while unknown:
        _dissolve(plan, first_of(board, square, unknown))
        unknown &= unknown - 1
    show(board, square, 0)
    before = extent.visit
    for direction in range(0 if trial.state == UNKNOWN else 8, 9):  # the clues that have lost it, then its own
        clue = square + (board.steps[direction] if direction < 8 else 0)
        is_new = board.squares[clue].state == OPEN and board.squares[clue].unknown and plan.marks[clue].visit <= before
        if is_new and not add_component(board, plan, clue):
            return False
    if here.unknown:
        own = plan.components[group_of(plan, first_of(board, square, here.unknown)).component]
        own.varying = plan.marks[square].entrant
    counter.graph.bookmark.group = INTERIOR
    return True


@kernel
def try_clue(counter: Counter, trial: Record, mines: int) -> float:
    """Count as if `mines` of the square's unknown neighbours were mines. Returns the chance of that; -1 if too hard."""
    board, plan, graph = counter.board, counter.plan, counter.graph
    board.squares[trial.square].need = mines
    graph.summary.nodes, graph.summary.edges = trial.nodes, trial.edges
    status = COUNTED
    for index in range(trial.components, plan.extent.components):
        if status == COUNTED:
            status = sweep_forward(board, plan, graph, plan.components[index])
    if status == COUNTED:
        status = weigh(board, plan, graph)
    if status == IMPOSSIBLE or status == TOO_HARD:  # noqa: SIM109 (faster)
        return 0.0 if status == IMPOSSIBLE else -1.0
    return max(math.exp(graph.summary.log_layouts - trial.log_layouts), 1e-300)


@kernel
def end_trial(counter: Counter, trial: Record) -> None:
    """Take the trial back. The groups' risks stay those of its last clue."""
    board, plan, summary = counter.board, counter.plan, counter.graph.summary
    square, extent, was_unknown = trial.square, plan.extent, trial.state == UNKNOWN
    board.squares[square].state, board.squares[square].need = trial.state, trial.need
    board.counts.opened -= 1
    board.counts.unknown += was_unknown
    board.counts.decisive = 0
    for direction in range(8):
        near = board.squares[square + board.steps[direction]]
        near.clues &= ~(128 >> direction)
        near.unknown |= (128 >> direction) * was_unknown
        if near.clues == 0:
            plan.group_at[square + board.steps[direction]] = INTERIOR
    summary.log_layouts, summary.nodes, summary.edges = trial.log_layouts, trial.nodes, trial.edges
    extent.components, extent.groups = trial.components, trial.groups
    extent.entrants, extent.interior = trial.entrants, trial.interior
    for component in plan.components[: extent.components]:
        if not component.active:
            component.active = True
            for index in range(component.first_group, component.end_group):
                assign_members(board, plan, index)


@kernel
def next_risk(plan: Plan) -> tuple[float, bool]:
    """After a count: the least risk, and whether no guess is due, as a square is safe or the game is won."""
    rest = plan.groups[INTERIOR]
    least, possible, certain = 1.0, False, False
    if plan.extent.interior:
        least, possible, certain = rest.risk, rest.can_be_safe, not rest.can_be_mine
    for component in plan.components[: plan.extent.components]:
        for group in plan.groups[component.first_group : component.end_group if component.active else 0]:
            least = min(least, group.risk)
            possible, certain = possible | group.can_be_safe, certain | ~group.can_be_mine
    return (0.0, True) if certain or not possible else (least, False)


@inline
def freed_on_frontier(plan: Plan) -> int:
    """After a count: how many squares of the frontier it proves safe."""
    freed = 0
    for component in plan.components[: plan.extent.components]:
        for group in plan.groups[component.first_group : component.end_group if component.active else 0]:
            freed += group.size * (not group.can_be_mine)
    return freed


@kernel
def freed_squares(plan: Plan) -> int:
    """After a count: how many unknown squares it proves safe."""
    return freed_on_frontier(plan) + plan.extent.interior * (not plan.groups[INTERIOR].can_be_mine)
