"""All that a guesser may know when it is asked for a move. The minefield is not among it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from msolve import kernels
from msolve.board import Cell, Position, rounded
from msolve.inference.analysis import Analysis


class Reasoning:
    """What a guesser can tell about its guess. It is asked only on demand, perhaps when the game has moved on."""

    def values(self, analysis: Analysis) -> NDArray[np.float64] | None:
        """[row, col]: what it made of the cells that it weighed."""
        return None

    def win_chance(self, analysis: Analysis) -> Fraction | None:
        """The chance of a win, if it knows that exactly."""
        return None


@dataclass
class Chance:
    """The random numbers of one game of a seed or, without a `game`, of one piece of advice."""

    seed: int
    game: int | None = None
    _generators: dict[int, np.random.Generator] = field(default_factory=dict)

    def rng(self, tweaks: int = 0) -> np.random.Generator:
        """A strategy's generator. Each tweak on top of it has another, so that its draws do not move the base's."""
        if tweaks not in self._generators:
            self._generators[tweaks] = self._new_rng(tweaks)
        return self._generators[tweaks]

    def _new_rng(self, tweaks: int) -> np.random.Generator:
        state = self.seed if self.game is None else kernels.strategy_stream(self.seed, self.game)
        return np.random.default_rng(state + (tweaks << 64))

    @property
    def is_used(self) -> bool:
        """Whether any strategy has been handed a source of chance."""
        return bool(self._generators) or "stream" in vars(self)

    @property
    def has_drawn(self) -> bool:
        """Whether any strategy has taken a number from one."""
        return "stream" in vars(self) or any(
            rng.bit_generator.state != self._new_rng(tweaks).bit_generator.state
            for tweaks, rng in self._generators.items()
        )

    @cached_property
    def stream(self) -> NDArray[np.uint64]:
        return np.array([kernels.strategy_stream(self.seed, self.game or 0)], np.uint64)


@dataclass(slots=True)
class Turn:
    """A position, in whichever form a guesser asks for. A form that it does not use costs nothing.

    In a game, `live` is what the game loop knows. Elsewhere everything comes from the analysis. The fields from
    `fell_back` to `reasoning` are the guesser's to set.
    """

    deduction: str
    chance: Chance
    analyse: Callable[[], Analysis]
    live: kernels.Solver | None = None
    fell_back: bool = False  # it had to settle for a cheaper rule
    was_tweaked: bool = False  # the move is not that of the tweak's base
    read_odds: bool = False  # a user's function asked for exact answers
    reasoning: Reasoning | None = None
    _analysis: Analysis | None = field(default=None, init=False)

    @property
    def analysis(self) -> Analysis:
        """The exact probabilities and the lookahead features, as an own heuristic gets them."""
        if self._analysis is None:
            self._analysis = self.analyse()
        return self._analysis

    @property
    def position(self) -> Position:
        """What the player sees. It takes no count."""
        return self.live.position() if self.live else self.analysis.position

    def read_clues(self, clues: NDArray[np.int8]) -> None:
        """Fill in the position's clues, which is faster than making it."""
        if self.live:
            self.live.read_clues(clues)
        else:
            clues[:] = self.position.clues

    @property
    def rng(self) -> np.random.Generator:
        """The only source of chance that lets a game be played again."""
        return self.chance.rng()

    @property
    def solver(self) -> kernels.Solver:
        """The position in the kernels, after the strategy's deduction. Use it at once: its memory is shared."""
        if self.live:
            return self.live
        known = self.analysis.mines if self.deduction == "exact" else self.analysis.known_mines
        return kernels.Solver.of(self.analysis.position, known, self.analysis.budget, self.deduction)

    def end(self) -> None:
        """The game moves on, so an analysis that someone has kept must no longer look into it."""
        if self._analysis is not None:
            self._analysis._live = None

    def is_hidden(self, cell: Cell) -> bool:
        return self.live.is_hidden(cell) if self.live else bool(self.analysis.position.hidden[cell])

    def proven_cell(self) -> Cell | None:
        """The first cell that the strategy's deduction proves safe. In a game, the loop has opened them all."""
        return min(self.analysis.safe, default=None) if self.deduction == "exact" else self.solver.safe_cell()

    def safest_cell(self) -> Cell:
        """A certainly safe cell, or else the first of those least likely to be a mine."""
        if self.live and self.deduction == "exact" and self._analysis is None:  # the loop's count is at hand
            return self.live.safest_cell()
        scores = rounded(self.analysis.probabilities) - self.analysis.safe_mask + self.analysis.mine_mask
        return Cell(*divmod(int(np.nanargmin(scores)), scores.shape[1]))

    def random_cell(self) -> Cell:
        """Any hidden cell that the strategy's deduction has not shown to be a mine."""
        return self.solver.random_cell(self.chance.stream)

    def any_of(self, mask: NDArray[np.bool_]) -> Cell:
        """One of the true cells of a mask, all equally likely."""
        cells = np.flatnonzero(mask)
        return Cell(*divmod(int(cells[self.rng.integers(len(cells)) if len(cells) > 1 else 0]), mask.shape[1]))
