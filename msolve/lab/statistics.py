"""Intervals and tests for win rates. All are two-sided, at 95% unless they take an `alpha`."""

import math
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

ALPHA = 0.05
Interval = tuple[float, float]

# The width of the sequential test's normal mixture. The test is sharpest near ten times this many disagreements, and
# loses little from a tenth to a hundred times that.
_MIXTURE = 100
_SCORE_MIXTURE = 10  # the same for scores, whose squared differences add up far more slowly


def _z(alpha: float) -> float:
    return NormalDist().inv_cdf(1 - alpha / 2)  # importing scipy.stats would double the time of a small run


def wilson_band(wins: ArrayLike, games: ArrayLike, z: float = _z(ALPHA)) -> tuple[NDArray[Any], NDArray[Any]]:
    """Wilson's (1927) score interval, for arrays of counts."""
    won, played = np.asarray(wins, float), np.asarray(games, float)
    centre = (won + z**2 / 2) / (played + z**2)
    reach = z * np.sqrt(won * (played - won) / np.maximum(played, 1) + z**2 / 4) / (played + z**2)
    return np.where(won == 0, 0.0, centre - reach), np.where(won == played, 1.0, centre + reach)


def wilson(wins: int, games: int) -> Interval:
    """Wilson's score interval of a win rate; (0, 1) without games."""
    low, high = wilson_band(wins, games)
    return float(low), float(high)


def mean_interval(values: ArrayLike) -> Interval:
    """Student's interval of a mean; (nan, nan) with fewer than two values."""
    from scipy.special import stdtrit

    sample = np.asarray(values, float)
    if sample.size < 2:
        return math.nan, math.nan
    reach = stdtrit(sample.size - 1, 1 - ALPHA / 2) * sample.std(ddof=1) / math.sqrt(sample.size)
    return float(sample.mean() - reach), float(sample.mean() + reach)


# Paired games are summed up by `gained`, those that only one player won, and `lost`, those that only its rival won.


def paired_interval(gained: int, lost: int, games: int, alpha: float = ALPHA) -> Interval:
    """Bonett and Price's (2012) interval of the difference of two win rates on the same boards.

    It is approximate, so near zero it can disagree with the exact test. Its near end is then that of the test itself:
    Clopper and Pearson's bound on the share of the boards won by one alone that went to the leader.
    """
    gain, loss = (gained + 1) / (games + 2), (lost + 1) / (games + 2)
    low, high = _around(gain - loss, _z(alpha) * math.sqrt((gain + loss - (gain - loss) ** 2) / (games + 2)))
    if (low > 0 or high < 0) == (paired_p_value(gained, lost) < alpha):
        return low, high
    from scipy.special import betaincinv

    fewer, more = sorted((gained, lost))
    near = (2 * float(betaincinv(more, fewer + 1, alpha / 2)) - 1) * (more + fewer) / games
    return (near, high) if gained > lost else (low, -near)


def paired_p_value(gained: int, lost: int) -> float:
    """McNemar's exact test of equal win rates."""
    from scipy.special import betainc

    fewer, more = sorted((gained, lost))
    return min(1.0, 2 * float(betainc(more, fewer + 1, 0.5))) if more else 1.0  # twice the binomial tail


def sequential_interval(gained: int, lost: int, games: int, alpha: float = ALPHA) -> Interval:
    """An interval of the difference that holds however often one looks: Robbins's (1970) normal mixture."""
    return _around((gained - lost) / games, _boundary(gained + lost, alpha) / games)


def sequential_p_value(gained: int, lost: int) -> float:
    """The p-value of that mixture. Between equals it ever falls below p with a chance of at most p."""
    return _mixture_p_value(gained - lost, gained + lost)


def sequential_wilson(wins: int, games: int) -> Interval:
    """Wilson's interval, widened to the mixture's boundary so that it holds where a sequential test stopped."""
    low, high = wilson_band(wins, games, _boundary(games / 4, ALPHA) / math.sqrt(games / 4))
    return float(low), float(high)


