"""Forks of self-play as the network sees them. A store keeps the forks, so it outlives any change of the features."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from msolve.board import Position
from msolve.errors import FormatError
from msolve.kernels import guessing, lookahead, solver
from msolve.kernels.features import FEATURES
from msolve.kernels.knowledge import UNKNOWN
from msolve.kernels.sweep import PLAY_BUDGET
from msolve.lab.tuning.self_play import RIVALS, Forks
from msolve.strategies.base import Strategy
from msolve.strategies.guesser import Guesser


class Examples(NamedTuple):
    """Positions, each with RIVALS guesses, each with a leaf for every clue that it could show."""

    features: NDArray[np.float16]  # [leaf, feature]
    weights: NDArray[np.float32]  # [leaf]: its chance times its two-move score, which the network scales
    leaves: NDArray[np.int64]  # [position, rival]: how many leaves it has
    wins: NDArray[np.float32]  # [position, rival]: its safety times the score of the game that followed


def joined(parts: list[Examples]) -> Examples:
    none = np.empty((0, len(FEATURES)), np.float16), np.empty(0, np.float32), np.empty((0, RIVALS), np.int64)
    return Examples(*map(np.concatenate, zip((*none, none[-1].astype(np.float32)), *parts, strict=True)))


def describe(forks: Forks, strategy: Strategy) -> Examples:
    positions, height, width = forks.clues.shape
    if not forks.squares.shape == forks.scores.shape == (positions, RIVALS) or not (abs(forks.scores) <= 1).all():
        raise FormatError(f"each fork must have {RIVALS} rivals, with scores up to 1")
    mind = Guesser(strategy, (height, width)).mind
    assert mind
    rows = zip(forks.mines.tolist(), forks.clues, forks.squares, forks.scores, strict=True)
    described = (_describe(mind, Position(clues, mines), rivals, scores) for mines, clues, rivals, scores in rows)
    return joined([example for example in described if example])


def _describe(
    mind: lookahead.Mind, position: Position, rivals: NDArray[np.int64], scores: NDArray[np.float64]
) -> Examples | None:
    """None if the lookahead would not choose this guess."""
    counter, outlook = solver.deduce(position, frozenset(), PLAY_BUDGET), mind.outlook
    unknown = np.flatnonzero(counter.board.squares["state"] == UNKNOWN).tolist() if counter else []
    if not counter or counter.board.tally["safe"] or not set(rivals.tolist()) <= set(unknown):
        raise FormatError("a fork must be a position in which a guess is due, with rivals that are uncertain cells")
    guessing.think(counter, mind)
    if mind.choice["reason"] != guessing.LOOKAHEAD:
        return None
    outlook.survey["leaves"], outlook.candidates["square"][:RIVALS] = 0, rivals
    sizes = np.array([lookahead.try_candidate(counter, mind, index, True) for index in range(RIVALS)])
    if sizes.min() < 1:
        return None
    branches, safeties = outlook.branches[: sizes.sum()], 1 - outlook.risks[rivals]
    covered = np.add.reduceat(branches["chance"], sizes.cumsum() - sizes)  # rare clues go untried
    weights = branches["chance"] * branches["prior"] * (safeties / covered).repeat(sizes)
    features = outlook.features[: sizes.sum()].astype(np.float16)
    return Examples(features, weights.astype(np.float32), sizes[None], (safeties * scores)[None].astype(np.float32))
