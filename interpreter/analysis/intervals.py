"""How far a share seen in a sample may be from the truth."""

from collections.abc import Sequence
from functools import lru_cache
from math import exp, hypot, lgamma, log, sqrt
from statistics import NormalDist, fmean, variance
from typing import NamedTuple

_LEVEL = 0.95
_TINY = 1e-9


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0


def _spread(comparisons: int) -> float:
    """With several comparisons at once, all of them together hold at the level (Bonferroni)."""
    return NormalDist().inv_cdf(1 - (1 - _LEVEL) / (2 * comparisons))


def share(hits: int, trials: int, comparisons: int = 1) -> Estimate:
    """Wilson's interval, which holds up near 0% and 100%."""
    if not trials:
        return Estimate(0, 0, 1)
    z, seen = _spread(comparisons), hits / trials
    middle = (hits + z * z / 2) / (trials + z * z)
    reach = z * sqrt(trials * seen * (1 - seen) + z * z / 4) / (trials + z * z)
    return Estimate(seen, max(0, middle - reach), min(1, middle + reach))


def change_in_share(before: tuple[int, int], after: tuple[int, int], comparisons: int) -> Estimate:
    """Newcombe's interval, from the two Wilson intervals."""
    old, new = share(*before, comparisons), share(*after, comparisons)
    change = new.value - old.value
    below = hypot(new.value - new.low, old.high - old.value)
    return Estimate(
        change, change - below, change + hypot(new.high - new.value, old.value - old.low)
    )


def paired_change(gained: int, lost: int, pairs: int, comparisons: int) -> Estimate:
    """Bonett and Price's interval, from the pairs in which only one of the two was a hit."""
    up, down = (gained + 1) / (pairs + 2), (lost + 1) / (pairs + 2)
    reach = _spread(comparisons) * sqrt((up + down - (up - down) ** 2) / (pairs + 2))
    return Estimate((gained - lost) / pairs, max(-1, up - down - reach), min(1, up - down + reach))


def change_in_mean(before: Sequence[int], after: Sequence[int], comparisons: int) -> Estimate:
    change = fmean(after) - fmean(before)
    reach = _spread(comparisons) * sqrt(sum(variance(each) / len(each) for each in (before, after)))
    return Estimate(change, change - reach, change + reach)


def at_most(shares: Sequence[float], trials: int) -> float:
    """The top of an interval for the mean of independent shares. Those not given were 0.

    This is Gaffke's bound: weigh the shares at random, along with one more that is 100%. So it
    allows for a rare trial unlike any seen, even when all agree. The weighed mean is taken to have
    a beta distribution, which is exact for shares of two sizes, and then gives Clopper and
    Pearson's bound.
    """
    least = min(shares) if len(shares) == trials else 0
    if (room := 1 - least) < _TINY:
        return 1
    above = [1, *((each - least) / room for each in shares)]
    mean = sum(above) / (trials + 1)
    spread = (sum(each * each for each in above) / (trials + 1) - mean * mean) / (trials + 2)
    size = mean * (1 - mean) / spread - 1
    return least + room * _beta_quantile((1 + _LEVEL) / 2, mean * size, (1 - mean) * size)


def at_least(shares: Sequence[float], trials: int) -> float:
    """The bottom of that interval."""
    return 1 - at_most([*(1 - each for each in shares), *[1] * (trials - len(shares))], trials)


@lru_cache(1_000)
def _beta_quantile(level: float, a: float, b: float) -> float:
    low, high = 0.0, 1.0
    while high - low > 1e-6:
        middle = (low + high) / 2
        low, high = (middle, high) if _beta_below(middle, a, b) < level else (low, middle)
    return high


def _beta_below(x: float, a: float, b: float) -> float:
    """The incomplete beta function, by its series, from whichever end is the quicker."""
    if x > (a + 1) / (a + b + 2) + _TINY:
        return 1 - _beta_below(1 - x, b, a)
    total, term, n = 0.0, 1.0, 0
    while term > _TINY * total:
        total, term, n = total + term, term * x * (a + b + n) / (a + 1 + n), n + 1
    return total * exp(a * log(x) + b * log(1 - x) + lgamma(a + b) - lgamma(a + 1) - lgamma(b))
