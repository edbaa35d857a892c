"""Lookahead features and endgame values of every cell, as Python calls for them."""

from __future__ import annotations

from fractions import Fraction
from math import prod

import numpy as np

from msolve.board import Cell
from msolve.errors import BudgetExceeded
from msolve.kernels.coinflips import FLIP, find_flips
from msolve.kernels.endgame import ANY, REST, Endgame, is_sealed, list_region, new_endgame, search
from msolve.kernels.jit import Array, Record, count_bits, entry, new_record, record
from msolve.kernels.knowledge import SAFE, UNKNOWN
from msolve.kernels.lookahead import new_outlook, note_risks
from msolve.kernels.probe import TRIAL, begin_trial, end_trial, next_risk, try_clue
from msolve.kernels.solver import cell_of
from msolve.kernels.sweep import COUNTED, Counter, count, new_counter

PROSPECT = record(clue_chances=(np.float64, 9), next_safety=np.float64, progress=np.float64)
_WORK_PER_STEP = 100  # all trials together may take this many budgets


@entry
def recount(counter: Counter) -> bool:
    return count(counter.board, counter.plan, counter.graph) == COUNTED


@entry
def _try_square(counter: Counter, trial: Record, square: int, prospect: Record) -> bool:
    board, plan, graph = counter
    was_safe = board.squares[square].state == SAFE
    board.tally.safe -= was_safe
    counted = begin_trial(board, plan, graph, trial, square)
    for mines in range(count_bits(board.squares[square].unknown) + 1):
        chance = try_clue(board, plan, graph, trial, mines) if counted else -1.0
        counted = chance >= 0
        if chance > 0:
            risk, is_free = (0.0, True) if board.tally.safe else next_risk(plan)
            prospect.clue_chances[mines - trial.need] = min(chance, 1.0)
            prospect.next_safety += chance * (1 - risk)
            prospect.progress += chance * is_free
    end_trial(board, plan, graph, trial)
    board.tally.safe += was_safe
    return counted


def _inside(counter: Counter, by_square: Array) -> Array:
    tally = counter.board.tally
    return by_square.reshape(tally["height"] + 2, tally["width"] + 2)[1:-1, 1:-1]


def _require(done: bool, budget: int) -> None:
    if not done:
        raise BudgetExceeded(f"looking ahead from every cell needs more than the budget of {budget:,} steps")


def prospects(counter: Counter, budget: int) -> Array:
    """A PROSPECT for each cell of a deduced position; zeros where it cannot be opened."""
    _require(recount(counter), budget)
    squares, ledger = counter.board.squares, counter.graph.ledger
    counter.board.tally["safe"] = (squares["state"] == SAFE).sum()  # trials only ask whether any are left
    found, trial = np.zeros(len(squares), PROSPECT), new_record(TRIAL)
    limit = ledger["work"] + budget * _WORK_PER_STEP
    touched = (squares["state"] == UNKNOWN) & (squares["clues"] != 0)
    islands: dict[tuple[int, ...], int] = {}  # away from the frontier, only the number of neighbours matters
    for square in np.flatnonzero(np.isin(squares["state"], (UNKNOWN, SAFE))).tolist():
        state, need, unknown, clues = squares[square].tolist()
        is_island = not clues and not touched[square + counter.board.steps].any()
        twin = islands.setdefault((state, need, unknown.bit_count()), square) if is_island else square
        if twin == square:
            _require(_try_square(counter, trial, square, found[square]) and ledger["work"] < limit, budget)
        found[square] = found[twin]
    return _inside(counter, found)


@entry
def _find_all_flips(counter: Counter, scratch: Counter, outlook: Array, flips: Array, work: int) -> int:
    note_risks(counter.board, counter.plan, outlook)
    return find_flips(counter.board, counter.graph.ledger.log_layouts, outlook.risks, scratch, 0.0, work, flips)


def flip_chances(counter: Counter, budget: int) -> Array:
    """For each cell of a deduced position, the chance of the likeliest coin flip that it is part of."""
    _require(recount(counter), budget)
    chances = np.zeros(len(counter.board.squares))
    scratch, flips = new_counter(_inside(counter, chances).shape, budget), np.zeros(3 * len(chances), FLIP)
    found = _find_all_flips(counter, scratch, new_outlook(len(chances)), flips, budget * _WORK_PER_STEP)
    _require(found >= 0, budget)
    for flip in flips[:found]:
        np.maximum.at(chances, flip["squares"][: flip["members"]], min(flip["chance"], 1.0))
    return _inside(counter, chances)


@entry
def _list_region(counter: Counter, endgame: Endgame, region: int, limit: int, work: int) -> int:
    """1 if listed, 0 if too large, -1 if it is a component that belongs to the rest."""
    board, plan, graph = counter
    if region != REST and not is_sealed(board, plan, region):
        return -1
    return int(list_region(board, plan, graph, endgame, region, limit, work))


def solve(counter: Counter, limit: int, work: int, each_cell: bool) -> tuple[Fraction, dict[Cell, Fraction]] | None:
    """The win chance of a deduced position and, if asked, the chance after each uncertain cell. None if too large."""
    if not recount(counter):
        return None
    endgame, ledger, width = new_endgame(limit), counter.graph.ledger, int(counter.board.tally["width"])
    optima: list[Fraction] = []
    shares: dict[Cell, Fraction] = {}  # of the win chance, kept by opening the cell
    for region in (REST, *range(counter.plan.extent["components"])):
        listed = _list_region(counter, endgame, region, limit, work)
        if listed < 0:
            continue
        wins = search(endgame, ledger, ANY) if listed else -1
        places = endgame.places["square"][: endgame.status["places"]] if each_cell and wins > 0 else ()
        values = {cell_of(square, width): search(endgame, ledger, bit) for bit, square in enumerate(places)}
        if min(wins, *values.values(), 0) < 0:
            return None
        optima.append(Fraction(wins, int(endgame.status["layouts"])))
        shares |= {cell: Fraction(value, wins) for cell, value in values.items()}
    chance = Fraction(prod(optima))
    return chance, {cell: chance * share for cell, share in shares.items()}
