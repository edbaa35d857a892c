"""The tree along which a component is counted. Standard library only, as the CodinGame bot carries this module.

Groups on different branches share no clue, so the groups of a clue lie on one path down. A *state* is an integer with a
field for each clue that is under way, which holds the mines that it still needs. A finished clue leaves its field to a
later one, so a state grows with the width of a component and not with its length.
"""

from heapq import heapify, heappop, heappush

from msolve.inference.frontier import Formula
from msolve.inference.work import Tick

Branch = tuple[int, int]  # mines put in a group, and the state that this leaves

LARGE_COMPONENT = 40  # groups; from here on, a careful order and a search for forced cells repay their cost
_MOST_LINKS = 256  # a group with more is a hub, whose fill would take long to work out after each of its neighbours


class Node:
    """A group's place in the search tree, with the states met there."""

    __slots__ = ("branches", "children", "group", "limits", "mask", "opening", "parent", "size", "unit")

    def __init__(self, group: int, size: int) -> None:
        self.group = group
        self.size = size
        self.parent = group  # the group of the node above; the root keeps its own
        self.children: list[Node] = []
        self.limits: list[tuple[int, int]] = []  # for each of its clues: where in a state, and the cells further down
        self.opening = 0  # what the clues that begin here add to a state
        self.unit = 0  # what one mine here takes from a state
        self.mask = 0  # the part of the parent's state that matters from here down
        self.branches: dict[int, list[Branch]] = {}


def plan_tree(formula: Formula, need_mask: int, tick: Tick) -> list[Node]:
    """The elimination tree of the graph of groups that share a clue, children before parents."""
    groups = len(formula.sizes)
    tick(10 * groups)
    nodes = list(map(Node, range(groups), formula.sizes))
    # Groups are numbered breadth first, so a small component is eliminated from its far end.
    order = nodes[::-1] if groups < LARGE_COMPONENT else [nodes[group] for group in _min_fill_order(formula, tick)]

    clues_of: list[list[int]] = [[] for _ in nodes]
    for clue, (_, members) in enumerate(formula.sums):
        for group in members:
            clues_of[group].append(clue)
    paths: list[list[Node]] = [[] for _ in formula.sums]  # each clue's nodes, from its lowest group to its highest
    for node in order:
        for clue in clues_of[node.group]:
            path = paths[clue]
            if not path:
                path.append(node)
            while (top := path[-1]) is not node:
                if top.parent == top.group:
                    top.parent = node.group
                path.append(nodes[top.parent])
    for node in order[:-1]:
        nodes[node.parent].children.append(node)

    for top in reversed(order):
        for clue in clues_of[top.group]:
            if paths[clue][-1] is top:
                _give_field(formula.sums[clue], paths[clue], need_mask)
                tick(len(paths[clue]) * (1024 + top.unit.bit_length()) >> 12)
    return order


def _give_field(clue: tuple[int, tuple[int, ...]], path: list[Node], need_mask: int) -> None:
    """Clues get their fields from the root down, so one that is free at the top of the path is free all along it."""
    (need, members), top = clue, path[-1]
    taken = top.mask | top.unit * need_mask
    unit = ~taken & taken + 1
    shift, field, room = unit.bit_length() - 1, unit * need_mask, 0
    top.opening += need * unit
    for node in path:
        if node is not top:
            node.mask |= field
        if node.group in members:
            node.limits.append((shift, room))
            node.unit |= unit
            room += node.size


def _min_fill_order(formula: Formula, tick: Tick) -> list[int]:
    """Remove, again and again, the group whose removal adds the fewest links between its neighbours."""
    linked: list[set[int]] = [set() for _ in formula.sizes]
    for _, groups in formula.sums:
        for group in groups:
            linked[group].update(groups)

    def fill(group: int) -> int:
        others = linked[group]
        if len(others) > _MOST_LINKS:
            return len(others) ** 2
        tick(2 + len(others) * (len(others) + 16) // 64)
        return sum([len(others - linked[other]) for other in others])

    fills = {group: fill(group) for group in range(len(linked))}
    heap = [(score, group) for group, score in fills.items()]
    heapify(heap)
    order = []
    while heap:
        score, group = heappop(heap)
        if fills.get(group) == score:
            del fills[group]
            order.append(group)
            others = linked[group]
            others.remove(group)
            tick(len(others) ** 2 // 64)
            for other in others:
                linked[other] |= others
                linked[other].remove(group)
            for other in others:
                fills[other] = fill(other)
                heappush(heap, (fills[other], other))
    return order
