"""Tests must not depend on whether the kernels are in the cache: a compile takes time, and prints a notice."""

import pytest

import msolve
from msolve.kernels import jit


def pytest_sessionstart(session):
    """Compile the main kernels once, before the workers or any test's subprocess would."""
    if not hasattr(session.config, "workerinput"):
        rules = msolve.Rules.beginner("opening")
        field = msolve.deal(rules, (4, 4))
        msolve.simulate(rules, "best", 20, workers=1, progress=False)
        msolve.simulate(rules, "random", 1, workers=1, progress=False)
        position = msolve.play(field, "safest", (4, 4), engine="sat").position(1)
        msolve.advise(position, "best")
        msolve.analyze(position, "sweep").candidates()
        msolve.brainfuck.run(".", field, start=(4, 4))


@pytest.fixture(autouse=True)
def _no_compile_notice(monkeypatch):
    monkeypatch.setattr(jit._CompileNotice, "given", True)
