"""Plays the parts of a round one after another. It runs in both back ends.

Python steps from moment to moment, with ids. Machine code has its own steps, in `bulk/parts.py`.
"""

import re
from collections.abc import Sequence
from typing import Any

from chitlang.dsl.things import Thing
from chitlang.interpreter.play.blame import Blaming
from chitlang.interpreter.play.decisions import Decision
from chitlang.interpreter.play.history import Change, Dice, Moment, RefusedError, advance
from chitlang.interpreter.runtime import machine
from chitlang.interpreter.runtime.gathering import gathered, is_gathering
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.things import seat as seat_of

_SERIAL = re.compile(r"(?<=\w#)[0-9]+")


class GoFirst(Change):
    """Of those who have gathered, the seat with this number takes its part now, if it has one."""

    def made_to(self, state: State) -> State:
        if not is_gathering(state):
            raise RefusedError("The players are not choosing at once.")
        with Blaming(state := state.copy()):
            begin(state, next((p for p in gathered(state) if str(seat_of(p)) == self), None))
        return state


def begin(state: State, first: Thing | None) -> None:
    others = tuple([each for each in gathered(state) if each is not first])
    machine.resume(state, (first, *others) if first else others)


def is_open(state: State) -> bool:
    """Whether a part is under way."""
    return state.pending is not None and not is_gathering(state)


def closed(at: Any, parts: Sequence[tuple[Any, Sequence[Any]]], dice: Any) -> Any:
    """If one player's part rules out a later player's answer, play stops there to ask again."""
    last_made = number_made(at)
    for player, answers in parts:
        more = number_made(at) - last_made
        if not (after := begun(at, player, dice)):
            break
        at = after
        for answer in answers:
            if not (after := answered(at, answer, last_made, more, dice)):
                break
            at = after
    return at if parts else begun(at, None, dice)


def number_made(at: Moment) -> int:
    return at.state.serial


def begun(at: Moment, seat: int | None, dice: Dice) -> Moment | None:
    first = GoFirst("" if seat is None else seat)
    return advance(at, first, dice) if is_gathering(at.state) else None


def answered(at: Moment, id_: str, last_made: int, more: int, dice: Dice) -> Moment | None:
    """What a part makes is numbered after all that the earlier parts have made."""
    if more:
        id_ = _SERIAL.sub(lambda n: str(int(n[0]) + more * (int(n[0]) > last_made)), id_)
    is_offered = is_open(at.state) and id_ in (each.id for each in Decision(at.state).options)
    return advance(at, id_, dice) if is_offered else None
