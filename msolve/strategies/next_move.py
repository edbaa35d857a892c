"""The move that a strategy would make in a position."""

from msolve.board import FIRST_CLICKS, FirstClick, Position, one_of, rules_of
from msolve.dealing import check_seed
from msolve.errors import BudgetExceeded, MsolveError
from msolve.inference.analysis import Analysis
from msolve.inference.answers import deduce_some
from msolve.strategies import registry
from msolve.strategies.advice import Advice, advice_on, proven_advice
from msolve.strategies.record import StrategyLike
from msolve.strategies.turn import Chance, Turn


def advise(
    position: Position,
    strategy: StrategyLike = "best",
    *,
    analysis: Analysis | None = None,
    seed: int = 0,
    first_click: FirstClick | None = None,
) -> Advice:
    """What a strategy opens next: a cell that its deduction proves safe, or else its guess.

    Where the position is too hard to count, it is still a safe cell if the clues alone prove one.

    Args:
        position: What the player sees.
        strategy: Anything that `msolve.strategy` takes.
        analysis: An analysis of the position, to reuse it or to choose its engine, budget and trust in flags.
        seed: Feeds a strategy that guesses at random.
        first_click: What the game's first click is promised: "safe", "opening" or "any". With it, the advice on an
            untouched board is the cell where the strategy starts its games. Without it, that board is one more guess.
    """
    if not isinstance(position, Position):
        raise MsolveError(f"advise needs a Position, not {type(position).__name__}; see Position.parse")
    promise = None if first_click is None else one_of(first_click, "first_click", FIRST_CLICKS)
    guesser = registry.strategy(strategy)._guesser(position.shape)
    try:
        analysis = analysis or guesser.analyse(position)
    except BudgetExceeded:
        if guesser.strategy.deduction == "exact" and (safe := deduce_some(position).safe):
            return proven_advice(min(safe), position.shape)
        raise
    if analysis.position != position:
        raise MsolveError("the analysis is of another position")
    if analysis._is_won:
        raise MsolveError("the game is won: no cell is left to open")
    rules = analysis.rules if analysis.rules and not promise else rules_of(position, promise or "any")
    seen = analysis._seen_by(guesser.strategy.deduction, rules)
    turn = Turn(guesser.strategy.deduction, Chance(check_seed(seed)), lambda: seen)
    if promise and position.hidden.all():
        start = rules.check_start(guesser.first_click(turn, rules))
        return advice_on(turn, start, risk=None if promise == "any" else 0.0)
    return guesser.advise(turn)
