"""The fuzzer's play-outs, as machine code runs them. `playouts.py` follows them in Python."""

from typing import Any

from chitlang.interpreter.bulk import seats
from chitlang.interpreter.bulk.luck import below, mixed
from chitlang.interpreter.compiler.wasm import memory, notes
from chitlang.interpreter.compiler.wasm.runtime_parts import start_again
from chitlang.interpreter.runtime import machine
from chitlang.interpreter.runtime.faults import RunawayError
from chitlang.interpreter.runtime.occasions import require_invariants
from chitlang.interpreter.runtime.pauses import Rolling
from chitlang.interpreter.runtime.probe import Probe
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.testing.fuzzing.pairs import taking_part

FIRED, EXEMPTED, TOOK_PART = range(3)
"""How a note ends. Any other is of two rules that bent one target."""


class Scout(Probe[Any]):
    """It hears nothing of what is only tried."""

    def __init__(self) -> None:
        super().__init__()
        self.checks_laws = True

    def mutes(self, guard: Any) -> bool:
        return False

    def takes_step(self, step: Any, arguments: Any) -> bool:
        return True

    def fired(
        self, state: Any, clause: Any, arguments: Any, exemption: Any = None, amount: Any = None
    ) -> None:
        guard = exemption or clause.guard
        if state.trail is not None or guard in state.heard:
            return
        state.heard, rule = (guard, *state.heard), guard.rule.name
        notes.note(rule, None, EXEMPTED if exemption else FIRED)
        if rule in state.engine.program.owners:
            for other, target in state.bending:
                if target is clause.target:
                    notes.note(rule, other, target)
            state.bending = (*state.bending, (rule, clause.target))

    def entered(self, state: Any) -> None:
        cause, (names, lists, specials) = state.causes[-1], state.watched
        if cause.name in names:
            for thing in taking_part(state, cause, lists[names.index(cause.name)]):
                notes.note(cause.name, thing if thing in specials else thing.type, TOOK_PART)


def choice(state: State, temper: int, luck: int) -> int:
    """Each play-out has a temper: how often it heeds the goals, and how readily it passes."""
    if state.engine.program.has_goals and below(mixed(luck, 0, 0), 4) < below(temper, 5):
        place: int = state.trying(seats.by_goals, luck)
        return place
    groups = [group for group in state.pending.groups if group.subjects]
    if below(mixed(luck, 0, 1), 4) >= below(mixed(temper, 0, 0), 3):
        return below(luck, seats.count_options(state.pending))
    drawn = below(mixed(luck, 0, 2), len(groups))
    before = sum([len(group.subjects) for group in groups[:drawn]])
    return before + below(luck, len(groups[drawn].subjects))


def _play_out(state: Any, orders: Any, number: Any) -> Any:
    keys, horizon, allowed, watched = orders
    one, other = mixed(keys[0], keys[1], number), mixed(keys[1], keys[0], number)
    rolls = decisions = 0
    start_again(state)
    state.watched = watched
    while pending := state.pending:
        if type(pending) is Rolling:
            place = seats.thrown(pending, mixed(one, other, rolls + rolls))
            rolls += 1
        else:
            state.trying(require_invariants)
            place, state.heard, state.bending = 0, (), ()
            if not pending.is_forced:
                if decisions == horizon:
                    return decisions
                luck = mixed(one, other, decisions + decisions + 1)
                decisions += 1
                notes.mark(number, decisions)
                if decisions > allowed:
                    raise RunawayError("The game may never end")
                place = choice(state, one, luck)
        machine.resume(state, seats.answer_at(pending, place))
        if memory.is_littered(state.rows_end):
            memory.collected(state.rows_end, None)
    state.trying(require_invariants)
    return decisions


def play_outs(state: Any, orders: Any, most: Any, decisions: Any) -> Any:
    """Until there have been so many, or they have made so many decisions."""
    number = made = 0
    while number < most and made < decisions:
        notes.mark(number, 0)
        made += _play_out(state, orders, number)
        number += 1
    return number, made
