"""The meetings at which two rules that each read well alone may go wrong, and which have come."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations, product, starmap
from typing import NamedTuple

from chitlang.dsl import code, types
from chitlang.dsl.calls import Calls
from chitlang.dsl.checking.contradictions import Contradictions
from chitlang.dsl.program import Guard, Occasion, Program, as_typed
from chitlang.dsl.things import Field, Thing
from chitlang.dsl.values import Value
from chitlang.interpreter.runtime.records import Cause
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.things import figure
from chitlang.interpreter.runtime.walking import things_in


class Pair(NamedTuple):
    """A special unit in a general procedure, or two that bend one question or event."""

    specials: tuple[str, ...]
    target: str


def taking_part(state: State, cause: Cause, lists: list[list[Field]]) -> list[Thing]:
    """It runs in both back ends."""
    found = things_in(cause.arguments)
    for place in range(len(lists)):
        for holder in things_in(cause.arguments[place]) if lists[place] else ():
            for field in lists[place]:
                held = state.read(field, holder) if field.changing else figure(state, field, holder)
                found += things_in(held)
    return found


class Pairs:
    """A special unit is a thing, a kind or a trait that has rules of its own."""

    def __init__(self, program: Program) -> None:
        self._program, calls = program, Calls(program)
        self._owners = {
            rule: owner if owner[0].isupper() else program.aliases[owner].name
            for rule, owner in program.owners.items()
            if (owner[0].isupper() or owner in program.aliases)
            and as_typed(owner) not in program.scenarios
            and not program.rules[rule].is_invariant
            and not program.is_library(program.rules[rule].span)
        }
        self._names = frozenset(self._owners.values())
        self._specials: dict[tuple[str, frozenset[str]], frozenset[str]] = {}
        made = calls.blueprints()
        self._contradictions = Contradictions(program.things.values(), (*made, program.player))
        self._made = {kind for thing in made for kind in thing.kinds}.difference(
            *{thing.kinds for thing in program.things.values()}
        )
        self._types: dict[str, set[types.ThingType]] = defaultdict(set)
        for thing in (*program.things.values(), *made, program.player):
            for special in self.specials_of(thing):
                self._types[special].add(thing.type)
        owned = {name for name, each in calls.reactions.items() if each.rule.name in self._owners}
        general = calls.avoiding(owned)
        self.procedures = {
            name: [self._lists_of(each, parameter.type) for parameter in each.parameters]
            for name, each in program.occasions.items()
            if each.effect and name in general
        }
        """The general ones. For each parameter, the fields that list those who take part."""
        self.all = sorted({*self._in_procedures(), *self._on_one_rule()})
        self.unreached = dict.fromkeys(self.all)
        self.left_for = Counter(special for pair in self.all for special in pair.specials)
        """How many of each one's pairs are unreached."""
        self._bending: dict[str, set[str]] = defaultdict(set)
        self.lately: set[str] = set()
        """The targets that play has come to since the last real choice."""

    @property
    def special_things(self) -> list[Thing]:
        """Those that have rules of their own, and not only by their kinds."""
        return [thing for name, thing in self._program.things.items() if name in self._names]

    def specials_of(self, value: Value) -> frozenset[str]:
        if not isinstance(value, Thing):
            return frozenset()
        if (sort := ("" if value.serial else value.name, value.kinds)) not in self._specials:
            self._specials[sort] = self._names.intersection((sort[0], *value.kinds))
        return self._specials[sort]

    def _lists_of(self, occasion: Occasion, type_: types.Type) -> list[Field]:
        """Those who take part: listed by a battle, or by the place that a sequence is about."""
        if not isinstance(holder := types.innermost(type_), types.ThingType):
            return []
        kinds = {kind.name for kind in holder.kinds}
        is_made = not self._made.isdisjoint(kinds)
        if "Player" in kinds or (occasion.is_event and not is_made):
            return []
        fields = self._program.vocabulary.fields_of(holder).values()
        return [f for f in fields if types.list_depth(f.type) and (is_made or f.listed)]

    def _in_procedures(self) -> Iterator[Pair]:
        for name, lists in self.procedures.items():
            given = [each.type for each in self._program.occasions[name].parameters]
            given += (field.type for fields in lists for field in fields)
            taken = {t for each in given if isinstance(t := types.innermost(each), types.ThingType)}
            for special, sorts in self._types.items():
                if any(types.fits(sort, wanted) for sort in sorts for wanted in taken):
                    yield Pair((special,), name)

    def _on_one_rule(self) -> Iterator[Pair]:
        benders: dict[str, dict[str, list[Guard]]] = defaultdict(lambda: defaultdict(list))
        for clause in self._program.clauses:
            for guard in (clause.guard, *clause.exemptions):
                if (owner := self._owners.get(guard.rule.name, "")) in self._types:
                    benders[clause.target][owner].append(guard)
        for target, guards in benders.items():
            for one, other in combinations(sorted(guards), 2):
                cases = product(guards[one], guards[other])
                if self._are_pieces(one, other) or any(starmap(self._may_coincide, cases)):
                    yield Pair((one, other), target)

    def _are_pieces(self, *specials: str) -> bool:
        """Two pieces can be in one battle, even if each bends the rule only for itself."""
        present = self._program.presence.keys()
        return all(any(present & sort.kinds for sort in self._types[each]) for each in specials)

    def _may_coincide(self, one: Guard, other: Guard) -> bool:
        both = code.all_of([one.condition, other.condition])
        return bool(one.selves and other.selves) or not self._contradictions.reason(both, {})

    def begin_move(self, is_forced: bool) -> None:
        self._bending.clear()
        if not is_forced:
            self.lately.clear()

    def applied(self, rule: str, target: str) -> None:
        """Two meet if both bend it in the course of one move."""
        self.lately.add(target)
        if (owner := self._owners.get(rule)) and owner not in (others := self._bending[target]):
            self._reach(Pair((min(owner, each), max(owner, each)), target) for each in others)
            others.add(owner)

    def entered(self, state: State, cause: Cause) -> None:
        if cause.name not in self.procedures:
            return
        self.lately.add(cause.name)
        things = taking_part(state, cause, self.procedures[cause.name])
        specials = frozenset[str]().union(*map(self.specials_of, things))
        self._reach(Pair((special,), cause.name) for special in specials)

    def took_part(self, procedure: str, who: Thing | types.ThingType) -> None:
        names = [who.name, *who.kinds] if isinstance(who, Thing) else [k.name for k in who.kinds]
        self._reach(Pair((special,), procedure) for special in self._names.intersection(names))

    def met(self, rule: str, other: str, target: str) -> None:
        owners = sorted(self._owners.get(each, "") for each in (rule, other))
        self._reach([Pair((*owners,), target)])

    def _reach(self, pairs: Iterable[Pair]) -> None:
        for pair in pairs:
            if pair in self.unreached:
                del self.unreached[pair]
                self.left_for.subtract(pair.specials)
