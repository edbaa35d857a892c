"""A count of exact answers, by which a game tells whether a user's function knew more than its deduction gives."""

from contextvars import ContextVar

exact_uses = ContextVar("exact_uses", default=0)


def note_exact_use() -> None:
    exact_uses.set(exact_uses.get() + 1)
