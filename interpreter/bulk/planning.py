"""Says what is new to the goals, and has `look_ahead.py` run in machine code where it can."""

from contextlib import suppress
from functools import lru_cache

from chitlang.dsl import code
from chitlang.dsl.graphs import reachable
from chitlang.dsl.program import Program
from chitlang.dsl.things import Thing
from chitlang.interpreter.bulk import in_machine, look_ahead
from chitlang.interpreter.bulk.look_ahead import Novelties
from chitlang.interpreter.bulk.machines import machine_for
from chitlang.interpreter.compiler.wasm.machine import TrappedError
from chitlang.interpreter.compiler.wasm.words import CannotHoldError
from chitlang.interpreter.play.blame import Blaming
from chitlang.interpreter.runtime.state import State

_ASKING = {"@pick", "@agree", "@menu"}


def is_action(program: Program, thing: object) -> bool:
    """Such as a power or an order: a declared thing that is nowhere, and holds nothing."""
    if not isinstance(thing, Thing) or thing.serial or "Place" in thing.kinds:
        return False
    kinds = thing.type.kinds
    return not any((f.listing or f.listed) and f.kind in kinds for f in program.fields)


@lru_cache(maxsize=4)
def novelties_of(program: Program) -> Novelties | None:
    """None if there is nothing that `planner` would treat otherwise than `greedy` does."""
    examples = {each.routine for each in program.examples}
    asking = {n for n, r in program.routines.items() if _ASKING & code.called_names(*r.body)}
    library = {n for n, r in program.routines.items() if program.is_library(r.entry.span)}
    helpers = reachable(asking & library, lambda name: _callers_among(library, program, name))
    routines = [
        name
        for name, routine in program.routines.items()
        if program.is_homemade(routine.entry.span) and name not in examples
        if name in asking or not helpers.isdisjoint(code.called_names(*routine.body))
    ]
    homemade = {each.name for each in program.declarations if program.is_homemade(each.span)}
    homemade |= {
        getattr(thing, "name", "")
        for (thing, _), span in program.origins.items()
        if program.is_homemade(span)
    }
    things = (thing for name, thing in program.things.items() if name in homemade)
    actions = [thing for thing in things if is_action(program, thing)]
    found = Novelties((*routines,), (*actions,), (*sorted(helpers),))
    return found if routines or actions else None


def _callers_among(names: set[str], program: Program, name: str) -> list[str]:
    return [each for each in names if name in code.called_names(*program.routines[each].body)]


def has_more_to_try(state: State, instinct: int) -> bool:
    novelties = novelties_of(state.engine.program)
    with Blaming(state.scratch()) as scratch:
        return bool(novelties and look_ahead.rivals(scratch, novelties, instinct))


def planned(state: State, instinct: int, luck: int) -> int:
    """The same in either back end."""
    if not has_more_to_try(state, instinct):
        return instinct
    novelties = novelties_of(state.engine.program)
    if machine := machine_for(state):
        with suppress(TrappedError, CannotHoldError):
            machine.stand_at(state, novelties)
            place: int = machine.run(in_machine.plan, instinct, luck)
            return place
    with Blaming(state.scratch()) as scratch:
        return look_ahead.choice(scratch, novelties, instinct, luck)
