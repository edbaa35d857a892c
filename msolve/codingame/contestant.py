"""Talking to a program that may do anything, in bounded time and memory."""

from __future__ import annotations

import gc
import os
import selectors
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from subprocess import Popen, TimeoutExpired
from typing import IO, cast

from msolve.codingame.processes import supervised
from msolve.codingame.verdicts import Forfeit, Verdict

_FLOOD = 1 << 20  # bytes: of stdout not yet used as answers, or of stderr in a turn that is never answered
_CHUNK = 1 << 16
_STDERR_KEPT = 2000


@contextmanager
def contestant(command: Sequence[str]) -> Iterator[Contestant]:
    """The running program, which is killed afterwards with all that it started."""
    with supervised(command) as process, selectors.DefaultSelector() as selector, ExitStack() as afterwards:
        if gc.isenabled():  # a full collection here can take longer than a turn, and would be charged to the bot
            gc.disable()
            afterwards.callback(gc.enable)
        yield Contestant(process, selector)


class Contestant:
    """One run of a bot. Nothing here blocks past a turn's deadline."""

    def __init__(self, process: Popen[bytes], selector: selectors.BaseSelector) -> None:
        self._process, self._selector = process, selector
        pipes = cast(tuple[IO[bytes], ...], (process.stdin, process.stdout, process.stderr))
        self._stdin, self._stdout, self._stderr = (pipe.fileno() for pipe in pipes)
        os.set_blocking(self._stdin, False)
        selector.register(self._stdout, selectors.EVENT_READ, self._take_stdout)
        selector.register(self._stderr, selectors.EVENT_READ, self._take_stderr)
        self._unsent = b""
        self._answers = bytearray()  # surplus lines wait here for later turns, as on CodinGame
        self._after_return = False
        self._stdout_open = True
        self._stderr_tail = b""
        self._stderr_this_turn = 0
        self.turn_ms: list[float] = []

    @property
    def stderr(self) -> str:
        """The end of what the program has written there."""
        return self._stderr_tail.decode(errors="replace")

    def ask(self, text: str, limit_ms: float) -> str:
        """Send a turn's input and return the next line of output, or raise a Forfeit."""
        self._unsent, self._stderr_this_turn = text.encode(), 0
        start = time.perf_counter()
        deadline = start + limit_ms / 1000
        self._send()
        while self._unsent or b"\n" not in self._answers:
            if not self._stdout_open and b"\n" not in self._answers:
                raise self._crash(deadline)
            if not self._listen(deadline):
                break
        end = time.perf_counter()
        self.turn_ms.append((end - start) * 1000)
        if end > deadline:
            raise self._lateness(limit_ms)
        line, _, self._answers = self._answers.partition(b"\n")
        return line.decode(errors="replace")

    def _listen(self, deadline: float) -> bool:
        """Serve the pipes that are ready, unless the time is up."""
        left = deadline - time.perf_counter()
        if left < 0:
            return False
        for key, _ in self._selector.select(min(left, 1)):
            key.data()
        return True

    def _send(self) -> None:
        try:
            self._unsent = self._unsent[os.write(self._stdin, self._unsent) :]
        except BlockingIOError:
            pass
        except BrokenPipeError:  # the answers that it has printed still count
            self._unsent = b""
        waiting = self._stdin in self._selector.get_map()
        if self._unsent and not waiting:
            self._selector.register(self._stdin, selectors.EVENT_WRITE, self._send)
        elif waiting and not self._unsent:
            self._selector.unregister(self._stdin)

    def _read(self, pipe: int) -> bytes:
        data = os.read(pipe, _CHUNK)
        if not data:
            self._selector.unregister(pipe)
        return data

    def _take_stdout(self) -> None:
        data = self._read(self._stdout)
        self._stdout_open = bool(data)
        fresh = data.removeprefix(b"\n") if self._after_return else data  # a CRLF may arrive in halves
        self._answers += fresh.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        self._after_return = data.endswith(b"\r")
        if len(self._answers) > _FLOOD:
            raise Forfeit(Verdict.STDOUT_FLOOD, "it printed over 1 MB more than was asked for")

    def _take_stderr(self) -> None:
        data = self._read(self._stderr)
        self._stderr_this_turn += len(data)
        self._stderr_tail = (self._stderr_tail + data)[-_STDERR_KEPT:]

    def _crash(self, deadline: float) -> Forfeit:
        while self._stderr in self._selector.get_map() and self._listen(deadline):
            pass  # its last words usually say why
        with suppress(TimeoutExpired):
            self._process.wait(max(deadline - time.perf_counter(), 0))
        status = self._process.returncode
        if status is None:
            return Forfeit(Verdict.CRASHED, "it closed its output")
        return Forfeit(
            Verdict.CRASHED, f"it exited with status {status}" if status >= 0 else f"signal {-status} ended it"
        )

    def _lateness(self, limit_ms: float) -> Forfeit:
        if self._unsent:
            return Forfeit(Verdict.INPUT_NOT_READ, "the boards that it has not read fill the pipe")
        if b"\n" not in self._answers:
            if self._process.poll() is not None:  # a child of its own keeps the pipe open
                return self._crash(0)
            if self._stderr_this_turn > _FLOOD:
                return Forfeit(Verdict.STDERR_FLOOD, "it wrote over 1 MB to stderr in place of an answer")
        return Forfeit(Verdict.TIMEOUT, f"no complete line within {limit_ms:g} ms")
