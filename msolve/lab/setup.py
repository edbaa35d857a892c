"""All that decides the games of a run."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any, Literal, cast, get_args

import numpy as np
from numpy.typing import NDArray

from msolve.board import HIDDEN, PLAY_BUDGET, Cell, Position, Rules, one_of, rules_of, whole_number
from msolve.dealing import check_seed
from msolve.errors import BudgetExceeded, MsolveError
from msolve.game import Replay
from msolve.inference.analysis import analyze, check_engine
from msolve.lab import outside
from msolve.lab.games import Games
from msolve.lab.store.parameters import as_json, without_hashes
from msolve.parallel.jobs import Job
from msolve.strategies import registry
from msolve.strategies.every_layout import MOST_LAYOUTS, count_layouts, count_layouts_of
from msolve.strategies.games import games_in_step, load_kernels, play_games, player_class
from msolve.strategies.player import Player
from msolve.strategies.record import Strategy, StrategyLike, functions_of, lineage
from msolve.version import source_hash

Score = Literal["wins", "expected"]
SCORES: tuple[Score, ...] = get_args(Score)
GameCount = int | Literal["all"]
MOST_GAMES = 10**12
DESCRIBED = "rules", "strategy", "seed", "start", "engine", "position", "score", "layouts"
OUTSIDE = "outside"  # in place of an engine, for games that another program played


@dataclass(frozen=True)
class Setup:
    """With the same setup, game number i is the same game anywhere."""

    rules: Rules
    strategy: Strategy
    seed: int
    start: Cell | None
    engine: str
    position: Position | None = None  # where the games start. The rules then promise the first click nothing
    score: Score = "wins"
    layouts: int | None = None  # if game i is on layout i of so many, and not on a board that the seed deals
    source: str = field(default_factory=source_hash, compare=False)  # of the msolve that made this setup

    @classmethod
    def checked(
        cls,
        board: Rules | Position,
        spec: StrategyLike,
        seed: int,
        start: Any = None,
        engine: str = "sweep",
        score: str = "wins",
        keeps_games: bool = False,
    ) -> Setup:
        """A setup from a user's arguments. Only a call that `keeps_games` may spend an agent's calls."""
        position = _check_position(board, start) if isinstance(board, Position) else None
        rules, strategy = rules_of(position) if position else check_rules(board), registry.strategy(spec)
        if not keeps_games:
            refuse_agent(strategy)
        if one_of(score, "score", SCORES) == "expected" and strategy.deduction != "exact":
            raise MsolveError(
                f'score "expected" needs exact deduction, and that of {strategy.name} is "{strategy.deduction}": '
                "count its wins"
            )
        if score == "expected" and strategy.is_agent:
            raise MsolveError('score "expected" would ask an agent for moves after it has lost: count its wins')
        cell = None if start is None else rules.check_start(start)
        return cls(rules, strategy, check_seed(seed), cell, check_engine(engine), position, cast(Score, score))

    def with_games(self, games: GameCount) -> tuple[Setup, int]:
        """The setup for a user's `games`, and how many they are."""
        if not is_all(games):
            return self, check_games(games)
        if self.score == "expected":
            raise MsolveError('games="all" leaves no luck in the boards to take out: count its wins')
        if self.strategy.is_agent:
            raise MsolveError('an agent need not repeat itself, so games="all" would not be exact: give a number')
        if self.position is not None:
            layouts = count_layouts_of(self.position, 'games="all"')
        else:
            depends_on_start = self.rules.first_click == "opening"
            start = self.player().begin(0, self.start) if depends_on_start else None
            layouts = count_layouts(self.rules, start or Cell(0, 0), 'games="all"')
        return replace(self, layouts=layouts), layouts

    @property
    def board(self) -> Rules | Position:
        """What deals the boards."""
        return self.position or self.rules

    @property
    def keeps_moves(self) -> bool:
        """Whether its games are kept move by move, as they cannot be played again."""
        return self.engine == OUTSIDE or self.strategy.is_agent

    @property
    def dealing(self) -> str:
        """Which boards the games are on, as reports say it."""
        return f"every layout ({self.layouts:,})" if self.layouts else f"seed {self.seed}"

    def play(self, games: Sequence[int]) -> Games:
        """These games, played here."""
        if self.strategy.is_agent:
            return outside.play_agent(self, games)
        outcomes = self._outcomes(self.seed, games)
        if self.layouts and functions_of(self.strategy):  # a user's code may take chance from elsewhere than `rng`
            doubted = np.flatnonzero(~outcomes["by_chance"])
            again = self._outcomes(self.seed ^ 1, outcomes["game"][doubted].tolist())
            outcomes["by_chance"][doubted] = again != outcomes[doubted]
        return Games(outcomes)

    def _outcomes(self, seed: int, games: Sequence[int]) -> NDArray[Any]:
        how = self.start, self.engine, self.position, self.score, self.layouts
        return play_games(self.rules, self.strategy, seed, games, *how)

    def player(self) -> Player:
        return player_class("wins", self.layouts)(self.rules, self.strategy, self.seed, self.engine, self.position)

    def replay(self, game: int) -> Replay:
        return self.player().replay(game, self.start)

    def job(self, work: Callable[[Setup, Any], Any]) -> Job:
        """For the runner: `work` on this setup and some game numbers."""
        prepare = partial(load_kernels, self.strategy, self.engine, bool(self.position), self.score)
        size = games_in_step(self.rules) if self.strategy.is_batched else None
        job = Job(self.strategy.name, partial(work, self), prepare, functions_of(self.strategy), batch_size=size)
        return job._replace(waits=self.strategy.is_agent)

    def describe(self) -> dict[str, Any]:
        """The setup as plain JSON values."""
        game: dict[str, Any] = {"seed": self.seed, "start": self.start, "engine": self.engine}
        unusual = {"position": self.position and str(self.position).splitlines(), "score": self.score}
        game |= {
            key: value for key, value in (unusual | {"layouts": self.layouts}).items() if value not in (None, "wins")
        }
        return as_json({"rules": asdict(self.rules), "strategy": self.strategy.identity, **game})

    @classmethod
    def from_description(cls, described: dict[str, Any]) -> Setup:
        """The setup that `describe` wrote. Its strategy is a record."""
        rules = Rules(**described["rules"])
        start = None if described["start"] is None else rules.check_start(described["start"])
        strategy, seed = _strategy_of(**described["strategy"]), whole_number(described["seed"], "seed")
        clues = [[HIDDEN if symbol == "?" else int(symbol) for symbol in row] for row in described.get("position", ())]
        position = Position(clues, rules.mines) if clues else None
        if position and position.shape != rules.shape:
            raise MsolveError("its position does not have the size of its rules")
        score = one_of(described.get("score", "wins"), "score", SCORES)
        layouts = whole_number(described["layouts"], "layouts", 1, MOST_LAYOUTS) if "layouts" in described else None
        return cls(rules, strategy, seed, start, described["engine"], position, score, layouts)

    def differences(self, stored: Setup) -> dict[str, str]:
        """By key, what `stored` has in place of this setup's values, such as "seed 1, not 0"."""
        mine, theirs = (_flatten(each.describe() | {"score": each.score}) for each in (self, stored))
        worded = {"position": "another position to start from", "layouts": f"{stored.dealing}, not {self.dealing}"}
        return {
            key: worded.get(key) or f"{key} {json.dumps(theirs.get(key))}, not {json.dumps(mine.get(key))}"
            for key in {**mine, **theirs}
            if key not in mine or key not in theirs or theirs[key] not in (mine[key], without_hashes(mine[key]))
        }

    def check_same(self, stored: Setup, problem: str, remedy: str) -> None:
        """Refuse the games of another setup, and tell how to ask for an earlier version if they are of one."""
        if differences := self.differences(stored):
            root, other = (lineage(each.strategy)[-1] for each in (self, stored))
            if (root.name, root.kind) == (other.name, "built-in") and root.version != other.version:
                asked = (
                    f'msolve.strategy("{root.name}", version={other.version}) or {root.name},version={other.version}'
                )
                remedy = f"go on with {asked}, or {remedy}"
            raise MsolveError(f"{problem} with {'; '.join([*differences.values()][:3])}: {remedy}")


