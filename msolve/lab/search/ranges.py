"""The parameters to fit: their checked ranges, where they start, and their place in the optimiser's unit cube."""

import inspect
import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from msolve.errors import MsolveError
from msolve.strategies import registry
from msolve.strategies.record import Strategy, StrategyLike

_DIGITS = 3  # of a range's width; the games cannot tell closer values apart


class Axis(NamedTuple):
    """A parameter's range, with both ends."""

    name: str
    low: float
    high: float
    is_whole: bool
    start: Any  # None if the strategy has no value for it

    def value(self, share: float) -> float:
        """The value at that share of the range. Each whole number has an equal part of it."""
        if self.is_whole:
            return int(min(self.low + math.floor(share * (self.high - self.low + 1)), self.high))
        digits = _DIGITS - math.ceil(math.log10(self.high - self.low))
        return float(np.clip(round(self.low + share * (self.high - self.low), digits), self.low, self.high)) + 0.0

    def share(self, value: Any) -> float:
        """The reverse, for the nearest value in range. What is no number lies in the middle."""
        if not isinstance(value, Real) or math.isnan(value):
            return 0.5
        share = (float(value) - self.low + 0.5 * self.is_whole) / (self.high - self.low + self.is_whole)
        return min(max(share, 0.0), 1.0)

    def __str__(self) -> str:
        return f"{self.low:.12g} to {self.high:.12g}" + ", whole" * self.is_whole


def checked_axes(spec: StrategyLike, ranges: Any) -> tuple[Strategy, list[Axis]]:
    """The strategy to start from, and its axes. If it cannot be called without them, it gets their middles."""
    if not isinstance(ranges, Mapping) or not ranges:
        raise MsolveError(f'ranges must name what to fit, such as {{"weight": (0.0, 0.3)}}, not {ranges!r:.60}')
    ends = {name: _checked_ends(name, pair) for name, pair in ranges.items()}
    lowest, _ = (registry.strategy(spec, **{name: pair[side] for name, pair in ends.items()}) for side in (0, 1))
    first, given = None, _defaults(lowest)
    with suppress(MsolveError):
        given |= (first := registry.strategy(spec)).parameters
    axes = []
    for name, (low, high) in ends.items():
        if not isinstance(start := given.get(name), Real | None):
            raise MsolveError(f"{name} is {start!r:.60}, and only numbers can be fitted")
        is_whole = isinstance(low, Integral) and isinstance(high, Integral) and not isinstance(start, float)
        axes.append(Axis(name, float(low), float(high), is_whole or registry.takes_whole_numbers(lowest, name), start))
    middles: dict[str, Any] = {axis.name: axis.value(0.5) for axis in axes if axis.name not in given}
    return first or registry.strategy(spec, **middles), axes


def strategy_at(strategy: Strategy, axes: Sequence[Axis], values: Sequence[Any]) -> Strategy:
    """The strategy with a value for each axis."""
    return registry.strategy(strategy, **{axis.name: value for axis, value in zip(axes, values, strict=True)})


def _checked_ends(name: Any, pair: Any) -> tuple[Any, Any]:
    if not isinstance(name, str) or name in ("spec", "deduction", "version"):
        raise MsolveError(f"{name!r} is no parameter that can be fitted")
    ends = list(pair) if isinstance(pair, tuple | list) or getattr(pair, "ndim", 0) == 1 else []
    if len(ends) != 2 or not all(isinstance(end, Real) and math.isfinite(end) for end in ends):
        raise MsolveError(f"the range of {name} must be two finite numbers (low, high), not {pair!r:.60}")
    if not ends[0] < ends[1]:
        raise MsolveError(f"the range of {name} must rise from low to high, unlike {pair!r}")
    return ends[0], ends[1]


def _defaults(strategy: Strategy) -> dict[str, Any]:
    with suppress(TypeError, ValueError):  # a built-in strategy has no function, and a compiled one no signature
        known = inspect.signature(strategy.function).parameters.values()  # type: ignore[arg-type]
        return {each.name: each.default for each in known if each.default is not each.empty}
    return {}
