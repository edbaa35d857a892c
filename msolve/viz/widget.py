"""The interactive board. Python decides what is shown; the scripts in page/ paint it and report what is done."""

import decimal
import re
from dataclasses import replace
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np
from numpy.typing import ArrayLike

from msolve import kernels
from msolve.board import Cell, CellLike, Minefield, Position, Rules, as_cell, whole_number
from msolve.dealing import NoGuess
from msolve.errors import BudgetExceeded, InconsistentPosition, MsolveError
from msolve.formats.text.lines import MAX_BYTES
from msolve.game import Replay
from msolve.inference.analysis import Analysis, analyze
from msolve.inference.answers import Deduced, deduce_some
from msolve.inference.explanation import Explanation
from msolve.inference.sat import odds_of
from msolve.inference.weighting import Share
from msolve.reviews.review import Review, review
from msolve.strategies.record import StrategyLike
from msolve.strategies.registry import strategy
from msolve.viz import boards, glyphs, modes, scenes, still, svg
from msolve.viz.faces import position_faces
from msolve.viz.scenes import Scene
from msolve.viz.screenshot import Checking

try:
    import anywidget
    import traitlets
    from IPython.display import display
except ModuleNotFoundError as error:
    raise ModuleNotFoundError('the interactive board needs the extra: pip install ".[notebook]"') from error

_LONGEST_FRACTION = 10**40
_PAGE = Path(__file__).with_name("page")


def _script() -> str:
    """anywidget takes one module, so the page's are joined, without their imports of each other."""
    joined = "\n".join(path.read_text(encoding="utf-8") for path in sorted(_PAGE.glob("*.js")))
    return re.sub(r"(?m)^import .*", "", joined)


class _BeforeFirstClick(Analysis):
    """A blank board on which the `protected` cells are safe, and the others share the mines."""

    def __init__(self, position: Position, protected: ArrayLike, budget: int) -> None:
        safe = np.broadcast_to(protected, position.shape)
        others = np.flatnonzero(~safe).tolist()
        shares: list[Share] = [(np.flatnonzero(safe).tolist(), 0, 1), (others, position.mines, len(others) or 1)]
        super().__init__(position, "sat", odds_of(shares, position.shape), budget=budget)
        self._shares, self._flag_clash = {cell: share for share in shares for cell in share[0]}, None

    def explain(self, cell: CellLike) -> Explanation:
        raise MsolveError("before the first click no clue explains a cell; the rules make that click safe")

    def _solver(self) -> "kernels.Solver":
        if self.safe_mask.all() and self.position.mines:
            raise MsolveError("the mines are dealt at the first click, so look ahead after it, or use msolve.analyze")
        return super()._solver()


