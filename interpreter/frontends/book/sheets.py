"""The counters to print and cut out, each with its back if it has one."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import product

from chitlang.dsl import types
from chitlang.dsl.things import Field, Thing
from chitlang.interpreter import FaultError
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
    turning.sort(key=lambda field: -len(field.kind.type.kinds) if field.kind else 0)

    def back(thing: Thing, field: Field, has_own_rules: bool) -> looks.Data | None:
        state = opening.copy()
        state.store(field, thing, True if field.type == types.YES_NO else 1)
        state.absent, state.playing = state.absent - ({thing} if has_own_rules else set()), {}
        state.forget()
        with suppress(FaultError):  # Its own rules may take it to be on the map.
            if (sight := Referee(state)).look("is_flipped", thing):
                return looks.counter(sight, thing)
        return None

    def any_back(thing: Thing) -> looks.Data | None:
        ways = product((f for f in turning if f in engine.fields_of(thing.type)), (False, True))
        return next(filter(None, (back(thing, *way) for way in ways)), None)

    return {thing.name: found for thing in things if (found := any_back(thing))}
