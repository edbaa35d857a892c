"""Signs of the guesses that a position still holds in store."""

import numpy as np

from msolve.kernels.coinflips import rough_split
from msolve.kernels.features import clip, squash
from msolve.kernels.jit import Array, Record, inline, kernel, record, wide
from msolve.kernels.knowledge import UNKNOWN, Board, first_of
from msolve.kernels.plan import INTERIOR, Plan
from msolve.kernels.sweep import group_of

BURDEN = record(
    interior_risk=np.float64,
    mines=np.int64,  # that are certain but not yet settled
    frontier=np.int64,
    spread=np.float64,  # the sum of its squares' variances
    even_odds=np.int64,
    landlocked=np.float64,  # variance of the squares that touch no interior
    cornered=np.float64,  # least risks of the components, the more the fewer of their squares are exposed
    flips=np.float64,  # expected number of coin flips
    sure_flips=np.float64,  # the same, with little weight on unlikely ones
)


@inline
def exposed_members(board: Board, exposed: Array, group: Record) -> int:
    members, found = wide(group.members), 0
    while members:
        found += exposed[first_of(board, group.anchor, members)]
        members &= members - 1
    return found


@inline
def _weigh_flips(board: Board, plan: Plan, flips: Array, burden: Record) -> None:
    """Carry each coin flip's exact chance forward by the change in its rough one."""
    burden.flips = burden.sure_flips = 0.0
    for flip in flips:
        rough, possible = 1.0, True
        for index in range(flip.size):
            possible &= board.squares[flip.squares[index]].state == UNKNOWN
        if possible:
            for index in range(0, flip.members, 2):
                first, second = group_of(plan, flip.squares[index]), group_of(plan, flip.squares[index + 1])
                rough *= rough_split(first.risk, second.risk) / (1 + index // 2)
            for index in range(flip.members, flip.size):
                rough *= group_of(plan, flip.squares[index]).risk
            burden.flips += min(flip.chance * rough / flip.rough, 1.0)
            burden.sure_flips += rough * rough


@kernel
def weigh_board(board: Board, plan: Plan, exposed: Array, flips: Array, burden: Record) -> None:
    mines = frontier = even = 0
    spread = landlocked = cornered = 0.0
    for component in plan.components[: plan.extent.components]:
        least, doors = 0.5, 0
        for group in plan.groups[component.first_group : component.end_group if component.active else 0]:
            uncertain, variance = group.size * (group.can_be_mine & group.can_be_safe), group.risk * (1 - group.risk)
            open_sides = exposed_members(board, exposed, group)
            mines, frontier = mines + group.size * (not group.can_be_safe), frontier + uncertain
            even += uncertain * (abs(group.risk - 0.5) < 0.06)
            spread, landlocked = spread + group.size * variance, landlocked + (group.size - open_sides) * variance
            least, doors = min(least, group.risk), doors + open_sides * group.can_be_safe
        cornered += component.active * least / (1 + doors)
    burden.interior_risk, burden.mines, burden.frontier = plan.groups[INTERIOR].risk, mines, frontier
    burden.spread, burden.even_odds, burden.landlocked, burden.cornered = spread, even, landlocked, cornered
    _weigh_flips(board, plan, flips, burden)


@inline
def describe_burden(before: Record, now: Record, interior: int, leaf: Record) -> None:
    leaf.new_mines, leaf.frontier = squash(now.mines, 3), squash(now.frontier, 30)
    leaf.frontier_spread, leaf.even_odds = squash(now.spread, 6), squash(now.even_odds, 6)
    leaf.landlocked, leaf.cornered = squash(now.landlocked, 2), squash(now.cornered, 0.5)
    leaf.flips, leaf.sure_flips = min(now.flips, 3), min(now.sure_flips, 3)
    shift = now.interior_risk - before.interior_risk
    leaf.added_mines, leaf.added_density = clip(shift * interior / 2), clip(4 * shift * interior**0.5)
    leaf.added_spread = clip((now.spread - before.spread) / 2)
    leaf.added_cornered = clip(3 * (now.cornered - before.cornered))
    leaf.added_flips = clip(3 * (now.flips - before.flips))
    leaf.added_sure_flips = clip(3 * (now.sure_flips - before.sure_flips))
