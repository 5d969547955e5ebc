"""Built-ins for lists and lookups."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from chitlang.dsl import limits
from chitlang.dsl.program import Band, Table
from chitlang.dsl.values import Items, Number, Value, key, keys, without_repeats
from chitlang.interpreter.runtime.arithmetic import ordinal
from chitlang.interpreter.runtime.bulk import bulk, bulk_of_all
from chitlang.interpreter.runtime.faults import TroubleError
from chitlang.interpreter.runtime.registry import builtin
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.text import phrase

Score = Callable[[State, int, Value], Number]
_COST_OF_A_BAND = 5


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
    state.spend(bulk(item) >> 3)
    found = keys(state.compare(items))
    return found.index(key(item)) + 1 if key(item) in found else None


@builtin("@same", tells_apart=(0, 1))
def same(state: State, depth: int, one: Value, other: Value) -> bool:
    """Stands for `is` where the checker cannot rule out that a number meets yes or no."""
    state.spend(bulk(one) >> 3)
    return one == other and key(one) == key(other)


@builtin("@among", tells_apart=(0,))
def among(state: State, depth: int, item: Value, items: Items) -> bool:
    state.spend((bulk(item) + bulk_of_all(items)) >> 3)
    return item in items and key(item) in keys(items)


def holds(state: State, item: Value, items: Items) -> bool:
    """`in`, which pays for as much of the list as it had to look at."""
    try:
        passed = items.index(item)
    except ValueError:
        passed = len(items)
    if type(item) is int:
        eighths = bulk_of_all(items[: passed + 1])  # It may have met fractions.
    elif type(item) is tuple:
        # Most lists differ in their first items, and no list of lists holds more than so many.
        size = bulk(item)
        eighths = size + min(passed * (size >> 3), max(size, limits.COLLECTION_SIZE) * 8)
    else:
        eighths = (passed + 1) * (bulk(item) if type(item) is Fraction else 1 + bulk(item) // 4)
    state.spend(1 + (eighths >> 3))
    return passed < len(items)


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
    return without_repeats(state.compare(items))


@builtin("sorted")
def by_score(state: State, depth: int, items: Items, score: Score) -> Items:
    state.spend(len(items) * len(items).bit_length() >> 5)
    scores = _scores(state, depth, items, score)
    return tuple([items[place] for place in sorted(range(len(items)), key=scores.__getitem__)])


@builtin("highest")
def highest(state: State, depth: int, items: Items, score: Score) -> Items:
    scores = _scores(state, depth, items, score)
    best = max(scores, default=0)
    return tuple([item for item, points in zip(items, scores, strict=True) if points == best])


def _scores(state: State, depth: int, items: Items, score: Score) -> Sequence[Number]:
    return as_wholes(state, [score(state, depth + 1, item) for item in state.charge(items)])


def as_wholes(state: State, scores: list[Number]) -> Sequence[Number]:
    """In the same order of size, and quicker to compare."""
    if Fraction not in map(type, scores):
        return scores
    return [*map(ordinal, state.charge(scores, 3))]


@builtin("@the")
def the(state: State, depth: int, value: Value) -> Value:
    if value is None:
        raise TroubleError("Something is missing", "what `the` promises is not there")
    return value


@builtin("@look_up")
def look_up(state: State, depth: int, table: Table, *wanted: Value) -> Value:
    places = table.cell_for(wanted[: len(table.axes)])
    for axis, value, place in zip(table.axes, wanted, places, strict=False):
        each = _COST_OF_A_BAND if isinstance(axis[0], Band) else 1 + (bulk(value) >> 3)
        state.spend(3 + each * (len(axis) if place is None else place + 1))
    row, column, *_ = *(table.cell_for(wanted) if wanted[len(places) :] else places), 0
    if row is not None and column is not None:
        return table.results[row][column]
    missing = wanted[0 if row is None else 1]
    cause = f"`{table.name}` has no entry for {phrase(state, depth, missing)}"
    hint = "An end row or column can be open, as in `1 or less` and `6 or more`."
    raise TroubleError("Off the edge of a table", cause, hint=hint)


@builtin("column_heading")
def column_heading(state: State, depth: int, table: Table, *wanted: Value) -> str | None:
    for place in range(len(table.axes)):
        state.spend(len(table.axes[place]) * (_COST_OF_A_BAND + (bulk(wanted[place]) >> 3)))
    found = table.cell_for(wanted)[axis := table.main_axis()]
    return None if found is None else table.headings[axis][found]
