"""Redeals what one player cannot know, leaving all that they do know as it is."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import combinations, count, cycle
from random import Random
from typing import NamedTuple

from chitlang.interpreter.play.blame import Blaming
from chitlang.interpreter.play.history import Moment
from chitlang.interpreter.runtime.lots import options_as_seen
from chitlang.interpreter.runtime.pauses import Asking
from chitlang.interpreter.runtime.records import LogEntry
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.text import read_entries
from chitlang.interpreter.runtime.viewpoint import Viewpoint
from chitlang.interpreter.secrecy.constraints import Constraints
from chitlang.interpreter.secrecy.evidence import Evidence, TooCostlyError
from chitlang.interpreter.secrecy.following import Followed, followed
from chitlang.interpreter.secrecy.recalling import Recall
from chitlang.interpreter.secrecy.redeciding import Guess, redecided
from chitlang.interpreter.secrecy.reshuffling import Lookalikes, swapped
from chitlang.interpreter.secrecy.sight import Sight

_HISTORIES_TRIED, _DEALS_TRIED, _PAIRS_TRIED = 40, 12, 40
_VIEWS_TO_A_GUESS = 4
"""About what it takes to finish one, after the history is settled."""


class Imaginings(NamedTuple):
    """One guess at the moves that were not seen, with the hidden things dealt anew each time."""

    states: Iterator[State]
    remembers: bool
    """If not, some may be ruled out by what the seat saw earlier."""
    cost: float
    """If the guess had to be pieced together, the share of the allowed effort that it took."""


def imagine(moment: Moment, seat: int, random: Random) -> State:
    return next(imagine_many(moment, seat, random))


def imagine_many(moment: Moment, seat: int, random: Random) -> Iterator[State]:
    """Each from a fresh guess until the effort is spent, and then from the same guesses in turn."""
    guesses: list[Imaginings] = []
    while sum(each.cost for each in guesses) < 1:
        guess = imaginings(moment, seat, random, _HISTORIES_TRIED)
        guesses += [guess] * (guess.cost > 0)
        yield next(guess.states)
    yield from (next(each.states) for each in cycle(guesses))


def imaginings(moment: Moment, seat: int, random: Random, tries: int) -> Imaginings:
    evidence = Evidence(moment, seat)
    try:
        guess = redecided(evidence, random, tries)
    except TooCostlyError:
        # What cannot be made afresh is better forgotten than kept.
        guess = Guess(blanked(moment.state, seat, moment.state), is_fair=False)
    state, kept = guess.state, Followed(set(), is_complete=False)
    if guess.is_fair:
        kept = followed(evidence)
    elif recalled := _recalled(evidence, guess, random, tries):
        state, kept = recalled, followed(evidence)
    if moment.origin.is_under_way:
        state = blanked(state, seat, moment.origin.state)
    if evidence.missed:
        state, kept = blanked(state, seat, state), Followed(set(), is_complete=False)
    state = as_known_to(state, seat)
    lookalikes = Lookalikes(state, seat, kept.things)
    known = Constraints(state, seat) if lookalikes.groups else None
    states = (
        _reshuffled(state, lookalikes, known, random) if known else state.copy() for _ in count()
    )
    cost = 0 if guess.is_fair else evidence.share_spent(_VIEWS_TO_A_GUESS)
    return Imaginings(states, kept.is_complete and not moment.origin.is_under_way, cost)


def _recalled(evidence: Evidence, guess: Guess, random: Random, tries: int) -> State | None:
    """After a deal of the followed things that fits the whole game, if one can be hit on."""
    if not (guess.ids and (tries := min(tries, evidence.replays_allowed))):
        return None
    seat, state = evidence.seat, guess.state
    others = set(Sight(state, seat).hidden()) - followed(evidence).things
    lookalikes = Lookalikes(state, seat, others)
    if not lookalikes.groups:
        return state
    with suppress(TooCostlyError):
        recall, known = Recall(evidence, guess), Constraints(state, seat)
        for deal in (lookalikes.dealt(random) for _ in range(tries)):
            if recall.allows(deal) and known.allow(other := swapped(state, deal)):
                return other
    return None


def as_known_to(state: State, seat: int) -> State:
    """With that seat's log alone, and any options in an order that tells it nothing."""
    lines, state = list(read_entries(state.log, seat)), state.copy()
    state.log = None
    for number, (text, entry) in enumerate(reversed(lines), start=1):
        state.log = LogEntry(entry.site, None, {seat: text}, state.log, number)
    if isinstance(state.pending, Asking) and state.engine.has_secrets:
        with Blaming(state.scratch()) as scratch:
            viewpoint = Viewpoint(scratch, scratch.members("Player")[seat])
            state.pending = options_as_seen(scratch, viewpoint, state.pending)
    return state


def _reshuffled(state: State, lookalikes: Lookalikes, known: Constraints, random: Random) -> State:
    for _ in range(_DEALS_TRIED):
        if known.allow(other := swapped(state, lookalikes.dealt(random))):
            return other
    # So much is known that a whole deal never fits. Two things at a time still may.
    if known.allow(other := _by_pairs(state, lookalikes, known.may_allow, random)):
        return other
    return _by_pairs(state, lookalikes, known.allow, random)


def _by_pairs(
    state: State, lookalikes: Lookalikes, allows: Callable[[State], bool], random: Random
) -> State:
    pairs = [pair for group in lookalikes.groups for pair in combinations(group[:_PAIRS_TRIED], 2)]
    deal = {thing: thing for pair in pairs for thing in pair}
    other = state.copy()
    for one, another in random.choices(pairs, k=_PAIRS_TRIED):
        tried = deal | {one: deal[another], another: deal[one]}
        is_due = random.random() < 0.5 and all(map(lookalikes.fits, tried, tried.values()))
        if is_due and allows(found := swapped(state, tried)):
            deal, other = tried, found
    return other


def glance(state: State, seat: int, random: Random) -> State:
    """Far quicker than `imagine`, and only for looking at: it cannot be played on.

    Hidden things change places as they do there, and secret fields go back to their defaults.
    """
    if not state.engine.keeps_secrets:
        return state
    blind = state.copy()
    blind.frames = ()
    blind = swapped(blind, Lookalikes(blind, seat).dealt(random))
    return blanked(blind, seat, blind)


def blanked(state: State, seat: int | None, old: State) -> State:
    """Without the secret fields that the seat cannot see, and that are as they were."""
    sight, blank = Sight(state, seat), state.copy()
    for field in state.engine.secret_fields:
        for thing, value in state.columns[field.slot].items():
            if value is old.read(field, thing) and not sight.sees_field(field, thing):
                if thing and field.listing:
                    blank.unlist(field, thing)
                    blank.enlist(field.listing, thing, field.default)
                blank.store(field, thing, field.default)
    return blank