class Board(anywidget.AnyWidget):
    """A board to click on, whose probabilities follow every change.

    It needs the extra `notebook` and a running kernel, and loads nothing from the network. Point at a cell for its
    exact chance or its proof. "Copy text" and "Copy link" give the position in forms that `Position.parse` reads.

    - In a game, a click opens a cell, or chords on a clue that has all its flags. A right-click sets a flag.
    - In a position, a click raises a clue, a shift-click lowers it, and a right-click sets a flag. The click that
      fetches the keyboard changes no clue. An edit that no layout fits stays, with red rings on the clues that clash.
    - In a replay, a slider and buttons step by move, by guess or by needless guess, and each move has its verdict.

    Keys go where you last clicked or tabbed, as a line above the cells says. They act on the framed cell, which follows
    the mouse and the arrows.

    | Key | Effect |
    |---|---|
    | arrows | They move the frame. In a replay they do so with Shift. |
    | arrows, in a replay | Left and right step by move, and up and down by guess. |
    | Enter or Space, and `f` | They click, and flag. |
    | `0` to `8`, and `?` or Backspace | They set a clue of a position, and hide it. |
    | `u` or Ctrl+Z | It undoes. |
    | Enter, in the Mines box | It goes back to the cells. The total counts as it is typed. |
    | Ctrl+V | It reads a screenshot from the clipboard. |
    | Ctrl+S | It saves the notebook, once the board shows all that was typed. |
    | Escape | It gives the keyboard back to the notebook. |
    | Shift+Enter, Ctrl+Enter, Alt+Enter | They do nothing until Escape, as running the cell would replace the board. |

    A screenshot of up to 16 MB that is pasted or dropped becomes a position to edit, and Undo brings back the earlier
    board. "Show picture" lays it over the cells. While the reading is in doubt there are no odds, and `position` and
    `analysis` raise an error that names the doubts. Correct or confirm the cells with a purple ring, type the total if
    no counter was read, and confirm that a board without a frame is whole. A picture that cuts the board off has no
    odds, but `deduce(Constraints.read(path))` gives its certain cells.

    If the kernel is silent for a second, the board turns grey and ignores moves until it answers. The Copy buttons
    still work. A saved notebook keeps a picture of the board as it was left, with its text and link, but no screenshot.
    Outside JupyterLab that picture may stop following the board when the page is reloaded, and a board inside another
    widget has none.

    Args:
        source: Rules or a Minefield to play, a Position to edit, or a Replay or a Review to step through.
        seed, game: Which minefield the Rules deal.
        no_guess: As in `deal`: True or "repair" makes the Rules deal games that need no guess.
        advised: The strategy whose move is marked, or None.
        budget: The steps of work for each analysis. Past it, the board shows only the cells that the clues settle.
    """

    _esm = _script()
    _css = _PAGE / "widget.css"
    _view = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        source: Rules | Minefield | Position | Replay | Review,
        *,
        seed: int = 0,
        game: int = 0,
        no_guess: NoGuess = False,
        advised: StrategyLike | None = "safest",
        budget: int = scenes.QUICK_BUDGET,
    ) -> None:
        self._budget = whole_number(budget, "budget", 1)
        self._own_mode = _mode_for(source, seed, game, no_guess, self._budget)
        if advised is not None:
            strategy(advised)  # a wrong name fails here, not at the first click
        self._advised = advised
        self._still_name, self._has_still, self._changes = f"msolve-still-{uuid4().hex}", False, 0
        self._last_action, self._upload = "", bytearray()
        self._show([self._own_mode.first])
        super().__init__()  # last, so that the page never hears of a board without a view
        self.on_msg(self._receive)

    @property
    def position(self) -> Position:
        """The position on the board now."""
        if self._certain_position is None:
            raise MsolveError(self._scene.warning)
        return self._certain_position

    @property
    def analysis(self) -> Analysis:
        """The analysis of `position`. A cell on which the rules protect the first click is safe in it."""
        state = self._history[-1]._replace(position=self.position)  # which refuses a screenshot that is in doubt
        return self._analysis or self._analyze(state)

    @property
    def _certain_position(self) -> Position | None:
        return None if self._history[-1].doubts else self._history[-1].position

    @property
    def _mode(self) -> modes.Mode:
        return self._mode_of(self._history[-1])

    def _mode_of(self, state: modes.State) -> modes.Mode:
        return state.mode or self._own_mode

    def _analyze(self, state: modes.State) -> Analysis:
        if not state.clicks and np.any(protected := self._mode_of(state).protected):
            return _BeforeFirstClick(state.position, protected, self._budget)
        return analyze(state.position, budget=self._budget)

    def __repr__(self) -> str:
        return "<Board of a screenshot>" if self._certain_position is None else f"<Board of {self.position!r}>"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """With a still picture, for viewers that run no kernel."""
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        return {**data, "image/png": boards.png(self._scene)}, metadata

    def _ipython_display_(self) -> None:
        """The widget, and after it the still that a saved notebook keeps."""
        if self.comm is None:  # closed
            return print(self)
        data, metadata = self._repr_mimebundle_()
        picture = {"image/png": data.pop("image/png")}  # for exports without HTML, until the board changes
        display(data | {"text/plain": "<Board>"}, metadata=metadata, raw=True)
        display(self._still(still.LEFT_OR_RELOADED) | picture, raw=True, display_id=self._still_name)
        self._has_still = True

    def _still(self, caption: str) -> dict[str, str]:
        state, classes = self._history[-1], f"{self._still_name} {self._still_name}-{self._changes}"
        heading = ". ".join(filter(None, [self._mode.caption(state), self._mode.count(state)]))
        return still.output(self._scene, self._certain_position, heading, classes, caption)

    def _receive(self, _: Any, message: dict[str, Any], buffers: list[memoryview]) -> None:
        """The page takes silence for a busy kernel, so it hears when the work begins, and always when it ends."""
        reply, action = {"id": message.get("id")}, message["action"]
        if action == "piece":
            self._upload[message["start"] :] = buffers[0]
            return
        try:
            cell = None if message.get("cell") is None else as_cell(message["cell"], self._scene.faces.shape)
            if action != "ping":
                work = "Reading the picture…" if action == "read" else self._mode.dealing(self._history[-1], action)
                self.send({"working": work or "Counting…", "blocks": bool(work)})
            if action == "point" and cell is not None:
                reply |= self._about(cell)
            elif action != "ping":
                with self.hold_sync():  # the still goes first, so that it is never behind the board
                    self._act(action, cell, message.get("value"))
                    if self._has_still and not message.get("saves"):
                        display(self._still(still.LEFT_OR_RELOADED), raw=True, display_id=self._still_name, update=True)
        except MsolveError as error:
            reply["error"] = str(error)
        finally:
            self.send(reply)

    def _act(self, action: str, cell: Cell | None, value: Any) -> None:
        history, now = self._history, self._history[-1]
        if action == "advised":
            cell = next(iter(self._scene.marks.get("advised", ())), None)
        if action == "undo":
            history = history[:-1] or history
        elif action == "read":
            data, self._upload = bytes(self._upload), bytearray()
            history = [*history, Checking(data).first]
        else:
            state = self._mode.restarted(now) if action == "restart" else self._mode.after(now, action, cell, value)
            if state == now:
                return
            if action == self._last_action == "mines":  # the digits of a total come one by one, and are undone as one
                history = history[:-1]
            history = [*history, state] if "undo" in self._mode.controls else [state]
        self._show(history)
        self._last_action = action

    def _show(self, history: list[modes.State]) -> None:
        state, mode = history[-1], self._mode_of(history[-1])
        advised = self._advised if mode.advises else None
        analysis, deduced, scene, problem = None, None, state.fixed, ""
        if scene is None:
            try:
                try:
                    analysis = self._analyze(state)
                    scene = scenes.of_analysis(analysis, advised)
                except BudgetExceeded as error:
                    deduced, problem = deduce_some(state.position), str(error)
                    scene = replace(scenes.of_uncounted(deduced, advised is not None), warning=problem)
            except InconsistentPosition as error:  # an edit may pass through these
                faces, problem = position_faces(state.position), str(error)
                scene = Scene(faces, "Impossible position", {"clash": error.clues}, warning=problem)
            scene = mode.annotated(state, scene, analysis)
        self._history, self._analysis, self._deduced = history, analysis, deduced
        self._scene, self._has_problem = scene, bool(problem)
        self._changes += 1
        self._view = self._current_view()

    def _current_view(self) -> dict[str, Any]:
        """All that the page needs to paint the board and its controls."""
        mode, state, scene, copies = self._mode, self._history[-1], self._scene, still.copies(self._certain_position)
        available = {"undo": len(self._history) > 1, "advised": "advised" in scene.marks}
        available |= {form: form in copies for form in ("text", "link")}
        return {
            "mode": id(mode),
            "kind": mode.kind,
            "shape": state.position.shape,
            "side": svg.cell_side(state.position.shape),
            "rim": svg.RIM,
            "grid": glyphs.GRID,
            "layers": svg.layers(scene),
            "key": svg.key(scene),
            "caption": mode.caption(state),
            "count": mode.count(state),
            "title": scene.title,
            "problem": self._has_problem,
            "warning": scene.warning,
            "hint": mode.hint,
            "keys": mode.keys,
            "controls": (*mode.controls, "text", "link"),
            "disabled": mode.disabled(state) + [name for name in available if not available[name]],
            "mines": "" if "mines" in state.doubts else state.position.mines,
            "step": len(state.clicks),
            "steps": mode.steps,
            "copies": copies,
            "pictures": mode.pictures,
            "largest": MAX_BYTES,
            "still": {"name": self._still_name, "number": self._changes, "data": self._still(still.LEFT)},
        }

    def _about(self, cell: Cell) -> dict[str, Any]:
        """What to say and to mark while the pointer rests on a cell."""
        analysis, answer = self._analysis, self._analysis or self._deduced
        if answer and (cell in answer.safe or cell in answer.mines):
            return self._proof(answer, cell)
        if not (position := self._history[-1].position).hidden[cell]:
            return {"text": f"{tuple(cell)} shows {position.clues[cell]}."}
        if analysis is None or not self._mode.has_odds:
            return {"text": str(tuple(cell))}
        return {"text": f"{tuple(cell)} is a mine with chance {_exact_text(analysis, cell)}."}

    def _proof(self, answer: Analysis | Deduced, cell: Cell) -> dict[str, Any]:
        if isinstance(answer, _BeforeFirstClick):
            return {"text": f"{tuple(cell)} is {'safe' if cell in answer.safe else 'a mine'} by the rules of the deal."}
        try:
            explanation = answer.explain(cell)
        except BudgetExceeded:
            verdict = "safe" if cell in answer.safe else "a mine"
            return {"text": f"{tuple(cell)} is {verdict}; finding out why needs a larger budget."}
        rings = Scene(self._scene.faces[:0], "", {"clue": explanation.clues})
        return {"text": str(explanation), "layers": svg.layers(rings), "key": svg.key(rings)}


