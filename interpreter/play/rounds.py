"""Decisions that are open at once.

Each player has a line of play of their own, from the moment when all gathered, so nothing that one
is shown can depend on another's answers. When every line has ended, the answers are played in the
rules' order of the players, and only that becomes history.
"""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from chitlang.interpreter.play.closing import GoFirst, closed, is_open
from chitlang.interpreter.play.decisions import IllegalChoiceError, Option
from chitlang.interpreter.play.history import (
    Change,
    Dice,
    Given,
    Moment,
    RefusedError,
    advance,
    by_hand,
)
from chitlang.interpreter.runtime.faults import FaultError
from chitlang.interpreter.runtime.gathering import gathered, is_gathering
from chitlang.interpreter.runtime.things import seat as seat_of


class Round(NamedTuple):
    given: Given
    lines: dict[int, Moment]
    """By seat, in the rules' order."""

    @property
    def waiting(self) -> list[int]:
        return [seat for seat, line in self.lines.items() if is_open(line.state)]

    def with_answer(self, seat: int, chosen: Option | str) -> Round:
        if seat not in self.waiting:
            raise IllegalChoiceError(chosen if isinstance(chosen, str) else chosen.id, [])
        line = advance(self.lines[seat], chosen, by_hand)
        answers = (*self.given.answers, (seat, line.moves[0].id))
        return Round(self.given._replace(answers=answers), self.lines | {seat: line})


Standing = Moment | Round
"""Where a game stands."""


def main_line(standing: Standing) -> Moment:
    return standing.given.base if isinstance(standing, Round) else standing


def reopened(given: Given) -> Round:
    seats = map(seat_of, gathered(given.base.state))
    lines = {seat: advance(given.base, GoFirst(seat), by_hand) for seat in seats}
    found = Round(given._replace(answers=()), lines)
    for answer in given.answers:
        found = found.with_answer(*answer)
    return found


def settled(standing: Standing, dice: Dice) -> Standing:
    """Opens a round where the players have gathered, and closes one that waits for nobody."""
    while True:
        if isinstance(standing, Moment):
            if not is_gathering(standing.state):
                return standing
            standing = reopened(Given(standing))
        if standing.waiting:
            return standing
        standing = _closed(standing, dice)


def _closed(round_: Round, dice: Dice) -> Moment:
    base, answers, _ = round_.given
    parts = [(seat, [id_ for by, id_ in answers if by == seat]) for seat in round_.lines]
    moment: Moment = closed(base, parts, dice)
    moment.given = round_.given
    return moment


def changed(standing: Standing, change: Change, dice: Dice) -> Standing:
    """A player whose waiting answer it rules out is asked again. To refuse would tell of that."""
    moment = advance(main_line(standing), change, dice)
    if not isinstance(standing, Round):
        return moment
    moment.given = standing.given
    if not is_gathering(moment.state):
        raise RefusedError("The players are choosing at once. That has to wait until they have.")
    round_, stopped = reopened(Given(moment)), set()
    for seat, id_ in standing.given.answers:
        try:
            round_ = round_ if seat in stopped else round_.with_answer(seat, id_)
        except (IllegalChoiceError, FaultError):
            stopped.add(seat)
    return round_._replace(given=round_.given._replace(carried=len(round_.given.answers)))


def closes(moment: Moment) -> bool:
    """Whether it is the last that a round was played into."""
    return bool(moment.given) and (not moment.change or isinstance(moment.change, GoFirst))


def before(standing: Standing, dice_are_typed: bool) -> Standing | None:
    """Before the last answer, typed die, edit or amendment."""
    while given := standing.given if isinstance(standing, Round) or closes(standing) else None:
        if given.fresh:
            return reopened(given._replace(answers=given.answers[:-1]))
        standing = given.base
    assert isinstance(standing, Moment)
    if standing.given:
        return reopened(standing.given)
    is_thrown = standing.moves and standing.moves[0].seat is None and not standing.change
    return None if is_thrown and not dice_are_typed else standing.previous


def without_last_choice(given: Given, seats: Collection[int]) -> Round | None:
    """Less the last real choice by one of these seats, and the forced ones after it."""
    round_, found = reopened(Given(given.base)), None
    for place, (seat, id_) in enumerate(given.answers):
        if seat in seats and not round_.lines[seat].state.pending.is_forced:
            found = place, seat
        round_ = round_.with_answer(seat, id_)
    if not found or found[0] < given.carried:
        return None
    others = (each for each in given.answers[found[0] :] if each[0] != found[1])
    return reopened(given._replace(answers=(*given.answers[: found[0]], *others)))
