"""Primitives for tuples, lists and dicts. They take and give words, except where they say not.

A list is a tuple with room to grow, and a change gives the list back, since it may have moved. To
make a tuple of a list freezes it, and any later change is then made to a copy.
"""

from chitlang.dsl.limits import COLLECTION_SIZE
from chitlang.interpreter.compiler.wasm.raw import (
    copy,
    load,
    load_long,
    raw,
    store,
    store_long,
    trap,
)
from chitlang.interpreter.compiler.wasm.words import (
    CLOCK,
    DICT,
    EMPTY,
    FRACTION,
    HEAP,
    LIST,
    NOTHING,
    OTHER,
    PHRASE,
    SEEN,
    SEEN_ENTRIES,
    THING,
    TUPLE,
    WHOLE,
    YES,
    ZERO,
)

_FEW_KEYS = 8
_SHORT = 160


def sort(block: int) -> int:
    return load(block - 3)


def size(block: int) -> int:
    """A plain number."""
    return load(block + 1) >> 2


def item(block: int, place: int) -> int:
    """At a plain number."""
    return load(block + 5 + 4 * place)


def new_block(its_sort: int, count: int, room: int) -> int:
    """Of plain numbers of items."""
    block = load(HEAP)
    store(HEAP, block + 8 + 4 * room)
    store(block, its_sort)
    store(block + 4, count << 2 | 1)
    return block | 3


def _copy_items(to: int, source: int, length: int) -> None:
    """The machine's own copy is slow to start. This may spoil one more word, of unused memory."""
    if length > _SHORT:
        copy(to, source, length)
        return
    for at in range(0, length, 8):
        store_long(to + at, load_long(source + at))


@raw
def sort_of(value: int) -> int:
    if value & 3 == 3:
        return TUPLE if sort(value) == LIST else sort(value)
    return WHOLE if value & 1 else THING if value > YES else OTHER


@raw
def as_sort(block: int, its_sort: int) -> int:
    """Only for one that has just been made."""
    store(block - 3, its_sort)
    return block


@raw
def frozen(items: int) -> int:
    return _frozen(item(items, 0) if sort(items) == DICT else items)


def _frozen(items: int) -> int:
    if sort(items) == LIST:
        store(items - 3, TUPLE)
    return items


@raw
def equal(one: int, other: int) -> bool:
    """The words of a phrase are never put together, so it cannot be compared."""
    if one == other or one & other & 3 != 3:
        return one == other
    if sort(one) == PHRASE or sort(other) == PHRASE:
        trap()
    if sort(one) >= FRACTION or sort(other) >= FRACTION:  # noqa: SIM102
        if sort(one) != FRACTION or sort(other) != FRACTION:
            return False
    if size(one) != size(other):
        return False
    for at in range(0, size(one), 1):  # noqa: SIM110
        if not same(item(one, at), item(other, at)):
            return False
    return True


def same(one: int, other: int) -> bool:
    """The sorts after a phrase are equal to no other, which spares most calls."""
    return one == other or (
        one & other & 3 == 3
        and (sort(one) <= PHRASE or sort(other) <= PHRASE)
        and equal(one, other)
    )


def hash_of(value: int) -> int:
    """A plain number."""
    return _hash_of_block(value) if value & 3 == 3 else value * 0x9E3779B1 >> 18 & 0xFFFFFFF


def _hash_of_block(block: int) -> int:
    if sort(block) > PHRASE:
        return hash_of(block - 1)
    if sort(block) == PHRASE:
        trap()
    found = 7
    for at in range(0, size(block), 1):
        found = (found * 1021 + hash_of(item(block, at))) & 0xFFFFFFF
    return found


@raw
def place_of(items: int, wanted: int) -> int:
    """Or nothing."""
    if wanted & 3 == 3:
        for at in range(0, size(items), 1):
            if same(item(items, at), wanted):
                return at << 2 | 1
        return NOTHING
    for at in range(0, size(items), 1):
        if item(items, at) == wanted:
            return at << 2 | 1
    return NOTHING


@raw
def joined(one: int, other: int) -> int:
    return both(one, other)


def both(one: int, other: int) -> int:
    if one == EMPTY or other == EMPTY:
        return _frozen(one + other - EMPTY)
    block = new_block(TUPLE, size(one) + size(other), size(one) + size(other))
    _copy_items(block + 5, one + 5, 4 * size(one))
    _copy_items(block + 5 + 4 * size(one), other + 5, 4 * size(other))
    return block


