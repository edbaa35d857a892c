"""Exact Minesweeper probabilities, strong play, and a lab for win-rate experiments."""

from importlib import import_module
from typing import Any

from msolve.board import Cell, Minefield, Position, Rules
from msolve.errors import BudgetExceeded, FormatError, InconsistentPosition, MsolveError, StrategyError

__version__ = "0.1.0"

# Loaded on first use, so that `import msolve` stays free of Numba, pandas and matplotlib.
_HOMES = {
    "Analysis": "inference.analysis",
    "analyze": "inference.analysis",
    "Endgame": "inference.features",
    "Game": "game",
    "Replay": "game",
    "deal": "game",
    "Advice": "strategies.advice",
    "advise": "strategies.advice",
    "Strategy": "strategies.base",
    "strategy": "strategies.registry",
    "play": "strategies.playing",
    "Results": "lab.results",
    "simulate": "lab.simulation",
    "compare": "lab.comparing",
    "sweep": "lab.sweeps",
    "regret": "lab.regrets",
    "tune": "lab.tuning.tuner",
    "expected_wins": "lab.tuning.tuner",
    "labelled_positions": "lab.labels",
}
_SUBPACKAGES = ("brainfuck", "codingame", "lab", "viz")

__all__ = [
    "BudgetExceeded",
    "Cell",
    "FormatError",
    "InconsistentPosition",
    "Minefield",
    "MsolveError",
    "Position",
    "Rules",
    "StrategyError",
]
__all__ += list(_HOMES)


def __getattr__(name: str) -> Any:
    if name in _SUBPACKAGES:
        return import_module(f"msolve.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'msolve' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"msolve.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted([*__all__, *_SUBPACKAGES])
