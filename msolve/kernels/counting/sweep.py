"""The sweep engine: exact mine probabilities by dynamic programming along the frontier, in floats.

Forward, each group of a component adds a layer of nodes. A node is a state (what each half-crossed clue still needs,
and the mines placed) with the weight of all ways to reach it. The components' last layers are convolved and weighted
by the ways to put the other mines in the interior. Backward, that weight flows along the same edges, and gives each
group its chance of a mine.

Floats stay in range because each mine is weighted by the odds of a mine and layers are rescaled. No possible state
falls below FLOOR, so a weight is zero exactly when no layout passes through it, and certainty never rests on rounding.
The backward weights tell when the floor could have bent a result; then the odds are refitted and the sweep repeated.
"""

import math

import numpy as np

from msolve.board import ROUNDING_OFFSET, ROUNDING_SCALE, Shape
from msolve.errors import BudgetExceeded

from ..compiler.intrinsics import check_interrupt
from ..compiler.jit import entry, inline, kernel, wide
from ..compiler.structs import Array, Record, Struct, new_record, record, reserve
from .knowledge import (
    MINE,
    OPEN,
    SAFE,
    UNKNOWN,
    KnownBoard,
    apply_single_clues,
    copy_board,
    forget_counted_mines,
    load,
    new_board,
    settle,
    square_at,
)
from .plan import INTERIOR, NO_ENTRANT, SLOT_BITS, Plan, add_component, new_plan

COUNTED, IMPOSSIBLE, TOO_HARD, IMPRECISE = range(4)
FLOOR, CEILING = 1e-140, 1e100
_REFITS, _LOG_ODDS_LIMIT = 20, 16.0
_SCRAMBLE = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x6A09E667F3BCC909], np.uint64)
TIE = 1e-9  # chances that lie closer together count as equal
_INTERRUPT_WORK = 1 << 20
_CHOOSE = np.array([[math.comb(size, mines) for mines in range(9)] for size in range(9)], np.float64)

# `low` and `high` are the two words of slots.
NODE = record(low=np.uint64, high=np.uint64, mines=np.int64, forward=np.float64, backward=np.float64)
EDGE = record(source=np.uint32, target=np.uint32, weight=np.float64)
TOTAL = record(forward=np.float64, backward=np.float64)  # one number of mines in the components so far
SUMMARY = record(
    nodes=np.int64,
    edges=np.int64,
    serial=np.int64,  # of node 0; it only grows, so old buckets need no clearing
    odds=np.float64,
    log_odds=np.float64,
    log_layouts=np.float64,
    mean_mines=np.float64,  # what the odds alone would place
    work=np.int64,  # done so far
    next_check=np.int64,  # the work at which to look for Ctrl-C
)
# How far a sweep had come when it met the clue on trial. Up to there, all the numbers that it may show are alike.
BOOKMARK = record(
    group=np.int64,  # INTERIOR until the first number has been tried
    layer=np.int64,
    nodes=np.int64,
    edges=np.int64,
    work=np.int64,
    total=np.float64,
    log_weight=np.float64,
)


class Graph(Struct):
    """The states that a sweep passes through, layer after layer, and the edges between them."""

    summary: Record
    bookmark: Record
    nodes: Array
    edges: Array
    buckets: Array  # a hash table from a state of the newest layer to its node
    totals: Array  # for each component in turn: a TOTAL for each number of mines


def _new_graph(budget: int) -> Graph:
    """Room for `budget` nodes, edges and totals."""
    size = min(budget, 2**31) + 1
    buckets = reserve(max(2 << size.bit_length(), 256), np.int64)  # a layer hashes into at least 256 places
    nodes, edges, totals = (reserve(size, dtype) for dtype in (NODE, EDGE, TOTAL))
    return Graph(new_record(SUMMARY), new_record(BOOKMARK), nodes, edges, buckets, totals)


class Counter(Struct):
    """A position with the memory to count it."""

    board: KnownBoard
    plan: Plan
    graph: Graph


def new_counter(shape: Shape, budget: int) -> Counter:
    board = new_board(*shape)
    try:
        return Counter(board, new_plan(len(board.squares)), _new_graph(budget))
    except (MemoryError, OSError):
        raise BudgetExceeded(f"there is not enough memory for a budget of {budget:,}") from None


@inline
def rounded(score: float) -> int:
    """The compiled twin of `board.rounded`."""
    return int(score * ROUNDING_SCALE + ROUNDING_OFFSET)


