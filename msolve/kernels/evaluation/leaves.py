"""The features of a leaf: the position after a guess has shown one of its clues."""

import math

import numpy as np

from ..compiler.intrinsics import count_bits
from ..compiler.jit import inline, kernel, wide
from ..compiler.structs import Array, Record, record
from ..counting.knowledge import UNKNOWN, WALL, KnownBoard, first_of, square_at
from ..counting.plan import INTERIOR, Plan
from ..counting.sweep import TIE, group_of
from .difficulty import exposed_members
from .features import RISK_GAIN, SMALL_RISK_GAIN, squash

_FREED_LOOKED_AT = 8  # further freed squares are only counted
_FREED_FOLLOWED = 6  # with more, a third move is taken to go well
_NEARLY_AS_SAFE = 0.1  # how much riskier than the safest square a next guess may be
# A next guess's priority is its safety, raised or lowered by these shares:
_OPENING_BONUS = 0.12  # for the chance that it frees all its neighbours
_FRONTIER_BONUS = 0.05  # for the share of its neighbours that lie on the frontier
_INTERIOR_COST = 0.004  # for each neighbour in the interior
_NEAR = 2  # king's moves between a guess and a next guess beside it
_SIDE_REACH, _CORNER_REACH = 3, 5  # squares over which nearness to a side or a corner fades
_MOST_WALLS, _USUAL_CLUES, _USUAL_INTERIOR = 5, 4, 5  # around a square; they scale those counts

NEXT_MOVE = record(square=np.int64, priority=np.float64)


@kernel
def rough_prospects(board: KnownBoard, plan: Plan, square: int) -> tuple[float, float, int, int]:
    """Roughly what opening a square may bring, were its neighbours independent.

    The chance that the uncertain ones are all safe, the variance of its clue, and how many of them lie in the
    interior and on the frontier.
    """
    opening, spread, interior, frontier = 1.0, 0.0, 0, 0
    unknown = wide(board.squares[square].unknown)
    while unknown:
        index = plan.group_at[first_of(board, square, unknown)]
        unknown &= unknown - 1
        group = plan.groups[index]
        uncertain = group.can_be_mine & group.can_be_safe
        opening *= 1 - group.risk * uncertain
        spread += group.risk * (1 - group.risk)
        interior += uncertain & (index == INTERIOR)
        frontier += uncertain & (index != INTERIOR)
    return opening * (interior + frontier > 0), spread, interior, frontier


@inline
def interior_around(board: KnownBoard, square: int) -> int:
    interior = 0
    for step in board.steps:
        interior += (board.squares[square + step].state == UNKNOWN) & (board.squares[square + step].clues == 0)
    return interior


@inline
def is_exposed(board: KnownBoard, square: int) -> bool:
    return board.squares[square].clues == 0 or interior_around(board, square) > 0


@inline
def _describe_component(board: KnownBoard, plan: Plan, exposed: Array, square: int, leaf: Record) -> None:
    leaf.component_size = leaf.component_closed = 0
    if board.squares[square].clues:
        component, size, exposed_here = plan.components[group_of(plan, square).component], 0, 0
        for group in plan.groups[component.first_group : component.end_group]:
            size, exposed_here = size + group.size, exposed_here + exposed_members(exposed, group)
        leaf.component_size, leaf.component_closed = squash(size, half=10), 1 / (1 + exposed_here)


@kernel
def describe_guess(board: KnownBoard, plan: Plan, exposed: Array, square: int, leaf: Record) -> None:
    """Fill in what the board says of a guess, before its trial."""
    counts, here = board.counts, board.squares[square]
    walls = corners = 0
    for step in board.steps:
        walls += board.squares[square + step].state == WALL
    for row in (0, counts.height - 1):
        for col in (0, counts.width - 1):
            corner = square_at(board, row, col)
            corners += corner != square and board.squares[corner].state == UNKNOWN and board.squares[corner].clues == 0
    row, col = square // (counts.width + 2) - 1, square % (counts.width + 2) - 1
    row, col = min(row, counts.height - 1 - row), min(col, counts.width - 1 - col)
    leaf.was_exposed = is_exposed(board, square)
    leaf.near_side = max(_SIDE_REACH - min(row, col), 0) / _SIDE_REACH
    leaf.near_corner = max(_CORNER_REACH - max(row, col), 0) / _CORNER_REACH
    leaf.was_interior, leaf.walls, leaf.free_corners = here.clues == 0, walls / _MOST_WALLS, corners / 4
    leaf.unknown_around, leaf.interior_around = count_bits(here.unknown) / 8, interior_around(board, square) / 8
    leaf.components, leaf.opened = squash(plan.extent.components, half=4), squash(counts.opened, half=30)
    leaf.clues_around, leaf.density = count_bits(here.clues) / _USUAL_CLUES, RISK_GAIN * counts.mines / counts.unknown
    leaf.interior = squash(plan.extent.interior, half=200)
    leaf.little_interior = 1 - squash(plan.extent.interior, half=12)
    _describe_component(board, plan, exposed, square, leaf)


