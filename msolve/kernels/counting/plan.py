"""Cutting the frontier into components, and planning the order in which the sweep crosses each.

Unknown squares that touch the same clues are interchangeable and form a group. While some of a clue's groups are
behind the sweep and some ahead, the clue occupies a four-bit slot of the sweep's state. The order keeps such clues few.
"""

import numpy as np

from ..compiler.intrinsics import count_bits, lowest_bit
from ..compiler.jit import inline, kernel, wide
from ..compiler.structs import Array, Record, Struct, new_record, record
from .knowledge import DIRECTIONS, KnownBoard, beside, first_of

SLOTS, SLOT_BITS = 32, 4  # in two words of 64 bits
_PATIENCE = 100  # entrants that a clue waits for each square that it has more
_ALL_SLOTS = (1 << SLOTS) - 1
NO_ENTRANT = -1
INTERIOR = 0  # the group of the unknown squares that touch no clue

MARK = record(
    visit=np.int64,
    entrant=np.uint32,  # of a clue: when it took its slot
    room=np.uint8,  # of a clue: its squares that are not in a group yet
    shift=np.uint8,  # of a clue: where its slot starts
)
GROUP = record(
    risk=np.float64,  # the chance of a mine on any one member
    can_be_mine=np.bool_,
    can_be_safe=np.bool_,
    size=np.uint8,
    members=np.uint8,  # as neighbours of the anchor
    anchor=np.uint32,
    component=np.uint32,
    first_edge=np.uint32,
    end_edge=np.uint32,
    first_entrant=np.uint32,
    end_entrant=np.uint32,
    unit=(np.uint64, 2),  # 1 in the slot of each of its clues
    room=(np.uint64, 2),  # in each of those slots, the clue's squares still ahead
)
ENTRANT = record(clue=np.uint32, shift=np.uint8, room=np.uint8)  # a clue that takes its slot at this group
COMPONENT = record(
    first_group=np.uint32,
    end_group=np.uint32,
    first_final=np.uint32,  # the last layer of nodes, one for each possible number of mines
    end_final=np.uint32,
    fewest=np.int64,
    most=np.int64,
    scale=np.float64,  # makes the final weights sum to 1
    log_weight=np.float64,
    active=np.bool_,  # false while a trial move has replaced it
    has_risks=np.bool_,
    varying=np.int64,  # the entrant of a clue that is on trial, or NO_ENTRANT
)
EXTENT = record(
    components=np.int64,
    groups=np.int64,
    entrants=np.int64,
    interior=np.int64,  # squares in no group
    visit=np.int64,  # grows with every walk, so that marks need no clearing
)


class Plan(Struct):
    """The frontier's components, as groups in the order in which the sweep crosses them."""

    extent: Record  # how much of each array is in use
    marks: Array  # by square: a MARK
    group_at: Array  # by unknown square: the index of its group
    groups: Array  # INTERIOR, and then each component's in a row
    entrants: Array  # each group's in a row
    components: Array
    queue: Array  # of clues, for a breadth-first walk
    slots: Array  # by slot: the clue in it
    log_factorials: Array  # by number of squares; 0 until it is needed


def new_plan(squares: int) -> Plan:
    size = 2 * squares  # a trial move plans some components a second time
    groups, entrants, components, queue = (np.zeros(size, dtype) for dtype in (GROUP, ENTRANT, COMPONENT, np.uint32))
    marks, group_at, slots = np.zeros(squares, MARK), np.zeros(squares, np.uint32), np.zeros(SLOTS, np.uint32)
    return Plan(new_record(EXTENT), marks, group_at, groups, entrants, components, queue, slots, np.zeros(squares))


# A square's clues as bits of the 5x5 window around one of them: equal windows mean the same clues.
_OFFSETS = (DIRECTIONS + 1) @ (5, 1)
_WINDOWS = ((np.arange(256)[:, None] >> np.arange(8) & 1) << _OFFSETS).sum(axis=1)


@inline
def _window(board: KnownBoard, clue: int, around: int) -> int:
    return _WINDOWS[board.squares[first_of(board, clue, around)].clues] << _OFFSETS[lowest_bit(around)]


