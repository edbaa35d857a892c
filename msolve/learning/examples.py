"""Forks of self-play as the network sees them. A store keeps the forks, so it outlives any change of the features."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from msolve import kernels
from msolve.board import Position, as_cell
from msolve.errors import FormatError
from msolve.learning.self_play import RIVALS, Forks
from msolve.strategies.builtin.lookahead import LookaheadGuesser
from msolve.strategies.record import Strategy


class Examples(NamedTuple):
    """Positions, each with RIVALS guesses, each with a leaf for every clue that it could show."""

    features: NDArray[np.float16]  # [leaf, feature]
    weights: NDArray[np.float32]  # [leaf]: its chance times its two-move score, which the network scales
    leaves: NDArray[np.int64]  # [position, rival]: how many leaves it has
    wins: NDArray[np.float32]  # [position, rival]: its safety times the score of the game that followed


def joined(parts: list[Examples]) -> Examples:
    none = np.empty((0, len(kernels.FEATURES)), np.float16), np.empty(0, np.float32), np.empty((0, RIVALS), np.int64)
    return Examples(*map(np.concatenate, zip((*none, none[-1].astype(np.float32)), *parts, strict=True)))


def describe(forks: Forks, strategy: Strategy) -> Examples:
    positions, height, width = forks.clues.shape
    if not forks.squares.shape == forks.scores.shape == (positions, RIVALS) or not (abs(forks.scores) <= 1).all():
        raise FormatError(f"each fork must have {RIVALS} rivals, with scores up to 1")
    searcher = LookaheadGuesser(strategy, (height, width)).searcher
    rows = zip(forks.mines.tolist(), forks.clues, forks.squares, forks.scores, strict=True)
    described = (_describe(searcher, Position(clues, mines), *rivals) for mines, clues, *rivals in rows)
    return joined([example for example in described if example])


def _describe(searcher: kernels.Searcher, position: Position, squares: Any, scores: Any) -> Examples | None:
    """None if the lookahead would not choose this guess."""
    solver = kernels.Solver.of(position)
    rivals = [as_cell(kernels.cell_of(square, position.width), position.shape) for square in squares]
    if solver.has_safe_cell or not all(0 < solver.risk(cell) < 1 for cell in rivals):
        raise FormatError("a fork must be a position in which a guess is due, with rivals that are uncertain cells")
    if searcher.guess(solver).reason != "lookahead" or not (leaves := searcher.leaves(solver, rivals)):
        return None
    features, weights, sizes = leaves
    wins = (1 - np.array([searcher.risk(cell) for cell in rivals])) * scores
    return Examples(features.astype(np.float16), weights.astype(np.float32), sizes[None], wins[None].astype(np.float32))
