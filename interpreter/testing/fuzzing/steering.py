"""Chooses positions and moves so as to reach what has not been tried."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import PurePath
from random import Random

from chitlang.dsl.program import Example, Program
from chitlang.dsl.things import Thing
from chitlang.dsl.values import Items, Value
from chitlang.interpreter.play.decisions import Decision, Option
from chitlang.interpreter.play.scripts import Picker
from chitlang.interpreter.testing.examples import unfired
from chitlang.interpreter.testing.fuzzing.coverage import Coverage
from chitlang.interpreter.testing.fuzzing.pairs import Pair

_AIMS_WEIGHED = 12
_UNEXERCISED, _MODDED, _UNMET = 30, 60, 10
_AIMED = 0.75
"""How many positions are played for the sake of one pair."""
_TOWARDS_THE_AIM = 10

Sort = tuple[str, str]
"""Of option: the place of its decision in the rules, and its name in a menu."""


class Steering:
    """Learns what each position can pick, and where it and each sort of option may lead."""

    def __init__(self, program: Program, coverage: Coverage) -> None:
        self._program, self._effects, self.pairs = program, coverage.effects, coverage.pairs
        self.tried: Counter[Sort] = Counter()
        self.leads: dict[Sort | Example | None, set[str]] = defaultdict(set)
        self._offers: dict[Example, dict[str, set[str]]] = {}
        """For each special that a position has offered, the picks at which it did."""
        self._aimed_at: Counter[Pair] = Counter()
        self._rules_by_owner: dict[str, set[str]] = defaultdict(set)
        for rule in unfired(program, set()):
            self._rules_by_owner[program.owners.get(rule, "")].add(rule)
        self._modded = {e.name for e in program.declarations if e.span.source.name in program.mods}
        self._modded |= {
            getattr(t, "name", "")
            for (t, _), at in program.origins.items()
            if at.source.name in program.mods
        }

    def interest(self, value: Value) -> int:
        if not isinstance(value, Thing):
            return 1
        specials, exercised = self.pairs.specials_of(value), self._effects.exercised
        is_modded = bool(self._modded) and not self._modded.isdisjoint((value.name, *value.kinds))
        if not specials:
            return 1 + _MODDED * is_modded
        return (
            1
            + _UNMET * any(self.pairs.left_for[each] for each in specials)
            + _UNEXERCISED * any(self._rules_by_owner[each] - exercised for each in specials)
            + _MODDED * is_modded
        )

    def next_position(
        self, positions: Sequence[Example], random: Random
    ) -> tuple[Example, Pair | None]:
        """With the pair to aim at, if any position is known to pick it and to lead there."""
        if unplayed := [each for each in positions if each not in self._offers]:
            self._offers[unplayed[0]] = {}
            return unplayed[0], None
        unreached = list(self.pairs.unreached) if random.random() < _AIMED else []
        aims = random.sample(unreached, min(len(unreached), _AIMS_WEIGHED))
        for aim in sorted(aims, key=self._aimed_at.__getitem__):
            offering = [each for each in positions if self._offers[each].keys() >= {*aim.specials}]
            if fit := [each for each in offering if aim.target in self.leads[each]]:
                self._aimed_at[aim] += 1
                return random.choice(fit), aim
        return random.choices(positions, self._weights(positions))[0], None

    def _weights(self, positions: Sequence[Example]) -> list[int]:
        """A position is likelier if a rule file of the same name has rules yet to be exercised."""
        idle = (self._program.rules[n] for n in unfired(self._program, self._effects.exercised))
        files = Counter(PurePath(rule.span.source.name).name for rule in idle)
        return [1 + files[PurePath(each.span.source.name).name] for each in positions]

    def picker(self, position: Example, aim: Pair | None, random: Random) -> Picker:
        """Each of the aim's specials takes one pick. The rest favour what is least known."""
        offers = self._offers.get(position, {})
        wanted: dict[str, list[str]] = defaultdict(list)
        for special in random.sample(aim.specials, len(aim.specials)) if aim else ():
            wanted[
                random.choice(sorted(offers[special] - wanted.keys() or offers[special]))
            ].append(special)

        def pick(name: str, items: Items) -> Value:
            specials_of = self.pairs.specials_of
            for special in frozenset[str]().union(*map(specials_of, items)):
                offers.setdefault(special, set()).add(name)
            fitting = [i for i in items if specials_of(i).issuperset(wanted[name])] or items
            return random.choices(fitting, list(map(self.interest, fitting)))[0]

        return pick


class Temperament:
    """One game's player. Each has its own likes, so that games differ more than their dice do."""

    def __init__(
        self,
        steering: Steering,
        random: Random,
        opening: list[int],
        position: Example | None,
        aim: Pair | None,
    ) -> None:
        self._position, self._aim = position, aim
        self._last: Sort | None = None
        self._steering, self._random, self._opening = steering, random, opening[::-1]
        self._likes: dict[Sort, float] = defaultdict(lambda: 4 ** random.uniform(-1, 1))
        self._gathering = random.choice([0, 0.5, 0.9])
        self._meeting_place: Thing | None = None

    def __call__(self, decision: Decision, place: str) -> Option:
        options, random = decision.options, self._random
        self._learn()
        if self._opening:
            return options[self._opening.pop() % len(options)]
        sorts: dict[Sort, list[Option]] = defaultdict(list)
        for option in options:
            is_plain = decision.subject_of(option) is not None and ":" not in option.id
            sorts[place, "" if is_plain else option.id.partition(":")[0]].append(option)
        tried = self._steering.tried
        likes = [
            self._likes[s]
            * len(sorts[s]) ** 0.5
            * (1 + 20 / (1 + tried[s]))
            * self._promise(s, [*map(decision.subject_of, sorts[s])])
            for s in sorts
        ]
        sort = self._last = random.choices(list(sorts), likes)[0]
        tried[sort] += 1
        subjects = {option: decision.subject_of(option) for option in sorts[sort]}
        cells = {o: s for o, s in subjects.items() if isinstance(s, Thing) and "Cell" in s.kinds}
        if len(cells) == len(subjects):
            return self._among_cells(cells)
        weights = [self._steering.interest(s) * self._promise(None, [s]) for s in subjects.values()]
        return random.choices(list(subjects), weights)[0]

    def _learn(self) -> None:
        """Where the last choice led."""
        for origin in (self._position, self._last):
            self._steering.leads[origin] |= self._steering.pairs.lately

    def _promise(self, sort: Sort | None, subjects: Sequence[Value]) -> int:
        aim, pairs = self._aim, self._steering.pairs
        if not (aim and aim in pairs.unreached):
            return 1
        leads_there = sort is not None and aim.target in self._steering.leads[sort]
        names_it = any(not pairs.specials_of(each).isdisjoint(aim.specials) for each in subjects)
        return _TOWARDS_THE_AIM if leads_there or names_it else 1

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
