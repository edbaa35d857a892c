"""Work, in steps of about a microsecond. Standard library only, as the CodinGame bot carries this module."""

from collections.abc import Callable

Tick = Callable[[int], object]  # told of steps of work; it raises to stop them


def product_steps(left_bits: int, right_bits: int, products: int = 1) -> int:
    """The work of multiplying integers of these lengths, so many times."""
    short, long = (left_bits, right_bits) if left_bits < right_bits else (right_bits, left_bits)
    if short > 2048:  # Karatsuba
        short = int(2048 * (short / 2048) ** 0.6)
    return products * (long * (short + 128) + (1 << 17)) >> 21
