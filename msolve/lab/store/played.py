"""The games of one setup so far, in memory and, given a folder, on disk. This decides which stored games count."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from msolve.errors import MsolveError, StrategyError
from msolve.lab.games import Games
from msolve.lab.results import Results
from msolve.lab.setup import Setup
from msolve.output import FilePath
from msolve.parallel.jobs import Job
from msolve.parallel.runner import Runner
from msolve.wording import plural

_SHORT_SPAN = 1_000


def notice_of_replay(what: str) -> str:
    again = f"playing the stored games again before they count, as msolve cannot know that {what} is unchanged"
    return f"{again}; if it is, resume=True (--resume) skips this"


def what_is_kept(out: FilePath | None, setups: Iterable[Setup] = ()) -> str:
    """For a run that is interrupted."""
    if out is None:
        return "none is kept, as there is no out= (--out) to store them in"
    vouching = " with resume=True (--resume)" * any(setup.strategy.is_agent for setup in setups)
    return f"all finished games are kept in {out}, and the same call resumes{vouching}"


def check_resumable(out: FilePath | None, resume: bool, option: str = "out= (--out)") -> None:
    """Whoever asks to resume counts on stored work, and would get a new run that stores none."""
    if resume and out is None:
        raise MsolveError(f"there is nothing to resume without {option}, which says where the work is stored")


def check_not_asked_again(setup: Setup, folder: FilePath, resume: bool) -> None:
    """An agent's stored games cannot be checked by playing them again, so only the user can vouch for them."""
    from msolve.lab.store.folder import holds_games, runs_inside

    if not setup.strategy.is_agent:
        return
    if not resume and holds_games(root := Path(folder).expanduser()):
        raise MsolveError(
            f"{root} holds games of {setup.strategy.name}, which are never asked for again: give resume=True "
            "(--resume) if the agent is unchanged, or choose another folder"
        )
    check_none_left_behind(setup, Path(folder), runs_inside(Path(folder).expanduser()))


def check_none_left_behind(setup: Setup, root: Path, unused: dict[str, Setup]) -> None:
    """Refuse to start an agent's run anew beside one that may be its own."""
    for name in (name for name, held in unused.items() if setup.strategy.is_agent and not setup.differences(held)):
        raise MsolveError(
            f"{root / name} may hold games of this {setup.strategy.name}, which would be asked for again: repeat the "
            "call that stored them, with its names, or choose another folder"
        )


def hand_over(error: BaseException, finished: object, what: str, out: FilePath | None) -> None:
    """What an agent had finished is paid for, so it goes with the error that stopped it."""
    vars(error).setdefault("finished", []).append(finished)
    error.add_note(f"Kept {what} in {out}; resume=True goes on." if out else f"Kept {what} in this error's `finished`.")


class PlayedGames(ExitStack):
    """It holds the folder's lock until it is closed. Whatever closes it, the games added so far are written.

    A stored game counts if msolve knows all the code that played it, if the user vouches for that code by `resume`, or
    once it has been played again and has gone the same way.
    """

    def __init__(self, setup: Setup, runner: Runner, games: int, out: FilePath | None, resume: bool) -> None:
        """`games` is the most that will be asked for, which the runner's bar has counted as due."""
        super().__init__()
        check_resumable(out, resume)
        self.setup, self._runner, self._out = setup, runner, out
        self._writer, self._parts, self._doubted = None, list[Games](), Games.merge([])
        if out is not None:
            from msolve.lab.store.folder import writing

            check_not_asked_again(setup, out, resume)
            self._writer = self.enter_context(writing(Path(out).expanduser(), setup))
            self._parts, self._doubted = [self._writer.trusted], self._writer.stored.without(self._writer.trusted)
        if resume:
            self._parts, self._doubted = [*self._parts, self._doubted.with_origin("vouched_for")], Games.merge([])
        if self._doubted:
            runner.say(notice_of_replay(f"the code of {setup.strategy.name}"))
        runner.bar.total += len(self._to_check(games)) - len(self._held(games))
        runner.push(self._hand_over)  # which outlasts this, in a sweep

    def _hand_over(self, _kind: Any, error: BaseException | None, _traceback: Any) -> None:
        is_stopped = isinstance(error, StrategyError | KeyboardInterrupt) and self.setup.strategy.is_agent
        if error and is_stopped and (games := Games.merge(self._parts)):
            hand_over(error, Results(self.setup, games), plural(len(games), "game"), self._out)

    def play(
        self,
        count: int,
        known: Iterable[Games] = (),
        job: Job | None = None,
        games_of: Callable[[Any], Games] = lambda games: games,
    ) -> Games:
        """The first `count` games. Those that are missing are played now, unless they are among the `known` ones.

        Another `job` than the setup's own may play them, with `games_of` to find them in each of its results.
        """
        job, due = job or self.setup.job(Setup.play), self._to_check(count)
        self._runner.map(job, *_batched(due.spans), keep=lambda results: self._check(list(map(games_of, results))))
        self._doubted = self._doubted.without(due)
        for games in known:
            self._add([new := games.without(self._first(count))])
            self._runner.count(len(new))
        missing = self._first(count).missing(count)
        self._runner.map(job, *_batched(missing), keep=lambda results: self._add(list(map(games_of, results))))
        if self._writer:
            self._writer.flush()
        return self._first(count)

    def _held(self, count: int) -> Games:
        return Games.merge([self._first(count), self._doubted.below(count)])

    def _to_check(self, count: int) -> Games:
        """The stored games to play again. New games join only checked ones."""
        return self._doubted if len(self._held(count)) < count else self._doubted.below(count)

    def _first(self, count: int) -> Games:
        self._parts = [Games.merge(self._parts)]
        return self._parts[0].below(count)

    def _check(self, parts: list[Games]) -> None:
        again = Games.merge(parts)
        if (game := again.first_difference(self._doubted)) is not None:
            raise MsolveError(
                f"{self.setup.strategy.name} now plays game {game} of {self._out} differently: its code or something "
                "that it uses has changed, or its moves do not repeat. Choose another folder or, if nothing has "
                "changed, give resume=True (--resume)"
            )
        self._parts.append(again.with_origin("played_again"))

    def _add(self, parts: list[Games]) -> None:
        self._parts += parts
        if self._writer:
            self._writer.add(parts)


def _batched(spans: list[range]) -> list[Sequence[int]]:
    """The short spans are joined, or each would be a batch of its own."""
    scattered = [game for span in spans if len(span) < _SHORT_SPAN for game in span]
    return [scattered, *(span for span in spans if len(span) >= _SHORT_SPAN)]
