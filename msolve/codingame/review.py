"""A refereed game in the lab's terms: which clicks were guesses, and what kind of loss it was."""

import numpy as np
from numpy.typing import NDArray

from msolve import kernels
from msolve.board import Position
from msolve.codingame.match import RULES, Match
from msolve.codingame.protocol import WIDTH
from msolve.codingame.verdicts import Verdict
from msolve.errors import BudgetExceeded
from msolve.game import Game
from msolve.inference.analysis import analyze
from msolve.lab.games import MOVE, Games, name_losses
from msolve.strategies.outcomes import LOSSES, OUTCOME, classify_loss, outside_outcome

_BUDGET = 200_000  # past it a click counts as a guess


def review(match: Match, seed: int, number: int) -> Games:
    """The match as the lab stores a game."""
    game = Game(RULES, seed=seed, game=number)
    proved = np.ones(RULES.shape, bool)  # the first click is safe anywhere
    moves = np.zeros(len(match.clicks), MOVE)
    for turn, cell in enumerate(match.clicks):
        if not proved[cell]:
            proved = _proved_safe(game.position)
        moves[turn] = cell.row * WIDTH + cell.col, not proved[cell]
        game.open(cell)
        proved &= turn > 0

    loss = None if match.verdict == Verdict.WON else match.verdict.value
    if match.verdict == Verdict.MINE:
        loss = LOSSES[classify_loss(kernels.Solver.of(game.position, deduction="none"), match.clicks[-1])]
    losses = name_losses([loss])
    outcome = number, game.won, losses.index(loss), moves["guess"].sum(), game.opened
    return Games(np.array([outside_outcome(*outcome)], OUTCOME), losses, {number: moves})


def _proved_safe(position: Position) -> NDArray[np.bool_]:
    try:
        return analyze(position, "sweep", budget=_BUDGET).safe_mask | ~position.hidden
    except BudgetExceeded:
        return ~position.hidden
