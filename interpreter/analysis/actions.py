"""Names the actions that a decision offers, so that they can be counted."""

from functools import lru_cache

from chitlang.dsl.program import Program
from chitlang.dsl.things import Thing
from chitlang.interpreter.bulk.planning import is_action
from chitlang.interpreter.runtime.pauses import PASS
from chitlang.interpreter.runtime.state import State


@lru_cache(maxsize=4)
def _actions(program: Program) -> frozenset[Thing]:
    return frozenset(thing for thing in program.things.values() if is_action(program, thing))


def action_names(state: State) -> list[str]:
    """For each option in the rules' order. It is empty for declining, and where one cannot."""
    program, groups = state.engine.program, state.pending.groups
    actions = _actions(program)
    entries = (program.routines.get(frame.routine) for frame in reversed(state.frames))
    asker = next((r.entry.name for r in entries if r and not program.is_library(r.entry.span)), "")
    may_decline = any(group.name == PASS or group.subjects[:1] == (False,) for group in groups)

    def name(group: str, subject: object) -> str:
        if isinstance(subject, Thing) and subject in actions:
            return subject.name
        if group == PASS or subject is False:
            return ""
        return group or asker * may_decline

    return [name(group.name, subject) for group in groups for subject in group.subjects]
