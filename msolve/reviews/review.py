"""`review`, and the Review that it gives."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from functools import cached_property, partial
from math import isnan, nan, prod
from typing import TYPE_CHECKING, Any

from msolve.board import HIDDEN, PLAY_BUDGET, Cell, whole_number
from msolve.dealing import check_seed
from msolve.errors import BudgetExceeded, MsolveError
from msolve.game import Click, Game, Replay, safe_cells
from msolve.inference.analysis import Analysis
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
        budget: The steps of work for one position. Past it, only a move that the clues alone prove gets a verdict.
        seed, workers, executor, progress: For the playouts, as in `simulate`.
    """
    if not isinstance(replay, Replay):
        raise MsolveError(f"review needs a Replay, not {type(replay).__name__}; see Replay.read")
    games, seed, budget = whole_number(playouts, "playouts"), check_seed(seed), whole_number(budget, "budget", 1)
    where: dict[str, Any] = {"workers": workers, "executor": executor, "progress": progress}
    play_on = partial(simulate, strategy="lookahead", games=games, seed=seed, score="expected", **where)
    return Review(replay, budget, play_on if games else None)


class Review(Report):
    """The moves of a game, graded, as `review` returns them. It prints as a summary and a table of the guesses.

    Attributes:
        replay: The game.
        verdicts: For each move, "first click" (a protected one), "proven", "forced guess" or "needless guess"; None
            past the budget. A chord that guesses has its verdict on its last move, and "same chord" on the others.
            They are at hand at once, while the other columns of `frame` are worked out on first use.
    """

    def __init__(self, replay: Replay, budget: int, play_on: Callable[..., Results] | None) -> None:
        self.replay, self._budget, total = replay, budget, len(replay.moves)
        verdicts: list[str | None] = ["first click" if step < replay._given else "proven" for step in range(total)]
        self._risks = [0.0] * total
        for click, analysis in _unproven_clicks(replay, budget):
            *earlier, step = click.steps
            risk = click.risk(analysis) if analysis else nan
            self._risks[step] = nan if replay.notice else risk
            verdict = click.verdict(analysis) if analysis and not isnan(risk) else None
            verdicts[click.steps.start : step + 1] = [*["same chord"] * len(earlier), verdict]
        self.verdicts = tuple(verdicts)
        if play_on:  # now, while the executor is open
            self._advice = self._advise(play_on)

    @cached_property
    def frame(self) -> pd.DataFrame:
        """A row for each move: row, col, risk, verdict, move (its number, from 1), seconds, chord and mine.

        A guess also has alternative_row, alternative_col and alternative_risk. For a needless one that is the nearest
        safe cell, with its proof. For a forced one it is the best other cell: exactly so in an endgame, and elsewhere
        in the opinion of `best`.

        The win chance that a guess gave away is in given_away, between low and high (95%). The method is "exact" with
        at most 3,000 layouts left. By "playouts" the figure is negative if the guess beat its alternative. A chord is
        one click, whose last move carries its risk, and it is valued only exactly.
        """
        import pandas as pd

        return pd.DataFrame(self._moves, columns=list(_COLUMNS), dtype=object).astype(_COLUMNS)

    @cached_property
    def summary(self) -> dict[str, Any]:
        """The game in figures.

        The keys are result, width, height, mines, moves, three_bv, solved_three_bv, seconds, speed (solved 3BV a
        second), forced_guesses, needless_guesses, ungraded, survival, luck and notice.

        Survival is the chance of getting through all its guesses. Luck is the number of fatal clicks that they would
        bring on average, less the number that they did bring. What is not known is NaN, as both are in a mode with
        other odds.
        """
        replay, field = self.replay, self.replay.minefield
        risks = [nan] if replay.notice else self._risks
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
        guess = next(guess for _, guess in self._guesses({step}))
        if not (proof := guess.proof):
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
        return text.blocks(self.summary, self._moves, self.replay.chords)

    @cached_property
    def _moves(self) -> list[dict[str, Any]]:
        """The rows of `frame`, with None where a column does not apply."""
        replay, chorded = self.replay, {step for _, steps in self.replay.chords for step in steps}
        return [
            dict.fromkeys(_COLUMNS)
            | {"row": int(row), "col": int(col), "risk": self._risks[step], "verdict": self.verdicts[step]}
            | {"move": step + 1, "seconds": replay.times[step] if replay.times else None}
            | {"chord": step in chorded, "mine": bool(replay.minefield.mask[row, col])}
            | self._advice.get(step, {})
            for step, ((row, col), _) in enumerate(replay.moves)
        ]

    @cached_property
    def _advice(self) -> dict[int, dict[str, Any]]:
        return self._advise(None)

    def _advise(self, play_on: Callable[..., Results] | None) -> dict[int, dict[str, Any]]:
        """For the step of each guess, the columns on its alternative and its cost."""
        found: dict[int, dict[str, Any]] = {}
        steps = {step for step, verdict in enumerate(self.verdicts) if verdict in ("forced guess", "needless guess")}
        for step, guess in self._guesses(steps):
            found[step] = {"proof": guess.proof and str(guess.proof)}
            if (guess.analysis.safe or not self.replay.notice) and (cell := guess.alternative):
                risk = guess.analysis.probabilities.item(cell)
                found[step] |= {"alternative_row": cell.row, "alternative_col": cell.col, "alternative_risk": risk}
            if not self.replay.notice and (cost := guess.given_away or (play_on and guess.estimate(play_on))):
                found[step] |= cost._asdict()
        return found

    def _guesses(self, steps: set[int]) -> Iterator[tuple[int, PlayedGuess]]:
        """The guesses at these steps. Each is counted anew, as its analysis is too large to keep."""
        game = Game(self.replay.minefield)
        for click in self.replay._clicks(game):
            if click.steps[-1] in steps and (analysis := safe_cells(game.position, self._budget)[0]):
                yield click.steps[-1], PlayedGuess(analysis, click)


def _unproven_clicks(replay: Replay, budget: int) -> Iterator[tuple[Click, Analysis | None]]:
    """Each click that neither rules nor clues made safe, with the odds before it: None past the budget."""
    game, proven = Game(replay.minefield), set[Cell]()  # a proof outlasts the position that gave it
    for click in replay._clicks(game):
        cells = {cell for cell in click.cells if game._clues[cell] == HIDDEN}
        if click.steps.start >= replay._given and not cells <= proven:
            analysis, safe = safe_cells(game.position, budget)
            proven |= safe
            if not cells <= proven:
                yield click, analysis


def _speed(replay: Replay) -> dict[str, float]:
    """The board's 3BV, the part of it that was solved, the seconds, and the solved 3BV a second."""
    field = replay.minefield
    solved = field.three_bv - field._clicks_to_open(replay.position().hidden & ~field.mask)
    seconds = replay.times[-1] if replay.times else nan
    speed = solved / seconds if seconds else nan
    return {"three_bv": field.three_bv, "solved_three_bv": solved, "seconds": seconds, "speed": speed}
