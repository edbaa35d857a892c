"""A player's answers to tasks, and their file."""

from collections.abc import Mapping
from operator import index
from typing import Any, NamedTuple

from msolve.board import Cell
from msolve.errors import FormatError, MsolveError
from msolve.formats import json_lines
from msolve.output import FilePath
from msolve.strategies.own.agent import Parser
from msolve.strategies.own.prompts import cell_in


class Answer(NamedTuple):
    """`cell` is None if the reply could not be read. It may be illegal."""

    cell: Cell | None
    replies: tuple[str, ...] = ()  # one for each call
    read_odds: bool = False


def given(answers: FilePath | Mapping[str, Any], parse: Parser | None) -> dict[str, Answer]:
    """By the task's id."""
    if isinstance(answers, Mapping):
        lines = {name: {"reply" if isinstance(it, str) else "move": it} for name, it in answers.items()}
        return {name: _answer_in(line, parse) for name, line in lines.items()}
    if isinstance(answers, list | tuple):
        raise MsolveError("answers must be a file, or a dict by the id of each task")
    return read(answers, parse)


def read(path: FilePath, parse: Parser | None = None, player: Any = None) -> dict[str, Answer]:
    """If a `player` is given, all must be its own."""
    found: dict[str, Answer] = {}

    def note(line: dict[str, Any]) -> None:
        if (name := json_lines.field(line, "id", str)) in found:
            raise FormatError(f"task {name:.40} is answered twice")
        if player is not None and line.get("player") != player:
            raise FormatError("it is the answer of another player, setting or seed: choose another file")
        found[name] = _answer_in(line, parse)

    json_lines.read(path, note, is_own=player is not None)
    return found


def line_of(name: str, answer: Answer, player: Any) -> dict[str, Any]:
    """For the file that `grade` writes."""
    said = {"move": answer.cell, "replies": answer.replies, "read_exact_odds": answer.read_odds}
    return {"id": name, **said, "player": player}


def _answer_in(line: dict[str, Any], parse: Parser | None) -> Answer:
    """In a file that `grade` wrote, the move is what the player's own parser made of the last reply."""
    if not {"move", "reply"} & line.keys():
        raise FormatError('it has neither a "reply" nor a "move"')
    move, reply, is_own = _cell(line.get("move")), line.get("reply"), "replies" in line
    replies = tuple(json_lines.field(line, "replies", list) if is_own else [] if reply is None else [reply])
    if not all(isinstance(text, str) for text in replies):
        raise FormatError(f'a "reply" is a text, not {reply or replies!r:.60}; give a cell as "move"')
    if replies and (parse or not is_own):
        said = _cell((parse or cell_in)(replies[-1]))
        if move and said and said != move and not is_own:
            raise FormatError(f'its "reply" reads as {tuple(said)}, and its "move" is {tuple(move)}: give only one')
        move = said if is_own else move or said
    return Answer(move, replies, line.get("read_exact_odds") is True)


def _cell(move: Any) -> Cell | None:
    try:
        return None if move is None else Cell(*map(index, move))
    except TypeError:
        raise FormatError(f"a move is [row, col], not {move!r:.60}") from None
