"""Signs of the guesses that a position still holds in store."""

import numpy as np

from ..compiler.intrinsics import count_bits
from ..compiler.jit import inline, kernel
from ..compiler.structs import Array, Record, record
from ..counting.fifty_fifties import rough_split
from ..counting.knowledge import UNKNOWN, KnownBoard
from ..counting.plan import INTERIOR, Plan
from ..counting.sweep import group_of
from .features import clip, squash

_NEARLY_EVEN = 0.06  # a risk this close to one half counts as even odds
_MOST_FIFTY_FIFTIES = 3

DIFFICULTY = record(
    interior_risk=np.float64,
    mines=np.int64,  # that are certain but not yet settled
    frontier=np.int64,  # uncertain squares that touch a clue
    spread=np.float64,  # the sum of its squares' variances
    even_odds=np.int64,  # squares
    landlocked=np.float64,  # variance of the squares that touch no interior
    cornered=np.float64,  # least risks of the components, the more the fewer of their squares are exposed
    fifty_fifties=np.float64,  # expected number of 50/50s
    sure_fifty_fifties=np.float64,  # the same, with little weight on unlikely ones
)


@inline
def exposed_members(exposed: Array, group: Record) -> int:
    return count_bits(group.members & exposed[group.anchor])


@inline
def _expect_fifty_fifties(board: KnownBoard, plan: Plan, swaps: Array, difficulty: Record) -> None:
    """Carry each 50/50's exact chance forward by the change in its rough one."""
    difficulty.fifty_fifties = difficulty.sure_fifty_fifties = 0.0
    for swap in swaps:
        rough, possible = 1.0, True
        for index in range(swap.size):
            possible &= board.squares[swap.squares[index]].state == UNKNOWN
        if possible:
            for index in range(0, swap.members, 2):
                first, second = group_of(plan, swap.squares[index]), group_of(plan, swap.squares[index + 1])
                rough *= rough_split(first.risk, second.risk) / (1 + index // 2)
            for index in range(swap.members, swap.size):
                rough *= group_of(plan, swap.squares[index]).risk
            difficulty.fifty_fifties += min(swap.chance * rough / swap.rough, 1.0)
            difficulty.sure_fifty_fifties += rough * rough


@kernel
def measure_difficulty(board: KnownBoard, plan: Plan, exposed: Array, swaps: Array, difficulty: Record) -> None:
    mines = frontier = even = 0
    spread = landlocked = cornered = 0.0
    for component in plan.components[: plan.extent.components]:
        least, exposed_safe = 0.5, 0
        for group in plan.groups[component.first_group : component.end_group if component.active else 0]:
            uncertain, variance = group.size * (group.can_be_mine & group.can_be_safe), group.risk * (1 - group.risk)
            exposed_here = exposed_members(exposed, group)
            mines, frontier = mines + group.size * (not group.can_be_safe), frontier + uncertain
            even += uncertain * (abs(group.risk - 0.5) < _NEARLY_EVEN)
            spread, landlocked = spread + group.size * variance, landlocked + (group.size - exposed_here) * variance
            least, exposed_safe = min(least, group.risk), exposed_safe + exposed_here * group.can_be_safe
        cornered += component.active * least / (1 + exposed_safe)
    difficulty.interior_risk, difficulty.mines, difficulty.frontier = plan.groups[INTERIOR].risk, mines, frontier
    difficulty.spread, difficulty.even_odds = spread, even
    difficulty.landlocked, difficulty.cornered = landlocked, cornered
    _expect_fifty_fifties(board, plan, swaps, difficulty)


@inline
def describe_difficulty(before: Record, now: Record, interior: int, leaf: Record) -> None:
    """Fill in how hard a trial's position is, and how that differs from before. `interior` counts squares."""
    leaf.new_mines, leaf.frontier = squash(now.mines, half=3), squash(now.frontier, half=30)
    leaf.frontier_spread, leaf.even_odds = squash(now.spread, half=6), squash(now.even_odds, half=6)
    leaf.landlocked, leaf.cornered = squash(now.landlocked, half=2), squash(now.cornered, half=0.5)
    leaf.flips = min(now.fifty_fifties, _MOST_FIFTY_FIFTIES)
    leaf.sure_flips = min(now.sure_fifty_fifties, _MOST_FIFTY_FIFTIES)
    shift = now.interior_risk - before.interior_risk
    leaf.added_mines, leaf.added_density = clip(shift * interior, gain=0.5), clip(shift * interior**0.5, gain=4)
    leaf.added_spread = clip(now.spread - before.spread, gain=0.5)
    leaf.added_cornered = clip(now.cornered - before.cornered, gain=3)
    leaf.added_flips = clip(now.fifty_fifties - before.fifty_fifties, gain=3)
    leaf.added_sure_flips = clip(now.sure_fifty_fifties - before.sure_fifty_fifties, gain=3)
