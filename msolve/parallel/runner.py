"""The one runner: it spreads any job over cores or a cluster, shows progress, and hands results to a store.

This process does the first batches alone, starts others only when they will repay their start, and then works on
beside them. Threads would start sooner, but the Python between two guesses holds the GIL, and a thread cannot be
stopped in the middle of a long game.
"""

from __future__ import annotations

import sys
import uuid
import warnings
from collections.abc import Callable, Generator, Sequence
from concurrent import futures
from contextlib import ExitStack, closing
from functools import partial
from typing import Any

from msolve.board import whole_number
from msolve.errors import MsolveError
from msolve.parallel.batches import BATCH_SECONDS, Backlog, Finished
from msolve.parallel.jobs import CannotTravel, Job, PackedJob
from msolve.parallel.packing import empty_caches
from msolve.parallel.progress import Bar
from msolve.parallel.threads import overlapped
from msolve.wording import plural

TRIAL_SECONDS = 0.1  # of work alone, before the pace is trusted
WORTH_SECONDS = 1.5  # less work than this would be over before other processes could help
MOST_WORKERS = 4096


def count_cores(workers: int | None) -> int:
    """How many to use: as many as the user has asked for, or else all."""
    if workers is not None:
        return whole_number(workers, "workers", 1, MOST_WORKERS)
    import joblib

    return joblib.cpu_count()


def _shown_by_ipython(interrupt: KeyboardInterrupt) -> list[str]:
    """In place of its traceback."""
    return [f"msolve: {interrupt}"]


