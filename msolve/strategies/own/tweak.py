"""A user's tweak, which guesses as its base does, but where its function answers with another cell."""

from dataclasses import dataclass, field

from msolve.board import Cell, Position, Rules, Shape
from msolve.errors import BudgetExceeded
from msolve.inference.analysis import Analysis
from msolve.strategies.advice import deferred_advice
from msolve.strategies.guesser import Guesser
from msolve.strategies.own.function import OwnGuesser, OwnStrategy
from msolve.strategies.record import Kind, Strategy, lineage
from msolve.strategies.turn import Turn


@dataclass(frozen=True)
class Tweak(OwnStrategy):
    kind: Kind = field(default="tweak", init=False)
    base: Strategy = field(kw_only=True, repr=False)
    arguments = "analysis", "rng", "advice"

    def _guesser(self, shape: Shape) -> Guesser:
        return TweakGuesser(self, self.base._guesser(shape))


class TweakGuesser(OwnGuesser):
    """Shows the function what the base would do. If the function is past its budget, that move stands."""

    def __init__(self, strategy: Strategy, base: Guesser) -> None:
        super().__init__(strategy, base.shape)
        self._base, self._tweaks = base, len(lineage(strategy)) - 1

    def guess(self, turn: Turn) -> Cell:
        cell = self._base.checked_guess(turn)
        try:
            answer = self.call(turn, turn.analysis, turn.chance.rng(self._tweaks), deferred_advice(turn, cell))
        except BudgetExceeded:
            turn.fell_back, turn.was_tweaked = True, False
            return cell
        chosen = cell if answer is None else self.checked(turn, answer)
        turn.was_tweaked = chosen != cell
        return chosen

    def first_click(self, turn: Turn, rules: Rules) -> Cell:
        return self._base.first_click(turn, rules)

    def analyse(self, position: Position) -> Analysis:
        return self._base.analyse(position)
