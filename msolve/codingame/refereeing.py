"""Refereeing a program over many games."""

from __future__ import annotations

import hashlib
import math
import os
import shlex
import shutil
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from itertools import chain
from numbers import Real
from pathlib import Path

from msolve.codingame.match import RULES, Limits, play_match
from msolve.codingame.protocol import FIRST_TURN_MS, TURN_MS
from msolve.codingame.results import Notes, RefereeResults
from msolve.codingame.review import review
from msolve.errors import MsolveError
from msolve.game import check_seed
from msolve.lab import store
from msolve.lab.games import Games
from msolve.lab.setup import OUTSIDE, Setup
from msolve.lab.simulation import Folder, check_games, progress_bar
from msolve.strategies.base import Strategy

Command = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]


def referee(
    command: Command,
    games: int = 100,
    seed: int = 0,
    *,
    first_turn_ms: float = FIRST_TURN_MS,
    turn_ms: float = TURN_MS,
    name: str | None = None,
    out: Folder | None = None,
    progress: bool = True,
) -> RefereeResults:
    """Play a program, started afresh for each game, on the boards of `Rules.expert("opening")` and `seed`.

    `command` is a list of words, or a string that is split as a shell would split it; no shell runs. `name` labels the
    results (default: the command). With a folder as `out`, games are stored as they finish, and those already there
    are not played again.
    """
    words, games = _checked_command(command), check_games(games)
    limits = Limits(_checked_limit(first_turn_ms, "first turn's"), _checked_limit(turn_ms, "later turns'"))
    player = Strategy(name or shlex.join(words), "none", _fingerprint(words), limits._asdict())
    setup = Setup(RULES, player, check_seed(seed), None, OUTSIDE)
    notes = Notes()
    with nullcontext() if out is None else store.writing(Path(out).expanduser(), setup) as writer:
        parts = [writer.stored.below(games) if writer else Games.merge([])]
        with progress_bar(games - len(parts[0]), progress) as bar:
            for number in chain.from_iterable(parts[0].missing(games)):
                match = play_match(words, setup.seed, number, limits)
                parts.append(review(match, setup.seed, number))
                if writer:
                    writer.add(parts[-1:])
                if (news := notes.add(number, match)) and progress and games > 1:
                    bar.clear()
                    print(f"msolve: {news}", file=sys.stderr)
                bar.update()
    return RefereeResults(setup, Games.merge(parts), notes)


def _checked_command(command: Command) -> list[str]:
    try:
        parts = [command] if isinstance(command, os.PathLike) else command
        words = shlex.split(parts) if isinstance(parts, str) else [os.fsdecode(word) for word in parts]
    except (TypeError, ValueError) as error:
        raise MsolveError(f"cannot read the bot's command {command!r:.60}: {error}") from None
    if not words:
        raise MsolveError("missing bot: the command is empty")
    if not shutil.which(words[0]):
        cause = "is not an executable file" if os.path.exists(words[0]) else "is not found"
        raise MsolveError(f"missing bot: the program {words[0]!r} {cause}")
    return words


def _checked_limit(ms: float, whose: str) -> float:
    if isinstance(ms, bool) or not isinstance(ms, Real) or not 0 < float(ms) < math.inf:
        raise MsolveError(f"the {whose} time limit must be a positive number of milliseconds, not {ms!r}")
    return float(ms)


def _fingerprint(words: list[str]) -> str:
    """A hash of the command and of the files that it names, so that a stored run refuses a bot that has changed."""
    digest = hashlib.sha256(os.fsencode(shlex.join(words)))
    for path in filter(os.path.isfile, words):
        if os.access(path, os.R_OK):
            with open(path, "rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:12]