@inline
def _describe_freed(board: KnownBoard, plan: Plan, square: int, leaf: Record) -> bool:
    opening, spread, interior, frontier = rough_prospects(board, plan, square)
    leaf.freed_opening += (1 - leaf.freed_opening) * opening
    leaf.freed_spread += spread
    leaf.freed_best_spread = max(leaf.freed_best_spread, spread)
    leaf.freed_interior += interior
    leaf.freed_frontier += frontier
    leaf.freed_reach += opening * interior
    leaf.freed_inward += (1 - leaf.freed_inward) * frontier / (frontier + interior + 1)
    return interior + frontier > 0


@kernel
def _list_next_guesses(board: KnownBoard, plan: Plan, dead: Array, safest: int, next_moves: Array) -> int:
    """The safest square, then the most promising of those nearly as safe. Returns how many there are."""
    bar, listed = group_of(plan, safest).risk + _NEARLY_AS_SAFE + TIE, 1
    next_moves[0].square, next_moves[0].priority = safest, np.inf
    for component in plan.components[: plan.extent.components]:
        for group in plan.groups[component.first_group : component.end_group if component.active else 0]:
            members = wide(group.members) * (group.can_be_mine & (group.risk < bar))
            while members:
                square = first_of(board, group.anchor, members)
                members &= members - 1
                if square == safest or dead[square]:
                    continue
                opening, _, interior, frontier = rough_prospects(board, plan, square)
                bonus = _OPENING_BONUS * opening + _FRONTIER_BONUS * frontier / (1 + frontier + interior)
                priority, place = (1 - group.risk) * (1 + (bonus - _INTERIOR_COST * interior)), listed
                while next_moves[place - 1].priority < priority - TIE:
                    next_moves[min(place, len(next_moves) - 1)] = next_moves[place - 1]
                    place -= 1
                if place < len(next_moves):
                    next_moves[place].square, next_moves[place].priority = square, priority
                listed = min(listed + 1, len(next_moves))
    return listed


@kernel
def describe_outcome(
    board: KnownBoard, plan: Plan, dead: Array, guess: int, further: bool, next_moves: Array, leaf: Record
) -> int:
    """Fill in what a trial's count says, on a leaf that holds only its guess.

    For a look `further`, lists the squares to open next in `next_moves`: the freed ones, or else guesses. Returns how
    many; 0 if too many.
    """
    rest, interior = plan.groups[INTERIOR], plan.extent.interior
    first = second = third = 0.5
    freed = safest = 0
    for component in plan.components[: plan.extent.components]:
        for group in plan.groups[component.first_group : component.end_group if component.active else 0]:
            members = wide(group.members) * (group.risk < third - TIE)
            while members:
                square = first_of(board, group.anchor, members)
                members &= members - 1
                if dead[square]:
                    continue
                if not group.can_be_mine:
                    if freed < _FREED_FOLLOWED:
                        next_moves[freed].square = square
                    freed += freed >= _FREED_LOOKED_AT or _describe_freed(board, plan, square, leaf)
                    continue
                safest = square if group.risk < first - TIE else safest
                third = min(third, max(second, group.risk))
                first, second = min(first, group.risk), min(second, max(first, group.risk))
    if interior and not rest.can_be_mine:
        freed += interior
    leaf.interior_risk = RISK_GAIN * min(rest.risk, 0.5)
    leaf.next_risk, leaf.second_risk, leaf.third_risk = RISK_GAIN * first, RISK_GAIN * second, RISK_GAIN * third
    opening, variance, outside, _ = rough_prospects(board, plan, safest) if safest else (0.0, 0.0, 0, 0)
    leaf.next_opening, leaf.next_spread, leaf.next_interior = opening, variance, outside / _USUAL_INTERIOR
    leaf.stuck, leaf.one_freed, leaf.two_freed = freed == 0, freed == 1, freed == 2
    leaf.freed = squash(freed, half=4)
    leaf.freed_spread, leaf.freed_reach = squash(leaf.freed_spread, half=1.5), squash(leaf.freed_reach, half=4)
    leaf.freed_interior, leaf.freed_frontier = squash(leaf.freed_interior, half=6), squash(leaf.freed_frontier, half=6)
    if freed:
        return freed if freed <= _FREED_FOLLOWED and (rest.can_be_mine or not interior) else 0
    stride = board.counts.width + 2
    leaf.next_near = max(abs(safest // stride - guess // stride), abs(safest % stride - guess % stride)) <= _NEAR
    leaf.next_gain = SMALL_RISK_GAIN * (leaf.least_risk / RISK_GAIN - min(first, rest.risk))
    return _list_next_guesses(board, plan, dead, safest, next_moves) if safest and further else 0


@inline
def describe_chances(chance: float, log_layouts: float, leaf: Record) -> None:
    """Fill in how unlikely the clue was, and how many layouts are left."""
    leaf.surprise, entropy = squash(max(-math.log(chance), 0.0), half=2), max(log_layouts, 0.0)
    leaf.entropy, leaf.few_layouts = squash(entropy, half=100), 1 - squash(entropy, half=8)
