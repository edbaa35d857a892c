"""Describing a guess, and the moves that each of its clues opens up."""

import math

import numpy as np

from msolve.kernels.burden import exposed_members
from msolve.kernels.features import squash
from msolve.kernels.jit import Array, Record, count_bits, inline, kernel, record, wide
from msolve.kernels.knowledge import UNKNOWN, WALL, Board, first_of, square_at
from msolve.kernels.plan import INTERIOR, Plan
from msolve.kernels.sweep import group_of

_FREED_LOOKED_AT = 8
_FREED_FOLLOWED = 6  # with more, a third move is taken to go well
_NEARLY_AS_SAFE = 0.1

FOLLOWER = record(square=np.int64, promise=np.float64)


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


@inline
def _describe_component(board: Board, plan: Plan, exposed: Array, square: int, leaf: Record) -> None:
    leaf.component_size = leaf.component_closed = 0
    if board.squares[square].clues:
        component, size, doors = plan.components[group_of(plan, square).component], 0, 0
        for group in plan.groups[component.first_group : component.end_group]:
            size, doors = size + group.size, doors + exposed_members(board, exposed, group)
        leaf.component_size, leaf.component_closed = squash(size, 10), 1 / (1 + doors)


@kernel
def describe_guess(board: Board, plan: Plan, exposed: Array, square: int, leaf: Record) -> None:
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
    leaf.was_exposed = exposed[square]
    leaf.near_side, leaf.near_corner = max(3 - min(row, col), 0) / 3, max(5 - max(row, col), 0) / 5
    leaf.was_interior, leaf.walls, leaf.free_corners = here.clues == 0, walls / 5, corners / 4
    leaf.unknown_around, leaf.interior_around = count_bits(here.unknown) / 8, interior_around(board, square) / 8
    leaf.components, leaf.opened = squash(plan.extent.components, 4), squash(tally.opened, 30)
    leaf.clues_around, leaf.density = count_bits(here.clues) / 4, 3 * tally.mines / tally.unknown
    leaf.interior, leaf.little_interior = squash(plan.extent.interior, 200), 1 - squash(plan.extent.interior, 12)
    _describe_component(board, plan, exposed, square, leaf)


@inline
def _describe_freed(board: Board, plan: Plan, square: int, leaf: Record) -> bool:
    opening, spread, interior, frontier = prospects(board, plan, square)
    leaf.freed_opening += (1 - leaf.freed_opening) * opening
    leaf.freed_spread += spread
    leaf.freed_best_spread = max(leaf.freed_best_spread, spread)
    leaf.freed_interior += interior
    leaf.freed_frontier += frontier
    leaf.freed_reach += opening * interior / 4
    leaf.freed_inward += (1 - leaf.freed_inward) * frontier / (frontier + interior + 1)
    return interior + frontier > 0


@inline
def _list_next_guesses(board: Board, plan: Plan, dead: Array, safest: int, following: Array) -> int:
    """The safest square, then the most promising of those nearly as safe. Returns how many there are."""
    bar, listed = group_of(plan, safest).risk + _NEARLY_AS_SAFE + 1e-9, 1
    following[0].square, following[0].promise = safest, np.inf
    for component in plan.components[: plan.extent.components]:
        for group in plan.groups[component.first_group : component.end_group if component.active else 0]:
            members = wide(group.members) * (group.can_be_mine & (group.risk < bar))
            while members:
                square = first_of(board, group.anchor, members)
                members &= members - 1
                if square == safest or dead[square]:
                    continue
                opening, _, interior, frontier = prospects(board, plan, square)
                bonus = 0.12 * opening + 0.05 * frontier / (1 + frontier + interior) - 0.004 * interior
                promise, place = (1 - group.risk) * (1 + bonus), listed
                while following[place - 1].promise < promise - 1e-9:
                    following[min(place, len(following) - 1)] = following[place - 1]
                    place -= 1
                if place < len(following):
                    following[place].square, following[place].promise = square, promise
                listed = min(listed + 1, len(following))
    return listed


@kernel
def describe_outcome(board: Board, plan: Plan, dead: Array, guess: int, following: Array, leaf: Record) -> int:
    """Fill in what a trial's count says, on a leaf that holds only its guess.

    Lists the squares to open next in `following`: the freed ones, or else guesses. Returns how many; 0 if too many.
    """
    rest, interior = plan.groups[INTERIOR], plan.extent.interior
    first = second = third = 0.5
    freed = safest = 0
    for component in plan.components[: plan.extent.components]:
        for group in plan.groups[component.first_group : component.end_group if component.active else 0]:
            members = wide(group.members) * (group.risk < third - 1e-9)
            while members:
                square = first_of(board, group.anchor, members)
                members &= members - 1
                if dead[square]:
                    continue
                if not group.can_be_mine:
                    if freed < _FREED_FOLLOWED:
                        following[freed].square = square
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
    leaf.stuck, leaf.one_freed, leaf.two_freed, leaf.freed = freed == 0, freed == 1, freed == 2, squash(freed, 4)
    leaf.freed_spread, leaf.freed_reach = squash(leaf.freed_spread, 1.5), squash(leaf.freed_reach, 1)
    leaf.freed_interior, leaf.freed_frontier = squash(leaf.freed_interior, 6), squash(leaf.freed_frontier, 6)
    if freed:
        return freed if freed <= _FREED_FOLLOWED and (rest.can_be_mine or not interior) else 0
    stride = board.tally.width + 2
    leaf.next_near = max(abs(safest // stride - guess // stride), abs(safest % stride - guess % stride)) <= 2
    leaf.next_gain = 5 * (leaf.least_risk / 3 - min(first, rest.risk))
    return _list_next_guesses(board, plan, dead, safest, following) if safest else 0


@inline
def describe_chances(chance: float, log_layouts: float, leaf: Record) -> None:
    leaf.surprise = squash(max(-math.log(chance), 0.0), 2)
    leaf.entropy, leaf.few_layouts = squash(max(log_layouts, 0.0), 100), 1 - squash(max(log_layouts, 0.0), 8)
