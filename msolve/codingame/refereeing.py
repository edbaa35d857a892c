"""Refereeing a program over many games."""

import math
import os
import shlex
import shutil
from collections.abc import Sequence
from concurrent.futures import Executor
from functools import partial
from numbers import Real

from msolve.codingame.match import RULES, Limits, play_match
from msolve.codingame.protocol import FIRST_TURN_MS, TURN_MS
from msolve.codingame.results import Note, RefereeResults
from msolve.codingame.review import review
from msolve.dealing import check_seed
from msolve.errors import MsolveError
from msolve.lab.games import Games
from msolve.lab.setup import OUTSIDE, Setup, check_games
from msolve.lab.store.played import PlayedGames, what_is_kept
from msolve.output import FilePath
from msolve.parallel.jobs import Job
from msolve.parallel.runner import Runner
from msolve.strategies.record import Strategy

Command = FilePath | Sequence[FilePath]


def referee(
    command: Command,
    games: int = 100,
    seed: int = 0,
    *,
    first_turn_ms: float = FIRST_TURN_MS,
    turn_ms: float = TURN_MS,
    name: str | None = None,
    workers: int | None = 1,
    executor: Executor | None = None,
    out: FilePath | None = None,
    resume: bool = False,
    progress: bool = True,
) -> RefereeResults:
    """Play a program, started afresh for each game, on the boards of `Rules.expert("opening")`.

    After each game, and on Ctrl-C, the program's process group is killed. On Linux so are children that have left the
    group, unless they have also cleared their environment.

    Args:
        command: A list of words, or a string that is split as a shell would split it. No shell runs.
        first_turn_ms: The time for the first turn, the program's start included, on the wall clock.
        turn_ms: The time for each later turn.
        name: A label for the results. By default the command.
        workers: How many games run at once; None for one on each core. Games that share a core take longer to answer.
        games, seed, executor, out, resume, progress: As in `simulate`.
    """
    words, games = _checked_command(command), check_games(games)
    limits = Limits(_checked_limit(first_turn_ms, "first turn's"), _checked_limit(turn_ms, "later turns'"))
    player = Strategy(name or shlex.join(words), "none", parameters=limits._asdict(), kind="program")
    setup, notes = Setup(RULES, player, check_seed(seed), None, OUTSIDE), dict[int, Note]()

    def games_of(refereed: dict[int, tuple[Games, Note]]) -> Games:
        for number, (_, note) in refereed.items():
            notes[number] = note
            if note.forfeit and progress and games > 1:
                runner.say(note.forfeit.splitlines()[0], topic=note.verdict)
        return Games.merge(game for game, _ in refereed.values())

    with Runner(games, workers, executor, progress, kept=what_is_kept(out)) as runner:
        played = runner.enter_context(PlayedGames(setup, runner, games, out, resume))
        job = Job(player.name, partial(_referee_games, words, setup.seed, limits))
        refereed = played.play(games, job=job, games_of=games_of)
    return RefereeResults(setup, refereed, [notes[number] for number in sorted(notes) if number < games])


def _referee_games(
    words: list[str], seed: int, limits: Limits, numbers: Sequence[int]
) -> dict[int, tuple[Games, Note]]:
    matches = ((number, play_match(words, seed, number, limits)) for number in numbers)
    return {number: (review(match, seed, number), Note.of(number, match)) for number, match in matches}


def _checked_command(command: Command) -> list[str]:
    try:
        parts = [command] if isinstance(command, os.PathLike) else command
        words = shlex.split(parts) if isinstance(parts, str) else [os.fsdecode(word) for word in parts]
    except (TypeError, ValueError) as error:
        raise MsolveError(f"cannot read the bot's command {command!r:.60}: {error}") from None
    if not words:
        raise MsolveError("missing bot: the command is empty")
    if not shutil.which(words[0]):
        not_executable = "is not an executable file; a script follows its interpreter, as in python3 bot.py"
        cause = not_executable if os.path.exists(words[0]) else "is not found"
        raise MsolveError(f"missing bot: the program {words[0]!r} {cause}")
    return words


def _checked_limit(ms: float, whose: str) -> float:
    if isinstance(ms, bool) or not isinstance(ms, Real) or not 0 < float(ms) < math.inf:
        raise MsolveError(f"the {whose} time limit must be a positive number of milliseconds, not {ms!r}")
    return float(ms)
