"""Choosing a guess by what follows it: each candidate's clues are tried, and the positions they lead to are valued."""

from typing import NamedTuple

import numpy as np

from msolve.kernels.burden import BURDEN, describe_burden, weigh_board
from msolve.kernels.coinflips import FLIP, find_flips
from msolve.kernels.endgame import Endgame
from msolve.kernels.features import FEATURES, GUESS_FEATURES, LEAF
from msolve.kernels.jit import Array, Record, count_bits, entry, inline, kernel, new_record, part, record
from msolve.kernels.knowledge import UNKNOWN, Board
from msolve.kernels.leaves import (
    FOLLOWER,
    describe_chances,
    describe_guess,
    describe_outcome,
    interior_around,
    prospects,
)
from msolve.kernels.plan import Plan
from msolve.kernels.probe import TRIAL, begin_trial, end_trial, try_clue
from msolve.kernels.sweep import PLAY_BUDGET, Counter, group_of, rounded
from msolve.kernels.third_move import look_further
from msolve.kernels.valuation import Network, estimate

MAX_CANDIDATES, MAX_FLIPS = 128, 32
_FOLLOWING = 8  # squares tried as a third move
_RARE_LEAF = 0.02  # a clue with a smaller chance gets none
NO_SQUARE = 0  # a wall

CANDIDATE = record(square=np.int64, promise=np.int64, value=np.float64)
BRANCH = record(chance=np.float64, prior=np.float64)  # of the same-numbered leaf
SURVEY = record(candidates=np.int64, leaves=np.int64, flips=np.int64, least_risk=np.float64, work_limit=np.int64)


class Outlook(NamedTuple):
    survey: Record
    trial: Record
    further_trial: Record
    following: Array  # the squares of a third move
    spare: Array  # two candidates, for sorting
    risks: Array  # by square; trials overwrite the groups'
    dead: Array
    exposed: Array  # whether a square is in the interior or touches it
    flips: Array
    candidates: Array
    branches: Array
    leaves: Array
    features: Array  # the leaves' memory as a matrix
    units: Array
    burdens: Array  # before a trial and in it


def new_outlook(squares: int, units: int = 1) -> Outlook:
    leaves = np.zeros(2 * 9 * MAX_CANDIDATES, LEAF)
    return Outlook(
        new_record(SURVEY),
        new_record(TRIAL),
        new_record(TRIAL),
        np.zeros(_FOLLOWING, FOLLOWER),
        np.zeros(2, CANDIDATE),
        np.zeros(squares),
        np.zeros(squares, bool),
        np.zeros(squares, bool),
        np.zeros(MAX_FLIPS, FLIP),
        np.zeros(MAX_CANDIDATES, CANDIDATE),
        np.zeros(len(leaves), BRANCH),
        leaves,
        leaves.view(np.float32).reshape(-1, len(FEATURES)),
        np.zeros((2, units), np.float32),
        np.zeros(2, BURDEN),
    )


class Mind(NamedTuple):
    """What `lookahead` and `best` think with."""

    settings: Record
    choice: Record
    network: Network
    scratch: Counter
    outlook: Outlook
    endgame: Endgame


@kernel
def note_risks(board: Board, plan: Plan, outlook: Outlook) -> None:
    """After a count, keep each square's risk. A square without unknown neighbours is plainly dead."""
    least = 1.0
    for square in range(len(board.squares)):
        if board.squares[square].state == UNKNOWN:
            outlook.risks[square] = group_of(plan, square).risk
            outlook.dead[square] = board.squares[square].unknown == 0
            outlook.exposed[square] = board.squares[square].clues == 0 or interior_around(board, square) > 0
            least = least if outlook.dead[square] else min(least, outlook.risks[square])
    outlook.survey.least_risk, outlook.survey.flips = least, 0


@inline
def _flip_shares(outlook: Outlook, square: int) -> tuple[float, float]:
    """Half the chance of the coin flips that a square is part of, and of those that it witnesses."""
    member = witness = 0.0
    for flip in outlook.flips[: outlook.survey.flips]:
        for index in range(flip.size):
            if flip.squares[index] == square:
                member += flip.chance / 2 * (index < flip.members)
                witness += flip.chance / 2 * (index >= flip.members)
    return member, witness


