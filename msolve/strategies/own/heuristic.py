"""The guesses of a user's own heuristic."""

from msolve.board import Cell, Rules
from msolve.strategies.guesser import Guesser, usual_start
from msolve.strategies.turn import Turn


class OwnGuesser(Guesser):
    """Asks the strategy's function. On an untouched board it may answer None."""

    def guess(self, turn: Turn) -> Cell:
        analysis = turn.analysis
        if turn.deduction != "exact":  # the loop has not counted, and past the budget the function is not asked
            _ = analysis.probabilities
        answer = self.call(turn, analysis, turn.rng)
        if answer is None and analysis.rules and analysis.position.hidden.all():
            return usual_start(analysis.rules)
        return answer

    def first_click(self, turn: Turn, rules: Rules) -> Cell:
        return self.checked_guess(turn)
