"""Asking a strategy for one move in each task."""

import json
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from msolve.board import DEFAULT_BUDGET, Cell, Position, rules_of
from msolve.dealing import MAX_SEED, check_seed
from msolve.errors import MsolveError, StrategyError
from msolve.formats import json_lines
from msolve.inference.deferred import DeferredAnalysis
from msolve.lab import naming
from msolve.lab.grading import answers
from msolve.lab.grading.answers import Answer
from msolve.lab.grading.report import Grades
from msolve.lab.grading.tasks import Task, Tasks
from msolve.lab.store.parameters import as_json
from msolve.lab.store.played import check_resumable, hand_over, what_is_kept
from msolve.output import FilePath, check_output, write_whole
from msolve.parallel.jobs import Job
from msolve.parallel.runner import Runner
from msolve.strategies import registry
from msolve.strategies.games import load_kernels
from msolve.strategies.guesser import NoMove
from msolve.strategies.own.agent import AgentGuesser, Parser
from msolve.strategies.record import Strategy, StrategyLike, functions_of
from msolve.strategies.turn import Chance, Turn
from msolve.wording import plural


def grade(
    strategy: StrategyLike,
    tasks: Iterable[Task | Position],
    seed: int = 0,
    *,
    workers: int | None = None,
    executor: Executor | None = None,
    out: FilePath | None = None,
    resume: bool = False,
    progress: bool = True,
) -> Grades:
    """Grade a strategy's move in each task. That is a cell that its own deduction proves safe, or else its guess.

    Args:
        strategy: Anything that `msolve.strategy` takes, an agent included.
        tasks: From `graded_positions`, or any Positions.
        seed: Feeds a strategy that guesses at random.
        out: A .jsonl file, to which each answer is added as it comes.
        resume: Vouches that the answers in `out` are those of the same code. Without it, that file must be new.
        workers, executor, progress: As in `simulate`.
    """
    player, tasks, seed = registry.strategy(strategy), Tasks(tasks), check_seed(seed)
    name, identity = naming.label(player), json.loads(json.dumps(as_json(player.identity | {"seed": seed})))
    found = _stored(out, identity, resume)
    due = {task.id: (int(task.id[:8], 16), task) for task in tasks if task.id not in found}  # its chance is its own
    kept = f"the answers are kept in {out}, and resume=True (--resume) goes on" if out else what_is_kept(None)
    with Runner(len(due), workers, executor, progress, "task", kept) as runner, ExitStack() as stack:
        file = stack.enter_context(Path(out).expanduser().open("a", encoding="utf-8")) if out else None

        def keep(batches: list[list[tuple[Task, Answer]]]) -> None:
            for task, answer in (pair for batch in batches for pair in batch):
                found[task.id] = answer
                if file:
                    print(json.dumps(answers.line_of(task.id, answer, identity)), file=file, flush=True)

        try:
            runner.map(job_of(player, seed), list(due.values()), keep=keep)
        except (StrategyError, KeyboardInterrupt) as error:
            if player.is_agent and (done := [task for task in tasks if task.id in found]):
                hand_over(error, Grades(name, done, found, player.deduction), plural(len(done), "answer"), out)
            raise
    return Grades(name, tasks, found, player.deduction)


def grade_answers(tasks: Tasks, given: FilePath | Mapping[str, Any], name: str, parse: Parser | None) -> Grades:
    found = answers.given(given, parse)
    if missing := [task.id for task in tasks if task.id not in found]:
        raise MsolveError(
            f"there is no answer to {len(missing):,} of {plural(len(tasks), 'task')}, such as {missing[0]}: "
            "give those the reply null, or grade only the others"
        )
    return Grades(name, tasks, found)


def job_of(strategy: Strategy, seed: int) -> Job:
    """For the runner. Its items are (number, task), and its results (task, answer). A number moves the seed."""
    job = Job(strategy.name, partial(_answers, strategy, seed), partial(load_kernels, strategy, "sweep"))
    return job._replace(own_code=functions_of(strategy), waits=strategy.is_agent)


def _stored(out: FilePath | None, identity: Any, resume: bool) -> dict[str, Answer]:
    check_resumable(out, resume)
    if out is None:
        return {}
    check_output(out, json_lines.SUFFIXES, needs_suffix=True)
    path = Path(out).expanduser()
    if not (found := answers.read(path, player=identity) if path.exists() else {}):
        return {}
    if not resume:
        raise MsolveError(
            f"{out} holds {plural(len(found), 'answer')}, which are never asked for again: give resume=True (--resume) "
            "if the code is unchanged, or choose another file"
        )
    if b"\0" in (content := path.read_bytes()):
        raise MsolveError(f"nothing can be added to {out}, as it is no longer UTF-8: save it as that")
    if not content.endswith(b"\n"):
        write_whole(path, content + b"\n")
    return found


def _answers(strategy: Strategy, seed: int, numbered: Sequence[tuple[int, Task]]) -> list[tuple[Task, Answer]]:
    return [(task, _answer(strategy, (seed + number) % MAX_SEED, task)) for number, task in numbered]


def _answer(strategy: Strategy, seed: int, task: Task) -> Answer:
    position, deduction = task.position, strategy.deduction
    analyse = partial(DeferredAnalysis, position, "sweep", deduction, rules_of(position), budget=DEFAULT_BUDGET)
    guesser, turn = strategy._guesser(position.shape), Turn(deduction, Chance(seed), analyse)
    try:
        cell: Cell | None = guesser.move(turn)
    except NoMove as no_move:
        cell = no_move.cell
    except StrategyError as error:
        raise StrategyError(f"in task {task.id}, {error}") from error.__cause__
    exchanges = guesser.exchanges if isinstance(guesser, AgentGuesser) else []
    return Answer(cell, tuple(reply for _, reply in exchanges), turn.read_odds and deduction != "exact")
