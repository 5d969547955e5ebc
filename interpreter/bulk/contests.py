"""Plays a contest out once, for sampled odds. It runs in both back ends."""

from typing import Any

from chitlang.dsl import limits
from chitlang.dsl.values import keys
from chitlang.interpreter.bulk import glance, seats, tree
from chitlang.interpreter.bulk.luck import below, mixed
from chitlang.interpreter.runtime.pauses import Rolling
from chitlang.interpreter.runtime.state import State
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


def ending(state: State, orders: Any, number: int, most: int, kilosteps: int) -> Any:
    """The words of its outcome, its pauses, and the thousands of steps that are left.

    It has no words if it is cut off, or if they tell of something hidden.
    """
    (one, other), policy, question, arguments, viewer = orders
    luck, turn = mixed(one, other, number), 0
    while pending := state.pending:
        turn, place = turn + 1, 0
        if type(pending) is Rolling:
            place = seats.thrown(pending, mixed(luck, other, turn))
        elif not pending.is_forced:
            place, state.steps = _choice(state, policy, mixed(luck, other, turn)), limits.STEPS
        before = state.steps
        seats.answer(state, place)
        if (kilosteps := kilosteps - 1 - ((before - state.steps) >> 10)) < 0 or turn > most:
            return None, turn, kilosteps
        tree.tidied(state, [])
    state.steps = limits.STEPS
    outcome = question(state, 0, *arguments)
    if viewer and any(glance.is_hidden(state, viewer, each) for each in things_in(outcome)):
        return None, turn, kilosteps
    return words_in(state, outcome), turn, kilosteps
