"""What a picture of each value shows, whatever draws it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from msolve.board import Cell, Minefield, Position, Shape, as_cell, cells_of, count_around, whole_number
from msolve.errors import BudgetExceeded, MsolveError
from msolve.game import Click, Replay
from msolve.inference.analysis import Analysis, analyze
from msolve.inference.answers import Counted, Deduced
from msolve.inference.constraints import Constraints
from msolve.inference.explanation import Explanation
from msolve.inference.grids import GridConstraints, constraints_of
from msolve.inference.sat import odds_of
from msolve.strategies.next_move import advise
from msolve.strategies.record import Strategy
from msolve.viz.faces import CHANCES, CLUES, Faces, odds_faces, position_faces, risk_text
from msolve.wording import listing, percent, plural

QUICK_BUDGET = 1_000_000  # animations and clicks need many analyses, each promptly
TIMES = "\N{MULTIPLICATION SIGN}"

# The tiles of a key, each a face and perhaps a mark over it, and what the last symbol means.
_MEANINGS: dict[tuple[str, ...], str] = {
    ("safe",): "safe",
    ("mine",): "mine",
    ("blast",): "mine hit",
    ("hole",): "hole",
    ("hidden", "advised"): "advised",
    ("hidden", "clicked"): "clicked",
    ("hidden", "alternative"): "alternative",
    ("safe", "missed"): "missed safe cell",
    ("0", "guess"): "guess",
    ("hidden", "asked"): "proven cell",
    ("0", "clue"): "clue in the proof",
    ("hidden", "flagged"): "flagged",
    ("safe", "wrong flag"): "wrong flag",
    ("hidden", "clash"): "clash",
    ("hidden", "doubtful"): "doubtful",
}


class Window(NamedTuple):
    """A rectangle of cells."""

    rows: range
    cols: range

    @classmethod
    def around(cls, cells: Iterable[Cell], margin: int, shape: Shape) -> Window:
        """The cells and a margin. One that an edge of the board cuts short reaches further the other way."""
        side = 2 * margin + 1
        spans = [
            range(length)[max(min(min(places) - margin, length - side), 0) : max(max(places) + margin + 1, side)]
            for places, length in zip(zip(*cells, strict=True), shape, strict=True)
        ]
        return cls(*spans)

    @property
    def shape(self) -> Shape:
        return len(self.rows), len(self.cols)

    def holds(self, places: NDArray[np.intp]) -> NDArray[np.bool_]:
        """Which of these (x, y) lie inside."""
        return np.isin(places[:, 0], self.cols) & np.isin(places[:, 1], self.rows)


@dataclass(frozen=True, eq=False)
class Scene:
    """A face for every cell, marks over some of them in drawing order, a title, and perhaps a warning."""

    faces: Faces
    title: str
    marks: dict[str, Collection[Cell]] = field(default_factory=dict)
    interior: NDArray[np.bool_] | bool = False  # chances in faint ink, on cells that no clue touches
    warning: str = ""
    topology: str = "square"
    meanings: dict[str, str] = field(default_factory=dict)  # what the key says of a mark, if not the usual
    windows: tuple[Window, ...] = ()  # if any, a figure shows only these, side by side

    def layers(self) -> Iterator[tuple[str, NDArray[np.intp]]]:
        """Each face, then each mark, with the (x, y) of its cells."""
        symbols = np.where(self.interior, np.strings.add("interior ", self.faces), self.faces)
        for symbol in np.unique(symbols).tolist():
            yield symbol, np.argwhere(symbols == symbol)[:, ::-1]
        for mark, cells in self.marks.items():
            if cells:
                yield mark, np.array(sorted(cells))[:, ::-1]

    def panes(self) -> tuple[Window, ...]:
        """The windows, or else the whole board."""
        return self.windows or (Window(*map(range, self.faces.shape)),)

    def symbols(self) -> set[str]:
        """The faces and marks that are in sight."""
        return {
            symbol
            for symbol, places in self.layers()
            if not self.windows or any(window.holds(places).any() for window in self.windows)
        }

    def key(self) -> list[tuple[tuple[str, ...], str]]:
        """The tile and the meaning of each symbol that is shown and needs one."""
        shown = self.symbols()
        return [(tile, self.meanings.get(tile[-1], usual)) for tile, usual in _MEANINGS.items() if tile[-1] in shown]

    def marked(self, mark: str, cell: Cell, title: str) -> Scene:
        """With one more mark, and the title that explains it."""
        return replace(self, title=title, marks={**self.marks, mark: [cell]})


def _size(board: Position | Minefield) -> str:
    return f"{board.width}{TIMES}{board.height}, {plural(board.mines, 'mine')}"


def of_board(board: Any) -> Scene:
    """A Position as the player sees it, or a Minefield laid bare."""
    if isinstance(board, Minefield):
        return Scene(np.where(board.mask, "mine", board.clues.astype(str)), _size(board))
    return Scene(position_faces(board), _size(board))


def of_analysis(analysis: Analysis, advised: Any = "safest") -> Scene:
    """The heat map. `advised` is a cell, an Advice, a strategy to ask, or None."""
    position = analysis.position
    wrong = {cell for cell in position.flags if analysis.safe_mask[cell]}
    marks: dict[str, Collection[Cell]] = {"flagged": position.flags - wrong, "wrong flag": wrong}
    pale = ~analysis.safe_mask & (analysis.probabilities < 0.35)  # on a darker tile, faint ink could not be read
    faces = odds_faces(position, (analysis.probabilities, analysis.safe_mask, analysis.mine_mask))
    scene = Scene(faces, _size(position), marks, pale & (count_around(~position.hidden) == 0))
    scene = _with_flag_clash(scene, analysis)
    if (cell := _advised_cell(analysis, advised)) is None:
        return scene
    verdict = "safe" if analysis.safe_mask[cell] else f"{risk_text(analysis, cell)} risk"
    adviser = f" by {advised}" if isinstance(advised, str) else ""
    return scene.marked("advised", cell, f"{scene.title}. Advised{adviser}: {tuple(cell)}, {verdict}")


def _with_flag_clash(scene: Scene, analysis: Analysis) -> Scene:
    try:
        clash = analysis._flag_clash
    except BudgetExceeded:  # the odds are known, and worth showing
        return replace(scene, warning="The flags were not checked against each other; that needs a larger budget.")
    if clash is None:
        return scene
    return replace(scene, marks={"clash": [*clash.flags, *clash.clues], **scene.marks}, warning=str(clash))


def _advised_cell(analysis: Analysis, advised: Any) -> Cell | None:
    position = analysis.position
    if advised is None:
        return None
    if isinstance(advised, str | Strategy) or callable(advised):
        if (analysis.mine_mask == position.hidden).all():
            return None
        advised = advise(position, advised, analysis=analysis)
    cell = as_cell(getattr(advised, "cell", advised), position.shape)
    if not position.hidden[cell]:
        raise MsolveError(f"the advised cell {tuple(cell)} is already revealed")
    return cell


def _on_grid(problem: Constraints) -> GridConstraints:
    if not isinstance(problem, GridConstraints):
        raise MsolveError("these constraints lie on no grid, so they have no picture; see Constraints.parse")
    return problem


def _painted(faces: Faces, **cells: Iterable[Cell]) -> Faces:
    for face, painted in cells.items():
        for cell in painted:
            faces[cell] = face
    return faces


def of_constraints(problem: Constraints) -> Scene:
    """A puzzle as it is set."""
    position, topology, holes, has_total = _on_grid(problem).puzzle
    grid = {"square": "", "torus": " torus", "hex": " hexagons"}[topology]
    total = plural(position.mines, "mine") if has_total else "any number of mines"
    total = f"perhaps cut at the {listing(problem._cut)}" if problem._cut else total
    title = f"{position.width}{TIMES}{position.height}{grid}, {total}"
    return Scene(_painted(position_faces(position), hole=holes), title, topology=topology)


def of_answer(answer: Deduced) -> Scene:
    """The certain cells and, after a count, the chances of the others."""
    scene, (position, _, holes, _) = of_constraints(answer.problem), _on_grid(answer.problem).puzzle
    wrong = position.flags & answer.safe
    if isinstance(answer, Counted):
        faces, flagged = odds_faces(position, odds_of(answer._shares, position.shape)), position.flags
    else:
        faces, flagged = _painted(scene.faces, safe=answer.safe, mine=answer.mines), position.flags & answer.mines
        scene = replace(scene, title=f"{scene.title}: what the clues settle")
    return replace(scene, faces=_painted(faces, hole=holes), marks={"flagged": flagged - wrong, "wrong flag": wrong})


def of_uncounted(deduced: Deduced, advises: bool) -> Scene:
    """A position that is too hard to count, with the cells that its clues settle."""
    scene = replace(of_answer(deduced), title="Too hard to count")
    if not (advises and deduced.safe):
        return scene
    cell = min(deduced.safe)
    return scene.marked("advised", cell, f"{scene.title}. Advised: {tuple(cell)}, safe")


def of_explanation(explanation: Explanation) -> Scene:
    """The clues of the proof and the hidden cells that they touch stand out; the rest fades."""
    problem, cell = _on_grid(constraints_of(explanation.position)), explanation.cell
    position, topology, holes, _ = problem.puzzle
    faces = _painted(CLUES[position.clues], hole=holes, mine=explanation.assumed)  # flags play no part in a proof
    faces[cell] = "mine" if explanation.is_mine else "safe"
    involved = np.full(position.shape, explanation.needs_total)
    involved.put(problem._around(row * position.width + col for row, col in explanation.clues), True)
    faded = set(cells_of(~(involved & position.hidden))) - {cell, *explanation.clues, *holes}
    marks: dict[str, Collection[Cell]] = {"faded": faded, "clue": explanation.clues, "asked": [cell]}
    return Scene(faces, str(explanation), marks, topology=topology)


def of_ending(position: Position, minefield: Minefield, last: Cell | None, title: str) -> Scene:
    """A game that is over, with its mines laid bare, and each flag shown as right or wrong."""
    faces = np.where(minefield.mask, "mine", CLUES[position.clues])
    if last is not None and minefield.mask[last]:
        faces[last] = "blast"
    wrong = {flag for flag in position.flags if not minefield.mask[flag]}
    for flag in wrong:
        faces[flag] = "safe"
    return Scene(faces, title, {"flagged": position.flags - wrong, "wrong flag": wrong})


def of_replay(replay: Replay, step: int | None = None) -> Scene:
    """The end of the game, or the odds after `step` moves with the next click and any safe cell that it missed."""
    total = len(replay.moves)
    if step is not None and whole_number(step, "step", -total, total) != total:
        return of_move(replay, step % total, proves=True)
    scene = of_ending(replay.position(), replay.minefield, replay.moves[-1].cell if total else None, outcome(replay))
    return replace(scene, marks={**scene.marks, "guess": {move.cell for move in replay.moves if move.guess}})


def outcome(replay: Replay) -> str:
    effort = f"{plural(len(replay.moves), 'move')}, {plural(replay.guesses, 'guess')}"
    return f"{replay.result.capitalize()} after {effort}" + (
        f" ({replay.loss})" if replay.loss not in (None, replay.result) else ""
    )


def of_move(replay: Replay, step: int, analysis: Analysis | None = None, proves: bool = False) -> Scene:
    """The odds that a player faced, and the click that made the move at `step`."""
    position, click = replay._before(step)
    assert click
    return of_click(replay, position, click, analysis, proves)


def of_click(
    replay: Replay, position: Position, click: Click, analysis: Analysis | None = None, proves: bool = False
) -> Scene:
    """A click on its position. If it `proves`, a needless guess comes with the proof that it missed."""
    is_guess = replay.moves[click.steps[-1]].guess
    verdict = "guess" if is_guess else "open"
    if click.steps.start < replay._given:  # the rules make it safe, which the odds would not show
        return with_click(of_board(position), replay, click, verdict, None)
    try:
        analysis = analysis or analyze(position, budget=QUICK_BUDGET)
    except BudgetExceeded:
        scene = with_click(of_board(position), replay, click, verdict, None)
        return replace(scene, title=f"{scene.title}; the odds take too long to count")
    scene, verdict = of_analysis(analysis, None), click.verdict(analysis) if is_guess else verdict
    if proves and verdict == "needless guess":
        with suppress(BudgetExceeded):
            scene = with_missed(scene, analysis.explain(click.nearest(analysis.safe)))
    return with_click(scene, replay, click, verdict, analysis if is_guess else None)


def with_missed(scene: Scene, proof: Explanation) -> Scene:
    """With the safe cell that a needless guess missed, and its proof."""
    marks = {**scene.marks, "clue": proof.clues, "missed": [proof.cell]}
    return replace(scene, marks=marks, warning=f"Missed: {proof} {scene.warning}".rstrip())


def with_click(scene: Scene, replay: Replay, click: Click, verdict: str, odds: Analysis | None) -> Scene:
    """With a click marked, and a title that gives its risk by the `odds`. A mode with other odds shows no chances."""
    first, last, cell = click.steps.start + 1, click.steps.stop, click.clue or click.cells[0]
    moves = f"Moves {first} to {last}" if first < last else f"Move {last}"
    title = f"{moves} of {len(replay.moves)}: {verdict}{', a chord on' if click.clue else ''} {tuple(cell)}"
    if replay.notice:
        scene = replace(scene, faces=np.where(np.isin(scene.faces, CHANCES), "hidden", scene.faces), interior=False)
    elif odds and (risk := click.risk(odds)) > 0:
        title += f", {percent(risk, risk == 1 if click.clue else odds.mine_mask[cell])} risk"
    is_fatal = bool(replay.minefield.mask[replay.moves[click.steps[-1]].cell])
    return scene.marked("clicked", cell, title + ", fatal" * is_fatal)
