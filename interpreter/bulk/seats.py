"""How the dice, `random` and `greedy` answer in bulk play. It runs in both back ends.

An answer is a place: among the outcomes, or among the options of all the groups in turn.
"""

from typing import Any

from chitlang.dsl.values import Number, key, keys
from chitlang.interpreter.bulk import glance
from chitlang.interpreter.bulk.luck import below, mixed
from chitlang.interpreter.play.chances import best_liked
from chitlang.interpreter.runtime import machine
from chitlang.interpreter.runtime.pauses import Asking, Group, Rolling
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.walking import renamed, things_in

Pick = tuple[str, tuple[tuple[str, Any], ...]]
"""An option's id, and each group and subject that it could stand for."""
_MOST_TRIED = 30
_GUESSES = 4
"""Among secrets, a move has to win in so many."""


def thrown(rolling: Rolling, luck: int) -> int:
    left, place = below(luck, sum(rolling.weights)), 0
    while (left := left - rolling.weights[place]) >= 0:
        place += 1
    return place


def count_options(asking: Asking) -> int:
    found = 0
    for group in asking.groups:
        found += len(group.subjects)
    return found


def option_at(asking: Asking, place: int) -> tuple[Group, Any]:
    for group in asking.groups:
        if place < len(group.subjects):
            break
        place -= len(group.subjects)
    return group, group.subjects[place]


def answer_at(pending: Any, place: int) -> Any:
    if type(pending) is Rolling:
        return pending.outcomes[place]
    group, subject = option_at(pending, place)
    return pending.answer(group, subject)


def picked(asking: Asking, picks: tuple[Pick, ...]) -> tuple[int, Pick] | None:
    options = [(group.name, key(each)) for group in asking.groups for each in group.subjects]
    for place in range(len(options)):
        for pick in picks:
            if any(options[place] == (name, key(subject)) for name, subject in pick[1]):
                return place, pick
    return None


def answer(state: State, place: int) -> None:
    """Any lot among options that look alike falls to the one that was meant."""
    machine.resume(state, meant := answer_at(state.pending, place))
    if type(state.pending) is Rolling and state.pending.is_lot:
        machine.resume(state, meant)


def greedy(state: State, luck: int) -> int:
    if not state.engine.program.has_goals:
        return _winning_move(state, luck)
    place: int = state.trying(at_a_glance, luck)
    return place


def by_goals(state: State, luck: int) -> int:
    """For a game that is only imagined, so that the goals may see all of it."""
    return _liked(appeals(state, state.pending.groups), default(state), luck)


def _liked(found: list[Number], usual: int | None, luck: int) -> int:
    liked = best_liked(found, usual)
    return liked[below(luck, len(liked))]


def appeals(state: State, groups: tuple[Group, ...]) -> list[Number]:
    return [g.appeal(state, 0, each) if g.appeal else 0 for g in groups for each in g.subjects]


def default(state: State) -> int | None:
    """One that is hidden would give away what the rules know."""
    asking, place = state.pending, 0
    for group in asking.groups:
        for subject in group.subjects:
            if group.defaults and key(subject) in keys(group.defaults):
                things = things_in(subject)
                return (
                    None
                    if any(glance.is_hidden(state, asking.player, t) for t in things)
                    else place
                )
            place += 1
    return None


def at_a_glance(state: State, luck: int) -> int:
    groups, viewer, usual = state.pending.groups, state.pending.player, default(state)
    printed: list[glance.Figure] = []
    try:
        if state.engine.keeps_secrets and any(group.appeal for group in groups):
            if len(deal := glance.dealt(state, viewer, mixed(luck, 0, 0), ())):
                printed, groups = glance.swap(state, deal), renamed(groups, deal)
            glance.blank(state, viewer)
        found = appeals(state, groups)
    finally:
        glance.put_back(state, printed)
    return _liked(found, usual, luck)


def _winning_move(state: State, luck: int) -> int:
    """With no goals, defaults would mostly pass, so it plays at random until it can win."""
    if not state.engine.keeps_secrets:
        for place in sampled(state, luck):
            if state.trying(wins, place, mixed(luck, 1, place)):
                return place
    elif not glance.may_keep_a_secret(state):
        for place in sampled(state, luck):
            lucks = [mixed(luck, 1 + number, place) for number in range(_GUESSES)]
            if all(state.trying(_wins_at_a_guess, place, each) for each in lucks):
                return place
    return below(luck, count_options(state.pending))


def _wins_at_a_guess(state: State, place: int, luck: int) -> bool:
    viewer = state.pending.player
    printed: list[glance.Figure] = []
    try:
        if len(deal := glance.dealt(state, viewer, luck, state.frames)):
            printed = glance.swap(state, deal)
            state.frames, state.pending = renamed((state.frames, state.pending), deal)
        glance.guess(state, viewer, luck)
        has_won = wins(state, place, luck)
    finally:
        glance.put_back(state, printed)
    return has_won


def sampled(state: State, luck: int) -> list[int]:
    """The places of as many options as are worth trying for a win."""
    places = list(range(count_options(state.pending)))
    for place in range(min(len(places), _MOST_TRIED)):
        other = place + below(mixed(luck, 0, place), len(places) - place)
        places[place], places[other] = places[other], places[place]
    return places[:_MOST_TRIED]


def wins(state: State, place: int, luck: int) -> bool:
    """Whether its player has won before anyone has another choice."""
    player = state.pending.player
    answer(state, place)
    while (pending := state.pending) and (type(pending) is Rolling or count_options(pending) == 1):
        luck = mixed(luck, 2, 0)
        answer(state, thrown(pending, luck) if type(pending) is Rolling else 0)
    return state.winners is not None and player in state.winners
