"""An Analysis as pandas tables."""

import warnings

import numpy as np
import pandas as pd

from msolve.errors import BudgetExceeded
from msolve.inference.analysis import Analysis
from msolve.wording import listing

STATES = ["revealed", "safe", "mine", "uncertain"]


def cell_table(analysis: Analysis) -> pd.DataFrame:
    position = analysis.position
    rows, cols = np.indices(position.shape)
    flagged = np.zeros(position.shape, bool)
    for cell in position.flags:
        flagged[cell] = True
    states = np.select([~position.hidden, analysis.safe_mask, analysis.mine_mask], [0, 1, 2], 3)
    return pd.DataFrame(
        {
            "row": rows.ravel(),
            "col": cols.ravel(),
            "clue": pd.arrays.IntegerArray(position.clues.flatten(), position.hidden.flatten()),
            "flagged": flagged.ravel(),
            "state": pd.Categorical.from_codes(states.ravel(), STATES),
            "probability": analysis.probabilities.ravel(),
        }
    )


def candidate_table(analysis: Analysis) -> pd.DataFrame:
    """Best first: by win chance where that is known, then by safety and next-move safety, then in cell order."""
    openable = analysis.position.hidden & ~analysis.mine_mask
    rows, cols = np.nonzero(openable)
    columns = {"row": rows, "col": cols, "safety": 1 - analysis.probabilities[openable]}
    missing: list[str] = []
    for names in (("progress", "next_safety", "dead"), ("fifty_fifty",)):  # the first three come from one search
        try:
            columns |= {name: getattr(analysis, name)[openable] for name in names}
        except BudgetExceeded:
            columns |= dict.fromkeys(names, np.full(len(rows), np.nan))
            missing += names
    if missing:
        past = f"looking ahead needs more than the budget of {analysis.budget:,} steps"
        warnings.warn(f"{past}, so the table has NaN for {listing(missing)}", stacklevel=3)
    win_chances = analysis.win_chances
    table = pd.DataFrame(columns | {"win_chance": np.nan if win_chances is None else win_chances[openable]})
    ranks = ["win_chance", "safety", "next_safety"]
    return table.sort_values(ranks, ascending=False, key=lambda column: column.round(9), ignore_index=True)
