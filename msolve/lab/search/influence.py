"""Which parameters matter, from a quadratic surface through all the candidates of the search."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from msolve.lab.search.evolution import Generation
from msolve.lab.statistics import ALPHA

_CURVE_POINTS = 41
_UNTRIED_SHARE = 0.05  # at each end, where too few candidates lie to trust the parabola


class Influence(NamedTuple):
    """How the win rate differs from that at the fitted value, over the `values` tried, with the others fitted."""

    values: NDArray[np.float64]
    change: NDArray[np.float64]
    reach: NDArray[np.float64]  # of the interval; infinite where the candidates are too few to tell

    @property
    def worst(self) -> int:
        """The place of the end that is shown best to be worse."""
        return min((0, -1), key=lambda end: self.change[end] + self.reach[end])

    @property
    def matters(self) -> bool:
        return bool(self.change[self.worst] + self.reach[self.worst] < 0)


def influences(course: Sequence[Generation], is_whole: Sequence[bool]) -> list[Influence]:
    """Each generation has its own boards, so only differences within one count, and equal candidates count once."""
    from scipy.special import stdtrit

    rounds = [dict(zip(each.candidates, each.scores, strict=True)) for each in course]
    tried, fitted = np.array([values for scores in rounds for values in scores], float), np.array(course[-1].estimate)
    scale = np.where(np.ptp(tried, axis=0) > 0, np.ptp(tried, axis=0), 1)

    def terms(values: NDArray[np.float64]) -> NDArray[np.float64]:
        steps, (first, second) = (values - fitted) / scale, np.triu_indices(len(fitted))
        return np.hstack([steps, steps[:, first] * steps[:, second]])

    design = np.vstack([_centred(terms(np.array(list(scores), float))) for scores in rounds])
    gains = np.concatenate([_centred(np.array(list(scores.values()))) for scores in rounds])
    solver, freedom = np.linalg.pinv(design, 1e-9), len(gains) - len(rounds) - np.linalg.matrix_rank(design)
    # White's errors, as candidates far from the others are the noisiest. Each curve is judged at both its ends.
    noise = solver * (gains - design @ solver @ gains) * np.sqrt(len(gains) / max(freedom, 1))
    found = []
    for at, ends in enumerate(np.quantile(tried, [_UNTRIED_SHARE, 1 - _UNTRIED_SHARE], axis=0, method="nearest").T):
        values = np.linspace(min(ends[0], fitted[at]), max(ends[1], fitted[at]), _CURVE_POINTS)
        values = np.unique(values.round() if is_whole[at] else values)
        moved = terms(np.where(np.arange(len(fitted)) == at, values[:, None], fitted))
        errors = np.linalg.norm(moved @ noise, axis=1)
        reach = stdtrit(freedom, 1 - ALPHA / 4) * errors if freedom > 0 else np.full(len(values), np.inf)
        found.append(Influence(values, moved @ solver @ gains, reach))
    return found


def _centred(values: NDArray[np.float64]) -> NDArray[np.float64]:
    return values - values.mean(axis=0)
