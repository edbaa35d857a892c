"""Add up the models of a searched tree. Standard library only, as the CodinGame bot carries this module.

A pass up the tree gives each state its models: a sum over its branches of a product over its children. A pass down
gives each group's mines, summed over those models.
"""

from collections import defaultdict
from math import comb
from typing import Protocol

from msolve.inference.polynomials import Polynomial, added, dot, longest, multiplied, scaled, weights_of_each
from msolve.inference.search_tree import LARGE_COMPONENT, Node
from msolve.inference.work import Tick, product_steps

Models = tuple[int, Polynomial]  # the fewest mines, and how many models have that many, one more, and so on

_MOST_PACKED = 150_000  # cells times the bits of their count; past it, products of packed counts cost more than lists


class Tally(Protocol):
    """A formula's models. `models[i]` of them have `fewest + i` mines, and there are no `models` if nothing fits."""

    nodes: list[Node]  # children before parents
    fewest: int
    models: Polynomial

    @property
    def group_mines(self) -> list[list[int]]:
        """For each group, its mines summed over the models of each index."""

    def weighted_mines(self, weights: Polynomial, tick: Tick) -> list[int]:
        """For each group, its mines summed over all models, each with the weight of its index."""

    def below(self, node: Node, state: int) -> Models | None:
        """The models from a node down, or None at a dead end."""


def tally_tree(nodes: list[Node], by_mines: bool, tick: Tick) -> Tally:
    """Without `by_mines`, all models are counted at index 0."""
    if not by_mines:
        return PackedTally(nodes, 0, tick)
    sizes = [node.size for node in nodes]
    bits = cells = sum(sizes)
    if len(nodes) >= LARGE_COMPONENT:  # packing with no bits gives the plain total, a far tighter bound
        _, total = _pack_upwards(nodes, 0, tick)[nodes[-1]].get(0, (0, 0))
        bits = total.bit_length()
        if bits * cells > _MOST_PACKED:
            return ListTally(nodes, tick)
    return PackedTally(nodes, bits + max(sizes).bit_length(), tick)  # with room for the mines of a group


