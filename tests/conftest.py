"""What every test can count on, however pytest was started."""

import os
import signal
import sys

import pytest

import msolve


def pytest_sessionstart(session):
    """Compile the kernels once, before the workers or any test's subprocess would, and print their notice.

    The quick tests run with NUMBA_DISABLE_JIT set, so one that needs a kernel fails.
    """
    if not hasattr(session.config, "workerinput") and not os.environ.get("NUMBA_DISABLE_JIT"):
        rules, quiet = msolve.Rules.beginner("opening"), {"workers": 1, "progress": False}
        field = msolve.deal(rules, (4, 4))
        msolve.simulate(msolve.Rules.expert(), "random", 5, **quiet)
        msolve.expected_wins(msolve.Rules.expert(), "best", 20, **quiet)
        position = msolve.play(field, "safest", (4, 4), engine="sat").position(1)
        msolve.analyze(position, "sweep").candidates()
        msolve.simulate(msolve.Position([[1, -1], [-1, -1]], 1), "minesolve", 1, **quiet)
        msolve.probabilities(position.clues, rules.mines)
        msolve.brainfuck.tournament(["runner"], rounds=1, **quiet)


@pytest.fixture(autouse=True)
def _own_surroundings(tmp_path, monkeypatch):
    """An empty folder, no colour, and a Ctrl-C that works: a shell starts its background jobs with SIGINT ignored."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    for name in ("FORCE_COLOR", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)
    if "matplotlib.pyplot" in sys.modules:
        sys.modules["matplotlib.pyplot"].close("all")
