"""The steps that rules may still take. One stands for a tenth to a half of a microsecond."""

from collections.abc import Sized
from typing import TypeVar

from chitlang.dsl import limits
from chitlang.dsl.values import Items
from chitlang.interpreter.runtime.bulk import bulk_of_all
from chitlang.interpreter.runtime.faults import RunawayError

Counted = TypeVar("Counted", bound=Sized)
Listed = TypeVar("Listed", bound=Items)
_FOR_EACH_QUESTION = 1_000


class Allowance:
    __slots__ = ("steps",)
    steps: int

    def top_up(self) -> None:
        """For one more of many questions, such as labels, that share one allowance."""
        self.steps = min(self.steps + _FOR_EACH_QUESTION, limits.STEPS)

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            self.overrun(0)

    def charge(self, items: Counted, each: int = 1) -> Counted:
        """Spend a step, or several, for each item."""
        self.steps -= len(items) * each
        if self.steps < 0:
            self.overrun(0)
        return items

    def search(self, items: Counted) -> Counted:
        """Looking through a list costs far less an item than running a rule on it."""
        self.steps -= len(items) >> 3
        if self.steps < 0:
            self.overrun(0)
        return items

    def compare(self, items: Listed) -> Listed:
        """Spend a step for each item, and more for those that are slow to compare or hash."""
        self.steps -= len(items) + ((bulk_of_all(items) - len(items)) >> 3)
        if self.steps < 0:
            self.overrun(0)
        return items

    def overrun(self, depth: int) -> None:
        if depth > limits.CALL_DEPTH:
            cause = f"calls and events may nest {limits.CALL_DEPTH} deep"
            raise RunawayError("These rules call each other without end", cause)
        cause = f"the limit is {limits.STEPS:,} steps between one real decision and the next"
        raise RunawayError("These rules run on without end", cause)
