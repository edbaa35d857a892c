"""All that decides the games of a run."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any

from msolve.board import Cell, Rules, whole_number
from msolve.errors import MsolveError
from msolve.game import Replay, check_seed
from msolve.inference.analysis import check_engine
from msolve.lab.games import Games
from msolve.lab.runs.jobs import Job
from msolve.strategies import registry
from msolve.strategies.base import Strategy, StrategyLike
from msolve.strategies.code_hash import FIRST_HASHES, SCHEME, code_hash
from msolve.strategies.playing import load_kernels, play_games, replay_game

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

    @classmethod
    def checked(cls, rules: Rules, spec: StrategyLike, seed: int, start: Any = None, engine: str = "sweep") -> Setup:
        """A setup from a user's arguments."""
        cell = None if start is None else check_rules(rules).check_start(start)
        return cls(check_rules(rules), registry.strategy(spec), check_seed(seed), cell, check_engine(engine))

    def play(self, games: Sequence[int]) -> Games:
        """These games, played here."""
        return Games(play_games(self.rules, self.strategy, self.seed, games, self.start, self.engine))

    def replay(self, game: int) -> Replay:
        return replay_game(self.rules, self.strategy, self.seed, game, self.start, self.engine)

    def job(self, work: Callable[[Setup, Any], Any]) -> Job:
        """For the runner: `work` on this setup and some game numbers."""
        prepare = partial(load_kernels, self.strategy, self.engine)
        return Job(self.strategy.name, partial(work, self), prepare, [self.strategy.function])

    def describe(self) -> dict[str, Any]:
        """The setup as plain JSON values."""
        identity = self.strategy.identity
        if self.strategy.function and self.hash_scheme != SCHEME:
            identity["code"] = FIRST_HASHES.get(identity["code"]) or code_hash(self.strategy.function, self.hash_scheme)
        game = {"seed": self.seed, "start": self.start, "engine": self.engine}
        return as_json({"rules": asdict(self.rules), "strategy": identity, **game}, self.hash_scheme)

    @classmethod
    def from_description(cls, described: dict[str, Any], hash_scheme: int) -> Setup:
        """The setup that `describe` wrote. An own heuristic comes back without its function."""
        rules = Rules(**described["rules"])
        start = None if described["start"] is None else rules.check_start(described["start"])
        strategy = Strategy(**described["strategy"])
        if not isinstance(strategy.name, str) or not isinstance(strategy.parameters, dict):
            raise MsolveError("its strategy needs a name and parameters by name")
        return cls(rules, strategy, whole_number(described["seed"], "seed"), start, described["engine"], hash_scheme)

    def differences(self, other: Setup) -> list[str]:
        """What `other` has in place of this setup's values, such as "seed 1, not 0"."""
        mine = _flatten(replace(self, hash_scheme=other.hash_scheme).describe())
        theirs = _flatten(other.describe())
        return [
            f"{key} {json.dumps(theirs.get(key))}, not {json.dumps(mine.get(key))}"
            for key in {**mine, **theirs}
            if key not in mine or key not in theirs or mine[key] != theirs[key]
        ]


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