def games_needed(difference: float, disagreement: float, power: float, alpha: float = ALPHA) -> int:
    """Paired games to show `difference`, when a share `disagreement` of boards is won by one alone (Connor, 1987)."""
    share = max(disagreement, abs(difference))
    spread = _z(alpha) * math.sqrt(share) + NormalDist().inv_cdf(power) * math.sqrt(share - difference**2)
    return math.ceil((spread / difference) ** 2)


class PairedWins(NamedTuple):
    """The difference of two counts of wins on the same boards, with the methods of MeanScore."""

    gained: int
    lost: int
    games: int
    sequential: bool

    @property
    def mean(self) -> float:
        return (self.gained - self.lost) / self.games

    def interval(self, alpha: float) -> Interval:
        return (sequential_interval if self.sequential else paired_interval)(self.gained, self.lost, self.games, alpha)

    def p_value(self) -> float:
        return (sequential_p_value if self.sequential else paired_p_value)(self.gained, self.lost)

    def games_needed(self, difference: float, power: float, alpha: float) -> int:
        return games_needed(difference, (self.gained + self.lost) / self.games, power, alpha)


class MeanScore:
    """The mean of games' scores, or of their paired differences, which can lie from `least` to 1.

    Student's interval is too short where rare games carry the variance, as a sample with few of them has both a mean
    that is off and a small spread. So the intervals and the test count two more games at each end of the range, which
    is Agresti and Coull's (1998) "add two successes and two failures" for scores that lie between.
    """

    def __init__(self, values: NDArray[np.float64], least: float = 0, sequential: bool = False) -> None:
        self.games, self.mean = len(values), float(values.mean()) if len(values) else math.nan
        self._least, self._sequential = least, sequential
        padded = np.append(values, [least, least, 1, 1])
        self._size, self._centre = len(padded), float(padded.mean())
        self._seen = float(np.square(values - self.mean).sum())  # squared deviations
        self._squares = float(np.square(padded - self._centre).sum())
        self._error = math.sqrt(self._squares / self._size / (self._size - 1))

    def interval(self, alpha: float = ALPHA) -> Interval:
        if self.games < 2:
            return self._least, 1.0
        from scipy.special import stdtrit

        if self._sequential:
            reach = _boundary(self._squares, alpha, _SCORE_MIXTURE) / self._size
        else:
            reach = float(stdtrit(self.games - 1, 1 - alpha / 2)) * self._error
        return max(self._centre - reach, self._least), min(self._centre + reach, 1.0)

    def p_value(self) -> float:
        """Of a true mean of zero. It is under alpha exactly when the interval leaves zero out."""
        from scipy.special import stdtr

        if self._sequential:
            return _mixture_p_value(self._centre * self._size, self._squares, _SCORE_MIXTURE)
        return 2 * float(stdtr(self.games - 1, -abs(self._centre) / self._error)) if self.games > 1 else 1.0

    def games_needed(self, difference: float, power: float, alpha: float = ALPHA) -> int:
        """Games to show a true mean of `difference`: the n at which n times it is z roots of the squares."""
        sharpness = ((_z(alpha) + NormalDist().inv_cdf(power)) / difference) ** 2
        half = sharpness * self._seen / self.games / 2
        return math.ceil(half + math.sqrt(half**2 + sharpness * (self._squares - self._seen)))


def _boundary(variance: float, alpha: float, mixture: float = _MIXTURE) -> float:
    spread = variance + mixture
    return math.sqrt(spread * math.log(spread / mixture / alpha**2))


def _mixture_p_value(total: float, variance: float, mixture: float = _MIXTURE) -> float:
    spread = variance + mixture
    return min(1.0, math.sqrt(spread / mixture) * math.exp(-(total**2) / (2 * spread)))


def _around(centre: float, reach: float) -> Interval:
    return max(centre - reach, -1.0), min(centre + reach, 1.0)
