"""Plays a contest out many times in machine code, for sampled odds."""

from typing import Any

from chitlang.dsl import limits
from chitlang.dsl.values import keys
from chitlang.interpreter.bulk import glance, seats
from chitlang.interpreter.bulk.luck import below, mixed
from chitlang.interpreter.compiler.wasm import memory
from chitlang.interpreter.compiler.wasm.runtime_parts import start_again
from chitlang.interpreter.runtime import machine
from chitlang.interpreter.runtime.faults import RunawayError
from chitlang.interpreter.runtime.pauses import Rolling
from chitlang.interpreter.runtime.text import words_in
from chitlang.interpreter.runtime.walking import things_in

BY_DEFAULT, AT_RANDOM, BY_GOALS, BY_GOALS_AT_A_GLANCE = range(4)


def _choice(state: Any, policy: Any, luck: Any) -> Any:
    if policy == BY_GOALS:
        return state.trying(seats.by_goals, luck)
    if policy == BY_GOALS_AT_A_GLANCE:
        return state.trying(seats.at_a_glance, luck)
    if policy == AT_RANDOM:
        return below(luck, seats.count_options(state.pending))
    usual = [each in keys(g.defaults) for g in state.pending.groups for each in g.subjects]
    return usual.index(True) if True in usual else 0


def endings(state: Any, orders: Any, times: Any, kilosteps: Any) -> Any:
    """The words of each one's outcome, and the thousands of steps that are left."""
    (one, other), policy, question, arguments, viewer = orders
    found: Any = ()
    for number in range(times):
        start_again(state)
        luck, turn = mixed(one, other, number), 0
        while pending := state.pending:
            turn, place = turn + 1, 0
            if type(pending) is Rolling:
                place = seats.thrown(pending, mixed(luck, other, turn))
            elif not pending.is_forced:
                place, state.steps = _choice(state, policy, mixed(luck, other, turn)), limits.STEPS
            before = state.steps
            machine.resume(state, seats.answer_at(pending, place))
            if (kilosteps := kilosteps - 1 - ((before - state.steps) >> 10)) < 0:
                raise RunawayError("Python has to say what is cut off")
            if memory.is_littered(state.rows_end):
                found = memory.collected(state.rows_end, found)
        state.steps = limits.STEPS
        outcome = question(state, 0, *arguments)
        if viewer and any(glance.is_hidden(state, viewer, each) for each in things_in(outcome)):
            raise RunawayError("Only Python can mask what is hidden")
        found.append(words_in(state, outcome))
    return found, kilosteps
