"""Count a component's models by number of mines. Standard library only, as the CodinGame bot carries this module.

The search decides how many mines each group holds, along a tree in which groups on different branches share no clue
(AND/OR search). What remains to be counted below a group depends only on what its clues still need, so each such state
is expanded once. An oracle refutes branches before they are entered.

Counts by number of mines are polynomials, each packed into one integer with `bits` to a coefficient, so that Python's
own arithmetic adds and convolves them.
"""

from collections.abc import Callable
from heapq import heapify, heappop, heappush
from math import comb
from typing import NamedTuple

from msolve.errors import BudgetExceeded
from msolve.inference.frontier import Formula

Tick = Callable[[int], object]  # told of work in steps of about a microsecond; it raises to stop the count
Branch = tuple[int, int]  # mines put in a group, and the state that this leaves

LARGE_COMPONENT = 40  # groups; from here on, a careful order and a search for forced cells repay their cost


def spending(budget: int) -> Tick:
    """A tick that raises BudgetExceeded past `budget` steps. Unlike seconds, they give a position one answer."""
    left = budget

    def tick(steps: int) -> None:
        nonlocal left
        left -= steps
        if left < 0:
            raise BudgetExceeded(f"an exact answer needs more than the budget of {budget:,} steps; raise the budget")

    return tick


class Oracle:
    """Answers questions about one formula. This one adds nothing to plain propagation, clue by clue.

    A subclass that knows more saves work and never changes a count. It must refute all dead ends or none.
    """

    def __init__(self, formula: Formula, tick: Tick) -> None:
        self.formula = formula
        self.tick = tick

    def forced(self) -> dict[int, bool]:
        """Some groups that are all mines (True) or all safe (False) in every model."""
        return {}

    def assume(self, assumptions: list[int], group: int, mines: int) -> list[int]:
        """The assumptions, and also that `group` holds `mines`."""
        return assumptions

    def allows(self, assumptions: list[int]) -> bool:
        """False only if no model agrees with the assumptions."""
        return True

    def close(self) -> None:
        """Free whatever the answers took."""


class Node:
    """A group's place in the search tree, with the states met there."""

    __slots__ = ("branches", "children", "counts", "fewest", "group", "limits", "mask", "size", "unit")

    def __init__(self, group: int, size: int, children: list["Node"]) -> None:
        self.group = group
        self.size = size
        self.children = children
        self.limits: list[tuple[int, int]] = []  # for each of its clues: where in a state, and the cells further down
        self.unit = 0  # what one mine here takes from a state
        self.mask = 0  # the part of a state that matters from here down
        self.branches: dict[int, list[Branch]] = {}
        self.fewest: dict[int, int] = {}  # for each state that has models, the fewest mines from here down
        self.counts: dict[int, int] = {}  # for the same states, packed counts that start at those fewest mines


class Tally(NamedTuple):
    """A formula's models. Index i of each list is for the models with `fewest + i` mines."""

    fewest: int
    models: list[int]  # empty if there is no model
    group_mines: list[list[int]]  # for each group, its mines summed over those models
    root: Node
    bits: int


def tally_models(oracle: Oracle) -> Tally:
    """Count the models of the oracle's formula."""
    formula, tick = oracle.formula, oracle.tick
    widest = max(8, *formula.sizes, *(need for need, _ in formula.sums))
    need_bits = widest.bit_length()  # a state holds what each clue still needs in this many bits
    nodes = _plan(formula, need_bits, tick)
    root = nodes[-1]
    start = sum([need << need_bits * clue for clue, (need, _) in enumerate(formula.sums)])
    _search(root, start, (1 << need_bits) - 1, oracle)

    bits = sum(formula.sizes) + need_bits  # room for a group's mines in every assignment
    if len(nodes) >= LARGE_COMPONENT:  # packing with no bits gives the plain total, a far tighter bound
        _count_upwards(nodes, 0, tick)
        bits = root.counts.get(start, 0).bit_length() + need_bits
    _count_upwards(nodes, bits, tick)
    if start not in root.counts:
        return Tally(0, [], [], root, bits)
    group_mines = [unpack(packed, bits) for packed in _share_downwards(nodes, start, bits, tick)]
    return Tally(root.fewest[start], unpack(root.counts[start], bits), group_mines, root, bits)


def unpack(packed: int, bits: int) -> list[int]:
    """The coefficients of a packed polynomial, up to the last that is not zero."""
    mask = (1 << bits) - 1
    return [packed >> shift & mask for shift in range(0, packed.bit_length(), bits)]


def product_steps(left_bits: int, right_bits: int) -> int:
    """The work of multiplying integers of these lengths, and of keeping the result."""
    short, long = (left_bits, right_bits) if left_bits < right_bits else (right_bits, left_bits)
    if short > 2048:  # Karatsuba
        short = int(2048 * (short / 2048) ** 0.6)
    return long * (short + 2048) >> 21


