"""Choosing a guess by what follows it: each candidate's clues are tried, and the positions they lead to are valued.

The CodinGame bot has a plain twin of this, codingame/lookahead.py.
"""

import numpy as np

from msolve.board import PLAY_BUDGET

from ..compiler.intrinsics import count_bits
from ..compiler.jit import entry, inline, kernel
from ..compiler.structs import Array, Record, Struct, new_record, record
from ..counting.fifty_fifties import SWAP, find_fifty_fifties
from ..counting.knowledge import ALL_AROUND, NO_SQUARE, UNKNOWN, KnownBoard, beside
from ..counting.plan import Plan
from ..counting.sweep import TIE, Counter, group_of, rounded
from ..counting.trials import TRIAL, begin_trial, end_trial, try_clue
from ..evaluation.difficulty import DIFFICULTY, describe_difficulty, measure_difficulty
from ..evaluation.features import FEATURES, GUESS_FEATURES, LEAF, LEAF_FEATURES, RISK_GAIN, SMALL_RISK_GAIN
from ..evaluation.leaves import (
    NEXT_MOVE,
    describe_chances,
    describe_guess,
    describe_outcome,
    is_exposed,
    rough_prospects,
)
from ..evaluation.network import Network, estimate
from ..evaluation.third_move import look_further
from .endgame import EndgameTree

_MOST_CANDIDATES, _MOST_SWAPS = 128, 32
_NEXT_MOVES = 8  # squares tried as a third move
_RARE_LEAF = 0.02  # a clue with a smaller chance gets no third move
_USUAL_CLUE = 4  # scales a feature
_SWAP_WORK = 10 * PLAY_BUDGET  # for all the exact chances of 50/50s in a position
_FEW_NEIGHBOURS = 3  # every interior square with so few is a candidate of its own: these are the corners

CANDIDATE = record(square=np.int64, priority=np.int64, value=np.float64)
BRANCH = record(chance=np.float64, two_move_value=np.float64)  # of the same-numbered leaf
STATUS = record(candidates=np.int64, leaves=np.int64, swaps=np.int64, least_risk=np.float64, work_limit=np.int64)


class Lookahead(Struct):
    """The candidates of one guess, and the leaves of each."""

    status: Record
    trial: Record
    third_trial: Record
    next_moves: Array  # the NEXT_MOVEs of a leaf
    spare: Array  # two CANDIDATEs, for sorting
    risks: Array  # by square, as trials overwrite the groups' risks
    dead: Array  # by square: whether it can show only one clue
    exposed: Array  # by square: its unknown neighbours that are in the interior or touch it
    swaps: Array  # those that may be 50/50s
    candidates: Array
    branches: Array  # by leaf: a BRANCH
    leaves: Array  # of LEAF, each candidate's in a row
    features: Array  # the same memory, as a matrix [leaf, feature]
    difficulties: Array  # before a trial and in it


def new_lookahead(squares: int) -> Lookahead:
    leaves = np.zeros(2 * 9 * _MOST_CANDIDATES, LEAF)
    return Lookahead(
        new_record(STATUS),
        new_record(TRIAL),
        new_record(TRIAL),
        np.zeros(_NEXT_MOVES, NEXT_MOVE),
        np.zeros(2, CANDIDATE),
        np.zeros(squares),
        np.zeros(squares, bool),
        np.zeros(squares, np.uint8),
        np.zeros(_MOST_SWAPS, SWAP),
        np.zeros(_MOST_CANDIDATES, CANDIDATE),
        np.zeros(len(leaves), BRANCH),
        leaves,
        leaves.view(np.float32).reshape(-1, len(FEATURES)),
        np.zeros(2, DIFFICULTY),
    )


class Search(Struct):
    """All that `lookahead` and `best` need to choose a guess, besides the position."""

    settings: Record  # the parameters of strategies/builtin/parameters.py, as floats
    network: Network
    scratch: Counter  # room to count other positions in
    lookahead: Lookahead
    endgame: EndgameTree


@kernel
def note_risks(board: KnownBoard, plan: Plan, lookahead: Lookahead) -> None:
    """After a count, keep each square's risk. A square without unknown neighbours is plainly dead."""
    least = 1.0
    for square in range(len(board.squares)):
        if board.squares[square].state == UNKNOWN:
            lookahead.risks[square] = group_of(plan, square).risk
            lookahead.dead[square] = board.squares[square].unknown == 0
            exposed = is_exposed(board, square)
            for direction in range(8):
                near, bit = beside(board, square, direction), 128 >> direction
                lookahead.exposed[near] = lookahead.exposed[near] & ~bit | bit * exposed
            least = least if lookahead.dead[square] else min(least, lookahead.risks[square])
    lookahead.status.least_risk, lookahead.status.swaps = least, 0


