"""Decisions at once, in machine code: `play/rounds.py` with no history and nobody waiting.

Each part is first tried alone, so that no bot sees another's answers. Then they are all played.
"""

from typing import Any

from chitlang.dsl.things import Thing
from chitlang.interpreter.bulk import glance, seats
from chitlang.interpreter.runtime import machine
from chitlang.interpreter.runtime.faults import RunawayError
from chitlang.interpreter.runtime.gathering import gathered, is_gathering
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.walking import things_in


def begin(state: State, player: Thing) -> None:
    machine.resume(state, (player, *[each for each in gathered(state) if each is not player]))


def is_open(state: State) -> bool:
    return state.pending is not None and not is_gathering(state)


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


def close(state: State, parts: Any) -> None:
    """If one player's part rules out a later player's answer, play stops there to ask again."""
    last_made = state.serial
    if not parts:
        machine.resume(state, ())
    for player, answers in parts:
        if not is_gathering(state):
            return
        before_part = state.serial
        begin(state, player)
        for answer in answers:
            offered = [
                (group.name, _numbered(each, last_made, before_part))
                for group in (state.pending.groups if is_open(state) else ())
                for each in group.subjects
            ]
            if answer not in offered:
                break
            seats.answer(state, offered.index(answer))
