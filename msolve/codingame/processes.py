"""Starting a program so that neither it nor anything it starts outlives its game."""

from __future__ import annotations

import ctypes
import os
import signal
import sys
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from subprocess import PIPE, Popen

import psutil

from msolve.errors import MsolveError

_MARK = "MSOLVE_GAME"  # inherited through the environment, it tells a bot's strays from our other children
_PR_SET_CHILD_SUBREAPER, _PR_GET_CHILD_SUBREAPER = 36, 37


@contextmanager
def supervised(command: Sequence[str]) -> Iterator[Popen[bytes]]:
    """The program, running with three pipes in a process group of its own."""
    if os.name != "posix":
        raise MsolveError("the referee needs Linux, macOS or WSL")
    mark = uuid.uuid4().hex
    with _adopting_orphans(), _start(command, mark) as process:
        try:
            yield process
        finally:
            _kill_group(process)
            _kill_strays(mark)


def _start(command: Sequence[str], mark: str) -> Popen[bytes]:
    environment = {**os.environ, _MARK: mark}
    try:
        return Popen(command, bufsize=0, stdin=PIPE, stdout=PIPE, stderr=PIPE, env=environment, start_new_session=True)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise MsolveError(f"missing bot: cannot start {command[0]!r}: {cause}") from None


@contextmanager
def _adopting_orphans() -> Iterator[None]:
    """On Linux, make descendants whose parents die our own children, so that they can still be found."""
    if sys.platform != "linux":
        yield
        return
    prctl, before = ctypes.CDLL(None).prctl, ctypes.c_int()
    prctl(_PR_GET_CHILD_SUBREAPER, ctypes.byref(before))
    prctl(_PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(1))
    try:
        yield
    finally:
        prctl(_PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(before.value))


def _kill_group(process: Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):  # macOS refuses a group of zombies
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    with suppress(ChildProcessError):
        while True:
            os.waitpid(-process.pid, 0)


def _kill_strays(mark: str) -> None:
    """Kill the adopted processes that left the group; each that dies hands us its own children."""
    while strays := [child for child in psutil.Process().children() if _is_marked(child, mark)]:
        for stray in strays:
            with suppress(psutil.NoSuchProcess):
                stray.kill()
                stray.wait()


def _is_marked(process: psutil.Process, mark: str) -> bool:
    try:
        return bool(process.environ().get(_MARK) == mark)
    except psutil.Error:
        return False
