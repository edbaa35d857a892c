"""A user's own heuristic, which makes every guess itself."""

from dataclasses import dataclass, field

from msolve.board import Cell, Rules, Shape
from msolve.strategies.guesser import Guesser, usual_start
from msolve.strategies.own.function import OwnGuesser, OwnStrategy
from msolve.strategies.record import Kind
from msolve.strategies.turn import Turn


@dataclass(frozen=True)
class Heuristic(OwnStrategy):
    kind: Kind = field(default="heuristic", init=False)
    arguments = "analysis", "rng"

    def _guesser(self, shape: Shape) -> Guesser:
        return HeuristicGuesser(self, shape)


class HeuristicGuesser(OwnGuesser):
    """Asks the strategy's function. On an untouched board it may answer None."""

    def guess(self, turn: Turn) -> Cell:
        analysis = turn.analysis
        answer = self.call(turn, analysis, turn.rng)
        if answer is None and analysis.rules and analysis.position.hidden.all():
            return usual_start(analysis.rules)
        return answer

    def first_click(self, turn: Turn, rules: Rules) -> Cell:
        return self.checked_guess(turn)
