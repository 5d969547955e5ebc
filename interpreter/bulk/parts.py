"""The steps of `play/closing.py` in machine code, which has one state, and no history or ids."""

from typing import Any

from chitlang.dsl.things import Thing
from chitlang.interpreter.bulk import glance, seats
from chitlang.interpreter.compiler.wasm.forms import instead_of
from chitlang.interpreter.play import closing
from chitlang.interpreter.runtime.faults import RunawayError
from chitlang.interpreter.runtime.gathering import is_gathering
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.walking import things_in


def noted(state: State, place: int, last_made: int) -> Any:
    """An answer, in a form that outlasts the trial of its part."""
    group, subject = seats.option_at(state.pending, place)
    if any(glance.is_hidden(state, state.pending.player, each) for each in things_in(subject)):
        raise RunawayError("Only Python can tell whether that calls for a lot")
    return group.name, _numbered(subject, last_made, last_made)


def _numbered(value: Any, last_made: int, before_part: int) -> Any:
    """What a part has made is known by its number within that part."""
    if type(value) is Thing and value.serial > last_made:
        return Thing, value.serial - before_part
    if type(value) is tuple:
        return tuple([_numbered(each, last_made, before_part) for each in value])
    return value


@instead_of(closing.number_made)
def number_made(state: Any, at: Any) -> Any:
    return state.serial


@instead_of(closing.begun)
def begun(state: Any, at: Any, player: Any, dice: Any) -> Any:
    if not is_gathering(state):
        return False
    closing.begin(state, player)
    return True


@instead_of(closing.answered)
def answered(state: Any, at: Any, answer: Any, last_made: Any, more: Any, dice: Any) -> Any:
    offered = [
        (group.name, _numbered(each, last_made, last_made + more))
        for group in (state.pending.groups if closing.is_open(state) else ())
        for each in group.subjects
    ]
    if answer not in offered:
        return False
    seats.answer(state, offered.index(answer))
    return True
