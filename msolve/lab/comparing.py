"""Playing several strategies on the same boards."""

from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Executor

from msolve.board import CellLike, Rules
from msolve.errors import MsolveError
from msolve.lab import naming
from msolve.lab.comparison import Comparison
from msolve.lab.results import Results
from msolve.lab.runs.folders import run_folders
from msolve.lab.runs.played import PlayedGames
from msolve.lab.runs.runner import Runner
from msolve.lab.setup import Setup, check_games
from msolve.output import FilePath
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
    out: FilePath | None = None,
    progress: bool = True,
) -> Comparison:
    """Play several strategies on the same boards, and test their differences.

    Args:
        rules: The board. Where finished Results supply it, the strategies may come first: `compare([results, "best"])`.
        strategies: A list of at least two strategies or finished Results, or a dict of them by name.
        games: How many games each plays. By default 10,000, or as many as the finished Results have.
        seed: Deals the boards. By default 0, or the seed of the finished Results.
        sequential: Whether to stop before `games`, once every pair is shown to differ or to lie within `margin`.
        margin: A difference too small to matter; 0.01 is one point.
        out: A folder, inside which each strategy's games are stored in a folder of their own.
        start, engine, workers, executor, progress: As in `simulate`.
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
    with Runner(games * len(setups), workers, executor, progress) as runner:
        folders = run_folders(out, setups.items())
        played = dict(zip(setups, map(runner.enter_context, map(PlayedGames, setups.values(), folders)), strict=True))
        for count in _looks(games) if sequential else [games]:
            results = {name: Results(setups[name], played[name].play(count, runner)) for name in setups}
            results = {name: results.get(name) or _first(finished[name], count) for name in given}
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