@kernel
def _farthest_clue(board: KnownBoard, plan: Plan, seed: int) -> int:
    """An end of the component: a sweep from there has one front instead of two."""
    plan.extent.visit += 1
    visit = plan.extent.visit
    plan.queue[0], plan.marks[seed].visit = seed, visit
    head, tail = 0, 1
    while head < tail:
        clue = plan.queue[head]
        head += 1
        unknown = wide(board.squares[clue].unknown)
        while unknown:
            square = first_of(board, clue, unknown)
            unknown &= unknown - 1
            clues = wide(board.squares[square].clues) * (plan.marks[square].visit != visit)
            plan.marks[square].visit = visit
            while clues:
                near = first_of(board, square, clues)
                clues &= clues - 1
                plan.queue[tail] = near
                tail += plan.marks[near].visit != visit
                plan.marks[near].visit = visit
    return plan.queue[tail - 1]


@inline
def assign_members(board: KnownBoard, plan: Plan, index: int) -> None:
    group = plan.groups[index]
    members = wide(group.members)
    while members:
        square = first_of(board, group.anchor, members)
        plan.group_at[square], plan.marks[square].visit = index, plan.extent.visit
        members &= members - 1


@inline
def _ungrouped(board: KnownBoard, plan: Plan, clue: int) -> int:
    ungrouped = 0
    for direction in range(8):
        mark = plan.marks[beside(board, clue, direction)]
        ungrouped |= (mark.visit != plan.extent.visit) << direction
    return ungrouped & board.squares[clue].unknown


@inline
def _new_group(board: KnownBoard, plan: Plan, clue: int, ungrouped: int) -> Record:
    """Group the first of a clue's ungrouped squares with those that touch the same clues."""
    window, members = _window(board, clue, ungrouped), 0
    while ungrouped:
        members |= (ungrouped & -ungrouped) * (_window(board, clue, ungrouped) == window)
        ungrouped &= ungrouped - 1
    extent = plan.extent
    group = plan.groups[extent.groups]
    group.anchor, group.members, group.size = clue, members, count_bits(members)
    group.component = extent.components
    group.unit[0] = group.unit[1] = group.room[0] = group.room[1] = 0
    assign_members(board, plan, extent.groups)
    extent.groups += 1
    extent.interior -= group.size
    return group


@inline
def _take_slots(board: KnownBoard, plan: Plan, group: Record, free: int) -> int:
    """Tie a new group to its clues. Returns the slots that are free after it, or -1 if they ran out."""
    extent = plan.extent
    group.first_entrant = extent.entrants
    square = first_of(board, group.anchor, group.members)
    clues, released = wide(board.squares[square].clues), 0
    while clues:
        clue = first_of(board, square, clues)
        clues &= clues - 1
        mark = plan.marks[clue]
        if mark.visit != extent.visit:
            if not free:
                return -1
            mark.visit, mark.shift = extent.visit, lowest_bit(free) * SLOT_BITS
            mark.entrant = extent.entrants
            mark.room = count_bits(board.squares[clue].unknown)
            plan.slots[lowest_bit(free)] = clue
            free &= free - 1
            entrant = plan.entrants[extent.entrants]
            entrant.clue, entrant.shift, entrant.room = clue, mark.shift, mark.room - group.size
            extent.entrants += 1
        mark.room -= group.size
        word, shift = divmod(np.uint64(mark.shift), np.uint64(64))
        group.unit[word] |= np.uint64(1) << shift
        group.room[word] |= np.uint64(mark.room) << shift
        released |= (mark.room == 0) << (mark.shift // SLOT_BITS)
    group.end_entrant = extent.entrants
    return free | released


@inline
def _next_clue(plan: Plan, taken: int) -> int:
    """The clue to finish next: one that is nearly done, unless another has held its slot for long."""
    chosen, least = 0, 1 << 62
    while taken:
        clue = plan.slots[lowest_bit(taken)]
        taken &= taken - 1
        cost = _PATIENCE * plan.marks[clue].room + plan.marks[clue].entrant
        chosen, least = (wide(clue), cost) if cost < least else (chosen, least)
    return chosen


@kernel
def add_component(board: KnownBoard, plan: Plan, seed: int) -> bool:
    """Plan the component of the clue `seed`, from one end. False if it is too wide for the slots."""
    extent = plan.extent
    clue = _farthest_clue(board, plan, seed)
    extent.visit += 1
    component = plan.components[extent.components]
    component.first_group, component.active, component.varying = extent.groups, True, NO_ENTRANT
    free = _ALL_SLOTS
    while True:
        ungrouped = _ungrouped(board, plan, clue)
        while ungrouped:
            group = _new_group(board, plan, clue, ungrouped)
            ungrouped &= ~wide(group.members)
            free = _take_slots(board, plan, group, free)
            if free < 0:
                return False
        if free == _ALL_SLOTS:
            break
        clue = _next_clue(plan, _ALL_SLOTS & ~free)
    component.end_group = extent.groups
    extent.components += 1
    return True
