"""Scrambles what a player cannot see, for the goals to look at. It runs in both back ends."""

from typing import Any

from chitlang.dsl.things import Field, Thing
from chitlang.interpreter.bulk.luck import below, mixed
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.text import words_in
from chitlang.interpreter.runtime.things import figure, reprint
from chitlang.interpreter.runtime.walking import renamed, things_in

Deal = dict[Thing, Thing]
"""For each thing, the one that takes its place."""
Figure = tuple[Field, Thing, Any]


def is_hidden(state: State, viewer: Thing, thing: Thing) -> bool:
    may_be = any(kind in thing.kinds for kind in state.engine.concealable)
    return may_be and not state.engine.function("may_see")(state, 1, viewer, thing)


def dealt(state: State, viewer: Thing, luck: int) -> Deal:
    """Hidden things with one disguise change places."""
    groups: dict[Any, tuple[Thing, ...]] = {}
    hidden: dict[Thing, None] = {}
    for kind in state.engine.concealable:
        for thing in state.members(kind):
            if (
                not state.engine.function("may_see")(state, 1, viewer, thing)
                and thing not in hidden
            ):
                hidden[thing] = None
                disguise = words_in(state, state.engine.function("disguise")(state, 1, thing))
                links = tuple([f for f in state.engine.fields_of(thing.type) if f.listing])
                groups[disguise, links] = (*groups.get((disguise, links), ()), thing)
    deal: Deal = {}
    if len(groups) == len(hidden):
        return deal
    needs = _needs(state, hidden)
    for number, group in enumerate(groups.values()):
        drawn = _fitted(group, _shuffled(group, luck, number), needs)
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


def _needs(state: State, hidden: dict[Thing, None]) -> dict[Thing, list[str]]:
    """A rule or a field that holds a thing may rely on its having these figures."""
    held = [value for _, _, value in _printed_mentions(state)]
    for field in state.engine.mentioning_fields:
        if not (field.listing or field.listed):
            held += [state.read(field, thing) for thing in state.holders(field)]
    for group in state.pending.groups:
        held += [group.subjects, group.appeal]
    needs: dict[Thing, list[str]] = {}
    for value in (*held, state.causes):
        things = things_in(value)
        is_list = type(value) is tuple and all(type(each) is Thing for each in value)
        for thing in things:
            if thing in hidden:
                others = things if is_list else []
                shared = [n for n in thing.figure_names if all(n in t.figure_names for t in others)]
                needs[thing] = [*needs.get(thing, []), *shared]
    return needs


def _fitted(group: tuple[Thing, ...], drawn: list[Thing], needs: dict[Thing, list[str]]) -> Any:
    """The most demanding places have first pick. If one cannot be filled, nothing moves."""
    places = [place for place in range(len(group)) if group[place] in needs]
    filled: list[int] = []
    for place in sorted(places, key=lambda place: -len(needs[group[place]])):
        wanted = needs[group[place]]
        free = (other for other in (place, *range(len(group))) if other not in filled)
        other = next((n for n in free if all(name in drawn[n].figure_names for name in wanted)), -1)
        if other < 0:
            return group
        drawn[place], drawn[other] = drawn[other], drawn[place]
        filled.append(place)
    return drawn


def swap(state: State, deal: Deal) -> list[Figure]:
    """Each thing keeps what only its own sort has. Gives the printed figures to put back."""
    kinds = {kind for old in deal for kind in old.kinds}
    shared = {kind for kind in kinds if all(kind in old.kinds for old in deal)}
    own = [
        (field, old, value)
        for old in deal
        for field in state.engine.fields_of(old.type)
        if (value := state.read(field, old)) is not field.default
        and (field.listing or (field.kind and field.kind.name in shared))
    ]
    for field, old, _ in own:
        state.store(field, old, field.default)
    for field, old, value in own:
        state.store(field, deal[old], value)
    for field in state.engine.mentioning_fields:
        for thing in state.holders(field):
            if (new := renamed(value := state.read(field, thing), deal)) is not value:
                is_sorted = field.listed and not field.stacked
                new = tuple(sorted(new, key=lambda each: each.order)) if is_sorted else new
                state.store(field, thing, new)
    state.set_causes(renamed(state.causes, deal))
    printed = [
        each for each in _printed_mentions(state) if any(t in deal for t in things_in(each[2]))
    ]
    for field, thing, value in printed:
        reprint(state, field, thing, renamed(value, deal))
    return printed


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
