"""Spreading a run's games over cores or a cluster.

Games go out in batches, sized from the measured pace to take a fraction of a second. This process plays the first ones
alone, starts others only when they will repay their start, and then plays on beside them. Threads would start sooner,
but the Python between two guesses holds the GIL, and a thread cannot be stopped in the middle of a long game.
"""

from __future__ import annotations

import os
import pickle
import platform
import threading
import time
import uuid
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent import futures
from contextlib import ExitStack
from functools import lru_cache, partial
from typing import Any, NamedTuple

import msolve
from msolve.board import whole_number
from msolve.errors import MsolveError
from msolve.lab.setup import Setup

BATCH_SECONDS = 0.2
TRIAL_SECONDS = 0.1  # of play alone, before the pace is trusted
WORTH_SECONDS = 1.5  # less work than this would be over before other processes could help
MOST_WORKERS = 4096

Work = Callable[[Setup, range], Any]


class Batch(NamedTuple):
    games: range
    result: Any
    seconds: float
    worker: tuple[Any, ...]


Task = Callable[[range], Batch]


class Workers:
    """Plays batches of games: here and in processes of its own, or on the user's executor."""

    def __init__(self, workers: int | None = None, executor: futures.Executor | None = None) -> None:
        if hasattr(executor, "get_executor"):  # a Dask client
            executor = executor.get_executor()  # type: ignore[union-attr]
        if executor is not None and not callable(getattr(executor, "submit", None)):
            raise MsolveError(f"executor must be a concurrent.futures.Executor, not {executor!r:.60}")
        self._count = None if workers is None else whole_number(workers, "workers", 1, MOST_WORKERS)
        self._given = executor
        self._processes: futures.Executor | None = None
        self._seconds_alone = 0.0
        self._cleanup = ExitStack()

    def __enter__(self) -> Workers:
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def play(self, setup: Setup, games: Iterable[range], work: Work = Setup.play) -> Generator[list[Batch], None, None]:
        """Finished batches in any order, and an empty list now and then while none is ready."""
        backlog = _Backlog(games)
        if not backlog.left:
            return
        setup.play(range(0))  # compiles the kernels once, before any worker would
        while backlog.left and not (executor := self._given or self._own_processes(backlog)):
            batch = backlog.record(_timed(work, setup, backlog.take()))
            self._seconds_alone += batch.seconds
            yield [batch]
        if not backlog.left or not executor:
            return
        task = _task(work, setup, executor)
        try:
            if self._given:
                yield from self._farm_out(executor, task, backlog)
            else:
                yield from self._share(executor, task, partial(_timed, work, setup), backlog)
        except (futures.BrokenExecutor, futures.CancelledError) as error:
            cause = "a worker died or its work was cancelled (out of memory, a crash, or a lost scheduler)"
            raise MsolveError(f"the run stopped: {cause}") from error
        except Exception as error:
            if isinstance(error, MsolveError) or not self._given:
                raise
            raise MsolveError(f"the executor failed: {type(error).__name__}: {error}") from error

    def _own_processes(self, backlog: _Backlog) -> futures.Executor | None:
        work = self._seconds_alone + backlog.left * backlog.pace
        worth_it = self._seconds_alone >= TRIAL_SECONDS and work >= WORTH_SECONDS and backlog.left > 1
        if worth_it and not self._processes and self._cores() > 1:
            from msolve.lab.processes import process_pool

            self._processes = self._cleanup.enter_context(process_pool(self._cores() - 1))
        return self._processes

    def _cores(self) -> int:
        if self._count is None:
            import joblib

            self._count = joblib.cpu_count()
        return self._count

    def _share(self, processes: futures.Executor, task: Task, here: Task, backlog: _Backlog) -> Iterator[list[Batch]]:
        """Queue enough for the other processes to outlast a shorter batch here, but never more than their share."""
        pending: set[futures.Future[Batch]] = set()
        cores = self._cores()
        while backlog.left or pending:
            while len(pending) < min(3, backlog.left) * (cores - 1) and backlog.left > 1:
                pending.add(processes.submit(task, backlog.take(BATCH_SECONDS, cores)))
            mine = [backlog.record(here(backlog.take(BATCH_SECONDS / 2, cores)))] if backlog.left else []
            yield mine + _collect(pending, backlog, wait=not mine)

    def _farm_out(self, executor: futures.Executor, task: Task, backlog: _Backlog) -> Iterator[list[Batch]]:
        """Keep two batches a worker under way. An executor does not tell its size, so count who answers."""
        pending: set[futures.Future[Batch]] = set()
        answered: set[tuple[Any, ...]] = set()
        try:
            while backlog.left or pending:
                workers = min(max(self._cores(), len(answered)), MOST_WORKERS)
                seconds = min(BATCH_SECONDS * max(1, len(answered) / 64), 2)  # spares a large cluster's scheduler
                while backlog.left and len(pending) < 2 * workers:
                    pending.add(executor.submit(task, backlog.take(seconds, workers)))
                batches = _collect(pending, backlog, wait=True)
                answered.update(batch.worker for batch in batches)
                yield batches
        finally:
            for future in pending:
                future.cancel()


