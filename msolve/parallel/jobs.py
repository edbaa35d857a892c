"""What the runner is given to do, and how that reaches a worker."""

import os
import pickle
import platform
import threading
import time
import uuid
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from msolve.errors import MsolveError
from msolve.parallel.batches import Batch, Finished
from msolve.parallel.packing import pack
from msolve.version import __version__

_BYTES_A_SECOND = 50e6  # every batch carries the job, so a large one needs long batches to repay that


class Job(NamedTuple):
    """Work that can be done in any number of pieces, anywhere. An item is usually a game number."""

    name: str
    work: Callable[[Any], Any]  # from some items in a row to their result
    prepare: Callable[[], object] = tuple  # loads kernels, so that workers need not compile them and the pace is true
    own_code: Sequence[Any] = ()  # the user's functions in it, whose modules travel with it
    is_slow: bool = False  # whether one item already repays starting other processes
    batch_size: int | None = None  # for work that is done on all its items at once; otherwise the pace decides

    def do(self, batch: Batch) -> Finished:
        began = time.perf_counter()
        result, worker = self.work(batch.items), (platform.node(), os.getpid(), threading.get_ident())
        return Finished(batch.place, len(batch.items), result, time.perf_counter() - began, worker)


class CannotTravel(MsolveError):
    """A job cannot be pickled here, or cannot be unpickled there."""


class PackedJob:
    """A job that plain pickle can carry, whatever heuristic it holds."""

    def __init__(self, job: Job) -> None:
        self._name, self._version = job.name, __version__
        self._unique = uuid.uuid4().hex  # keeps Dask from taking it for a task that an earlier run cancelled
        try:
            self.content = pack(job, job.own_code)
        except Exception as error:
            raise CannotTravel(f"{job.name} cannot be sent to workers ({error})") from error
        self.seconds_worth_sending = len(self.content) / _BYTES_A_SECOND

    def do(self, batch: Batch) -> Finished:
        if self._version != __version__:
            raise MsolveError(f"a worker has msolve {__version__}, not {self._version}, and might play other games")
        return _unpack(self._name, self.content).do(batch)


@lru_cache(maxsize=4)
def _unpack(name: str, content: bytes) -> Job:
    try:
        job: Job = pickle.loads(content)
    except Exception as error:
        raise CannotTravel(f"a worker cannot load {name} ({type(error).__name__}: {error})") from error
    job.prepare()
    return job