@inline
def spend(summary: Record, work: int) -> None:
    summary.work += work
    if summary.work > summary.next_check:
        summary.next_check = summary.work + _INTERRUPT_WORK
        check_interrupt()


@inline
def _product(first: float, second: float) -> float:
    return max(first * second, FLOOR) if first > 0 and second > 0 else 0.0


@inline
def _add_weight(
    graph: Graph, layer: int, end: int, bits: int, low: np.uint64, high: np.uint64, mines: int, weight: float
) -> int:
    """Add to the node of this state in the layer from node `layer` up to `end`, and return it. A new one is at `end`.

    The layer hashes into the first 2 ** `bits` buckets.
    """
    scrambled = low * _SCRAMBLE[0] + high * _SCRAMBLE[1] + np.uint64(mines) * _SCRAMBLE[2]
    serial, place = graph.summary.serial, wide(scrambled >> np.uint64(64 - bits))
    while graph.buckets[place] - serial >= layer:
        index = graph.buckets[place] - serial
        node = graph.nodes[index]
        if (node.low == low) & (node.high == high) & (node.mines == mines):
            node.forward += weight
            return index
        place = (place + 1) & ((1 << bits) - 1)
    node = graph.nodes[end]
    node.low, node.high, node.mines, node.forward, node.backward = low, high, mines, weight, 0.0
    graph.buckets[place] = serial + end
    return end


@inline
def _entering(board: KnownBoard, plan: Plan, group: Record) -> tuple[int, int, np.uint64, np.uint64]:
    """The fewest and most mines that a group's new clues allow it, and their needs in their slots."""
    fewest, most, low, high = 0, wide(group.size), np.uint64(0), np.uint64(0)
    for index in range(group.first_entrant, group.end_entrant):
        entrant = plan.entrants[index]
        need = wide(board.squares[entrant.clue].need)
        fewest, most = max(fewest, need - entrant.room), min(most, need)
        slot = np.uint64(need) << np.uint64(entrant.shift & 63)
        low, high = (low + slot, high) if entrant.shift < 64 else (low, high + slot)
    return fewest, most, low, high


@inline
def _fits(needs: np.uint64, unit: np.uint64, room: np.uint64) -> bool:
    """Whether all of a group's clues need from 0 to their room. A slot that goes negative borrows its top bit."""
    guards, slots = unit << np.uint64(SLOT_BITS - 1), unit * np.uint64((1 << SLOT_BITS) - 1)
    return (needs + guards) & ((room | guards) - (needs & slots)) & guards == guards


@inline
def _cross_group(board: KnownBoard, plan: Plan, graph: Graph, group: Record, layer: int, scale: float) -> float:
    """Add the layer after `group` to the one that starts at node `layer`. Returns its weight; -1 if out of room."""
    summary = graph.summary
    fewest, most, new_low, new_high = _entering(board, plan, group)
    unit_low, unit_high, room_low, room_high = group.unit[0], group.unit[1], group.room[0], group.room[1]
    end, bits, total = summary.nodes, 8, 0.0
    while 1 << bits < min(4 * (end - layer) * (most - fewest + 1), len(graph.buckets)):
        bits += 1
    for _ in range(fewest):
        scale *= summary.odds
    new_low, new_high = new_low - np.uint64(fewest) * unit_low, new_high - np.uint64(fewest) * unit_high
    nodes, edges, odds, left, choose = end, summary.edges, summary.odds, board.counts.mines, _CHOOSE[group.size]
    group.first_edge = edges
    for source in range(layer, end):
        if max(nodes, edges) + 10 > len(graph.edges):
            spend(summary, source - layer)
            return -1.0
        node, tilt = graph.nodes[source], scale
        placed, forward, low, high = node.mines, node.forward, node.low + new_low, node.high + new_high
        for mines in range(fewest, min(most, left - placed) + 1):
            if _fits(low, unit_low, room_low) and (unit_high == 0 or _fits(high, unit_high, room_high)):
                edge, share = graph.edges[edges], tilt * choose[mines]
                weight = max(forward * share, FLOOR)
                target = _add_weight(graph, end, nodes, bits, low, high, placed + mines, weight)
                edge.source, edge.target, edge.weight = source, target, share
                nodes, edges, total = nodes + (target == nodes), edges + 1, total + weight
            low, high, tilt = low - unit_low, high - unit_high, tilt * odds
    summary.nodes, summary.edges, group.end_edge = nodes, edges, edges
    spend(summary, end - layer)
    return total


