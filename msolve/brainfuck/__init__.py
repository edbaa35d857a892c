"""Brainfuck Minesweeper, a programming game by KaleidoscopeFive: the machine, tournaments and example programs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from msolve.brainfuck.examples import EXAMPLES, example
from msolve.brainfuck.fields import deal
from msolve.brainfuck.machine import Event, Run, run, trace
from msolve.brainfuck.scoring import Outcome, standard_score

if TYPE_CHECKING:
    from msolve.brainfuck.standings import Round, Tournament
    from msolve.brainfuck.tournaments import tournament

__all__ = [
    "EXAMPLES",
    "Event",
    "Outcome",
    "Round",
    "Run",
    "Tournament",
    "deal",
    "example",
    "run",
    "standard_score",
    "tournament",
    "trace",
]

# Loaded on first use, as they need pandas.
_HOMES = {"Round": "standings", "Tournament": "standings", "tournament": "tournaments"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
