"""Playouts as Python calls them: for the tuner on its games' minefields, and for `deep` on layouts that it draws."""

from collections.abc import Sequence

import numpy as np

from msolve.board import PLAY_BUDGET, Cell, Position
from msolve.errors import BudgetExceeded

from .compiler.structs import Array, new_record
from .counting.sweep import new_counter
from .game import playouts
from .game_loop import STATUSES, GameLoop, Status, draw_layout
from .searcher import Searcher
from .solver import square_of

_KEPT_STOPS = 1_000


class PlayoutLoop(GameLoop):
    """A game loop that plays on by itself, with the guesses of a `searcher` for the same shape."""

    def __init__(self, searcher: Searcher) -> None:
        super().__init__(searcher.shape, "exact")
        old, new = (new_counter(self._shape, PLAY_BUDGET) for _ in range(2))
        stops, search = np.zeros(len(self._game.field) + _KEPT_STOPS, playouts.STOP), searcher.search
        self._playout = playouts.Playout(new_record(playouts.PLAYOUT), self._game, search, old, new, stops)
        self._counters = self._game.counter, search.scratch, old, new

    @property
    def work(self) -> int:
        """The steps of all counts and searches so far."""
        return sum(int(counter.graph.summary["work"]) for counter in self._counters)

    def begin_game(self, mines: Array, seed: int, game: int) -> None:
        """As `begin`. The seed and the game's number decide how mines are dealt again."""
        self.begin(mines)
        status = self._playout.status
        status["seed"], status["number"], status["stops"] = seed, game, 0

    def play_out(self, cell: Cell) -> float:
        """The score of the game without luck, given that this cell is opened next and is safe."""
        if (score := playouts.play_out(self._playout, square_of(cell, self._width))) < 0:
            raise BudgetExceeded(f"game {self._playout.status['number']} has a position too hard to score without luck")
        return score

    def pass_region(self) -> Status:
        """After the searcher has solved a region, open its safe cells, as a player would who had all the luck."""
        return STATUSES[playouts.pass_region(self._playout)]

    def scores(self, position: Position, cells: Sequence[Cell], seed: int, games: range) -> Array:
        """[game, cell]: `play_out` of each cell, on these games from a position in which a guess is due."""
        scores = np.empty((len(games), len(cells)))
        for game, row in zip(games, scores, strict=True):
            self.begin_game(draw_layout(position, seed, game), seed, game)
            self.reveal(position)
            self.play_on()
            saved = self.save()
            for index, cell in enumerate(cells):
                self.restore(saved)
                row[index] = self.play_out(cell)
        return scores
