"""Chooses positions and moves so as to reach what has not been tried."""

from collections import Counter, defaultdict
from random import Random
from typing import Any

from chitlang.dsl.program import Program
from chitlang.dsl.things import Thing
from chitlang.dsl.values import Items, Value
from chitlang.interpreter.play.decisions import Decision, Option
from chitlang.interpreter.play.scripts import Picker

_CANDIDATES = 8
_UNFIRED, _MODDED, _SPECIAL = 30, 60, 3


class Steering:
    """What a whole search has seen."""

    def __init__(self, program: Program) -> None:
        self.fired: set[str] = set()
        self.tried: Counter[Any] = Counter()
        self._program = program
        self._rules_by_owner: dict[str, set[str]] = defaultdict(set)
        for rule, owner in program.owners.items():
            self._rules_by_owner[owner].add(rule)
        self._modded = {e.name for e in program.declarations if e.span.source.name in program.mods}
        self._modded |= {
            getattr(t, "name", "")
            for (t, _), at in program.origins.items()
            if at.source.name in program.mods
        }
        self._rules: dict[Thing, frozenset[str]] = {}

    @property
    def progress(self) -> int:
        """Grows whenever play reaches something new."""
        return len(self.fired)

    def rules_of(self, value: Value) -> frozenset[str]:
        if not isinstance(value, Thing) or value.serial:
            return frozenset()
        if value not in self._rules:
            owned = (self._rules_by_owner.get(name, ()) for name in (value.name, *value.kinds))
            self._rules[value] = frozenset(rule for rules in owned for rule in rules)
        return self._rules[value]

    def interest(self, value: Value) -> int:
        rules = self.rules_of(value)
        is_modded = isinstance(value, Thing) and not self._modded.isdisjoint(
            (value.name, *value.kinds)
        )
        return (
            1 + _SPECIAL * bool(rules) + _UNFIRED * bool(rules - self.fired) + _MODDED * is_modded
        )

    def picker(self, random: Random) -> Picker:
        """Favours things with unfired rules or from mods, and pairs that have not met."""
        earlier: list[frozenset[str]] = []

        def pick(name: str, items: Items) -> Value:
            candidates = random.choices(items, list(map(self.interest, items)), k=_CANDIDATES)

            def meetings(item: Value) -> float:
                met = sum(self.tried[rules, self.rules_of(item)] for rules in earlier)
                return (met + 1) / self.interest(item)

            item = (
                min(candidates, key=meetings)
                if earlier and random.random() < 0.5
                else candidates[0]
            )
            self.tried.update((rules, self.rules_of(item)) for rules in earlier)
            earlier.extend(filter(None, [self.rules_of(item)]))
            return item

        return pick


class Temperament:
    """One game's player. Each has its own likes, so that games differ more than their dice do."""

    def __init__(self, steering: Steering, random: Random, opening: list[int]) -> None:
        self._steering, self._random, self._opening = steering, random, opening[::-1]
        self._likes: dict[tuple[str, str], float] = defaultdict(lambda: 4 ** random.uniform(-1, 1))
        self._gathering = random.choice([0, 0.5, 0.9])
        self._meeting_place: Thing | None = None

    def __call__(self, decision: Decision, place: str) -> Option:
        options, random = decision.options, self._random
        if self._opening:
            return options[self._opening.pop() % len(options)]
        sorts: dict[tuple[str, str], list[Option]] = defaultdict(list)
        for option in options:
            is_plain = decision.subject_of(option) is not None and ":" not in option.id
            sorts[place, "" if is_plain else option.id.partition(":")[0]].append(option)
        tried = self._steering.tried
        likes = [self._likes[s] * len(sorts[s]) ** 0.5 * (1 + 20 / (1 + tried[s])) for s in sorts]
        sort = random.choices(list(sorts), likes)[0]
        tried[sort] += 1
        subjects = {option: decision.subject_of(option) for option in sorts[sort]}
        cells = {o: s for o, s in subjects.items() if isinstance(s, Thing) and "Cell" in s.kinds}
        if len(cells) == len(subjects):
            return self._among_cells(cells)
        return random.choices(sorts[sort], list(map(self._steering.interest, subjects.values())))[0]

    def _among_cells(self, cells: dict[Option, Thing]) -> Option:
        """On a large board, pieces that wander at random never meet."""
        options = list(cells)
        self._meeting_place = self._meeting_place or cells[self._random.choice(options)]
        if self._random.random() >= self._gathering:
            return self._random.choice(options)
        goal = self._meeting_place

        def steps(option: Option) -> float:
            return goal.distance(cells[option]) + 2 * self._random.random()

        return min(options, key=steps)
