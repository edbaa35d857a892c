"""Lookahead features and endgame values of every cell, as Python calls for them."""

from __future__ import annotations

from fractions import Fraction
from math import prod

import numpy as np

from msolve.board import DEFAULT_BUDGET, Cell
from msolve.errors import BudgetExceeded
from msolve.kernels.coinflips import FLIP, find_flips
from msolve.kernels.endgame import ANY, REST, Endgame, is_sealed, list_region, new_endgame, search
from msolve.kernels.jit import Array, Record, count_bits, entry, inline, new_record, part, record, wide
from msolve.kernels.knowledge import SAFE, UNKNOWN, Board
from msolve.kernels.leaves import interior_around
from msolve.kernels.lookahead import new_outlook, note_risks
from msolve.kernels.probe import TRIAL, begin_trial, end_trial, next_risk, try_clue
from msolve.kernels.solver import cell_of
from msolve.kernels.sweep import COUNTED, Counter, count, new_counter

PROSPECT = record(clue_chances=(np.float64, 9), next_safety=np.float64, progress=np.float64)
_WORK_PER_STEP = 100  # all trials together may take this many budgets


@entry
def recount(counter: Counter) -> bool:
    return count(counter.board, counter.plan, counter.graph) == COUNTED


@part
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


@inline
def _is_island(board: Board, square: int) -> bool:
    """Whether a square and its unknown neighbours touch no clue."""
    return board.squares[square].clues == 0 and interior_around(board, square) == count_bits(
        board.squares[square].unknown
    )


@entry
def _try_all_squares(counter: Counter, trial: Record, islands: Array, found: Array, work: int) -> bool:
    """Islands differ only in their state and numbers of neighbours, so one of each kind is tried."""
    board, ledger = counter.board, counter.graph.ledger
    limit = ledger.work + work
    for square in range(len(board.squares)):
        here = board.squares[square]
        if here.state == UNKNOWN or here.state == SAFE:
            kind, is_island = (wide(here.state), -wide(here.need), count_bits(here.unknown)), _is_island(board, square)
            if is_island and islands[kind]:
                found[square] = found[islands[kind]]
            elif not _try_square(counter, trial, square, found[square]) or ledger.work > limit:
                return False
            elif is_island:
                islands[kind] = square
    return True


def _inside(counter: Counter, by_square: Array) -> Array:
    tally = counter.board.tally
    return by_square.reshape(tally["height"] + 2, tally["width"] + 2)[1:-1, 1:-1]


def _all_work(budget: int) -> int:
    return min(budget * _WORK_PER_STEP, 2**62)


def _require(done: bool, budget: int) -> None:
    if not done:
        raise BudgetExceeded(f"looking ahead from every cell needs more than the budget of {budget:,} steps")


def prospects(counter: Counter, budget: int) -> Array:
    """A PROSPECT for each cell of a deduced position; zeros where it cannot be opened."""
    _require(recount(counter), budget)
    squares = counter.board.squares
    counter.board.tally["safe"] = (squares["state"] == SAFE).sum()  # trials only ask whether any are left
    found, islands = np.zeros(len(squares), PROSPECT), np.zeros((SAFE + 1, 9, 9), np.int64)
    _require(_try_all_squares(counter, new_record(TRIAL), islands, found, _all_work(budget)), budget)
    return _inside(counter, found)


@entry
def _find_all_flips(counter: Counter, scratch: Counter, outlook: Array, flips: Array, work: int) -> int:
    note_risks(counter.board, counter.plan, outlook)
    return find_flips(counter.board, counter.graph.ledger.log_layouts, outlook.risks, scratch, 0.0, work, flips)


def flip_chances(counter: Counter, budget: int) -> Array:
    """For each cell of a deduced position, the chance of the likeliest coin flip that it is part of."""
    _require(recount(counter), budget)
    chances = np.zeros(len(counter.board.squares))
    scratch, flips = (
        new_counter(_inside(counter, chances).shape, min(budget, DEFAULT_BUDGET)),
        np.zeros(3 * len(chances), FLIP),
    )
    found = _find_all_flips(counter, scratch, new_outlook(len(chances)), flips, _all_work(budget))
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
