"""Overlapping work that mostly waits, such as calls of a service."""

from collections.abc import Callable, Generator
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


def overlapped(
    job: Job, backlog: Backlog, threads: int, say: Callable[[str], None]
) -> Generator[list[Finished], None, None]:
    """After an error no batch begins, but those under way are finished, as their work so far is paid for.

    After Ctrl-C they go only as far as their next `stop_if_asked`, and a second one does not wait for that.
    """
    stop, pending, errors = Event(), set[futures.Future[Finished]](), list[BaseException]()
    pool = futures.ThreadPoolExecutor(threads, initializer=_stop.set, initargs=(stop,))
    try:
        while pending or (backlog.left and not errors):
            while backlog.left and not errors and len(pending) < threads:
                pending.add(pool.submit(job.do, backlog.take()))
            try:
                done, pending = futures.wait(pending, BATCH_SECONDS, futures.FIRST_COMPLETED)
            except KeyboardInterrupt as interrupt:
                if stop.is_set():
                    raise
                stop.set()
                errors.insert(0, interrupt)
                say("waiting for the calls that are under way; press Ctrl-C again to give them up")
                continue
            errors += filter(None, (future.exception() for future in done))
            yield [future.result() for future in done if not future.exception()]
    finally:
        stop.set()
        pool.shutdown(wait=False)
    if errors:
        raise errors[0]
