"""The guesses of a user's own heuristic."""

from msolve.board import Cell, Rules, as_cell
from msolve.errors import BudgetExceeded, MsolveError, StrategyError
from msolve.strategies.guessers.base import Guesser
from msolve.strategies.turn import Turn


class OwnGuesser(Guesser):
    """Asks the strategy's function, for the first click too. Its faults become errors that show the position."""

    def guess(self, turn: Turn) -> Cell:
        assert self.strategy.function
        analysis, rng = turn.analysis, turn.rng
        try:
            answer = self.strategy.function(analysis, rng, **self.strategy.parameters)
        except BudgetExceeded:
            raise
        except (Exception, SystemExit) as error:
            raise self._fault(turn, f"raised {type(error).__name__}: {error}") from error
        try:
            cell = as_cell(answer, self.shape)
        except MsolveError as error:
            raise self._fault(turn, f"chose no cell of the board: {error}") from None
        if not analysis.position.hidden[cell]:
            raise self._fault(turn, f"chose {tuple(cell)}, which is already revealed")
        return cell

    def first_click(self, turn: Turn, rules: Rules) -> Cell:
        return rules.check_start(self.guess(turn))

    def _fault(self, turn: Turn, what: str) -> StrategyError:
        position, game = turn.analysis.position, turn.chance.game
        who = self.strategy.name + ("" if game is None else f" in game {game}")
        return StrategyError(f"{who} {what}\nThe position, with {position.mines} mines:\n{position}")
