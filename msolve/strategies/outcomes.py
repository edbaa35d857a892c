"""What is kept of a played game."""

import numpy as np

# An outcome's `loss` is an index into this; 0 is a win.
LOSSES = (
    None,
    "safe cell existed",
    "riskier than safest",
    "safest, better than even",
    "safest, even or worse",
    "unknown",  # the exact odds were past the budget
)

OUTCOME = np.dtype(
    [
        ("game", np.int64),
        ("won", np.bool_),
        ("loss", np.uint8),
        ("guesses", np.int32),  # clicks without proof of safety; a protected first click is not one
        ("opened", np.int32),  # safe cells revealed
        ("fallbacks", np.int32),  # guesses made by the cheaper rule because a budget ran out
    ],
    align=True,
)
