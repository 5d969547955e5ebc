"""Built-ins for geometry and graph search."""

from collections.abc import Callable
from heapq import heappop, heappush
from itertools import count
from typing import Any

from chitlang.dsl.graphs import breadth_first
from chitlang.dsl.things import Thing
from chitlang.dsl.values import Items, Number
from chitlang.interpreter.runtime.arithmetic import bounded, nested, refuse_long
from chitlang.interpreter.runtime.faults import TroubleError
from chitlang.interpreter.runtime.registry import builtin
from chitlang.interpreter.runtime.state import State

Onward = Callable[[State, int, Any], Items]


@builtin("distance", tells_apart=(0, 1))
def distance(state: State, depth: int, one: Thing, other: Thing) -> int:
    return one.distance(other)


@builtin("beyond", tells_apart=(0,))
def beyond(state: State, depth: int, cell: Thing, direction: int) -> Any:
    around = cell.printed["around"]
    return around[direction - 1] if 1 <= direction <= len(around) else None


@builtin("lines_through", searches=True, tells_apart=(0,))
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


@builtin("connected", searches=True)
def connected(state: State, depth: int, starts: Items, onward: Onward) -> Items:
    found = breadth_first(starts, lambda item: state.charge(onward(state, depth + 1, item)))
    refuse_long(len(found))
    return tuple(found)


@builtin("cheapest_routes", searches=True)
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
            known = best.get(there)
            if known is not None and known <= spent:
                continue
            if (price := cost(state, depth + 1, here, there)) is None:
                continue
            if price < 0:
                raise TroubleError("A step that pays", f"a cost cannot be negative, as {price} is")
            price = spent + price if type(price) is type(spent) is int else bounded(spent + price)
            if price <= allowance and (known is None or price < known):
                best[there] = price
                heappush(frontier, (price, next(arrival), (*route, there)))
    routes = tuple(settled.values())[1:]
    if state.probe:
        state.probe.searched(start, allowance, routes)
    if isinstance(start, tuple):
        return nested(state, depth, routes)
    refuse_long(sum(map(len, routes)))
    return routes


@builtin("shortest_way", searches=True, tells_apart=(0, 1))
def shortest_way(
    state: State, depth: int, start: Thing, goal: Thing, most: int, is_open: Onward
) -> Items | None:
    """A* search, which on open ground walks straight to the goal."""
    arrival = count()
    frontier: list[tuple[int, int, int, tuple[Thing, ...]]] = []
    best, here = {start: 0}, start
    way: tuple[Thing, ...] = ()
    while here is not goal:
        if not way or is_open(state, depth + 1, here):
            for there in state.charge(here.printed["neighbours"], 2):
                left = there.distance(goal)
                if len(way) + left < most and len(way) + 1 < best.get(there, most + 1):
                    best[there] = len(way) + 1
                    heappush(frontier, (len(way) + left, left, next(arrival), (*way, there)))
        if not frontier:
            return None
        way = heappop(frontier)[-1]
        here = way[-1]
    return way


@builtin("served", searches=True)
def served(state: State, depth: int, claimants: Items, sources: Onward, capacity: Any) -> Items:
    """Bipartite matching: a claimant may move those before it along, but never turn one out."""
    options = {each: sources(state, depth + 1, each) for each in state.charge(claimants)}
    holders: dict[Any, list[Any]] = {}
    found = []
    for claimant in options:
        came_from: dict[Any, tuple[Any, Items]] = dict.fromkeys(options[claimant], (claimant, ()))
        waiting = list(came_from)
        for source in waiting:
            if len(holders.setdefault(source, [])) < capacity(state, depth + 1, source):
                _move_along(source, came_from, holders)
                found.append(claimant)
                break
            for holder in holders[source]:
                for other in state.charge(options[holder]):
                    if other not in came_from:
                        came_from[other] = holder, (source,)
                        waiting.append(other)
    return tuple(found)


def _move_along(
    source: Any, came_from: dict[Any, tuple[Any, Items]], holders: dict[Any, Any]
) -> None:
    while True:
        mover, left = came_from[source]
        holders[source].append(mover)
        if not left:
            return
        holders[source := left[0]].remove(mover)
