"""`tune`: self-play, its store, and the fit."""

import io
import zipfile
import zlib
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from msolve.board import Rules
from msolve.dealing import check_seed
from msolve.errors import FormatError, MsolveError
from msolve.lab.setup import check_games, check_rules
from msolve.learning import examples, fitting, self_play
from msolve.output import FilePath, write_whole
from msolve.parallel.jobs import Job
from msolve.parallel.runner import Runner
from msolve.strategies import registry
from msolve.strategies.builtin import network
from msolve.strategies.record import Strategy, StrategyLike

# Self-play needs many games more than it needs the last tenth of a point.
_QUICK_PLAY: dict[str, Any] = {"effort": 1, "candidates": 14, "margin": 0.12, "third_move": 0}
_QUICK_PLAY |= {"endgame_layouts": 300, "narrow_layouts": 0}
_FEWEST_POSITIONS = 10
_GAMES_WORTH_WORKERS = 500

Task = tuple[Rules, int, int]  # the seed, and how many games. It is never split: its games share a stream of rivals.
ForksFile = tuple[Path, bytes]


def tune(
    boards: Rules | Mapping[Rules, int],
    strategy: StrategyLike = "best",
    games: int = 4_000,
    seeds: Iterable[int] = range(20),
    *,
    fresh: bool = False,
    store: FilePath | None = None,
    out: FilePath | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: bool = True,
) -> Strategy:
    """`lookahead` or `best`, with its network refitted to self-play. Check it with `expected_wins`, on other seeds.

    Args:
        boards: The Rules to play, or a dict from Rules to the number of games of each for every seed.
        strategy: The variant of `lookahead` or `best` that plays, and whose network the fit starts from.
        games: How many games each seed plays, unless `boards` says.
        seeds: The seeds to play.
        fresh: Whether the fit starts from nothing.
        store: A folder for the positions. A stopped run resumes, and the fit takes in all that earlier runs left there.
        out: A file for the network, which `msolve.strategy("best", network=out)` reads.
        workers, executor, progress: As in `simulate`.
    """
    start = self_play.check_searches(registry.strategy(strategy))
    if out is not None and (Path(out).is_dir() or not Path(out).parent.is_dir()):
        raise MsolveError(f"cannot write the network to {out}: it must be a file in a folder that exists")
    counts = boards if isinstance(boards, Mapping) else {boards: games}
    tasks = [(check_rules(rules), check_seed(seed), check_games(counts[rules])) for seed in seeds for rules in counts]
    quick = {key: value for key, value in _QUICK_PLAY.items() if key in start.parameters}
    with Runner(0, workers, executor, progress, "task") as runner:
        played = _self_play(registry.strategy(start, **quick), tasks, store, runner)
    if len(played.wins) < _FEWEST_POSITIONS:
        raise MsolveError("these games held too few guesses to learn from; play more, or on a harder board")
    weights = network.encode(fitting.fit(played, None if fresh else network.decode(start.network)))
    if out is not None:
        write_whole(out, weights)
    return registry.with_network(replace(start, parameters=start.parameters | {"learned": 1}), weights)


def _self_play(player: Strategy, tasks: list[Task], store: FilePath | None, runner: Runner) -> examples.Examples:
    """Workers pass files' contents, not their names, as they may not see the store."""
    folder, prepare = Path(store or "").expanduser(), partial(_rehearse, player)
    folder.mkdir(parents=True, exist_ok=True)
    files = {} if store is None else {path: path.read_bytes() for path in folder.glob("*.forks.npz")}
    due = [task for task in dict.fromkeys(tasks) if _path(folder, *task) not in files]
    runner.bar.total = 2 * len(due) + len(files)

    def keep(results: list[list[ForksFile]]) -> None:
        for path, content in chain.from_iterable(results):
            files[path] = content
            if store is not None:
                write_whole(path, content)

    is_slow = sum(games for *_, games in due) >= _GAMES_WORTH_WORKERS
    runner.map(Job(player.name, partial(_play, player, folder), prepare, is_slow=is_slow), due, keep=keep)
    return examples.joined(runner.map(Job(player.name, partial(_describe, player), prepare), sorted(files.items())))


def _rehearse(player: Strategy) -> None:
    examples.describe(self_play.forks(Rules.expert(), player, 0, range(9)), player)


def _path(folder: Path, rules: Rules, seed: int, games: int) -> Path:
    return folder / f"{seed}-{rules.width}x{rules.height}-{rules.mines}-{rules.first_click}-{games}.forks.npz"


def _play(player: Strategy, folder: Path, tasks: Sequence[Task]) -> list[ForksFile]:
    files = []
    for rules, seed, games in tasks:
        np.savez_compressed(content := io.BytesIO(), **self_play.forks(rules, player, seed, range(games))._asdict())
        files.append((_path(folder, rules, seed, games), content.getvalue()))
    return files


def _describe(player: Strategy, files: Sequence[ForksFile]) -> examples.Examples:
    parts = []
    for path, content in files:
        try:
            parts.append(examples.describe(self_play.Forks(**np.load(io.BytesIO(content))), player))
        except (OSError, EOFError, ValueError, TypeError, zipfile.BadZipFile, zlib.error):
            raise FormatError(f"{path} holds no examples of self-play; delete it, and it is played again") from None
    return examples.joined(parts)
