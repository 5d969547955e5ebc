"""Decisions that are open at once.

Each player has a line of play of their own, from the moment when all gathered, so nothing that one
is shown can depend on another's answers. When every line has ended, the answers are played in the
rules' order of the players, and only that becomes history.
"""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from chitlang.dsl.things import Thing
from chitlang.interpreter.play.blame import Blaming
from chitlang.interpreter.play.decisions import Decision, IllegalChoiceError, Option
from chitlang.interpreter.play.history import (
    Change,
    Dice,
    Given,
    Moment,
    RefusedError,
    advance,
    by_hand,
)
from chitlang.interpreter.runtime import machine
from chitlang.interpreter.runtime.gathering import is_gathering
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.things import seat as seat_of


class GoFirst(Change):
    """Of those who have gathered, the seat with this number takes its part now, if it has one."""

    def made_to(self, state: State) -> State:
        if not is_gathering(state):
            raise RefusedError("The players are not choosing at once.")
        order = sorted(_gathered(state), key=lambda player: str(seat_of(player)) != self)
        with Blaming(state := state.copy()):
            machine.resume(state, tuple(order))
        return state


def _gathered(state: State) -> tuple[Thing, ...]:
    players: tuple[Thing, ...] = state.pending.groups[0].subjects[0]
    return players


class Round(NamedTuple):
    given: Given
    lines: dict[int, Moment]
    """By seat, in the rules' order."""

    @property
    def waiting(self) -> list[int]:
        return [seat for seat, line in self.lines.items() if _is_open(line)]

    def with_answer(self, seat: int, chosen: Option | str) -> Round:
        if seat not in self.waiting:
            raise IllegalChoiceError(chosen if isinstance(chosen, str) else chosen.id, [])
        line, (base, answers) = advance(self.lines[seat], chosen, by_hand), self.given
        return Round(Given(base, (*answers, (seat, line.moves[0].id))), self.lines | {seat: line})


Standing = Moment | Round
"""Where a game stands."""


def _is_open(line: Moment) -> bool:
    return bool(line.state.pending) and not is_gathering(line.state)


def main_line(standing: Standing) -> Moment:
    return standing.given.base if isinstance(standing, Round) else standing


def reopened(given: Given) -> Round:
    seats = map(seat_of, _gathered(given.base.state))
    lines = {seat: advance(given.base, GoFirst(seat), by_hand) for seat in seats}
    found = Round(Given(given.base, ()), lines)
    for answer in given.answers:
        found = found.with_answer(*answer)
    return found


def settled(standing: Standing, dice: Dice) -> Standing:
    """Opens a round where the players have gathered, and closes one that waits for nobody."""
    while True:
        if isinstance(standing, Moment):
            if not is_gathering(standing.state):
                return standing
            standing = reopened(Given(standing, ()))
        if standing.waiting:
            return standing
        standing = _closed(standing, dice)


def _closed(round_: Round, dice: Dice) -> Moment:
    """If one player's part rules out a later player's answer, play stops there to ask again."""
    moment, answers = round_.given
    for seat in round_.lines:
        if not is_gathering(moment.state):
            break
        moment = advance(moment, GoFirst(seat), dice)
        for id_ in (id_ for chooser, id_ in answers if chooser == seat):
            if not _is_open(moment) or id_ not in (o.id for o in Decision(moment.state).options):
                break
            moment = advance(moment, id_, dice)
    if not round_.lines:
        moment = advance(moment, GoFirst(), dice)
    moment.given = round_.given
    return moment


def changed(standing: Standing, change: Change, dice: Dice) -> Standing:
    """Any answers that are waiting have to hold good after it."""
    moment = advance(main_line(standing), change, dice)
    if not isinstance(standing, Round):
        return moment
    moment.given = standing.given
    if not is_gathering(moment.state):
        raise RefusedError("The players are choosing at once. That has to wait until they have.")
    try:
        return reopened(Given(moment, standing.given.answers))
    except IllegalChoiceError:
        raise RefusedError("That would rule out an order that has already been given.") from None


def fresh_answers(given: Given) -> tuple[tuple[int, str], ...]:
    """Less those that were given before the last change."""
    earlier = given.base.given if given.base.change else None
    return given.answers[len(earlier.answers) if earlier and not closes(given.base) else 0 :]


def closes(moment: Moment) -> bool:
    """Whether it is the last that a round was played into."""
    return bool(moment.given) and (not moment.change or isinstance(moment.change, GoFirst))


def before(standing: Standing, dice_are_typed: bool) -> Standing | None:
    """Before the last answer, typed die, edit or amendment."""
    while given := standing.given if isinstance(standing, Round) or closes(standing) else None:
        if fresh_answers(given):
            return reopened(Given(given.base, given.answers[:-1]))
        standing = given.base
    assert isinstance(standing, Moment)
    if standing.given:
        return reopened(standing.given)
    is_thrown = standing.moves and standing.moves[0].seat is None and not standing.change
    return None if is_thrown and not dice_are_typed else standing.previous


def without_last_choice(given: Given, seats: Collection[int]) -> Round | None:
    """Less the last real choice by one of these seats, and the forced ones after it."""
    round_, found = reopened(Given(given.base, ())), None
    for place, (seat, id_) in enumerate(given.answers):
        if seat in seats and not round_.lines[seat].state.pending.is_forced:
            found = place, seat
        round_ = round_.with_answer(seat, id_)
    if not found or found[0] < len(given.answers) - len(fresh_answers(given)):
        return None
    others = (each for each in given.answers[found[0] :] if each[0] != found[1])
    return reopened(Given(given.base, (*given.answers[: found[0]], *others)))
