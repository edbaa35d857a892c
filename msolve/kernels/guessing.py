"""How the built-in strategies guess. Nothing here can see the minefield."""

import math

import numpy as np

from msolve.board import Shape
from msolve.kernels.dealing import draw_below
from msolve.kernels.endgame import (
    ANY,
    REST,
    Endgame,
    can_tell_apart,
    is_sealed,
    list_region,
    log_layouts,
    new_endgame,
    search,
)
from msolve.kernels.jit import Array, Record, count_bits, entry, kernel, new_record, part, record
from msolve.kernels.knowledge import OPEN, UNKNOWN, Board
from msolve.kernels.lookahead import (
    NO_SQUARE,
    Mind,
    free_flip,
    new_outlook,
    note_risks,
    rank_candidates,
    shortlist,
)
from msolve.kernels.plan import Plan
from msolve.kernels.sweep import COUNTED, PLAY_BUDGET, Counter, count, group_of, new_counter, rounded
from msolve.kernels.valuation import Network

CHOICE = record(
    reason=np.int64,
    win_chance=np.float64,  # exact after ENDGAME, estimated after LOOKAHEAD
)
SAFEST, FALLBACK, COIN_FLIP, SEALED, ENDGAME, LOOKAHEAD = range(6)


def new_mind(shape: Shape, settings: Record, network: Network) -> Mind:
    scratch = new_counter(shape, PLAY_BUDGET)
    outlook = new_outlook(len(scratch.board.squares), max(layer.shape[1] for layer in network))
    endgame = new_endgame(int(settings["endgame_layouts"]))
    return Mind(settings, new_record(CHOICE), network, scratch, outlook, endgame)


@entry
def random_square(board: Board, stream: Array) -> int:
    stream[0], skipped = draw_below(stream[0], board.tally.unknown)
    for square in range(len(board.squares)):
        skipped -= board.squares[square].state == UNKNOWN
        if skipped < 0:
            return square
    return NO_SQUARE


@entry
def locally_safest(board: Board) -> int:
    """The guess when a count is past its budget: the square whose worst clue is mildest, or else by the density."""
    safest, least = NO_SQUARE, 2.0
    for square in range(len(board.squares)):
        if board.squares[square].state == UNKNOWN:
            risk = 0.0 if board.squares[square].clues else board.tally.mines / board.tally.unknown
            for step in board.steps:
                clue = board.squares[square + step]
                if clue.state == OPEN:
                    risk = max(risk, clue.need / count_bits(clue.unknown))
            if risk < least:
                safest, least = square, risk
    return safest


@entry
def safest_square(board: Board, plan: Plan) -> int:
    """After a count, the unknown square least likely to be a mine."""
    safest, least = NO_SQUARE, rounded(2.0)
    for square in range(len(board.squares)):
        if board.squares[square].state == UNKNOWN and rounded(group_of(plan, square).risk) < least:
            safest, least = square, rounded(group_of(plan, square).risk)
    return safest


@kernel
def _perfect_square(counter: Counter, endgame: Endgame, settings: Record, choice: Record, region: int) -> int:
    board, plan, graph = counter
    if list_region(board, plan, graph, endgame, region, int(settings.endgame_layouts), int(settings.endgame_work)):
        wins = search(endgame, graph.ledger, ANY) if endgame.status.layouts > 1 else 0
        if wins > 0:
            choice.reason, choice.win_chance = ENDGAME if region == REST else SEALED, wins / endgame.status.layouts
            return endgame.places[endgame.status.best].square
    return NO_SQUARE


@part
def _is_flip_chain(counter: Counter, endgame: Endgame, index: int) -> bool:
    """Whether a component has just two layouts, which nothing outside it can tell apart."""
    board, plan, graph = counter
    component = plan.components[index]
    if component.fewest != component.most or log_layouts(graph, component) > math.log(2.5):
        return False
    return list_region(board, plan, graph, endgame, index, 2, PLAY_BUDGET) and not can_tell_apart(board, endgame)


@part
def _solved_square(counter: Counter, endgame: Endgame, settings: Record, choice: Record) -> int:
    """The perfect move in a sealed region, in a chain that is a coin flip, or in the whole endgame, if there is one."""
    board, plan, graph = counter
    for index in range(plan.extent.components):
        if settings.sealed and is_sealed(board, plan, index):
            square = _perfect_square(counter, endgame, settings, choice, index)
            if square != NO_SQUARE:
                return square
        if settings.coin_flips and _is_flip_chain(counter, endgame, index):
            choice.reason = COIN_FLIP
            return endgame.places[0].square
    if graph.ledger.log_layouts > math.log(settings.endgame_layouts + 0.5):
        return NO_SQUARE
    return _perfect_square(counter, endgame, settings, choice, REST)


@entry
def think(counter: Counter, mind: Mind) -> int:
    """The guess of `lookahead` and `best`, on a board where nothing is left to deduce."""
    board, plan, graph = counter
    settings, choice, outlook = mind.settings, mind.choice, mind.outlook
    choice.reason = FALLBACK
    if count(board, plan, graph) != COUNTED:
        return locally_safest(board)
    note_risks(board, plan, outlook)
    square = _solved_square(counter, mind.endgame, settings, choice)
    if square != NO_SQUARE:
        return square
    safest = safest_square(board, plan)
    if settings.coin_flips:
        square = free_flip(counter, mind.scratch, outlook, settings.least_flip)
        if square != NO_SQUARE:
            choice.reason = COIN_FLIP
            return square
    shortlist(board, plan, outlook, settings, int(settings.candidates))
    counted = rank_candidates(counter, mind)
    if not counted or outlook.survey.candidates == 0:
        choice.reason = SAFEST if counted else FALLBACK
        return safest
    choice.reason, choice.win_chance = LOOKAHEAD, outlook.candidates[0].value
    return outlook.candidates[0].square
