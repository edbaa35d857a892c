"""Drawing tasks from real games."""

from collections.abc import Collection, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, count

import numpy as np

from msolve.board import Position, Rules, whole_number
from msolve.errors import BudgetExceeded, MsolveError
from msolve.game import Replay
from msolve.inference.analysis import analyze
from msolve.lab.grading.levels import GUESS, LEVELS, level_of
from msolve.lab.grading.tasks import Task, Tasks, task_of
from msolve.lab.setup import Setup, check_rules
from msolve.parallel.runner import Runner
from msolve.strategies.witness import Decision, Witness
from msolve.wording import listing

_MOST_LAYOUTS = 1_000  # of a guess
_MOST_CELLS, _MOST_PER_LEVEL = 2_500, 10**6
_PATIENCE, _PATIENCE_IN_CELLS = (200, 1_000), 500_000  # games without a level; each position found buys a fifth more
_ROUND = 8, 200  # the fewest and the most games


def graded_positions(
    rules: Rules,
    per_level: int = 100,
    seed: int = 0,
    *,
    levels: Iterable[int] = tuple(LEVELS),
    workers: int | None = None,
    executor: Executor | None = None,
    progress: bool = True,
) -> Tasks:
    """Positions from games of `safest`, the same number at each level, with no two from one game at a level.

    A guess is taken only if it has at most 1,000 layouts and the choice matters. A set repeats for any workers. To keep
    it across versions of msolve and NumPy, save it.

    Args:
        rules: The board, of up to 2,500 cells. If it hardly ever gives a level, that is an error.
        per_level: How many different positions each level gets. A larger set begins each level with a smaller one.
        seed: Deals the games, which are on the boards of `simulate`.
        levels: Which of the levels 1 to 5 to draw.
        workers, executor, progress: As in `simulate`.
    """
    if check_rules(rules).width * rules.height > _MOST_CELLS:
        raise MsolveError(f"tasks are drawn from boards of up to {_MOST_CELLS:,} cells, not {rules}")
    per_level = whole_number(per_level, "per_level", 1, _MOST_PER_LEVEL)
    listed = levels if isinstance(levels, Iterable) and not isinstance(levels, str) else [levels]
    if not (chosen := sorted({whole_number(level, "a level", 1, GUESS) for level in listed})):
        raise MsolveError("levels lists no level")
    with Runner(per_level * len(chosen), workers, executor, progress, "position") as runner:
        return Tasks(draw(rules, per_level, seed, chosen, runner))


def stepwise(rules: Rules, seed: int) -> Setup:
    """The games of `safest`, in which single clues go first. So it is asked just where they find nothing."""
    setup = Setup.checked(rules, "safest", seed)
    return replace(setup, strategy=replace(setup.strategy, deduction="single-clue"))


def draw(rules: Rules, size: int, seed: int, levels: list[int], runner: Runner, repeats: bool = False) -> list[Task]:
    """Those of the first games that have each level."""
    setup, found = stepwise(rules, seed), {level: list[Task]() for level in levels}
    seen, step = set[Position](), int(np.clip(size, *_ROUND))
    patience = np.clip(_PATIENCE_IN_CELLS // (rules.width * rules.height), *_PATIENCE)
    for first in count(0, step):
        if not (wanted := [level for level in levels if len(found[level]) < size]):
            break
        if rare := [level for level in wanted if first >= patience * (1 + len(found[level]) / 5)]:
            counts = listing([f"{len(found[level]):,} at level {level} ({LEVELS[level]})" for level in rare])
            raise MsolveError(f"{first:,} games on {rules} gave {counts}: ask for fewer, or for other levels")
        job = setup.job(partial(_tasks_in, wanted))._replace(counts=False)
        for task in chain.from_iterable(runner.map(job, range(first, first + step))):
            if len(found[task.level]) < size and (repeats or task.position not in seen):
                found[task.level].append(task)
                seen.add(task.position)
                runner.count(1)
    return [task for level in levels for task in found[level]]


def watched(setup: Setup, games: Iterable[int]) -> Iterator[tuple[int, Replay, list[Decision]]]:
    """Each game, with the positions after its first click in which single clues find nothing."""
    witness = Witness(setup.rules, setup.strategy, setup.seed)
    for game in games:
        replay, choices = witness.watch(game)
        yield game, replay, [choice for choice in choices if choice.step]


def _tasks_in(wanted: Collection[int], setup: Setup, games: range) -> list[Task]:
    """What a game gives at one level does not depend on which others are wanted."""
    tasks = list[Task]()
    for game, replay, stuck in watched(setup, games):
        rng = np.random.default_rng([setup.seed, game])
        easy = rng.permutation(sorted(set(range(1, len(replay.moves))) - {choice.step for choice in stuck}))
        guesses = [choice.position for choice in stuck if replay.moves[choice.step].guess]
        harder = [stuck[at].position for at in rng.permutation(len(stuck)) if not replay.moves[stuck[at].step].guess]
        tasks += _first_of_each({1} & {*wanted}, (replay.position(int(step)) for step in easy))
        tasks += _first_of_each({2, 3, 4} & {*wanted}, harder)
        tasks += _first_of_each({GUESS} & {*wanted}, guesses)
    return tasks


def _first_of_each(levels: set[int], positions: Iterable[Position]) -> Iterator[Task]:
    """A guess counts only if it can be solved, and the choice matters."""
    for position in positions:
        if not levels:
            return
        with suppress(BudgetExceeded):
            analysis = analyze(position, "sweep")
            if (level := level_of(analysis)) in levels:
                endgame = analysis.endgame(_MOST_LAYOUTS) if level == GUESS else None
                if not endgame or len(set(endgame.values.values()) - {0}) > 1:
                    levels.remove(level)
                    yield task_of(analysis, level, endgame)
