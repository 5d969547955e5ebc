"""How far a person may go back. Every front end keeps to this."""

from collections.abc import Collection, Iterable
from itertools import islice
from random import Random

from chitlang.dsl.diagnostics import ChitError
from chitlang.interpreter.play.closing import GoFirst
from chitlang.interpreter.play.history import Moment, stepped
from chitlang.interpreter.play.rounds import (
    Round,
    Standing,
    closes,
    main_line,
    reopened,
    without_last_choice,
)
from chitlang.interpreter.runtime.pauses import Asking
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.text import read_log
from chitlang.interpreter.runtime.things import seat as seat_of
from chitlang.interpreter.secrecy.evidence import knowledge
from chitlang.interpreter.secrecy.sight import Sight
from chitlang.interpreter.secrecy.worlds import guesses, possible_worlds

_BATCHES, _GUESSES_A_BATCH = 3, 4


def may_undo(present: Standing, seats: Collection[int], is_alone: bool, by_hand: bool) -> bool:
    """Once a game is over, its record is open to all, and the seed with it."""
    if isinstance(present, Round) and without_last_choice(present.given, seats):
        return True
    if not (is_alone or main_line(present).state.pending):
        return False
    return bool(_last_answer(main_line(present), seats, is_alone, by_hand)) and (
        is_alone or not isinstance(present, Round)
    )


def _last_answer(
    present: Moment, seats: Collection[int], is_alone: bool, by_hand: bool
) -> list[Moment]:
    """The moments that an undo from these seats would take back, earliest first; or none.

    Against other people, it goes back past no thrown die, no other's choice, no orders that have
    been opened, and no edit or amendment. A die that was typed in is an answer like any other.
    """
    moment, undone = present, list[Moment]()
    while moment.previous and (moment.moves[0].seat is not None or moment.change or by_hand):
        undone.insert(0, moment)
        if not is_alone and (moment.change or moment.given):
            break
        chooser = moment.moves[0].seat
        is_real = chooser is None or not moment.previous.state.pending.is_forced
        is_real &= not isinstance(moment.change, GoFirst)
        is_theirs = is_real and (chooser is None or chooser in seats)
        if not is_alone and (moment.moves[1:] or (is_real and not is_theirs)):
            break
        if is_theirs:
            return undone
        moment = moment.previous
    return []


def before_last_answer(
    standing: Standing, seats: Collection[int], is_alone: bool, by_hand: bool
) -> Standing:
    if isinstance(standing, Round) and (earlier := without_last_choice(standing.given, seats)):
        others = {seat: line for seat, line in standing.lines.items() if seat not in seats}
        return earlier._replace(lines=earlier.lines | others)
    present = main_line(standing)
    may = may_undo(standing, seats, is_alone, by_hand)
    undone = _last_answer(present, seats, is_alone, by_hand) if may else []
    if not (undone and (before := undone[0].previous)):
        why = " Nobody can take back a die, or another's choice." * (present.decisions > 0)
        raise ChitError("There is nothing to undo." + why * (not is_alone))
    for moment in (
        each for each in undone if each.given and each.given.base.number <= before.number
    ):
        assert moment.given
        if not closes(moment):
            return reopened(moment.given)
        return without_last_choice(moment.given, seats) or before
    chooser, pending = undone[0].moves[0].seat, present.state.pending
    looking = {chooser, seat_of(pending.player) if isinstance(pending, Asking) else None}
    for seat in (each for each in seats if not is_alone and (chooser is None or each in looking)):
        if _taught_a_secret(before, undone, seat):
            raise ChitError("That showed something hidden, so it cannot be taken back.")
    return before


def _taught_a_secret(before: Moment, undone: list[Moment], seat: int) -> bool:
    """Whether the same answers could have shown the seat anything else."""
    worlds = possible_worlds(before, seat)
    if worlds is None and before.state.engine.keeps_secrets:
        unseen = _unseen(before.state, seat)
        if any(unseen - _unseen(moment.state, seat) for moment in undone):
            return True
    batches = islice(guesses(before, seat, Random(0)), _BATCHES)
    others: Iterable[State] = (
        (state for state, _ in worlds)
        if worlds
        else (state for batch in batches for state in islice(batch.states, _GUESSES_A_BATCH))
    )
    shown = [shown_to(moment.state, seat) for moment in undone]
    try:
        for state in others:
            for moment, truth in zip(undone, shown, strict=True):
                if shown_to(state := stepped(state, moment.moves[0].id), seat) != truth:
                    return True
    except ChitError:
        return True
    return False


def shown_to(state: State, seat: int) -> object:
    return knowledge(state, seat), read_log(state.log, seat), type(state.pending)


def _unseen(state: State, seat: int) -> set[object]:
    sight = Sight(state, seat)
    return {*sight.hidden(), *sight.unseen_fields()}
