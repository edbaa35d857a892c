"""What the interactive board does with a click: play a game, edit a position, or step through a replay.

A mode holds no state. It turns one immutable state into the next, so undo is a list of states.
"""

from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from msolve.board import HIDDEN, Cell, Minefield, Position, Rules, neighbours, whole_number
from msolve.dealing import NoGuess, check_seed, deal
from msolve.errors import BudgetExceeded, MsolveError
from msolve.game import Game
from msolve.inference.analysis import Analysis
from msolve.reviews.review import Review
from msolve.viz import scenes
from msolve.viz.scenes import Scene

_DEALS = {False: "", True: ", which needs no guess", "repair": ", repaired to need no guess (not uniform)"}


class State(NamedTuple):
    position: Position
    clicks: tuple[Cell, ...] = ()
    fixed: Scene | None = None  # shown in place of the odds, before the deal and after the end
    game: int = 0  # the number of a dealt game
    minefield: Minefield | None = None  # once it is dealt
    mode: "Mode | None" = None  # of a screenshot, which takes over from the board's own
    doubts: frozenset[Cell | str] = frozenset()  # why the position may not be that of the screenshot


class Mode:
    """`first` is the state to begin with. The page offers the `controls`; `hint` and `keys` say how to use it."""

    kind: str  # by which the page tells what keys and clicks mean
    first: State
    controls: tuple[str, ...]
    hint: str
    keys: str
    advises = has_odds = True
    protected: NDArray[np.bool_] | bool = False  # the cells on which a first click is safe by the rules
    steps = 0  # the length of the slider
    pictures: tuple[str, ...] = ()  # the URLs of a screenshot

    def after(self, state: State, action: str, cell: Cell | None, value: Any) -> State:
        """The next state; the same one if the action means nothing here."""
        raise NotImplementedError

    def restarted(self, state: State) -> State:
        return self.first._replace(game=state.game)

    def disabled(self, state: State) -> list[str]:
        """The controls that would do nothing."""
        return ["restart"] * (state == self.restarted(state))

    def caption(self, state: State) -> str:
        """A line on where the board comes from."""
        return ""

    def count(self, state: State) -> str:
        """A figure to keep an eye on."""
        return ""

    def dealing(self, state: State, action: str) -> str:
        """What to say while the action deals a minefield, if it does."""
        return ""

    def annotated(self, state: State, scene: Scene, analysis: Analysis | None) -> Scene:
        """The scene of the position, with what the mode adds to it. Past the budget there is no analysis."""
        return scene


def _toggle_flag(state: State, cell: Cell) -> State:
    position = state.position
    if not position.hidden[cell]:
        return state
    return state._replace(position=Position(position.clues, position.mines, position.flags ^ {cell}))


def _chord(position: Position, clue: Cell) -> list[Cell]:
    """The other hidden cells around a clue that has all its flags."""
    around = [cell for cell in neighbours(clue, position.shape) if position.hidden[cell]]
    unflagged = [cell for cell in around if cell not in position.flags]
    return unflagged if len(around) - len(unflagged) == position.clues[clue] else []


class Playing(Mode):
    kind = "game"
    hint = "Click to open, right-click to flag, and click a clue to chord. Point at a cell to ask why."
    keys = "arrows move, Enter opens, f flags, u undoes"

    def __init__(self, board: Rules | Minefield, seed: int, game: int, no_guess: NoGuess) -> None:
        if no_guess not in tuple(_DEALS):
            raise MsolveError(f'no_guess must be False, True or "repair", not {no_guess!r}')
        self._board, self._seed, self._no_guess = board, check_seed(seed), no_guess
        self.controls = ("undo", "restart", *["new game"] * isinstance(board, Rules), "advised")
        position = Game(board).position
        promised = isinstance(board, Rules) and board.first_click != "any"
        self.protected = np.full(board.shape, promised)
        for cell in board._protected if isinstance(board, Minefield) else ():
            self.protected[cell] = True
        waiting = Scene(scenes.of_board(position).faces, "The first click is safe")
        self.first = State(position, fixed=waiting if promised else None, game=check_seed(game, "game"))

    def after(self, state: State, action: str, cell: Cell | None, value: Any) -> State:
        position = state.position
        if action == "new game" and action in self.controls:
            return self.first._replace(game=check_seed(state.game + 1, "game"))
        if cell is None or (state.clicks and state.fixed):
            return state
        if action == "flag" and not state.fixed:
            return _toggle_flag(state, cell)
        if action == "advised" and cell in position.flags:
            raise MsolveError(f"The advised cell {tuple(cell)} is flagged. Take the flag off to open it.")
        if action in ("click", "chord") and not position.hidden[cell]:
            return self._open(state, _chord(position, cell))
        if action in ("click", "advised") and cell not in position.flags:
            return self._open(state, [cell])
        return state

    def caption(self, state: State) -> str:
        if isinstance(self._board, Minefield):
            return ""
        return f"Game {state.game} of seed {self._seed}{_DEALS[self._no_guess]}"

    def count(self, state: State) -> str:
        position = state.position
        is_won = state.clicks and position.hidden.sum() == position.mines
        return f"Mines left: {0 if is_won else position.mines - len(position.flags):,}"

    def dealing(self, state: State, action: str) -> str:
        if state.minefield or isinstance(self._board, Minefield) or action not in ("click", "advised"):
            return ""
        return "Dealing a board that needs no guess…" if self._no_guess else "Dealing…"

    def _open(self, state: State, cells: list[Cell]) -> State:
        if not cells:
            return state
        field = state.minefield or self._dealt(cells[0], state.game)
        mines = [cell for cell in cells if field.mask[cell]]
        game, clicks = Game(field), (*state.clicks, *(mines[:1] or cells))
        for click in clicks:
            if not game.over:  # one cell of a chord may open the others, and win
                game.open(click)
        seen = game.position
        position = Position(seen.clues, seen.mines, [flag for flag in state.position.flags if seen.hidden[flag]])
        title = "Won" if game.won else f"Lost: {tuple(clicks[-1])} was a mine"
        ending = scenes.of_ending(position, field, clicks[-1], title) if game.over else None
        return State(position, clicks, ending, state.game, field)

    def _dealt(self, start: Cell, game: int) -> Minefield:
        if isinstance(self._board, Minefield):
            return self._board
        try:
            return deal(self._board, start, seed=self._seed, game=game, no_guess=self._no_guess)
        except BudgetExceeded:  # its own message speaks of the budget of `deal`, which is not the Board's
            remedy = "fewer mines" if self._no_guess == "repair" else 'no_guess="repair", whose boards are not uniform'
            raise BudgetExceeded(f"Found no board that needs no guess. Try another first click, or {remedy}.") from None


