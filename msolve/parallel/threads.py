"""Overlapping work that mostly waits, such as calls of a service."""

from collections.abc import Generator
from concurrent import futures
from contextvars import ContextVar
from threading import Event

from msolve.parallel.batches import BATCH_SECONDS, Backlog, Finished
from msolve.parallel.jobs import Job

_stop = ContextVar[Event | None]("stop", default=None)


def stop_if_asked() -> None:
    """A thread cannot be stopped from outside, so its work calls this before each costly step."""
    if (stop := _stop.get()) and stop.is_set():
        raise futures.CancelledError


def overlapped(job: Job, backlog: Backlog, threads: int) -> Generator[list[Finished], None, None]:
    """After an error no batch begins, but those under way are finished, as their work so far is paid for."""
    stop, pending, errors = Event(), set[futures.Future[Finished]](), list[BaseException]()
    pool = futures.ThreadPoolExecutor(threads, initializer=_stop.set, initargs=(stop,))
    try:
        while pending or (backlog.left and not errors):
            while backlog.left and not errors and len(pending) < threads:
                pending.add(pool.submit(job.do, backlog.take()))
            done, pending = futures.wait(pending, BATCH_SECONDS, futures.FIRST_COMPLETED)
            errors += filter(None, (future.exception() for future in done))
            yield [future.result() for future in done if not future.exception()]
    finally:
        stop.set()
        pool.shutdown(wait=False)
    if errors:
        raise errors[0]
