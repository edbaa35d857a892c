"""Any strategy of the package as a bot. It counts its work, not seconds, so it makes no promise about time."""

from __future__ import annotations

import gc
import sys
import zlib
from contextlib import redirect_stdout

import numpy as np

from msolve.board import HIDDEN, Cell, Position
from msolve.codingame.bot import grid_of, serve
from msolve.codingame.match import RULES
from msolve.codingame.protocol import WIDTH, write_move
from msolve.inference.analysis import Analysis, analyze
from msolve.strategies.advice import advise
from msolve.strategies.base import Strategy
from msolve.strategies.guesser import Guesser


class StrategyPlayer:
    def __init__(self, strategy: Strategy) -> None:
        self._strategy = strategy
        self._flagged: frozenset[Cell] = frozenset()

    def answer(self, board: str) -> str:
        """The line to print. Only a strategy that deduces exactly flags mines."""
        analysis = analyze(Position(np.reshape(grid_of(board), RULES.shape), RULES.mines), "sweep")
        mines = analysis.mines if self._strategy.deduction == "exact" else frozenset()
        flags, self._flagged = sorted(mines - self._flagged), mines
        with redirect_stdout(sys.stderr):  # an own heuristic's prints are no answers
            cell = self._choose(analysis, seed=zlib.crc32(board.encode()))
        click, *marks = [row * WIDTH + col for row, col in (cell, *flags)]
        return write_move(click, marks)

    def _choose(self, analysis: Analysis, seed: int) -> Cell:
        if analysis.position.hidden.all() and not self._strategy.function:
            return Guesser(self._strategy, RULES.shape).first_click(RULES)
        if self._strategy.deduction == "exact" and analysis.safe:
            return min(analysis.safe)
        return advise(analysis.position, self._strategy, analysis=analysis, seed=seed).cell


def play_strategy(strategy: Strategy) -> None:
    """Run a strategy on stdin and stdout."""
    warm_up = analyze(Position([[HIDDEN, 1, HIDDEN]], 1), "sweep")  # kernels load now, in the long first turn
    advise(warm_up.position, "random" if strategy.function else strategy, analysis=warm_up)
    gc.freeze()  # or a collection would walk all of Numba in the middle of a turn
    serve(StrategyPlayer(strategy).answer)
