"""An Analysis as pandas tables."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

if TYPE_CHECKING:
    from msolve.inference.analysis import Analysis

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
