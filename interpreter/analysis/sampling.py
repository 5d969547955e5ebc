"""Estimates odds that cannot be worked out. Only whole batches are independent of each other."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import chain, cycle, islice, pairwise
from operator import eq
from random import Random

from chitlang.dsl import limits
from chitlang.interpreter.analysis.repeats import SPEED_UP
from chitlang.interpreter.analysis.trials import Trials
from chitlang.interpreter.play.chains import Shares
from chitlang.interpreter.play.effort import Effort, TooMuchWorkError
from chitlang.interpreter.runtime.state import State

CUT_OFF = "Cut off before its end"

_PILOTS, _FEWEST_PAIRS = 2, 8
_FEWEST_SOLVED = 50
_ENOUGH_IF_ALIKE = 3
_PAIRED, _WORTH_PAIRING = 20, 1_000_000
"""Playouts that compare a world with the first; and the steps of a solution that they spare."""
_FOR_A_DEAL, _MOST_FOR_A_DEAL = 20, 50
_COMPILING, _FOR_A_QUESTION = 3_000_000, 20_000
"""The steps that Python could take meanwhile."""

Batch = dict[Hashable, float]
"""Each outcome's share."""


class Sampler:
    def __init__(self, trials: Trials, random: Random, world_cost: int) -> None:
        self._trials, self._random, self._world_cost = trials, random, world_cost
        self._effort = Effort(trials.query.steps)
        self.batches: list[Batch] = []
        self.samples = self.solved = self.compared = 0
        self._first: Shares | None = None
        self._endings: list[Hashable] = []
        """Of the first world that was solved, with each of several runs of luck."""
        self.are_alike = True
        """Whether every world has given the same odds, or has ended as the first did."""

    def take_singly(self, worlds: Iterator[State]) -> None:
        """From worlds that are independent, and each too large to solve."""
        while self.samples < self._trials.query.samples and self._effort.left > 0:
            self._take(worlds, 1, 0)
            if self.samples == _PILOTS:
                cost = self._effort.spent // _PILOTS
                most = min(self._trials.query.samples - _PILOTS, self._affordable(cost))
                drawn = Counter(islice(worlds, most))
                if found := self._quickly(drawn.items(), cost * drawn.total()):
                    self.batches += ({outcome: 1} for each in found for outcome in each)
                    self.samples = len(self.batches)
                    return

    def _affordable(self, cost: int) -> int:
        """In machine code, with room for the pilots to have been cheap."""
        return max(0, self._effort.left * SPEED_UP // (3 * cost + 1))

    def take_batches(self, batches: Sequence[Iterator[State]]) -> None:
        """A batch's size is fixed before it is seen, or cheap outcomes would count for more."""
        number = len(batches)
        most = max(1, self._trials.query.samples // number)
        for done, worlds in enumerate(batches):
            if not done:
                solving, cost = self._piloted(worlds, number)
                if not solving and self._took_quickly(batches, most, cost):
                    return
            size = min(most, max(1, self._effort.left // (number - done) // cost))
            if self.are_alike:
                size = min(size, 1 if self._endings else _ENOUGH_IF_ALIKE)
            spent = self._effort.spent
            self._take(worlds, size, solving)
            cost = (cost + (self._effort.spent - spent) // size) // 2
            if self._effort.left < -self._effort.most:
                break

    def _took_quickly(self, batches: Sequence[Iterator[State]], size: int, cost: int) -> bool:
        """Dealing now costs more than playing, so each deal is played several times."""
        deals = max(1, min(size // _FOR_A_DEAL, self._effort.left // (4 * cost * len(batches))))
        affordable = self._affordable(cost) // (deals * len(batches))
        times = max(1, min(size // deals, _MOST_FOR_A_DEAL, affordable))
        worlds = ((world, times) for each in batches for world in islice(each, deals))
        if not (found := self._quickly(worlds, cost * size * len(batches))):
            return False
        for start in range(0, len(found), deals):
            counts = Counter(chain(*found[start : start + deals]))
            self.batches.append({each: n / counts.total() for each, n in counts.items()})
        self.samples = sum(map(len, found))
        return True

    def _quickly(self, worlds: Iterable[tuple[State, int]], in_python: int) -> list[list[str]]:
        """In bulk, if that repays compiling. To keep only some would skew the rest."""
        found: list[list[str]] = []
        effort = Effort(self._effort.left // 2, self._effort)
        with suppress(TooMuchWorkError):
            for world, times in worlds:
                compiling = _COMPILING + _FOR_A_QUESTION * len(world.engine.program.questions)
                if not found and min(in_python, self._effort.left) < compiling:
                    return []
                effort.spend(self._world_cost)
                found.append(self._trials.repeated(world, effort, self._random, times))
            return found
        return []

    def rests_on_secrets(self, batches: Sequence[Iterator[State]]) -> bool:
        """Whether two worlds can end differently, though their dice and choices fall alike."""
        if self.solved + self.compared == self.samples:
            return not self.are_alike
        # In a large game, to deal a world costs more than to play in it.
        dealt = map(next, islice(cycle(batches), 2 * max(_FEWEST_PAIRS, len(batches))))
        pairs = islice(pairwise(cycle(dealt)), max(_FEWEST_PAIRS, self.samples // 10))
        return any(
            len({self._played(world, Random(seed)) for world in pair}) > 1
            for seed, pair in enumerate(pairs)
        )

    def _piloted(self, worlds: Iterator[State], batches: int) -> tuple[int, int]:
        """The steps to allow for solving a world, if any; and the likely cost of a sample.

        A solved world has no noise from dice. That is worth its cost if many can be solved, or
        if the hidden things seem to make no difference.
        """
        allowed = max(self._effort.most // batches, self._effort.most // _FEWEST_SOLVED)
        with suppress(TooMuchWorkError):
            self._solved(first := next(worlds), allowed)
            if (cost := self._effort.spent) > _WORTH_PAIRING:
                self._endings = list(self._with_each_luck(first))
            if not self._ends_alike(second := next(worlds)):
                self._solved(second, allowed)
            if self.are_alike or cost * _FEWEST_SOLVED < self._effort.most:
                return allowed, cost
        spent = self._effort.spent
        self._played(next(worlds), self._random)
        return 0, self._effort.spent - spent

    def _take(self, worlds: Iterator[State], size: int, solving: int) -> None:
        batch: Batch = defaultdict(float)
        for world in islice(worlds, size):
            for outcome, odds in self._sample(world, solving).items():
                batch[outcome] += float(odds) / size
        self.samples += size
        self.batches.append(batch)

    def _sample(self, world: State, solving: int) -> Shares:
        if solving and self._first and self._ends_alike(world):
            self.compared += 1
            return self._first
        if solving:
            with suppress(TooMuchWorkError):
                found = self._solved(world, solving)
                self.solved += 1
                return found
        return {self._played(world, self._random): Fraction(1)}

    def _solved(self, world: State, allowed: int) -> Shares:
        found = self._trials.solved(world, self._part(allowed))
        self._first = self._first or found
        self.are_alike &= found == self._first
        return found

    def _ends_alike(self, world: State) -> bool:
        """Most of what is hidden has no bearing on a battle, and to solve it again is slow."""
        if not (self._endings and self.are_alike):
            return False
        return all(map(eq, self._with_each_luck(world), self._endings))

    def _with_each_luck(self, world: State) -> Iterator[Hashable]:
        return (self._ending(world, Random(f"paired {n}")) for n in range(_PAIRED))

    def _played(self, world: State, random: Random) -> Hashable:
        self.are_alike = False
        return self._ending(world, random)

    def _ending(self, world: State, random: Random) -> Hashable:
        longest = 3 * limits.STEPS  # Enough for a runaway to meet its own limit first.
        try:
            return self._trials.played(world, self._part(longest), random)
        except TooMuchWorkError:
            return CUT_OFF

    def _part(self, most: int) -> Effort:
        self._effort.spend(self._world_cost)
        return Effort(most, self._effort)
