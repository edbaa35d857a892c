"""What the runner is given to do, and how that reaches a worker."""

import os
import platform
import sys
import threading
import time
import uuid
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from importlib import invalidate_caches
from types import ModuleType
from typing import Any, NamedTuple

from msolve.errors import MsolveError
from msolve.parallel.batches import Batch, Finished
from msolve.parallel.packing import empty_caches, own_packages, pack, unpack
from msolve.version import __version__, source_hash

_BYTES_A_SECOND = 50e6  # every batch carries the job, so a large one needs long batches to repay that
_UNPACKING = threading.RLock()


class Job(NamedTuple):
    """Work that can be done in any number of pieces, anywhere. An item is usually a game number."""

    name: str
    work: Callable[[Any], Any]  # from some items in a row to their result
    prepare: Callable[[], object] = tuple  # loads kernels, so that workers need not compile them and the pace is true
    own_code: Sequence[Any] = ()  # the user's functions in it, which each run starts afresh
    is_slow: bool = False  # whether one item already repays starting other processes
    batch_size: int | None = None  # for work that is done on all its items at once; otherwise the pace decides
    waits: bool = False  # whether its time goes to calls that overlap in threads, an item each
    counts: bool = True  # whether its items are what the bar counts

    def do(self, batch: Batch) -> Finished:
        began = time.perf_counter()
        result, worker = self.work(batch.items), (*_process(), threading.get_ident())
        return Finished(batch.place, len(batch.items), result, time.perf_counter() - began, worker)


class CannotTravel(MsolveError):
    """A job cannot be pickled here, or cannot be unpickled there."""


class PackedJob:
    """A job that plain pickle can carry, whatever heuristic it holds. A worker unpacks it once for each `run`."""

    def __init__(self, job: Job, run: str) -> None:
        self._name, self._run, self._source, self._sender = job.name, run, source_hash(), _process()
        self._unique = uuid.uuid4().hex  # keeps Dask from taking it for a task that an earlier job cancelled
        try:
            self.content = pack(job)
        except Exception as error:
            raise CannotTravel(f"{job.name} cannot be sent to workers ({error})") from error
        self.seconds_worth_sending = len(self.content) / _BYTES_A_SECOND

    def do(self, batch: Batch) -> Finished:
        if self._source != source_hash():
            raise CannotTravel(f"a worker has other code of msolve ({__version__}), and might play other games")
        with _UNPACKING:
            if is_elsewhere := _process() != self._sender:
                _forget_imports(self._run)
            job, modules = _unpack(self._run, self._name, self.content)
            if is_elsewhere:
                sys.modules.update(modules)
        return job.do(batch)


def _process() -> tuple[str, int]:
    return platform.node(), os.getpid()


@lru_cache(maxsize=64)
def _forget_imports(_run: str) -> None:
    """The user's modules that earlier runs imported on this worker may have been edited since."""
    stale = own_packages() - _imported_before_any_run()
    for name in [name for name in sys.modules.copy() if name.partition(".")[0] in stale]:
        del sys.modules[name]
    invalidate_caches()


_imported_before_any_run = cache(own_packages)


@lru_cache(maxsize=8)
def _unpack(_run: str, name: str, content: bytes) -> tuple[Job, dict[str, ModuleType]]:
    try:
        job, modules = unpack(content)
    except Exception as error:
        raise CannotTravel(f"a worker cannot load {name} ({type(error).__name__}: {error})") from error
    empty_caches(job.own_code)
    job.prepare()
    return job, modules