@kernel
def sweep_forward(board: KnownBoard, plan: Plan, graph: Graph, component: Record) -> int:
    """Weigh a component's layouts by their number of mines."""
    summary = graph.summary
    summary.serial += len(graph.nodes)
    layer, total, scale = summary.nodes, 1.0, 1.0
    if layer >= len(graph.nodes):
        return TOO_HARD
    start = graph.nodes[layer]
    start.low, start.high, start.mines, start.forward, start.backward = 0, 0, 0, 1.0, 0.0
    summary.nodes += 1
    component.log_weight, component.has_risks = 0.0, False
    mark, first, work = graph.bookmark, wide(component.first_group), summary.work
    if component.varying != NO_ENTRANT and mark.group != INTERIOR:
        for node in graph.nodes[mark.layer : mark.nodes]:  # with this number, they may have no edges
            node.backward = 0.0
        first, layer, total, component.log_weight = mark.group, mark.layer, mark.total, mark.log_weight
        summary.nodes, summary.edges = mark.nodes, mark.edges
        spend(summary, mark.work)  # as if it were done again: a saving must not move the limits on work
    for index in range(first, component.end_group):
        if plan.groups[index].first_entrant <= component.varying < plan.groups[index].end_entrant:
            mark.group, mark.layer, mark.total, mark.log_weight = index, layer, total, component.log_weight
            mark.nodes, mark.edges, mark.work = summary.nodes, summary.edges, summary.work - work
        scale = 1.0
        if not 1e-10 < total < 1e10:
            scale = 1 / total
            component.log_weight += math.log(total)
        following = summary.nodes
        total = _cross_group(board, plan, graph, plan.groups[index], layer, scale)
        if total <= 0:
            return TOO_HARD if total else IMPOSSIBLE
        layer = following
    component.first_final, component.end_final = layer, summary.nodes
    component.scale = 1 / total
    component.log_weight += math.log(total)
    component.fewest, component.most = board.counts.mines, 0
    for index in range(layer, summary.nodes):
        mines = graph.nodes[index].mines
        component.fewest, component.most = min(component.fewest, mines), max(component.most, mines)
    return COUNTED


@inline
def first_node(graph: Graph, group: Record) -> int:
    """The start of the component, given its first group."""
    return graph.edges[group.first_edge].source


@inline
def _sweep_backward(plan: Plan, graph: Graph, component: Record) -> float:
    """Give each group its risk from the final nodes' backward weights. Returns the largest backward weight."""
    peak, groups = 0.0, plan.groups[component.first_group : component.end_group]
    for index in range(len(groups) - 1, -1, -1):
        group, last = groups[index], -1
        mined = free = backward = 0.0
        for place in range(group.first_edge, group.end_edge):  # those of one source are in a row
            edge = graph.edges[place]
            source, target = graph.nodes[edge.source], graph.nodes[edge.target]
            flow = max(edge.weight * target.backward, FLOOR) * (target.backward > 0)
            peak, mines = max(peak, target.backward), float(target.mines - source.mines)
            source.backward = backward = (backward if edge.source == last else 0.0) + flow
            mined += source.forward * flow * mines
            free += source.forward * flow * (float(group.size) - mines)
            last = wide(edge.source)
        group.risk, group.can_be_mine, group.can_be_safe = mined / (mined + free), mined > 0, free > 0
    spend(graph.summary, wide(groups[len(groups) - 1].end_edge) - wide(groups[0].first_edge))
    component.has_risks = True
    return peak


@inline
def _convolve(graph: Graph, component: Record, start: int, span: int) -> int:
    """Append the totals with this component to those without it. Returns their span, or -1 if out of room."""
    end, wider = start + span, span + component.most - component.fewest
    if end + wider > len(graph.totals):
        return -1
    for index in range(end, end + wider):
        graph.totals[index].forward = graph.totals[index].backward = 0.0
    for final in range(component.first_final, component.end_final):
        node = graph.nodes[final]
        weight, ahead = node.forward * component.scale, span + node.mines - component.fewest
        for index in range(start, end):
            graph.totals[index + ahead].forward += _product(graph.totals[index].forward, weight)
        graph.summary.mean_mines += weight * node.mines
    spend(graph.summary, span * (wide(component.end_final) - wide(component.first_final)))
    return wider