class Runner(ExitStack):
    """Does jobs here and in processes of its own, or on the user's executor.

    Its bar counts up to `total` `unit`s. Ctrl-C ends it with one line, which tells what is `kept`.
    """

    def __init__(
        self,
        total: int,
        workers: int | None,
        executor: futures.Executor | None,
        progress: bool,
        unit: str = "game",
        kept: str = "nothing is kept",
    ) -> None:
        super().__init__()
        if hasattr(executor, "get_executor"):  # a Dask client
            executor = executor.get_executor()  # type: ignore[union-attr]
        if executor is not None and not callable(getattr(executor, "submit", None)):
            raise MsolveError(f"executor must be a concurrent.futures.Executor, not {executor!r:.60}")
        self._count = None if workers is None else count_cores(workers)
        self.workers_asked = self._count or 1
        self._given, self._seconds_alone = executor, 0.0
        self._processes: futures.Executor | None = None
        self._run = uuid.uuid4().hex
        self._met: dict[int, Any] = {}  # the user's functions, by their id
        self._said: set[str] = set()
        self._done, self._unit, self._kept = 0, unit, kept
        self.push(self._word_interrupt)
        self.bar = self.enter_context(Bar(total, progress, unit))

    def _word_interrupt(self, _kind: Any, error: BaseException | None, _traceback: Any) -> None:
        if isinstance(error, KeyboardInterrupt):
            error.args = (f"interrupted after {plural(self._done, self._unit)}; {self._kept}",)
            vars(error)["_render_traceback_"] = partial(_shown_by_ipython, error)

    def say(self, notice: str, topic: str | None = None) -> None:
        """Print a notice on stderr at once, unless this run has had one of that topic."""
        if (topic or notice) not in self._said:
            self._said.add(topic or notice)
            self.bar.clear()
            print(f"msolve: {notice}", file=sys.stderr, flush=True)

    def map(self, job: Job, *spans: Sequence[Any], keep: Callable[[list[Any]], object] = len) -> list[Any]:
        """The results of a job on the items of all `spans`, one for each batch, in the order of the items.

        `keep` gets the results as they finish, in any order, and an empty list now and then while none is ready.
        """
        backlog = Backlog(spans, 1 if job.waits else job.batch_size)
        if new := {id(function): function for function in job.own_code if id(function) not in self._met}:
            self._met |= new
            for cache in empty_caches(list(new.values())):  # this process is a worker too, and must play as they do
                self.callback(cache.cache_clear)
        if backlog.left:
            job.prepare()
        if not self.bar.n:
            self.bar.unpause()  # a compile is no part of the time that is left
        with closing(self._rounds(job, backlog)) as rounds:
            for finished in rounds:
                for batch in finished:
                    backlog.record(batch)
                keep([batch.result for batch in finished])
                self.count(job.counts * sum(batch.size for batch in finished))
        return [backlog.results[place] for place in sorted(backlog.results)]

    def count(self, done: int) -> None:
        """Note that so many more units are done."""
        self._done += done
        self.bar.update(done)

    def _rounds(self, job: Job, backlog: Backlog) -> Generator[list[Finished], None, None]:
        if job.waits and not self._given and self.workers_asked > 1:
            yield from overlapped(job, backlog, self.workers_asked, self.say)
        while backlog.left and not (self._given or (not job.waits and self._has_processes(job, backlog))):
            finished = job.do(backlog.take())
            self._seconds_alone += finished.seconds
            yield [finished]
        try:
            if backlog.left and (executor := self._given or self._processes):
                yield from self._spread(job, backlog, executor)
        except CannotTravel as error:
            if self._given:
                raise MsolveError(f"{error}; use no executor") from error
            warnings.warn(f"{error}; going on with one core", stacklevel=1)
            backlog.take_back()
            while backlog.left:
                yield [job.do(backlog.take())]
        except (futures.BrokenExecutor, futures.CancelledError) as error:
            cause = "a worker died or its work was cancelled (out of memory, a crash, or a lost scheduler)"
            raise MsolveError(f"the run stopped: {cause}") from error
        except Exception as error:
            if isinstance(error, MsolveError) or not self._given:
                raise
            raise MsolveError(f"the executor failed: {type(error).__name__}: {error}") from error

    def _has_processes(self, job: Job, backlog: Backlog) -> bool:
        work = self._seconds_alone + backlog.left * backlog.pace
        worth_it = job.is_slow or (self._seconds_alone >= TRIAL_SECONDS and work >= WORTH_SECONDS)
        if worth_it and backlog.left > 1 and not self._processes and self._cores() > 1:
            from msolve.parallel.processes import process_pool

            self._processes = self.enter_context(process_pool(self._cores() - 1))
        return bool(self._processes)

    def _cores(self) -> int:
        self._count = self._count or count_cores(None)
        return self._count

    def _spread(self, job: Job, backlog: Backlog, executor: futures.Executor) -> Generator[list[Finished], None, None]:
        """Keep the executor busy. Beside processes of its own, this one takes shorter batches itself."""
        sent = job if isinstance(executor, futures.ThreadPoolExecutor) else PackedJob(job, self._run)
        pending: set[futures.Future[Finished]] = set()
        answered: set[tuple[Any, ...]] = set()  # an executor does not tell its size, so count who answers
        try:
            while backlog.left or pending:
                workers = min(max(self._cores(), len(answered)), MOST_WORKERS)
                seconds = min(BATCH_SECONDS * max(1, len(answered) / 64), 2)  # spares a large cluster's scheduler
                seconds = max(seconds, sent.seconds_worth_sending if isinstance(sent, PackedJob) else 0)
                while len(pending) < self._queue_length(backlog.left, workers):
                    pending.add(executor.submit(sent.do, backlog.take(seconds, workers)))
                mine = [job.do(backlog.take(BATCH_SECONDS / 2, workers))] if backlog.left and not self._given else []
                done, pending = futures.wait(pending, 0 if mine else BATCH_SECONDS, futures.FIRST_COMPLETED)
                theirs = [future.result() for future in done if not future.exception()]
                answered.update(batch.worker for batch in theirs)
                yield mine + theirs
                for future in done:  # an error comes after the work that was finished beside it
                    future.result()
        finally:
            for future in pending if self._given else ():
                future.cancel()

    def _queue_length(self, left: int, workers: int) -> int:
        """Two batches a worker. Own processes get enough to outlast a batch here, but never more than their share."""
        return 2 * workers * (left > 0) if self._given else min(3, left) * (workers - 1) * (left > 1)
