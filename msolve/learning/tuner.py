"""`tune`: self-play, and the fit."""

from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import replace
from typing import Any

from msolve.board import Rules
from msolve.dealing import check_seed
from msolve.errors import MsolveError
from msolve.lab.setup import check_games, check_rules
from msolve.learning import fitting, self_play
from msolve.learning.fork_store import TuningTask, examples_of
from msolve.output import FilePath, check_output, write_whole
from msolve.parallel.runner import Runner
from msolve.strategies import registry
from msolve.strategies.builtin import network
from msolve.strategies.record import Strategy, StrategyLike

# Self-play needs many games more than it needs the last tenth of a point.
_QUICK_PLAY: dict[str, Any] = {"effort": 1, "candidates": 14, "margin": 0.12, "third_move": 0}
_QUICK_PLAY |= {"endgame_layouts": 300, "narrow_layouts": 0}
_FEWEST_POSITIONS = 10
_NETWORKS = ("json",)


def tune(
    boards: Rules | Mapping[Rules, int],
    strategy: StrategyLike = "best",
    games: int = 4_000,
    seeds: Iterable[int] = range(20),
    *,
    fresh: bool = False,
    lab_boards: bool = False,
    store: FilePath | None = None,
    resume: bool = False,
    out: FilePath | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: bool = True,
) -> Strategy:
    """`lookahead` or `best`, with its network refitted to self-play. Check it with `compare`.

    Args:
        boards: The Rules to play, or a dict from Rules to the number of games of each for every seed.
        strategy: The variant of `lookahead` or `best` that plays, and whose network the fit starts from.
        games: How many games each seed plays, unless `boards` says.
        seeds: The seeds to play.
        fresh: Whether the fit starts from nothing.
        lab_boards: Whether to play the boards of `simulate`, in place of training boards that the lab never uses.
        store: A folder for the positions. A stopped run resumes, and the fit takes in all that earlier runs left there.
            As with `simulate`'s `out`, what this very msolve did not play with this strategy is played again first.
        resume: Takes in the store without playing it again, also what other strategies played there on other tasks.
        out: A file for the network, which `msolve.strategy("best", network=out)` reads.
        workers, executor, progress: As in `simulate`.
    """
    start = self_play.check_searches(registry.strategy(strategy))
    if out is not None:
        check_output(out, _NETWORKS)
    counts = boards if isinstance(boards, Mapping) else {boards: games}
    tasks = [
        TuningTask(check_rules(rules), check_seed(seed), check_games(counts[rules]), lab_boards)
        for seed in seeds
        for rules in counts
    ]
    kept = "nothing is kept" if store is None else f"their positions are kept in {store}, and the same call resumes"
    with Runner(0, workers, executor, progress, "task", kept) as runner:
        played = examples_of(registry.strategy(start, **_QUICK_PLAY), tasks, store, resume, runner)
    if len(played.wins) < _FEWEST_POSITIONS:
        raise MsolveError("these games held too few guesses to learn from; play more, or on a harder board")
    weights = network.encode(fitting.fit(played, None if fresh else network.decode(start.network)))
    if out is not None:
        write_whole(out, weights, _NETWORKS)
    return replace(registry.strategy(start, learned=1), network=weights)
