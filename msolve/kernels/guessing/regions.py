"""Listing the layouts of a region, for the endgame's search.

A region is a sealed-off component, or all the rest: what happens in one tells nothing about another, so their win
chances multiply.
"""

import math

from ..compiler.intrinsics import lowest_bit
from ..compiler.jit import entry, inline, kernel, wide
from ..compiler.structs import Record
from ..counting.knowledge import SAFE, UNKNOWN, KnownBoard, first_of
from ..counting.plan import INTERIOR, Plan
from ..counting.sweep import Counter, Graph, first_node, spend
from .endgame import EndgameTree, varies

MOST_ENDGAME_CELLS = 62  # of one region
REST = -1  # the region of all that is not sealed off
_PAST_ALL = 1 << MOST_ENDGAME_CELLS


@inline
def log_layouts(graph: Graph, component: Record) -> float:
    """Of a component whose number of mines is fixed."""
    return component.log_weight - component.fewest * graph.summary.log_odds


@entry
def is_sealed(board: KnownBoard, plan: Plan, index: int) -> bool:
    """Whether a component has a fixed number of mines and touches nothing that could still be opened."""
    component = plan.components[index]
    if component.fewest != component.most:
        return False
    for group in plan.groups[component.first_group : component.end_group]:
        members = wide(group.members)
        while members:
            square = first_of(board, group.anchor, members)
            members &= members - 1
            for step in board.steps:
                state, other = board.squares[square + step].state, plan.group_at[square + step]
                if state == SAFE or (state == UNKNOWN and not component.first_group <= other < component.end_group):
                    return False
    return True


@inline
def _add_place(endgame: EndgameTree, square: int) -> None:
    if endgame.status.places < MOST_ENDGAME_CELLS:
        endgame.places[endgame.status.places].square = square
    endgame.status.places += 1


@inline
def _add_stages(board: KnownBoard, plan: Plan, endgame: EndgameTree, component: Record) -> None:
    status = endgame.status
    for index in range(component.first_group, component.end_group):
        if status.places < MOST_ENDGAME_CELLS:
            stage = endgame.stages[status.stages]
            stage.group, stage.bit, stage.starts_component = index, status.places, index == component.first_group
            status.stages += 1
        members = wide(plan.groups[index].members)
        while members:
            _add_place(endgame, first_of(board, plan.groups[index].anchor, members))
            members &= members - 1


@inline
def _next_subset(subset: int) -> int:
    """The next larger number with as many bits set (Gosper's hack); past all others after the empty set."""
    if subset == 0:
        return _PAST_ALL
    carried = subset + (subset & -subset)
    return carried | ((subset ^ carried) >> 2 >> lowest_bit(subset))


@kernel
def _list_layouts(counter: Counter, endgame: EndgameTree, index: int, node: int, layout: int, mines: int) -> int:
    """Complete `layout` in every way, following the sweep's live edges from stage `index`. Returns the work left."""
    plan, graph, status = counter.plan, counter.graph, endgame.status
    status.work -= 1
    if index == status.stages:
        subset = (1 << mines) - 1 if mines <= status.interior else _PAST_ALL
        while subset < 1 << status.interior and status.work >= 0:
            endgame.layouts[status.layouts] = layout | subset
            status.layouts += 1
            if status.layouts > status.room:
                status.work = -1
            subset = _next_subset(subset)
        return status.work
    stage = endgame.stages[index]
    group = plan.groups[stage.group]
    source = first_node(graph, group) if stage.starts_component else node
    spend(graph.summary, 10)
    for edge in graph.edges[group.first_edge : group.end_edge]:
        placed = graph.nodes[edge.target].mines - graph.nodes[edge.source].mines
        if edge.source == source and graph.nodes[edge.target].backward > 0 and placed <= mines:
            subset = (1 << placed) - 1
            while subset < 1 << group.size and status.work >= 0:
                longer = layout | subset << stage.bit
                _list_layouts(counter, endgame, index + 1, wide(edge.target), longer, mines - placed)
                subset = _next_subset(subset)
    return status.work


@inline
def bits_around(board: KnownBoard, endgame: EndgameTree, square: int) -> int:
    around, stride = 0, board.counts.width + 2
    for bit in range(endgame.status.places):
        gap = abs(endgame.places[bit].square - square)
        around |= ((gap == 1) | (abs(gap - stride) <= 1)) << bit
    return around


@entry
def list_region(counter: Counter, endgame: EndgameTree, region: int, limit: int, work: int) -> bool:
    """After a count, list the layouts of REST, or of one component with a fixed number of mines. False if too many."""
    board, plan, graph, status = counter.board, counter.plan, counter.graph, endgame.status
    status.places = status.stages = status.interior = status.layouts = 0
    status.work = work
    status.serial += 1
    if region == REST:
        size, mines = graph.summary.log_layouts, board.counts.mines
        for square in range(len(board.squares)):
            if board.squares[square].state == UNKNOWN and plan.group_at[square] == INTERIOR:
                _add_place(endgame, square)
        status.interior = status.places
        for index in range(plan.extent.components):
            component = plan.components[index]
            if is_sealed(board, plan, index):
                size, mines = size - log_layouts(graph, component), mines - component.fewest
            else:
                _add_stages(board, plan, endgame, component)
        for square in board.safe[: board.counts.safe]:
            if board.squares[square].state == SAFE and board.squares[square].unknown:
                _add_place(endgame, square)
    else:
        size, mines = log_layouts(graph, plan.components[region]), plan.components[region].fewest
        _add_stages(board, plan, endgame, plan.components[region])
    status.log_layouts = size
    if status.places > MOST_ENDGAME_CELLS or size > math.log(limit + 0.5):
        return False
    for place in endgame.places[: status.places]:
        place.around = bits_around(board, endgame, place.square)
    zero = wide(0)
    return _list_layouts(counter, endgame, zero, zero, zero, mines) >= 0


@kernel
def can_tell_apart(board: KnownBoard, endgame: EndgameTree) -> bool:
    """Whether any unknown square outside the listed region would show different clues for its layouts."""
    places, layouts = endgame.places[: endgame.status.places], endgame.layouts[: endgame.status.layouts]
    for place in places:
        for step in board.steps:
            outside = board.squares[place.square + step].state == UNKNOWN
            for other in places:
                outside &= other.square != place.square + step
            if outside and varies(layouts, bits_around(board, endgame, place.square + step)):
                return True
    return False
