"""What the referee reports."""

from __future__ import annotations

from array import array
from collections import Counter
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from msolve.codingame.match import Match
from msolve.codingame.verdicts import Verdict
from msolve.lab.games import Games
from msolve.lab.reports import Table
from msolve.lab.results import Results
from msolve.lab.setup import Setup
from msolve.strategies.outcomes import LOSSES
from msolve.wording import plural

_STDERR_LINES = 8


class Note(NamedTuple):
    """What the lab does not store of a game: its turn times, and the story of a forfeit if it was one."""

    verdict: Verdict
    turn_ms: array[float]
    forfeit: str

    @classmethod
    def of(cls, number: int, match: Match) -> Note:
        stderr = [f"  stderr: {_printable(line[:200])}" for line in match.stderr.splitlines()[-_STDERR_LINES:]]
        story = "\n".join([f"{match.verdict} in game {number}, {match.detail}", *stderr])
        return cls(match.verdict, array("f", match.turn_ms), story if match.detail else "")


class RefereeResults(Results):
    """The lab's Results, as `referee` returns them.

    A game ends as "won", on a "mine", or by a forfeit:

    - "timeout": the bot gave no complete line in time.
    - "crashed": it exited, was killed or closed its output before it answered.
    - "bad output": it answered with fewer than two integers.
    - "out of range": it opened or flagged a cell off the board. The flags of a click that ends the game are ignored.
    - "turn limit": it used 600 turns. Opening an open cell wastes one.
    - "input not read": it kept answering, but left so many boards unread that the pipe stayed full.
    - "stdout flood": it printed over 1 MB more than was asked for.
    - "stderr flood": it wrote over 1 MB to stderr in a turn that it did not answer.

    Turn times and forfeits cover the games played by this call, not those that `resume` took from `out`.

    Attributes:
        verdicts: How many games ended in each way.
        turn_ms: The median, p99 and worst time of the "first" turns and of the "later" ones.
        forfeits: For each verdict that is a broken rule, what happened the first time.
    """

    def __init__(self, setup: Setup, games: Games, notes: list[Note]) -> None:
        super().__init__(setup, games)
        verdicts = Counter({Verdict.WON.value: self.wins})
        for loss, count in self.losses.items():
            verdicts[Verdict.MINE.value if loss in LOSSES else loss] += count
        self.verdicts: dict[str, int] = dict(+verdicts)
        times = {"first": [note.turn_ms[:1] for note in notes], "later": [note.turn_ms[1:] for note in notes]}
        self.turn_ms = {turns: _summary(np.concatenate(parts)) for turns, parts in times.items() if any(parts)}
        self.forfeits: dict[str, str] = {}
        for note in filter(attrgetter("forfeit"), notes):
            self.forfeits.setdefault(note.verdict.value, note.forfeit)
        self._timed_games = len(notes)

    def to_dict(self) -> dict[str, Any]:
        """The lab's summary, with the verdicts, turn times and forfeits."""
        return super().to_dict() | {"verdicts": self.verdicts, "turn_ms": self.turn_ms, "forfeits": self.forfeits}

    def _blocks(self) -> list[str | Table]:
        blocks = super()._blocks()
        blocks.insert(2, "verdicts: " + ", ".join(f"{name} {count:,}" for name, count in self.verdicts.items()))
        if self.turn_ms:
            rows = [(turns, *(f"{ms:.2f}" for ms in times.values())) for turns, times in self.turn_ms.items()]
            blocks.append(Table(("turn time, ms", "median", "p99", "worst"), rows))
        if self._timed_games < self.games:
            blocks.append(f"turn times leave out {plural(self.games - self._timed_games, 'stored game')}")
        return [*blocks, *self.forfeits.values()]


def _summary(times: Any) -> dict[str, float]:
    figures = np.percentile(times, [50, 99, 100]).tolist()
    return {name: round(figure, 3) for name, figure in zip(("median", "p99", "worst"), figures, strict=True)}


def _printable(text: str) -> str:
    return "".join(symbol if symbol.isprintable() else repr(symbol)[1:-1] for symbol in text)
