"""Draw layouts exactly uniformly, by walking the counter's search tree with its integer counts as weights."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from math import comb, prod
from operator import mul
from random import Random

from msolve.inference.counting import Node, unpack
from msolve.inference.weighting import Count, Part


def running_products(factors: Iterable[Sequence[int]]) -> list[list[int]]:
    """The products of the first 0, 1, 2, ... of the polynomials."""
    products = [[1]]
    for factor in factors:
        product = [0] * (len(products[-1]) + len(factor) - 1)
        for shift, coefficient in enumerate(factor):
            for index, value in enumerate(products[-1], shift):
                product[index] += coefficient * value
        products.append(product)
    return products


def sample_layouts(count: Count, number: int, rng: Random) -> Iterator[list[int]]:
    """Independent layouts, each as its list of mines."""
    factors = [part.tally.models for part in count.parts]
    products = running_products(factors)
    frontier_weights = list(map(mul, products[-1], count.weights))
    for _ in range(number):
        extra = _choose(frontier_weights, rng)
        mines = [cell for cell, mine in count.fixed.items() if mine] + rng.sample(count.interior, count.spare - extra)
        for part, share in zip(count.parts, _divide(extra, factors, products, rng), strict=True):
            mines += _sample_part(part, share, rng)
        yield mines


def _choose(weights: Iterable[int], rng: Random) -> int:
    """An index, with exactly its weight's share of the chance."""
    bounds = list(accumulate(weights))
    return bisect_right(bounds, rng.randrange(bounds[-1]))


def _coefficient(polynomial: Sequence[int], index: int) -> int:
    return polynomial[index] if 0 <= index < len(polynomial) else 0


def _divide(extra: int, factors: Sequence[Sequence[int]], products: list[list[int]], rng: Random) -> list[int]:
    """Share `extra` mines among independent parts, in proportion to the number of ways."""
    shares = []
    for factor, rest in zip(reversed(factors), reversed(products[:-1]), strict=True):
        shares.append(_choose((ways * _coefficient(rest, extra - share) for share, ways in enumerate(factor)), rng))
        extra -= shares[-1]
    return shares[::-1]


def _sample_part(part: Part, extra: int, rng: Random) -> list[int]:
    """One of the part's models with `extra` mines beyond its fewest."""
    root, bits = part.tally.root, part.tally.bits
    mines: list[int] = []
    stack: list[tuple[Node, int, int]] = [(root, next(iter(root.counts)), extra)]
    while stack:
        node, state, extra = stack.pop()
        options, weights = [], []
        for held, after in node.branches[state]:
            below = [(child, after & child.mask) for child in node.children]
            left = node.fewest[state] + extra - held - sum(child.fewest[key] for child, key in below)
            if left >= 0:
                packed = prod(child.counts[key] for child, key in below)
                options.append((held, below, left))
                weights.append(comb(node.size, held) * (packed >> bits * left & (1 << bits) - 1))
        held, below, left = options[_choose(weights, rng)]
        mines += rng.sample(part.groups[node.group], held)
        shares = [left] * len(below)
        if len(below) > 1:
            factors = [unpack(child.counts[key], bits) for child, key in below]
            shares = _divide(left, factors, running_products(factors), rng)
        stack += [(child, key, share) for (child, key), share in zip(below, shares, strict=True)]
    return mines