@inline
def _deconvolve(graph: Graph, component: Record, start: int, span: int) -> None:
    """Pass backward weights through `_convolve`: to the component's final nodes, and to the totals without it."""
    for final in range(component.first_final, component.end_final):
        node = graph.nodes[final]
        weight, ahead, backward = node.forward * component.scale, span + node.mines - component.fewest, 0.0
        for index in range(start, start + span):
            total, later = graph.totals[index], graph.totals[index + ahead].backward
            total.backward += _product(later, weight)
            backward += _product(later, total.forward)
        node.backward = _product(backward, component.scale)
    spend(graph.summary, span * (wide(component.end_final) - wide(component.first_final)))


@inline
def _log_factorial(plan: Plan, number: int) -> float:
    if number > 1 and not plan.log_factorials[number]:
        plan.log_factorials[number] = math.lgamma(number + 1)
    return plan.log_factorials[number]


@inline
def _weigh_interior(plan: Plan, graph: Graph, start: int, span: int, most: int) -> float:
    """Weight each total by the ways to put its other mines (`most` for the first) in the interior.

    Returns the weight of all layouts, by which it has divided.
    """
    summary, squares, totals = graph.summary, plan.extent.interior, graph.totals
    high, low = min(most, squares), max(most - span + 1, 0)
    if low > high:
        return 0.0
    origin = start + most  # the total that leaves `mines` to the interior is at origin - mines
    mode = min(max(int((squares + 1) * summary.odds / (1 + summary.odds)), low), high)
    totals[origin - mode].backward = 1.0
    for mines in range(mode, high):
        ratio = summary.odds * (squares - mines) / (mines + 1)
        totals[origin - mines - 1].backward = max(totals[origin - mines].backward * ratio, FLOOR)
    for mines in range(mode, low, -1):
        ratio = mines / (summary.odds * (squares - mines + 1))
        totals[origin - mines + 1].backward = max(totals[origin - mines].backward * ratio, FLOOR)
    weight = mined = free = 0.0
    for mines in range(low, high + 1):
        share = _product(totals[origin - mines].forward, totals[origin - mines].backward)
        weight, mined, free = weight + share, mined + share * mines, free + share * (squares - mines)
    if weight > 0:
        for mines in range(low, high + 1):
            totals[origin - mines].backward = _product(totals[origin - mines].backward, 1 / weight)
        interior = plan.groups[INTERIOR]
        interior.risk = mined / (mined + free) if squares else 1.0
        interior.can_be_mine, interior.can_be_safe = mined > 0, free > 0
        ways = _log_factorial(plan, squares) - _log_factorial(plan, mode) - _log_factorial(plan, squares - mode)
        summary.log_layouts += math.log(weight) + ways + mode * summary.log_odds
    return weight


@kernel
def weigh(board: KnownBoard, plan: Plan, graph: Graph) -> int:
    """Combine the active components under the mine total, and give every group its risk."""
    summary = graph.summary
    summary.log_layouts = -board.counts.mines * summary.log_odds
    summary.mean_mines = plan.extent.interior * summary.odds / (1 + summary.odds)
    graph.totals[0].forward, graph.totals[0].backward = 1.0, 0.0
    start, span, spare = 0, 1, board.counts.mines
    for index in range(plan.extent.components):
        component = plan.components[index]
        if component.active:
            start, span = start + span, _convolve(graph, component, start, span)
            if span < 0:
                return TOO_HARD
            spare -= component.fewest
            summary.log_layouts += component.log_weight
    weight = _weigh_interior(plan, graph, start, span, spare)
    if weight == 0:
        return IMPOSSIBLE
    peak = 1 / weight
    for index in range(plan.extent.components - 1, -1, -1):
        component = plan.components[index]
        if component.active:
            span -= component.most - component.fewest
            start -= span
            _deconvolve(graph, component, start, span)
            if not (component.has_risks and component.fewest == component.most):  # else the total cannot move them
                peak = max(peak, _sweep_backward(plan, graph, component))
    return COUNTED if peak < CEILING else IMPRECISE


