"""Finds the battle that is under way, in a game whose guidance says what one is."""

from chitlang.dsl.things import Thing
from chitlang.interpreter.runtime.records import Cause
from chitlang.interpreter.runtime.state import State


def battle_among(state: State, causes: tuple[Cause, ...]) -> tuple[str, Thing] | None:
    """The outermost event or sequence that is about one, and the battle itself."""
    if not (program := state.engine.program).has_guidance:
        return None
    is_a_battle = state.engine.function("is_a_battle")
    for cause in (each for each in causes if each.name in program.occasions):
        for subject in cause.arguments:
            if isinstance(subject, Thing) and is_a_battle(state, 0, subject):
                return cause.name, subject
    return None
