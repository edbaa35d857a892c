"""Perfect play where few layouts remain: list them all, and search the tree of guesses.

A layout is a bit mask over the region's squares. A node of the search is the set of layouts that fit what has been
seen, and its value is how many of them perfect play wins. A region is a sealed-off component, or all the rest: what
happens in one tells nothing about another, so their win chances multiply.

The CodinGame bot has a plain twin of this, codingame/endgame.py.
"""

import math

import numpy as np

from ..compiler.intrinsics import count_bits, lowest_bit
from ..compiler.jit import entry, inline, kernel, wide
from ..compiler.structs import Array, Record, Struct, new_record, record, reserve
from ..counting.knowledge import SAFE, UNKNOWN, KnownBoard, first_of
from ..counting.plan import INTERIOR, Plan
from ..counting.sweep import Counter, Graph, first_node, spend

MOST_ENDGAME_CELLS = BITS = 62  # of one region
MOST_ENDGAME_LAYOUTS = 1_000_000  # that a user may ask for
REST = -1  # the region of all that is not sealed off
ANY = -1  # in place of a forced first move

PLACE = record(square=np.int64, around=np.int64)  # a bit of the layouts, and the bits of its neighbours
STAGE = record(group=np.int64, bit=np.int64, starts_component=np.bool_)  # a group, and its first place
MEMO = record(serial=np.int64, mined=np.int64, layout=np.int64, wins=np.int32, exact=np.bool_)  # a node's value
STATUS = record(
    places=np.int64,
    stages=np.int64,
    interior=np.int64,
    layouts=np.int64,
    log_layouts=np.float64,  # known even if they are too many to list
    serial=np.int64,  # numbers the searches, so that none sees another's memos
    work=np.int64,  # left; negative once the search has given up
    width=np.int64,  # how many guesses a node tries, the safest first
    best=np.int64,  # the place chosen by the node that returned last
)


class EndgameTree(Struct):
    """A region's layouts, and the room to search them."""

    status: Record
    places: Array  # by bit: a PLACE
    stages: Array  # the region's groups in the order of the sweep
    layouts: Array  # a stack: each node's set, followed by that of the child being searched
    memos: Array  # a hash table of MEMO
    tags: Array  # a byte of each memo's key. These fit the processor's cache, and spare most looks at a memo
    risks: Array  # by depth and place: 64 times the layouts that mine it, plus the place; so the least is the safest

    def squares(self) -> list[int]:
        """For Python: the listed region's squares, by bit."""
        return self.places["square"][: self.status["places"]].tolist()


