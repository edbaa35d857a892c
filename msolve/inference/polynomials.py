"""Counts by number of mines, as lists of coefficients. Standard library only, as the CodinGame bot carries this module.

Independent counts multiply. Weights, one for each number of mines, go the other way: a factor is *summed out* of them,
which leaves the weights for the mines of the other factors.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import gcd, prod
from operator import add, mul

from msolve.inference.work import Tick, product_steps

Polynomial = Sequence[int]  # never changed in place, so that equal ones can be shared


def dot(left: Polynomial, right: Polynomial) -> int:
    return sum(map(mul, left, right))


def scaled(polynomial: Polynomial, factor: int) -> Polynomial:
    return polynomial if factor == 1 else [factor * value for value in polynomial]


def added(left: Polynomial, right: Polynomial, shift: int = 0) -> Polynomial:
    """The sum, with `shift` more mines on the right."""
    overlap = map(add, left[shift:], right)
    gap, rest = [0] * (shift - len(left)), left[shift + len(right) :] or right[max(len(left) - shift, 0) :]
    return [*left[:shift], *gap, *overlap, *rest]


def multiplied(left: Polynomial, right: Polynomial) -> Polynomial:
    short, long = (left, right) if len(left) < len(right) else (right, left)
    product = scaled(long, short[0])
    for shift in range(1, len(short)):
        product = added(product, scaled(long, short[shift]), shift)
    return product


def longest(polynomial: Polynomial) -> int:
    """The bits of the largest coefficient."""
    return max(polynomial).bit_length()


def _sum_out(factor: Polynomial, weights: Polynomial, tick: Tick) -> Polynomial:
    """The weights without one factor. Python loops over the shorter of the factor and the result."""
    size, left = len(factor), len(weights) - len(factor) + 1
    tick(1 + min(size, left) + product_steps(longest(factor), longest(weights), size * left))
    if size > left:
        return [dot(factor, weights[start : start + size]) for start in range(left)]
    summed = scaled(weights[:left], factor[0])
    for start in range(1, size):
        summed = list(map(add, summed, scaled(weights[start : start + left], factor[start])))
    return summed


def weights_of_each(factors: Sequence[Polynomial], weights: Polynomial, tick: Tick) -> Iterator[Polynomial]:
    """For each factor, the weights with all the others summed out. Halving shares that work among them."""
    if len(factors) == 1:
        yield weights
    elif factors:
        left, right = factors[: len(factors) // 2], factors[len(factors) // 2 :]
        for kept, others in (left, right), (right, left):
            summed = weights
            for other in others:
                summed = _sum_out(other, summed, tick)
            yield from weights_of_each(kept, summed, tick)


def sum_out_powers(powers: Counter[tuple[int, ...]], weights: Polynomial, tick: Tick) -> Polynomial:
    """Sum out each factor so many times. It is quick for binomial weights, whose neighbours differ by a small ratio.

    The products of two long integers are then needed only for the first sum, as those ratios give all the later ones.
    """
    product, ratios = _product_of_powers(powers, tick), []
    product_bits, weight_bits = longest(product), longest(weights)
    for before, after in pairwise(weights):
        tick(1 + (weight_bits >> 10))
        common = gcd(before, after) or 1
        ratios.append((after // common, before // common))
    tick(product_steps(product_bits, weight_bits, sum(map(bool, weights[: len(product)]))))
    terms = list(map(mul, product, weights))
    summed = [sum(terms)]
    for start in range(len(weights) - len(product)):
        tick(1 + product_steps(0, product_bits + weight_bits, 3 * len(terms)))
        for index, (above, below) in enumerate(ratios[start : start + len(terms)]):
            terms[index] = terms[index] * above // below if below else product[index] * weights[start + index + 1]
        summed.append(sum(terms))
    return summed


def _product_of_powers(powers: Counter[tuple[int, ...]], tick: Tick) -> Polynomial:
    """The product P of the powers f^m, a coefficient at a time, from P' = the sum of m f' P / f."""
    span = sum([(len(factor) - 1) * times for factor, times in powers.items()])
    product = [prod([factor[0] ** times for factor, times in powers.items()])]
    slopes = [[times * index * value for index, value in enumerate(factor)][1:] for factor, times in powers.items()]
    quotients = [[0] * len(slope) for slope in slopes]  # the latest coefficients of each P / f, last first
    size, widest = sum(map(len, powers)), max(map(longest, powers))
    for index in range(1, span + 1):
        tick(2 * len(powers) + product_steps(widest, product[-1].bit_length(), 3 * size))
        for factor, quotient in zip(powers, quotients, strict=True):
            quotient[:] = (product[-1] - dot(factor[1:], quotient)) // factor[0], *quotient[:-1]
        product.append(sum(map(dot, slopes, quotients)) // index)
    return product
