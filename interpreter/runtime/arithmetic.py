"""Exact numbers and lists, held within their limits."""

from collections.abc import Callable
from fractions import Fraction
from math import ceil, floor
from typing import Any

from chitlang.dsl import limits
from chitlang.dsl.values import Items, Number, Value, key, keys
from chitlang.interpreter.runtime.faults import TroubleError
from chitlang.interpreter.runtime.registry import builtin
from chitlang.interpreter.runtime.state import State

_SHORT = 16


def bounded(number: Number) -> Number:
    if -limits.NUMBER < number.numerator < limits.NUMBER and number.denominator < limits.NUMBER:
        return number.numerator if number.denominator == 1 else number
    raise TroubleError("Number too large", f"the limit is {limits.NUMBER_DIGITS} digits")


def refuse_long(size: int) -> None:
    if size > limits.COLLECTION_SIZE:
        raise TroubleError("List too long", f"the limit is {limits.COLLECTION_SIZE:,} items")


def quotient(one: Number, other: Number) -> Number:
    return bounded(Fraction(one, _divisor(other)))


@builtin("@over")
def over(state: State, depth: int, one: Number, other: Number) -> Number:
    state.steps -= 5
    return quotient(one, other)


@builtin("remainder")
def remainder(state: State, depth: int, number: int, divisor: int) -> Number:
    return number % _divisor(divisor)


def _divisor(number: Number) -> Number:
    if number == 0:
        raise TroubleError("Division by zero", "the divisor is 0")
    return number


@builtin("@joined")
def joined(state: State, depth: int, one: Items, other: Items) -> Items:
    if (size := len(one) + len(other)) > _SHORT:
        refuse_long(size)
        state.spend(size >> 3)
    return one + other


@builtin("@without", tells_apart=(1,))
def without(state: State, depth: int, items: Items, unwanted: Items) -> Items:
    barred = set(keys(state.charge(unwanted)))
    if state.charge(items) is keys(items):
        return tuple([item for item in items if item not in barred])
    return tuple([item for item in items if key(item) not in barred])


@builtin("@range")
def whole_numbers(state: State, depth: int, low: int, high: int) -> Items:
    refuse_long(high - low + 1)
    return state.charge(tuple(range(low, high + 1)))


@builtin("@collected")
def collected(state: State, depth: int, items: list[Value]) -> Items:
    refuse_long(len(items))
    return tuple(items)


@builtin("@nested")
def nested(state: State, depth: int, items: Items) -> Items:
    size, waiting = 0, [(items, 1)]
    while waiting:
        inner, level = waiting.pop()
        refuse_long(size := size + len(state.charge(inner)))
        if level > limits.LIST_DEPTH:
            raise TroubleError("Nested too deeply", f"lists may nest {limits.LIST_DEPTH} deep")
        waiting += [(item, level + 1) for item in inner if isinstance(item, tuple)]
    return items


@builtin("@weighed")
def weighed(state: State, depth: int, items: Items | None) -> Items | None:
    return items and state.search(items)


@builtin("total")
def total(state: State, depth: int, numbers: tuple[Number, ...]) -> Number:
    result: Number = 0
    for number in state.charge(numbers):
        result = bounded(result + number)
    return result


def _plain(name: str, function: Callable[..., Any]) -> None:
    builtin(name)(lambda state, depth, *numbers: function(*numbers))


_plain("round_down", floor)
_plain("round_up", ceil)
_plain("max", max)
_plain("min", min)


@builtin("greatest")
def greatest(state: State, depth: int, numbers: tuple[Number, ...]) -> Number | None:
    return max(state.charge(numbers), default=None)


@builtin("least")
def least(state: State, depth: int, numbers: tuple[Number, ...]) -> Number | None:
    return min(state.charge(numbers), default=None)
