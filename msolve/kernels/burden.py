"""Signs of the guesses that a position still holds in store, on the whole board and near one square."""

import numpy as np

from msolve.kernels.coinflips import rough_split
from msolve.kernels.features import clip, squash
from msolve.kernels.jit import Array, Record, inline, kernel, record, wide
from msolve.kernels.knowledge import MINE, UNKNOWN, WALL, Board, first_of
from msolve.kernels.plan import INTERIOR, Plan
from msolve.kernels.sweep import group_of

_REACH = 3  # of "near"

BURDEN = record(
    interior_risk=np.float64,
    mines=np.int64,  # that are certain but not yet settled
    frontier=np.int64,
    spread=np.float64,  # the sum of its squares' variances
    even_odds=np.int64,
    low_risks=np.float64,
    landlocked=np.float64,  # variance of the squares that touch no interior
    cornered=np.float64,  # least risks of the components, the more the fewer of their squares are exposed
    flips=np.float64,  # expected number of coin flips
    sure_flips=np.float64,  # the same, with little weight on unlikely ones
    near_flips=np.float64,  # were the squares independent
    near_pairs=np.float64,  # the same, where a safe witness only lessens a pair's weight
    near_isolation=np.float64,  # variance, the more the fewer clues can still come from the neighbours
    near_spread=np.float64,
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
    """After a count, fill in all but the near signs."""
    mines = frontier = even = 0
    spread = low = landlocked = cornered = 0.0
    for component in plan.components[: plan.extent.components]:
        least, doors = 0.5, 0
        for group in plan.groups[component.first_group : component.end_group if component.active else 0]:
            uncertain, variance = group.size * (group.can_be_mine & group.can_be_safe), group.risk * (1 - group.risk)
            open_sides = exposed_members(board, exposed, group)
            mines, frontier = mines + group.size * (not group.can_be_safe), frontier + uncertain
            even, low = even + uncertain * (abs(group.risk - 0.5) < 0.06), low + uncertain * max(1 - 5 * group.risk, 0)
            spread, landlocked = spread + group.size * variance, landlocked + (group.size - open_sides) * variance
            least, doors = min(least, group.risk), doors + open_sides * group.can_be_safe
        cornered += component.active * least / (1 + doors)
    burden.interior_risk, burden.mines, burden.frontier = plan.groups[INTERIOR].risk, mines, frontier
    burden.spread, burden.even_odds, burden.low_risks = spread, even, low
    burden.landlocked, burden.cornered = landlocked, cornered
    _weigh_flips(board, plan, flips, burden)


@inline
def _weigh_pair(silent: Array, square: int, along: int, across: int, burden: Record) -> None:
    sure = likely = rough_split(silent[square], silent[square + along])
    for side in (-across, 0, across):
        before, behind = silent[square - along + side], silent[square + 2 * along + side]
        sure, likely = sure * before * behind, likely * (0.25 + 0.75 * before) * (0.25 + 0.75 * behind)
    burden.near_flips += sure
    burden.near_pairs += likely


@kernel
def weigh_near(board: Board, plan: Plan, risks: Array, centre: int, silent: Array, burden: Record) -> None:
    """Fill in the near signs, by `risks`, or if that is empty by the last count.

    `silent` is room for each square's chance of never showing a clue.
    """
    stride = board.tally.width + 2
    top, bottom = max(centre // stride - _REACH, 1), min(centre // stride + _REACH, board.tally.height)
    left, right = max(centre % stride - _REACH, 1), min(centre % stride + _REACH, board.tally.width)
    for row in range(top - 1, bottom + 2):
        for square in range(row * stride + left - 1, row * stride + right + 2):
            state = board.squares[square].state
            if state == UNKNOWN:
                silent[square] = risks[square] if len(risks) else group_of(plan, square).risk
            else:
                silent[square] = (state == MINE) | (state == WALL)
    burden.near_flips = burden.near_pairs = burden.near_isolation = burden.near_spread = 0.0
    for row in range(top, bottom + 1):
        for square in range(row * stride + left, row * stride + right + 1):
            isolation = variance = silent[square] * (1 - silent[square])
            if variance > 0:
                for step in board.steps:
                    isolation *= (1 + silent[square + step]) / 2
                burden.near_isolation += isolation
                burden.near_spread += variance
                if square < row * stride + right:
                    _weigh_pair(silent, square, 1, stride, burden)
                if row < bottom:
                    _weigh_pair(silent, square, stride, 1, burden)


@inline
def describe_burden(before: Record, now: Record, interior: int, leaf: Record) -> None:
    leaf.new_mines, leaf.frontier = squash(now.mines, 3), squash(now.frontier, 30)
    leaf.frontier_spread, leaf.even_odds = squash(now.spread, 6), squash(now.even_odds, 6)
    leaf.landlocked, leaf.cornered = squash(now.landlocked, 2), squash(now.cornered, 0.5)
    leaf.low_risks, leaf.flips, leaf.sure_flips = squash(now.low_risks, 2), min(now.flips, 3), min(now.sure_flips, 3)
    shift = now.interior_risk - before.interior_risk
    leaf.added_mines, leaf.added_density = clip(shift * interior / 2), clip(4 * shift * interior**0.5)
    leaf.added_frontier = clip((now.frontier - before.frontier) / 8)
    leaf.added_spread = clip((now.spread - before.spread) / 2)
    leaf.added_even_odds = clip((now.even_odds - before.even_odds) / 6)
    leaf.added_landlocked = clip(now.landlocked - before.landlocked)
    leaf.added_cornered = clip(3 * (now.cornered - before.cornered))
    leaf.added_flips = clip(3 * (now.flips - before.flips))
    leaf.added_sure_flips = clip(3 * (now.sure_flips - before.sure_flips))
    leaf.added_near_flips = clip(4 * (now.near_flips - before.near_flips))
    leaf.added_near_pairs = clip(2 * (now.near_pairs - before.near_pairs))
    leaf.added_near_isolation = clip(8 * (now.near_isolation - before.near_isolation))
    leaf.added_near_spread = clip((now.near_spread - before.near_spread) / 2)
