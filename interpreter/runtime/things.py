"""Built-ins that make, remove and ask about things."""

from chitlang.dsl.program import Blueprint, Site
from chitlang.dsl.things import Thing
from chitlang.dsl.values import Value
from chitlang.interpreter.runtime.arithmetic import refuse_long
from chitlang.interpreter.runtime.faults import TroubleError
from chitlang.interpreter.runtime.registry import builtin
from chitlang.interpreter.runtime.state import PRESENCE, State


@builtin("@all", reads_its_kind=True)
def all_of(state: State, depth: int, kind: str) -> tuple[Thing, ...]:
    return state.members(kind)


@builtin("@playing", reads=(PRESENCE,))
def playing(state: State, depth: int, kind: str) -> tuple[Thing, ...]:
    found = tuple(thing for thing in state.charge(state.members(kind)) if thing not in state.absent)
    state.playing[kind] = found
    return found


@builtin("@any_playing", reads=(PRESENCE,))
def any_playing(state: State, depth: int, owners: frozenset[Thing | str]) -> bool:
    things = owners - state.absent
    found = any(isinstance(each, Thing) or playing(state, depth, each) for each in things)
    state.playing[owners] = found
    return found


@builtin("@new")
def new(state: State, depth: int, blueprint: Blueprint, *values: Value) -> Thing:
    pattern, serial = blueprint.pattern, state.serial + 1
    number = serial - len(state.members("Player"))
    name, title = f"{pattern.name}#{serial}", f"{pattern.title} {number}"
    thing = Thing(name, title, pattern.type, dict(pattern.printed), dict(pattern.start), serial)
    for field, value in zip(blueprint.given, values, strict=True):
        if field.changing:
            thing.start[field] = value
        else:
            thing.printed[field.name] = value
    return admit(state, thing.settle())


def admit(state: State, thing: Thing) -> Thing:
    """Bring a newly made thing into the game."""
    refuse_long(len(state.made) + 1)
    state.spend(50 + (len(state.made) >> 5))
    state.serial = thing.serial
    state.made += (thing,)
    state.note_made_or_unmade(thing)
    for field, value in thing.start.items():
        state.store(field, thing, value)
    for field in state.engine.program.fields:
        if field.listing and field.kind in thing.type.kinds:
            state.enlist(field.listing, thing, state.read(field, thing))
    state.note_presence(thing)
    return thing


@builtin("unmake")
def unmake(state: State, depth: int, site: Site, thing: Thing) -> None:
    if "Player" in thing.kinds:
        raise TroubleError("A player cannot be removed", "give Player a field that says who is out")
    if not exists(state, depth, thing):
        return
    state.spend(20 + (len(state.gone) >> 3))
    for field in state.engine.program.fields:
        if field.kind in thing.type.kinds:
            state.unlist(field, thing)
    state.gone |= {thing}
    if thing.serial:
        state.made = tuple(each for each in state.charge(state.made) if each is not thing)
        state.litter += 1
    state.note_presence(thing)
    state.note_made_or_unmade(thing)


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


def seat(player: Thing) -> int:
    """Python counts seats from 0."""
    return player.serial - 1
