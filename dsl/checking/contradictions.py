"""Finds tests that cannot all pass. It may miss some, but what it finds is so."""

import operator
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import chain, pairwise
from typing import Any, NamedTuple

from chitlang.dsl import code
from chitlang.dsl.things import Thing

_SIGNS: dict[str, Callable[[Any, Any], Any]] = {
    "is": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_MIRRORED = {"is": "is", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
_MOST_CASES = 32
_CONTRADICTION = "its tests contradict each other"


class Fact(NamedTuple):
    test: code.Expression
    holds: bool


Case = list[Fact]


def cases(test: code.Expression, holds: bool = True) -> list[Case]:
    """The ways in which a test can come out so. A large one is left as it is."""
    match test:
        case code.Not(operand):
            return cases(operand, not holds)
        case code.Compare("not in", left, right):
            return cases(code.Compare("in", left, right), not holds)
        case code.Constant(bool(value)):
            return [[]] * (value == holds)
        case code.Logic(word, operands) if (word == "or") == holds:
            found = [case for each in operands for case in cases(each, holds)]
            return found if len(found) <= _MOST_CASES else [[Fact(test, holds)]]
        case code.Logic(_, operands):
            found = [[]]
            for each in operands:
                ways = cases(each, holds)
                ways = ways if len(found) * len(ways) <= _MOST_CASES else [[Fact(each, holds)]]
                found = [case + way for case in found for way in ways]
            return found
    return [[Fact(test, holds)]]


class Contradictions:
    def __init__(self, things: Iterable[Thing], patterns: Iterable[Thing]) -> None:
        """Every thing that is declared, and a pattern for every one that can be made."""
        self._patterns = set(patterns)
        self._members: dict[str, list[Thing]] = defaultdict(list)
        for thing in (*things, *self._patterns):
            for kind in thing.kinds:
                self._members[kind].append(thing)

    def reason(self, test: code.Expression, kinds: Mapping[code.Local, Sequence[str]]) -> str:
        """Why it never passes, given the kinds of some locals; or nothing, if it may."""
        known = [Fact(code.IsKind(local, k), True) for local, names in kinds.items() for k in names]
        reasons: dict[str, None] = {}
        for case in cases(test):
            if not (reason := next(self._reasons(known + case), "")):
                return ""
            reasons[reason] = None
        return "; ".join(reasons) or "its condition is never true"

    def _reasons(self, case: Case) -> Iterator[str]:
        facts = set(case)
        if any(Fact(test, not holds) in facts for test, holds in case):
            yield _CONTRADICTION
        bounds: dict[code.Expression, list[_Bound]] = defaultdict(list)
        kinds: dict[code.Expression, dict[str, bool]] = defaultdict(dict)
        for test, holds in case:
            match test:
                case code.IsKind(subject, kind):
                    kinds[subject][kind] = holds
                case code.Compare(sign, subject, code.Constant(value)) if sign in _SIGNS:
                    bounds[subject].append(_Bound(sign, value, holds))
                case code.Compare(sign, code.Constant(value), subject) if sign in _SIGNS:
                    bounds[subject].append(_Bound(_MIRRORED[sign], value, holds))
        if not all(map(_can_be_met, bounds.values())):
            yield _CONTRADICTION
        for subject, tests in kinds.items():
            yield from self._lacking(subject, tests, bounds)

    def _lacking(
        self,
        subject: code.Expression,
        tests: Mapping[str, bool],
        bounds: Mapping[code.Expression, Sequence["_Bound"]],
    ) -> Iterator[str]:
        wanted = [kind for kind, holds in tests.items() if holds]
        for kind in (kind for kind in wanted if not self._members[kind]):
            yield f"no `{kind}` is declared, and none is ever made"
        if not wanted:
            return
        fewest = min((self._members[kind] for kind in wanted), key=len)
        things = (t for t in fewest if all((k in t.kinds) == holds for k, holds in tests.items()))
        if not (first := next(things, None)):
            words = (f"{'' if holds else 'not '}`{kind}`" for kind, holds in tests.items())
            yield f"nothing is {' and '.join(words)}"
        elif not any(self._may_fit(thing, subject, bounds) for thing in chain([first], things)):
            yield f"no `{wanted[-1]}` passes its tests"

    def _may_fit(
        self,
        thing: Thing,
        subject: code.Expression,
        bounds: Mapping[code.Expression, Sequence["_Bound"]],
    ) -> bool:
        """Only what is printed is certain, and `new` may print anything."""
        if thing in self._patterns:
            return True
        if isinstance(subject, code.Constant) and subject.value is not thing:
            return False
        for part, limits in bounds.items():
            is_figure = isinstance(part, code.Read) and part.subject == subject
            if part == subject:
                value: object = thing
            elif is_figure and isinstance(part, code.Read) and not part.field.changing:
                value = thing.printed.get(part.field.name)
            else:
                continue
            if value is not None and not all(each.admits(value) for each in limits):
                return False
        return True


def _is_number(value: object) -> bool:
    return type(value) in (int, Fraction)


class _Bound(NamedTuple):
    sign: str
    value: Any
    holds: bool

    def admits(self, value: object) -> bool:
        """Or might: only numbers and things are compared."""
        are_numbers = _is_number(value) and _is_number(self.value)
        are_things = isinstance(value, Thing) and isinstance(self.value, Thing | None)
        if are_numbers or (are_things and self.sign == "is"):
            return bool(_SIGNS[self.sign](value, self.value)) == self.holds
        return True


def _can_be_met(bounds: Sequence[_Bound]) -> bool:
    """If any number will do, then one at a bound, between two or beyond them all will."""
    candidates = [each.value for each in bounds if each.sign == "is" and each.holds]
    if not candidates:
        numbers = sorted({each.value for each in bounds if _is_number(each.value)})
        between = (Fraction(one + other) / 2 for one, other in pairwise(numbers))
        candidates = [numbers[0] - 1, *numbers, *between, numbers[-1] + 1] if numbers else [None]
    return any(all(each.admits(value) for each in bounds) for value in candidates)
