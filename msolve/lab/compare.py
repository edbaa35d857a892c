"""Playing several strategies on the same boards."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Executor
from typing import TYPE_CHECKING, Any

from msolve.board import CellLike, Position, Rules
from msolve.errors import MsolveError
from msolve.lab import naming
from msolve.lab.paired_results import Comparison
from msolve.lab.results import Results
from msolve.lab.setup import GameCount, Score, Setup, check_games, describe_board, is_all
from msolve.lab.simulate import simulate
from msolve.lab.store.played import PlayedGames, what_is_kept
from msolve.lab.store.subfolders import run_folders
from msolve.lab.together import play_together
from msolve.output import FilePath
from msolve.parallel.runner import Runner
from msolve.strategies.record import StrategyLike
from msolve.wording import listing

if TYPE_CHECKING:
    import pandas as pd

Contestants = Iterable[StrategyLike | Results] | Mapping[str, StrategyLike | Results]

_FIRST_LOOK, _LOOK_GROWTH = 200, 1.2


def compare(
    rules: Rules | Position | Contestants,
    strategies: Contestants | None = None,
    games: GameCount | None = None,
    seed: int | None = None,
    *,
    score: Score | None = None,
    sequential: bool = False,
    margin: float = 0,
    start: CellLike | None = None,
    engine: str = "sweep",
    workers: int | None = None,
    executor: Executor | None = None,
    out: FilePath | None = None,
    resume: bool = False,
    progress: bool = True,
) -> Comparison:
    """Play several strategies on the same boards, and test their differences.

    Args:
        rules: The Rules, or a Position to go on from. Where finished Results supply that, the strategies may come
            first, as in `compare([results, "best"])`.
        strategies: A list of at least two strategies or finished Results, or a dict of them by name.
        games: How many games each plays, or "all" as in `simulate`. By default 10,000. Finished Results
            set the default instead, and are the most that is played.
        seed: Deals the boards. By default 0, or the seed of the finished Results.
        score: As in `simulate`. By default "wins", or how the finished Results were scored.
        sequential: Whether to stop before `games`, once every pair is shown to differ or to lie within `margin`.
        margin: A difference too small to matter; 0.01 is one point.
        out: A folder, inside which each strategy's games are stored in a folder of their own.
        start, engine, workers, executor, resume, progress: As in `simulate`.
    """
    board, listed = (rules, strategies or []) if isinstance(rules, Rules | Position) or strategies else (None, rules)
    given = naming.named(listed)
    if len(given) < 2:
        raise MsolveError("a comparison needs a list of at least two strategies")
    if not 0 <= margin < 1:
        raise MsolveError(f"margin must lie from 0 to under 1 (0.01 is one point), not {margin!r}")
    finished = {name: run for name, run in given.items() if isinstance(run, Results)}
    board, seed, games, score = _settle(board, seed, games, score, finished)
    setups = {
        name: Setup.checked(board, given[name], seed, start, engine, score, keeps_games=True)
        for name in given
        if name not in finished
    }
    if games == "all":
        if sequential:
            raise MsolveError('games="all" cannot be sequential, as its first layouts are no fair sample')
        setups = {name: setup.with_games(games)[0] for name, setup in setups.items()}
        games = _same_layouts({name: (setups.get(name) or finished[name]).layouts or 0 for name in given})
    with Runner(games * len(setups), workers, executor, progress, kept=what_is_kept(out, setups.values())) as runner:
        runs = [
            runner.enter_context(PlayedGames(setup, runner, games, folder, resume))
            for setup, folder in zip(setups.values(), run_folders(out, [*setups.items()], resume), strict=True)
        ]
        looks = [*_looks(games)] if sequential else [games]
        for count, played in zip(looks, play_together(runs, runner, looks), strict=True):
            results = dict(zip(setups, played, strict=True))
            results = {name: results.get(name) or _first(finished[name], count) for name in given}
            comparison = Comparison(results, sequential, margin)
            if comparison.decided:
                break
    return comparison


def expected_wins(
    rules: Rules,
    strategies: naming.Strategies,
    games: int = 10_000,
    seed: int = 0,
    *,
    start: CellLike | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """The `frame` of `compare` with the score "expected", for one strategy or more.

    Args:
        strategies: A strategy with exact deduction, a list of them, or a dict of them by name.
        rules, games, seed, start, workers, executor, progress: As in `simulate`.
    """
    players, games = naming.named(strategies), check_games(games)
    how: dict[str, Any] = {"start": start, "workers": workers, "executor": executor, "progress": progress}
    if len(players) != 1:
        comparison = compare(rules, players, games, seed, score="expected", **how)
    else:
        comparison = Comparison(
            {name: simulate(rules, it, games, seed, score="expected", **how) for name, it in players.items()}
        )
    frame = comparison.frame.rename(columns={"wins": "seed"}).assign(seed=seed)
    return frame.drop(columns="p_value").fillna(0.0)


def _settle(
    board: Any, seed: int | None, games: GameCount | None, score: Score | None, finished: dict[str, Results]
) -> tuple[Rules | Position, int, GameCount, Score]:
    """The rules or position, seed, number of games and score, which finished results supply or must fit."""
    board = Position(board.clues, board.mines) if isinstance(board, Position) else board
    plays_all = is_all(games) or (games is None and any(run.layouts for run in finished.values()))
    for name, run in finished.items():
        if plays_all != bool(run.layouts):
            wanted = "every layout" if plays_all else "a number of games"
            raise MsolveError(f"{name} played {run._setup.dealing}, so it cannot be compared on {wanted}")
        played = run._setup.board
        board, seed, score = board or played, run.seed if seed is None else seed, score or run.score
        if isinstance(played, Position) and isinstance(board, Position) and played != board:
            raise MsolveError(f"{name} played on from another position")
        if played != board or (run.seed != seed and not plays_all):
            found, wanted = describe_board(played), describe_board(board)
            raise MsolveError(f"{name} played other boards: {found}, seed {run.seed}, not {wanted}, seed {seed}")
        if run.score != score:
            raise MsolveError(f'{name} was played with the score "{run.score}", not "{score}"')
        if not run.games:
            raise MsolveError(f"{name} has no games yet")
        if run._is_unfinished:
            raise MsolveError(f"{name} has played only {run.games:,} of {run.layouts:,} layouts: finish its run")
    if not isinstance(board, Rules | Position):
        raise MsolveError("a comparison needs Rules, such as Rules.expert(), or finished Results among its strategies")
    ends = [int(run._games.numbers[-1]) + 1 for run in finished.values()]
    if not plays_all:
        games = min(ends, default=10_000) if games is None else min([check_games(games), *ends])
    return board, 0 if seed is None else seed, games or "all", "wins" if score is None else score


def _same_layouts(layouts: dict[str, int]) -> int:
    """Where an opening is promised, their number depends on the first click."""
    if len(set(layouts.values())) > 1:
        counts = listing([f"{count:,} for {name}" for name, count in layouts.items()])
        raise MsolveError(f"the first clicks leave other numbers of layouts, {counts}: give a start, or simulate each")
    return max(layouts.values())


def _first(results: Results, count: int) -> Results:
    return Results(results._setup, results._games.below(count))


def _looks(games: int) -> Iterator[int]:
    """Fixed game counts at which to test, so that where it stops does not depend on the workers."""
    count = _FIRST_LOOK
    while count < games:
        yield count
        count = int(round(count * _LOOK_GROWTH, -1))
    yield games
