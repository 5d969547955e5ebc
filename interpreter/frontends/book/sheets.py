"""The counters to print and cut out, each with its back if it has one."""

from collections.abc import Iterable

from chitlang.dsl import types
from chitlang.dsl.things import Thing
from chitlang.interpreter.compiler.engine import Engine
from chitlang.interpreter.frontends.drawing import looks
from chitlang.interpreter.play.setup import opening_state, settle
from chitlang.interpreter.secrecy.sight import Referee


def backs(engine: Engine, things: Iterable[Thing]) -> dict[str, looks.Data]:
    """A back is how a counter looks with the field set that makes `is_flipped` say yes."""
    program = engine.program
    opening = opening_state(engine, settle(program, None, None, {}), None)
    read = engine.read_by("is_flipped")
    turning = [
        f for f in program.fields if f.slot in read and f.type in (types.YES_NO, types.WHOLE)
    ]
    found = {}
    for thing in things:
        for field in (each for each in engine.fields_of(thing.type) if each in turning):
            state = opening.copy()
            state.absent = state.absent - {thing}  # So that its own rules apply.
            state.store(field, thing, True if field.type == types.YES_NO else 1)
            state.playing = {}
            state.forget()
            if (sight := Referee(state)).look("is_flipped", thing):
                found[thing.name] = looks.counter(sight, thing)
                break
    return found
