"""The route to each place on offer, and the cost of each beyond, from the rules' own search."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from chitlang.dsl import limits
from chitlang.dsl.things import Thing
from chitlang.dsl.values import Items, Number, Value
from chitlang.interpreter.play.blame import Blaming
from chitlang.interpreter.play.decisions import Decision
from chitlang.interpreter.play.history import stepped
from chitlang.interpreter.runtime.probe import Probe, Stepping
from chitlang.interpreter.runtime.search import cheapest_routes_above
from chitlang.interpreter.runtime.state import State

_FAR, _STEPS = 1_000, 20 * limits.STEPS


class Reach(NamedTuple):
    state: State
    start: Value
    allowance: Number
    routes: tuple[Items, ...]
    by: Stepping

    def costs_beyond(self) -> dict[Thing, Number]:
        """Of each place that the same search would come to, if it had no allowance."""
        _, start, allowance, _, (onward, cost, floor) = self
        costs: dict[object, Number] = {start: 0}
        with Blaming(self.state.scratch()) as state:
            state.steps, state.probe = _STEPS, None
            routes: Any = cheapest_routes_above(state, 0, start, _FAR, onward, cost, floor)
            for route in routes:
                costs[route[-1]] = costs[route[-2]] + cost(state, 0, *route[-2:])
        return {k: v for k, v in costs.items() if isinstance(k, Thing) and v > allowance}


class _Searches(Probe[State]):
    def __init__(self) -> None:
        super().__init__()
        self.found: list[Reach] = []

    def searched(
        self, state: State, start: Value, allowance: Number, routes: tuple[Items, ...], by: Stepping
    ) -> None:
        self.found.append(Reach(state.copy(), start, allowance, routes, by))


def reach_after(world: State, ids: Sequence[str]) -> Reach | None:
    """The last search, on the way to a decision, that came to all the places which it offers."""
    state, searches = world.copy(), _Searches()
    state.probe = searches
    state.forget()  # An answer that is remembered makes no search.
    for id_ in ids:
        state = stepped(state, id_)
    decision = Decision(state)
    subjects = map(decision.subject_of, decision.options)
    offered = {each for each in subjects if isinstance(each, Thing) and "Place" in each.kinds}
    fitting = (
        each for each in reversed(searches.found) if offered <= {way[-1] for way in each.routes}
    )
    return next(fitting, None) if offered else None
