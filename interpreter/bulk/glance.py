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
Needs = dict[Thing, tuple[int, ...]]
"""For each hidden thing, the figures that any in its place must have."""
Figure = tuple[Field, Thing, Any]


def is_hidden(state: State, viewer: Thing, thing: Thing) -> bool:
    may_be = any(kind in thing.kinds for kind in state.engine.concealable)
    return may_be and not state.engine.function("may_see")(state, 1, viewer, thing)


def dealt(state: State, viewer: Thing, luck: int) -> Deal:
    """Hidden things with one disguise change places."""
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
    for number in range(len(groups)):
        group = groups[number]
        drawn = _fitted(state, group, _shuffled(group, luck, number), needs)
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
    """A rule or a field that holds a thing may rely on its having these figures."""
    held = [value for _, _, value in _printed_mentions(state)]
    for field in state.engine.mentioning_fields:
        if not (field.listing or field.listed):
            held += [state.read(field, thing) for thing in state.holders(field)]
    for group in state.pending.groups:
        held += [group.subjects, group.appeal]
    for value in (*held, state.causes):
        if not (things := [thing for thing in things_in(value) if thing in needs]):
            continue
        is_list = type(value) is tuple and all(type(each) is Thing for each in value)
        shared = _shared_by(state, value) if is_list else ()
        for thing in things:
            more, known = shared if is_list else state.engine.figures_of(thing.type), needs[thing]
            if more is not known:
                needs[thing] = known + tuple([n for n in more if n not in known]) if known else more


def _shared_by(state: State, things: Any) -> tuple[int, ...]:
    """A list has one type for all that it holds."""
    shared = last = state.engine.figures_of(things[0].type)
    for thing in things:
        if (figures := state.engine.figures_of(thing.type)) is not last:
            shared, last = tuple([each for each in shared if each in figures]), figures
    return shared


def _fitted(state: State, group: tuple[Thing, ...], drawn: list[Thing], needs: Needs) -> Any:
    """The most demanding places have first pick. If one cannot be filled, nothing moves."""
    places = [place for place in range(len(group)) if needs[group[place]]]
    is_filled = [False] * len(group) if places else []
    for place in sorted(places, key=lambda place: -len(needs[group[place]])):
        own, wanted, other = state.engine.figures_of(group[place].type), needs[group[place]], place
        for _ in range(len(group)):
            has = state.engine.figures_of(drawn[other].type)
            if not is_filled[other] and (has is own or all(each in has for each in wanted)):
                break
            other = other + 1 if other + 1 < len(group) else 0
            if other == place:
                return group
        drawn[place], drawn[other] = drawn[other], drawn[place]
        is_filled[place] = True
    return drawn


def swap(state: State, deal: Deal) -> list[Figure]:
    """Each thing keeps what only its own sort has. Gives the printed figures to put back."""
    first, *others = tuple({old.type: old.kinds for old in deal}.values())
    shared = {kind for kind in first if all(kind in kinds for kinds in others)}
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