@part
def free_flip(counter: Counter, scratch: Counter, outlook: Outlook, least: float) -> int:
    """Find the coin flips. Returns a square that is a mine only within one: its risk must be run anyway."""
    log_layouts = counter.graph.ledger.log_layouts
    found = find_flips(counter.board, log_layouts, outlook.risks, scratch, least, 10 * PLAY_BUDGET, outlook.flips)
    outlook.survey.flips = max(found, 0)
    for flip in outlook.flips[: outlook.survey.flips]:
        for square in flip.squares[: flip.members]:
            if flip.chance / 2 > outlook.risks[square] - 1e-9 and not outlook.dead[square]:
                return square
    return NO_SQUARE


@kernel
def _offer(candidates: Array, taken: int, offered: Record, spare: Array) -> int:
    """Keep the most promising candidates, in order; ties go by cell order. Returns how many are held."""
    spare[0], place = offered, taken  # the offered record may itself be overwritten
    while place and (candidates[place - 1].promise, spare[0].square) < (spare[0].promise, candidates[place - 1].square):
        if place < len(candidates):
            candidates[place] = candidates[place - 1]
        place -= 1
    if place < len(candidates):
        candidates[place] = spare[0]
    return min(taken + 1, len(candidates))


@kernel
def shortlist(board: Board, plan: Plan, outlook: Outlook, settings: Record, most: int) -> None:
    """Pick the squares worth a trial: safe enough, and likely to tell something."""
    bar = (1 - outlook.survey.least_risk) * (1 - settings.margin)
    candidates, taken, islands = outlook.candidates[:most], 0, 0
    for square in range(len(board.squares)):
        here = board.squares[square]
        if here.state != UNKNOWN or outlook.dead[square]:
            continue
        safety = 1 - outlook.risks[square]
        if here.clues or here.unknown != 255:
            member, witness = _flip_shares(outlook, square)
            safety *= 1 + member + witness
        if safety < bar:
            continue
        opening, _, interior, frontier = prospects(board, plan, square)
        if here.clues == 0 and frontier == 0:  # all such islands with as many neighbours are alike
            if islands >> interior & 1 and interior > 3:
                continue
            islands |= 1 << interior
        promise = safety * (1 + settings.opening_promise * opening - settings.interior_doubt * interior)
        outlook.spare[1].square, outlook.spare[1].promise = square, rounded(promise)
        taken = _offer(candidates, taken, outlook.spare[1], outlook.spare)
    outlook.survey.candidates = taken


@inline
def _two_move_value(leaf: Record, settings: Record) -> float:
    """The classic score: the next move's safety, with a bonus for progress and for heading off coin flips."""
    first, second = min(leaf.next_risk, leaf.interior_risk) / 3, min(leaf.second_risk, leaf.interior_risk) / 3
    blended = 1 - first - settings.second_weight * (second - first)
    return (blended if leaf.stuck else 1 + settings.progress_weight) * (1 + leaf.in_flip + leaf.witnesses_flip)


@part
def _add_leaf(counter: Counter, scratch: Counter, outlook: Outlook, first: int, chance: float, further: bool) -> Record:
    """Describe the position of a trial's count. The guess itself is described in leaf number `first`."""
    board, plan, graph = counter
    survey, square, leaf = outlook.survey, outlook.trial.square, outlook.leaves[outlook.survey.leaves]
    for index in range(len(FEATURES)):
        outlook.features[survey.leaves, index] = outlook.features[first, index] if index < GUESS_FEATURES else 0
    leaf.mines_around = board.squares[square].need / 4
    describe_chances(chance, graph.ledger.log_layouts, leaf)
    weigh_board(board, plan, outlook.exposed, outlook.flips[: survey.flips], outlook.burdens[1])
    describe_burden(outlook.burdens[0], outlook.burdens[1], plan.extent.interior, leaf)
    following = describe_outcome(board, plan, outlook.dead, square, outlook.following, leaf)
    if further and chance > _RARE_LEAF + 1e-9:
        look_further(board, plan, scratch, outlook.further_trial, outlook.following[:following], leaf)
    survey.leaves += 1
    return leaf


