"""The values that parameters may have, and every tunable number of `lookahead` and `best` with its meaning."""

from math import ceil
from numbers import Real
from typing import Any, NamedTuple

from msolve.errors import MsolveError


class Range(NamedTuple):
    """The values that a parameter may have. A switch has only its two ends."""

    low: float
    high: float
    is_switch: bool = False
    is_whole: bool = False

    def check(self, name: str, value: Any) -> float:
        if not isinstance(value, Real) or not self.low <= value <= self.high:  # type: ignore[operator]
            raise MsolveError(f"{name} must be a number from {self.low:g} to {self.high:g}, not {value!r}")
        if self.is_switch and value not in (self.low, self.high):
            raise MsolveError(f"{name} is a switch, so it must be {self.low:g} or {self.high:g}, not {value!r}")
        if self.is_whole and not float(value).is_integer():
            raise MsolveError(f"{name} must be a whole number, not {value!r}")
        return int(float(value)) if float(value).is_integer() else float(value)


class Letters(NamedTuple):
    """A parameter that is a word of some of these letters, each at most once."""

    allowed: str

    def check(self, name: str, value: Any) -> str:
        if not isinstance(value, str) or len(set(value.upper()) & set(self.allowed)) != len(value):
            raise MsolveError(f"{name} must be some of the letters {self.allowed}, each at most once, not {value!r}")
        return value.upper()


Ranges = dict[str, Range | Letters]


class Parameter(NamedTuple):
    lookahead: float
    best: float
    low: float
    high: float
    meaning: str

    @property
    def range(self) -> Range:
        return Range(self.low, self.high, self.meaning.startswith("switch"))


PARAMETERS = {
    "effort": Parameter(1, 1, 0.01, 100, "multiplies candidates, third_move, and the limits on layouts and work"),
    "skip_dead": Parameter(1, 1, 0, 1, "switch: pass over cells that can show only one clue"),
    "coin_flips": Parameter(1, 1, 0, 1, "switch: take unavoidable 50/50s at once, and weigh those that may form"),
    "least_flip": Parameter(0.01, 0.01, 0, 1, "a 50/50 with a smaller rough chance of forming is ignored"),
    "sealed": Parameter(1, 1, 0, 1, "switch: solve sealed-off regions on their own, first"),
    "endgame_layouts": Parameter(200, 3000, 0, 1_000_000, "search exactly when at most this many layouts remain"),
    "endgame_work": Parameter(2e5, 3e6, 0, 1e12, "steps after which a search gives way to the lookahead"),
    "candidates": Parameter(12, 32, 0, 128, "cells whose clues are tried; 0 opens the safest cell"),
    "lookahead_work": Parameter(5e7, 5e7, 0, 1e12, "steps after which the lookahead gives way to the safest cell"),
    "margin": Parameter(0.1, 0.2, 0, 1, "how far below the best safety a candidate may be, as a share of it"),
    "opening_promise": Parameter(0.1, 0.1, 0, 10, "shortlist: bonus for the chance of freeing all neighbours"),
    "interior_doubt": Parameter(0.005, 0.005, 0, 0.1, "shortlist: penalty for each neighbour in the interior"),
    "rare_clues": Parameter(0.01, 0.01, 0, 1, "a candidate's highest clues are skipped up to this share"),
    "learned": Parameter(1, 1, 0, 1, "switch: value positions by the fitted network, not by two-move safety"),
    "third_move": Parameter(0, 6, 0, 128, "how many of the best candidates may be tried a move further"),
    "third_margin": Parameter(0.02, 0.02, 0, 1, "how close to the best value they must be, as a share of it"),
    "second_weight": Parameter(0.2, 0.2, 0, 1, "two-move safety: share of the second-safest cell"),
    "progress_weight": Parameter(0.04, 0.04, 0, 1, "two-move safety: bonus for freeing a cell"),
    "narrow_layouts": Parameter(0, 50_000, 0, 1_000_000, "search narrowly when at most this many layouts remain"),
    "narrow_work": Parameter(2e7, 2e7, 0, 1e12, "steps after which it keeps the best candidate so far"),
    "narrow_rivals": Parameter(8, 8, 1, 128, "how many of the best candidates it compares"),
    "narrow_width": Parameter(2, 2, 1, 62, "how many of the safest guesses it tries at each later move"),
}
SCALED_BY_EFFORT = ("candidates", "third_move", *(name for name in PARAMETERS if name.endswith(("_layouts", "_work"))))
LOOKAHEAD = {name: parameter.lookahead for name, parameter in PARAMETERS.items()}
BEST = {name: parameter.best for name, parameter in PARAMETERS.items()}


def settings_of(parameters: dict[str, Any]) -> dict[str, float]:
    """The parameters as the kernels read them, with the effort applied."""
    given = {name: parameters[name] for name in PARAMETERS}
    return given | {key: min(ceil(given[key] * given["effort"]), PARAMETERS[key].high) for key in SCALED_BY_EFFORT}
