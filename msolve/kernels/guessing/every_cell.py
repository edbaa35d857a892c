"""Lookahead features and endgame values of every cell."""

from collections.abc import Iterator
from fractions import Fraction
from math import exp, log, prod

import numpy as np

from msolve.board import DEFAULT_BUDGET, PLAY_BUDGET
from msolve.errors import BudgetExceeded
from msolve.wording import about

from ..compiler.intrinsics import count_bits
from ..compiler.jit import entry, inline, kernel
from ..compiler.structs import Array, Record, Struct, new_record, record
from ..counting.fifty_fifties import SWAP, fill_chances
from ..counting.knowledge import OPEN, SAFE, UNKNOWN, KnownBoard, square_at
from ..counting.sweep import COUNTED, Counter, count, new_counter
from ..counting.trials import TRIAL, begin_trial, end_trial, freed_squares, next_risk, try_clue
from ..evaluation.leaves import interior_around
from .endgame import ANY, BITS, MOST_ENDGAME_LAYOUTS, memos_for, new_endgame, wins_above
from .regions import MOST_ENDGAME_CELLS, REST, is_sealed, list_region

PROSPECT = record(clue_chances=(np.float64, 9), next_safety=np.float64, progress=np.float64, freed=np.float64)
_OUT_OF_WORK = "the endgame needs more steps than the budget allows; give analyze() a larger budget"
_WORK_PER_STEP = 100  # all trials together may take this many budgets
_COSTLY_EDGES, _SAMPLED = 100_000, 13  # past so many edges in a count, one in so many cells is tried first
_REVEALED, _UNTRIED = range(2)  # the first rows of a table of prospects


class ProspectRoom(Struct):
    """A position, and the room to try its cells."""

    counter: Counter
    trial: Record
    table: Array  # of PROSPECT. Cells that are alike share a row
    islands: Array  # by state and numbers of mined and unknown neighbours, in which alone they differ: their row, or 0


def new_prospect_room(counter: Counter) -> ProspectRoom:
    table = np.zeros(len(counter.board.squares), PROSPECT)
    table[_REVEALED] = np.nan
    return ProspectRoom(counter, new_record(TRIAL), table, np.zeros(81 * (SAFE + 1), np.int64))


@kernel
def _try_square(counter: Counter, trial: Record, square: int, prospect: Record) -> bool:
    board = counter.board
    was_safe = board.squares[square].state == SAFE
    board.counts.safe -= was_safe
    counted = begin_trial(counter, trial, square)
    for mines in range(count_bits(board.squares[square].unknown) + 1):
        chance = try_clue(counter, trial, mines) if counted else -1.0
        counted = chance >= 0
        if chance > 0:
            risk, is_free = (0.0, True) if board.counts.safe else next_risk(counter.plan)
            prospect.clue_chances[mines - trial.need] = min(chance, 1.0)
            prospect.next_safety += chance * (1 - risk)
            prospect.progress += chance * is_free
            prospect.freed += chance * freed_squares(counter.plan) if is_free else 0.0
    prospect.next_safety, prospect.progress = min(prospect.next_safety, 1.0), min(prospect.progress, 1.0)
    end_trial(counter, trial)
    board.counts.safe += was_safe
    return counted


@inline
def _is_island(board: KnownBoard, square: int) -> bool:
    """Whether a square and its unknown neighbours touch no clue."""
    here = board.squares[square]
    return here.clues == 0 and interior_around(board, square) == count_bits(here.unknown)


@entry
def _try_cells(room: ProspectRoom, among: Array, rows: Array, work: int) -> int:
    """Give each cell its row of the table. Returns how many rows are in use; 0 if that takes more than `work`."""
    counter, table, islands = room.counter, room.table, room.islands
    board, summary = counter.board, counter.graph.summary
    if count(counter) != COUNTED:
        return 0
    limit, used, board.counts.safe = summary.work + work, _UNTRIED + 1, 0
    for here in board.squares:
        board.counts.safe += here.state == SAFE  # trials only ask whether any are left
    for kind in range(len(islands)):
        islands[kind] = 0
    for row in range(board.counts.height):
        for col in range(board.counts.width):
            square = square_at(board, row, col)
            here = board.squares[square]
            rows[row, col] = _REVEALED if here.state == OPEN else _UNTRIED
            if among[row, col] and (here.state == UNKNOWN or here.state == SAFE):
                kind, is_island = 81 * here.state - 9 * here.need + count_bits(here.unknown), _is_island(board, square)
                if is_island and islands[kind]:
                    rows[row, col] = islands[kind]
                    continue
                table[used] = table[_UNTRIED]
                if not _try_square(counter, room.trial, square, table[used]) or summary.work > limit:
                    return 0
                if is_island:
                    islands[kind] = used
                rows[row, col], used = used, used + 1
    return used


def _inside(counter: Counter, by_square: Array) -> Array:
    counts = counter.board.counts
    return by_square.reshape(counts["height"] + 2, counts["width"] + 2)[1:-1, 1:-1]


