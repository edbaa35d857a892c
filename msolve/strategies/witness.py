"""Games of which the positions are kept in which the strategy was asked."""

from copy import deepcopy
from typing import NamedTuple

from msolve.board import Cell, Position
from msolve.game import Replay
from msolve.strategies.player import Player
from msolve.strategies.turn import Chance, Turn


class Decision(NamedTuple):
    """A move that neither the strategy's deduction nor a given start made, after `step` others."""

    step: int
    position: Position
    cell: Cell
    chance: Chance  # as it was before the choice


class Witness(Player):
    def watch(self, game: int, start: Cell | None = None) -> tuple[Replay, list[Decision]]:
        self._asked: list[tuple[Position, Cell, Chance]] = []
        replay = self.replay(game, start)
        steps = {move.cell: step for step, move in enumerate(replay.moves)}
        starts = [cell for cell in self._start if cell != start and cell in steps]
        asked = [(self._first_position, cell, Chance(self.seed, game)) for cell in starts] + self._asked
        return replay, [Decision(steps[cell], position, cell, chance) for position, cell, chance in asked]

    def _ask(self, turn: Turn) -> None:
        position, chance = turn.position, deepcopy(turn.chance)
        super()._ask(turn)
        self._asked.append((position, self.choices[-1], chance))
