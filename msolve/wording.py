"""Numbers, lists and names as sentences and tables write them."""

import math
from collections.abc import Iterable, Sequence
from decimal import Decimal
from difflib import get_close_matches
from fractions import Fraction


def plural(number: int, noun: str) -> str:
    """Such as "1 mine" or "2,000 guesses"."""
    return f"{number:,} {noun}" + ("" if number == 1 else "es" if noun.endswith("s") else "s")


def about(log10: float) -> str:
    """A number by its logarithm, as no float may hold it: "about 5.6e+104"."""
    return f"about {Decimal(10) ** Decimal(log10):.1e}"


def listing(items: Sequence[str], conjunction: str = "and") -> str:
    """Such as "a, b and c"."""
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else items[0]


def did_you_mean(typed: str, names: Iterable[str]) -> str:
    """Such as " (did you mean best?)", or nothing if no name is close."""
    return "".join(f" (did you mean {name}?)" for name in get_close_matches(typed.lower(), list(names), n=1))


def percent(chance: float, certain: bool = False) -> str:
    """A chance to one decimal. It reads as 0% or 100% only if it is `certain`."""
    text = f"{chance:.0%}" if certain else f"{chance:.1%}"
    return {"0.0%": "<0.1%", "100.0%": ">99.9%"}.get(text, text)


def percent_range(low: float, high: float) -> str:
    """An interval of a win rate."""
    return f"{low:.2%} to {high:.2%}"


def bounds_range(low: Fraction, high: Fraction) -> str:
    """Bounds of a chance, rounded outwards so that they still hold."""
    return percent_range(math.floor(low * 10_000) / 10_000, math.ceil(high * 10_000) / 10_000)


def points_and_range(difference: float, low: float, high: float) -> str:
    """A difference of win rates in points, such as "+0.81 (+0.40 to +1.22)"."""
    return f"{100 * difference:+z.2f} ({100 * low:+z.2f} to {100 * high:+z.2f})"


def distinct(names: Iterable[str], numbered: str = "{} #{}") -> list[str]:
    """The names, with each repeat `numbered` from 2."""
    taken: dict[str, None] = {}
    for name in names:
        candidate, number = name, 1
        while candidate in taken:
            candidate = numbered.format(name, number := number + 1)
        taken[candidate] = None
    return list(taken)
