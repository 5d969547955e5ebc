"""Primitives for heaps of tuples, as `heapq` keeps them."""

from chitlang.interpreter.compiler.wasm.blocks import appended, changeable, item, size
from chitlang.interpreter.compiler.wasm.numbers import compared
from chitlang.interpreter.compiler.wasm.raw import load, raw, store
from chitlang.interpreter.compiler.wasm.words import EMPTY


def _is_before(one: int, other: int) -> bool:
    """No two in a heap are equal, and most first differ in a whole number."""
    at = 0
    while item(one, at) == item(other, at):
        at += 1
    mine, theirs = item(one, at), item(other, at)
    return compared(one, other) < 0 if (mine | theirs) & 2 else mine < theirs


@raw
def pushed(heap: int, new: int) -> int:
    place = size(heap)
    heap = appended(heap, new)
    while place and _is_before(new, item(heap, place - 1 >> 1)):
        store(heap + 5 + 4 * place, item(heap, place - 1 >> 1))
        place = place - 1 >> 1
    store(heap + 5 + 4 * place, new)
    return heap


@raw
def without_least(heap: int) -> int:
    last = size(heap) - 1
    if not last:
        return EMPTY
    heap = changeable(heap)
    moved, place, child = item(heap, last), 0, 1
    store(heap + 1, load(heap + 1) - 4)
    while child < last:
        if child + 1 < last:
            child += _is_before(item(heap, child + 1), item(heap, child))
        if _is_before(item(heap, child), moved):
            store(heap + 5 + 4 * place, item(heap, child))
            place, child = child, 2 * child + 1
        else:
            child = last
    store(heap + 5 + 4 * place, moved)
    return heap
