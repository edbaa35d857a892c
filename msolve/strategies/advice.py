"""The move that a strategy would make in a position."""

from dataclasses import dataclass
from fractions import Fraction

from msolve.board import Cell, Position
from msolve.errors import MsolveError
from msolve.game import check_seed
from msolve.inference.analysis import Analysis
from msolve.strategies import registry
from msolve.strategies.base import StrategyLike
from msolve.strategies.turn import Chance, Turn


@dataclass(frozen=True)
class Advice:
    """A `cell` to open, its `risk` of a mine, and the game's `win_chance` if the strategy solved it exactly."""

    cell: Cell
    risk: float
    win_chance: Fraction | None = None


def advise(
    position: Position, strategy: StrategyLike = "best", *, analysis: Analysis | None = None, seed: int = 0
) -> Advice:
    """What a strategy opens next: a cell that its deduction proves safe, or else its guess.

    Args:
        position: What the player sees.
        strategy: Anything that `msolve.strategy` takes.
        analysis: An analysis of the position, to reuse it or to choose its engine, budget and trust in flags.
        seed: Feeds a strategy that guesses at random.
    """
    if not isinstance(position, Position):
        raise MsolveError(f"advise needs a Position, not a {type(position).__name__}; see Position.parse")
    guesser = registry.guesser_for(registry.strategy(strategy), position.shape)
    analysis = analysis or guesser.analyse(position)
    if analysis.position != position:
        raise MsolveError("the analysis is of another position")
    if not (position.hidden & ~analysis.mine_mask).any():
        raise MsolveError("the game is won: no cell is left to open")
    cell, win_chance = guesser.advise(Turn(guesser.strategy.deduction, Chance(check_seed(seed)), lambda: analysis))
    return Advice(cell, float(analysis.probabilities[cell]), win_chance)
