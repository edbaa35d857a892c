"""Any strategy of the package as a bot. It counts its work, not seconds, so it makes no promise about time."""

import gc
import sys
import zlib
from contextlib import redirect_stdout

import numpy as np

from msolve.board import Cell, Position
from msolve.codingame.bot import grid_of, serve
from msolve.codingame.match import RULES
from msolve.codingame.protocol import UNOPENED, WIDTH, write_move
from msolve.inference.analysis import analyze
from msolve.strategies.games import load_kernels
from msolve.strategies.record import Strategy
from msolve.strategies.turn import Chance, Turn


class StrategyPlayer:
    def __init__(self, strategy: Strategy) -> None:
        self._guesser, self._deduction = strategy._guesser(RULES.shape), strategy.deduction
        self._flagged: frozenset[Cell] = frozenset()

    def answer(self, board: str) -> str:
        """The line to print. Only a strategy that deduces exactly flags mines."""
        analysis = analyze(Position(np.reshape(grid_of(board), RULES.shape), RULES.mines), "sweep")
        mines = analysis.mines if self._deduction == "exact" else frozenset()
        flags, self._flagged = sorted(mines - self._flagged), mines
        turn = Turn(
            self._deduction, Chance(zlib.crc32(board.encode())), lambda: analysis._seen_by(self._deduction, RULES)
        )
        with redirect_stdout(sys.stderr):  # an own heuristic's prints are no answers
            cell = self._guesser.move(turn) if board.strip(UNOPENED) else self._guesser.first_click(turn, RULES)
        click, *marks = [row * WIDTH + col for row, col in (cell, *flags)]
        return write_move(click, marks)


def play_strategy(strategy: Strategy) -> None:
    """Run a strategy on stdin and stdout."""
    load_kernels(strategy, "sweep")  # now, in the long first turn
    gc.freeze()  # or a collection would walk all of Numba in the middle of a turn
    serve(StrategyPlayer(strategy).answer)