class PackedTally:
    """Each polynomial is one integer with `bits` to a coefficient, so that Python's own arithmetic convolves them."""

    def __init__(self, nodes: list[Node], bits: int, tick: Tick) -> None:
        self.nodes, self._bits = nodes, bits
        self._counts = _pack_upwards(nodes, bits, tick)
        self.fewest, self.models = self.below(nodes[-1], 0) or (0, [])
        self.group_mines = [_unpack(packed, bits) for packed in self._share_downwards(tick)] if self.models else []

    def below(self, node: Node, state: int) -> Models | None:
        found = self._counts[node].get(state)
        return found and (found[0], _unpack(found[1], self._bits))

    def weighted_mines(self, weights: Polynomial, tick: Tick) -> list[int]:
        tick(len(self.nodes) * (1 + product_steps(self._bits, longest(weights), len(weights))))
        return [dot(mines, weights) for mines in self.group_mines]

    def _share_downwards(self, tick: Tick) -> list[int]:
        """Each group's mines, packed. `outside` counts the ways to fill in all but a subtree."""
        counts, bits, group_mines = self._counts, self._bits, [0] * len(self.nodes)
        outsides = {self.nodes[-1]: {0: 1}}
        for node in reversed(self.nodes):
            children = []
            for child in node.children:
                outsides[child] = {}
                children.append((child.mask, counts[child], outsides[child]))
            for state, outside in outsides.pop(node).items():
                (fewest, count), branches, inside = counts[node][state], node.branches[state], 0
                cost = product_steps(outside.bit_length(), count.bit_length()) if (outside | count) >> 512 else 0
                tick((2 + cost) * (len(children) * len(branches) if len(children) > 1 else 1))
                for mines, after in branches:
                    term, low = comb(node.size, mines), mines
                    for mask, below, _ in children:
                        if not (found := below.get(after & mask)):
                            break
                        low += found[0]
                        term *= found[1]
                    else:
                        shift = bits * (low - fewest)
                        inside += mines * term << shift
                        for mask, below, beyond in children:
                            key = after & mask
                            beyond[key] = beyond.get(key, 0) + (outside * (term // below[key][1]) << shift)
                group_mines[node.group] += outside * inside
        return group_mines


def _pack_upwards(nodes: list[Node], bits: int, tick: Tick) -> dict[Node, dict[int, tuple[int, int]]]:
    """For each state that has models, the fewest mines from there down, and packed counts that start at those."""
    counts: dict[Node, dict[int, tuple[int, int]]] = {}
    for node in nodes:
        own = counts[node] = {}
        for state, branches in node.branches.items():
            total, fewest, steps = 0, 0, 2
            for mines, after in branches:
                term, low = comb(node.size, mines), mines
                for child in node.children:
                    if not (found := counts[child].get(after & child.mask)):
                        break
                    low += found[0]
                    term *= found[1]
                    if (length := term.bit_length()) > 1024:  # which also pays for the memory
                        steps += (length >> 10) + product_steps(length - found[1].bit_length(), found[1].bit_length())
                else:
                    if not total:
                        total, fewest = term, low
                    elif low >= fewest:
                        total += term << bits * (low - fewest)
                    else:
                        total, fewest = term + (total << bits * (fewest - low)), low
            tick(steps)
            if total:
                own[state] = fewest, total
    return counts


def _unpack(packed: int, bits: int) -> list[int]:
    """The coefficients of a packed polynomial, up to the last that is not zero."""
    if not packed >> bits or not bits:
        return [packed]
    mask = (1 << bits) - 1
    return [packed >> shift & mask for shift in range(0, packed.bit_length(), bits)]


class ListTally:
    """For a long component. The pass down waits for the weights, so a group takes dot products and no convolutions."""

    def __init__(self, nodes: list[Node], tick: Tick) -> None:
        self.nodes, self._tick = nodes, tick
        self._counts: dict[Node, dict[int, Models]] = {node: {} for node in nodes}
        for node in nodes:
            for state, branches in node.branches.items():
                tick(2)
                if terms := sorted(filter(None, [self._term(node, *branch) for branch in branches])):
                    fewest, total = terms[0]
                    for low, term in terms[1:]:
                        tick(_keeping_steps(term))
                        total = added(total, term, low - fewest)
                    self._counts[node][state] = fewest, total
        self.fewest, self.models = self._counts[nodes[-1]][0]

    def below(self, node: Node, state: int) -> Models | None:
        return self._counts[node].get(state)

    @property
    def group_mines(self) -> list[list[int]]:
        bits = (sum(self.models) * max(node.size for node in self.nodes)).bit_length()
        packing = [1 << bits * index for index in range(len(self.models))]
        return [_unpack(packed, bits) for packed in self.weighted_mines(packing, self._tick)]

    def weighted_mines(self, weights: Polynomial, tick: Tick) -> list[int]:
        group_mines = [0] * len(self.nodes)
        flows: defaultdict[Node, dict[int, Polynomial]] = defaultdict(dict)  # the weights of each state's models
        flows[self.nodes[-1]][0] = weights
        for node in reversed(self.nodes):
            for state, flow in flows.pop(node).items():
                for mines, after in node.branches[state]:
                    if not (found := self._factors(node, mines, after)):
                        continue
                    start, factors = found[0] - self._counts[node][state][0], found[1]
                    end = start + sum(map(len, factors)) - len(factors) + 1
                    share = through = scaled(flow[start:end], comb(node.size, mines))
                    tick(2 + _keeping_steps(through) // 4)  # less than for counts, as few flows are kept at a time
                    for child, share in zip(node.children, weights_of_each(factors, through, tick), strict=True):
                        inflow, below = flows[child], after & child.mask
                        inflow[below] = added(inflow[below], share) if below in inflow else share
                    if mines:
                        models = factors[-1] if factors else [1]
                        tick(product_steps(longest(share), longest(models), len(share)))
                        group_mines[node.group] += mines * dot(share, models)
        return group_mines

    def _factors(self, node: Node, mines: int, after: int) -> tuple[int, list[Polynomial]] | None:
        """The fewest mines of a branch, and the models of each child. None at a dead end."""
        factors = []
        for child in node.children:
            if not (found := self._counts[child].get(after & child.mask)):
                return None
            mines += found[0]
            factors.append(found[1])
        return mines, factors

    def _term(self, node: Node, mines: int, after: int) -> Models | None:
        """The models of a branch. Those of an only child are shared with it, unless the group multiplies them."""
        if not (found := self._factors(node, mines, after)):
            return None
        term: Polynomial = [comb(node.size, mines)]
        for factor in found[1]:
            if term != [1]:
                self._tick(len(term) + product_steps(longest(term), longest(factor), len(term) * len(factor)))
                factor = multiplied(term, factor)
                self._tick(_keeping_steps(factor))
            term = factor
        return found[0], term


def _keeping_steps(polynomial: Polynomial) -> int:
    """A step for every 160 bytes, by which the budget also limits the memory."""
    return 1 + len(polynomial) * (longest(polynomial) + 320) // 1200
