"""Built-ins for lists and lookups."""

from collections.abc import Callable

from chitlang.dsl.program import Table
from chitlang.dsl.values import Items, Number, Value, key, keys, without_repeats
from chitlang.interpreter.runtime.faults import TroubleError
from chitlang.interpreter.runtime.registry import builtin
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.text import phrase

Score = Callable[[State, int, Value], Number]


@builtin("count")
def count(state: State, depth: int, items: Items) -> int:
    return len(items)


@builtin("first")
def first(state: State, depth: int, items: Items) -> Value:
    return items[0] if items else None


@builtin("last")
def last(state: State, depth: int, items: Items) -> Value:
    return items[-1] if items else None


@builtin("nth")
def nth(state: State, depth: int, items: Items, position: int) -> Value:
    return items[position - 1] if 0 < position <= len(items) else None


@builtin("@part")
def part(state: State, depth: int, items: Items, index: int) -> Value:
    return items[index]


@builtin("position", tells_apart=(1,))
def position(state: State, depth: int, items: Items, item: Value) -> int | None:
    known, wanted = keys(state.charge(items)), key(item)
    return known.index(wanted) + 1 if wanted in known else None


@builtin("@same", tells_apart=(0, 1))
def same(state: State, depth: int, one: Value, other: Value) -> bool:
    """Stands for `is` where the checker cannot rule out that a number meets yes or no."""
    state.search(one if isinstance(one, tuple) else ())
    return one == other and key(one) == key(other)


@builtin("@among", tells_apart=(0,))
def among(state: State, depth: int, item: Value, items: Items) -> bool:
    return item in state.search(items) and key(item) in keys(items)


@builtin("take")
def take(state: State, depth: int, items: Items, number: int) -> Items:
    return state.charge(items[: max(number, 0)])


@builtin("drop")
def drop(state: State, depth: int, items: Items, number: int) -> Items:
    return state.charge(items[max(number, 0) :])


@builtin("reversed")
def back_to_front(state: State, depth: int, items: Items) -> Items:
    return state.charge(items[::-1])


@builtin("distinct", tells_apart=(0,))
def distinct(state: State, depth: int, items: Items) -> Items:
    return without_repeats(state.charge(items))


@builtin("sorted")
def by_score(state: State, depth: int, items: Items, score: Score) -> Items:
    return tuple(sorted(state.charge(items), key=lambda item: score(state, depth + 1, item)))


@builtin("highest")
def highest(state: State, depth: int, items: Items, score: Score) -> Items:
    scores = [score(state, depth + 1, item) for item in items]
    best = max(scores, default=0)
    return tuple(item for item, points in zip(items, scores, strict=True) if points == best)


@builtin("@the")
def the(state: State, depth: int, value: Value) -> Value:
    if value is None:
        raise TroubleError("Something is missing", "what `the` promises is not there")
    return value


@builtin("@look_up")
def look_up(state: State, depth: int, table: Table, *wanted: Value) -> Value:
    state.spend(sum(map(len, table.axes)))
    row, column, *_ = *table.cell_for(wanted), 0
    if row is not None and column is not None:
        return table.results[row][column]
    missing = wanted[0 if row is None else 1]
    cause = f"`{table.name}` has no entry for {phrase(state, depth, missing)}"
    hint = "An end row or column can be open, as in `1 or less` and `6 or more`."
    raise TroubleError("Off the edge of a table", cause, hint=hint)