def _collect(pending: set[futures.Future[Batch]], backlog: _Backlog, wait: bool) -> list[Batch]:
    """Take the finished batches out of `pending`."""
    done = futures.wait(pending, BATCH_SECONDS if wait else 0, futures.FIRST_COMPLETED).done
    pending -= done
    return [backlog.record(future.result()) for future in done]


class _Backlog:
    """The games not yet handed out, and the pace of those that came back."""

    def __init__(self, games: Iterable[range]) -> None:
        self._spans = deque(span for span in games if span)
        self.left = sum(map(len, self._spans))
        self.played = 0
        self.seconds = 0.0

    @property
    def pace(self) -> float:
        """Seconds a game."""
        return self.seconds / max(self.played, 1)

    def record(self, batch: Batch) -> Batch:
        self.played += len(batch.games)
        self.seconds += batch.seconds
        return batch

    def take(self, seconds: float = BATCH_SECONDS, workers: int = 1) -> range:
        """The next batch: small while the pace is uncertain, and near the end, so that all workers finish together."""
        timely = int(seconds / max(self.pace, 1e-9))
        size = max(1, min(timely, 2 * self.played, max(self.left // (2 * workers), timely // 20)))
        span = self._spans.popleft()
        if span[size:]:
            self._spans.appendleft(span[size:])
        self.left -= len(span[:size])
        return span[:size]


def _task(work: Work, setup: Setup, executor: futures.Executor) -> Task:
    """What the executor calls for a batch. Plain pickle can carry it, whatever the heuristic."""
    if isinstance(executor, futures.ThreadPoolExecutor):
        return partial(_timed, work, setup)
    from msolve.strategies.own_code import pack

    try:
        packed = pack((work, setup), setup.strategy.function)
    except Exception as error:
        raise MsolveError(
            f"{setup.strategy.name} cannot be sent to workers ({error}); use one worker and no executor"
        ) from error
    return partial(_play_packed, msolve.__version__, packed, uuid.uuid4().hex)


def _timed(work: Work, setup: Setup, games: range) -> Batch:
    began = time.perf_counter()
    result = work(setup, games)
    return Batch(games, result, time.perf_counter() - began, (platform.node(), os.getpid(), threading.get_ident()))


def _play_packed(version: str, packed: bytes, _unique: str, games: range) -> Batch:
    """Runs on a worker. `_unique` keeps Dask from taking this for a task that an earlier run cancelled."""
    if version != msolve.__version__:
        raise MsolveError(f"a worker has msolve {msolve.__version__}, not {version}, and might play other games")
    return _timed(*_unpack(packed), games)


@lru_cache(maxsize=4)
def _unpack(packed: bytes) -> tuple[Work, Setup]:
    try:
        work, setup = pickle.loads(packed)
    except Exception as error:
        raise MsolveError(f"a worker cannot load the strategy: {type(error).__name__}: {error}") from error
    setup.play(range(0))  # loading the kernels is no part of the pace
    return work, setup
