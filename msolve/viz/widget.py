"""The interactive board. Python decides what is shown; widget.js only paints it and reports the mouse."""

import decimal
from functools import cache
from pathlib import Path
from typing import Any

from msolve.board import Cell, Minefield, Position, Rules, as_cell, whole_number
from msolve.errors import BudgetExceeded, InconsistentPosition, MsolveError
from msolve.game import Replay
from msolve.inference.analysis import Analysis, analyze
from msolve.strategies.base import StrategyLike
from msolve.strategies.registry import strategy
from msolve.viz import boards, glyphs, modes, scenes
from msolve.viz.scenes import Scene

try:
    import anywidget
    import traitlets
except ModuleNotFoundError as error:
    raise ModuleNotFoundError('the interactive board needs the extra: pip install ".[notebook]"') from error

_LONGEST_FRACTION = 10**40
_SVG_COMMANDS = {1: "M", 2: "L", 3: "Q", 4: "C"}  # by matplotlib's path code; filling closes an outline anyway


class Board(anywidget.AnyWidget):
    """A board to click on, whose probabilities follow every change.

    Args:
        source: Rules or a Minefield to play, a Position to edit, or a Replay to step through.
        seed, game: Which minefield the Rules deal.
        advised: The strategy whose move is marked, or None.
        budget: The steps of work for each analysis.
    """

    _esm = Path(__file__).with_name("widget.js")
    _css = Path(__file__).with_name("widget.css")
    _view = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        source: Rules | Minefield | Position | Replay,
        *,
        seed: int = 0,
        game: int = 0,
        advised: StrategyLike | None = "safest",
        budget: int = scenes.QUICK_BUDGET,
    ) -> None:
        super().__init__()
        self._mode = _mode_for(source, seed, game)
        if advised is not None:
            strategy(advised)  # a wrong name fails here, not at the first click
        self._advised, self._budget = advised, whole_number(budget, "budget", 1)
        self._show([self._mode.first])
        self.on_msg(self._receive)

    @property
    def position(self) -> Position:
        """The position on the board now."""
        return self._history[-1].position

    @property
    def analysis(self) -> Analysis:
        """The analysis of `position`."""
        return self._analysis or analyze(self.position, budget=self._budget)

    def __repr__(self) -> str:
        return f"<Board of {self.position!r}>"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """With a still picture, for viewers that run no kernel."""
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        return {**data, "image/png": boards.png(self._scene)}, metadata

    def _receive(self, _: Any, message: dict[str, Any], __: Any) -> None:
        try:
            cell = as_cell(message["cell"], self.position.shape) if "cell" in message else None
            if message["action"] == "point" and cell is not None:
                self.send({"cell": cell, **self._about(cell)})
            else:
                self._act(message["action"], cell, message.get("value"))
        except MsolveError as error:
            self._view = {**self._view, "title": str(error), "problem": True}

    def _act(self, action: str, cell: Cell | None, value: Any) -> None:
        if action == "undo":
            return self._show(self._history[:-1] or self._history)
        if action == "advised":
            cell = next(iter(self._scene.marks.get("advised", ())), None)
        now = self._history[-1]
        state = self._mode.first if action == "restart" else self._mode.after(now, action, cell, value)
        if state != now:
            self._show([*self._history, state] if "undo" in self._mode.controls else [state])

    def _show(self, history: list[modes.State]) -> None:
        state = history[-1]
        analysis, scene, problem = None, state.fixed, ""
        if scene is None:
            try:
                analysis = analyze(state.position, budget=self._budget)
                scene = self._mode.scene(state, analysis, self._advised)
            except (InconsistentPosition, BudgetExceeded) as error:  # an edit may pass through these
                title = "Too hard to count" if isinstance(error, BudgetExceeded) else "Impossible position"
                scene, problem = Scene(scenes.of_board(state.position).faces, title), str(error)
        self._history, self._analysis, self._scene, self._problem = history, analysis, scene, problem
        self._view = {
            "shape": state.position.shape,
            "title": scene.title,
            "problem": bool(problem),
            "hint": problem or scene.warning or self._mode.hint,
            "grid": glyphs.GRID,
            "layers": _layers(scene),
            "controls": self._mode.controls,
            "disabled": ["undo", "restart"] * (len(history) == 1) + ["advised"] * ("advised" not in scene.marks),
            "mines": state.position.mines,
            "step": len(state.clicks),
            "steps": getattr(self._mode, "steps", 0),
        }

    def _about(self, cell: Cell) -> dict[str, Any]:
        """What to say and to mark while the pointer rests on a cell."""
        analysis = self._analysis
        if self._problem:
            return {"text": self._problem, "layers": []}
        if not self.position.hidden[cell]:
            return {"text": f"{tuple(cell)} shows {self.position.clues[cell]}.", "layers": []}
        if analysis is None:
            return {"text": str(tuple(cell)), "layers": []}
        if not (analysis.safe_mask[cell] or analysis.mine_mask[cell]):
            return {"text": f"{tuple(cell)} is a mine with chance {_exact_text(analysis, cell)}.", "layers": []}
        try:
            explanation = analysis.explain(cell)
        except BudgetExceeded:
            verdict = "safe" if analysis.safe_mask[cell] else "a mine"
            return {"text": f"{tuple(cell)} is {verdict}; finding out why needs a larger budget.", "layers": []}
        rings = Scene(self._scene.faces[:0], "", {"clue": explanation.clues, "asked": [cell]})
        return {"text": str(explanation), "layers": _layers(rings)}


def _mode_for(source: Any, seed: int, game: int) -> modes.Mode:
    if isinstance(source, Position):
        return modes.Editing(source)
    if isinstance(source, Rules | Minefield):
        return modes.Playing(source, seed, game)
    if isinstance(source, Replay):
        return modes.Stepping(source)
    raise MsolveError(f"a Board shows Rules, a Minefield, a Position or a Replay, not {type(source).__name__}")


def _exact_text(analysis: Analysis, cell: Cell) -> str:
    """Significant digits, cut rather than rounded, never reach 0 or 100."""
    chance = analysis.exact(cell)
    short = chance.denominator < _LONGEST_FRACTION
    with decimal.localcontext(prec=6 if short else 15, rounding=decimal.ROUND_DOWN) as context:
        context.clear_flags()
        percent = decimal.Decimal(100 * chance.numerator) / chance.denominator
        text = f"{percent:g}{'…' if context.flags[decimal.Inexact] else ''}%"
    return f"{chance} = {text}" if short else text


def _layers(scene: Scene) -> list[dict[str, Any]]:
    return [{"symbol": symbol, "strokes": _svg(symbol), "places": places.tolist()} for symbol, places in scene.layers()]


@cache
def _svg(symbol: str) -> list[tuple[str, str]]:
    """The strokes of a symbol as SVG path data, with their colours."""
    return [
        (
            "".join(
                _SVG_COMMANDS[int(code)] + " ".join(f"{value:.3f}" for value in points)
                for points, code in outline.iter_segments(simplify=False)
                if code in _SVG_COMMANDS
            ),
            colour,
        )
        for outline, colour in glyphs.strokes(symbol)
    ]
