"""How long it takes to compare or hash a value, in eighths of a step."""

from collections.abc import Callable
from fractions import Fraction
from types import NoneType
from typing import Any

from chitlang.dsl import types
from chitlang.dsl.things import Thing
from chitlang.dsl.values import Items, Value

LIGHT = frozenset({Thing, int, bool, NoneType})
"""The sorts of value that are equal just when they are the same, and take one eighth."""
_FRACTION = 16


def bulk(value: Value) -> int:
    if type(value) is tuple:
        is_light = LIGHT.issuperset(map(type, value))
        return 8 + (len(value) >> 2 if is_light else sum(map(bulk, value)))
    if isinstance(value, str):
        return 3 + (len(value) >> 8)
    return _FRACTION if type(value) is Fraction else 1


def bulk_of_all(items: Items) -> int:
    return len(items) if LIGHT.issuperset(map(type, items)) else sum(map(bulk, items))


def measure_of(type_: types.Type) -> Callable[[Any], int] | None:
    """The quickest way to the bulk of values of a type, or None if they are all light."""

    def is_light(each: types.Type) -> bool:
        each = types.present(each)
        return isinstance(each, types.ThingType) or each in (types.WHOLE, types.YES_NO)

    if isinstance(type_, types.ListOf) and is_light(type_.item):
        return len
    return None if is_light(type_) else bulk
