"""A built-in strategy at work on what a counter knows. The minefield is out of its reach."""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache
from hashlib import blake2b
from math import comb

import numpy as np

from msolve.board import HIDDEN, Cell, Position, Rules, Shape
from msolve.errors import MsolveError
from msolve.kernels import dealing, guessing, solver
from msolve.kernels.endgame import BITS
from msolve.kernels.jit import Record, new_record, record
from msolve.kernels.sweep import PLAY_BUDGET, Counter
from msolve.kernels.valuation import Network
from msolve.strategies import network
from msolve.strategies.base import Strategy
from msolve.strategies.parameters import PARAMETERS

_OPENING_CELLS, _OPENINGS_KEPT = 6, 50_000
_SETTINGS = record(**dict.fromkeys(PARAMETERS, np.float64))


def settings_of(strategy: Strategy) -> Record:
    """The parameters as the kernels read them, with the effort applied."""
    settings = new_record(_SETTINGS, **strategy.parameters)
    for name in ("candidates", "third_move", "endgame_layouts", "endgame_work", "lookahead_work"):
        settings[name] = min(np.ceil(settings[name] * settings["effort"]), PARAMETERS[name].high)
    return settings


@lru_cache(maxsize=16)
def _openings(_strategy: str, _shape: Shape) -> dict[tuple[bytes, int], tuple[int, bool]]:
    """The first guesses of games recur, and depend on the position alone, so each is thought out once."""
    return {}


class Guesser:
    def __init__(self, strategy: Strategy, shape: Shape) -> None:
        self._at_random = strategy.deduction != "exact"
        self._stream = np.zeros(1, np.uint64)
        self._openings = _openings(repr(strategy.identity), shape)
        self.mind = None
        if strategy.network:
            self.mind = guessing.new_mind(shape, settings_of(strategy), Network(*network.decode(strategy.network)))

    def begin(self, seed: int, game: int) -> None:
        if self._at_random:
            self._stream[0] = dealing.open_stream(seed, game, dealing.STRATEGY_STREAM)

    def first_click(self, rules: Rules) -> Cell:
        """A corner is likeliest to open an area. Where an opening is promised, one further in shows more clues."""
        cells = rules.width * rules.height
        if self.mind and rules.first_click == "opening":
            depth = 3 if cells > 16 * 16 else 2
            with suppress(MsolveError):  # too many mines to keep so many cells free
                return rules.check_start((min(depth, (rules.height - 1) // 2), min(depth, (rules.width - 1) // 2)))
        elif self.mind and cells <= BITS and 1 < comb(cells, rules.mines) <= self.mind.settings["endgame_layouts"]:
            counter = solver.deduce(Position(np.full(rules.shape, HIDDEN), rules.mines), frozenset(), PLAY_BUDGET)
            assert counter
            return solver.cell_of(self.guess(counter)[0], rules.width)
        return Cell(0, 0)

    def guess(self, counter: Counter) -> tuple[int, bool]:
        """The square to open, and whether a budget ran out on the way. Exact deduction must have left its count."""
        if self.mind and counter.board.tally["opened"] <= _OPENING_CELLS:
            key = blake2b(counter.board.squares, digest_size=16).digest(), int(counter.board.tally["mines"])
            if key not in self._openings and len(self._openings) < _OPENINGS_KEPT:
                self._openings[key] = self._think(counter)
            return self._openings.get(key) or self._think(counter)
        if self.mind:
            return self._think(counter)
        if self._at_random:
            return guessing.random_square(counter.board, self._stream), False
        return guessing.safest_square(counter.board, counter.plan), False

    def _think(self, counter: Counter) -> tuple[int, bool]:
        assert self.mind
        return guessing.think(counter, self.mind), self.mind.choice["reason"] == guessing.FALLBACK
