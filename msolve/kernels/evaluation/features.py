"""The numbers that sum up a guess and one of its clues for the network. All are scaled to about 0..1, or -1..1."""

import numpy as np

from ..compiler.jit import inline
from ..compiler.structs import record

# "Freed" squares are those now certainly safe, but for dead ones. "Exposed" ones lie in the interior or touch it.
# Network files hold these names, so they stay as they are: "flip" in them is the 50/50 of everywhere else.
FEATURES = (
    # the guess, the same for each of its clues
    "risk",
    "least_risk",  # of any guess
    "below_interior",  # how much safer it is than the interior
    "was_interior",
    "walls",
    "near_side",
    "near_corner",
    "was_exposed",
    "unknown_around",
    "interior_around",
    "clues_around",
    "in_flip",  # risk that it shares with 50/50s
    "witnesses_flip",
    "component_size",
    "component_closed",  # the more the fewer of its squares are exposed
    "free_corners",
    "components",
    "density",
    "interior",
    "little_interior",
    "opened",
    # what its clue changes
    "mines_around",
    "surprise",
    "new_mines",
    "stuck",
    "one_freed",
    "two_freed",
    "freed",
    "freed_opening",  # that some freed square frees all its neighbours
    "freed_spread",  # variance of the freed squares' clues
    "freed_interior",  # their neighbours in the interior
    "freed_frontier",  # and on the frontier
    "freed_best_spread",
    "freed_inward",  # the more the more of those neighbours lie on the frontier
    "freed_reach",  # interior squares that their openings may free
    # the next guess
    "next_risk",
    "second_risk",
    "third_risk",
    "interior_risk",
    "next_opening",
    "next_spread",
    "next_interior",
    "next_gain",  # how much safer it is than the safest guess before
    "next_near",  # whether it lies beside this guess
    # what is left; difficulty.py explains the names
    "entropy",
    "few_layouts",
    "frontier",
    "frontier_spread",
    "even_odds",
    "landlocked",
    "cornered",
    "flips",
    "sure_flips",
    # and how that differs from before the guess
    "added_mines",  # in the interior
    "added_density",
    "added_spread",
    "added_cornered",
    "added_flips",
    "added_sure_flips",
    # the third move; all zero unless it was tried
    "looked_further",
    "freed_stall",  # that the freed squares free no more
    "freed_stall_risk",
    "freed_relief",  # how much safer they then leave the next guess
    "freed_thin",  # that they free only a few
    "guess_frees",  # of the safest next guess
    "guess_stall_risk",
    "guess_outlook",  # of the best one, apart from the least risk
    "guess_thin",
    "guess_over_interior",
    "other_guess_gain",  # the best one over the safest
)
LEAF = record(**dict.fromkeys(FEATURES, np.float32))
GUESS_FEATURES = FEATURES.index("mines_around")  # how many describe the guess
LEAF_FEATURES = FEATURES.index("looked_further")  # how many are known without a third move

# A network is fitted to the scales of its features, here and where they are filled in. Changing one needs a new fit.
RISK_GAIN = 3  # risks are mostly under a third
SMALL_RISK_GAIN = 5  # for the difference of two risks, or the chance that a risk has to be run


@inline
def squash(amount: float, half: float) -> float:
    """An amount from 0 up, as a number from 0 to 1 that is one half at `half`."""
    return amount / (amount + half)


@inline
def clip(change: float, gain: float) -> float:
    """A change, times `gain`, within -2 to 2."""
    return min(max(gain * change, -2.0), 2.0)
