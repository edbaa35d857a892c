"""What kind of difference two moves make, and in which phase of the game."""

from msolve.board import Cell, Position, rounded
from msolve.inference.analysis import Analysis
from msolve.strategies.builtin.parameters import BEST

PHASES = ("opening", "middle game", "endgame")
_OPENING_UNTIL, _ENDGAME_FROM = 0.1, 0.8  # shares of the safe cells that are open

# What to change, by kind. A move is of the first kind that fits.
REMEDIES = {
    "first click": "start where {reference} does",
    "certain mine": "never open a cell that is certainly a mine (Analysis.mine_mask)",
    "missed safe cell": "open every cell that is certainly safe before guessing",
    "50/50 put off": "take an unavoidable 50/50 at once, as its clue comes free (Analysis.fifty_fifty)",
    "dead cell": "pass over cells that can show only one clue (Analysis.dead)",
    "solvable endgame": "solve the positions that have few layouts (Analysis.endgame)",
    "too risky": "give safety more weight",
    "too timid": "take a little more risk for a cell that tells more (Analysis.progress, next_safety)",
    "tie broken badly": "among equally safe cells, prefer one that tells more (Analysis.progress, next_safety)",
}


def phase_of(position: Position) -> str:
    share = (~position.hidden).sum() / (position.clues.size - position.mines)
    return PHASES[int(share >= _OPENING_UNTIL) + int(share >= _ENDGAME_FROM)]


def kind_of(analysis: Analysis, cell: Cell, other: Cell) -> str:
    """Of opening `cell` where the reference opens `other`."""
    if analysis.position.hidden.all():
        return "first click"
    if analysis.mine_mask[cell]:
        return "certain mine"
    if analysis.safe_mask[other] and not analysis.safe_mask[cell]:
        return "missed safe cell"
    risk, other_risk = rounded(analysis.probabilities[cell]), rounded(analysis.probabilities[other])
    if other_risk == rounded(0.5) and _is_fifty_fifty(analysis, other) and not _is_fifty_fifty(analysis, cell):
        return "50/50 put off"
    if analysis.dead[cell] and not analysis.dead[other]:
        return "dead cell"
    if analysis._solver().layouts < BEST["endgame_layouts"] + 0.5:
        return "solvable endgame"
    return "too risky" if risk > other_risk else "too timid" if risk < other_risk else "tie broken badly"


def _is_fifty_fifty(analysis: Analysis, cell: Cell) -> bool:
    return bool(rounded(analysis.fifty_fifty[cell]) == rounded(1.0))
