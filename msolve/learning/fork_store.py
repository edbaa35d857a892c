"""The tuner's store: a file of forks for each task, which counts on the same grounds as the games of a stored run."""

import io
import json
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np

from msolve.board import Rules
from msolve.dealing import first_game
from msolve.errors import FormatError, MsolveError
from msolve.lab.games import describe_reuse
from msolve.lab.store.played import check_resumable, notice_of_replay
from msolve.learning import examples, self_play
from msolve.learning.self_play import Forks
from msolve.output import FilePath, write_whole
from msolve.parallel.jobs import Job
from msolve.parallel.runner import Runner
from msolve.strategies.record import Strategy
from msolve.version import source_hash

_NAME = re.compile(r"(\d+)-(\d+)x(\d+)-(\d+)-(\w+)-(\d+)(\.training)?\.forks\.npz")
_GAMES_WORTH_WORKERS = 500
Files = dict[Path, bytes]  # workers pass files' contents, not their names, as they may not see the store


class TuningTask(NamedTuple):
    """It is never split, as its games share a stream of rivals."""

    rules: Rules
    seed: int
    games: int
    lab_boards: bool

    def path(self, folder: Path) -> Path:
        board = f"{self.rules.width}x{self.rules.height}-{self.rules.mines}-{self.rules.first_click}"
        return folder / f"{self.seed}-{board}-{self.games}{'' if self.lab_boards else '.training'}.forks.npz"

    @classmethod
    def of(cls, path: Path) -> "TuningTask":
        if not (match := _NAME.fullmatch(path.name)):
            raise MsolveError(f"{path} cannot be played again, as its name does not say how; resume=True takes it in")
        seed, width, height, mines, games = map(int, match.group(1, 2, 3, 4, 6))
        rules = Rules(width=width, height=height, mines=mines, first_click=cast(Any, match[5]))
        return cls(rules, seed, games, lab_boards=not match[7])


def examples_of(
    player: Strategy, tasks: list[TuningTask], store: FilePath | None, resume: bool, runner: Runner
) -> examples.Examples:
    """The examples of these tasks, which are played unless the store has them, and of all else that it holds."""
    check_resumable(store, resume, "store=")
    folder = Path(store or "").expanduser()
    folder.mkdir(parents=True, exist_ok=True)
    files = {} if store is None else {path: path.read_bytes() for path in sorted(folder.glob("*.forks.npz"))}
    asked = {task.path(folder): task for task in tasks}
    grounds = {path: _grounds(player, path, files[path], resume, path in asked) for path in files}
    doubted = [TuningTask.of(path) for path in files if grounds[path] == "played_again"]
    due = [task for path, task in asked.items() if path not in files]
    runner.bar.total = len(doubted) + 2 * len(due) + len(files)

    def keep(results: list[Files]) -> None:
        for path, content in chain.from_iterable(map(dict.items, results)):
            if path in files:
                _check_same(path, files[path], content)
            elif store is not None:
                write_whole(path, content)
            files[path] = content

    if on_lab_boards := [path for path in files if path not in asked and ".training." not in path.name]:
        runner.say(f"{on_lab_boards[0]} holds boards of the lab: do not measure on the seeds that begin such names")
    if doubted:
        runner.say(notice_of_replay(f"the player of {store}"))
    is_slow = sum(task.games for task in doubted + due) >= _GAMES_WORTH_WORKERS
    job = Job(player.name, partial(_play, player, folder), partial(_rehearse, player), is_slow=is_slow)
    for part in (doubted, due):
        runner.map(job, part, keep=keep)
    for line in describe_reuse(Counter(grounds.values()), "stored file"):
        runner.say(line)
    return examples.joined(runner.map(Job(player.name, partial(_describe, player), job.prepare), sorted(files.items())))


def _grounds(player: Strategy, path: Path, content: bytes, resume: bool, is_asked: bool) -> str:
    with _reading(path):
        held, mine = json.loads(str(np.load(io.BytesIO(content)).get("played_by", "null"))), _played_by(player)
    if held and held["strategy"] != mine["strategy"] and (is_asked or not resume):
        pooling = "" if is_asked else ", or give resume=True to learn from the games of both"
        raise MsolveError(
            f"{path} was played by a strategy with other parameters or another network: choose another store{pooling}"
        )
    return "same_code" if held == mine else "vouched_for" if resume else "played_again"


def _played_by(player: Strategy) -> dict[str, Any]:
    return {"strategy": {"parameters": player.parameters, "code": player.code}, "source": source_hash()}


def _check_same(path: Path, *contents: bytes) -> None:
    with _reading(path):
        pairs: Any = zip(*map(_forks, contents), strict=True)
    if not all(old.shape == new.shape and np.allclose(old, new, 0, 1e-9) for old, new in pairs):
        raise MsolveError(f"the games of {path} go differently now, so another player made them: choose another store")


def _play(player: Strategy, folder: Path, tasks: Sequence[TuningTask]) -> Files:
    files = {}
    for task in tasks:
        first = first_game(task.lab_boards)
        forks = self_play.forks(task.rules, player, task.seed, range(first, first + task.games))
        np.savez_compressed(content := io.BytesIO(), played_by=json.dumps(_played_by(player)), **forks._asdict())
        files[task.path(folder)] = content.getvalue()
    return files


def _rehearse(player: Strategy) -> None:
    examples.describe(self_play.forks(Rules.expert(), player, 0, range(9)), player)


def _describe(player: Strategy, files: Sequence[tuple[Path, bytes]]) -> examples.Examples:
    parts = []
    for path, content in files:
        with _reading(path):
            parts.append(examples.describe(_forks(content), player))
    return examples.joined(parts)


def _forks(content: bytes) -> Forks:
    return Forks(*map(np.load(io.BytesIO(content)).__getitem__, Forks._fields))


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, ValueError, TypeError, LookupError, AttributeError, zipfile.BadZipFile, zlib.error):
        raise FormatError(f"{path} holds no examples of self-play; delete it, and it is played again") from None
