"""The values that rules work with, and their plain names."""

import re
from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from typing import TypeAlias

from chitlang.dsl import limits, types
from chitlang.dsl.things import Thing

Number: TypeAlias = int | Fraction
Value: TypeAlias = "bool | Number | str | Thing | tuple[Value, ...] | None"
Items: TypeAlias = tuple[Value, ...]

_OWN_KEYS = frozenset({Thing, int})
_DIGITS = rf"[0-9]{{1,{limits.NUMBER_DIGITS // 2}}}"
_NUMBER = re.compile(rf"-?{_DIGITS}((\.|/(?!0*$)){_DIGITS})?")
_WORDS = {
    "nothing": None,
    **dict.fromkeys(("yes", "true", "on"), True),
    **dict.fromkeys(("no", "false", "off"), False),
}


def key(value: Value) -> object:
    """Equal just when two values are. Python alone would take yes for 1."""
    if type(value) is tuple:
        return keys(value)
    return (bool, value) if type(value) is bool else value


def keys(items: Items) -> tuple[object, ...]:
    return items if _OWN_KEYS.issuperset(map(type, items)) else tuple(map(key, items))


def without_repeats(items: Items) -> Items:
    if len(set(items)) == len(items):
        return items
    firsts: dict[object, Value] = {}
    for item in items:
        firsts.setdefault(key(item), item)
    return tuple(firsts.values())


def type_of(value: object) -> types.Type:
    match value:
        case None:
            return types.NOTHING
        case bool():
            return types.YES_NO
        case int():
            return types.WHOLE
        case Fraction():
            return types.FRACTION
        case str():
            return types.TEXT
        case Thing():
            return value.type
    assert isinstance(value, tuple)
    item: types.Type = types.NEVER
    for each in dict.fromkeys(map(type_of, value)):
        item = types.join(item, each) or types.ANYTHING
    return types.ListOf(item)


def plain_id(value: Value) -> str:
    """A name that is the same in every process. Two values may share one: see `numbered`."""
    if isinstance(value, Thing):
        return value.name
    if isinstance(value, tuple):
        return "+".join(map(plain_id, value)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "nothing" if value is None else str(value)


def numbered(names: Iterable[str]) -> list[str]:
    """Ids that all differ: the second `hidden` is `hidden~2`."""
    if len(set(names := list(names))) == len(names):
        return names
    ids: dict[str, None] = {}
    repeats: Counter[str] = Counter()
    for name in names:
        id_ = name
        while id_ in ids:
            repeats[name] += 1
            id_ = f"{name}~{repeats[name] + 1}"
        ids[id_] = None
    return list(ids)


def ids_of(items: Items) -> list[str]:
    return numbered(map(plain_id, items))


def id_among(items: Items, item: Value) -> str:
    return ids_of(items)[keys(items).index(key(item))]


def plain_values(word: str) -> list[Value]:
    """What a typed word could mean, other than a thing or text."""
    if not _NUMBER.fullmatch(word):
        return [_WORDS[word]] if word in _WORDS else []
    number = Fraction(word)
    return [number.numerator if number.denominator == 1 else number]
