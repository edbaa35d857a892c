"""CodinGame's Minesweeper puzzle: a bot ready to submit, and a referee for any bot."""

from importlib import import_module
from typing import Any

# Loaded on first use, so that the bot starts without the lab and Numba.
_HOMES = {"export": "bundle", "referee": "refereeing", "RefereeResults": "results"}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