def _clamped(end: int, count: int) -> int:
    return (end + count if end + count > 0 else 0) if end < 0 else end if end < count else count


@raw
def sliced(items: int, low: int, high: int) -> int:
    low = _clamped(low >> 2, size(items))
    count = (_clamped(high >> 2, size(items)) if high else size(items)) - low
    if count <= 0:
        return EMPTY
    block = new_block(TUPLE, count, count)
    _copy_items(block + 5, items + 5 + 4 * low, 4 * count)
    return block


def _with_room(items: int) -> int:
    """A list has room up to the next power of two."""
    room = 8
    while room <= size(items):
        room *= 2
    block = new_block(LIST, size(items), room)
    _copy_items(block + 5, items + 5, 4 * size(items))
    return block


@raw
def appended(items: int, value: int) -> int:
    count = size(items)
    if sort(items) != LIST or (count >= 8 and not count & (count - 1)):
        items = _with_room(items)
    store(items + 5 + 4 * count, value)
    store(items + 1, load(items + 1) + 4)
    return items


@raw
def changeable(items: int) -> int:
    return items if sort(items) == LIST else _with_room(items)


@raw
def shortened(items: int) -> int:
    """A list, less its last item."""
    store(items + 1, load(items + 1) - 4)
    return items if size(items) else EMPTY


@raw
def are_surely_distinct(items: int) -> bool:
    """By their hashes alone, in a table whose entries lapse as the clock moves on."""
    if 2 * size(items) > SEEN_ENTRIES:
        return False
    now = load(CLOCK) + 4
    store(CLOCK, now)
    for at in range(0, size(items), 1):
        found = hash_of(item(items, at))
        slot = found & (SEEN_ENTRIES - 1)
        while load(SEEN + 8 * slot) == now:
            if load(SEEN + 8 * slot + 4) == found:
                return False
            slot = (slot + 1) & (SEEN_ENTRIES - 1)
        store(SEEN + 8 * slot, now)
        store(SEEN + 8 * slot + 4, found)
    return True


# A dict holds its keys, its values and, once it has more than a few, a table of their places.


@raw
def new_dict() -> int:
    block = new_block(DICT, 0, 3)
    store(block + 5, EMPTY)
    store(block + 9, EMPTY)
    store(block + 13, NOTHING)
    return block


def _slot(mapping: int, key: int) -> int:
    """The address in the table that has the key's place, or that is free for it."""
    table, keys = item(mapping, 2), item(mapping, 0)
    at = hash_of(key) & (size(table) - 1)
    while item(table, at) and not same(load(keys + 4 + item(table, at)), key):
        at = (at + 1) & (size(table) - 1)
    return table + 5 + 4 * at


@raw
def place_of_key(mapping: int, key: int) -> int:
    return load(_slot(mapping, key)) if item(mapping, 2) else place_of(item(mapping, 0), key)


@raw
def put(mapping: int, key: int, value: int) -> int:
    place = place_of_key(mapping, key)
    if place:
        store(mapping + 9, changeable(item(mapping, 1)))
        store(item(mapping, 1) + 4 + place, value)
        return mapping
    count = size(mapping)
    store(mapping + 5, appended(item(mapping, 0), key))
    store(mapping + 9, appended(item(mapping, 1), value))
    store(mapping + 1, load(mapping + 1) + 4)
    if count >= _FEW_KEYS and 2 * count >= size(item(mapping, 2) | 3):
        store(mapping + 13, new_block(TUPLE, 8 * count, 8 * count))
        for at in range(0, 32 * count, 4):
            store(item(mapping, 2) + 5 + at, NOTHING)
        for at in range(0, count, 1):
            store(_slot(mapping, item(item(mapping, 0), at)), at << 2 | ZERO)
    if count >= _FEW_KEYS:
        store(_slot(mapping, key), count << 2 | ZERO)
    return mapping


@raw
def weight_of(items: int, levels: int) -> int:
    """Its items, and theirs. It traps if they nest more deeply, or are very many."""
    found = size(items)
    if levels == ZERO:
        trap()
    for at in range(0, size(items), 1):
        if item(items, at) & 3 == 3 and sort(item(items, at)) <= LIST:
            found += weight_of(item(items, at), levels - 4) >> 2
        if found > COLLECTION_SIZE:
            trap()
    return found << 2 | 1
