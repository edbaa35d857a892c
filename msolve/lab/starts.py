"""Where strategies start. That can be worth more than all later choices, so a comparison says when it differs."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from msolve.board import HIDDEN, Cell, Position
from msolve.errors import MsolveError
from msolve.inference.analysis import analyze
from msolve.lab.results import Results
from msolve.lab.setup import OUTSIDE
from msolve.strategies.next_move import advise
from msolve.strategies.record import lineage
from msolve.wording import listing

_SAMPLE = 8  # first clicks of each run


def note_on_starts(results: Mapping[str, Results]) -> str | None:
    """A sentence if the runs start in different cells."""
    known = {name: cells for name, run in results.items() if (cells := _first_clicks(run))}
    if len(set(map(frozenset, known.values()))) < 2:
        return None
    starts = [
        f"{name} at {tuple(min(cells))}" if len(cells) == 1 else f"{name} in varying cells"
        for name, cells in known.items()
    ]
    return f"The first clicks differ: {listing(starts)}. That is part of the result; `start` sets one for all."


def _first_clicks(run: Results) -> set[Cell]:
    """Some of them. None are known of a loaded run of a user's function, and none are made in a game under way."""
    rules, games = run.rules, run._games.numbers[:_SAMPLE].tolist()
    if run.start:
        return {run.start}
    if run.engine == OUTSIDE:
        clicks = (click for game in games for click in run._games.moves[game]["cell"][:1].tolist())
        return {Cell(*divmod(click, rules.width)) for click in clicks}
    if run.position and not run.position.hidden.all():
        return set()
    analysis, starter = analyze(Position(np.full(rules.shape, HIDDEN), rules.mines)), lineage(run.strategy)[-1]
    try:
        ask = partial(advise, analysis.position, starter, analysis=analysis, first_click=rules.first_click)
        return {ask(seed=game).cell for game in games}
    except MsolveError:
        return set()