class Editing(Mode):
    kind = "position"
    controls: tuple[str, ...] = ("undo", "restart", "mines")
    hint = (
        "Click to raise a clue, shift-click to lower it, and right-click to flag. Point at a cell to ask why. "
        "Paste or drop a screenshot to read it."
    )
    keys = "0 to 8 or ? sets the framed cell, arrows move, f flags, u undoes"

    def __init__(self, position: Position) -> None:
        self.first = State(position)

    def after(self, state: State, action: str, cell: Cell | None, value: Any) -> State:
        position = state.position
        if action == "mines":
            return state._replace(position=Position(position.clues, whole_number(value, "mines"), position.flags))
        if cell is None or action not in ("flag", "click", "lower", "clue"):
            return state
        if action == "flag":
            return _toggle_flag(state, cell)
        clues = position.clues.copy()
        if action == "clue":
            clues[cell] = whole_number(value, "a clue", HIDDEN, 8)
        else:  # round the cycle hidden, 0, ..., 8
            clues[cell] = (clues[cell] - HIDDEN + (1 if action == "click" else -1)) % 10 + HIDDEN
        return state._replace(position=Position(clues, position.mines, position.flags - {cell}))


class Stepping(Mode):
    kind = "replay"
    hint = "Step through the game, and point at a cell to ask why."
    keys = "left and right step, up and down go by guess, Shift and an arrow points"
    advises = False

    def __init__(self, review: Review) -> None:
        replay = review.replay
        self._replay, self._review = replay, review
        self.steps, self.has_odds = len(replay.moves), not replay.notice
        self.protected = replay._given > replay.preset
        clicks = list(replay._clicks(Game(replay.minefield)))
        self._click_at = {step: click for click in clicks for step in click.steps}
        verdicts = {click.steps.start: self._review.verdicts[click.steps[-1]] for click in clicks}
        guesses = [step for step, verdict in verdicts.items() if verdict not in ("first click", "proven")]
        needless = [step for step, verdict in verdicts.items() if verdict == "needless guess"]
        self._stops = {"guess": guesses} | ({"needless guess": needless} if needless else {})
        jumps = [f"{way} {kind}" for kind in self._stops for way in ("earlier", "later")]
        self.controls = ("back", "step", "forward", *jumps)
        self.first = self._at(0)

    def after(self, state: State, action: str, cell: Cell | None, value: Any) -> State:
        step = value if action == "step" else self._targets(state).get(action, len(state.clicks))
        return state if step == len(state.clicks) else self._at(whole_number(step, "step", 0, self.steps))

    def disabled(self, state: State) -> list[str]:
        return [name for name, step in self._targets(state).items() if step == len(state.clicks)]

    def caption(self, state: State) -> str:
        return self._replay.notice or ""

    def annotated(self, state: State, scene: Scene, analysis: Analysis | None) -> Scene:
        click = self._click_at[len(state.clicks)]
        step, verdict = click.steps[-1], self._review.verdicts[click.steps[-1]]
        if verdict == "needless guess":
            with suppress(BudgetExceeded):
                scene = scenes.with_missed(scene, self._review.explain(step))
        return scenes.with_click(scene, self._replay, click, verdict or "not graded", analysis)

    def _targets(self, state: State) -> dict[str, int]:
        """The step that each button leads to. One that has nowhere to go stays."""
        now = len(state.clicks)
        targets = {
            "back": self._click_at[now - 1].steps.start if now else 0,
            "forward": self._click_at[now].steps.stop if now < self.steps else now,
        }
        for kind, stops in self._stops.items():
            targets[f"earlier {kind}"] = max((step for step in stops if step < now), default=now)
            targets[f"later {kind}"] = min((step for step in stops if step > now), default=now)
        return targets

    def _at(self, step: int) -> State:
        replay = self._replay
        state = State(replay.position(step), tuple(move.cell for move in replay.moves[:step]))
        if step == self.steps:
            return state._replace(fixed=scenes.of_replay(replay))
        if step < replay._given:  # the rules make the click safe, which the odds would not show
            return state._replace(fixed=self.annotated(state, scenes.of_board(state.position), None))
        return state
