"""Stand-ins for the parts of the runtime that keep the state, measure it, or make text.

A field is a word in its thing's row. Nobody reads the text of bulk play, so a phrase only keeps
what it was made from, and there is no log.
"""

from functools import partial
from typing import Any

from chitlang.dsl import limits, values
from chitlang.dsl.things import Thing
from chitlang.interpreter.compiler.engine import Engine
from chitlang.interpreter.compiler.wasm import blocks, memory, numbers, words
from chitlang.interpreter.compiler.wasm.forms import instead_of, peek, set_word, word_at
from chitlang.interpreter.runtime import (
    arithmetic,
    bulk,
    footprint,
    lists,
    lots,
    pauses,
    text,
    things,
    walking,
)
from chitlang.interpreter.runtime.faults import RunawayError
from chitlang.interpreter.runtime.state import CAUSES, PRESENCE, State
from chitlang.interpreter.runtime.walking import Phrase

COST_OF_A_LINE = 100
_MOST_PHRASES = 100
"""Within one phrase. Python has to judge whether more are too long."""

# The state


def _change(state: Any, thing: Any, offset: Any, value: Any) -> None:
    if state.trail is not None:
        state.trail = (thing, offset, word_at(thing, offset), state.trail)
    set_word(thing, offset, value)


@instead_of(State.read, things.figure)
def read(state: Any, field: Any, thing: Any) -> Any:
    return word_at(thing, field.offset)


@instead_of(State.holders)
def holders(state: Any, field: Any) -> Any:
    return word_at(None, field.holders_at)


@instead_of(State.store)
def store(state: Any, field: Any, thing: Any, value: Any) -> None:
    if value is (old := state.read(field, thing)):
        return
    _change(state, thing, field.offset, value)
    memory.keep_only(field.survivors)
    if field.holders_at and old is field.default:
        set_word(None, field.holders_at, (*state.holders(field), thing))
    elif field.holders_at and value is field.default:
        others = [each for each in state.holders(field) if each is not thing]
        set_word(None, field.holders_at, tuple(others))
    if field.decides_presence and thing:
        state.note_presence(thing)


@instead_of(things.reprint)
def reprint(state: Any, field: Any, thing: Any, value: Any) -> None:
    _change(state, thing, field.offset, value)
    memory.forget()


@instead_of(State.let_go)
def forget(state: Any) -> None:
    memory.forget()


@instead_of(State.set_causes)
def set_causes(state: Any, causes: Any) -> None:
    state.causes = causes
    memory.keep_only(state.survivors[CAUSES])


@instead_of(State.members, State.roster)
def members(state: Any, kind: Any) -> Any:
    return word_at(None, kind.roster_at) if kind.roster_at else ()


def _relist(state: Any, thing: Any, is_coming: Any) -> None:
    state.spend(len(state.made) >> 3)
    for kind in thing.kinds:
        found = state.members(kind)
        if is_coming:
            set_word(None, kind.roster_at, (*found, thing))
        else:
            place = found.index(thing)
            set_word(None, kind.roster_at, found[:place] + found[place + 1 :])
        memory.keep_only(kind.survivors)
    memory.keep_only(state.survivors[PRESENCE])


@instead_of(State.add)
def add(state: Any, thing: Any) -> None:
    state.made, state.serial = (*state.made, thing), thing.serial
    _relist(state, thing, True)


@instead_of(State.remove)
def remove(state: Any, thing: Any) -> None:
    _change(state, thing, state.offsets["gone"], True)
    if thing.serial:
        made = state.made
        made.remove(thing)
        state.made = made
    _relist(state, thing, False)


@instead_of(State.note_presence)
def note_presence(state: Any, thing: Any) -> None:
    if state.engine.presence_reads is None:
        return
    if (is_absent := not things.in_play(state, 0, thing)) is not thing.absent:
        _change(state, thing, state.offsets["absent"], is_absent)
        memory.keep_only(state.survivors[PRESENCE])


@instead_of(things.playing)
def playing(state: Any, depth: Any, kind: Any) -> Any:
    return tuple([each for each in state.members(kind) if not each.absent])


@instead_of(things.any_playing)
def any_playing(state: Any, depth: Any, owners: Any) -> Any:
    return any(
        playing(state, depth, owner) if type(owner) is str else not owner.absent for owner in owners
    )


@instead_of(things.new)
def new(state: Any, depth: Any, blueprint: Any, *given: Any) -> Any:
    pattern, row = blueprint.pattern, state.rows_end
    state.rows_end += pattern.row_size
    if state.rows_end > words.START or "Player" in pattern.kinds:
        raise RunawayError("Too many things")
    if len(state.made) >= limits.MADE_THINGS:
        raise RunawayError("Too many things")
    memory.copy_bytes(row, memory.address_of(pattern), pattern.row_size)
    thing: Any = memory.thing_at(row)
    thing.serial, thing.given = state.serial + 1, blueprint.given
    thing.order = limits.DECLARED_THINGS + thing.serial
    thing.title = phrase(state, depth, pattern.title, " ", thing.serial - len(state.players))
    for place in range(len(given)):
        if (field := peek(blueprint.given, place)).changing:
            thing.start = (*thing.start, (field, peek(given, place)))
        else:
            set_word(thing, field.offset, peek(given, place))
    return things.admit(state, thing)


