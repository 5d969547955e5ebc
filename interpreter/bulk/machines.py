"""Machine code for a position, where there can be any."""

from contextlib import suppress
from functools import lru_cache

from chitlang.dsl import code
from chitlang.dsl.program import Program, Scenario
from chitlang.interpreter.bulk import in_machine
from chitlang.interpreter.compiler.engine import Engine, engine_of
from chitlang.interpreter.compiler.wasm.forms import Purpose
from chitlang.interpreter.compiler.wasm.machine import Compiled, Machine, require_wasmtime
from chitlang.interpreter.compiler.wasm.words import CannotHoldError
from chitlang.interpreter.game import Game
from chitlang.interpreter.runtime.gathering import GATHER


@lru_cache(maxsize=4)
def compiled(engine: Engine, scenario: Scenario) -> Compiled | None:
    exports = in_machine.one_game, in_machine.tally, in_machine.grow
    try:
        return Compiled(engine, Purpose(exports, scenario.name, (scenario.routine,)))
    except CannotHoldError:
        return None


@lru_cache(maxsize=4)
def _gathers(program: Program) -> bool:
    return any(GATHER in code.called_names(*each.body) for each in program.routines.values())


def obstacle(program: Program, probe: object) -> str:
    """Empty if nothing is known to stand in the way."""
    try:
        require_wasmtime()
    except CannotHoldError as error:
        return str(error)
    if program.has_stale_tests or probe:
        return "Only Python can follow these rules."
    return "Only Python lets players choose at once." * _gathers(program)


def machine_for(game: Game) -> Machine | None:
    if obstacle(game.program, game.state.probe):
        return None
    found = compiled(engine_of(game.state), game.scenario)
    with suppress(CannotHoldError):
        return Machine(found) if found else None
    return None
