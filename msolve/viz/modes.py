"""What the interactive board does with a click: play a game, edit a position, or step through a replay.

A mode holds no state. It turns one immutable state into the next, so undo is a list of states.
"""

from typing import Any, NamedTuple

from msolve.board import HIDDEN, Cell, Minefield, Position, Rules, whole_number
from msolve.game import Game, Replay
from msolve.inference.analysis import Analysis
from msolve.viz import scenes
from msolve.viz.scenes import Scene


class State(NamedTuple):
    position: Position
    clicks: tuple[Cell, ...] = ()
    fixed: Scene | None = None  # shown in place of the odds, before the deal and after the end


class Mode:
    """`first` is the state to begin with. The page offers the `controls`, and `hint` says what the mouse does."""

    first: State
    controls: tuple[str, ...]
    hint: str

    def after(self, state: State, action: str, cell: Cell | None, value: Any) -> State:
        """The next state; the same one if the action means nothing here."""
        raise NotImplementedError

    def scene(self, state: State, analysis: Analysis, advised: Any) -> Scene:
        return scenes.of_analysis(analysis, advised)


def _toggle_flag(state: State, cell: Cell) -> State:
    position = state.position
    if not position.hidden[cell]:
        return state
    return state._replace(position=Position(position.clues, position.mines, position.flags ^ {cell}))


class Playing(Mode):
    controls = ("undo", "restart", "advised")
    hint = "Click to open, right-click to flag, point at a cell to ask why."

    def __init__(self, board: Rules | Minefield, seed: int, game: int) -> None:
        self._new_game = lambda: Game(board, seed=seed, game=game)
        position = self._new_game().position
        promised = isinstance(board, Rules) and board.first_click != "any"
        waiting = Scene(scenes.of_board(position).faces, "The first click is safe")
        self.first = State(position, fixed=waiting if promised else None)

    def after(self, state: State, action: str, cell: Cell | None, value: Any) -> State:
        if cell is None or (state.clicks and state.fixed):
            return state
        if action == "flag" and not state.fixed:
            return _toggle_flag(state, cell)
        if action == "advised" or (action == "click" and cell not in state.position.flags):
            return self._open(state, cell) if state.position.hidden[cell] else state
        return state

    def _open(self, state: State, cell: Cell) -> State:
        game, clicks = self._new_game(), (*state.clicks, cell)
        for click in clicks:
            game.open(click)
        seen = game.position
        position = Position(seen.clues, seen.mines, [flag for flag in state.position.flags if seen.hidden[flag]])
        if not game.over:
            return State(position, clicks)
        title = "Won" if game.won else f"Lost: {tuple(cell)} was a mine"
        return State(position, clicks, scenes.of_ending(position, game.minefield, cell, title))


class Editing(Mode):
    controls = ("undo", "restart", "mines")
    hint = "Click to raise a clue, shift-click to lower it, or type 0 to 8 or ?. Right-click to flag."

    def __init__(self, position: Position) -> None:
        self.first = State(position)

    def after(self, state: State, action: str, cell: Cell | None, value: Any) -> State:
        position = state.position
        if action == "mines":
            return State(Position(position.clues, whole_number(value, "mines"), position.flags))
        if cell is None or action not in ("flag", "click", "lower", "clue"):
            return state
        if action == "flag":
            return _toggle_flag(state, cell)
        clues = position.clues.copy()
        if action == "clue":
            clues[cell] = whole_number(value, "a clue", HIDDEN, 8)
        else:  # round the cycle hidden, 0, ..., 8
            clues[cell] = (clues[cell] - HIDDEN + (1 if action == "click" else -1)) % 10 + HIDDEN
        return State(Position(clues, position.mines, position.flags - {cell}))


class Stepping(Mode):
    controls = ("earlier guess", "back", "step", "forward", "later guess")
    hint = "Step through the game, and point at a cell to ask why."

    def __init__(self, replay: Replay) -> None:
        self._replay = replay
        self.steps = len(replay.moves)
        self.first = self._at(0)

    def after(self, state: State, action: str, cell: Cell | None, value: Any) -> State:
        now = len(state.clicks)
        guesses = [step for step, move in enumerate(self._replay.moves) if move.guess]
        targets = {
            "step": value,
            "back": max(now - 1, 0),
            "forward": min(now + 1, self.steps),
            "earlier guess": max((step for step in guesses if step < now), default=0),
            "later guess": min((step for step in guesses if step > now), default=self.steps),
        }
        return self._at(whole_number(targets[action], "step", 0, self.steps)) if action in targets else state

    def _at(self, step: int) -> State:
        replay = self._replay
        clicks = tuple(move.cell for move in replay.moves[:step])
        return State(replay.position(step), clicks, scenes.of_replay(replay) if step == self.steps else None)

    def scene(self, state: State, analysis: Analysis, advised: Any) -> Scene:
        step = len(state.clicks)
        return scenes.of_move(state.position, self._replay.moves[step], step, self.steps, analysis)
