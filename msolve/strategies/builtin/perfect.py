"""The strategy that `perfect_play` returns."""

from __future__ import annotations

import math
import threading
from dataclasses import asdict, dataclass, field, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

from numpy.typing import NDArray

from msolve import kernels
from msolve.board import Cell, Position, Rules, Shape
from msolve.errors import MsolveError
from msolve.strategies.advice import Advice, advice_on
from msolve.strategies.every_layout import MOST_LAYOUTS
from msolve.strategies.guesser import Guesser
from msolve.strategies.record import Deduction, Kind, Strategy
from msolve.strategies.turn import Turn

NAME, _VERSION = "perfect", "1"
HINTS = 2**15  # the most memos that travel with the strategy
_MOST_MEMOS, _MOVES_KEPT = 2**22, 200_000


@dataclass(frozen=True)
class Perfect(Strategy):
    """Perfect play of one board. Its parameters are the rules and its first click.

    It searches each position that it meets. The `hints` are memos of the search that solved the board: they spare most
    of that work, and change no move.
    """

    kind: Kind = field(default="built-in", init=False)
    hints: NDArray[Any] | None = field(default=None, kw_only=True, repr=False, compare=False)

    @classmethod
    def of(cls, rules: Rules, start: Cell, hints: NDArray[Any] | None = None) -> Perfect:
        parameters = asdict(rules) | start._asdict()
        return cls(NAME, "exact", _VERSION, parameters, f"Perfect play of {rules}.", hints=hints)

    @classmethod
    def from_record(cls, record: Strategy) -> Perfect:
        if record.version != _VERSION:
            raise MsolveError(f"this msolve plays version {_VERSION} of {NAME}, not {record.version}")
        return cls.of(*_rules_and_start(record))

    def _guesser(self, shape: Shape) -> Guesser:
        return PerfectGuesser(self, shape)

    def _changed(self, deduction: Deduction | None, version: str | None, parameters: dict[str, Any]) -> Perfect:
        if deduction not in (None, "exact") or version not in (None, _VERSION) or parameters:
            raise MsolveError(f"{NAME} has no settings: call perfect_play for other rules or another start")
        return self


def _rules_and_start(strategy: Strategy) -> tuple[Rules, Cell]:
    board = dict(strategy.parameters)
    start = board.pop("row"), board.pop("col")
    return (rules := Rules(**board)), rules.check_start(start)


@lru_cache(maxsize=2)
def _answers(_shape: Shape, _mines: int) -> dict[bytes, tuple[Cell, Fraction]]:
    """Positions recur, so each is searched once."""
    return {}


@lru_cache(maxsize=4)
def _kept_search(shape: Shape, mines: int, _thread: int) -> kernels.BoardSearch:
    """The batches of a run share its memos."""
    room = min(math.comb(shape[0] * shape[1], mines), MOST_LAYOUTS)
    return kernels.BoardSearch(shape, mines, room, kernels.Archive(), min(64 << room.bit_length(), _MOST_MEMOS))


class PerfectGuesser(Guesser):
    """Among the guesses that win most layouts, it takes the safest, and then the first."""

    strategy: Perfect

    def __init__(self, strategy: Perfect, shape: Shape) -> None:
        super().__init__(strategy, shape)
        self._rules, self._start = _rules_and_start(strategy)

    def guess(self, turn: Turn) -> Cell:
        return self._solve(turn.position)[0]

    def first_click(self, turn: Turn, rules: Rules) -> Cell:
        """A safe first click changes the win chance of every start alike, so "safe" and "any" have the same best."""
        promises = {rules.first_click, self._rules.first_click}
        same = replace(self._rules, first_click=rules.first_click) if promises == {"safe", "any"} else self._rules
        if rules != same:
            raise self._other_board(str(rules))
        return self._start

    def advise(self, turn: Turn) -> Advice:
        return advice_on(turn, self.move(turn), self._solve(turn.position)[1])

    def _solve(self, position: Position) -> tuple[Cell, Fraction]:
        if (position.shape, position.mines) != (self._rules.shape, self._rules.mines):
            raise self._other_board(f"{position.width}x{position.height}/{position.mines}")
        answers = _answers(self.shape, position.mines)
        if (answer := answers.get(key := position.clues.tobytes())) is None:
            if len(answers) >= _MOVES_KEPT:
                answers.clear()
            answer = answers[key] = self._search.best_move(position.clues)
        return answer

    @cached_property
    def _search(self) -> kernels.BoardSearch:
        search = _kept_search(self.shape, self._rules.mines, threading.get_ident())
        if self.strategy.hints is not None:
            search.archive.add(self.strategy.hints)
        return search

    def _other_board(self, board: str) -> MsolveError:
        return MsolveError(f"this is perfect play of {self._rules}, not of {board}: call perfect_play for that")
