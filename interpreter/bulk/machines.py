"""Machine code for a position, where there can be any."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any

from chitlang.dsl.program import Program
from chitlang.interpreter.bulk import in_machine
from chitlang.interpreter.compiler.engine import Engine, engine_of
from chitlang.interpreter.compiler.wasm.forms import Purpose
from chitlang.interpreter.compiler.wasm.machine import Compiled, Machine, require_wasmtime
from chitlang.interpreter.compiler.wasm.words import CannotHoldError
from chitlang.interpreter.runtime.state import State

_FOR_GAMES = in_machine.one_game, in_machine.tally, in_machine.grow, in_machine.plan


@lru_cache(maxsize=4)
def compiled(engine: Engine, purpose: Purpose) -> Compiled | None:
    try:
        return Compiled(engine, purpose)
    except CannotHoldError:
        return None


def obstacle(program: Program, probe: object) -> str:
    """Empty if nothing is known to stand in the way."""
    try:
        require_wasmtime()
    except CannotHoldError as error:
        return str(error)
    return "Only Python can follow these rules." * bool(program.has_stale_tests or probe)


def machine_for(
    state: State, exports: tuple[Callable[..., Any], ...] = _FOR_GAMES, *reached: object
) -> Machine | None:
    """It can be given the scenario's own positions, and what else is named."""
    engine = engine_of(state)
    if obstacle(engine.program, state.probe):
        return None
    routine = engine.program.scenarios[state.scenario].routine
    found = compiled(engine, Purpose(exports, state.scenario, (routine, *reached)))
    with suppress(CannotHoldError):
        return Machine(found) if found else None
    return None
