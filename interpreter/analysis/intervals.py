"""How far a share seen in a sample may be from the truth."""

from collections import Counter
from collections.abc import Hashable, Sequence
from fractions import Fraction
from math import hypot, sqrt
from statistics import NormalDist, fmean, variance
from typing import NamedTuple

_LEVEL = 0.95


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


def independent_trials(clusters: Sequence[Counter[Hashable]]) -> int:
    """What trials made in clusters are worth, by the outcome that varies most between clusters."""
    whole: Counter[Hashable] = sum(clusters, Counter())
    worth = [float(whole.total())]
    for outcome, hits in whole.items() if len(clusters) > 1 else ():
        seen = hits / whole.total()
        if spread := variance(each[outcome] / each.total() for each in clusters):
            worth.append(seen * (1 - seen) * len(clusters) / spread)
    return max(1, round(min(worth)))


def share(hits: int | Fraction, trials: int, comparisons: int = 1) -> Estimate:
    """Wilson's interval, which holds up near 0% and 100%."""
    if not trials:
        return Estimate(0, 0, 1)
    z, seen = _spread(comparisons), float(hits / trials)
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


def change_in_mean(before: Sequence[int], after: Sequence[int], comparisons: int) -> Estimate:
    change = fmean(after) - fmean(before)
    reach = _spread(comparisons) * sqrt(sum(variance(each) / len(each) for each in (before, after)))
    return Estimate(change, change - reach, change + reach)
