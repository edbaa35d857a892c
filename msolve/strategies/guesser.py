"""What games, `advise` and the CodinGame bot ask of a strategy."""

from abc import ABC, abstractmethod
from contextlib import suppress
from typing import ClassVar

from msolve.board import Cell, Position, Rules, Shape, as_cell
from msolve.dealing import name_of_game
from msolve.errors import MsolveError, StrategyError
from msolve.inference.analysis import Analysis, analyze
from msolve.strategies.advice import Advice, advice_on
from msolve.strategies.builtin.parameters import Ranges
from msolve.strategies.record import Strategy
from msolve.strategies.turn import Turn
from msolve.wording import plural


class NoMove(StrategyError):
    """A player's answer is no move. In a game that is recorded, this is its `loss`; elsewhere it is an error."""

    loss: str
    cell: Cell | None  # that it named


class Guesser(ABC):
    """A way of guessing, for boards of one shape. Only `guess` must be written.

    One guesser plays many games, so a move may depend only on the turn and on `self.strategy.parameters`.
    The docstrings of a built-in guesser and of its `first_click` go into the reference.
    """

    ranges: ClassVar[Ranges] = {}  # the values that `msolve.strategy` allows for each parameter

    def __init__(self, strategy: Strategy, shape: Shape) -> None:
        self.strategy, self.shape = strategy, shape

    @abstractmethod
    def guess(self, turn: Turn) -> Cell:
        """The hidden cell to open when the strategy's deduction proves none safe."""

    def first_click(self, turn: Turn, rules: Rules) -> Cell:
        """The top left corner."""
        return Cell(0, 0)  # a corner is likeliest to open an area

    def checked_guess(self, turn: Turn) -> Cell:
        """The guess, or an error if it is no hidden cell. The kernels would not notice."""
        return self.checked(turn, self.guess(turn))

    def checked(self, turn: Turn, answer: object) -> Cell:
        try:
            cell = as_cell(answer, self.shape)
        except MsolveError as error:
            raise self.fault(turn, f"chose no cell of the board: {error}") from None
        if not turn.is_hidden(cell):
            raise self.fault(turn, f"chose {tuple(cell)}, which is already revealed")
        return cell

    def fault(self, turn: Turn, what: str) -> StrategyError:
        position, game = turn.position, turn.chance.game
        who = self.strategy.name + ("" if game is None else f" in {name_of_game(game)}")
        return StrategyError(f"{who} {what}\nThe position, with {plural(position.mines, 'mine')}:\n{position}")

    def move(self, turn: Turn) -> Cell:
        """The next cell in any position: a proven one, or else the guess."""
        return turn.proven_cell() or self.checked_guess(turn)

    def advise(self, turn: Turn) -> Advice:
        """The move, with its risk, and the chance of a win if that is known exactly."""
        return advice_on(turn, self.move(turn))

    def analyse(self, position: Position) -> Analysis:
        """The analysis to advise by, where the caller has none. This one loads no kernels."""
        return analyze(position)


def usual_start(rules: Rules) -> Cell:
    """The usual first click is the top left corner.

    Where an opening is promised, a cell further in shows more clues. It is then (3, 3), or (2, 2) on boards of up to
    256 cells, as far as the board's size and its mines allow.
    """
    depth = (3 if rules.width * rules.height > 16 * 16 else 2) * (rules.first_click == "opening")
    return start_or_corner(rules, Cell(min(depth, (rules.height - 1) // 2), min(depth, (rules.width - 1) // 2)))


def start_or_corner(rules: Rules, cell: Cell) -> Cell:
    """The cell, unless there are too many mines to keep its neighbours free."""
    with suppress(MsolveError):
        return rules.check_start(cell)
    return Cell(0, 0)
