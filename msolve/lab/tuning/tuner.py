"""`tune` and `expected_wins`."""

from __future__ import annotations

import os
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray

import msolve
from msolve.board import Rules, whole_number
from msolve.errors import FormatError, MsolveError
from msolve.game import check_seed
from msolve.lab.naming import named
from msolve.lab.setup import Setup, check_rules
from msolve.lab.simulation import Folder, check_games, progress_bar
from msolve.lab.statistics import mean_interval
from msolve.lab.tuning import examples, fitting, self_play
from msolve.lab.tuning.examples import Examples
from msolve.lab.tuning.self_play import Forks
from msolve.lab.workers import Workers
from msolve.strategies import network
from msolve.strategies.base import Strategy, StrategyLike
from msolve.strategies.registry import with_network

if TYPE_CHECKING:
    import pandas as pd

# Self-play needs many games more than it needs the last tenth of a point.
_QUICK_PLAY = {"effort": 1, "candidates": 14, "margin": 0.12, "endgame_layouts": 300, "third_move": 0}
_FEWEST_POSITIONS = 10


def tune(
    boards: Rules | Mapping[Rules, int],
    strategy: StrategyLike = "best",
    games: int = 4_000,
    seeds: Iterable[int] = range(20),
    *,
    fresh: bool = False,
    store: Folder | None = None,
    out: Folder | None = None,
    workers: int | None = None,
    progress: bool = True,
) -> Strategy:
    """`lookahead` or `best`, with its network refitted to self-play on `boards`: Rules, or games by Rules.

    Each seed plays `games` games. The fit starts from the strategy's network, or from nothing if `fresh`. With a folder
    as `store`, a stopped run resumes, and the fit takes in all that earlier runs left there. `out` is a file for the
    network, which `msolve.strategy("best", network=out)` reads. Check the result with `expected_wins`, on other seeds.
    """
    start = _thinker(strategy)
    if out is not None and (Path(out).is_dir() or not Path(out).parent.is_dir()):
        raise MsolveError(f"cannot write the network to {out}: it must be a file in a folder that exists")
    counts = boards if isinstance(boards, Mapping) else {boards: games}
    tasks = [(check_rules(rules), check_seed(seed), check_games(counts[rules])) for seed in seeds for rules in counts]
    played = _self_play(msolve.strategy(start, **_QUICK_PLAY), tasks, store, workers, progress)
    if len(played.wins) < _FEWEST_POSITIONS:
        raise MsolveError("these games held too few guesses to learn from; play more, or on a harder board")
    assert start.network
    layers = fitting.fit(played, None if fresh else network.decode(start.network))
    tuned = with_network(replace(start, parameters=start.parameters | {"learned": 1}), network.encode(layers))
    if out is not None:
        Path(out).write_bytes(network.encode(layers))
    return tuned


def _self_play(
    player: Strategy, tasks: list[tuple[Rules, int, int]], store: Folder | None, workers: int | None, progress: bool
) -> Examples:
    pool = Parallel(-1 if workers is None else whole_number(workers, "workers", 1), return_as="generator")
    examples.describe(self_play.forks(Rules.expert(), player, 0, range(9)), player)  # compiles before workers would
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(TemporaryDirectory()) if store is None else store)
        folder.mkdir(parents=True, exist_ok=True)
        due = [task for task in dict.fromkeys(tasks) if not _path(folder, *task).exists()]
        with progress_bar(sum(games for *_, games in due), progress) as bar:
            for games in pool(delayed(_play)(player, folder, *task) for task in due):
                bar.update(games)
        files = sorted(folder.glob("*.forks.npz"))
        return examples.joined(list(pool(delayed(_read)(player, file) for file in files)))


def _path(folder: Path, rules: Rules, seed: int, games: int) -> Path:
    return folder / f"{seed}-{rules.width}x{rules.height}-{rules.mines}-{rules.first_click}-{games}.forks.npz"


def _play(player: Strategy, folder: Path, rules: Rules, seed: int, games: int) -> int:
    forks, path = self_play.forks(rules, player, seed, range(games)), _path(folder, rules, seed, games)
    partial = path.with_suffix(f".{os.getpid()}.partial")
    with partial.open("wb") as file:
        np.savez_compressed(file, **forks._asdict())
    partial.replace(path)
    return games


def _read(player: Strategy, path: Path) -> Examples:
    try:
        with np.load(path) as arrays:
            return examples.describe(Forks(**arrays), player)
    except (OSError, EOFError, ValueError, TypeError, zipfile.BadZipFile, zlib.error):
        raise FormatError(f"{path} holds no examples of self-play; delete it, and it is played again") from None


def _thinker(spec: StrategyLike) -> Strategy:
    strategy = msolve.strategy(spec)
    if not strategy.network:
        raise MsolveError(f"only lookahead and best have estimates to tune and to score by, not {strategy.name}")
    return strategy


def expected_wins(
    rules: Rules,
    strategies: Any,
    games: int = 10_000,
    seed: int = 0,
    *,
    workers: int | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Win rates of variants of `lookahead` and `best`, with less noise than counting wins, and no bias.

    A row for each: win_rate, and its paired difference from the first, with 95% intervals.
    """
    import pandas as pd

    setups = {
        name: Setup.checked(rules, _thinker(spec), seed, None, "sweep") for name, spec in named(strategies).items()
    }
    scores: dict[str, NDArray[np.float64]] = {name: np.empty(check_games(games)) for name in setups}
    with Workers(workers) as pool, progress_bar(games * len(setups), progress) as bar:
        for name, setup in setups.items():
            with closing(pool.play(setup, [range(games)], _score_games)) as rounds:
                for batch in (batch for finished in rounds for batch in finished):
                    scores[name][batch.games] = batch.result
                    bar.update(len(batch.games))
    gains = {name: values - next(iter(scores.values())) for name, values in scores.items()}
    rows = [
        (name, games, seed, values.mean(), *mean_interval(values), gains[name].mean(), *mean_interval(gains[name]))
        for name, values in scores.items()
    ]
    columns = "strategy games seed win_rate low high difference difference_low difference_high"
    return pd.DataFrame(rows, columns=columns.split())


def _score_games(setup: Setup, games: range) -> NDArray[np.float64]:
    return self_play.scores(setup.rules, setup.strategy, setup.seed, games)
