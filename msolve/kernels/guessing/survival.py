"""The guess that is likeliest to survive the next two or three clicks, by a search of all that they may show."""

import numpy as np

from msolve.board import PLAY_BUDGET

from ..compiler.intrinsics import count_bits
from ..compiler.jit import entry, inline, kernel, wide
from ..compiler.structs import Array, Record, Struct, new_record, record
from ..counting.knowledge import NO_SQUARE, SAFE, UNKNOWN, WALL, KnownBoard, copy_board
from ..counting.plan import Plan
from ..counting.sweep import COUNTED, TIE, Counter, count, group_of, settle_certain
from ..counting.trials import TRIAL, begin_trial, end_trial, freed_squares, next_risk, try_clue

MOST_CLICKS = 3
_WORK = 100 * PLAY_BUDGET
_TRIED = 2.0  # in place of an option's risk

OPTION = record(square=np.int64, risk=np.float64)
STATUS = record(best=np.int64, work_limit=np.int64, gave_up=np.bool_)  # `best` is of the search that returned last


class SurvivalSearch(Struct):
    """The room for a search. The last click needs none, as it is simply the safest."""

    status: Record
    root: Counter
    scratch: Counter  # the position after the first of three clicks
    trials: Array  # by clicks left: a TRIAL
    options: Array  # [clicks left, option]: an OPTION


def new_survival_search(root: Counter, scratch: Counter) -> SurvivalSearch:
    options = np.zeros((MOST_CLICKS + 1, len(scratch.board.squares)), OPTION)
    return SurvivalSearch(new_record(STATUS), root, scratch, np.zeros(MOST_CLICKS + 1, TRIAL), options)


@kernel
def _list_options(board: KnownBoard, plan: Plan, options: Array) -> int:
    """A safe square, or else the frontier and the first interior square with the fewest neighbours. How many?"""
    listed, interior, most_walls = 0, NO_SQUARE, -1
    for square, here in enumerate(board.squares):
        if here.state == SAFE:
            options[0].square, options[0].risk = square, 0.0
            return 1
        if here.state == UNKNOWN and here.clues:
            options[listed].square, options[listed].risk = square, group_of(plan, square).risk
            listed += 1
        elif here.state == UNKNOWN and count_bits(here.unknown) < 8 - most_walls:
            walls = 0
            for step in board.steps:
                walls += board.squares[square + step].state == WALL
            interior, most_walls = (square, walls) if walls > most_walls else (interior, most_walls)
    if interior != NO_SQUARE:
        options[listed].square, options[listed].risk = interior, group_of(plan, interior).risk
    return listed + (interior != NO_SQUARE)


@inline
def _take_safest(options: Array) -> tuple[int, float]:
    safest = options[0]
    for option in options:
        safest = option if option.risk < safest.risk - TIE else safest
    risk, safest.risk = safest.risk, _TRIED
    return safest.square, risk


@inline
def _work(search: SurvivalSearch) -> int:
    return search.root.graph.summary.work + search.scratch.graph.summary.work


@kernel
def _least_loss(counter: Counter, search: SurvivalSearch, clicks: int, bar: float) -> float:
    """After a count with nothing to settle: the least chance of losing within `clicks`, or `bar` if that is less."""
    board, plan, status, scratch = counter.board, counter.plan, search.status, search.scratch
    options, trial, best = search.options[clicks], search.trials[clicks], NO_SQUARE
    listed = _list_options(board, plan, options)
    for _ in range(listed):
        square, loss = _take_safest(options[:listed])
        status.gave_up |= _work(search) > status.work_limit
        if loss > bar - TIE or status.gave_up:
            break
        if clicks > 1:
            status.gave_up |= not begin_trial(counter, trial, square)
            for mines in range(count_bits(board.squares[square].unknown) + 1):
                chance = try_clue(counter, trial, mines) if loss < bar and not status.gave_up else 0.0
                status.gave_up |= chance < 0
                if chance > 0 and clicks == 2:
                    loss += chance * next_risk(plan)[0]
                elif chance > 0 and freed_squares(plan) < 2:
                    copy_board(board, scratch.board)
                    settle_certain(scratch.board, plan)
                    status.gave_up |= count(scratch) != COUNTED
                    loss += chance * _least_loss(scratch, search, wide(clicks - 1), (bar - loss) / chance)
            end_trial(counter, trial)
        if loss < bar - TIE:
            best, bar = square, loss
    status.best = best
    return bar if listed else 0.0  # with no option, the game is won


@entry
def likeliest_survivor(search: SurvivalSearch, clicks: int) -> int:
    """The guess on a board where nothing is left to deduce. NO_SQUARE if the search takes too much work."""
    status = search.status
    status.gave_up, status.work_limit = count(search.root) != COUNTED, _work(search) + _WORK
    _least_loss(search.root, search, clicks, _TRIED)
    return NO_SQUARE if status.gave_up else status.best