@inline
def _work(counter: Counter, mind: Mind) -> int:
    return counter.graph.ledger.work + mind.scratch.graph.ledger.work


@entry
def try_candidate(counter: Counter, mind: Mind, index: int, further: bool) -> int:
    """Value a candidate. Returns how many clues it can show; -1 if it took too much work."""
    board, plan, graph = counter
    outlook, settings = mind.outlook, mind.settings
    survey, candidate = outlook.survey, outlook.candidates[index]
    square, first = candidate.square, survey.leaves
    guess, safety = outlook.leaves[first], 1 - outlook.risks[square]
    describe_guess(board, plan, outlook.exposed, square, guess)
    guess.risk, guess.least_risk = 3 * (1 - safety), 3 * survey.least_risk
    guess.below_interior = 5 * (min(outlook.burdens[0].interior_risk, 0.5) - (1 - safety))
    guess.in_flip, guess.witnesses_flip = _flip_shares(outlook, square)
    counted, covered, value = begin_trial(board, plan, graph, outlook.trial, square), 0.0, 0.0
    for mines in range(count_bits(board.squares[square].unknown) + 1):
        if not counted or covered > safety * (1 - (settings.rare_clues if survey.leaves > first + 1 else 1e-12)):
            break
        chance = try_clue(board, plan, graph, outlook.trial, mines)
        counted = chance >= 0 and _work(counter, mind) < survey.work_limit
        if chance > 0:
            branch, features = outlook.branches[survey.leaves], outlook.features[survey.leaves]
            leaf = _add_leaf(counter, mind.scratch, outlook, first, chance, further)
            branch.chance, branch.prior = chance, _two_move_value(leaf, settings)
            share = estimate(mind.network, features, outlook.units) if settings.learned else 1.0
            covered, value = covered + chance, value + chance * (branch.prior * share)
    end_trial(board, plan, graph, outlook.trial)
    candidate.value = value * safety / covered if covered else 0.0
    return survey.leaves - first if counted else -1


@part
def _try_shortlist(counter: Counter, mind: Mind) -> int:
    """Value the candidates that are not known to be dead. Returns how many proved to be; -1 if one was too hard."""
    outlook, found_dead = mind.outlook, 0
    outlook.survey.leaves = 0
    for index in range(outlook.survey.candidates):
        candidate = outlook.candidates[index]
        clues = 1 if outlook.dead[candidate.square] else try_candidate(counter, mind, index, False)
        if clues < 0:
            return -1
        if clues == 1 and mind.settings.skip_dead:
            found_dead += not outlook.dead[candidate.square]
            outlook.dead[candidate.square] = True
    return found_dead


@kernel
def _rank(outlook: Outlook, among: int) -> int:
    """Order the first candidates by value, and drop the dead ones among them. Returns how many are left."""
    candidates, live = outlook.candidates, 0
    for index in range(among):
        if not outlook.dead[candidates[index].square]:
            candidates[index].promise = rounded(candidates[index].value)
            live = _offer(candidates[:among], live, candidates[index], outlook.spare)
    return live


@part
def rank_candidates(counter: Counter, mind: Mind) -> bool:
    """Leave the shortlist's live squares in order of value, best first. False if it took too much work."""
    outlook, settings = mind.outlook, mind.settings
    outlook.survey.work_limit = _work(counter, mind) + int(settings.lookahead_work)
    weigh_board(counter.board, counter.plan, outlook.exposed, outlook.flips[: outlook.survey.flips], outlook.burdens[0])
    for _ in range(2):  # a second time if earlier leaves counted on squares that proved dead
        found_dead = _try_shortlist(counter, mind)
        if found_dead <= 0:
            break
    if found_dead < 0:
        return False
    live = outlook.survey.candidates = _rank(outlook, outlook.survey.candidates)
    close, bar = 0, rounded(outlook.candidates[0].value * (1 - settings.third_margin))
    while close < min(live, settings.third_move * settings.learned) and outlook.candidates[close].promise >= bar:
        close += 1
    if close > 1:
        for index in range(close):
            if try_candidate(counter, mind, index, True) < 0:
                return False
        _rank(outlook, close)
    return True
