"""Games that another program played. They cannot be played again, so their moves are kept."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from msolve.board import Cell
from msolve.dealing import deal
from msolve.errors import MsolveError
from msolve.game import Move, Replay
from msolve.lab.games import MOVE, Games, name_losses
from msolve.lab.setup import Setup
from msolve.strategies.outcomes import OUTCOME, outside_outcome


def record(setup: Setup, replays: Iterable[Replay]) -> Games:
    """Replays as games 0, 1, 2, ... of the setup's seed."""
    rows, moves, losses = [], {}, name_losses([])
    for game, replay in enumerate(replays):
        if replay.moves and replay.minefield != deal(setup.rules, replay.moves[0].cell, seed=setup.seed, game=game):
            raise MsolveError(f"replay {game} is not on the board of game {game} of seed {setup.seed} of {setup.rules}")
        loss = None if replay.won else str(replay.loss or "unknown")
        losses = name_losses([*losses, loss])
        opened = setup.rules.safe_cells if replay.won else int(np.count_nonzero(~replay.position().hidden))
        rows.append(outside_outcome(game, replay.won, losses.index(loss), replay.guesses, opened))
        moves[game] = np.array([(row * setup.rules.width + col, guess) for (row, col), guess in replay.moves], MOVE)
    return Games(np.array(rows, OUTCOME), losses, moves)


def restore(setup: Setup, games: Games, outcome: Any) -> Replay:
    """The replay of one of `games`. One without a click stands on the board dealt for the corner."""
    game = int(outcome["game"])
    moves = tuple(Move(Cell(*divmod(cell, setup.rules.width)), guess) for cell, guess in games.moves[game].tolist())
    minefield = deal(setup.rules, moves[0].cell if moves else (0, 0), seed=setup.seed, game=game)
    return Replay(minefield, moves, bool(outcome["won"]), games.losses[outcome["loss"]])
