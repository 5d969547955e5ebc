"""Built-ins that make, remove and ask about things."""

from chitlang.dsl import limits
from chitlang.dsl.program import Blueprint, Site
from chitlang.dsl.things import Field, Thing
from chitlang.dsl.values import Value
from chitlang.interpreter.runtime.faults import TroubleError
from chitlang.interpreter.runtime.registry import builtin
from chitlang.interpreter.runtime.state import PRESENCE, State

_COST_OF_MAKING = 20


@builtin("@all", reads_its_kind=True)
def all_of(state: State, depth: int, kind: str) -> tuple[Thing, ...]:
    return state.roster(kind)


@builtin("@playing", reads=(PRESENCE,))
def playing(state: State, depth: int, kind: str) -> tuple[Thing, ...]:
    if (found := state.playing.get(kind)) is None:
        state.pay_for_listing(PRESENCE, len(things := state.roster(kind)))
        found = state.playing[kind] = tuple([each for each in things if each not in state.absent])
    return found


@builtin("@any_playing", reads=(PRESENCE,))
def any_playing(state: State, depth: int, owners: frozenset[Thing | str]) -> bool:
    state.pay_for_listing(PRESENCE, len(owners))
    left = owners - state.absent
    # The order of a set differs from one process to the next, and with it what would be charged.
    found = Thing in map(type, left) or any(
        playing(state, depth, k) for k in sorted(map(str, left))
    )
    state.playing[owners] = found
    return found


@builtin("@new")
def new(state: State, depth: int, blueprint: Blueprint, *values: Value) -> Thing:
    pattern, serial = blueprint.pattern, state.serial + 1
    if len(state.made) - len(state.players) >= limits.MADE_THINGS:
        raise TroubleError("Too many things", f"the limit is {limits.MADE_THINGS:,} made in play")
    name, title = f"{pattern.name}#{serial}", f"{pattern.title} {serial - len(state.players)}"
    printed, start = state.charge(pattern.printed).copy(), pattern.start.copy()
    thing = Thing(name, title, pattern.type, printed, start, serial, given=blueprint.given)
    for field, value in zip(blueprint.given, values, strict=True):
        if field.changing:
            thing.start[field] = value
        else:
            thing.printed[field.name] = value
    return admit(state, thing.settle())


def admit(state: State, thing: Thing) -> Thing:
    """Bring a newly made thing into the game."""
    state.spend(_COST_OF_MAKING + 2 * len(thing.kinds) + 3 * len(thing.start))
    state.add(thing)
    for field, value in thing.start.items():
        state.store(field, thing, value)
    for field in state.search(state.engine.fields_of(thing.type)):
        if field.listing:
            state.enlist(field.listing, thing, state.read(field, thing))
    state.note_presence(thing)
    return thing


@builtin("unmake")
def unmake(state: State, depth: int, site: Site, thing: Thing) -> None:
    if "Player" in thing.kinds:
        raise TroubleError("A player cannot be removed", "give Player a field that says who is out")
    if not exists(state, depth, thing):
        return
    state.spend(_COST_OF_MAKING + 2 * len(thing.kinds))
    for field in state.charge(state.engine.fields_of(thing.type)):
        state.unlist(field, thing)
    state.remove(thing)
    state.note_presence(thing)


@builtin("@if_thing")
def if_thing(state: State, depth: int, value: Value) -> Thing | None:
    return value if isinstance(value, Thing) else None


@builtin("exists", reads=(PRESENCE,), tells_apart=(0,))
def exists(state: State, depth: int, thing: Thing) -> bool:
    return thing not in state.gone


@builtin("in_play", reads=(PRESENCE,), tells_apart=(0,))
@builtin("@in_play", reads=(PRESENCE,), tells_apart=(0,))
def in_play(state: State, depth: int, thing: Thing) -> bool:
    engine = state.engine
    return thing not in state.gone and all(
        engine.function(test)(state, depth + 1, thing) for test in engine.presence_tests(thing)
    )


@builtin("printed_title", tells_apart=(0,))
def printed_title(state: State, depth: int, thing: Thing) -> str:
    return thing.title


@builtin("@scenario_is")
def scenario_is(state: State, depth: int, name: str) -> bool:
    return state.scenario == name


@builtin("decisive_things")
def decisive_things(state: State, depth: int) -> tuple[Thing, ...]:
    return state.engine.decisive_in(state.scenario)


def seat(player: Thing) -> int:
    """Python counts seats from 0."""
    return player.serial - 1


def figure(state: State, field: Field, thing: Thing) -> Value:
    """A printed one."""
    value: Value = thing.printed[field.name]
    return value


def reprint(state: State, field: Field, thing: Thing, value: Value) -> None:
    """Every copy of the state has the same thing, so the caller has to put the figure back."""
    thing.printed[field.name] = value
    state.forget()
