"""Built-ins for geometry and graph search."""

from collections.abc import Callable
from heapq import heappop, heappush
from itertools import count
from typing import Any

from chitlang.dsl import geometry
from chitlang.dsl.graphs import breadth_first
from chitlang.dsl.things import Thing
from chitlang.interpreter.faults import TroubleError
from chitlang.interpreter.runtime.arithmetic import Items, Number, bounded, nested, refuse_long
from chitlang.interpreter.runtime.registry import builtin
from chitlang.interpreter.runtime.state import State

Onward = Callable[[State, int, Any], Items]


@builtin("distance")
def distance(state: State, depth: int, one: Thing, other: Thing) -> int:
    start, end = ((cell.printed["column"], cell.printed["row"]) for cell in (one, other))
    return geometry.distance(start, end, len(one.printed["around"]) == geometry.HEX_SIDES)


@builtin("lines_through")
def lines_through(state: State, depth: int, cell: Thing, length: int) -> Items:
    def ray(direction: int) -> list[Thing]:
        cells = [cell]
        while len(cells) < length and direction < len(around := cells[-1].printed["around"]):
            if not around[direction]:
                break
            state.spend(1)
            cells.append(around[direction])
        return cells[1:]

    axes, lines = len(cell.printed["around"]) // 2, []
    for axis in range(axes if length > 0 else 0):
        run = [*reversed(ray(axis + axes)), cell, *ray(axis)]
        lines += [state.charge(tuple(run[i : i + length])) for i in range(len(run) - length + 1)]
    return tuple(dict.fromkeys(lines))


@builtin("connected")
def connected(state: State, depth: int, starts: Items, onward: Onward) -> Items:
    found = breadth_first(starts, lambda item: state.charge(onward(state, depth + 1, item)))
    refuse_long(len(found))
    return tuple(found)


@builtin("cheapest_routes")
def cheapest_routes(
    state: State,
    depth: int,
    start: Any,
    allowance: Number,
    onward: Onward,
    cost: Callable[[State, int, Any, Any], Number | None],
) -> Items:
    """Dijkstra's search. Of equally cheap routes, the one found first is kept."""
    settled: dict[Any, Items] = {}
    best: dict[Any, Number] = {start: 0}
    arrival = count(1)
    frontier: list[tuple[Number, int, Items]] = [(0, 0, (start,))]
    while frontier:
        spent, _, route = heappop(frontier)
        if (here := route[-1]) in settled:
            continue
        settled[here] = state.charge(route)
        for there in state.charge(onward(state, depth + 1, here)):
            if there in settled or (price := cost(state, depth + 1, here, there)) is None:
                continue
            if price < 0:
                raise TroubleError("A step that pays", f"a cost cannot be negative, as {price} is")
            price = bounded(spent + price)
            if price <= allowance and (there not in best or price < best[there]):
                best[there] = price
                heappush(frontier, (price, next(arrival), (*route, there)))
    return nested(state, depth, tuple(settled.values())[1:])
