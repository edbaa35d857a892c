"""Playing a game to its end without luck, by the guesses of `lookahead` or `best`.

It is scored as in strategies/luck_free.py. As the player is known, a region that it solves counts at its exact win
chance, and lines of play that meet again on one minefield share the rest of their score.
"""

import numpy as np

from ..compiler.jit import entry, inline, kernel
from ..compiler.structs import Array, Record, Struct, record
from ..counting.knowledge import UNKNOWN
from ..counting.sweep import Counter
from ..guessing.guess import ENDGAME, FALLBACK, SEALED, choose_guess
from ..guessing.lookahead import Search
from .loop import GUESS_DUE, LOST, MINED, PAST_BUDGET, WON, GameState, click
from .redealing import fingerprint, redeal

TOO_HARD_TO_REDEAL = -1
STOP = record(fingerprint=np.int64, score=np.float64)  # a guess that was due, and the score from there on
PLAYOUT = record(seed=np.int64, number=np.int64, stops=np.int64)  # the game whose mines are laid, and its stops so far


class Playout(Struct):
    """A game, its player, and what is known of the lines of play on its minefield."""

    status: Record
    game: GameState
    search: Search
    old: Counter  # these two are room for redealing
    new: Counter
    stops: Array  # of STOP, with room for a whole line more than those that are kept


@kernel
def _survive(playout: Playout, square: int) -> int:
    game, status = playout.game, playout.status
    if game.field[square] >= MINED and not redeal(game, playout.old, playout.new, square, status.seed, status.number):
        return TOO_HARD_TO_REDEAL
    return click(game, square)


@entry
def pass_region(playout: Playout) -> int:
    """Nothing else depends on a solved region, so the game may go on as if it had been won."""
    game, endgame, status = playout.game, playout.search.endgame, GUESS_DUE
    for place in endgame.places[: endgame.status.places]:
        if game.counter.board.squares[place.square].state == UNKNOWN and game.field[place.square] < MINED:
            status = click(game, place.square)
    return status


@inline
def _guess(playout: Playout) -> tuple[float, int]:
    """Make a guess. Returns the chance of getting past it, and the status then."""
    square, reason, win_chance = choose_guess(playout.game.counter, playout.search)
    if reason == ENDGAME or reason == SEALED:  # noqa: SIM109 (faster)
        return win_chance, pass_region(playout)
    if reason == FALLBACK:  # its risk may be unknown, so it is run
        return 1.0, click(playout.game, square)
    return 1 - playout.search.lookahead.risks[square], _survive(playout, square)


@entry
def play_out(playout: Playout, square: int) -> float:
    """The score of the game if `square` is opened and is safe. Negative if a position is too hard to redeal."""
    stops, kept = playout.stops, playout.status.stops
    status, end, score = _survive(playout, square), kept, -1.0
    while score < 0 and (status == GUESS_DUE or status == PAST_BUDGET):  # noqa: SIM109
        stops[end].fingerprint = fingerprint(playout.game)
        for stop in stops[:kept]:
            score = stop.score if stop.fingerprint == stops[end].fingerprint else score
        if score < 0:
            stops[end].score, status = _guess(playout)
            end += 1
    if status == TOO_HARD_TO_REDEAL:
        return -1.0
    score = 1.0 if status == WON else 0.0 if status == LOST else score
    for index in range(end - 1, kept - 1, -1):
        stops[index].score = score = stops[index].score * score
    playout.status.stops = min(end, len(stops) - len(playout.game.field))
    return score
