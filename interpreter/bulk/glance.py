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
    links: dict[Any, tuple[Field, ...]] = {}
    for kind in state.engine.concealable:
        for thing in state.members(kind):
            if state.engine.function("may_see")(state, 1, viewer, thing) or thing in hidden:
                continue
            hidden[thing] = None
            if (sort := thing.type) not in links:
                links[sort] = tuple([f for f in state.engine.fields_of(sort) if f.listing])
            guise = words_in(state, state.engine.function("disguise")(state, 1, thing)), links[sort]
            groups[guise] = (*groups.get(guise, ()), thing)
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
        if not (things := [thing for thing in things_in(value) if thing in hidden]):
            continue
        is_list = type(value) is tuple and all(type(each) is Thing for each in value)
        shared = _shared_by(value) if is_list else []
        for thing in things:
            names, known = shared if is_list else list(thing.figure_names), needs.get(thing)
            needs[thing] = known + [n for n in names if n not in known] if known else names
    return needs


def _shared_by(things: Any) -> list[str]:
    """A list has one type for all that it holds."""
    first, *others = tuple(dict.fromkeys([thing.figure_names for thing in things]))
    return [name for name in first if all(name in names for names in others)]


def _fitted(group: tuple[Thing, ...], drawn: list[Thing], needs: dict[Thing, list[str]]) -> Any:
    """The most demanding places have first pick. If one cannot be filled, nothing moves."""
    places = [place for place in range(len(group)) if group[place] in needs]
    filled: dict[int, None] = {}
    for place in sorted(places, key=lambda place: -len(needs[group[place]])):
        own, wanted, other = group[place].figure_names, needs[group[place]], place
        for _ in range(len(group)):
            names = drawn[other].figure_names
            if other not in filled and (names == own or all(name in names for name in wanted)):
                break
            other = other + 1 if other + 1 < len(group) else 0
            if other == place:
                return group
        drawn[place], drawn[other] = drawn[other], drawn[place]
        filled[place] = None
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
