"""Playing whole games, one at a time or many in step."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from msolve.board import Cell, CellLike, Minefield, Position, Rules, as_cell, rules_of
from msolve.dealing import check_seed
from msolve.errors import MsolveError
from msolve.game import Move, Replay
from msolve.inference.analysis import analyze
from msolve.strategies import registry
from msolve.strategies.every_layout import LayoutPlayer
from msolve.strategies.luck_free import LuckFreePlayer
from msolve.strategies.own.model import ModelGuesser
from msolve.strategies.player import Player
from msolve.strategies.record import Strategy, StrategyLike, lineage

_MOST_IN_STEP, _MOST_CELLS_IN_STEP = 1_000, 2**21
_NO_GUESS_NOTICE = "The board was dealt to need no guess, so the odds of an ordinary game do not apply."


def games_in_step(rules: Rules) -> int:
    """How many games a model plays at once."""
    return min(_MOST_IN_STEP, _MOST_CELLS_IN_STEP // (rules.width * rules.height))


def player_class(score: str, layouts: int | None) -> Callable[..., Player]:
    return partial(LayoutPlayer, layouts=layouts) if layouts else LuckFreePlayer if score == "expected" else Player


def play_games(
    rules: Rules,
    strategy: Strategy,
    seed: int,
    games: Sequence[int],
    start: Cell | None = None,
    engine: str = "sweep",
    position: Position | None = None,
    score: str = "wins",
    layouts: int | None = None,
) -> NDArray[Any]:
    """An outcome for each of these games of `seed`, or of all the `layouts`. A model plays them all at once."""
    new_player = partial(player_class(score, layouts), rules, strategy, seed, engine, position)
    player = new_player()
    if isinstance(player.guesser, ModelGuesser):
        players = [player, *(new_player(player) for _ in games[1:])]
        outcomes = _in_step(player.guesser, players, games, start)
    else:
        outcomes = (player.finish(player.begin(game, start)) for game in games)
    return np.fromiter(outcomes, player.outcome_dtype, len(games))


def _in_step(model: ModelGuesser, players: list[Player], games: Sequence[int], start: Cell | None) -> Iterator[Any]:
    for player, game in zip(players, games, strict=False):
        start = player.begin(game, start)  # all see the same board at first, so the model is asked once
        player.open_first(start)
    playing = players[: len(games)]
    while turns := {player: turn for player in playing if (turn := player.next_turn())}:
        playing = list(turns)
        for player, cell in zip(playing, model.guess_all(list(turns.values())), strict=True):
            player.answer(turns[player], cell)
    return (player.outcome() for player in players)


def replay_game(
    rules: Rules, strategy: Strategy, seed: int, game: int, start: CellLike | None = None, engine: str = "sweep"
) -> Replay:
    """One game of `play_games`, with all its moves."""
    cell = None if start is None else rules.check_start(start)
    return Player(rules, strategy, seed, engine).replay(check_seed(game, "game"), cell)


def load_kernels(strategy: Strategy, engine: str, from_position: bool = False, score: str = "wins") -> None:
    """Load or compile the kernels that games need, by playing a few tiny ones. A user's code is not called."""
    rehearsed = root if isinstance(root := lineage(strategy)[-1], registry.BuiltIn) else registry.BUILT_IN["safest"]
    rules, position = Rules(width=4, height=4, mines=6), Position([[1, -1, -1, -1], *[[-1] * 4] * 3], 6)
    play_games(rules, rehearsed, 0, range(8), None, engine, position if from_position else None, score)
    analyze(position, engine)


def play(
    minefield: Minefield,
    strategy: StrategyLike = "best",
    start: CellLike | None = None,
    *,
    seed: int = 0,
    engine: str = "sweep",
) -> Replay:
    """Let a strategy play a given minefield. The first click is protected on the cells that `deal` kept free.

    Args:
        minefield: Where the mines are. The strategy does not see it.
        strategy: Anything that `msolve.strategy` takes.
        start: The first click, as (row, col). By default the strategy chooses.
        seed: Feeds a strategy that guesses at random.
        engine: "sweep", or the far slower "sat". The moves are the same.
    """
    if not isinstance(minefield, Minefield):
        raise MsolveError(f"play needs a Minefield, not {type(minefield).__name__}; see msolve.deal")
    cell = None if start is None else as_cell(start, minefield.shape)
    player = Player(rules_of(minefield), registry.strategy(strategy), seed, engine)
    replay = player.replay(0, cell, np.flatnonzero(minefield.mask))
    first = [Move(cell, guess and cell not in minefield._protected) for cell, guess in replay.moves[:1]]
    notice = _NO_GUESS_NOTICE if minefield._is_no_guess else None
    return replace(replay, minefield=minefield, moves=(*first, *replay.moves[1:]), notice=notice)
