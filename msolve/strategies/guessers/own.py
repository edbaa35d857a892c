"""The guesses of a user's own heuristic."""

from msolve.board import Cell, Rules
from msolve.errors import BudgetExceeded
from msolve.strategies.guessers.base import Guesser
from msolve.strategies.turn import Turn


class OwnGuesser(Guesser):
    """Asks the strategy's function, for the first click too. What it raises becomes a StrategyError."""

    def guess(self, turn: Turn) -> Cell:
        assert self.strategy.function
        analysis, rng = turn.analysis, turn.rng
        try:
            return self.strategy.function(analysis, rng, **self.strategy.parameters)
        except BudgetExceeded:
            raise
        except (Exception, SystemExit) as error:
            raise self.fault(turn, f"raised {type(error).__name__}: {error}") from error

    def first_click(self, turn: Turn, rules: Rules) -> Cell:
        return self.checked_guess(turn)
