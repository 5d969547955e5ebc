"""Scrambles what a player cannot see, for a bot to look at. It runs in both back ends."""

from typing import Any

from chitlang.dsl.things import Field, Thing
from chitlang.interpreter.bulk.luck import below, mixed
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.text import words_in
from chitlang.interpreter.runtime.things import figure, reprint
from chitlang.interpreter.runtime.walking import renamed, things_in
from chitlang.interpreter.secrecy.dealing import Deal, Needs, fitted, note_needs, swap_fields

Figure = tuple[Field, Thing, Any]


def is_hidden(state: State, viewer: Thing, thing: Thing) -> bool:
    may_be = any(kind in thing.kinds for kind in state.engine.concealable)
    return may_be and not state.engine.function("may_see")(state, 1, viewer, thing)


def dealt(state: State, viewer: Thing, luck: int, held: Any) -> Deal:
    """Hidden things with one disguise change places. What is `held` will be renamed too."""
    engine = state.engine
    numbers: dict[Any, int] = {}
    groups: list[tuple[Thing, ...]] = []
    needs: Needs = {}
    for kind in engine.concealable:
        for thing in state.members(kind):
            if engine.function("may_see")(state, 1, viewer, thing) or thing in needs:
                continue
            needs[thing] = ()
            words = words_in(state, engine.function("disguise")(state, 1, thing))
            guise = (*words, engine.links_of(thing.type))
            if (number := numbers.get(guise)) is None:
                numbers[guise] = len(groups)
                groups.append((thing,))
            else:
                groups[number] = (*groups[number], thing)
    deal: Deal = {}
    if len(groups) == len(needs):
        return deal
    _note_needs(state, needs)
    note_needs(state, needs, held)
    for number in range(len(groups)):
        group = groups[number]
        drawn = fitted(state, needs, group, _shuffled(group, luck, number))
        for place in range(len(group)):
            if drawn[place] is not group[place]:
                deal[group[place]] = drawn[place]
    return deal


def _shuffled(things: tuple[Thing, ...], luck: int, number: int) -> list[Thing]:
    drawn = list(things)
    for place in range(1, len(things)):
        other = below(mixed(luck, number, place), place + 1)
        drawn[place], drawn[other] = drawn[other], drawn[place]
    return drawn


def _printed_mentions(state: State) -> list[Figure]:
    given = [(field, thing) for thing in state.made for field in thing.given]
    return [(f, thing, figure(state, f, thing)) for f, thing in given if not f.changing]


def _note_needs(state: State, needs: Needs) -> None:
    held = [value for _, _, value in _printed_mentions(state)]
    for field in state.engine.mentioning_fields:
        if not (field.listing or field.listed):
            held += [state.read(field, thing) for thing in state.holders(field)]
    for group in state.pending.groups:
        held += [group.subjects, group.appeal]
    for value in (*held, state.causes):
        note_needs(state, needs, value)


def swap(state: State, deal: Deal) -> list[Figure]:
    """In place. Gives the printed figures to put back."""
    swap_fields(state, deal, state.engine.mentioning_fields)
    state.set_causes(renamed(state.causes, deal))
    printed = [
        each for each in _printed_mentions(state) if any(t in deal for t in things_in(each[2]))
    ]
    for field, thing, value in printed:
        reprint(state, field, thing, renamed(value, deal))
    return printed


def put_back(state: State, printed: list[Figure]) -> None:
    for field, thing, value in printed:
        reprint(state, field, thing, value)


def blank(state: State, viewer: Thing) -> None:
    """Secret fields that the viewer cannot see go back to their defaults."""
    unseen = [
        (field, thing)
        for field in state.engine.secret_fields
        for thing in state.holders(field)
        if field.secrecy and not state.engine.function(field.secrecy)(state, 1, thing, viewer)
    ]
    for field, thing in unseen:
        state.write(field, thing, field.default, True)


def guess(state: State, viewer: Thing, luck: int) -> None:
    """Secret fields that the viewer cannot see get other values, by luck."""
    unseen = [
        (field, thing)
        for field in state.engine.secret_fields
        for thing in (state.members(field.kind.name) if field.kind else (None,))
        if field.secrecy and not state.engine.function(field.secrecy)(state, 1, thing, viewer)
    ]
    for place in range(len(unseen)):
        field, thing = unseen[place]
        given: Any = field.guesses
        values = (state.members(given) if type(given) is str else given) or (field.default,)
        state.write(field, thing, values[below(mixed(luck, 3, place), len(values))], True)


def may_keep_a_secret(state: State) -> bool:
    """Whether a paused rule may, where no glance can change it."""
    return any(each.point in state.engine.telling_points(each.routine) for each in state.frames)
