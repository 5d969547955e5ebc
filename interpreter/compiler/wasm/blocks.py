"""Primitives for tuples, lists and dicts. They take and give words, except where they say not.

A list is a tuple with room to grow, and a change gives the list back, since it may have moved. To
make a tuple of a list freezes it, and any later change is then made to a copy.
"""

from chitlang.dsl.limits import COLLECTION_SIZE
from chitlang.interpreter.compiler.wasm.raw import (
    copy,
    copy_four,
    fill_with_nothing,
    leading_zeros,
    load,
    lowest_bit,
    match_four,
    raw,
    store,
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
    TEXT,
    THING,
    TUPLE,
    WHOLE,
    YES,
    ZERO,
)

FIRST_ROOM = 16
_FEW_KEYS = 8
_SHORT = 400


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
    """The machine's own copy is slow to start. This may spoil a few more, unused, words."""
    if length > _SHORT:
        copy(to, source, length)
        return
    copy_four(to, source)
    for at in range(16, length, 16):
        copy_four(to + at, source + at)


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
    return _hash_of_block(value) if value & 3 == 3 and sort(value) <= PHRASE else _spread(value)


def _spread(word: int) -> int:
    return word * 0x9E3779B1 >> 18 & 0xFFFFFFF


@raw
def _hash_of_block(block: int) -> int:
    if sort(block) == PHRASE:
        trap()
    found = 7
    for at in range(0, size(block), 1):
        each = item(block, at)
        is_deep = each & 3 == 3 and sort(each) <= PHRASE
        found = (found * 1021 + (_hash_of_block(each) if is_deep else _spread(each))) & 0xFFFFFFF
    return found


@raw
def place_of(items: int, wanted: int) -> int:
    """Or nothing."""
    return _place_of_block(items, wanted) if wanted & 3 == 3 else _place_of(items, wanted)


def _place_of(items: int, wanted: int) -> int:
    """It takes no phrase for a text."""
    if wanted & 3 == 3 and sort(wanted) <= PHRASE:
        return _place_of_block(items, wanted)
    length = load(items + 1) - 1
    for at in range(0, length, 16):
        matches = match_four(items + 5 + at, wanted)
        if matches:
            at += 4 * lowest_bit(matches)
            return at | 1 if at < length else NOTHING
    return NOTHING


@raw
def _place_of_block(items: int, wanted: int) -> int:
    for at in range(0, size(items), 1):
        if same(item(items, at), wanted):
            return at << 2 | 1
    return NOTHING


@raw
def with_last(items: int, last: int) -> int:
    items = item(items, 0) if sort(items) == DICT else items
    block = new_block(TUPLE, size(items) + 1, size(items) + 1)
    _copy_items(block + 5, items + 5, 4 * size(items))
    store(block + 5 + 4 * size(items), last)
    return block


@raw
def backward(items: int) -> int:
    if size(items) < 2:
        return _frozen(items)
    block = new_block(TUPLE, size(items), size(items))
    for at in range(0, size(items), 1):
        store(block + 5 + 4 * at, item(items, size(items) - 1 - at))
    return block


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


def _room(count: int) -> int:
    """A list has room up to the next power of two."""
    return 1 << 64 - leading_zeros(count | FIRST_ROOM - 1)


@raw
def with_room_for(items: int, more: int) -> int:
    block = new_block(LIST, size(items), _room(size(items) + (more >> 2)))
    _copy_items(block + 5, items + 5, 4 * size(items))
    return block


@raw
def cut_to(items: int, count: int) -> int:
    """A list that was the last block made gives back the room that it does not need."""
    store(items + 1, count)
    store(HEAP, items - 3 if count == ZERO else items + 5 + 4 * _room(count >> 2))
    return EMPTY if count == ZERO else items


@raw
def appended(items: int, value: int) -> int:
    return _appended(items, value)


def _appended(items: int, value: int) -> int:
    count = size(items)
    if sort(items) != LIST or (count >= FIRST_ROOM and not count & (count - 1)):
        items = with_room_for(items, ZERO)
    store(items + 5 + 4 * count, value)
    store(items + 1, load(items + 1) + 4)
    return items


@raw
def changeable(items: int) -> int:
    return items if sort(items) == LIST else with_room_for(items, ZERO)


@raw
def are_surely_distinct(items: int) -> bool:
    """A thing is stamped with the time, in its row's first word. Others go by their hashes."""
    now = load(CLOCK) + 4
    store(CLOCK, now)
    for at in range(0, size(items), 1):
        each = item(items, at)
        if each & 3 == 2 and each > YES:
            if load(each - 2) == now:
                return False
            store(each - 2, now)
        elif 2 * at > SEEN_ENTRIES or _was_seen(hash_of(each), now):
            return False
    return True


def _was_seen(found: int, now: int) -> bool:
    slot = found & (SEEN_ENTRIES - 1)
    while load(SEEN + 8 * slot) == now:
        if load(SEEN + 8 * slot + 4) == found:
            return True
        slot = (slot + 1) & (SEEN_ENTRIES - 1)
    store(SEEN + 8 * slot, now)
    store(SEEN + 8 * slot + 4, found)
    return False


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


def _place_of_key(mapping: int, key: int) -> int:
    return load(_slot(mapping, key)) if item(mapping, 2) else _place_of(item(mapping, 0), key)


@raw
def has(items: int, wanted: int) -> bool:
    """Of a dict, it asks about the keys."""
    if sort(items) == DICT:
        if item(items, 2):
            return load(_slot(items, wanted)) != NOTHING
        return _place_of(item(items, 0), wanted) != NOTHING
    if _place_of(items, wanted):
        return True
    # A text may yet meet a phrase, and that has to trap.
    return wanted & 3 == 3 and sort(wanted) == TEXT and _place_of_block(items, wanted) != NOTHING


@raw
def got(mapping: int, key: int, default: int) -> int:
    place = _place_of_key(mapping, key)
    return load(item(mapping, 1) + 4 + place) if place else default


@raw
def put(mapping: int, key: int, value: int) -> int:
    if key & 3 == 3 and sort(key) == PHRASE:
        trap()
    slot = _slot(mapping, key) if item(mapping, 2) else 0
    place = load(slot) if slot else _place_of(item(mapping, 0), key)
    if place:
        store(mapping + 9, changeable(item(mapping, 1)))
        store(item(mapping, 1) + 4 + place, value)
        return mapping
    count = size(mapping)
    store(mapping + 5, _appended(item(mapping, 0), key))
    store(mapping + 9, _appended(item(mapping, 1), value))
    store(mapping + 1, load(mapping + 1) + 4)
    if slot and 2 * count < size(item(mapping, 2)):
        store(slot, count << 2 | ZERO)
    elif count >= _FEW_KEYS:
        _index(mapping, 16 * count)
    return mapping


@raw
def _index(mapping: int, slots: int) -> None:
    table = new_block(TUPLE, slots, slots)
    store(mapping + 13, table)
    fill_with_nothing(table + 5, 4 * slots)
    for at in range(0, size(mapping), 1):
        slot = hash_of(item(item(mapping, 0), at)) & (slots - 1)
        while item(table, slot):
            slot = (slot + 1) & (slots - 1)
        store(table + 5 + 4 * slot, at << 2 | ZERO)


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
