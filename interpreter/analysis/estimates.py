"""What odds are told as: exact fractions, or estimates with their intervals."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from math import ceil, floor
from typing import Any

from attrs import frozen

from chitlang.dsl.things import natural_order
from chitlang.interpreter.analysis.intervals import at_least, at_most
from chitlang.interpreter.analysis.sampling import CUT_OFF, Batch
from chitlang.interpreter.play.chains import written

_MOST_DIGITS_IN_DATA = 4_000
"""Python will neither write nor read many more."""
_FINEST = 10**6


@frozen
class Odds:
    through: str
    policy: str
    subject: str
    outcomes: dict[str, Fraction]
    basis: str
    """How they were arrived at, in words."""
    deals: int = 0
    """How many ways the secrets were dealt."""
    samples: int = 0
    """None were needed, if the odds are exact."""
    intervals: Mapping[str, tuple[float, float]] = {}
    """In percent, for each outcome of a sample."""
    anything_else: float = 0
    """In percent, the most that all the outcomes which were never seen could come to."""

    def as_data(self) -> dict[str, Any]:
        outcomes = [
            {"outcome": name, "odds": written(odds, _MOST_DIGITS_IN_DATA)}
            | {"percent": round(100 * float(odds), 2)}
            | ({"interval": list(self.intervals[name])} if self.samples else {})
            for name, odds in self.outcomes.items()
        ]
        facts = {"through": self.through, "policy": self.policy, "exact": not self.samples}
        rest = {"anything_else": self.anything_else} if self.samples else {}
        return {**facts, "samples": self.samples, "deals": self.deals, "outcomes": outcomes, **rest}

    def figure(self, name: str) -> str:
        if self.samples:
            return "{}% to {}%".format(*self.intervals[name])
        return written(self.outcomes[name])

    @property
    def method(self) -> str:
        return f"{self.basis} To the end of {self.through}, with {self.policy} choices."


def in_order(odds: Mapping[Hashable, Fraction]) -> dict[str, Fraction]:
    names = sorted(odds, key=lambda name: (-float(odds[name]), natural_order(str(name))))
    return {str(name): odds[name] for name in names}


class Tally:
    """What independent batches say of each outcome."""

    def __init__(self, batches: Sequence[Batch]) -> None:
        self._number = len(batches)
        self._shares: dict[Hashable, dict[int, float]] = defaultdict(dict)
        for number, batch in enumerate(batches):
            for outcome, share in batch.items():
                self._shares[outcome][number] = share
        self._cut_off = self._shares.get(CUT_OFF, {})
        self._lowest = cache(lambda shares: floor(1000 * at_least(shares, self._number)) / 10)

    def outcomes(self) -> dict[str, Fraction]:
        means = {name: sum(each.values()) / self._number for name, each in self._shares.items()}
        return in_order({k: Fraction(v).limit_denominator(_FINEST) for k, v in means.items()})

    def intervals(self) -> dict[str, tuple[float, float]]:
        return {
            str(name): (
                max(0.0, self._lowest(tuple(shares.values()))),
                self._highest({} if name == CUT_OFF else shares),
            )
            for name, shares in self._shares.items()
        }

    def anything_else(self) -> float:
        """A further batch would hold about as much that is new as these hold that is rare.

        Good and Turing count what was seen once. That alone is too noisy to give a bound.
        """
        rare: dict[int, float] = defaultdict(float)
        for name, shares in self._shares.items():
            for number, share in shares.items() if len(shares) <= 2 and name != CUT_OFF else ():
                rare[number] += share
        return self._highest(rare)

    def _highest(self, shares: Mapping[int, float]) -> float:
        """A playout that was cut off could have ended in any way."""
        numbers = shares.keys() | self._cut_off.keys()
        most = [shares.get(each, 0) + self._cut_off.get(each, 0) for each in numbers]
        return ceil(1000 * at_most(most, self._number)) / 10
