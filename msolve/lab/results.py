"""The results of a run."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import repeat
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from msolve.board import Cell, Minefield, Position, Rules, whole_number
from msolve.dealing import check_seed, minefield_of
from msolve.errors import MsolveError
from msolve.game import Replay
from msolve.lab import naming, outside
from msolve.lab.games import Games, describe_reuse
from msolve.lab.reports import Report, Table
from msolve.lab.setup import OUTSIDE, Score, Setup, check_rules, describe_board
from msolve.lab.statistics import Interval, MeanScore, wilson
from msolve.lab.store.parameters import STAND_IN
from msolve.lab.transcripts import Transcript
from msolve.output import FilePath
from msolve.parallel.runner import Runner
from msolve.strategies import registry
from msolve.strategies.outcomes import OUTCOME
from msolve.strategies.record import Strategy, StrategyLike, lineage
from msolve.wording import percent_range, plural

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_SAMPLED_STARTS = 8


class Results(Report):
    """Games of one strategy under one set of rules, as `simulate`, `Results.load` and `Results.from_replays` give them.

    Attributes:
        games, wins: How many games there are, and how many were won.
        win_rate, interval: The share of wins with Wilson's 95% interval or, with the score "expected", the mean score
            with its own. If the rate is exact, both ends are the rate. A run of every layout has neither until it has
            finished, as its first games are no fair sample.
        layouts: How many there are, after `games="all"`; otherwise None.
        is_exact: Whether every layout was played, and chance had no say in any move.
        fallbacks: How many guesses were made by a cheaper rule, because a budget ran out.
        read_exact_odds: Whether a strategy without exact deduction asked for exact answers, such as `mine_mask`.
        reused: How many of the games were in `out` already: "same_code" on msolve's word, "played_again" to check
            them, and "vouched_for" on the word of `resume=True`.
        rules, strategy, seed, start, engine: What was played.
    """

    def __init__(self, setup: Setup, games: Games) -> None:
        self._setup, self._games = setup, games
        self.rules: Rules = setup.rules
        self.strategy: Strategy = setup.strategy
        self.seed: int = setup.seed
        self.start: Cell | None = setup.start
        self.engine: str = setup.engine
        self.games: int = len(games)
        self.wins: int = int(games.outcomes["won"].sum())
        self.win_rate: float = self.wins / self.games if self.games else math.nan
        self.interval: Interval = wilson(self.wins, self.games)
        if setup.score == "expected":
            mean = MeanScore(games.scores)
            self.win_rate, self.interval = mean.mean, mean.interval()
        self.layouts: int | None = setup.layouts
        self.is_exact: bool = self.games == self.layouts and not games.outcomes["by_chance"].any()
        if self.is_exact:
            self.interval = self.win_rate, self.win_rate
        elif self._is_unfinished:
            self.win_rate, self.interval = math.nan, (math.nan, math.nan)
        self.fallbacks: int = int(games.outcomes["fallbacks"].sum())
        self.read_exact_odds: bool = bool(games.outcomes["read_odds"].any())
        self.reused: dict[str, int] = games.reused

    @classmethod
    def load(cls, folder: FilePath) -> Results:
        """The games stored in a `folder`, whether or not their run has finished. Their numbers may have gaps."""
        from msolve.lab.store.folder import load

        return cls(*load(Path(folder).expanduser()))

    @classmethod
    def from_replays(cls, rules: Rules, player: str, seed: int, replays: Iterable[Replay]) -> Results:
        """Games that another program played, with their moves kept.

        Args:
            rules, seed: What dealt the boards.
            player: A name for the program.
            replays: Its games. Number i must be on `deal(rules, its first click, seed=seed, game=i)`. Its `loss`
                may be any short text, such as "timeout".
        """
        setup = Setup(
            check_rules(rules), Strategy(str(player), "none", kind="program"), check_seed(seed), None, OUTSIDE
        )
        return cls(setup, outside.record(setup, replays))

    def save(self, folder: FilePath) -> None:
        """Store the games as `out=` would have. The `folder` may hold games of the same run, and no others."""
        from msolve.lab.store.folder import writing

        with writing(Path(folder).expanduser(), self._setup) as writer:
            if (game := self._games.first_difference(writer.stored)) is not None:
                raise MsolveError(f"{folder} holds a game {game} that went differently: choose another folder")
            new = self._games.without(writer.stored)
            if new and len(writer.stored.without(self._games).without(writer.trusted)):
                raise MsolveError(f"{folder} holds other games, which may be of other code: choose another folder")
            writer.add([new])

    @property
    def score(self) -> Score:
        """How the win rate was measured: "wins" or "expected"."""
        return self._setup.score

    @property
    def position(self) -> Position | None:
        """The position that the games went on from, if they did. The `rules` then give only its size and mines."""
        return self._setup.position

    @property
    def _is_unfinished(self) -> bool:
        return self.games < (self.layouts or 0)

    @cached_property
    def name(self) -> str:
        """The strategy's name, with any unusual settings."""
        return self.strategy.name if self.engine == OUTSIDE else naming.label(self.strategy)

    @cached_property
    def frame(self) -> pd.DataFrame:
        """A row per game, in order.

        - `game` is its number, from 0, and `won` its outcome.
        - `guesses` counts the clicks that neither the rules nor the position made safe, whatever the strategy knew.
        - `opened` and `share_opened` are the safe cells revealed, as a count and as a share of all.
        - `loss` is the class of the fatal click, as in `losses`. It is missing for a win.
        - `fallbacks` counts the guesses that a cheaper rule made, because a budget ran out.
        - `score` comes with the score "expected". The other columns are still those of the game up to its first mine.
        - `tweaked` comes with a tweak, and counts the moves that it changed, also after that mine.
        - `by_chance` comes with a run of every layout, and is true where chance had a say in the moves.
        """
        import pandas as pd

        outcomes, safe_cells = self._games.outcomes, self.rules.safe_cells
        return pd.DataFrame(
            {name: outcomes[name] for name in ("game", "won", "guesses", "opened")}
            | {
                "share_opened": outcomes["opened"] / safe_cells if safe_cells else np.ones(self.games),
                "loss": pd.Categorical.from_codes(outcomes["loss"].astype(np.int16) - 1, self._games.losses[1:]),
                "fallbacks": outcomes["fallbacks"],
            }
            | {name: outcomes[name] for name in self._games.extras}
        )

    @cached_property
    def three_bv(self) -> NDArray[np.int64]:
        """The 3BV of each game's whole minefield, in the order of `frame`. The boards are dealt again to find it."""
        values = np.fromiter((field.three_bv for field in self._minefields()), np.int64, self.games)
        values.flags.writeable = False
        return values

    def _minefields(self) -> Iterator[Minefield]:
        games = self._games.numbers.tolist()
        if self._setup.keeps_moves:
            return (outside.restore(self._setup, self._games, outcome).minefield for outcome in self._games.outcomes)
        dealer = replace(self._setup, strategy=registry.built_in("safest")).player()
        return (
            minefield_of(self.rules.shape, dealer.deal(game, start or Cell(0, 0)))
            for game, start in zip(games, self._dealt_starts(games), strict=False)
        )

    def _dealt_starts(self, games: list[int]) -> Iterator[Cell | None]:
        """The first clicks, as far as the boards depend on them."""
        if self.start is not None or self.rules.first_click == "any":
            return repeat(self.start)
        try:
            starts = self._first_clicks(games)
        except MsolveError:
            fix = "use replay(game, strategy).minefield.three_bv"
            raise MsolveError(f"the boards depend on where {self.name} starts, which is not stored: {fix}") from None
        if lineage(self.strategy)[-1].function:  # a user's code may have changed since
            with Runner(len(games), 1, None, False) as runner:
                self._check_repeats(Games.merge(runner.map(self._setup.job(Setup.play), games)))
        return starts

    def _first_clicks(self, games: list[int]) -> Iterator[Cell | None]:
        """Made again. A tweak leaves them to its base."""
        player = replace(self._setup, strategy=registry.strategy(lineage(self.strategy)[-1])).player()
        return (player.begin(game, self.start) for game in games)

    def _some_first_clicks(self) -> set[Cell]:
        """None are known of a loaded run of a user's function, and none are made in a game under way."""
        games = self._games.numbers[:_SAMPLED_STARTS].tolist()
        if self._setup.keeps_moves:
            return {move.cell for game in games for move in self.replay(game).moves[:1] if not self.position}
        with suppress(MsolveError):
            return {self.start} if self.start else set(filter(None, self._first_clicks(games)))
        return set()

    @property
    def losses(self) -> dict[str, int]:
        """How many games were lost in each way that occurred.

        - "safe cell existed": another cell was provably safe.
        - "riskier than safest": the fatal guess was not on a safest cell, which may be on purpose.
        - "safest, better than even" and "safest, even or worse": it was, with a risk under one half or not.
        - "unknown": the exact odds were past the budget.

        Agents and other programs have further ways to lose.
        """
        counts = np.bincount(self._games.outcomes["loss"]).tolist()
        return {name: count for name, count in zip(self._games.losses, counts, strict=False) if name and count}

    def replay(self, game: int, strategy: StrategyLike | None = None) -> Replay:
        """Game number `game`, move by move. A loaded run of an own heuristic needs that as `strategy`.

        The run supplies a built-in base, and parameters that are numbers, text, arrays or plain containers. Give any
        others too, as in `msolve.strategy(function, model=...)`.
        """
        place = self._place_of(game)
        if game in self._games.moves:
            return outside.restore(self._setup, self._games, self._games.outcomes[place])
        player = replace(self._setup, strategy=self._playable(strategy)).player()
        replay = player.replay(game, self.start)
        self._check_repeats(Games(np.array([player.outcome()[: len(OUTCOME.descr)]], OUTCOME)))
        return replay

    def transcript(self, game: int) -> Transcript:
        """What an agent was asked in game number `game`, and what it replied: a list of (prompt, reply)."""
        if not self.strategy.is_agent:
            raise MsolveError(f"{self.name} is no agent, so its games have no transcripts")
        self._place_of(game)
        return Transcript(self._games.transcripts[game])

    def _place_of(self, game: int) -> int:
        found = np.flatnonzero(self._games.numbers == whole_number(game, "game"))
        if not found.size:
            raise MsolveError(f"game {game} is not among these {plural(self.games, 'game')}, which count from 0")
        return int(found[0])

    def _check_repeats(self, again: Games) -> None:
        if (game := again.first_difference(self._games)) is not None:
            raise MsolveError(f"game {game} went differently now: {self.name} has changed, or its moves do not repeat")

    def _playable(self, given: StrategyLike | None) -> Strategy:
        """The strategy of these games, able to play. A name or a function takes on their settings."""
        known = self.strategy
        if given is None or given == known.name:
            return registry.strategy(known)
        as_it_is = isinstance(given, Strategy) or (isinstance(given, str) and ":" not in given)
        lacking = [name for name, value in known.parameters.items() if STAND_IN.search(repr(value))]
        if lacking and not (as_it_is or known.function):
            fix = f"give msolve.strategy({known.name}, {lacking[0]}=...) as the strategy"
            raise MsolveError(f"the stored run does not hold the parameter {lacking[0]}: {fix}")
        strategy = registry.strategy(given) if as_it_is else registry.restored(known, given)
        replace(self._setup, strategy=strategy).check_same(self._setup, "these games were played", "give that strategy")
        return strategy

    def to_dict(self) -> dict[str, Any]:
        """The summary and the setup, as JSON values."""
        names = "games", "wins", "win_rate", "is_exact", "losses", "fallbacks", "read_exact_odds", "reused"
        figures = {name: getattr(self, name) for name in names}
        return figures | {"interval": list(self.interval), "mean_guesses": self._mean_guesses} | self._setup.describe()

    def plot(self, ax: Axes | None = None, *, kind: str | None = None) -> Axes:
        """Chart one `kind`: "win rate", "losses", "guesses" or "opened". By default all four, or the first on `ax`."""
        from msolve.viz import charts, exact

        return (exact if self.layouts else charts).results_chart(self, ax, kind)

    @property
    def _tweaked_games(self) -> int:
        return int(np.count_nonzero(self._games.outcomes["tweaked"]))

    @property
    def _mean_guesses(self) -> float:
        return float(self._games.outcomes["guesses"].mean()) if self.games else math.nan

    def _notes(self) -> list[str]:
        """What every report of these games must say."""
        notes, deduction = describe_reuse(self.reused), self.strategy.deduction
        if self.games == self.layouts and not self.is_exact:
            drawn = plural(int(self._games.outcomes["by_chance"].sum()), "game")
            notes.append(f"chance had a say in its moves in {drawn} of seed {self.seed}, so its win rate is not exact")
        if self.read_exact_odds:
            notes.append(f'it read the exact odds, so it knew more than the deduction "{deduction}" gives')
        if deduction != "exact" and not self._setup.keeps_moves and not self._games.outcomes["checksum"].all():
            notes.append("as stored by msolve 0.4, its guesses include proven clicks, and it may have read exact odds")
        return notes

    @property
    def _headline(self) -> str:
        if self._is_unfinished:
            return "no win rate until the run has finished, as its first layouts are no fair sample"
        if self.is_exact:
            return f"win rate {self.win_rate:.2%}, exactly {Fraction(self.wins, self.games)}"
        luck = ", scored without luck" * (self.score == "expected")
        return f"win rate {self.win_rate:.2%} (95% interval {percent_range(*self.interval)}){luck}"

    def _blocks(self) -> list[str | Table]:
        start = "" if self.start is None else f", starting at {tuple(self.start)}"
        title = f"{self.name} on {describe_board(self._setup.board)}{start}, {self._setup.dealing}"
        if not self.games:
            return [title, "no games yet"]
        lines = [
            self._headline,
            f"{self.wins:,} of {plural(self.games, 'game')} won, {self._mean_guesses:.2f} guesses a game",
        ]
        if "tweaked" in self._games.extras:
            lines.append(f"it changed a move in {plural(self._tweaked_games, 'game')}")
        if self.fallbacks:
            lines.append(f"{plural(self.fallbacks, 'move')} fell back to a cheaper guess when the budget ran out")
        lines += self._notes()
        shares = {name: count / self.games for name, count in self.losses.items()}
        rows = [(name, f"{count:,}", f"{shares[name]:.2%}") for name, count in self.losses.items()]
        losses = [Table(("why lost", "games", "of all"), rows, list(shares.values()))] if rows else []
        return [title, "\n".join(lines), *losses]
