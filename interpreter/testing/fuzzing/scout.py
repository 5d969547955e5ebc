"""The fuzzer's play-outs, and the notes that they leave. It runs in both back ends."""

from typing import Any

from chitlang.interpreter.bulk import seats
from chitlang.interpreter.bulk.luck import below, mixed
from chitlang.interpreter.compiler.wasm import memory, notes
from chitlang.interpreter.compiler.wasm.forms import instead_of
from chitlang.interpreter.compiler.wasm.runtime_parts import start_again
from chitlang.interpreter.play.blame import Blaming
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
        self.state: State | None = None
        self.marks = 0, 0
        self.notes: dict[tuple[Any, Any, Any], tuple[int, int]] = {}

    def mutes(self, guard: Any) -> bool:
        return False

    def takes_step(self, step: Any, arguments: Any) -> bool:
        return True

    def fired(
        self, state: Any, clause: Any, arguments: Any, exemption: Any = None, amount: Any = None
    ) -> None:
        guard = exemption or clause.guard
        if _is_tried(state) or guard in _pad(state).heard:
            return
        _pad(state).heard, rule = (guard, *_pad(state).heard), guard.rule.name
        _note(state, rule, None, EXEMPTED if exemption else FIRED)
        if rule in state.engine.program.owners:
            for other, target in _pad(state).bending:
                if target == clause.target:
                    _note(state, rule, other, target)
            _pad(state).bending = (*_pad(state).bending, (rule, clause.target))

    def tried(self, state: Any) -> None:
        """A remembered answer is not heard, and the back ends do not remember the same ones."""
        state.let_go()

    def entered(self, state: Any) -> None:
        cause, (names, lists, specials) = state.causes[-1], _pad(state).watched
        if cause.name in names:
            for thing in taking_part(state, cause, lists[names.index(cause.name)]):
                _note(state, cause.name, thing if thing in specials else thing.type, TOOK_PART)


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
    _pad(state).watched, _pad(state).heard, _pad(state).bending = watched, (), ()
    while pending := state.pending:
        if type(pending) is Rolling:
            place = seats.thrown(pending, mixed(one, other, rolls + rolls))
            rolls += 1
        else:
            state.trying(require_invariants)
            place, _pad(state).heard, _pad(state).bending = 0, (), ()
            if not pending.is_forced:
                if decisions == horizon:
                    return decisions
                luck = mixed(one, other, decisions + decisions + 1)
                decisions += 1
                _mark(state, number, decisions)
                if decisions > allowed:
                    raise RunawayError("The game may never end")
                place = choice(state, one, luck)
        state.probe.tried(state)
        seats.answer(state, place)
        _tidy(state)
    state.trying(require_invariants)
    return decisions


def play_outs(state: Any, orders: Any, most: Any, decisions: Any) -> Any:
    """Until there have been so many, or they have made so many decisions."""
    number = made = 0
    while number < most and made < decisions:
        _mark(state, number, 0)
        made += _afresh(state, orders, number)
        number += 1
    return number, made


# Python keeps on the probe what machine code keeps in its memory.


def _afresh(state: Any, orders: Any, number: int) -> Any:
    with Blaming(state.scratch()) as state.probe.state:
        return _play_out(state.probe.state, orders, number)


@instead_of(_afresh)
def _from_the_start(state: Any, orders: Any, number: Any) -> Any:
    start_again(state)
    return _play_out(state, orders, number)


def _pad(state: Any) -> Any:
    return state.probe


@instead_of(_pad)
def _own_row(state: Any) -> Any:
    return state


def _is_tried(state: Any) -> bool:
    return state is not state.probe.state


@instead_of(_is_tried)
def _has_a_trail(state: Any) -> bool:
    return state.trail is not None


def _mark(state: Any, number: int, decision: int) -> None:
    state.probe.marks = number, decision


@instead_of(_mark)
def _mark_in_memory(state: Any, number: Any, decision: Any) -> None:
    notes.mark(number, decision)


def _note(state: Any, one: Any, two: Any, three: Any) -> None:
    state.probe.notes.setdefault((one, two, three), state.probe.marks)


@instead_of(_note)
def _note_in_memory(state: Any, one: Any, two: Any, three: Any) -> None:
    notes.note(one, two, three)


def _tidy(state: Any) -> None:
    pass


@instead_of(_tidy)
def _collect(state: Any) -> None:
    if memory.is_littered(state.rows_end):
        memory.collected(state.rows_end, None)
