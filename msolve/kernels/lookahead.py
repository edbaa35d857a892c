"""Choosing a guess by what follows it: each candidate's clues are tried, and the positions they lead to are valued."""

from typing import NamedTuple

import numpy as np

from msolve.kernels.coinflips import FLIP, find_flips
from msolve.kernels.jit import Array, Record, count_bits, inline, kernel, new_record, record
from msolve.kernels.knowledge import UNKNOWN, Board
from msolve.kernels.leaves import (
    FEATURES,
    GUESS_FEATURES,
    LEAF,
    Network,
    describe_chances,
    describe_guess,
    describe_outcome,
    estimate,
    prospects,
)
from msolve.kernels.plan import Plan
from msolve.kernels.probe import TRIAL, begin_trial, end_trial, try_clue
from msolve.kernels.sweep import PLAY_BUDGET, Counter, group_of, rounded

MAX_CANDIDATES, MAX_FLIPS, MAX_UNITS = 128, 32, 256
NO_SQUARE = 0  # a wall

CANDIDATE = record(square=np.int64, promise=np.int64, value=np.float64, first_leaf=np.int64, end_leaf=np.int64)
BRANCH = record(clue=np.int64, chance=np.float64, prior=np.float64, value=np.float64)  # of the same-numbered leaf
SURVEY = record(candidates=np.int64, leaves=np.int64, flips=np.int64, least_risk=np.float64)


class Outlook(NamedTuple):
    survey: Record
    trial: Record
    risks: Array  # by square; trials overwrite the groups'
    dead: Array
    exposed: Array  # whether a square is in the interior or touches it
    flips: Array
    candidates: Array
    branches: Array
    leaves: Array
    features: Array  # the leaves' memory as a matrix
    units: Array


def new_outlook(squares: int) -> Outlook:
    leaves = np.zeros(9 * MAX_CANDIDATES, LEAF)
    return Outlook(
        new_record(SURVEY),
        new_record(TRIAL),
        np.zeros(squares),
        np.zeros(squares, bool),
        np.zeros(squares, bool),
        np.zeros(MAX_FLIPS, FLIP),
        np.zeros(MAX_CANDIDATES, CANDIDATE),
        np.zeros(len(leaves), BRANCH),
        leaves,
        leaves.view(np.float32).reshape(-1, len(FEATURES)),
        np.zeros((2, MAX_UNITS), np.float32),
    )


@kernel
def note_risks(board: Board, plan: Plan, outlook: Outlook) -> None:
    """After a count, keep each square's risk. A square without unknown neighbours is plainly dead."""
    least = 1.0
    for square in range(len(board.squares)):
        if board.squares[square].state == UNKNOWN:
            outlook.risks[square] = group_of(plan, square).risk
            outlook.dead[square] = board.squares[square].unknown == 0
            exposed = board.squares[square].clues == 0
            if not exposed:
                for step in board.steps:
                    exposed |= (board.squares[square + step].state == UNKNOWN) & (
                        board.squares[square + step].clues == 0
                    )
            outlook.exposed[square] = exposed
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


@kernel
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


@inline
def _offer(candidates: Array, taken: int, square: int, promise: int) -> int:
    """Keep the most promising squares, in order. Returns how many are held."""
    place = taken
    while place and candidates[place - 1].promise < promise:
        if place < len(candidates):
            candidates[place] = candidates[place - 1]
        place -= 1
    if place < len(candidates):
        candidates[place].square, candidates[place].promise = square, promise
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
        taken = _offer(candidates, taken, square, rounded(promise))
    outlook.survey.candidates = taken


@inline
def _two_move_value(leaf: Record, settings: Record) -> float:
    """The classic score: the next move's safety, with a bonus for progress and for heading off coin flips."""
    first, second = min(leaf.next_risk, leaf.interior_risk) / 3, min(leaf.second_risk, leaf.interior_risk) / 3
    blended = 1 - first - settings.second_weight * (second - first)
    return (blended if leaf.stuck else 1 + settings.progress_weight) * (1 + leaf.in_flip + leaf.witnesses_flip)


@kernel
def _try_candidate(counter: Counter, outlook: Outlook, network: Network, settings: Record, candidate: Record) -> int:
    """Value a candidate. Returns how many clues it can show; -1 if a count was too hard."""
    board, plan, graph = counter
    survey, square = outlook.survey, candidate.square
    candidate.first_leaf = survey.leaves
    guess, safety = outlook.leaves[survey.leaves], 1 - outlook.risks[square]
    describe_guess(board, plan, square, guess)
    guess.risk, guess.least_risk = 3 * (1 - safety), 3 * survey.least_risk
    guess.was_exposed = outlook.exposed[square]
    guess.in_flip, guess.witnesses_flip = _flip_shares(outlook, square)
    counted, covered, value = begin_trial(board, plan, graph, outlook.trial, square), 0.0, 0.0
    for mines in range(count_bits(board.squares[square].unknown) + 1):
        clues = survey.leaves - candidate.first_leaf
        if not counted or covered > safety * (1 - (settings.rare_clues if clues > 1 else 1e-12)):
            break
        chance = try_clue(board, plan, graph, outlook.trial, mines)
        counted = chance >= 0
        if chance > 0:
            leaf, branch = outlook.leaves[survey.leaves], outlook.branches[survey.leaves]
            for index in range(GUESS_FEATURES):
                outlook.features[survey.leaves, index] = outlook.features[candidate.first_leaf, index]
            leaf.mines_around = mines / 4
            describe_chances(chance, graph.ledger.log_layouts, leaf)
            describe_outcome(board, plan, outlook.dead, outlook.exposed, outlook.flips[: survey.flips], leaf)
            branch.clue, branch.chance = mines - outlook.trial.need, chance
            branch.value = branch.prior = _two_move_value(leaf, settings)
            if settings.learned:
                branch.value *= estimate(network, outlook.features[survey.leaves], outlook.units)
            covered, value = covered + chance, value + chance * branch.value
            survey.leaves += 1
    end_trial(board, plan, graph, outlook.trial)
    candidate.end_leaf, candidate.value = survey.leaves, value * safety / covered if covered else 0.0
    return survey.leaves - candidate.first_leaf if counted else -1


@kernel
def try_candidates(counter: Counter, outlook: Outlook, network: Network, settings: Record) -> int:
    """Value the shortlist. Returns the index of the best candidate; -1 if all are dead, -2 if one was too hard."""
    survey, best, index = outlook.survey, -1, 0
    survey.leaves, repeated, found_dead = 0, False, False
    while index < survey.candidates:
        candidate = outlook.candidates[index]
        if not outlook.dead[candidate.square]:
            clues = _try_candidate(counter, outlook, network, settings, candidate)
            if clues < 0:
                return -2
            if clues == 1 and settings.skip_dead:
                outlook.dead[candidate.square] = found_dead = True
            elif best < 0 or rounded(candidate.value) > rounded(outlook.candidates[best].value):
                best = index
        index += 1
        if index == survey.candidates and found_dead and not repeated:  # earlier leaves counted on the dead squares
            survey.leaves, best, index, repeated = 0, -1, 0, True
    return best
