"""Primitives for exact numbers. One that outgrows a word traps, and Python takes over."""

from chitlang.interpreter.compiler.wasm.blocks import both, item, new_block, size, sort
from chitlang.interpreter.compiler.wasm.raw import raw, store, trap
from chitlang.interpreter.compiler.wasm.words import (
    EMPTY,
    FRACTION,
    LARGEST,
    LIST,
    YES,
)


def _whole(number: int) -> int:
    return trap() if number > LARGEST or number < -LARGEST else number << 2 | 1


def _top(number: int) -> int:
    return (number if number & 3 == 1 else item(number, 0)) >> 2


def _bottom(number: int) -> int:
    return 1 if number & 3 == 1 else item(number, 1) >> 2


def _is_sequence(value: int) -> bool:
    return value & 3 == 3 and sort(value) <= LIST


def _ratio(top: int, bottom: int) -> int:
    if bottom == 1:
        return _whole(top)
    if bottom < 0:
        top, bottom = -top, -bottom
    common, rest = bottom, top if top > 0 else -top
    while rest:
        common, rest = rest, common % rest
    if common == bottom:
        return _whole(top // common)
    block = new_block(FRACTION, 2, 2)
    store(block + 5, _whole(top // common))
    store(block + 9, _whole(bottom // common))
    return block


@raw
def plus(one: int, other: int) -> int:
    if one & 3 == 1 and other & 3 == 1:
        return _whole((one >> 2) + (other >> 2))
    if _is_sequence(one):
        return both(one, other)
    top = _top(one) * _bottom(other) + _top(other) * _bottom(one)
    return _ratio(top, _bottom(one) * _bottom(other))


@raw
def minus(one: int, other: int) -> int:
    top = _top(one) * _bottom(other) - _top(other) * _bottom(one)
    return _ratio(top, _bottom(one) * _bottom(other))


@raw
def times(one: int, other: int) -> int:
    if not _is_sequence(one):
        return _ratio(_top(one) * _top(other), _bottom(one) * _bottom(other))
    if other == YES:
        return one
    if other >> 2 <= 0:
        return EMPTY
    count = size(one) * (other >> 2)
    block = new_block(sort(EMPTY), count, count)
    for at in range(0, count, 1):
        store(block + 5 + 4 * at, item(one, at % size(one)))
    return block


@raw
def over(one: int, other: int) -> int:
    if not _top(other):
        trap()
    return _ratio(_top(one) * _bottom(other), _bottom(one) * _top(other))


@raw
def rounded_down(number: int) -> int:
    return _whole(_top(number) // _bottom(number) - (_top(number) % _bottom(number) < 0))


@raw
def compared(one: int, other: int) -> int:
    """-1, 0 or 1. Tuples go by their first items that differ."""
    gap = 0
    if _is_sequence(one):
        at = 0
        while not gap and at < size(one) and at < size(other):
            mine, theirs = item(one, at), item(other, at)
            if mine & theirs & 3 == 1 and not (mine | theirs) & 2:
                gap = mine - theirs
            elif mine != theirs:
                gap = compared(mine, theirs) >> 2
            at += 1
        gap = gap if gap else size(one) - size(other)
    else:
        gap = _top(one) * _bottom(other) - _top(other) * _bottom(one)
    return ((gap > 0) - (gap < 0)) << 2 | 1


def _gap(one: int, other: int, axis: int) -> int:
    gap = item(one, axis) - item(other, axis)
    return gap if gap > 0 else -gap


@raw
def distance(axes: int, images: int) -> int:
    """From a cell to the nearest image of another, on a board that may wrap."""
    found = 8 * LARGEST
    for at in range(0, size(images), 1):
        other = item(images, at)
        steps = _gap(axes, other, 0) + _gap(axes, other, 1) + _gap(axes, other, 2)
        found = steps if steps < found else found
    return found >> 3 << 2 | 1
