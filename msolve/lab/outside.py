"""Games that another program or an agent played. They cannot be played again, so their moves are kept."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from msolve import kernels
from msolve.board import Cell, Minefield
from msolve.dealing import deal, minefield_of
from msolve.errors import MsolveError
from msolve.game import Move, Replay
from msolve.lab.games import MOVE, Games, name_losses
from msolve.lab.transcripts import Transcript
from msolve.strategies.outcomes import OUTCOME, outside_outcome
from msolve.strategies.own.agent import AgentGuesser

if TYPE_CHECKING:
    from msolve.lab.setup import Setup


def record(setup: Setup, replays: Iterable[Replay]) -> Games:
    """Replays as games 0, 1, 2, ... of the setup's seed."""
    games = []
    for game, replay in enumerate(replays):
        if replay.moves and replay.minefield != _minefield(setup, game, replay.moves):
            raise MsolveError(f"replay {game} is not on the board of game {game} of seed {setup.seed} of {setup.rules}")
        games.append(_kept(setup, game, replay))
    return Games.merge(games)


def play_agent(setup: Setup, numbers: Iterable[int]) -> Games:
    games = []
    for game in numbers:
        player = setup.player()
        kept = _kept(setup, game, player.replay(game, setup.start))
        kept.outcomes["read_odds"] = player._read_odds
        games.append(replace(kept, transcripts={game: Transcript(cast(AgentGuesser, player.guesser).exchanges)}))
    return Games.merge(games)


def restore(setup: Setup, games: Games, outcome: Any) -> Replay:
    """The replay of one of `games`."""
    game, position = int(outcome["game"]), setup.position
    moves = tuple(Move(Cell(*divmod(cell, setup.rules.width)), guess) for cell, guess in games.moves[game].tolist())
    preset = sum(not position.hidden[move.cell] for move in moves) if position else 0
    return Replay(
        _minefield(setup, game, moves), moves, bool(outcome["won"]), games.losses[outcome["loss"]], preset=preset
    )


def _kept(setup: Setup, game: int, replay: Replay) -> Games:
    loss = None if replay.won else str(replay.loss or "unknown")
    losses = name_losses([loss])
    opened = setup.rules.safe_cells if replay.won else int(np.count_nonzero(~replay.position().hidden))
    outcome = outside_outcome(game, replay.won, losses.index(loss), replay.guesses, opened)
    moves = np.array([(row * setup.rules.width + col, guess) for (row, col), guess in replay.moves], MOVE)
    return Games(np.array([outcome], OUTCOME), losses, {game: moves})


def _minefield(setup: Setup, game: int, moves: tuple[Move, ...]) -> Minefield:
    """A game without a click stands on the board dealt for the corner."""
    if setup.position:
        return minefield_of(setup.rules.shape, kernels.draw_layout(setup.position, setup.seed, game))
    return deal(setup.rules, moves[0].cell if moves else (0, 0), seed=setup.seed, game=game)