@inline
def _fifty_fifty_shares(lookahead: Lookahead, square: int) -> tuple[float, float]:
    """Half the chance of the 50/50s that a square is part of, and of those that it witnesses."""
    member = witness = 0.0
    for swap in lookahead.swaps[: lookahead.status.swaps]:
        for index in range(swap.size):
            if swap.squares[index] == square:
                member += swap.chance / 2 * (index < swap.members)
                witness += swap.chance / 2 * (index >= swap.members)
    return member, witness


@kernel
def unavoidable_fifty_fifty(counter: Counter, search: Search) -> int:
    """Find the 50/50s. Returns a square that is a mine only within one, as its risk must be run anyway."""
    lookahead, least = search.lookahead, search.settings.least_flip
    found = find_fifty_fifties(counter, lookahead.risks, search.scratch, least, _SWAP_WORK, lookahead.swaps)
    lookahead.status.swaps = max(found, 0)
    for swap in lookahead.swaps[: lookahead.status.swaps]:
        for square in swap.squares[: swap.members]:
            if swap.chance / 2 > lookahead.risks[square] - TIE and not lookahead.dead[square]:
                return square
    return NO_SQUARE


@kernel
def _offer(candidates: Array, taken: int, offered: Record, spare: Array) -> int:
    """Keep the most promising candidates, in order; ties go by cell order. Returns how many are held."""
    spare[0], place = offered, taken  # the offered record may itself be overwritten
    priority, square = spare[0].priority, spare[0].square
    while place and (candidates[place - 1].priority, square) < (priority, candidates[place - 1].square):
        if place < len(candidates):
            candidates[place] = candidates[place - 1]
        place -= 1
    if place < len(candidates):
        candidates[place] = spare[0]
    return min(taken + 1, len(candidates))


@kernel
def shortlist(board: KnownBoard, plan: Plan, lookahead: Lookahead, settings: Record) -> None:
    """Pick the squares worth a trial: safe enough, and likely to tell something."""
    bar = (1 - lookahead.status.least_risk) * (1 - settings.margin)
    candidates, taken, islands = lookahead.candidates[: int(settings.candidates)], 0, 0
    for square in range(len(board.squares)):
        here = board.squares[square]
        if here.state != UNKNOWN or lookahead.dead[square]:
            continue
        safety = 1 - lookahead.risks[square]
        if here.clues or here.unknown != ALL_AROUND:
            member, witness = _fifty_fifty_shares(lookahead, square)
            safety *= 1 + member + witness
        if safety < bar:
            continue
        opening, _, interior, frontier = rough_prospects(board, plan, square)
        if here.clues == 0 and frontier == 0:  # all such islands with as many neighbours are alike
            if islands >> interior & 1 and interior > _FEW_NEIGHBOURS:
                continue
            islands |= 1 << interior
        priority = safety * (1 + settings.opening_promise * opening - settings.interior_doubt * interior)
        lookahead.spare[1].square, lookahead.spare[1].priority = square, rounded(priority)
        taken = _offer(candidates, taken, lookahead.spare[1], lookahead.spare)
    lookahead.status.candidates = taken


@inline
def _two_move_value(leaf: Record, settings: Record) -> float:
    """The classic score: the next move's safety, with a bonus for progress and for heading off 50/50s."""
    first = min(leaf.next_risk, leaf.interior_risk) / RISK_GAIN
    second = min(leaf.second_risk, leaf.interior_risk) / RISK_GAIN
    blended = 1 - first - settings.second_weight * (second - first)
    return (blended if leaf.stuck else 1 + settings.progress_weight) * (1 + leaf.in_flip + leaf.witnesses_flip)


@kernel
def _add_leaf(counter: Counter, search: Search, first: int, chance: float, further: bool) -> Record:
    """Describe the position of a trial's count. The guess itself is described in leaf number `first`."""
    board, plan, lookahead, status = counter.board, counter.plan, search.lookahead, search.lookahead.status
    square, leaf, now = lookahead.trial.square, lookahead.leaves[status.leaves], lookahead.difficulties[1]
    features, guess = lookahead.features[status.leaves], lookahead.features[first]
    for index in range(GUESS_FEATURES):
        features[index] = guess[index]
    for index in range(GUESS_FEATURES, len(FEATURES)):
        features[index] = 0
    leaf.mines_around = board.squares[square].need / _USUAL_CLUE
    describe_chances(chance, counter.graph.summary.log_layouts, leaf)
    measure_difficulty(board, plan, lookahead.exposed, lookahead.swaps[: status.swaps], now)
    describe_difficulty(lookahead.difficulties[0], now, plan.extent.interior, leaf)
    further &= chance > _RARE_LEAF + TIE
    listed = describe_outcome(board, plan, lookahead.dead, square, further, lookahead.next_moves, leaf)
    if further:
        look_further(counter, search.scratch, lookahead.third_trial, lookahead.next_moves[:listed], leaf)
    status.leaves += 1
    return leaf


