"""Primitives that remember answers, and that give memory back."""

from chitlang.interpreter.compiler.wasm.blocks import hash_of, same, size, sort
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
    HEAP,
    IN_USE,
    LIST,
    MEMO,
    MEMO_BITS,
    MEMO_ENTRIES,
    NURSERY,
    SPACE,
    STAMPS,
    STOP,
    SURVIVORS,
    SURVIVORS_SIZE,
    TUPLE,
    UNTOUCHED,
    VALID,
)

_LEAST_GARBAGE = 1 << 20

# Each question has a bit, set while its answers hold, and a stamp that changes when it is set anew.
# An entry has that stamp, the question, two arguments and the answer.


def _entry(number: int, one: int, other: int) -> int:
    return MEMO + 32 * ((hash_of(one) + 5 * hash_of(other) + 97 * number) & (MEMO_ENTRIES - 1))


def _stamp(number: int) -> int:
    return STAMPS + 4 * (number >> 2 & (MEMO_BITS - 1))


@raw
def recalled(number: int, one: int, other: int) -> int:
    """The address of the answer, or 0."""
    bits, bit = VALID + (number >> 7 & (MEMO_BITS // 32 - 1)) * 4, 1 << (number >> 2 & 31)
    if not load(bits) & bit:
        store(bits, load(bits) | bit)
        store(CLOCK, load(CLOCK) + 4)
        store(_stamp(number), load(CLOCK))
        return 0
    entry = _entry(number, one, other)
    if load(entry) != load(_stamp(number)) or load(entry + 4) != number:
        return 0
    return entry + 16 if same(load(entry + 8), one) and same(load(entry + 12), other) else 0


@raw
def remembered(number: int, one: int, other: int, answer: int) -> int:
    entry = _entry(number, one, other)
    store(entry, load(_stamp(number)))
    store(entry + 4, number)
    store(entry + 8, one)
    store(entry + 12, other)
    store(entry + 16, answer)
    return answer


@raw
def keep_only(survivors: int) -> None:
    """The answers whose bits are set at this address."""
    for at in range(0, MEMO_BITS // 8, 8):
        kept = load_long((survivors >> 2) + at)
        store_long(VALID + at, load_long(VALID + at) & kept)
        store_long(UNTOUCHED + at, load_long(UNTOUCHED + at) & kept)


@raw
def forget() -> None:
    for at in range(0, MEMO_BITS // 8, 8):
        store_long(VALID + at, 0)
        store_long(UNTOUCHED + at, 0)


@raw
def begin_trial() -> None:
    for at in range(0, MEMO_BITS // 8, 8):
        store_long(UNTOUCHED + at, -1)


@raw
def end_trial() -> None:
    """What a trial has changed is being changed back, so its answers go too."""
    keep_only(UNTOUCHED << 2)


@raw
def copy_bytes(to: int, source: int, length: int) -> None:
    copy(to >> 2, source >> 2, length >> 2)


@raw
def address_of(value: int) -> int:
    return (value & -4) << 2 | 1


@raw
def thing_at(address: int) -> int:
    return address >> 2 | 2


@raw
def is_littered(rows_end: int) -> bool:
    """It also heeds a request to stop. Each collection goes through all the rows."""
    if load(STOP):
        trap()
    return load(HEAP) - NURSERY > _LEAST_GARBAGE + 4 * rows_end + 3 * load(IN_USE)


def _moved(value: int) -> int:
    if value & 3 != 3 or value < SURVIVORS:
        return value
    if sort(value) & 3 != 3:
        to, length = load(HEAP), 8 + 4 * size(value)
        if to + length > SURVIVORS + load(SPACE) + SURVIVORS_SIZE:
            trap()
        copy(to, value - 3, length)
        store(to, TUPLE if sort(value) == LIST else sort(value))
        store(HEAP, to + length)
        store(value - 3, to | 3)
    return sort(value)


@raw
def collected(rows_end: int, kept: int) -> int:
    """Cheney's collector. All that is in use must be in the rows or in `kept`, and be no dict."""
    store(SPACE, SURVIVORS_SIZE - load(SPACE))
    scanned = SURVIVORS + load(SPACE)
    store(HEAP, scanned)
    kept = _moved(kept)
    for at in range(0, rows_end >> 2, 4):
        if load(at) >= SURVIVORS:
            store(at, _moved(load(at)))
    while scanned < load(HEAP):
        store(scanned, _moved(load(scanned)))
        scanned += 4
    store(IN_USE, scanned - SURVIVORS - load(SPACE))
    store(HEAP, NURSERY)
    forget()
    return kept
