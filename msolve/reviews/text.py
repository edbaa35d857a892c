"""A review in sentences and tables, and many reviews in one table."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from math import isnan
from typing import TYPE_CHECKING, Any

from msolve.board import Cell
from msolve.lab.reports import Report, Table
from msolve.wording import listing, percent, plural

if TYPE_CHECKING:
    import pandas as pd

Figures = Mapping[str, Any]  # a review's summary, or a row of its frame
Chords = Sequence[tuple[Cell, range]]
_UNKNOWN = "-"


def headline(summary: Figures) -> str:
    time = "" if isnan(summary["seconds"]) else f" and {summary['seconds']:,.2f} s"
    return f"{summary['result'].capitalize()} on {_board(summary)} after {plural(summary['moves'], 'move')}{time}"


def blocks(summary: Figures, moves: Sequence[Figures], chords: Chords) -> list[str | Table]:
    """What a Review prints."""
    risky = [move for move in moves if "guess" in (move["verdict"] or "")]
    remarks = _remarks(risky, has_win_chances=not summary["notice"])
    found = [headline(summary), _overview(summary), _guess_table(risky, chords) if risky else "", remarks]
    return [block for block in found if block]


def _overview(summary: Figures) -> str:
    solved = "" if summary["result"] == "won" else f", of which {summary['solved_three_bv']:,} solved"
    speed = "" if isnan(summary["speed"]) else f", at {summary['speed']:.2f} a second"
    lines = [
        f"3BV: {summary['three_bv']:,}{solved}{speed}",
        f"Guesses: {summary['forced_guesses']:,} forced, {summary['needless_guesses']:,} needless",
    ]
    if summary["ungraded"]:
        lines.append(f"Not graded, as the odds are past the budget: {plural(summary['ungraded'], 'move')}")
    if summary["survival"] < 1:
        lines.append(
            f"Luck: {summary['luck']:+.2f}; the chance to survive these risks was {_chance(summary['survival'])}"
        )
    return "\n".join([*lines, *filter(None, [summary["notice"]])])


def _guess_table(moves: Sequence[Figures], chords: Chords) -> Table:
    chord_names = {steps.stop: f"chord on {tuple(clue)}" for clue, steps in chords}
    columns = {
        "move": [str(move["move"]) for move in moves],
        "seconds": [_number(move["seconds"], ".2f") for move in moves],
        "cell": [chord_names.get(move["move"], f"({move['row']}, {move['col']})") for move in moves],
        "verdict": [move["verdict"] for move in moves],
        "risk": [_chance(move["risk"]) for move in moves],
        "it was": ["a mine" if move["mine"] else "safe" for move in moves],
        "alternative": list(map(_alternative, moves)),
        "given away": list(map(_given_away, moves)),
    }
    shown = {name: texts for name, texts in columns.items() if set(texts) != {_UNKNOWN}}
    return Table(list(shown), list(zip(*shown.values(), strict=True)))


def _alternative(move: Figures) -> str:
    if (risk := move["alternative_risk"]) is None:
        return _UNKNOWN
    odds = "safe" if move["verdict"] == "needless guess" else percent(risk)
    return f"({move['alternative_row']}, {move['alternative_col']}) {odds}"


def _given_away(move: Figures) -> str:
    if move["method"] == "playouts":
        return "{:.1f} ({:.1f} to {:.1f})".format(*(100 * move[name] for name in ("given_away", "low", "high")))
    if move["method"] == "exact":
        return f"{percent(move['given_away'], certain=move['given_away'] in (0, 1)).removesuffix('%')} (exact)"
    return _UNKNOWN


def _remarks(moves: Sequence[Figures], has_win_chances: bool) -> str:
    proofs: dict[str, list[int]] = {}  # one safe cell is often missed again and again
    for move in moves:
        if move["proof"]:
            proofs.setdefault(move["proof"], []).append(move["move"])
    lines = [
        f"Move{'s' * (len(numbers) > 1)} {listing(list(map(str, numbers)))}: {proof}"
        for proof, numbers in proofs.items()
    ]
    if methods := {move["method"] for move in moves} - {None}:
        interval = ", with its 95% interval" * ("playouts" in methods)
        lines.append(f"The win chance given away is in percentage points{interval}.")
    is_open = any(not (move["method"] or move["chord"]) for move in moves)
    if has_win_chances and is_open and "playouts" not in methods:
        lines.append("Before the endgame, it takes playouts to tell the win chance given away.")
    return "\n".join(lines)


class Summaries(Report):
    """The summaries of several games, each with the name of its file."""

    def __init__(self, summaries: Sequence[Figures]) -> None:
        self._summaries = summaries

    @cached_property
    def frame(self) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(self._summaries)

    def _blocks(self) -> list[str | Table]:
        games = self._summaries
        header = "file", "board", "result", "seconds", "3BV", "3BV/s", "forced", "needless", "survival", "luck"
        notes = [f"{game['file']}: {game['notice']}" for game in games if game["notice"]]
        notes += [
            f"{game['file']}: {plural(game['ungraded'], 'move')} not graded." for game in games if game["ungraded"]
        ]
        title = f"{plural(len(games), 'game')}, {sum(game['result'] == 'won' for game in games):,} won"
        return [title, Table(header, list(map(_game_row, games))), *["\n".join(notes)] * bool(notes)]


def _game_row(game: Figures) -> list[str]:
    solved = "" if game["result"] == "won" else f"{game['solved_three_bv']}/"
    pace = _number(game["seconds"], ".2f"), f"{solved}{game['three_bv']}", _number(game["speed"], ".2f")
    guesses = str(game["forced_guesses"]), str(game["needless_guesses"])
    luck = _chance(game["survival"]), _number(game["luck"], "+.2f")
    return [game["file"], _board(game), game["result"], *pace, *guesses, *luck]


def _board(summary: Figures) -> str:
    return "{width}x{height}/{mines}".format_map(summary)


def _number(value: float | None, form: str) -> str:
    return _UNKNOWN if value is None or isnan(value) else format(value, form)


def _chance(value: float) -> str:
    return _UNKNOWN if isnan(value) else percent(value, certain=value in (0, 1))
