"""Chooses among the modifiers offered at one stage of a value."""

from typing import Any

from chitlang.dsl.program import Clause, Guard
from chitlang.dsl.values import Items, Number, key
from chitlang.interpreter.runtime.bulk import bulk
from chitlang.interpreter.runtime.faults import conflict
from chitlang.interpreter.runtime.occasions import unbeaten
from chitlang.interpreter.runtime.registry import builtin
from chitlang.interpreter.runtime.state import State

Offers = tuple[tuple[Clause, Any], ...]


@builtin("@set")
def setting(state: State, depth: int, offers: Offers) -> Any:
    (clause, value), *rivals = unbeaten(state, offers) if len(offers) > 1 else offers
    for rival, other_value in rivals:
        state.spend((bulk(value) + bulk(other_value)) >> 3)
        if key(other_value) != key(value):
            raise conflict(f"set `{clause.target}` differently", clause, rival)
    return value


@builtin("@best")
def best(state: State, depth: int, offers: Offers) -> Number:
    return max(state.compare(_signed(offers)))


@builtin("@worst")
def worst(state: State, depth: int, offers: Offers) -> Number:
    return min(state.compare(_signed(offers)))


def _signed(offers: Offers) -> tuple[Number, ...]:
    return tuple([-amount if clause.action == "-=" else amount for clause, amount in offers])


@builtin("@fired")
def fired(
    state: State, depth: int, clause: Clause, exemption: Guard | None, given: Items, amount: Any
) -> bool:
    """The last test of a traced clause, so that a probe can knock it out."""
    assert state.probe
    if state.probe.mutes(exemption or clause.guard):
        return False
    state.probe.fired(state, clause, given, exemption, amount)
    return True
