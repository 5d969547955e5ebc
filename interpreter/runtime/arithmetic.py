"""Exact numbers and lists, held within their limits."""

from collections.abc import Callable
from fractions import Fraction
from itertools import compress
from math import ceil, floor
from typing import Any

from chitlang.dsl import limits
from chitlang.dsl.things import Thing
from chitlang.dsl.values import Items, Number, Value, keys
from chitlang.interpreter.runtime.bulk import bulk_of_all
from chitlang.interpreter.runtime.faults import TroubleError
from chitlang.interpreter.runtime.registry import builtin
from chitlang.interpreter.runtime.state import State

_SHORT = 16
COST_OF_A_FRACTION = 8
_FINER_THAN_ANY: int = 100 * limits.NUMBER**2


def bounded(number: Number) -> Number:
    if -limits.NUMBER < number.numerator < limits.NUMBER and number.denominator < limits.NUMBER:
        return number.numerator if number.denominator == 1 else number
    raise TroubleError("Number too large", f"the limit is {limits.NUMBER_DIGITS} digits")


def settled(state: State, number: Number) -> Number:
    """The result of a sum or a product, unless it is plainly a small whole number."""
    state.steps -= COST_OF_A_FRACTION
    return bounded(number)


def ordinal(number: Number) -> int:
    """A whole number that sorts as this one does, since fractions are slow to compare."""
    return number.numerator * _FINER_THAN_ANY // number.denominator


def refuse_long(size: int) -> None:
    if size > limits.COLLECTION_SIZE:
        raise TroubleError("List too long", f"the limit is {limits.COLLECTION_SIZE:,} items")


def quotient(one: Number, other: Number) -> Number:
    return bounded(Fraction(one, _divisor(other)))


@builtin("@over")
def over(state: State, depth: int, one: Number, other: Number) -> Number:
    state.steps -= 5 if type(one) is type(other) is int else COST_OF_A_FRACTION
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
    if not unwanted:
        return items
    if len(unwanted) == 1 and type(lone := unwanted[0]) is Thing:
        return tuple([item for item in state.charge(items) if item is not lone])
    barred = set(keys(state.compare(unwanted)))
    return tuple(compress(items, [each not in barred for each in keys(state.compare(items))]))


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
    size, level, lists = 0, 1, [items]
    while lists:
        if level > limits.LIST_DEPTH:
            raise TroubleError("Nested too deeply", f"lists may nest {limits.LIST_DEPTH} deep")
        refuse_long(size := size + (found := sum(map(len, lists))))
        state.spend(found + 2)
        level, lists = level + 1, [item for each in lists for item in each if type(item) is tuple]
    return items


@builtin("@weighed")
def weighed(state: State, depth: int, items: Items | None) -> Items | None:
    if items:
        state.spend(bulk_of_all(items) >> 3)
    return items


@builtin("total")
def total(state: State, depth: int, numbers: tuple[Number, ...]) -> Number:
    result: Number = 0
    for number in state.charge(numbers):
        result += number
        if type(result) is not int or not -limits.NUMBER < result < limits.NUMBER:
            state.spend(COST_OF_A_FRACTION)
            result = bounded(result)
    return result


def _of_numbers(name: str, function: Callable[..., Any]) -> None:
    @builtin(name)
    def charged(state: State, depth: int, *numbers: Number) -> Any:
        state.steps -= 2 if type(numbers[0]) is type(numbers[-1]) is int else 4
        return function(*numbers)


_of_numbers("round_down", floor)
_of_numbers("round_up", ceil)
_of_numbers("max", max)
_of_numbers("min", min)


@builtin("greatest")
def greatest(state: State, depth: int, numbers: tuple[Number, ...]) -> Number | None:
    return max(state.compare(numbers), default=None)


@builtin("least")
def least(state: State, depth: int, numbers: tuple[Number, ...]) -> Number | None:
    return min(state.compare(numbers), default=None)
