"""Where an idea loses against a reference."""

from concurrent.futures import Executor

from msolve.board import CellLike, Position, Rules, whole_number
from msolve.errors import MsolveError
from msolve.lab import naming
from msolve.lab.gaps.moves import Findings, Rivalry
from msolve.lab.gaps.report import Diagnosis
from msolve.lab.setup import Setup, check_games, sharpest_score
from msolve.parallel.runner import Runner
from msolve.strategies import registry
from msolve.strategies.record import DEDUCTIONS, StrategyLike


def diagnose(
    rules: Rules | Position,
    strategy: StrategyLike,
    against: StrategyLike = "best",
    games: int = 5_000,
    seed: int = 0,
    *,
    playouts: int = 2,
    start: CellLike | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: bool = True,
) -> Diagnosis:
    """Split the gap between a strategy and a reference into the moves on which they differ.

    The strategy plays its games. Wherever the reference would move otherwise, both moves are played out by the
    reference, on the same fresh layouts. Ctrl-C returns the diagnosis of the games so far.

    Args:
        strategy: The idea: anything that `msolve.strategy` takes.
        against: The reference. It must deduce as much as the idea, and keep no memory between its moves.
        games: How many games the idea plays.
        playouts: On how many layouts each pair of moves is played out.
        start: The first click of both. By default each chooses its own, and that is part of the gap.
        rules, seed, workers, executor, progress: As in `simulate`.
    """
    games, playouts = check_games(games), whole_number(playouts, "playouts", 1, 10**6)
    idea, reference = Setup.checked(rules, strategy, seed, start), registry.strategy(against)
    name, other_name = naming.named([idea.strategy, reference])
    if DEDUCTIONS.index(reference.deduction) < DEDUCTIONS.index(idea.strategy.deduction):
        raise MsolveError(
            f"{other_name} deduces less than {name}, so they would also differ on moves that {name} never chooses: "
            f"diagnose {other_name} against {name}"
        )
    rivalry = Rivalry(idea, Setup.checked(rules, reference, seed, score=sharpest_score(reference)))
    finished = list[Findings]()
    try:
        with Runner(games, workers, executor, progress) as runner:
            runner.map(rivalry.job(Rivalry.findings, playouts), range(games), keep=finished.extend)
    except KeyboardInterrupt:
        if not _unbroken(finished):
            raise
    return Diagnosis(rivalry, (name, other_name), games, _unbroken(finished), workers, progress)


def _unbroken(finished: list[Findings]) -> list[Findings]:
    """Up to the first game that is missing. Those beyond it would be a sample of the quicker games."""
    by_start, parts, game = {part.games.start: part for part in finished}, [], 0
    while game in by_start:
        parts.append(by_start[game])
        game = parts[-1].games.stop
    return parts
