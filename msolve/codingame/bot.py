"""The player: it opens what is proved safe, flags what is proved a mine, and guesses against the clock."""

import gc
import sys
from collections.abc import Callable
from contextlib import suppress
from time import perf_counter

from msolve.codingame.guessing import better_guesses, estimated_safest
from msolve.codingame.protocol import CLUES, HEIGHT, MINES, UNOPENED, WIDTH, read_boards, write_move
from msolve.codingame.situation import OutOfTime, Situation
from msolve.errors import InconsistentPosition, MsolveError
from msolve.inference.frontier import Contradiction, Formula, read_clues, settle
from msolve.inference.tallies import Tally

FIRST_THOUGHT_MS, THOUGHT_MS = 400, 24  # then it answers with the best that it has
START = 3 * WIDTH + 3
CACHED_COMPONENTS = 300  # more would take a noticeable time to free
LONGEST_LINE = 4096

_CLUE_OF = {UNOPENED: -1} | {symbol: clue for clue, symbol in enumerate(CLUES)}


def grid_of(board: str) -> list[int]:
    """The clues as numbers, -1 where hidden."""
    return [_CLUE_OF[symbol] for symbol in board]


class Bot:
    """Answers boards. What it has proved carries over for as long as each board continues the last."""

    def __init__(self, first_thought_ms: float = FIRST_THOUGHT_MS, thought_ms: float = THOUGHT_MS) -> None:
        self._first_thought_ms, self._thought_ms = first_thought_ms, thought_ms
        self._board = ""
        self._safe: list[int] = []
        self._mines: set[int] = set()
        self._cache: dict[Formula, Tally] = {}

    def answer(self, board: str) -> str:
        """The line to print: a cell to open, and flags for the mines found this turn."""
        deadline = perf_counter() + (self._thought_ms if self._board else self._first_thought_ms) / 1000
        if not self._is_continued_by(board):
            self._safe, self._mines = [], set()
        self._board = board
        self._safe = [cell for cell in self._safe if board[cell] == UNOPENED]
        if self._safe:
            return write_move(self._safe.pop())
        flagged = self._mines.copy()
        try:
            cell = self._choose(grid_of(board), deadline)
        except Contradiction as clash:
            y, x = divmod(clash.place, WIDTH)
            raise InconsistentPosition(f"no layout of mines fits the clues around x = {x}, y = {y}") from None
        return write_move(cell, sorted(self._mines - flagged))

    def _is_continued_by(self, board: str) -> bool:
        changed = {old for old, new in zip(self._board, board, strict=False) if old != new}
        return changed <= {UNOPENED} and all(board[cell] == UNOPENED for cell in self._mines)

    def _choose(self, grid: list[int], deadline: float) -> int:
        if max(grid) < 0:
            return START
        if grid.count(-1) <= MINES:
            raise MsolveError(f"nothing is left to open: {grid.count(-1)} cells are hidden, and {MINES} are mines")
        fixed: dict[int, bool] = {}
        settle(read_clues(grid, WIDTH, self._mines), fixed)
        self._mines.update(cell for cell, mine in fixed.items() if mine)
        if len(self._mines) > MINES:
            raise InconsistentPosition(f"the clues need more than {MINES} mines")
        self._safe = [cell for cell, mine in fixed.items() if not mine]
        guess = None
        with suppress(OutOfTime):
            if not self._safe and (situation := self._deduce(grid, deadline)):
                for guess in better_guesses(situation):  # noqa: B007
                    situation.tick()
        if self._safe:
            return self._safe.pop()
        return self._estimate(grid) if guess is None else guess

    def _deduce(self, grid: list[int], deadline: float) -> Situation | None:
        """Note all certain cells. If none is safe, return the situation to guess in."""
        while len(self._cache) > CACHED_COMPONENTS:
            del self._cache[next(iter(self._cache))]
        while True:
            situation = Situation(grid, self._mines, self._cache, deadline)
            if not situation.count.possible:
                raise InconsistentPosition(f"no layout of {MINES} mines fits the board")
            self._safe, mines = situation.certain(mine=False), situation.certain(mine=True)
            self._mines.update(mines)
            if self._safe:
                return None
            if not mines:  # else count again, as components fall apart without them
                return situation

    def _estimate(self, grid: list[int]) -> int:
        unknown = [cell for cell in range(WIDTH * HEIGHT) if grid[cell] < 0 and cell not in self._mines]
        return estimated_safest(read_clues(grid, WIDTH, self._mines), unknown, MINES - len(self._mines))


def serve(answer: Callable[[str], str]) -> None:
    """Answer each board on stdin with a line on stdout."""
    lines = iter(lambda: sys.stdin.buffer.readline(LONGEST_LINE).decode(errors="replace"), "")
    for board in read_boards(lines):
        print(answer(board), flush=True)


def play() -> None:
    """Run the player on stdin and stdout."""
    gc.disable()  # a collection could cost a turn, and the player makes no reference cycles
    serve(Bot().answer)


if __name__ == "__main__":
    try:
        play()
    except MsolveError as error:
        print(f"msolve: {error}", file=sys.stderr)
        sys.exit(2)
