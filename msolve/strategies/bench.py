"""A signature of a strategy's play: any other guess in a fixed set of games changes it."""

from hashlib import sha256

from msolve import kernels
from msolve.board import Rules
from msolve.strategies.outcomes import OUTCOME
from msolve.strategies.player import Player
from msolve.strategies.record import Strategy

_GAMES = (
    (Rules.expert(), 400),
    (Rules.expert("opening"), 100),
    (Rules.intermediate("any"), 100),
    (Rules.beginner(), 100),
    (Rules(width=12, height=10, mines=36), 100),
)


def signature(strategy: Strategy) -> str:
    digest, step = sha256(), 100 if "playout_work" in strategy.parameters else 1  # playouts are slow
    for rules, games in _GAMES:
        player = Player(rules, strategy, 0)
        for game in range(0, games, step):
            _, won, loss, _, opened, fallbacks, *_ = played = player.finish(start := player.begin(game))
            extras = played[len(OUTCOME.descr) :]
            outcome = list(map(int, (game, won, loss, len(player.choices), opened, fallbacks, *extras)))
            guesses = [kernels.square_of(cell, rules.width) for cell in player.choices]
            digest.update(repr((tuple(start or ()), guesses, outcome)).encode())
    return digest.hexdigest()[:12]
