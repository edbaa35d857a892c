"""What an agent was asked in a game, and what it replied."""

import re

from msolve.strategies.own.agent import Exchange

_CONTROL = re.compile(r"[^\n\t -~\xa0-\U0010ffff]")


class Transcript(list[Exchange]):
    """A list of (prompt, reply), a pair for each call. It prints as plain text."""

    def __str__(self) -> str:
        """Each line is marked, and no control character reaches a terminal."""
        parts = (
            f"{mark} {line}".rstrip()
            for exchange in self
            for mark, text in zip("><", exchange, strict=True)
            for line in text.splitlines() or [""]
        )
        return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], "\n".join(parts))

    __repr__ = __str__
