"""The guesses of a user's own heuristic."""

from msolve.board import Cell, Rules
from msolve.strategies.guessers.base import Guesser, usual_start
from msolve.strategies.turn import Turn


class OwnGuesser(Guesser):
    """Asks the strategy's function. For the first click it may answer None."""

    def guess(self, turn: Turn) -> Cell:
        if turn.deduction != "exact":  # the loop has not counted, and past the budget the function is not asked
            _ = turn.analysis.probabilities
        return self.call(turn, turn.analysis, turn.rng)

    def first_click(self, turn: Turn, rules: Rules) -> Cell:
        answer = self.guess(turn)
        return usual_start(rules) if answer is None else self.checked(turn, answer)
