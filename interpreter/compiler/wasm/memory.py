"""Primitives that forget answers, and that give memory back."""

from chitlang.interpreter.compiler.wasm.blocks import new_block, size, sort
from chitlang.interpreter.compiler.wasm.forms import Instruction
from chitlang.interpreter.compiler.wasm.raw import (
    copy,
    load,
    load_long,
    lowest_bit,
    raw,
    store,
    store_long,
    trap,
)
from chitlang.interpreter.compiler.wasm.words import (
    BEFORE_TRIAL,
    HEAP,
    IN_USE,
    LIST,
    MEMO_BITS,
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

_LEAST_GARBAGE = 1 << 22

# `recalling.py` says how answers are remembered.


_MASKINGS = (
    f"(v128.store (i32.const {bits + at}) (v128.and (v128.load (i32.const {bits + at}))"
    f" (v128.load offset={at} (i32.shr_u {{0}} (i32.const 2)))))"
    for bits in (VALID, UNTOUCHED)
    for at in range(0, MEMO_BITS // 8, 16)
)
keep_only = Instruction(f"(block (result i32) {''.join(_MASKINGS)} (i32.const 0))")
"""The answers whose bits are set at this address."""


@raw
def forget() -> None:
    """After a change that any answer may rest on."""
    for at in range(0, MEMO_BITS // 8, 8):
        store_long(VALID + at, 0)
        store_long(UNTOUCHED + at, 0)


def _lose_answers() -> None:
    """Never within a trial, whose end would bring them back."""
    for at in range(0, MEMO_BITS // 8, 8):
        store_long(VALID + at, 0)


@raw
def begin_game() -> None:
    """What the last game left untouched still holds."""
    for at in range(0, MEMO_BITS // 8, 8):
        store_long(VALID + at, load_long(VALID + at) & load_long(UNTOUCHED + at))
        store_long(UNTOUCHED + at, -1)


@raw
def begin_trial() -> None:
    """After one with another inside it, all has to be forgotten."""
    copy(BEFORE_TRIAL, VALID, BEFORE_TRIAL - VALID)
    for at in range(0, MEMO_BITS // 8, 8):
        store_long(UNTOUCHED + at, -1)


@raw
def end_trial() -> None:
    """What a trial has changed is changed back. So its answers go, and the old ones hold again."""
    for at in range(0, MEMO_BITS // 8, 8):
        untouched = load_long(UNTOUCHED + at)
        revived = load_long(BEFORE_TRIAL + at) & (untouched ^ -1)
        store_long(VALID + at, load_long(VALID + at) & untouched | revived)
        store_long(UNTOUCHED + at, load_long(UNTOUCHED + at + BEFORE_TRIAL - VALID))
        while revived:
            stamp = STAMPS + 4 * (8 * at + lowest_bit(revived))
            store(stamp, load(stamp + BEFORE_TRIAL - VALID))
            revived &= revived - 1


@raw
def copy_bytes(to: int, source: int, length: int) -> None:
    copy(to >> 2, source >> 2, length >> 2)


@raw
def own_row(length: int) -> int:
    """A copy, which must not be kept past a collection."""
    block = new_block(TUPLE, 0, length >> 4)
    copy(block + 5, 0, length >> 2)
    return block


@raw
def address_of(value: int) -> int:
    return (value & -4) << 2 | 1


@raw
def thing_at(address: int) -> int:
    return address >> 2 | 2


@raw
def top_of_heap() -> int:
    return load(HEAP) | 1


@raw
def give_back(top: int) -> None:
    """All that has been made since, of which nothing may still be in use."""
    store(HEAP, top - 1)
    _lose_answers()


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
    _lose_answers()
    return kept