@inline
def _work(counter: Counter, search: Search) -> int:
    return counter.graph.summary.work + search.scratch.graph.summary.work


@entry
def try_candidate(counter: Counter, search: Search, index: int, moves: int) -> int:
    """Value a candidate by 2 or 3 `moves`; with 1, only try its clues. Returns how many it can show; -1 if too hard."""
    board, lookahead, settings = counter.board, search.lookahead, search.settings
    status, candidate = lookahead.status, lookahead.candidates[index]
    square, first = candidate.square, status.leaves
    guess, safety = lookahead.leaves[first], 1 - lookahead.risks[square]
    describe_guess(board, counter.plan, lookahead.exposed, square, guess)
    guess.risk, guess.least_risk = RISK_GAIN * (1 - safety), RISK_GAIN * status.least_risk
    guess.below_interior = SMALL_RISK_GAIN * (min(lookahead.difficulties[0].interior_risk, 0.5) - (1 - safety))
    guess.in_flip, guess.witnesses_flip = _fifty_fifty_shares(lookahead, square)
    inputs = len(FEATURES) if moves == 3 else LEAF_FEATURES
    counted, covered, value = begin_trial(counter, lookahead.trial, square), 0.0, 0.0
    for mines in range(count_bits(board.squares[square].unknown) + 1):
        if not counted or covered > safety * (1 - (settings.rare_clues if status.leaves > first + 1 else 1e-12)):
            break
        chance = try_clue(counter, lookahead.trial, mines)
        counted = chance >= 0 and _work(counter, search) < status.work_limit
        if chance > 0 and moves == 1:
            covered, status.leaves = covered + chance, status.leaves + 1
        elif chance > 0:
            branch, features = lookahead.branches[status.leaves], lookahead.features[status.leaves][:inputs]
            leaf = _add_leaf(counter, search, first, chance, moves == 3)
            branch.chance, branch.two_move_value = chance, _two_move_value(leaf, settings)
            share = estimate(search.network, features) if settings.learned else 1.0
            covered, value = covered + chance, value + chance * (branch.two_move_value * share)
    end_trial(counter, lookahead.trial)
    candidate.value = value * safety / covered if covered else 0.0
    return status.leaves - first if counted else -1


@kernel
def _try_first(counter: Counter, search: Search, among: int, further: bool) -> int:
    """Value the first candidates, but for those known to be dead. Returns how many proved dead; -1 if too hard."""
    lookahead, found_dead = search.lookahead, 0
    for index in range(among):
        square = lookahead.candidates[index].square
        if not lookahead.dead[square]:
            clues = try_candidate(counter, search, index, 1 if found_dead else 2 + further)  # then all are valued again
            if clues < 0:
                return -1
            if clues == 1 and search.settings.skip_dead and not further:
                lookahead.dead[square] = True
                found_dead += 1
    return found_dead


@kernel
def _rank(lookahead: Lookahead, among: int) -> int:
    """Order the first candidates by value, and drop the dead ones among them. Returns how many are left."""
    candidates, live = lookahead.candidates, 0
    for index in range(among):
        if not lookahead.dead[candidates[index].square]:
            candidates[index].priority = rounded(candidates[index].value)
            live = _offer(candidates[:among], live, candidates[index], lookahead.spare)
    return live


@kernel
def rank_candidates(counter: Counter, search: Search) -> bool:
    """Leave the shortlist's live squares in order of value, best first. False if it took too much work."""
    lookahead, settings, status = search.lookahead, search.settings, search.lookahead.status
    status.work_limit = _work(counter, search) + int(settings.lookahead_work)
    swaps = lookahead.swaps[: status.swaps]
    measure_difficulty(counter.board, counter.plan, lookahead.exposed, swaps, lookahead.difficulties[0])
    for _ in range(2):  # a second time if earlier leaves counted on squares that proved dead
        status.leaves = 0
        found_dead = _try_first(counter, search, status.candidates, False)
        if found_dead <= 0:
            break
    if found_dead < 0:
        return False
    live = status.candidates = _rank(lookahead, status.candidates)
    close, bar = 0, rounded(lookahead.candidates[0].value * (1 - settings.third_margin))
    while close < min(live, settings.third_move * settings.learned) and lookahead.candidates[close].priority >= bar:
        close += 1
    if close > 1:
        if _try_first(counter, search, close, True) < 0:
            return False
        _rank(lookahead, close)
    return True
