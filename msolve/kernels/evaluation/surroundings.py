"""Where a guess lies, and where its clue takes doubt away: doubt in a tight place is the hardest to lose later."""

import math

import numpy as np

from ..counting.knowledge import UNKNOWN, KnownBoard, first_of
from ..counting.plan import Plan
from ..counting.sweep import group_of
from ..jit import inline, kernel, wide
from ..structs import Array, Record, record
from .features import clip, squash
from .leaves import interior_around

_REACH = 2  # king's moves within which a square is nearby
_USUAL_INLAND, _USUAL_INTERIOR = 12, 5  # interior squares nearby, and around; they scale those counts

VISIT = record(seen=np.bool_, queued=np.uint32)  # by square: whether a walk has met it; and the walk's queue


@inline
def _nearby(board: KnownBoard, risks: Array, square: int) -> tuple[int, int, float]:
    """How many unknown squares are nearby, how many of them lie in the interior, and the sum of their variances."""
    stride, unknown, inland, spread = board.counts.width + 2, 0, 0, 0.0
    row, col = square // stride, square % stride
    for near_row in range(max(row - _REACH, 1), min(row + _REACH, board.counts.height) + 1):
        for near_col in range(max(col - _REACH, 1), min(col + _REACH, board.counts.width) + 1):
            near = np.uint32(near_row * stride + near_col)
            is_unknown = board.squares[near].state == UNKNOWN
            unknown, inland = unknown + is_unknown, inland + (is_unknown & (board.squares[near].clues == 0))
            spread += is_unknown * risks[near] * (1 - risks[near])
    return unknown, inland, spread


@inline
def _describe_pocket(board: KnownBoard, risks: Array, visits: Array, guess: int, leaf: Record) -> None:
    """A pocket is a set of unknown squares that hang together."""
    visits[0].queued, visits[guess].seen = guess, True
    done, size, interior, spread = 0, 1, 0, 0.0
    while done < size:
        square = visits[done].queued
        done, interior = done + 1, interior + (board.squares[square].clues == 0)
        spread += risks[square] * (1 - risks[square])
        unknown = wide(board.squares[square].unknown)
        while unknown:
            near = first_of(board, square, unknown)
            unknown &= unknown - 1
            if not visits[near].seen:
                visits[near].seen, visits[size].queued = True, near
                size += 1
    for visit in visits[:size]:
        visits[visit.queued].seen = False
    leaf.small_pocket, leaf.pocket_share = 4 / (size + 3), size / board.counts.unknown
    leaf.pocket_interior, leaf.pocket_spread = squash(interior, half=6), squash(spread, half=2)


@kernel
def describe_surroundings(board: KnownBoard, risks: Array, visits: Array, guess: int, leaf: Record) -> None:
    """Fill in what lies around a guess, before its trial."""
    _describe_pocket(board, risks, visits, guess, leaf)
    nearby, inland, spread = _nearby(board, risks, guess)
    leaf.nearby_unknown, leaf.nearby_interior, leaf.nearby_spread = nearby / 25, inland / _USUAL_INLAND, spread / 4
    unknown, safe, riskiest = wide(board.squares[guess].unknown), 0.0, 0.0
    while unknown:
        risk = risks[first_of(board, guess, unknown)]
        unknown &= unknown - 1
        safe, riskiest = safe + 1 - risk, max(riskiest, risk)
    leaf.few_safe_around, leaf.riskiest_around = 2 / (1 + safe), riskiest


@inline
def _add_outlook(risk: float, sign: int, safe: float, least: float, opening: float, leaf: Record) -> None:
    """A square's part, given how many neighbours may be safe, their least risk, and the chance that all are safe."""
    variance = sign * risk * (1 - risk)
    leaf.added_unseen += variance * math.exp(-safe)
    leaf.added_guarded += variance * least
    leaf.added_openings += sign * (1 - risk) * opening * (variance != 0) * (safe > 0)


@inline
def _add_square(board: KnownBoard, plan: Plan, risks: Array, guess: int, square: int, leaf: Record) -> None:
    """Add how the trial changes an unknown square. `risks` are those before it."""
    risk, old_risk, unknown = group_of(plan, square).risk, risks[square], wide(board.squares[square].unknown)
    inland, added = _nearby(board, risks, square)[1] / _USUAL_INLAND, risk * (1 - risk) - old_risk * (1 - old_risk)
    leaf.freed_inland += inland * (not group_of(plan, square).can_be_mine)
    leaf.added_inland_spread += inland * added
    leaf.added_exposed_spread += interior_around(board, square) / _USUAL_INTERIOR * added
    gap = abs(square - guess)  # before the trial, the guess may have been one more unknown neighbour
    old_least = risks[guess] if gap == 1 or abs(gap - board.counts.width - 2) <= 1 else 1.0
    safe, least, opening, old_safe, old_opening = 0.0, 1.0, 1.0, 1 - old_least, 1 - old_least * (old_least < 1)
    while unknown:
        near = first_of(board, square, unknown)
        unknown &= unknown - 1
        group, old = group_of(plan, near), risks[near]
        safe, least = safe + 1 - group.risk, min(least, group.risk)
        opening *= 1 - group.risk * group.can_be_safe
        old_safe, old_least, old_opening = old_safe + 1 - old, min(old_least, old), old_opening * (1 - old)
    _add_outlook(risk, 1, safe, least, opening, leaf)
    _add_outlook(old_risk, -1, old_safe, old_least, old_opening, leaf)


@kernel
def describe_shift(board: KnownBoard, plan: Plan, risks: Array, trial: Record, leaf: Record) -> None:
    """After a trial's count, sum up how it changes the squares of the components that it touches."""
    for component in plan.components[trial.components : plan.extent.components]:
        leaf.loose_total += component.most - component.fewest
        for group in plan.groups[component.first_group : component.end_group]:
            members = wide(group.members)
            while members:
                _add_square(board, plan, risks, trial.square, first_of(board, group.anchor, members), leaf)
                members &= members - 1
    leaf.loose_total, leaf.freed_inland = squash(leaf.loose_total, half=2), squash(leaf.freed_inland, half=2)
    leaf.added_openings = clip(leaf.added_openings, gain=0.5)
    leaf.added_inland_spread = clip(leaf.added_inland_spread, gain=1.5)
    leaf.added_exposed_spread = clip(leaf.added_exposed_spread, gain=1.5)
    leaf.added_unseen, leaf.added_guarded = clip(leaf.added_unseen, gain=4), clip(leaf.added_guarded, gain=2)
