"""The guesses of `deep`: those of `best`, but where its rivals are close, playouts decide among them."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property
from hashlib import blake2b
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from msolve import kernels
from msolve.board import Cell, rounded
from msolve.errors import BudgetExceeded
from msolve.inference.analysis import Analysis
from msolve.strategies.advice import Advice, with_estimate
from msolve.strategies.builtin import network
from msolve.strategies.builtin.lookahead import LookaheadGuesser, Rivals
from msolve.strategies.builtin.parameters import BEST, LOOKAHEAD, Range, Ranges, settings_of
from msolve.strategies.turn import Turn

DEEP = BEST | {"playout_work": 6e7, "stake": 0.003}
DEEP |= {"endgame_layouts": 10_000, "endgame_work": 1e7, "narrow_layouts": 500_000, "narrow_work": 2e8}

_RIVALS, _LAYOUTS_A_ROUND = 8, 16
_FEWEST_OPEN_CELLS = 7  # before that, playouts find no fault with the network
_MOST_UNKNOWN_CELLS = 1_500  # with more, the few playouts that the work allows would tell nothing
# The network's values are as good as this many playouts, and so many more for each unknown cell.
_NETWORK_WORTH, _WORTH_A_CELL = 50, 0.4
# Two rivals' scores usually differ with this share of the variance of a win or loss. That counts as so many playouts.
_USUAL_VARIANCE, _USUAL_WORTH = 0.04, 8
_ERRORS = 1.75  # how many standard errors a rival is given to catch up
_USUAL_CELLS = 450  # unknown, at which `stake` holds as given. Later playouts are shorter, and so worth a smaller stake
_LAYOUTS_FOR_INTERVAL, _WORK_FOR_INTERVAL, _NORMAL_95 = 1_000, 2e7, 1.96


class DeepGuesser(LookaheadGuesser):
    """Guesses as `best` does, but where its best few cells are close, it plays up to eight of them to the end.

    All these rivals play the same layouts, round after round and without luck, with `lookahead` playing on. A rival's
    value is a mean of its playouts and the network's value. It is dropped once it is unlikely to beat the leader by
    `stake`, a win chance that is scaled to the number of unknown cells. The race ends when one rival is left, or after
    `playout_work` times `effort` steps. The position seeds the layouts, so the moves repeat.

    There are no playouts before seven cells are open, with more than 1,500 unknown cells, or with trusted flags.
    """

    ranges: ClassVar[Ranges] = LookaheadGuesser.ranges | {"playout_work": Range(0, 1e12), "stake": Range(0, 1)}

    def guess(self, turn: Turn) -> Cell:
        cell, reasoning = super().guess(turn), turn.reasoning
        assert isinstance(reasoning, Rivals)
        rivals = reasoning.choice.rivals[:_RIVALS].copy()
        is_in_doubt = reasoning.choice.reason == "lookahead" and len(rivals) > 1
        if not is_in_doubt or (~turn.position.hidden).sum() < _FEWEST_OPEN_CELLS or not _can_play_out(turn.analysis):
            return cell
        cells = [kernels.cell_of(square, self.shape[1]) for square in rivals["square"]]
        try:
            rivals["value"], leader = self._race(turn.analysis, cells, rivals["value"])
        except BudgetExceeded:
            turn.fell_back = True
            return cell
        reasoning.choice = kernels.Choice(cells[leader], "lookahead", rivals["value"][leader], rivals)
        return cells[leader]

    def advise(self, turn: Turn) -> Advice:
        return with_estimate(super().advise(turn), self._win_interval)

    def _race(self, analysis: Analysis, cells: list[Cell], priors: NDArray[Any]) -> tuple[NDArray[Any], int]:
        """Each rival's win chance, as a mean of the network's value and its playouts, and the index of the best."""
        parameters, unknown, chance = self.strategy.parameters, _unknown_cells(analysis), min(priors[0], 1)
        limit = self._loop.work + parameters["playout_work"] * parameters["effort"]
        stake = parameters["stake"] * (unknown / _USUAL_CELLS) ** 0.5
        worth = _NETWORK_WORTH + _WORTH_A_CELL * unknown
        live, scores, values = np.arange(len(cells)), np.empty((0, len(cells))), priors.copy()
        while True:
            played = len(scores)
            values[live] = (worth * priors[live] + scores.sum(axis=0)) / (worth + played)
            first = rounded(values[live]).argmax()
            leader, squares = live[first], played * (scores - scores[:, [first]]).var(axis=0) if played else 0
            variance = (squares + _USUAL_WORTH * _USUAL_VARIANCE * chance * (1 - chance)) / (played + _USUAL_WORTH)
            hope = values[live] + _ERRORS * np.sqrt(variance / (worth + played)) - values[leader]
            kept = (rounded(hope) > rounded(stake)) | (live == leader)
            live, scores = live[kept], scores[:, kept]
            if len(live) == 1 or self._loop.work >= limit:
                return values, leader
            scores = np.vstack([scores, self._round(analysis, [cells[index] for index in live], played)])

    def _win_interval(self, analysis: Analysis, cell: Cell) -> tuple[float, float] | None:
        """From other layouts than those that chose the cell, which would flatter it."""
        scores, limit = np.empty(0), self._loop.work + _WORK_FOR_INTERVAL
        with suppress(BudgetExceeded):
            if _can_play_out(analysis):
                while len(scores) < _LAYOUTS_FOR_INTERVAL and self._loop.work < limit:
                    scores = np.append(scores, self._round(analysis, [cell], len(scores), b"interval"))
                safety = 1 - analysis.probabilities[cell]
                scores = np.append(scores, [0, 0, safety, safety])  # for rare games not seen, as in the lab's MeanScore
                reach = _NORMAL_95 * scores.std(ddof=1) / len(scores) ** 0.5
                return max(float(scores.mean() - reach), 0), min(float(scores.mean() + reach), 1)
        return None

    def _round(self, analysis: Analysis, cells: list[Cell], played: int, purpose: bytes = b"") -> NDArray[Any]:
        """[layout, cell]: the next scores, risk included. The position seeds them, so no real game is among them."""
        seed = int.from_bytes(blake2b(analysis.position.clues.tobytes() + purpose, digest_size=7).digest())
        scores = self._loop.scores(analysis.position, cells, seed, range(played, played + _LAYOUTS_A_ROUND))
        return scores * [1 - analysis.probabilities[cell] for cell in cells]

    @cached_property
    def _loop(self) -> kernels.PlayoutLoop:
        """It plays on as `lookahead` does, with this strategy's network."""
        layers = network.decode(self.strategy.network)
        return kernels.PlayoutLoop(kernels.Searcher(self.shape, settings_of(LOOKAHEAD), layers))


def _unknown_cells(analysis: Analysis) -> int:
    return int((analysis.position.hidden & ~analysis.mine_mask).sum())


def _can_play_out(analysis: Analysis) -> bool:
    """Layouts are drawn from the clues alone, so they cannot respect trusted flags."""
    return not analysis.known_mines and _unknown_cells(analysis) <= _MOST_UNKNOWN_CELLS
