"""A player that is asked in text and answers in text, such as a language model."""

from collections.abc import Callable
from dataclasses import dataclass, field
from operator import index
from typing import Any, NamedTuple, Self

from msolve.board import Cell, Position, Rules, Shape, whole_number
from msolve.inference.exact_use import exact_uses
from msolve.parallel.threads import stop_if_asked
from msolve.strategies.guesser import Guesser, NoMove
from msolve.strategies.own.function import OwnStrategy
from msolve.strategies.own.prompts import cell_in, prompt_for
from msolve.strategies.record import Deduction, Kind
from msolve.strategies.turn import Turn

Prompter = Callable[[Position], str]
Parser = Callable[[str], Any]
ILLEGAL, UNREADABLE = "illegal move", "unreadable reply"
_COMPLAINTS = {
    ILLEGAL: "Your last reply named a cell that is open, off the board or not allowed. Try again.",
    UNREADABLE: "Your last reply did not name a cell in the form that was asked for. Try again.",
}


class Exchange(NamedTuple):
    """One call of an agent."""

    prompt: str
    reply: str


@dataclass(frozen=True)
class Agent(OwnStrategy):
    """`retries` is among its parameters, so that runs record it. The others go to its function."""

    kind: Kind = field(default="agent", init=False)
    prompt: Prompter | None = field(default=None, kw_only=True, repr=False)
    parse: Parser = field(default=cell_in, kw_only=True, repr=False)
    arguments = ("prompt",)

    def _guesser(self, shape: Shape) -> Guesser:
        return AgentGuesser(self, shape)

    def _changed(self, deduction: Deduction | None, version: str | None, parameters: dict[str, Any]) -> Self:
        retries = whole_number((self.parameters | parameters).get("retries", 0), "retries")
        return super()._changed(deduction, version, parameters | {"retries": retries})

    def _passed(self, parameters: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in parameters.items() if name != "retries"}


def fault_of(cell: Cell | None, position: Position) -> str | None:
    """Why what a reply was read as is no move."""
    if cell is None:
        return UNREADABLE
    is_on_board = 0 <= cell.row < position.height and 0 <= cell.col < position.width
    return None if is_on_board and position.hidden[cell] else ILLEGAL


class AgentGuesser(Guesser):
    """Asks until a reply is a move or the retries are used up. It notes its `exchanges`."""

    strategy: Agent

    def __init__(self, strategy: Agent, shape: Shape) -> None:
        super().__init__(strategy, shape)
        self.exchanges: list[Exchange] = []

    def guess(self, turn: Turn) -> Cell:
        return self._move(turn, None)

    def first_click(self, turn: Turn, rules: Rules) -> Cell:
        return self._move(turn, rules)

    def _move(self, turn: Turn, first_under: Rules | None) -> Cell:
        agent, position, uses, fault = self.strategy, turn.position, exact_uses.get(), None
        if prompt := agent.prompt:
            question = self._text(turn, "its prompt", lambda: prompt(position))
        else:
            question = prompt_for(position, first_under.first_click if first_under else "any")
        for _ in range(agent.parameters["retries"] + 1):
            cell = self._answer(turn, f"{question}\n\n{_COMPLAINTS[fault]}" if fault else question)
            turn.read_odds |= exact_uses.get() != uses
            fault = fault_of(cell, position) or (None if _may_start(cell, first_under) else ILLEGAL)
            if cell and not fault:
                return cell
        no_move = NoMove(*self.fault(turn, f"gave an {fault}").args)
        no_move.loss, no_move.cell = str(fault), cell
        raise no_move

    def _answer(self, turn: Turn, prompt: str) -> Cell | None:
        stop_if_asked()
        agent = self.strategy
        reply = self._text(turn, "ask", lambda: agent.function(prompt, **agent._passed(agent.parameters)))
        self.exchanges.append(Exchange(prompt, reply))
        return self._called(turn, f"its parser, given {reply!r:.500},", lambda: _parsed(agent.parse, reply))

    def _text(self, turn: Turn, who: str, call: Callable[[], Any]) -> str:
        if not isinstance(text := self._called(turn, who, call), str):
            raise self.fault(turn, f"stopped, as {who} returned {text!r:.60}, not a text")
        return text.encode(errors="replace").decode()  # half of a surrogate pair could not be stored

    def _called(self, turn: Turn, who: str, call: Callable[[], Any]) -> Any:
        """No failure of the user's code is a lost game, or a reason for msolve to move in its place."""
        try:
            return call()
        except (Exception, SystemExit) as error:
            raise self.fault(turn, f"stopped, as {who} raised {type(error).__name__}: {error}") from error


def _parsed(parse: Parser, reply: str) -> Cell | None:
    return None if (found := parse(reply)) is None else Cell(*map(index, found))


def _may_start(cell: Any, rules: Rules | None) -> bool:
    """Where an opening is promised, the mines may not fit beside it."""
    return rules is None or rules._room(cell) >= rules.mines
