"""Whose turn it is, and where it began.

A turn is the outermost sequence that is about something. It belongs to that player; or, if it is
about a nation or the like, to whoever first has a choice in it. Where the rules have no turns, a
run of choices by one player counts as one.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, groupby

from chitlang.dsl.things import Thing
from chitlang.interpreter.play.rounds import Round, Standing, before, main_line, without_last_choice
from chitlang.interpreter.runtime.pauses import Asking
from chitlang.interpreter.runtime.records import Cause
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.things import seat


def _subject(standing: Standing) -> Thing | None:
    return subject_of_turn(main_line(standing).state)


def subject_of_turn(state: State) -> Thing | None:
    """It runs in both back ends."""
    return turn_among(state, state.causes)


def turn_among(state: State, causes: Sequence[Cause]) -> Thing | None:
    for cause in causes:
        if not cause.is_event and cause.name in state.engine.sequences:
            for argument in cause.arguments:
                if type(argument) is Thing:
                    return argument
    return None


def _choosers(standing: Standing) -> tuple[int, ...]:
    """Those with a real choice."""
    if isinstance(standing, Round):
        return (*standing.lines,)
    pending = standing.state.pending
    return (seat(pending.player),) if isinstance(pending, Asking) and not pending.is_forced else ()


def _turn(standing: Standing) -> object:
    return subject.name if (subject := _subject(standing)) else _choosers(standing)


def _owners(first: Standing) -> tuple[int, ...]:
    subject = _subject(first)
    return (seat(subject),) if subject and "Player" in subject.kinds else _choosers(first)


def earlier_choices(standing: Standing, by_hand: bool) -> Iterator[Standing]:
    """Each earlier point at which someone had a real choice, latest first."""
    reached: Standing | None = standing
    while reached := reached and before(reached, by_hand):
        if _choosers(reached):
            yield reached


def _starts(choices: Iterator[Standing]) -> Iterator[Standing]:
    return ([*run][-1] for _, run in groupby(choices, _turn))


def is_out_of_turn(standing: Standing) -> bool:
    """Whether the open decision comes in another player's turn."""
    if isinstance(standing, Round) or not (subject := _subject(standing)):
        return False
    earlier = () if "Player" in subject.kinds else earlier_choices(standing, by_hand=True)
    return _owners(next(_starts(chain([standing], earlier)))) != _choosers(standing)


def start_of_turn(standing: Standing, seats: Collection[int], by_hand: bool) -> Standing | None:
    """Of the latest turn of one of these seats in which anything has been chosen."""
    own: Round | None = None
    while isinstance(standing, Round) and (fewer := without_last_choice(standing.given, seats)):
        standing = own = fewer
    if own:  # The orders that others have given at once are no part of it.
        return own
    starts = _starts(earlier_choices(main_line(standing), by_hand))
    return next((each for each in starts if not set(seats).isdisjoint(_owners(each))), None)
