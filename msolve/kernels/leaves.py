"""The position one clue ahead, summed up in a few numbers, and the win chance that a small network reads from them."""

import math
from typing import NamedTuple

import numpy as np

from msolve.kernels.coinflips import rough_split
from msolve.kernels.jit import Array, Record, count_bits, inline, kernel, record, wide
from msolve.kernels.knowledge import UNKNOWN, WALL, Board, first_of, square_at
from msolve.kernels.plan import INTERIOR, Plan
from msolve.kernels.sweep import group_of

# All are scaled to about 0..1. "Freed" squares are those now certainly safe, but for dead ones.
FEATURES = (
    # the guess, the same for each of its clues
    "risk",
    "least_risk",  # of any guess
    "was_interior",
    "walls",
    "near_side",
    "near_corner",
    "was_exposed",
    "unknown_around",
    "interior_around",
    "in_flip",  # risk that it shares with coin flips
    "witnesses_flip",
    "free_corners",
    "components",
    "density",
    "interior",
    "little_interior",
    "opened",
    # what its clue changes
    "mines_around",
    "surprise",
    "new_mines",
    "stuck",
    "one_freed",
    "two_freed",
    "freed",
    "freed_opening",  # that some freed square frees all its neighbours
    "freed_spread",  # variance of the freed squares' clues
    "freed_interior",  # their neighbours in the interior
    "freed_frontier",  # and on the frontier
    "freed_best_spread",
    # the next guess
    "next_risk",
    "second_risk",
    "third_risk",
    "interior_risk",
    "next_opening",
    "next_spread",
    "next_interior",
    # what is left
    "entropy",
    "few_layouts",
    "frontier",
    "frontier_spread",
    "even_odds",
    "landlocked",  # variance of the squares that touch no interior
    "cornered",  # least risks of the components, the more the fewer of their squares are exposed
    "flips",
    "sure_flips",
    # the third move; all zero unless it was tried
    "looked_further",
    "freed_stall",  # that the freed squares free no more
    "freed_stall_risk",
    "guess_frees",
    "guess_stall_risk",
)
LEAF = record(**dict.fromkeys(FEATURES, np.float32))
GUESS_FEATURES = FEATURES.index("mines_around")
NEAR_FEATURES = FEATURES.index("looked_further")
_FREED_LOOKED_AT = 8


class Network(NamedTuple):
    """Two layers of rectified units and a logistic output. The last row of each matrix is its bias."""

    first: Array
    second: Array
    output: Array


@inline
def _squash(amount: float, half: float) -> float:
    return amount / (amount + half)


@kernel
def prospects(board: Board, plan: Plan, square: int) -> tuple[float, float, int, int]:
    """Roughly what opening a square may bring, were its neighbours independent.

    The chance that the uncertain ones are all safe, the variance of its clue, and how many of them lie in the
    interior and on the frontier.
    """
    opening, spread, interior, frontier = 1.0, 0.0, 0, 0
    unknown = wide(board.squares[square].unknown)
    while unknown:
        index = plan.marks[first_of(board, square, unknown)].group
        unknown &= unknown - 1
        group = plan.groups[index]
        uncertain = group.can_be_mine & group.can_be_safe
        opening *= 1 - group.risk * uncertain
        spread += group.risk * (1 - group.risk)
        interior += uncertain & (index == INTERIOR)
        frontier += uncertain & (index != INTERIOR)
    return opening * (interior + frontier > 0), spread, interior, frontier


@inline
def interior_around(board: Board, square: int) -> int:
    interior = 0
    for step in board.steps:
        interior += (board.squares[square + step].state == UNKNOWN) & (board.squares[square + step].clues == 0)
    return interior


@kernel
def describe_guess(board: Board, plan: Plan, square: int, leaf: Record) -> None:
    """Fill in what the board says of a guess, before its trial."""
    tally, here = board.tally, board.squares[square]
    walls = corners = 0
    for step in board.steps:
        walls += board.squares[square + step].state == WALL
    for row in (0, tally.height - 1):
        for col in (0, tally.width - 1):
            corner = square_at(board, row, col)
            corners += corner != square and board.squares[corner].state == UNKNOWN and board.squares[corner].clues == 0
    row, col = square // (tally.width + 2) - 1, square % (tally.width + 2) - 1
    row, col = min(row, tally.height - 1 - row), min(col, tally.width - 1 - col)
    leaf.near_side, leaf.near_corner = max(3 - min(row, col), 0) / 3, max(5 - max(row, col), 0) / 5
    leaf.was_interior, leaf.walls, leaf.free_corners = here.clues == 0, walls / 5, corners / 4
    leaf.unknown_around, leaf.interior_around = count_bits(here.unknown) / 8, interior_around(board, square) / 8
    leaf.components, leaf.opened = _squash(plan.extent.components, 4), _squash(tally.opened, 30)
    leaf.density = 3 * tally.mines / tally.unknown
    leaf.interior, leaf.little_interior = _squash(plan.extent.interior, 200), 1 - _squash(plan.extent.interior, 12)


@inline
def _describe_freed(board: Board, plan: Plan, square: int, leaf: Record) -> bool:
    opening, spread, interior, frontier = prospects(board, plan, square)
    leaf.freed_opening += (1 - leaf.freed_opening) * opening
    leaf.freed_spread += spread
    leaf.freed_best_spread = max(leaf.freed_best_spread, spread)
    leaf.freed_interior += interior
    leaf.freed_frontier += frontier
    return interior + frontier > 0


