"""Draw layouts exactly uniformly, by walking the counter's search tree with its integer counts as weights."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from math import comb
from operator import mul
from random import Random

from msolve.inference.polynomials import Polynomial, multiplied
from msolve.inference.weighting import Count, Part


def running_products(factors: Iterable[Polynomial]) -> list[Polynomial]:
    """The products of the first 0, 1, 2, ... of the polynomials."""
    one: Polynomial = [1]
    return list(accumulate(factors, multiplied, initial=one))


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


def _coefficient(polynomial: Polynomial, index: int) -> int:
    return polynomial[index] if 0 <= index < len(polynomial) else 0


def _divide(extra: int, factors: Sequence[Polynomial], products: list[Polynomial], rng: Random) -> list[int]:
    """Share `extra` mines among independent parts, in proportion to the number of ways."""
    shares = []
    for factor, rest in zip(reversed(factors), reversed(products[:-1]), strict=True):
        shares.append(_choose((ways * _coefficient(rest, extra - share) for share, ways in enumerate(factor)), rng))
        extra -= shares[-1]
    return shares[::-1]


def _sample_part(part: Part, extra: int, rng: Random) -> list[int]:
    """One of the part's models with `extra` mines beyond its fewest."""
    tally, mines = part.tally, list[int]()
    stack = [(tally.nodes[-1], 0, tally.fewest + extra)]  # a node, its state, and the mines from there down
    while stack:
        node, state, wanted = stack.pop()
        options, weights = [], []
        for held, after in node.branches[state]:
            below = [found for child in node.children if (found := tally.below(child, after & child.mask))]
            if len(below) == len(node.children):
                left = wanted - held - sum(fewest for fewest, _ in below)
                products = running_products(models for _, models in below)
                options.append((held, after, below, left, products))
                weights.append(comb(node.size, held) * _coefficient(products[-1], left))
        held, after, below, left, products = options[_choose(weights, rng)]
        mines += rng.sample(part.groups[node.group], held)
        shares = [left] * len(below)
        if len(below) > 1:
            shares = _divide(left, [models for _, models in below], products, rng)
        for child, (fewest, _), share in zip(node.children, below, shares, strict=True):
            stack.append((child, after & child.mask, fewest + share))
    return mines
