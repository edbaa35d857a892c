"""Pictures of boards and results. Values reach them through their own `.plot()`; `Board` is the interactive one."""

from typing import Any

__all__ = ["Board"]


def __getattr__(name: str) -> Any:
    if name != "Board":
        raise AttributeError(f"module 'msolve.viz' has no attribute {name!r}")
    from msolve.viz.widget import Board  # on first use: it needs matplotlib and the `notebook` extra

    return Board
