"""`review`, and the Review that it gives."""

from __future__ import annotations

from functools import cached_property
from math import nan
from typing import TYPE_CHECKING, Any

from msolve.board import PLAY_BUDGET, Cell
from msolve.errors import MsolveError
from msolve.game import Replay, unproven_moves
from msolve.lab.review.guesses import Guess

if TYPE_CHECKING:
    import pandas as pd


def review(replay: Replay) -> Review:
    """Grade each move of a `replay`."""
    if not isinstance(replay, Replay):
        raise MsolveError(f"review needs a Replay, not a {type(replay).__name__}; see Replay.read")
    return Review(replay, PLAY_BUDGET)


class Review:
    """The moves of a game, graded. `verdicts` has one for each move, and None where the odds are past the budget."""

    def __init__(self, replay: Replay, budget: int) -> None:
        self.replay = replay
        cells = [Cell(*move.cell) for move in replay.moves]
        chords = {step: cells[steps.start : steps.stop] for _, steps in replay.chords for step in steps}
        verdicts: list[str | None] = ["proven" if step else "first click" for step in range(len(cells))]
        self._guesses: dict[int, Guess] = {}
        for step, analysis in unproven_moves(replay, budget):
            verdicts[step] = None
            if analysis:
                self._guesses[step] = guess = Guess(analysis, cells[step], chords.get(step, [cells[step]]))
                verdicts[step] = "needless guess" if guess.is_needless else "forced guess"
        self.verdicts = tuple(verdicts)

    @cached_property
    def frame(self) -> pd.DataFrame:
        """A row for each move: row, col, risk and verdict."""
        import pandas as pd

        rows: list[Any] = [
            (*move.cell, self._risk(step), self.verdicts[step]) for step, move in enumerate(self.replay.moves)
        ]
        return pd.DataFrame(rows, columns=["row", "col", "risk", "verdict"])

    def _risk(self, step: int) -> float:
        field = self.replay.minefield
        if step == 0:
            return field.mines / field.mask.size if self.replay.moves[0].guess else 0.0
        return self._guesses[step].risk if step in self._guesses else 0.0 if self.verdicts[step] else nan
