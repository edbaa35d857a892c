"""All that decides the games of a run."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any, Literal, cast, get_args

from msolve.board import HIDDEN, PLAY_BUDGET, Cell, Position, Rules, one_of, rules_of, whole_number
from msolve.dealing import check_seed
from msolve.errors import BudgetExceeded, MsolveError
from msolve.game import Replay
from msolve.inference.analysis import analyze, check_engine
from msolve.lab.games import Games
from msolve.parallel.jobs import Job
from msolve.strategies import registry
from msolve.strategies.code_hash import FIRST_HASHES, SCHEME, code_hash
from msolve.strategies.games import games_in_step, load_kernels, play_games
from msolve.strategies.player import Player
from msolve.strategies.record import Strategy, StrategyLike, functions_of

Score = Literal["wins", "expected"]
SCORES: tuple[Score, ...] = get_args(Score)
MOST_GAMES = 10**12
# How `as_json` writes what JSON cannot hold: its type, and then its hash or the repr of a plain value.
HASHED = re.compile(r"<(\w+) (?:[0-9a-f]{16}>|-?inf>|nan>|\w*[('<])")
OUTSIDE = "outside"  # in place of an engine, for games that another program played


@dataclass(frozen=True)
class Setup:
    """With the same setup, game number i is the same game anywhere."""

    rules: Rules
    strategy: Strategy
    seed: int
    start: Cell | None
    engine: str
    hash_scheme: int = field(default=SCHEME, compare=False)  # a stored run keeps the one that it began with
    position: Position | None = None  # where the games start. The rules then promise the first click nothing
    score: Score = "wins"

    @classmethod
    def checked(
        cls,
        board: Rules | Position,
        spec: StrategyLike,
        seed: int,
        start: Any = None,
        engine: str = "sweep",
        score: str = "wins",
    ) -> Setup:
        """A setup from a user's arguments."""
        position = _check_position(board, start) if isinstance(board, Position) else None
        rules, strategy = rules_of(position) if position else check_rules(board), registry.strategy(spec)
        if one_of(score, "score", SCORES) == "expected" and strategy.deduction != "exact":
            raise MsolveError(
                f'score "expected" needs exact deduction, and that of {strategy.name} is "{strategy.deduction}": '
                "count its wins"
            )
        cell = None if start is None else rules.check_start(start)
        return cls(rules, strategy, check_seed(seed), cell, check_engine(engine), SCHEME, position, cast(Score, score))

    @property
    def board(self) -> Rules | Position:
        """What deals the boards."""
        return self.position or self.rules

    def play(self, games: Sequence[int]) -> Games:
        """These games, played here."""
        how = self.start, self.engine, self.position, self.score
        return Games(play_games(self.rules, self.strategy, self.seed, games, *how))

    def replay(self, game: int) -> Replay:
        return Player(self.rules, self.strategy, self.seed, self.engine, self.position).replay(game, self.start)

    def job(self, work: Callable[[Setup, Any], Any]) -> Job:
        """For the runner: `work` on this setup and some game numbers."""
        prepare = partial(load_kernels, self.strategy, self.engine, bool(self.position), self.score)
        size = games_in_step(self.rules) if self.strategy.is_batched else None
        return Job(self.strategy.name, partial(work, self), prepare, functions_of(self.strategy), batch_size=size)

    def describe(self) -> dict[str, Any]:
        """The setup as plain JSON values."""
        identity = self.strategy.identity
        if self.strategy.function is not None and self.hash_scheme != SCHEME:
            identity["code"] = FIRST_HASHES.get(identity["code"]) or code_hash(self.strategy.function, self.hash_scheme)
        game: dict[str, Any] = {"seed": self.seed, "start": self.start, "engine": self.engine}
        unusual = {"position": self.position and str(self.position).splitlines(), "score": self.score}
        game |= {key: value for key, value in unusual.items() if value not in (None, "wins")}
        return as_json({"rules": asdict(self.rules), "strategy": identity, **game}, self.hash_scheme)

    @classmethod
    def from_description(cls, described: dict[str, Any], hash_scheme: int) -> Setup:
        """The setup that `describe` wrote. An own heuristic comes back without its function."""
        rules = Rules(**described["rules"])
        start = None if described["start"] is None else rules.check_start(described["start"])
        strategy, seed = _strategy_of(**described["strategy"]), whole_number(described["seed"], "seed")
        clues = [[HIDDEN if symbol == "?" else int(symbol) for symbol in row] for row in described.get("position", ())]
        position = Position(clues, rules.mines) if clues else None
        if position and position.shape != rules.shape:
            raise MsolveError("its position does not have the size of its rules")
        score = one_of(described.get("score", "wins"), "score", SCORES)
        return cls(rules, strategy, seed, start, described["engine"], hash_scheme, position, score)

    def differences(self, other: Setup) -> list[str]:
        """What `other` has in place of this setup's values, such as "seed 1, not 0"."""
        mine = _flatten(replace(self, hash_scheme=other.hash_scheme).describe() | {"score": self.score})
        theirs = _flatten(other.describe() | {"score": other.score})
        return [
            "another position to start from"
            if key == "position"
            else f"{key} {json.dumps(theirs.get(key))}, not {json.dumps(mine.get(key))}"
            for key in {**mine, **theirs}
            if key not in mine or key not in theirs or mine[key] != theirs[key]
        ]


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


def check_games(games: int) -> int:
    return whole_number(games, "games", 1, MOST_GAMES)


def check_rules(rules: Any) -> Rules:
    if not isinstance(rules, Rules):
        raise MsolveError(f"rules must be Rules, such as Rules.expert(), not {rules!r:.60}")
    return rules


def as_json(value: Any, scheme: int = SCHEME) -> Any:
    """A value as standard JSON can hold it; a parameter that it cannot hold stands as its hash."""
    if isinstance(value, dict) and all(isinstance(key, str) for key in value):
        return {key: as_json(item, scheme) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_json(item, scheme) for item in value]
    if value is None or isinstance(value, str | int) or (isinstance(value, float) and value - value == 0):
        return value
    return f"<{type(value).__name__} {code_hash(value, scheme, is_parameter=True)}>"


def _flatten(values: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat = {}
    for key, value in values.items():
        flat.update(_flatten(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value})
    return flat