def _plan(formula: Formula, need_bits: int, tick: Tick) -> list[Node]:
    """The search tree, children before parents: the elimination tree of the graph of groups that share a clue."""
    linked: list[set[int]] = [set() for _ in formula.sizes]
    clues_of: list[list[int]] = [[] for _ in formula.sizes]
    for clue, (_, groups) in enumerate(formula.sums):
        for group in groups:
            linked[group].update(groups)
            clues_of[group].append(clue)
    tick(len(linked) * (10 + len(formula.sums) // 50))
    order = _eliminate(linked, tick) if len(linked) >= LARGE_COMPONENT else _eliminate_in_turn(linked)

    rank = {group: index for index, group in enumerate(order)}
    children: list[list[Node]] = [[] for _ in order]
    room = [0] * len(formula.sums)
    nodes = []
    for group in order:
        node = Node(group, formula.sizes[group], children[group])
        for clue in clues_of[group]:
            node.limits.append((need_bits * clue, room[clue]))
            node.unit |= 1 << need_bits * clue
            room[clue] += node.size
        node.mask = (node.unit << need_bits) - node.unit
        for child in node.children:
            node.mask |= child.mask
        if linked[group]:
            children[min(linked[group], key=rank.__getitem__)].append(node)
        nodes.append(node)
    return nodes


def _remove(linked: list[set[int]], group: int) -> None:
    """Take a group out of the graph and join up its neighbours, which stay listed under it."""
    others = linked[group]
    others.remove(group)
    for other in others:
        linked[other] |= others
        linked[other].remove(group)


def _eliminate_in_turn(linked: list[set[int]]) -> list[int]:
    """Remove the groups from the far end of the breadth-first order in which they are numbered."""
    order = list(range(len(linked) - 1, -1, -1))
    for group in order:
        _remove(linked, group)
    return order


def _eliminate(linked: list[set[int]], tick: Tick) -> list[int]:
    """Remove, again and again, the group whose removal adds the fewest links (min-fill)."""

    def fill(group: int) -> int:
        others = linked[group]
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
            _remove(linked, group)
            for other in linked[group]:
                fills[other] = fill(other)
                heappush(heap, (fills[other], other))
    return order


def _search(root: Node, start: int, need_mask: int, oracle: Oracle) -> None:
    """Fill in the branches of every state that can be reached."""
    steps = 4 + start.bit_length() // 256
    root.branches[start] = []
    stack: list[tuple[Node, int, list[int]]] = [(root, start, [])]
    while stack:
        node, state, assumptions = stack.pop()
        least, most = 0, node.size
        for shift, room in node.limits:
            need = state >> shift & need_mask
            if need < most:
                most = need
            if need - room > least:
                least = need - room
        oracle.tick(steps * (1 + most - least) if most > least else steps)
        branches = node.branches[state]
        for mines in range(least, most + 1):
            after = state - mines * node.unit
            unseen = [child for child in node.children if after & child.mask not in child.branches]
            if unseen:
                extended = oracle.assume(assumptions, node.group, mines)
                last_hope = mines == most and not branches  # this state was allowed, so some branch must be
                if not last_hope and not oracle.allows(extended):
                    continue
                for child in unseen:
                    child.branches[after & child.mask] = []
                    stack.append((child, after & child.mask, extended))
            branches.append((mines, after))


def _count_upwards(nodes: list[Node], bits: int, tick: Tick) -> None:
    """Give each state its counts: a sum over its branches of a product over its children."""
    for node in nodes:
        for state, branches in node.branches.items():
            total, fewest, steps = 0, 0, 2
            for mines, after in branches:
                term, low = comb(node.size, mines), mines
                for child in node.children:
                    below = after & child.mask
                    if below not in child.counts:
                        break
                    if bits > 64:
                        steps += product_steps(term.bit_length(), child.counts[below].bit_length())
                    term *= child.counts[below]
                    low += child.fewest[below]
                else:
                    if not total:
                        total, fewest = term, low
                    elif low >= fewest:
                        total += term << bits * (low - fewest)
                    else:
                        total, fewest = term + (total << bits * (fewest - low)), low
            tick(steps)
            if total:
                node.counts[state], node.fewest[state] = total, fewest


def _share_downwards(nodes: list[Node], start: int, bits: int, tick: Tick) -> list[int]:
    """Each group's mines summed over all models, packed. `outside` counts the ways to fill in all but a subtree."""
    group_mines = [0] * len(nodes)
    outsides = {nodes[-1]: {start: 1}}
    for node in reversed(nodes):
        for child in node.children:
            outsides[child] = {}
        for state, outside in outsides.pop(node).items():
            inside = 0
            cost = product_steps(outside.bit_length(), node.counts[state].bit_length()) if bits > 64 else 0
            tick((2 + cost) * (1 if len(node.children) < 2 else len(node.children) * len(node.branches[state])))
            for mines, after in node.branches[state]:
                term, low = comb(node.size, mines), mines
                for child in node.children:
                    below = after & child.mask
                    if below not in child.counts:
                        break
                    low += child.fewest[below]
                else:
                    shift = bits * (low - node.fewest[state])
                    for child in node.children:
                        ways = term
                        for sibling in node.children:
                            if sibling is not child:
                                ways *= sibling.counts[after & sibling.mask]
                        below = after & child.mask
                        outsides[child][below] = outsides[child].get(below, 0) + (outside * ways << shift)
                    if mines:
                        inside += mines * (ways * child.counts[below] if node.children else term) << shift
            group_mines[node.group] += outside * inside
    return group_mines