@kernel
def _plan_frontier(board: KnownBoard, plan: Plan) -> int:
    extent = plan.extent
    extent.components, extent.groups, extent.entrants, extent.interior = 0, INTERIOR + 1, 0, board.counts.unknown
    before = extent.visit
    for square in range(len(plan.group_at)):
        plan.group_at[square] = INTERIOR
    for square, here in enumerate(board.squares):
        if here.state == OPEN and here.unknown | here.need and plan.marks[square].visit <= before:
            if here.unknown == 0:
                return IMPOSSIBLE
            if not add_component(board, plan, square):
                return TOO_HARD
    return COUNTED


@entry
def count(counter: Counter) -> int:
    """Find the risk of every unknown square: `group_of(plan, square).risk`."""
    board, plan, graph = counter.board, counter.plan, counter.graph
    counts, summary = board.counts, graph.summary
    spend(summary, len(board.squares))
    if not 0 <= counts.mines <= counts.unknown:
        return IMPOSSIBLE
    status = _plan_frontier(board, plan)
    if status != COUNTED:
        return status
    low, high = -_LOG_ODDS_LIMIT, _LOG_ODDS_LIMIT
    summary.odds = (counts.mines + 0.5) / (counts.unknown - counts.mines + 0.5)
    for _ in range(_REFITS):
        summary.nodes, summary.edges, summary.log_odds = 0, 0, math.log(summary.odds)
        for index in range(plan.extent.components):
            status = sweep_forward(board, plan, graph, plan.components[index])
            if status != COUNTED:
                return status
        status = weigh(board, plan, graph)
        if status != IMPRECISE:
            return status
        low, high = (summary.log_odds, high) if summary.mean_mines < counts.mines else (low, summary.log_odds)
        summary.odds = math.exp((low + high) / 2)
    return TOO_HARD


@inline
def group_of(plan: Plan, square: int) -> Record:
    return plan.groups[plan.group_at[square]]


@entry
def settle_certain(board: KnownBoard, plan: Plan) -> None:
    """After a count, settle every square that is the same in all layouts."""
    found = plan.extent.interior > 0 and not (plan.groups[INTERIOR].can_be_mine and plan.groups[INTERIOR].can_be_safe)
    for index in range(INTERIOR + 1, plan.extent.groups):
        found |= not (plan.groups[index].can_be_mine & plan.groups[index].can_be_safe)
    if found:
        for square in range(len(board.squares)):
            if board.squares[square].state == UNKNOWN:
                group = group_of(plan, square)
                if not (group.can_be_mine & group.can_be_safe):
                    settle(board, square, group.can_be_mine)
        board.counts.decisive = 0  # single clues can add nothing to an exact count


@entry
def risk_of(board: KnownBoard, plan: Plan, square: int) -> float:
    """After a count, the chance of a mine on a hidden square."""
    state = board.squares[square].state
    return group_of(plan, square).risk if state == UNKNOWN else 1.0 * (state == MINE)


@entry
def read_odds(board: KnownBoard, plan: Plan, risks: Array, safe: Array, mines: Array) -> None:
    """After `settle_certain`, fill in three arrays [row, col]."""
    for row in range(board.counts.height):
        for col in range(board.counts.width):
            square = square_at(board, row, col)
            state = board.squares[square].state
            safe[row, col], mines[row, col] = state == SAFE, state == MINE
            if state == UNKNOWN:  # uncertain, so never quite 0 or 1
                risks[row, col] = min(max(group_of(plan, square).risk, 1e-300), 1 - 2.0**-53)
            else:
                risks[row, col] = np.nan if state == OPEN else 1.0 if state == MINE else 0.0


@kernel
def _count_odds(counter: Counter, risks: Array, safe: Array, mines: Array) -> int:
    status = count(counter)
    if status == COUNTED:
        settle_certain(counter.board, counter.plan)
        read_odds(counter.board, counter.plan, risks, safe, mines)
    return status


@entry
def find_odds(counter: Counter, clues: Array, known: Array, total: int, risks: Array, safe: Array, mines: Array) -> int:
    """All the steps from a position, as `load` takes it, to `read_odds`. Returns the status of the count."""
    load(counter.board, clues, known, total)
    apply_single_clues(counter.board)
    return _count_odds(counter, risks, safe, mines)


@entry
def find_odds_again(counter: Counter, board: KnownBoard, risks: Array, safe: Array, mines: Array) -> int:
    """As `find_odds`, to the last bit, from a board on which a guess is due."""
    copy_board(board, counter.board)
    forget_counted_mines(counter.board)
    return _count_odds(counter, risks, safe, mines)