def room_for(budget: int) -> int:
    """The budget of one count among the hundreds that looking ahead takes. It is memory, so it stays modest."""
    return min(max(budget // 10, PLAY_BUDGET), budget, DEFAULT_BUDGET)


def _all_work(budget: int) -> int:
    return min(budget * _WORK_PER_STEP, 2**62)


def require(done: bool, budget: int) -> None:
    if not done:
        raise BudgetExceeded(
            f"looking ahead needs more than the budget of {budget:,} steps; give analyze() a larger one"
        )


def prospects(room: ProspectRoom, budget: int, among: Array) -> tuple[Array, Array]:
    """A table of PROSPECTs, and the row of each cell of a deduced position: NaN if it is open, zeros unless tried.

    The cells of the mask `among` that can be opened are tried.
    """
    rows = np.empty(among.shape, np.int64)
    if room.counter.graph.summary["edges"] > _COSTLY_EDGES:  # a sample soon tells if it is hopeless
        sample = among & (np.arange(among.size).reshape(among.shape) % _SAMPLED == 0)
        require(_try_cells(room, sample, rows, _all_work(budget) // 4) > 0, budget)
    used = _try_cells(room, among, rows, _all_work(budget))
    require(used > 0, budget)
    return room.table[:used].copy(), rows


def fifty_fifty_chances(counter: Counter, budget: int) -> Array:
    """For each cell of a deduced position, the chance of the likeliest 50/50 that it is part of."""
    require(count(counter) == COUNTED, budget)
    chances = np.zeros(len(counter.board.squares))
    scratch = new_counter(_inside(counter, chances).shape, room_for(budget))
    swaps, inland = np.zeros(1, SWAP), np.full((5, 9), -1.0)
    require(fill_chances(counter, chances.copy(), scratch, _all_work(budget), swaps, inland, chances), budget)
    return _inside(counter, chances)


def _regions(counter: Counter) -> list[int]:
    if count(counter) != COUNTED:
        raise BudgetExceeded(_OUT_OF_WORK)
    components = range(int(counter.plan.extent["components"]))
    return [REST, *(index for index in components if is_sealed(counter.board, counter.plan, index))]


def list_regions(counter: Counter) -> Iterator[tuple[list[int], Array]]:
    """For each region of a deduced position: its squares by bit, and its layouts."""
    endgame = new_endgame(MOST_ENDGAME_LAYOUTS, 1)
    for region in _regions(counter):
        if not list_region(counter, endgame, region, MOST_ENDGAME_LAYOUTS, 2**62):
            cells, digits = endgame.status["places"], endgame.status["log_layouts"] / log(10)
            raise BudgetExceeded(
                f"a part of it has {about(digits)} layouts on {cells:,} cells, "
                f"and the limits are {MOST_ENDGAME_LAYOUTS:,} and {MOST_ENDGAME_CELLS}"
            )
        yield endgame.squares(), endgame.layouts[: endgame.status["layouts"]].copy()


def solve(
    counter: Counter, limit: int, work: int, each_cell: bool, prunes: bool
) -> tuple[Fraction, dict[int, Fraction]]:
    """The win chance of a deduced position and, if asked, that after each uncertain square."""
    endgame, summary = new_endgame(limit, memos_for(limit), prunes), counter.graph.summary
    optima: list[Fraction] = []
    shares: dict[int, Fraction] = {}  # of the win chance, kept by opening the square
    for region in _regions(counter):
        is_listed = list_region(counter, endgame, region, limit, work)
        wins = wins_above(endgame, summary, ANY, -1, BITS) if is_listed else -1
        squares = endgame.squares() if each_cell and wins > 0 else ()
        values = {square: wins_above(endgame, summary, bit, -1, BITS) for bit, square in enumerate(squares)}
        if min(wins, *values.values(), 0) < 0:
            raise BudgetExceeded(_limit_met(endgame.status, limit))
        optima.append(Fraction(wins, int(endgame.status["layouts"])))
        shares |= {square: Fraction(value, wins) for square, value in values.items()}
    chance = Fraction(prod(optima))
    return chance, {square: chance * share for square, share in shares.items()}


def _limit_met(status: Record, limit: int) -> str:
    """Why a region was not solved. The limits that cannot be lifted come first, so that nobody lifts one in vain."""
    if status["places"] > MOST_ENDGAME_CELLS:
        cells = status["places"]
        return f"the endgame has {cells:,} cells in play, and no argument lifts the limit of {MOST_ENDGAME_CELLS}"
    layouts = round(exp(status["log_layouts"]))
    if layouts > MOST_ENDGAME_LAYOUTS:
        return f"the endgame has about {layouts:.2e} layouts, and max_layouts goes only up to {MOST_ENDGAME_LAYOUTS:,}"
    if layouts > limit:
        return f"the endgame has {layouts:,} layouts, more than {limit:,}; pass max_layouts={layouts}"
    return _OUT_OF_WORK
