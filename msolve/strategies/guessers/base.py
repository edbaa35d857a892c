"""What games, `advise` and the CodinGame bot ask of a strategy."""

from abc import ABC, abstractmethod
from fractions import Fraction
from typing import ClassVar

from msolve.board import Cell, Position, Rules, Shape
from msolve.inference.analysis import Analysis, analyze
from msolve.strategies.base import Strategy
from msolve.strategies.parameters import Range
from msolve.strategies.turn import Turn


class Guesser(ABC):
    """A way of guessing, for boards of one shape. Only `guess` must be written.

    One guesser plays many games, so a move may depend only on the turn and on `self.strategy.parameters`.
    """

    ranges: ClassVar[dict[str, Range]] = {}  # the values that `msolve.strategy` allows for each parameter

    def __init__(self, strategy: Strategy, shape: Shape) -> None:
        self.strategy, self.shape = strategy, shape

    @abstractmethod
    def guess(self, turn: Turn) -> Cell:
        """The hidden cell to open when the strategy's deduction proves none safe."""

    def first_click(self, turn: Turn, rules: Rules) -> Cell:
        """A corner, as that is likeliest to open an area."""
        return Cell(0, 0)

    def move(self, turn: Turn) -> Cell:
        """The next cell in any position: a proven one, or else the guess."""
        return turn.proven_cell() or self.guess(turn)

    def advise(self, turn: Turn) -> tuple[Cell, Fraction | None]:
        """The move, and the chance of a win if that is known exactly."""
        return self.move(turn), None

    def analyse(self, position: Position) -> Analysis:
        """The analysis to advise by, where the caller has none. This one loads no kernels."""
        return analyze(position)
