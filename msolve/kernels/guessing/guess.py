"""How `lookahead` and `best` choose a guess: the order in which their methods are tried."""

import math

from msolve.board import PLAY_BUDGET

from ..compiler.jit import entry, inline, kernel
from ..counting.knowledge import NO_SQUARE
from ..counting.sweep import COUNTED, Counter, count
from .endgame import ANY, BITS, EndgameTree, wins_above
from .lookahead import Search, note_risks, rank_candidates, shortlist, unavoidable_fifty_fifty
from .narrow import promote_winner
from .regions import REST, can_tell_apart, is_sealed, list_region, log_layouts
from .simple import locally_safest, safest_square

# Why a square was chosen. FALLBACK means that the work ran out.
SAFEST, FALLBACK, FIFTY_FIFTY, SEALED, ENDGAME, LOOKAHEAD, NARROW = range(7)


@kernel
def _perfect_square(counter: Counter, search: Search, region: int) -> tuple[int, float]:
    """The perfect move in a region and its win chance, or NO_SQUARE if the region is too large."""
    endgame, settings = search.endgame, search.settings
    if list_region(counter, endgame, region, int(settings.endgame_layouts), int(settings.endgame_work)):
        wins = wins_above(endgame, counter.graph.summary, ANY, -1, BITS) if endgame.status.layouts > 1 else 0
        if wins > 0:
            return endgame.places[endgame.status.best].square, wins / endgame.status.layouts
    return NO_SQUARE, 0.0


@kernel
def _is_fifty_fifty_chain(counter: Counter, endgame: EndgameTree, index: int) -> bool:
    """Whether a component has just two layouts, which nothing outside it can tell apart."""
    component = counter.plan.components[index]
    if component.fewest != component.most or log_layouts(counter.graph, component) > math.log(2.5):
        return False
    return list_region(counter, endgame, index, 2, PLAY_BUDGET) and not can_tell_apart(counter.board, endgame)


@inline
def _list_for_narrow_search(counter: Counter, search: Search) -> bool:
    most, work = int(search.settings.narrow_layouts), int(search.settings.narrow_work)
    is_few = counter.graph.summary.log_layouts <= math.log(most + 0.5)
    return is_few and list_region(counter, search.endgame, REST, most, work)


@entry
def choose_guess(counter: Counter, search: Search) -> tuple[int, int, float]:
    """The guess on a board where nothing is left to deduce, the reason for it, and a win chance or else 0.

    The win chance is exact after ENDGAME, exact for its region after SEALED, and estimated after LOOKAHEAD or
    NARROW.
    """
    board, plan, settings, lookahead = counter.board, counter.plan, search.settings, search.lookahead
    if count(counter) != COUNTED:
        return locally_safest(board), FALLBACK, 0.0
    note_risks(board, plan, lookahead)
    for index in range(plan.extent.components):
        if settings.sealed and is_sealed(board, plan, index):
            square, win_chance = _perfect_square(counter, search, index)
            if square != NO_SQUARE:
                return square, SEALED, win_chance
        if settings.coin_flips and _is_fifty_fifty_chain(counter, search.endgame, index):
            return search.endgame.places[0].square, FIFTY_FIFTY, 0.0
    if counter.graph.summary.log_layouts <= math.log(settings.endgame_layouts + 0.5):
        square, win_chance = _perfect_square(counter, search, REST)
        if square != NO_SQUARE:
            return square, ENDGAME, win_chance
    safest = safest_square(board, plan)  # now, as trials overwrite the risks
    if settings.coin_flips:
        square = unavoidable_fifty_fifty(counter, search)
        if square != NO_SQUARE:
            return square, FIFTY_FIFTY, 0.0
    shortlist(board, plan, lookahead, settings)
    is_listed = _list_for_narrow_search(counter, search)  # now, as trials overwrite the count
    counted = rank_candidates(counter, search)
    if not counted or lookahead.status.candidates == 0:
        return safest, SAFEST if counted else FALLBACK, 0.0
    rivals = lookahead.candidates[: min(lookahead.status.candidates, int(settings.narrow_rivals))]
    width = int(settings.narrow_width)
    is_searched = is_listed and promote_winner(search.endgame, counter.graph.summary, rivals, width)
    return lookahead.candidates[0].square, NARROW if is_searched else LOOKAHEAD, lookahead.candidates[0].value
