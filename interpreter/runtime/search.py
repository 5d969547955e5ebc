"""Built-ins for geometry and graph search."""

from collections.abc import Callable
from heapq import heappop, heappush
from typing import Any

from chitlang.dsl.graphs import breadth_first
from chitlang.dsl.things import Thing
from chitlang.dsl.values import Items, Number, Value
from chitlang.interpreter.runtime.arithmetic import (
    COST_OF_A_FRACTION,
    bounded,
    nested,
    refuse_long,
)
from chitlang.interpreter.runtime.bulk import bulk, bulk_of_all
from chitlang.interpreter.runtime.faults import TroubleError
from chitlang.interpreter.runtime.registry import builtin
from chitlang.interpreter.runtime.state import State

Onward = Callable[[State, int, Any], Items]
Cost = Callable[[State, int, Any, Any], Number | None]


@builtin("distance", tells_apart=(0, 1))
def distance(state: State, depth: int, one: Thing, other: Thing) -> int:
    state.steps -= 30 if one.layout.wraps else 1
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
    if cell.layout.wraps:
        lines = [line for line in lines if len(set(line)) == length]
    return tuple(dict.fromkeys(lines))


@builtin("connected", searches=True)
def connected(state: State, depth: int, starts: Items, onward: Onward) -> Items:
    found = breadth_first(
        state.compare(starts), lambda item: state.compare(onward(state, depth + 1, item))
    )
    refuse_long(len(found))
    return tuple(found)


@builtin("cheapest_routes", searches=True)
def cheapest_routes(
    state: State, depth: int, start: Value, allowance: Number, onward: Onward, cost: Cost
) -> Items:
    return cheapest_routes_above(state, depth, start, allowance, onward, cost, cost)


@builtin("cheapest_routes_above", searches=True)
def cheapest_routes_above(
    state: State,
    depth: int,
    start: Value,
    allowance: Number,
    onward: Onward,
    cost: Cost,
    floor: Cost,
) -> Items:
    """Dijkstra's search. Of equally cheap routes, the one found first is kept.

    A step waits at its floor, and its true cost is asked only if it comes to the front.
    """

    def total(price: Number | None, spent: Number) -> Number | None:
        if price is None:
            return None
        if price < 0:
            raise TroubleError("A step that pays", f"a cost cannot be negative, as {price} is")
        if type(price) is type(spent) is int:
            price += spent
        else:
            state.steps -= 2 * (COST_OF_A_FRACTION + len(frontier).bit_length())
            price = bounded(spent + price)
        return price if price <= allowance else None

    is_exact = floor is cost
    settled: dict[Any, Items] = {}
    best: dict[Any, Number] = {start: 0}
    arrivals = 0
    # The last part is what was spent before a step whose true cost is still to ask.
    frontier: list[tuple[Number, int, Items, Any, Number | None]] = [(0, 0, (), start, None)]
    state.compare((start,))
    while frontier:
        spent, order, route, here, before = heappop(frontier)
        if here in settled:
            continue
        if before is not None:
            if (price := total(cost(state, depth + 1, route[-1], here), before)) is not None:
                state.steps -= 3
                heappush(frontier, (price, order, route, here, None))
            continue
        route = settled[here] = state.charge((*route, here))
        best[here] = spent
        each = 1 if type(spent) is int else 3
        for there in state.charge(onward(state, depth + 1, here), each):
            if type(there) is not Thing:
                state.spend(bulk(there) >> 2)
            known = best.get(there)
            if known is not None and known <= spent:
                continue
            price = total(floor(state, depth + 1, here, there), spent)
            if price is not None and (known is None or price < known):
                if is_exact:
                    best[there] = price
                state.steps -= 3
                arrivals += 1
                step = (price, arrivals, route, there, None if is_exact else spent)
                heappush(frontier, step)
    routes = tuple(settled.values())[1:]
    if state.probe:
        state.probe.searched(state, start, allowance, routes, (onward, cost, floor))
    if isinstance(start, tuple):
        return nested(state, depth, routes)
    refuse_long(sum(map(len, routes)))
    return routes


@builtin("shortest_way", searches=True, tells_apart=(0, 1))
def shortest_way(
    state: State, depth: int, start: Thing, goal: Thing, most: int, is_open: Onward
) -> Items | None:
    """A* search, which on open ground walks straight to the goal."""
    arrivals = 0
    frontier: list[tuple[int, int, int, int, Any]] = []
    best, length = {start: 0}, 0
    way: Any = start, None  # A cell, and the way to the one before it.
    while (here := way[0]) is not goal:
        if not length or is_open(state, depth + 1, here):
            for there in state.charge(here.printed["neighbours"], 3):
                if length + 1 >= best.get(there, most + 1):
                    continue
                if length + (left := there.distance(goal)) < most:
                    best[there], arrivals = length + 1, arrivals + 1
                    onward = length + left, left, arrivals, length + 1, (there, way)
                    heappush(frontier, onward)
        if not frontier:
            return None
        *_, length, way = heappop(frontier)
    cells = []
    for _ in range(length):
        here, way = way
        cells.append(here)
    return tuple(cells[::-1])


@builtin("served", searches=True)
def served(state: State, depth: int, claimants: Items, sources: Onward, capacity: Any) -> Items:
    """Bipartite matching: a claimant may move those before it along, but never turn one out."""
    options = {each: sources(state, depth + 1, each) for each in state.compare(claimants)}
    holders: dict[Any, Items] = {}
    found = []
    for claimant in options:
        state.spend(3 + (bulk_of_all(options[claimant]) >> 2))
        came_from: dict[Any, tuple[Any, Items]] = dict.fromkeys(options[claimant], (claimant, ()))
        waiting = list(came_from)
        for source in waiting:
            if len(holders.get(source, ())) < capacity(state, depth + 1, source):
                _move_along(source, came_from, holders)
                found.append(claimant)
                break
            for holder in state.compare(holders.get(source, ())):
                for other in state.compare(options[holder]):
                    if other not in came_from:
                        came_from[other] = holder, (source,)
                        waiting.append(other)
    return tuple(found)


def _move_along(
    source: Value, came_from: dict[Any, tuple[Any, Items]], holders: dict[Any, Any]
) -> None:
    while True:
        mover, left = came_from[source]
        holders[source] = (*holders.get(source, ()), mover)
        if not left:
            return
        source = left[0]
        holders[source] = tuple([each for each in holders[source] if each != mover])
