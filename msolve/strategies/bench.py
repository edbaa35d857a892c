"""A signature of a strategy's play: any other guess in a fixed set of games changes it."""

from __future__ import annotations

from hashlib import sha256

from msolve.board import Rules
from msolve.kernels import table
from msolve.strategies.base import Strategy
from msolve.strategies.playing import Player

_GAMES = (
    (Rules.expert(), 400),
    (Rules.expert("opening"), 100),
    (Rules.intermediate("any"), 100),
    (Rules.beginner(), 100),
    (Rules(width=12, height=10, mines=36), 100),
)


def signature(strategy: Strategy) -> str:
    digest = sha256()
    for rules, games in _GAMES:
        player = Player(rules, strategy, 0, "sweep")
        for game in range(games):
            start = player.begin(game, None)
            table.deal(player.table, game, *start)
            outcome = [int(field) for field in player.finish(start)]
            digest.update(repr((tuple(start), player.guesses, outcome)).encode())
    return digest.hexdigest()[:12]
