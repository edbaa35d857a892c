"""How a game went, and what that is worth."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Literal, get_args

import numpy as np

from msolve.errors import MsolveError

Ending = Literal["halted", "limit", "killed"]
ENDINGS: tuple[Ending, ...] = get_args(Ending)

_ENDING_FACTORS = {"halted": 1.0, "limit": 0.75, "killed": 0.5}


@dataclass(frozen=True)
class Outcome:
    """A program `opened` that many of a field's `safe_cells`, in `steps` of the `limit` allowed.

    Its `ending` is "halted", "limit" or "killed".
    """

    ending: Ending
    steps: int
    opened: int
    safe_cells: int
    limit: int

    @property
    def cleared(self) -> bool:
        """Whether every safe tile is open, however the program ended."""
        return self.opened == self.safe_cells

    @property
    def score(self) -> float:
        """The standard score, from 0 to 2000."""
        return standard_score(self)


Scoring = Callable[[Outcome], float]


def standard_score(outcome: Outcome) -> float:
    """The score of an `outcome`, from 0 to 2000.

    It is 1000 x (share opened, + 1 if cleared) x (halted 1, limit 0.75, killed 0.5) x (1 - steps / (10 x limit)).
    """
    progress = outcome.opened / outcome.safe_cells + outcome.cleared
    return 1000 * progress * _ENDING_FACTORS[outcome.ending] * (1 - outcome.steps / (10 * outcome.limit))


def check_scoring(scoring: Scoring) -> None:
    if not callable(scoring):
        raise MsolveError(f"scoring must be a function from an Outcome to a number, not {scoring!r:.60}")


def apply_scoring(scoring: Scoring, outcome: Outcome) -> float:
    """What a user's function says, or an error that names the outcome."""
    try:
        score = scoring(outcome)
    except Exception as error:
        raise MsolveError(f"the scoring function raised {error!r} on {outcome!r}") from error
    if not isinstance(score, Real | np.bool_) or not abs(score) <= sys.float_info.max:
        raise MsolveError(f"the scoring function must give a finite number, not {score!r:.60} on {outcome!r}")
    return float(score)
