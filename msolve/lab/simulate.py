"""Playing many games."""

from concurrent.futures import Executor

from msolve.board import CellLike, Position, Rules
from msolve.lab.results import Results
from msolve.lab.setup import GameCount, Score, Setup
from msolve.lab.store.played import PlayedGames, what_is_kept
from msolve.output import FilePath
from msolve.parallel.runner import Runner
from msolve.strategies.record import StrategyLike


def simulate(
    rules: Rules | Position,
    strategy: StrategyLike = "best",
    games: GameCount = 10_000,
    seed: int = 0,
    *,
    score: Score = "wins",
    start: CellLike | None = None,
    engine: str = "sweep",
    workers: int | None = None,
    executor: Executor | None = None,
    out: FilePath | None = None,
    resume: bool = False,
    progress: bool = True,
) -> Results:
    """Play games 0 to `games` - 1 of a seed. They are the same games for any workers or executor.

    With `games="all"`, game i is on layout i. An own function plays each game twice, as it may take chance from
    elsewhere than `rng`. Where an opening is promised, the number of layouts depends on the first click, so a strategy
    that varies it needs a `start`. From a Position, flags are ignored and `start` is the next click.

    Args:
        rules: The board, and what the first click is promised. Or a Position, from which each game goes on with one of
            the layouts that fit, all equally likely.
        strategy: A built-in name, a function `(analysis, rng) -> cell`, "module:name", "file.py:name" or a Strategy.
        games: How many games to play. "all" plays every layout once, up to 10,000,000 of them. The win rate is then
            exact, unless the strategy draws by chance.
        seed: Deals the boards, and feeds a strategy that guesses at random.
        score: "wins" counts them. "expected" takes the luck out of each game, which gives the same win rate from fewer
            games; it needs a strategy with exact deduction.
        start: The first click, as (row, col). By default the strategy chooses.
        engine: "sweep", or the far slower "sat". The moves are the same.
        workers: How many cores to use. By default all.
        executor: A `concurrent.futures.Executor` or a Dask client to play on, in place of this machine's cores.
        out: A folder in which games are stored as they finish. Those already there are reused if this very msolve
            played them with a built-in strategy. Any others are played again, and must go the same way.
        resume: Vouches that the code which played the games in `out` is unchanged, so that none is played again.
        progress: Whether a long run shows a bar on stderr.
    """
    setup, count = Setup.checked(rules, strategy, seed, start, engine, score, keeps_games=True).with_games(games)
    with Runner(count, workers, executor, progress, kept=what_is_kept(out, [setup])) as runner:
        return Results(setup, runner.enter_context(PlayedGames(setup, runner, count, out, resume)).play(count))
