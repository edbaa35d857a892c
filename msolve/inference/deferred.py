"""The Analysis that a user's function gets in a game or a task."""

from __future__ import annotations

from typing import Any

from msolve import kernels
from msolve.board import PLAY_BUDGET, Cell, Position, Rules
from msolve.inference.analysis import Analysis, analyze
from msolve.inference.exact_use import note_exact_use
from msolve.inference.sat import Odds

_NONE: frozenset[Cell] = frozenset()


class _FromOdds:
    """An attribute that the count sets. Once it has, Python finds the instance's own and no longer comes here."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, analysis: DeferredAnalysis | None, owner: type | None = None) -> Any:
        if analysis is None:
            return self
        analysis._find_odds()
        return getattr(analysis, self._name)


class DeferredAnalysis(Analysis):
    """It counts its position only if the odds are asked for, which tells whether a player has read them.

    It does not read the odds from a game's loop. That count rests on mines which earlier counts found, so its last
    bits differ from those of `analyze`, and a heuristic that does not round would break its ties otherwise than in
    `advise`.
    """

    probabilities, safe_mask, mine_mask = _FromOdds(), _FromOdds(), _FromOdds()  # type: ignore[assignment]
    known_mines = _NONE

    def __init__(
        self,
        position: Position,
        engine: str,
        deduction: str,
        rules: Rules,
        live: kernels.Solver | None = None,
        budget: int = PLAY_BUDGET,
    ) -> None:
        self.position, self.engine, self._deduction, self.rules = position, engine, deduction, rules
        self._live, self.budget = live if deduction == "exact" else None, budget

    def _quick_odds(self) -> Odds | None:
        return self._live.fresh_odds() if self._live else kernels.quick_odds(self.position.clues, self.position.mines)

    def _find_odds(self) -> None:
        note_exact_use()
        if odds := self.engine == "sweep" and self._quick_odds():
            self.probabilities, self.safe_mask, self.mine_mask = odds
        else:
            vars(self).update(vars(analyze(self.position, self.engine, budget=self.budget)))
