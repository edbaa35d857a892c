"""What the same boards say about several strategies."""

from __future__ import annotations

import math
from functools import cached_property, reduce
from itertools import combinations
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from msolve.errors import MsolveError
from msolve.lab import statistics
from msolve.lab.reports import Report, Table
from msolve.lab.results import Results
from msolve.lab.setup import Score, describe_board
from msolve.wording import listing, percent_range, plural

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


class _Rate(NamedTuple):
    strategy: str
    games: int
    wins: int
    win_rate: float
    low: float
    high: float


class _Pair(NamedTuple):
    strategy: str
    baseline: str
    gained: int  # boards that only the strategy won
    lost: int  # boards that only the baseline won
    difference: float
    low: float
    high: float
    p_value: float

    @property
    def is_exact(self) -> bool:
        return math.isnan(self.p_value)


class Comparison(Report):
    """Strategies on the same boards, as `compare` returns them.

    Intervals of differences and p-values are corrected for the number of pairs. After a sequential test, all intervals
    and p-values allow for its having looked many times. After `games="all"`, a difference of two exact win rates is
    exact too: both ends of its interval are the difference, and its p-value is NaN.

    Attributes:
        results: Each strategy's Results, by name. Their own intervals do not allow for a sequential test.
        rules, seed, games: The boards that all of them played.
        sequential: Whether the test was sequential.
        is_exact: Whether all the win rates are exact.
    """

    def __init__(self, results: dict[str, Results], sequential: bool = False, margin: float = 0) -> None:
        self.results = _on_shared_games(results)
        first = next(iter(self.results.values()))
        self.rules, self.seed, self.games = first.rules, first.seed, first.games
        self.sequential = sequential
        self.is_exact: bool = all(run.is_exact for run in self.results.values())
        self._margin, self._setup = margin, first._setup
        self._rates = [
            _Rate(name, run.games, run.wins, run.win_rate, *self._interval(run)) for name, run in self.results.items()
        ]
        self._pairs = self._test_pairs()

    @property
    def score(self) -> Score:
        """How the win rates were measured: "wins" or "expected"."""
        return next(iter(self.results.values())).score

    def _interval(self, run: Results) -> statistics.Interval:
        if not self.sequential:
            return run.interval
        if self.score == "expected":
            return statistics.MeanScore(run._games.scores, sequential=True).interval()
        return statistics.sequential_wilson(run.wins, run.games)

    def _test_pairs(self) -> list[_Pair]:
        names, pairs = list(combinations(self.results, 2)), []
        for baseline, name in names:
            wins, test = self._paired_wins(name, baseline), self._test(name, baseline)
            low, high = test.interval(statistics.ALPHA / len(names))
            p_value = min(test.p_value() * len(names), 1.0)  # Bonferroni's, like the interval, so the two agree
            if self.results[name].is_exact and self.results[baseline].is_exact:
                low, high, p_value = test.mean, test.mean, math.nan
            pairs.append(_Pair(name, baseline, wins.gained, wins.lost, test.mean, low, high, p_value))
        return pairs

    def _paired_wins(self, name: str, baseline: str) -> statistics.PairedWins:
        won, rival = (self.results[each]._games.outcomes["won"] for each in (name, baseline))
        return statistics.PairedWins(int((won > rival).sum()), int((won < rival).sum()), self.games, self.sequential)

    def _test(self, name: str, baseline: str) -> statistics.PairedWins | statistics.MeanScore:
        if self.score == "wins":
            return self._paired_wins(name, baseline)
        gains = self.results[name]._games.scores - self.results[baseline]._games.scores
        return statistics.MeanScore(gains, -1, self.sequential)

    @cached_property
    def frame(self) -> pd.DataFrame:
        """A row per strategy: its win rate and interval, and its difference from the first strategy."""
        import pandas as pd

        against_first = self.pairs[: len(self._rates) - 1][["strategy", "difference", "low", "high", "p_value"]]
        renamed = against_first.rename(columns={"low": "difference_low", "high": "difference_high"})
        frame = pd.DataFrame(self._rates).merge(renamed, how="left", on="strategy")
        read = [run.read_exact_odds for run in self.results.values()]
        return frame.assign(read_exact_odds=read) if any(read) else frame

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """A row per pair: strategy, baseline, gained, lost, difference, low, high, p_value.

        `gained` and `lost` count the boards that only the strategy won, and only its baseline.
        """
        import pandas as pd

        return pd.DataFrame(self._pairs, columns=_Pair._fields)

    @property
    def decided(self) -> bool:
        """Whether every pair is shown to differ, or to lie within the margin."""
        return all(pair.is_exact or self._is_shown(pair) or self._is_close(pair) for pair in self._pairs)

    def games_needed(self, difference: float, power: float = 0.8) -> int:
        """Games that would show a true `difference` (0.01 is one point) in any pair, with chance `power`."""
        if not 1e-9 <= abs(difference) < 1 or not 0.5 <= power < 1:
            raise MsolveError("difference must lie between 0 and 1 (0.01 is one point), and power from 0.5 to under 1")
        tests, alpha = (self._test(*pair[:2]) for pair in self._pairs), statistics.ALPHA / len(self._pairs)
        return max(test.games_needed(difference, power, alpha) for test in tests)

    def to_dict(self) -> dict[str, Any]:
        """The comparison as JSON values."""
        return {
            "games": self.games,
            "score": self.score,
            "sequential": self.sequential,
            "decided": self.decided,
            "is_exact": self.is_exact,
            "strategies": [
                self.results[rate.strategy].to_dict() | {"name": rate.strategy, "interval": [rate.low, rate.high]}
                for rate in self._rates
            ],
            "pairs": [pair._asdict() for pair in self._pairs],
            "notes": self._notes(),
        }

    def plot(self, ax: Axes | None = None, *, kind: str | None = None) -> Axes:
        """Chart one `kind`: "win rate", "difference" or "losses". By default the first two, or the first on `ax`."""
        from msolve.viz import charts, exact

        return (exact if self._setup.layouts else charts).comparison_chart(self, ax, kind)

    @property
    def _board(self) -> str:
        return describe_board(self._setup.board)

    @property
    def _title(self) -> str:
        same = f", {plural(self.games, 'game')} each on the same boards" * (not self._setup.layouts)
        return f"{self._board}, {self._setup.dealing}{same}"

    def _is_shown(self, pair: _Pair) -> bool:
        return pair.difference != 0 if pair.is_exact else pair.p_value < statistics.ALPHA

    def _is_close(self, pair: _Pair) -> bool:
        return -self._margin < pair.low and pair.high < self._margin

    def _verdict(self, pair: _Pair) -> str:
        if self._is_shown(pair):
            return "better" if pair.difference > 0 else "worse"
        return "equal" if pair.is_exact else "within margin" if self._is_close(pair) else "undecided"

    def _blocks(self) -> list[str | Table]:
        rates = [
            (name, f"{run.win_rate:.2%}", "exact" if run.is_exact else percent_range(rate.low, rate.high))
            for (name, run), rate in zip(self.results.items(), self._rates, strict=True)
        ]
        pairs = [
            (
                f"{pair.strategy} against {pair.baseline}",
                f"{100 * pair.difference:+.2f}",
                "exact" if pair.is_exact else f"{100 * pair.low:+.2f} to {100 * pair.high:+.2f}",
                "" if pair.is_exact else f"{pair.p_value:.2g}" if pair.p_value >= 1e-15 else "<1e-15",
                self._verdict(pair),
            )
            for pair in self._pairs
        ]
        shares = [rate.win_rate for rate in self._rates]
        tables = [
            Table(("strategy", "win rate", "95% interval"), rates, shares),
            Table(("difference", "points", "95% interval", "p", "verdict"), pairs),
        ]
        if self.is_exact:  # layouts tell apart what two decimals do not
            counted = [(*row[:2], f"{rate.wins:,}") for row, rate in zip(rates, self._rates, strict=True)]
            gains = [
                (*row[:2], f"{it.gained - it.lost:+,}", row[4]) for row, it in zip(pairs, self._pairs, strict=True)
            ]
            tables = [
                Table(("strategy", "exact win rate", "layouts won"), counted, shares),
                Table(("difference", "points", "layouts", "verdict"), gains),
            ]
        return [self._title, *tables, *filter(None, ["\n".join(self._notes())])]

    @cached_property
    def _note_on_starts(self) -> str | None:
        """The first click can be worth more than all later choices, so a comparison says when it differs."""
        known = {name: cells for name, run in self.results.items() if (cells := run._some_first_clicks())}
        if len(set(map(frozenset, known.values()))) < 2:
            return None
        starts = [
            f"{name} at {tuple(min(cells))}" if len(cells) == 1 else f"{name} in varying cells"
            for name, cells in known.items()
        ]
        return f"The first clicks differ: {listing(starts)}. That is part of the result; `start` sets one for all."

    def _notes(self) -> list[str]:
        notes = ["The games are scored without luck."] * (self.score == "expected")
        if self._note_on_starts:
            notes.append(self._note_on_starts)
        for name, run in self.results.items():
            if run.strategy.base:
                notes.append(f"{name} changed a move in {plural(run._tweaked_games, 'game')}.")
            notes += [f"{name}: {note}." for note in run._notes()]
        if len(self._pairs) > 1 and not self.is_exact:
            notes.append(f"Differences and p-values are corrected for {len(self._pairs)} pairs.")
        if self.sequential:
            notes.append("Intervals and p-values allow for the sequential test's many looks.")
        if self._setup.layouts:  # there are no more games to play, and with other starts, no same ones
            return notes
        first, *others = (run._games.scores for run in self.results.values())
        if all(np.array_equal(first, scores) for scores in others):
            notes.append("They won exactly the same games." if self.score == "wins" else "Their scores are the same.")
        elif not self.decided:
            step = next((step for step in (0.01, 0.001, 0.0001) if self.games_needed(step) > self.games), 0.00001)
            games = round(float(f"{self.games_needed(step):.2g}"))
            notes.append(f"A true difference of {100 * step:g} point would take about {games:,} games to show.")
        return notes


def _on_shared_games(results: dict[str, Results]) -> dict[str, Results]:
    numbers = [run._games.numbers for run in results.values()]
    shared = reduce(
        lambda mine, theirs: mine if np.array_equal(mine, theirs) else np.intersect1d(mine, theirs), numbers
    )
    if not shared.size:
        raise MsolveError("the results have no game in common")
    return {
        name: run
        if run.games == shared.size
        else Results(run._setup, run._games.select(np.isin(run._games.numbers, shared)))
        for name, run in results.items()
    }