def new_endgame(layouts: int, narrow_layouts: int = 0) -> EndgameTree:
    memos = min(16 << max(layouts, narrow_layouts // 16).bit_length(), 1 << 22)
    return EndgameTree(
        new_record(STATUS),
        np.zeros(BITS, PLACE),
        np.zeros(BITS, STAGE),
        reserve((BITS + 2) * max(layouts, narrow_layouts, 2), np.int64),
        reserve(memos, MEMO),
        reserve(memos, np.uint8),
        np.zeros((BITS + 2, BITS), np.int32),
    )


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
                state, other = board.squares[square + step].state, plan.marks[square + step].group
                if state == SAFE or (state == UNKNOWN and not component.first_group <= other < component.end_group):
                    return False
    return True


@inline
def _add_place(endgame: EndgameTree, square: int) -> None:
    if endgame.status.places < BITS:
        endgame.places[endgame.status.places].square = square
    endgame.status.places += 1


@inline
def _add_stages(board: KnownBoard, plan: Plan, endgame: EndgameTree, component: Record) -> None:
    status = endgame.status
    for index in range(component.first_group, component.end_group):
        if status.places < BITS:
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
        return 1 << BITS
    carried = subset + (subset & -subset)
    return carried | ((subset ^ carried) >> 2 >> lowest_bit(subset))


@kernel
def _list_layouts(counter: Counter, endgame: EndgameTree, index: int, node: int, layout: int, mines: int) -> int:
    """Complete `layout` in every way, following the sweep's live edges from stage `index`. Returns the work left."""
    plan, graph, status = counter.plan, counter.graph, endgame.status
    status.work -= 1
    if index == status.stages:
        subset = (1 << min(mines, BITS)) - 1 if mines <= status.interior else 1 << BITS
        while subset < 1 << status.interior and status.work >= 0:
            endgame.layouts[status.layouts] = layout | subset
            status.layouts += 1
            if status.layouts * (BITS + 2) > len(endgame.layouts):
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
            if board.squares[square].state == UNKNOWN and plan.marks[square].group == INTERIOR:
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
    if status.places > BITS or size > math.log(limit + 0.5):
        return False
    for place in endgame.places[: status.places]:
        place.around = bits_around(board, endgame, place.square)
    zero = wide(0)
    return _list_layouts(counter, endgame, zero, zero, zero, mines) >= 0


@inline
def _varies(layouts: Array, around: int) -> bool:
    first = count_bits(layouts[0] & around)
    for layout in layouts:  # noqa: SIM110 (no generators in kernels)
        if count_bits(layout & around) != first:
            return True
    return False


@kernel
def can_tell_apart(board: KnownBoard, endgame: EndgameTree) -> bool:
    """Whether any unknown square outside the listed region would show different clues for its layouts."""
    places, layouts = endgame.places[: endgame.status.places], endgame.layouts[: endgame.status.layouts]
    for place in places:
        for step in board.steps:
            outside = board.squares[place.square + step].state == UNKNOWN
            for other in places:
                outside &= other.square != place.square + step
            if outside and _varies(layouts, bits_around(board, endgame, place.square + step)):
                return True
    return False


@inline
def _clues_shown(layouts: Array, bit: int, around: int) -> int:
    """The set of the clues that a place shows in the layouts where it is safe."""
    clues = 0
    for index in range(len(layouts)):
        clues |= (~layouts[index] >> bit & 1) << count_bits(layouts[index] & around)
    return clues


@inline
def _stack_those_showing(endgame: EndgameTree, layouts: Array, top: int, bit: int, around: int, clue: int) -> int:
    """Stack on `top` the layouts in which a place shows this clue. Returns how many they are."""
    end = top
    for index in range(len(layouts)):
        endgame.layouts[np.uint64(end)] = layout = layouts[index]  # kept only if the stack grows: no branch to miss
        end += (count_bits(layout & around) == clue) & (layout >> bit & 1 == 0)
    return end - top


@inline
def _count_risks(layouts: Array, among: int, risks: Array) -> None:
    """Fill in `risks` for the places `among` the bits."""
    while among:
        bit, mined = lowest_bit(among), 0
        for index in range(len(layouts)):
            mined += layouts[index] >> bit & 1
        risks[np.uint64(bit)] = mined << 6 | bit
        among &= among - 1


@inline
def _safest(among: int, risks: Array) -> int:
    least = 1 << 31
    while among:
        least = min(least, risks[np.uint64(lowest_bit(among))])
        among &= among - 1
    return least & 63


@kernel
def _wins(
    endgame: EndgameTree, summary: Record, start: int, size: int, depth: int, seen: int, bar: int, only: int
) -> int:
    """How many of the `size` layouts at `start` perfect play wins. A result up to `bar` is only an upper bound.

    They are the top of the stack. `seen` are the places whose clue is known, and `only` a forced first move.
    """
    status, layouts = endgame.status, endgame.layouts[start : start + size]
    mined, always, top = 0, -1, start + size
    for layout in layouts:
        mined, always = mined | layout, always & layout
    unseen, uncertain = ((1 << status.places) - 1) & ~mined & ~seen, mined & ~always
    while unseen and only == ANY:  # a safe square that tells something is a free move
        bit = lowest_bit(unseen)
        unseen, seen = unseen & (unseen - 1), seen | 1 << bit
        if endgame.places[np.uint64(bit)].around & uncertain and _varies(layouts, endgame.places[bit].around):
            only = bit
    # Once all safe squares are seen, they and any one layout identify the set.
    key = (mined * 0x2545F4914F6CDD1D ^ layouts[0]) * 0x1B873593CC9E2D51
    slot, tag = np.uint64((key >> 36) & (len(endgame.memos) - 1)), np.uint8((key >> 28) + status.serial)
    memo = endgame.memos[slot]
    known = only == ANY and endgame.tags[slot] == tag and memo.serial == status.serial
    if known and memo.mined == mined and memo.layout == layouts[0] and (memo.exact or memo.wins <= bar):
        return wide(memo.wins)
    moves, risks = uncertain if only == ANY else 1 << only, endgame.risks[depth]
    _count_risks(layouts, moves, risks)
    spend(summary, size)
    best, choice = wide(only == ANY), _safest(moves, risks) if moves else 0  # any guess wins one layout
    tries = status.width
    while moves and tries and status.work >= 0:
        bit = _safest(moves, risks)
        moves ^= 1 << bit
        bound, goal = size - (risks[bit] >> 6), max(best, bar)
        if bound <= goal:
            best = max(best, bound)
            break
        around = endgame.places[np.uint64(bit)].around
        clues = _clues_shown(layouts, bit, around)
        status.work -= size
        if clues & (clues - 1) == 0 and only == ANY:
            continue  # a dead square: opening it can wait, as it tells nothing
        tries -= 1
        while clues and bound > goal:
            shown = _stack_those_showing(endgame, layouts, top, bit, around, lowest_bit(clues))
            if shown > 1:
                needed = goal - bound + shown
                won = _wins(endgame, summary, top, shown, depth + 1, seen | 1 << bit, needed, wide(ANY))
                bound -= shown - won
            clues &= clues - 1
        if bound > best:
            best, choice = bound, bit
    if only == ANY:
        memo.serial, memo.mined, memo.layout, memo.wins, memo.exact = status.serial, mined, layouts[0], best, best > bar
        endgame.tags[slot] = tag
    status.best = choice
    return best


@kernel
def wins_above(endgame: EndgameTree, summary: Record, only: int, bar: int, width: int) -> int:
    """As `perfect_wins`, but trying `width` guesses at a time. A result up to `bar` is only an upper bound."""
    endgame.status.width, zero = width, wide(0)
    wins = _wins(endgame, summary, zero, endgame.status.layouts, zero, zero, bar, only)
    return wins if endgame.status.work >= 0 else -1


@entry
def perfect_wins(endgame: EndgameTree, summary: Record, only: int) -> int:
    """The listed layouts that perfect play wins, after a first move at place `only` or ANY; -1 if the work ran out."""
    return wins_above(endgame, summary, only, -1, BITS)
