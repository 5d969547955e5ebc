"""Which hidden thing may take another's place, and what goes with it. It runs in both back ends."""

from collections.abc import Sequence
from typing import Any

from chitlang.dsl.things import Field, Thing
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.walking import renamed, things_in

Deal = dict[Thing, Thing]
"""For each thing, the one that takes its place."""
Needs = dict[Thing, tuple[int, ...]]
"""For each hidden thing, the figures that any in its place must have."""


def note_needs(state: State, needs: Needs, held: Any) -> None:
    """A rule or a field that holds a thing may rely on its having these figures."""
    if not (things := [thing for thing in things_in(held) if thing in needs]):
        return
    is_list = type(held) is tuple and all(type(each) is Thing for each in held)
    shared = _shared_by(state, held) if is_list else ()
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


def fits(state: State, needs: Needs, old: Thing, new: Thing) -> bool:
    has = state.engine.figures_of(new.type)
    return has is state.engine.figures_of(old.type) or all(each in has for each in needs[old])


def fitted(state: State, needs: Needs, group: Sequence[Thing], drawn: list[Thing]) -> Any:
    """The most demanding places have first pick. If one cannot be filled, nothing moves."""
    places = [place for place in range(len(group)) if needs[group[place]]]
    is_filled = [False] * len(group) if places else []
    for place in sorted(places, key=lambda place: -len(needs[group[place]])):
        other = place
        while is_filled[other] or not fits(state, needs, group[place], drawn[other]):
            other = other + 1 if other + 1 < len(group) else 0
            if other == place:
                return group
        drawn[place], drawn[other] = drawn[other], drawn[place]
        is_filled[place] = True
    return drawn


def swap_fields(state: State, deal: Deal, mentioning: Sequence[Field]) -> None:
    """Each thing keeps what only its own sort has, and takes another's place in all the rest."""
    unlike = [old for old in deal if old.type is not deal[old].type]
    unshared = {kind for old in unlike for kind in old.kinds if kind not in deal[old].kinds}
    own = [
        (field, old, value)
        for old in deal
        for field in state.engine.fields_of(old.type)
        if (value := state.read(field, old)) is not field.default
        and (field.listing or (field.kind and field.kind.name not in unshared))
    ]
    for field, old, _ in own:
        state.store(field, old, field.default)
    for field, old, value in own:
        state.store(field, deal[old], value)
    for field in mentioning:
        for thing in state.holders(field):
            if (new := renamed(value := state.read(field, thing), deal)) is not value:
                is_sorted = field.listed and not field.stacked
                new = tuple(sorted(new, key=lambda each: each.order)) if is_sorted else new
                state.store(field, thing, new)