def describe_board(board: Rules | Position) -> str:
    """What deals the boards, as reports say it."""
    if not isinstance(board, Position):
        return str(board)
    return f"a position of {board.width}x{board.height}/{board.mines} with {board.hidden.sum():,} hidden"


def _check_position(position: Position, start: Any) -> Position:
    """The position without its flags, which are only notes, or an error if no game can start from it."""
    try:
        analysis = analyze(position, "sweep", budget=PLAY_BUDGET)
    except BudgetExceeded:
        raise BudgetExceeded(
            f"games cannot start from a position that takes over {PLAY_BUDGET:,} steps to count"
        ) from None
    if analysis._is_won:
        raise MsolveError("the game is won: no cell is left to open")
    if start is not None:
        analysis._hidden_cell(start)
    return Position(position.clues, position.mines)


def _strategy_of(base: dict[str, Any] | None = None, **identity: Any) -> Strategy:
    strategy = Strategy(**identity, base=None if base is None else _strategy_of(**base))
    if not isinstance(strategy.name, str) or not isinstance(strategy.parameters, dict):
        raise MsolveError("its strategy needs a name and parameters by name")
    return strategy


def refuse_agent(strategy: Strategy) -> None:
    if strategy.is_agent:
        raise MsolveError(f"{strategy.name} is an agent, whose calls only simulate, compare, sweep and grade keep")


def sharpest_score(strategy: Strategy) -> Score:
    """Without luck, where the strategy's deduction allows that."""
    return "expected" if strategy.deduction == "exact" else "wins"


def is_all(games: object) -> bool:
    return isinstance(games, str) and games == "all"


def check_games(games: GameCount) -> int:
    if is_all(games):
        raise MsolveError('only simulate and compare take games="all": give a number of games')
    return whole_number(games, "games", 1, MOST_GAMES)


def check_rules(rules: Any) -> Rules:
    if not isinstance(rules, Rules):
        raise MsolveError(f"rules must be Rules, such as Rules.expert(), not {rules!r:.60}")
    return rules


def _flatten(values: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat = {}
    for key, value in values.items():
        flat.update(_flatten(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value})
    return flat