@instead_of(State.trying)
def trying(state: Any, function: Any, *arguments: Any) -> Any:
    """Python has a copy to spoil. Here all is put back afterwards."""
    steps, rows_end, own_row = state.steps, state.rows_end, memory.own_row(state.row_size)
    memory.begin_trial()
    state.steps, state.trail = limits.STEPS, ()
    result = function(state, *arguments)
    while state.trail:
        thing, offset, old, state.trail = state.trail
        set_word(thing, offset, old)
    memory.end_trial()
    if state.rows_end != rows_end:
        memory.forget()
    memory.copy_bytes(0, memory.address_of(own_row) + 8, state.row_size)
    state.steps = steps
    return result


def start_again(state: Any) -> None:
    """An answer about a thing that was made must not be given for the next in its row."""
    rows_end = word_at(None, words.START + state.offsets["rows_end"])
    if state.rows_end != rows_end:
        memory.forget()
    memory.copy_bytes(0, words.START, rows_end)
    memory.begin_game()
    state.steps = limits.STEPS


@instead_of(Engine.selector)
def selector(engine: Any, about: Any) -> Any:
    if type(about) is not tuple:
        return about.selector
    return next((found for timing, found in about[0].selectors if timing is about[1]), None)


@instead_of(State.await_choice, State.confide, footprint.measure)
@instead_of(pauses.log_outcome, lots.lot_for)
def left_to_python(state: Any, one: Any = None, two: Any = None, three: Any = None) -> None:
    """A lot is not needed, since no player here can tell the options apart anyway."""
    return


# Values


@instead_of(values.key, values.keys, arithmetic.bounded, arithmetic.ordinal)
def itself(value: Any) -> Any:
    return value


@instead_of(bulk.bulk)
def light(value: Any) -> Any:
    return 1


@instead_of(bulk.bulk_of_all)
def all_light(items: Any) -> Any:
    return len(items)


@instead_of(values.without_repeats)
def without_repeats(items: Any) -> Any:
    return items if len(items) < 2 or blocks.are_surely_distinct(items) else tuple(set(items))


@instead_of(arithmetic.nested)
def nested(state: Any, depth: Any, items: Any) -> Any:
    state.steps -= blocks.weight_of(items, limits.LIST_DEPTH)
    return items


@instead_of(lists.holds)
def holds(state: Any, item: Any, items: Any) -> Any:
    return blocks.has(state.search(items), item)


@instead_of("distance")
def distance(one: Any, other: Any) -> Any:
    return numbers.distance(one.axes, other.images)


@instead_of(lists.as_wholes)
def as_they_are(state: Any, scores: Any) -> Any:
    return scores


def _has_parts(value: Any) -> Any:
    """Tuples of every sort, closures and phrases."""
    sort: Any = type(value)
    return sort <= partial or sort is Phrase


@instead_of(walking.things_in)
def things_in(whole: Any) -> Any:
    if type(whole) is Thing:
        return (whole,)
    found = []
    for part in whole if _has_parts(whole) else ():
        if type(part) is Thing:
            found.append(part)
        elif _has_parts(part):
            found += things_in(part)
    return found


@instead_of(walking.renamed)
def renamed(whole: Any, new_for_old: Any) -> Any:
    if type(whole) is Thing:
        return new_for_old.get(whole, whole)
    if not (whole and _has_parts(whole)):
        return whole
    parts: Any = [
        new_for_old.get(part, part) if type(part) is Thing else renamed(part, new_for_old)
        for part in whole
    ]
    is_same = all(peek(parts, place) is peek(whole, place) for place in range(len(parts)))
    return whole if is_same else blocks.as_sort(parts, type(whole))


# Text


@instead_of(text.log)
def log(state: Any, depth: Any, site: Any, line: Any, only: Any = None) -> None:
    """For the fuzzer, which wants any fault in making the line. Other play does not make it."""
    state.spend(COST_OF_A_LINE)


@instead_of(text.phrase)
def phrase(state: Any, depth: Any, *parts: Any) -> Any:
    within = 1
    for part in parts:
        if type(part) is Phrase:
            within += peek(part, 0)
    if within > _MOST_PHRASES:
        raise RunawayError("This text may be too long")
    state.steps -= 5 * len(parts)
    return blocks.as_sort((within, parts), Phrase)


@instead_of(text.words_in)
def words_in(state: Any, value: Any) -> Any:
    if type(value) is Thing:
        return words_in(state, state.engine.function("title")(state, 1, value))
    if type(value) is tuple:
        return (tuple([words_in(state, each) for each in value]),)
    if type(value) is not Phrase:
        return (value,)
    found: Any = ()
    for part in value[1]:
        found = (*found, part) if type(part) is str else found + words_in(state, part)
    return found
