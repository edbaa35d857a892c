"""Everything msolve raises on bad input."""

from typing import Any


class MsolveError(ValueError):
    """Base of all msolve errors. The message names the cause."""


class FormatError(MsolveError):
    """Text, an array or a file cannot be read, or could be read in more than one way."""


class InconsistentPosition(MsolveError):
    """No layout of mines fits the position. If some of its clues clash, `clues` tells where they are.

    If the clues agree, the message names the totals that would fit.
    """

    clues: tuple[Any, ...] = ()


class BudgetExceeded(MsolveError):
    """An exact answer needs more work than the budget allows."""


class StrategyError(MsolveError):
    """A strategy raised, or chose a cell that cannot be opened. `finished` lists agents' Results or Grades so far."""

    def __init__(self, *args: object) -> None:
        super().__init__(*args)
        self.finished: list[Any] = []
