"""`review`, and the Review that it gives."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Executor
from functools import cached_property, partial
from math import nan, prod
from typing import TYPE_CHECKING, Any

from msolve.board import PLAY_BUDGET, Cell, count_around, neighbours, whole_number
from msolve.dealing import check_seed
from msolve.errors import BudgetExceeded, MsolveError
from msolve.game import Game, Replay, unproven_moves
from msolve.inference.explanation import Explanation
from msolve.lab.reports import Report, Table
from msolve.lab.results import Results
from msolve.lab.simulate import simulate
from msolve.reviews import text
from msolve.reviews.guesses import PlayedGuess

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_COLUMNS = (
    {"row": "int64", "col": "int64", "risk": "float64", "verdict": "object"}
    | {"move": "int64", "seconds": "float64", "chord": "bool", "mine": "bool"}
    | {"alternative_row": "Int64", "alternative_col": "Int64", "alternative_risk": "float64"}
    | {"given_away": "float64", "low": "float64", "high": "float64", "method": "object", "proof": "object"}
)


def review(
    replay: Replay,
    playouts: int = 0,
    seed: int = 0,
    *,
    budget: int = PLAY_BUDGET,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: bool = True,
) -> Review:
    """Grade each move of a game by what its player could know. Flags are not taken as evidence.

    Args:
        replay: A person's game from `Replay.read`, or a strategy's from `play` or `Results.replay`.
        playouts: Outside the endgame, estimate the win chance that each guess gave away, by letting `lookahead` play
            on after it and after its alternative on this many layouts.
        budget: The steps of work for one position. Past it, a move is left without a verdict.
        seed, workers, executor, progress: For the playouts, as in `simulate`.
    """
    if not isinstance(replay, Replay):
        raise MsolveError(f"review needs a Replay, not a {type(replay).__name__}; see Replay.read")
    games, seed, budget = whole_number(playouts, "playouts"), check_seed(seed), whole_number(budget, "budget", 1)
    where: dict[str, Any] = {"workers": workers, "executor": executor, "progress": progress}
    play_on = partial(simulate, strategy="lookahead", games=games, seed=seed, score="expected", **where)
    return Review(replay, budget, play_on if games else None)


class Review(Report):
    """The moves of a game, graded, as `review` returns them. It prints as a summary and a table of the guesses.

    Attributes:
        replay: The game.
        verdicts: For each move, "first click", "proven", "forced guess" or "needless guess"; None past the budget.
            They are at hand at once, while the other columns of `frame` are worked out on first use.
    """

    def __init__(self, replay: Replay, budget: int, play_on: Callable[..., Results] | None) -> None:
        self.replay = replay
        cells = [Cell(*move.cell) for move in replay.moves]
        self._chords = {step: (clue, steps) for clue, steps in replay.chords for step in steps}
        self._guesses: dict[int, PlayedGuess] = {}
        verdicts: list[str | None] = [
            "first click" if step < max(replay.preset, 1) else "proven" for step in range(len(cells))
        ]
        for step, analysis in unproven_moves(replay, budget):
            verdicts[step] = None
            if analysis:
                clicked = [cells[each] for each in self._chords[step][1]] if step in self._chords else []
                self._guesses[step] = guess = PlayedGuess(analysis, cells[step], clicked)
                verdicts[step] = "needless guess" if guess.is_needless else "forced guess"
        self.verdicts = tuple(verdicts)
        self._estimates = {step: guess.estimate(play_on) for step, guess in self._guesses.items()} if play_on else {}

    @cached_property
    def frame(self) -> pd.DataFrame:
        """A row for each move: row, col, risk, verdict, move (its number, from 1), seconds, chord and mine.

        A guess also has alternative_row, alternative_col and alternative_risk. The win chance that it gave away is in
        given_away, between low and high (95%), by the method "exact" or "playouts". A needless one has a proof.
        """
        import pandas as pd

        return pd.DataFrame(self._moves, columns=list(_COLUMNS), dtype=object).astype(_COLUMNS)

    @cached_property
    def summary(self) -> dict[str, Any]:
        """The game in figures, such as three_bv, speed (3BV a second), needless_guesses, survival and luck.

        Survival is the chance of getting through all its guesses. Luck is the number of fatal clicks that they would
        bring on average, less the number that they did bring. What is not known is NaN.
        """
        replay, field, risks = self.replay, self.replay.minefield, self._click_risks()
        return {
            "result": replay.result,
            "width": field.width,
            "height": field.height,
            "mines": field.mines,
            "moves": len(replay.moves),
            **_speed(replay),
            "forced_guesses": self.verdicts.count("forced guess"),
            "needless_guesses": self.verdicts.count("needless guess"),
            "ungraded": self.verdicts.count(None),
            "survival": float(prod(1 - risk for risk in risks)),
            "luck": float(sum(risks) - any(field.mask[move.cell] for move in replay.moves[-1:])),
            "notice": replay.notice,
        }

    def explain(self, step: int) -> Explanation:
        """The safe cell that was missed, and its proof, for the needless guess in row `step` of `frame`."""
        total = len(self.verdicts)
        step = whole_number(step, "step", -total, total - 1) % total
        if self.verdicts[step] != "needless guess":
            raise MsolveError(f"step {step} is not a needless guess; its verdict is {self.verdicts[step]!r}")
        if not (proof := self._guesses[step].proof):
            raise BudgetExceeded("the proof needs more than the review's budget; raise the budget")
        return proof

    def plot(self, ax: Axes | None = None) -> Axes:
        """Chart the risk of each move over time, on the matplotlib Axes `ax` or on a new figure."""
        from msolve.viz.review_charts import risk_chart

        return risk_chart(self, ax)

    def to_dict(self) -> dict[str, Any]:
        """The summary and the rows of `frame`, as plain values."""
        return {"summary": dict(self.summary), "moves": [dict(move) for move in self._moves]}

    def _blocks(self) -> list[str | Table]:
        return text.blocks(self.summary, self._moves)

    @cached_property
    def _moves(self) -> list[dict[str, Any]]:
        """The rows of `frame`, with None where a column does not apply."""
        return [dict.fromkeys(_COLUMNS) | self._facts(step) | self._advice(step) for step in range(len(self.verdicts))]

    def _facts(self, step: int) -> dict[str, Any]:
        replay, (row, col) = self.replay, map(int, self.replay.moves[step].cell)
        return {
            "row": row,
            "col": col,
            "risk": self._risk(step),
            "verdict": self.verdicts[step],
            "move": step + 1,
            "seconds": replay.times[step] if replay.times else None,
            "chord": step in self._chords,
            "mine": bool(replay.minefield.mask[row, col]),
        }

    def _advice(self, step: int) -> dict[str, Any]:
        if not (guess := self._guesses.get(step)):
            return {}
        advice: dict[str, Any] = {"proof": guess.proof and str(guess.proof)}
        if cell := guess.alternative:
            risk = guess.analysis.probabilities.item(cell)
            advice |= {"alternative_row": cell.row, "alternative_col": cell.col, "alternative_risk": risk}
        cost = guess.given_away or self._estimates.get(step)
        return advice | (cost._asdict() if cost else {})

    def _risk(self, step: int) -> float:
        if step in self._guesses:
            return self._guesses[step].risk
        if step == 0 and self.replay.moves[0].guess:  # no rule protected it
            return self.replay.minefield.mines / self.replay.minefield.mask.size
        return 0.0 if self.verdicts[step] else nan

    def _click_risks(self) -> list[float]:
        """The chance of a mine at each click. The guesses of a chord are one click."""
        risks = {}  # by the click's first step
        for step in range(len(self.verdicts)):
            clue, steps = self._chords.get(step, (None, range(step, step + 1)))
            if clue and step in self._guesses:
                seen = self.replay.position(step)
                flags = seen.flags.intersection(neighbours(clue, seen.shape))
                risks[steps.start] = self._guesses[step].chord_risk(flags) if len(flags) == seen.clues[clue] else nan
            elif risk := self._risk(step):
                risks[steps.start] = risk
        return list(risks.values())


def _speed(replay: Replay) -> dict[str, float]:
    """The board's 3BV, the part of it that was solved, the seconds, and the solved 3BV a second."""
    field, game = replay.minefield, Game(replay.minefield)
    zeros = (field.clues == 0) & ~field.mask
    counts = zeros | (count_around(zeros) == 0)  # a number beside an opening would have come with it
    solved = sum(bool(game.open(cell) and counts[cell]) for cell, _ in replay.moves)
    seconds = replay.times[-1] if replay.times else nan
    speed = solved / seconds if seconds else nan
    return {"three_bv": field.three_bv, "solved_three_bv": solved, "seconds": seconds, "speed": speed}