def _mode_for(source: Any, seed: int, game: int, no_guess: NoGuess, budget: int) -> modes.Mode:
    if no_guess and not isinstance(source, Rules):
        raise MsolveError(f"no_guess needs Rules to deal by, not {type(source).__name__}")
    if isinstance(source, Position):
        return modes.Editing(source)
    if isinstance(source, Rules | Minefield):
        return modes.Playing(source, seed, game, no_guess)
    if isinstance(source, Replay | Review):
        return modes.Stepping(source if isinstance(source, Review) else review(source, budget=budget))
    kinds = "Rules, a Minefield, a Position, a Replay or a Review"
    raise MsolveError(f"a Board shows {kinds}, not {type(source).__name__}")


def _exact_text(analysis: Analysis, cell: Cell) -> str:
    """Significant digits, cut rather than rounded, never reach 0 or 100."""
    chance = analysis.exact(cell)
    short = chance.denominator < _LONGEST_FRACTION
    with decimal.localcontext(prec=6 if short else 15, rounding=decimal.ROUND_DOWN) as context:
        context.clear_flags()
        percent = decimal.Decimal(100 * chance.numerator) / chance.denominator
        text = f"{percent:g}{'…' if context.flags[decimal.Inexact] else ''}%"
    return f"{chance} = {text}" if short else text