@inline
def _describe_flips(board: Board, plan: Plan, flips: Array, leaf: Record) -> None:
    """Carry each coin flip's exact chance forward by the change in its rough one."""
    expected = sure = 0.0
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
            expected += min(flip.chance * rough / flip.rough, 1.0)
            sure += rough * rough
    leaf.flips, leaf.sure_flips = min(expected, 3.0), min(sure, 3.0)


@inline
def _describe_enclosure(board: Board, plan: Plan, exposed: Array, leaf: Record) -> None:
    """Where no clue can come from the interior, a guess will be needed sooner or later."""
    landlocked = cornered = 0.0
    for component in plan.components[: plan.extent.components]:
        least, doors = 0.5, 0
        for group in plan.groups[component.first_group : component.end_group if component.active else 0]:
            members, open_sides = wide(group.members), 0
            while members:
                open_sides += exposed[first_of(board, group.anchor, members)]
                members &= members - 1
            landlocked += (group.size - open_sides) * group.risk * (1 - group.risk)
            least, doors = min(least, group.risk), doors + open_sides * group.can_be_safe
        cornered += component.active * least / (1 + doors)
    leaf.landlocked, leaf.cornered = _squash(landlocked, 2), _squash(cornered, 0.5)


@kernel
def describe_outcome(
    board: Board, plan: Plan, dead: Array, exposed: Array, flips: Array, following: Array, leaf: Record
) -> int:
    """Fill in what a trial's count says.

    Lists the squares to open next in `following`: the freed ones, or else the safest. Returns how many; 0 if too many.
    """
    leaf.freed_opening = leaf.freed_spread = leaf.freed_best_spread = leaf.freed_interior = leaf.freed_frontier = 0
    rest = plan.groups[INTERIOR]
    interior = plan.extent.interior
    first = second = third = 0.5
    freed = mines = frontier = even = safest = 0
    spread = 0.0
    for component in plan.components[: plan.extent.components]:
        for group in plan.groups[component.first_group : component.end_group if component.active else 0]:
            uncertain = group.can_be_mine & group.can_be_safe
            mines += group.size * (not group.can_be_safe)
            frontier += group.size * uncertain
            even += group.size * (abs(group.risk - 0.5) < 0.06)
            spread += group.size * group.risk * (1 - group.risk)
            members = wide(group.members) * (group.risk < third - 1e-9)
            while members:
                square = first_of(board, group.anchor, members)
                members &= members - 1
                if dead[square]:
                    continue
                if not uncertain:
                    if freed < len(following):
                        following[freed] = square
                    freed += freed >= _FREED_LOOKED_AT or _describe_freed(board, plan, square, leaf)
                    continue
                safest = square if group.risk < first - 1e-9 else safest
                first, second, third = (
                    min(first, group.risk),
                    min(second, max(first, group.risk)),
                    min(third, max(second, group.risk)),
                )
    if interior and not rest.can_be_mine:
        freed += interior
    leaf.interior_risk = 3 * min(rest.risk, 0.5)
    leaf.next_risk, leaf.second_risk, leaf.third_risk = 3 * first, 3 * second, 3 * third
    opening, variance, outside, _ = prospects(board, plan, safest) if safest else (0.0, 0.0, 0, 0)
    leaf.next_opening, leaf.next_spread, leaf.next_interior = opening, variance, outside / 5
    leaf.stuck, leaf.one_freed, leaf.two_freed, leaf.freed = freed == 0, freed == 1, freed == 2, _squash(freed, 4)
    leaf.freed_spread = _squash(leaf.freed_spread, 1.5)
    leaf.freed_interior, leaf.freed_frontier = _squash(leaf.freed_interior, 6), _squash(leaf.freed_frontier, 6)
    leaf.new_mines, leaf.even_odds = _squash(mines, 3), _squash(even, 6)
    leaf.frontier, leaf.frontier_spread = _squash(frontier, 30), _squash(spread, 6)
    _describe_enclosure(board, plan, exposed, leaf)
    _describe_flips(board, plan, flips, leaf)
    if freed == 0:
        following[0] = safest
        return int(safest > 0)
    return freed if freed <= len(following) and (rest.can_be_mine or not interior) else 0


@inline
def describe_chances(chance: float, log_layouts: float, leaf: Record) -> None:
    leaf.surprise = _squash(max(-math.log(chance), 0.0), 2)
    leaf.entropy, leaf.few_layouts = _squash(max(log_layouts, 0.0), 100), 1 - _squash(max(log_layouts, 0.0), 8)


@inline
def _layer(inputs: Array, weights: Array, outputs: Array) -> None:
    for unit in range(weights.shape[1]):
        outputs[unit] = weights[-1, unit]
    for index in range(weights.shape[0] - 1):
        signal = max(inputs[index], np.float32(0))
        if signal:
            for unit in range(weights.shape[1]):
                outputs[unit] += signal * weights[index, unit]


@kernel
def estimate(network: Network, features: Array, units: Array) -> float:
    """The win chance at a leaf, as a share of its two-move safety. `units` is room for the layers' values."""
    _layer(features, network.first, units[0])
    _layer(units[0], network.second, units[1])
    _layer(units[1], network.output, units[0])
    return 1 / (1 + math.exp(-np.float64(units[0, 0])))
