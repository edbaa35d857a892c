"""Asking for a guess from an Analysis: a user's own function, or the safest cell."""

from __future__ import annotations

import numpy as np

from msolve.board import Cell, as_cell
from msolve.errors import BudgetExceeded, MsolveError, StrategyError
from msolve.inference.analysis import Analysis
from msolve.strategies.base import Strategy


def safest_cell(analysis: Analysis) -> Cell:
    """A certainly safe cell, or else the first of the least likely, rounded as `kernels.sweep.rounded` does."""
    scores = np.floor(analysis.probabilities * 2**30 + 0.382) - analysis.safe_mask + analysis.mine_mask
    return Cell(*divmod(int(np.nanargmin(scores)), analysis.position.width))


def ask(strategy: Strategy, analysis: Analysis, rng: np.random.Generator, game: int | None = None) -> Cell:
    """The hidden cell that an own heuristic picks. Its faults become a StrategyError that shows the position."""
    assert strategy.function

    def fault(what: str) -> StrategyError:
        position = analysis.position
        where = "" if game is None else f" in game {game}"
        return StrategyError(f"{strategy.name}{where} {what}\nThe position, with {position.mines} mines:\n{position}")

    try:
        answer = strategy.function(analysis, rng, **strategy.parameters)
    except BudgetExceeded:
        raise
    except (Exception, SystemExit) as error:
        raise fault(f"raised {type(error).__name__}: {error}") from error
    try:
        cell = as_cell(answer, analysis.position.shape)
    except MsolveError as error:
        raise fault(f"chose no cell of the board: {error}") from None
    if not analysis.position.hidden[cell]:
        raise fault(f"chose {tuple(cell)}, which is already revealed")
    return cell
