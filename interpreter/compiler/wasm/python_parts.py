"""Stand-ins for the parts of Python and its library that the runtime uses."""

import math
from bisect import insort
from collections import Counter
from fractions import Fraction
from heapq import heappop, heappush
from itertools import combinations, compress, product
from typing import Any

from chitlang.dsl.program import Band, Interval
from chitlang.interpreter.compiler.wasm import blocks, heaps, numbers
from chitlang.interpreter.compiler.wasm.forms import instead_of, peek, poke

_FEW_TO_SORT = 24

# Sequences


@instead_of(tuple, list, "copy")
def as_tuple(items: Any) -> Any:
    return blocks.frozen(items)


def items_of(items: Any) -> Any:
    return peek(items, 0) if type(items) is dict else items


def item_at(items: Any, key: Any) -> Any:
    return get(items, key) if type(items) is dict else peek(items, key)


def with_item(items: Any, key: Any, value: Any) -> Any:
    if type(items) is dict:
        return blocks.put(items, key, value)
    items = blocks.changeable(items)
    poke(items, key, value)
    return items


def contains(items: Any, item: Any) -> Any:
    return (
        _spans(items, item)
        if type(items) is Interval or type(items) is Band
        else blocks.has(items, item)
    )


def _spans(band: Any, number: Any) -> Any:
    if type(band) is Interval:
        return Interval.__contains__(band, number)
    return Band.__contains__(band, number)


@instead_of("append", changes=True)
def append(items: Any, item: Any) -> Any:
    return blocks.appended(items, item)


@instead_of("clear", changes=True)
def clear(items: Any) -> Any:
    return ()


@instead_of("insert", changes=True)
def insert(items: Any, place: Any, item: Any) -> Any:
    return (*items[:place], item, *items[place:])


@instead_of("remove", changes=True)
def remove(items: Any, item: Any) -> Any:
    place = items.index(item)
    return items[:place] + items[place + 1 :]


@instead_of("index")
def index(items: Any, item: Any) -> Any:
    if (place := blocks.place_of(items, item)) is None:
        raise ValueError
    return place


@instead_of(range)
def whole_numbers(low: Any, high: Any = None) -> Any:
    return [number for number in range(0 if high is None else low, low if high is None else high)]  # noqa: C416


@instead_of(reversed)
def backward(items: Any) -> Any:
    return blocks.backward(items)


@instead_of(enumerate)
def numbered(items: Any) -> Any:
    items = items_of(items)
    return [(place, peek(items, place)) for place in range(len(items))]


@instead_of(zip)
def side_by_side(*lists: Any, strict: Any = False) -> Any:
    length = min([len(each) for each in lists])
    return [[peek(items_of(each), place) for each in lists] for place in range(length)]


@instead_of(compress)
def chosen(items: Any, wishes: Any) -> Any:
    return [peek(items, place) for place in range(len(items)) if peek(wishes, place)]


@instead_of(combinations)
def pairs(items: Any, two: Any) -> Any:
    size = len(items)
    return [(items[one], items[other]) for one in range(size) for other in range(one + 1, size)]


@instead_of(product)
def every_way(*lists: Any) -> Any:
    if len(lists) == 1:
        return [(item,) for item in lists[0]]
    found: Any = ((),)
    for items in lists:
        found = [(*start, item) for start in found for item in items]
    return found


# Sorting


@instead_of(sorted)
@instead_of("sort", changes=True)
def in_order(items: Any, key: Any) -> Any:
    if len(items) > _FEW_TO_SORT:
        return _heap_sorted(items, key)
    scores, found = [key(item) for item in items], [item for item in items]  # noqa: C416
    for last in range(1, len(items)):
        score, item, place = peek(scores, last), peek(found, last), last
        while place and score < peek(scores, place - 1):
            poke(scores, place, peek(scores, place - 1))
            poke(found, place, peek(found, place - 1))
            place -= 1
        poke(scores, place, score)
        poke(found, place, item)
    return found


def _heap_sorted(items: Any, key: Any) -> Any:
    heap: Any = []
    for place in range(len(items)):
        heappush(heap, (key(peek(items, place)), place))
    return [peek(items, heappop(heap)[1]) for _ in range(len(items))]


@instead_of(insort, changes=True)
def insert_thing(things: Any, thing: Any, key: Any) -> Any:
    """The only key that is used is the order of things."""
    place = len(things)
    things = blocks.appended(things, thing)
    while place and peek(things, place - 1).order > thing.order:
        poke(things, place, peek(things, place - 1))
        place -= 1
    poke(things, place, thing)
    return things


@instead_of(heappush, changes=True)
def push(heap: Any, item: Any) -> Any:
    return heaps.pushed(heap, item)


@instead_of(heappop, changes=True)
def without_least(heap: Any) -> Any:
    return heaps.without_least(heap)


# Dicts, and sets, which are dicts of nothing


@instead_of(set, dict.fromkeys)
def from_keys(keys: Any, value: Any = None) -> Any:
    mapping = blocks.new_dict()
    for key in keys:
        blocks.put(mapping, key, value)
    return mapping


@instead_of(frozenset)
def distinct(items: Any) -> Any:
    return tuple(from_keys(items)) if items else ()


def from_pairs(pairs: Any) -> Any:
    mapping = blocks.new_dict()
    for key, value in pairs:
        blocks.put(mapping, key, value)
    return mapping


@instead_of(Counter)
def counted(items: Any) -> Any:
    counts: Any = {}
    for item in items:
        counts[item] = counts.get(item, 0) + 1
    return counts


@instead_of("get")
def get(mapping: Any, key: Any, default: Any = None) -> Any:
    return blocks.got(mapping, key, default)


@instead_of("add")
def add(members: Any, item: Any) -> Any:
    return blocks.put(members, item, 0)


@instead_of("values")
def values(mapping: Any) -> Any:
    return tuple(peek(mapping, 1))


@instead_of("items")
def items_in(mapping: Any) -> Any:
    """A mapping among the constants is its pairs already."""
    return zip(mapping, mapping.values(), strict=True) if type(mapping) is dict else mapping


# Numbers


@instead_of(sum)
def total(amounts: Any) -> Any:
    found = 0
    for amount in amounts:
        found += amount
    return found


@instead_of(max)
def greatest(items: Any, default: Any = None) -> Any:
    for place in range(len(items)):
        if not place or peek(items, place) > default:
            default = peek(items, place)
    return default


@instead_of(min)
def least(items: Any, default: Any = None) -> Any:
    for place in range(len(items)):
        if not place or peek(items, place) < default:
            default = peek(items, place)
    return default


@instead_of(math.floor)
def round_down(number: Any) -> Any:
    return numbers.rounded_down(number)


@instead_of(math.ceil)
def round_up(number: Any) -> Any:
    return -numbers.rounded_down(-number)


def quotient(one: Any, other: Any) -> Any:
    return numbers.rounded_down(numbers.over(one, other))


def remainder(one: Any, other: Any) -> Any:
    return one - other * quotient(one, other)


@instead_of(Fraction)
def fraction(top: Any, bottom: Any = 1) -> Any:
    return numbers.over(top, bottom)


@instead_of("as_integer_ratio")
def as_ratio(number: Any) -> Any:
    return (number, 1) if type(number) is int else (number[0], number[1])


@instead_of("bit_length")
def bit_length(number: Any) -> Any:
    length = 0
    while number >> length:
        length += 1
    return length
