"""`analyze`, and the Analysis that both engines give."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Any, Literal, get_args

import numpy as np

from msolve import kernels
from msolve.board import (
    DEFAULT_BUDGET,
    Cell,
    CellLike,
    Minefield,
    Position,
    Rules,
    as_cell,
    cells_of,
    one_of,
    whole_number,
)
from msolve.errors import BudgetExceeded, InconsistentPosition, MsolveError
from msolve.inference.constraints import Constraints
from msolve.inference.dimacs import frontier_dimacs
from msolve.inference.exact_use import note_exact_use
from msolve.inference.explanation import Explanation, FlagClash, explain, explain_clash
from msolve.inference.features import Features
from msolve.inference.grids import GridConstraints
from msolve.inference.player_view import PlayerView
from msolve.inference.sampling import running_products, sample_layouts
from msolve.inference.sat import Odds, count_layouts, odds_of
from msolve.inference.weighting import Count, Share

if TYPE_CHECKING:
    from concurrent.futures import Executor

    import pandas as pd
    from matplotlib.axes import Axes

    from msolve.strategies.record import StrategyLike

Engine = Literal["sat", "sweep"]
ENGINES: tuple[Engine, ...] = get_args(Engine)


def analyze(
    position: Position, engine: str = "sat", *, trust_flags: bool = False, budget: int = DEFAULT_BUDGET
) -> Analysis:
    """The chance of a mine on every hidden cell, with all layouts that fit the position equally likely.

    It raises InconsistentPosition if no layout fits.

    Args:
        position: What the player sees.
        engine: "sat", which counts in exact integers, or "sweep", which is compiled and counts in floats.
        trust_flags: Whether flags count as mines.
        budget: The steps of work after which it raises BudgetExceeded.
    """
    if isinstance(position, Constraints):
        raise MsolveError("analyze needs a Position; Constraints are counted by msolve.count")
    if not isinstance(position, Position):
        raise MsolveError(f"analyze needs a Position, not {type(position).__name__}; see Position.parse")
    known_mines = position.flags if trust_flags else frozenset()
    return _analyze(position, check_engine(engine), known_mines, whole_number(budget, "budget", 1))


def check_engine(engine: str) -> Engine:
    return one_of(engine, "engine", ENGINES)


def _analyze(position: Position, engine: str, known_mines: frozenset[Cell], budget: int) -> Analysis:
    if engine == "sat":
        problem = GridConstraints.of_position(position, known_mines)
        count = count_layouts(problem, budget)
        analysis = Analysis(position, engine, odds_of(count.shares, position.shape), known_mines, budget)
        analysis._problem, analysis._count = problem, count
        return analysis

    try:
        return Analysis(position, engine, kernels.Solver.of(position, known_mines, budget).odds(), known_mines, budget)
    except InconsistentPosition as unexplained:
        try:
            count_layouts(GridConstraints.of_position(position, known_mines), budget)
        except (BudgetExceeded, InconsistentPosition) as reason:
            raise (reason if isinstance(reason, InconsistentPosition) else unexplained) from None
        raise AssertionError(f"the engines disagree on whether {position.mines} mines fit:\n{position}") from None


class Analysis(Features, PlayerView):
    """What follows from a position, as `analyze` returns it.

    What needs exact integers runs the `sat` count on first use, whichever engine gave the probabilities.

    The arrays from `clue_chances` to `win_chances` look ahead, and are computed on first use. Their floats are NaN on
    revealed cells. One of their counts may take a tenth of the budget (but 1,000,000 steps if the budget allows), and
    all together a hundred budgets. Past that they raise BudgetExceeded, except for `win_chances`.

    Attributes:
        probabilities: The chance of a mine, as an array [row, col] with NaN where revealed.
        safe_mask, mine_mask: The certain cells, as boolean arrays.
        known_mines: The mines that were assumed, not deduced: trusted flags and what-if mines.
        position, engine, budget: What was asked.
        rules: For a heuristic or a tweak, the Rules of the game. Otherwise None. Their `first_click` is "any" in a game
            from a position, and in `advise` unless it is given.
    """

    def __init__(
        self,
        position: Position,
        engine: str,
        odds: Odds,
        known_mines: frozenset[Cell] = frozenset(),
        budget: int = DEFAULT_BUDGET,
    ) -> None:
        note_exact_use()
        self.position = position
        self.engine = engine
        self.probabilities, self.safe_mask, self.mine_mask = odds
        self.known_mines = known_mines
        self.budget = budget

    @cached_property
    def safe(self) -> frozenset[Cell]:
        """The hidden cells that are safe in every layout."""
        return frozenset(cells_of(self.safe_mask))

    @cached_property
    def mines(self) -> frozenset[Cell]:
        """The cells that are mines in every layout."""
        return frozenset(cells_of(self.mine_mask))

    @property
    def wrong_flags(self) -> frozenset[Cell]:
        """The flags on cells that are provably safe."""
        return self.position.flags & self.safe

    @property
    def flag_clash(self) -> str | None:
        """A sentence on flags that cannot all be right, with the clues or the total that show it; None if they can."""
        return None if self._flag_clash is None else str(self._flag_clash)

    @cached_property
    def layouts(self) -> int:
        """How many layouts fit. On a large board it has more digits than `str` accepts; `math.log10` takes it."""
        return self._count.layouts()

    def exact(self, cell: CellLike) -> Fraction:
        """The chance of a mine on a hidden `cell`, as a fraction."""
        number = self._problem._number(cell)
        _, mined, total = self._shares[number]
        return Fraction(mined, total)

    def explain(self, cell: CellLike) -> Explanation:
        """A minimal set of clues that makes a certain `cell` safe or a mine. Another, smaller set may exist."""
        cell = self._hidden_cell(cell)
        if not (self.safe_mask[cell] or self.mine_mask[cell]):
            raise MsolveError(f"{tuple(cell)} is not certain: some layouts have a mine there and some do not")
        why = explain(self._problem, self._problem._number(cell), bool(self.mine_mask[cell]), self.budget)
        return replace(why, position=self.position)

    def what_if(self, cell: CellLike, outcome: int | Literal["mine"]) -> Analysis:
        """The analysis if a hidden `cell` showed the number `outcome`, or were a "mine"."""
        cell, position = self._hidden_cell(cell), self.position
        if isinstance(outcome, str) and outcome == "mine":
            return _analyze(position, self.engine, self.known_mines | {cell}, self.budget)
        clues = position.clues.copy()
        clues[cell] = whole_number(outcome, 'an outcome other than "mine"', 0, 8)
        if cell in self.known_mines:
            raise InconsistentPosition(f"{tuple(cell)} cannot show a number, as it is assumed to be a mine")
        opened = Position(clues, position.mines, position.flags - {cell})
        return _analyze(opened, self.engine, self.known_mines, self.budget)

    def sample(self, n: int = 1, seed: int | None = None) -> list[Minefield]:
        """`n` layouts, drawn independently and exactly uniformly from all that fit. A `seed` makes them repeat."""
        rng = Random(None if seed is None else whole_number(seed, "seed"))
        fields = []
        for mines in sample_layouts(self._count, whole_number(n, "n"), rng):
            mask = np.zeros(self.position.shape, bool)
            mask.put(mines, True)
            fields.append(Minefield(mask))
        return fields

    def to_dimacs(self) -> str:
        """The clues as DIMACS CNF, with a variable for each unknown cell that touches one. Comments name the cells."""
        return frontier_dimacs(self._problem, f"{self.position.width}x{self.position.height}")

    @property
    def models(self) -> dict[int, int]:
        """How many models the formula of `to_dimacs` has, by number of mines. The mine total plays no part."""
        count = self._count
        fewest = count.fewest - len(self.known_mines)
        counts = running_products(part.tally.models for part in count.parts)[-1]
        return {mines: models for mines, models in enumerate(counts, fewest) if models}

    def to_frame(self) -> pd.DataFrame:
        """A row for each cell: row, col, clue, flagged, state (revealed, safe, mine or uncertain) and probability."""
        from msolve.inference.tables import cell_table

        return cell_table(self)

    def plot(self, ax: Axes | None = None, *, advised: Any = "safest", key: bool = True) -> Axes:
        """Draw the heat map. Cell (row, col) is centred on x = col, y = row, so the limits of the Axes zoom in.

        Args:
            ax: The matplotlib Axes to draw on. By default a new figure.
            advised: The move to mark: a strategy to ask, an Advice, a cell, or None.
            key: Whether to explain the symbols below the board.
        """
        from msolve.viz import boards, scenes

        return boards.plot(scenes.of_analysis(self, advised), ax, key)

    def _repr_png_(self) -> bytes:
        from msolve.viz import boards, scenes

        return boards.png(scenes.of_analysis(self))

    def __str__(self) -> str:
        from msolve.viz import scenes, terminal

        return terminal.render_scene(scenes.of_analysis(self))

    def candidates(self) -> pd.DataFrame:
        """A row for each hidden cell that is no certain mine, sorted by win chance, safety and next safety.

        The columns are row, col, safety, the arrays progress, next_safety, dead and fifty_fifty, and win_chance. The
        last is NaN if the position is too large to solve. Any other that is past the budget is NaN with a warning.
        """
        from msolve.inference.tables import candidate_table

        return candidate_table(self)

    def playouts(
        self,
        cells: Iterable[CellLike] | None = None,
        strategy: StrategyLike = "lookahead",
        games: int = 1_000,
        seed: int = 0,
        *,
        workers: int | None = None,
        executor: Executor | None = None,
        progress: bool = True,
    ) -> pd.DataFrame:
        """The chance of a win after each click, if a strategy plays on: row, col, win_chance, low and high (95%).

        All clicks are played on the same layouts, and scored without luck if the strategy deduces exactly. So
        their order is surer than the overlap of their intervals suggests. The layouts are not those of `simulate`,
        which is therefore a fair check of the winner.

        Args:
            cells: The clicks to try, in the order of the table. By default the six that `best` likes most, and then
                the table is sorted by win chance.
            games: How many layouts to play after each click.
            strategy, seed, workers, executor, progress: As in `simulate`.
        """
        from msolve.lab.playouts import playouts

        return playouts(self, cells, strategy, games, seed, workers, executor, progress)

    def _seen_by(self, deduction: str, rules: Rules | None) -> Analysis:
        """This analysis or, for another deduction or other rules, a copy of all that does not depend on them."""
        if (deduction, rules) == (self._deduction, self.rules):
            return self
        seen = object.__new__(type(self))
        vars(seen).update({name: it for name, it in vars(self).items() if name not in vars(PlayerView)}, _live=None)
        seen._deduction, seen.rules = deduction, rules
        return seen

    @cached_property
    def _problem(self) -> GridConstraints:
        return GridConstraints.of_position(self.position, self.known_mines)

    @cached_property
    def _count(self) -> Count:
        return count_layouts(self._problem, self.budget)

    @cached_property
    def _shares(self) -> dict[int, Share]:
        return {cell: share for share in self._count.shares for cell in share[0]}

    @cached_property
    def _flag_clash(self) -> FlagClash | None:
        """The wrong flags are known already, so a clash among the others comes first."""
        position, known, wrong = self.position, self.known_mines, self.wrong_flags
        plausible = position.flags - wrong - known
        if not plausible <= self.mines:
            try:
                _analyze(position, self.engine, known | plausible, self.budget)
            except InconsistentPosition:
                return explain_clash(self._problem, plausible, self.budget)
        return explain_clash(self._problem, wrong, self.budget) if wrong else None

    @property
    def _is_won(self) -> bool:
        """Whether every hidden cell is a mine."""
        return bool((self.mine_mask == self.position.hidden).all())

    def _hidden_cell(self, cell: CellLike) -> Cell:
        cell = as_cell(cell, self.position.shape)
        if not self.position.hidden[cell]:
            raise MsolveError(f"{tuple(cell)} is already revealed")
        return cell

    def __reduce__(self) -> tuple[Any, ...]:
        odds = self.probabilities, self.safe_mask, self.mine_mask  # the search trees are too deep to pickle
        view = {"rules": self.rules, "_deduction": self._deduction}
        return Analysis, (self.position, self.engine, odds, self.known_mines, self.budget), view

    def __repr__(self) -> str:
        position, safe, mines = self.position, self.safe_mask.sum(), self.mine_mask.sum()
        uncertain = position.hidden.sum() - safe - mines
        size = f"{position.width}x{position.height}/{position.mines}"
        return f"<Analysis {size} ({self.engine}): {safe} safe, {mines} mined, {uncertain} uncertain>"
