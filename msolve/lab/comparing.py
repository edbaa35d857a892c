"""Playing several strategies on the same boards."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Executor
from contextlib import ExitStack
from pathlib import Path

from msolve.board import CellLike, Rules
from msolve.errors import MsolveError
from msolve.lab import naming
from msolve.lab.comparison import Comparison
from msolve.lab.results import Results
from msolve.lab.setup import Setup
from msolve.lab.simulation import Folder, Run, check_games, progress_bar
from msolve.lab.workers import Workers
from msolve.strategies.base import StrategyLike

Contestants = Iterable[StrategyLike | Results] | Mapping[str, StrategyLike | Results]

_FIRST_LOOK, _LOOK_GROWTH = 200, 1.2


def compare(
    rules: Rules | Contestants,
    strategies: Contestants | None = None,
    games: int | None = None,
    seed: int | None = None,
    *,
    sequential: bool = False,
    margin: float = 0,
    start: CellLike | None = None,
    engine: str = "sweep",
    workers: int | None = None,
    executor: Executor | None = None,
    out: Folder | None = None,
    progress: bool = True,
) -> Comparison:
    """Play a list of strategies, or a dict of them by name, on the same `games` boards (default 10,000, of seed 0).

    Finished `Results` may stand among them, and then set the defaults: `compare([results, "best"])`. A `sequential`
    comparison stops before `games` once every pair is shown to differ, or to lie within `margin` (0.01 is one point).
    `out` stores each strategy's games in a folder of its own. The other arguments are those of `simulate`.
    """
    board, listed = (rules, strategies or []) if isinstance(rules, Rules) or strategies else (None, rules)
    given = naming.named(listed)
    if len(given) < 2:
        raise MsolveError("a comparison needs a list of at least two strategies")
    if not 0 <= margin < 1:
        raise MsolveError(f"margin must lie from 0 to under 1 (0.01 is one point), not {margin!r}")
    finished = {name: run for name, run in given.items() if isinstance(run, Results)}
    rules, seed, games = _settle(board, seed, games, finished)
    setups = {
        name: Setup.checked(rules, spec, seed, start, engine) for name, spec in given.items() if name not in finished
    }
    folders = dict(zip(given, naming.folder_names(given), strict=True))

    with ExitStack() as stack:
        pool = stack.enter_context(Workers(workers, executor))
        runs = {
            name: stack.enter_context(Run(setup, None if out is None else Path(out, folders[name])))
            for name, setup in setups.items()
        }
        bar = stack.enter_context(progress_bar(games * len(runs), progress))
        for count in _looks(games) if sequential else [games]:
            results = {
                name: runs[name].extend(count, pool, bar) if name in runs else _first(finished[name], count)
                for name in given
            }
            comparison = Comparison(results, sequential, margin)
            if comparison.decided:
                break
    return comparison


def _settle(rules: object, seed: int | None, games: int | None, finished: dict[str, Results]) -> tuple[Rules, int, int]:
    """The rules, seed and number of games, which finished results supply or must fit."""
    for name, run in finished.items():
        rules, seed = run.rules if rules is None else rules, run.seed if seed is None else seed
        if (run.rules, run.seed) != (rules, seed):
            raise MsolveError(f"{name} played other boards: {run.rules}, seed {run.seed}, not {rules}, seed {seed}")
        if not run.games:
            raise MsolveError(f"{name} has no games yet")
    if not isinstance(rules, Rules):
        raise MsolveError("a comparison needs Rules, such as Rules.expert(), or finished Results among its strategies")
    ends = [int(run._games.numbers[-1]) + 1 for run in finished.values()]
    games = min(ends, default=10_000) if games is None else min([check_games(games), *ends])
    return rules, 0 if seed is None else seed, games


def _first(results: Results, count: int) -> Results:
    return Results(results._setup, results._games.below(count))


def _looks(games: int) -> Iterator[int]:
    """Fixed game counts at which to test, so that where it stops does not depend on the workers."""
    count = _FIRST_LOOK
    while count < games:
        yield count
        count = int(round(count * _LOOK_GROWTH, -1))
    yield games
