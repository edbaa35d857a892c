"""Local worker processes that leave Ctrl-C to their parent and never outlive it."""

import math
import os
import signal
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker

import psutil
from joblib.externals.loky import ProcessPoolExecutor, process_executor

_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


@contextmanager
def process_pool(workers: int) -> Iterator[Executor]:
    """A fresh pool, as one kept from an earlier call could hold modules that the user has edited since."""
    limits = {name: os.environ.get(name, "1") for name in _THREAD_LIMITS}
    pool = ProcessPoolExecutor(workers, initializer=_begin_work, initargs=(os.getpid(),), env=limits)
    try:
        with _interrupts_held():
            pool.submit(int)  # starts the processes
        yield pool
    finally:
        pool.shutdown(kill_workers=True)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Children inherit the block, so that a Ctrl-C while they start prints no traceback."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # starting it would lift the block
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _begin_work(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # loky has no option for this. It restarts a worker that grows by 300 MB, as Numba and a user's model may make it.
    process_executor._MAX_MEMORY_LEAK_SIZE = math.inf
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()


def _exit_with(parent: int) -> None:
    with suppress(psutil.NoSuchProcess):  # on Windows, `os.getppid` does not change when the parent dies
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(1)
