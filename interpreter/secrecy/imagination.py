"""Redeals what one player cannot know, leaving all that they do know as it is."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from random import Random
from typing import Any

from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.things import Field, Thing
from chitlang.dsl.types import Kind
from chitlang.interpreter.play.decisions import Decision
from chitlang.interpreter.play.history import Moment, Move, advance, by_hand, seeded
from chitlang.interpreter.runtime.pauses import Asking, Rolling
from chitlang.interpreter.runtime.position import under_way
from chitlang.interpreter.runtime.records import LogEntry
from chitlang.interpreter.runtime.state import State, by_order
from chitlang.interpreter.runtime.text import read_entries, read_log
from chitlang.interpreter.runtime.things import seat as seat_of
from chitlang.interpreter.runtime.walking import renamed, things_in
from chitlang.interpreter.secrecy.sight import Sight

_ATTEMPTS = 12
_MOMENTS_REPLAYED = 200
_EFFORT = 400
"""Moments replayed in all."""
_SECRET_RUNS_REPLAYED = 8


def imagine(moment: Moment, seat: int, random: Random) -> State:
    state = _redecided(moment, seat, random).copy()
    if state.engine.has_secrets:
        state = _reshuffled(state, seat, random)
    lines, state.log = list(read_entries(state.log, seat)), None
    for number, (text, entry) in enumerate(reversed(lines), start=1):
        state.log = LogEntry(entry.site, None, {seat: text}, state.log, number)
    return state


def glance(state: State, seat: int, random: Random) -> State:
    """Far quicker than `imagine`, and only for looking at: it cannot be played on.

    Hidden things change places as they do there, and secret fields go back to their defaults.
    """
    program = state.engine.program
    if not (state.engine.has_secrets or program.has_private_parts):
        return state
    sight, blind = Sight(state, seat), state.copy()
    blind.frames = ()
    if state.engine.has_secrets:
        blind = swapped(blind, redealt(_disguised_alike(state, sight), random))
    return _blanked(blind, _unseen_fields(blind, seat))


def _unseen_fields(state: State, seat: int) -> list[tuple[Field, Thing | None]]:
    sight = Sight(state, seat)
    secret = (field for field in state.engine.program.fields if field.secrecy)
    return [(f, t) for f in secret for t in state.columns[f.slot] if not sight.sees_field(f, t)]


def _blanked(state: State, places: list[tuple[Field, Thing | None]]) -> State:
    blank = state.copy()
    for field, thing in places:
        blank.store(field, thing, field.default)
    return blank


def _knowledge(state: State, seat: int) -> tuple[Any, ...]:
    sight, asking = Sight(state, seat), state.pending
    is_theirs = isinstance(asking, Asking) and seat_of(asking.player) == seat
    options = (Decision(state).prompt, Decision(state).options) if is_theirs else None
    return sight.variables(), sight.things(), read_log(state.log, seat), options, state.winners


# Secret decisions and unlogged rolls are made afresh, and kept if the player sees no difference.


def _redecided(present: Moment, seat: int, random: Random) -> State:
    def is_unknown(move: Move) -> bool:
        return move.is_secret and move.seat != seat

    moments = present.recent(_MOMENTS_REPLAYED)
    runs = groupby(moments, lambda moment: any(map(is_unknown, moment.moves)))
    starts = [next(run) for is_secret, run in runs if is_secret][-_SECRET_RUNS_REPLAYED:]
    known, effort = starts and _knowledge(present.state, seat), _EFFORT
    for start in starts:
        later = moments[moments.index(start) :]
        public = [move for moment in later for move in moment.moves if not is_unknown(move)]
        for _ in range(min(_ATTEMPTS, effort // len(later))):
            effort -= len(later)
            with suppress(ChitError):
                assert start.previous
                state = _replayed(start.previous, iter(public), seat, random, present.state)
                if _knowledge(state, seat) == known:
                    return state
    # What could not be made afresh is better forgotten than kept.
    return _blanked(present.state, _unseen_fields(present.state, seat))


def _replayed(
    moment: Moment, public: Iterator[Move], seat: int, random: Random, truth: State
) -> State:
    def is_unknown(pending: Any) -> bool:
        if isinstance(pending, Rolling):
            return not pending.reason
        return bool(pending and pending.is_secret and seat_of(pending.player) != seat)

    def guessed(moment: Moment) -> Moment:
        for _ in range(_MOMENTS_REPLAYED):
            if not is_unknown(pending := moment.state.pending):
                break
            if isinstance(pending, Rolling):
                guess = seeded(random.getrandbits(64))(pending, 0) or ""
            else:
                guess = random.choice(Decision(moment.state).options).id
            moment = advance(moment, guess, by_hand)
        return moment

    for move in public:
        moment = advance(guessed(moment), move.id, by_hand)
    return (moment if is_unknown(truth.pending) else guessed(moment)).state


# Hidden things that look alike change places.


def _reshuffled(state: State, seat: int, random: Random) -> State:
    groups, known = lookalikes(state, seat), _knowledge(state, seat)
    for _ in range(_ATTEMPTS):
        with suppress(ChitError):
            if _knowledge(other := swapped(state, redealt(groups, random)), seat) == known:
                return other
    raise ChitError("The hidden things cannot be redealt: `disguise` must tell more of them apart.")


def redealt(groups: list[list[Thing]], random: Random) -> dict[Thing, Thing]:
    new_for_old: dict[Thing, Thing] = {}
    for group in groups:
        dealt = random.sample(sorted(group, key=by_order), len(group))
        new_for_old |= zip(group, dealt, strict=True)
    return new_for_old


def lookalikes(state: State, seat: int) -> list[list[Thing]]:
    fields = state.engine.program.fields
    unlisted = [state.columns[field.slot].values() for field in fields if not field.listed]
    mentioned = set(things_in((*under_way(state), *(v for values in unlisted for v in values))))
    found = []
    for group in _disguised_alike(state, Sight(state, seat)):
        if mentioned.isdisjoint(group):
            found.append(group)
        else:
            # A rule that holds one of them may rely on its kind.
            kinds = sorted({thing.kinds for thing in group}, key=sorted)
            found += [[thing for thing in group if thing.kinds == each] for each in kinds]
    return found


def _disguised_alike(state: State, sight: Sight) -> list[list[Thing]]:
    """Each group is in the order of where its things lie, which is no secret."""
    links = [field for field in state.engine.program.fields if field.listing]
    groups: dict[Any, list[Thing]] = defaultdict(list)
    spots = {}
    for thing, disguise in ((t, sight.text("title", t)) for t in sight.hidden()):
        own = [link for link in links if link.kind in thing.type.kinds]
        groups[disguise, tuple(link.slot for link in own)].append(thing)
        spots[thing] = [_whereabouts(state, link, thing) for link in own]
    return [sorted(group, key=spots.__getitem__) for _, group in sorted(groups.items())]


def _whereabouts(state: State, link: Field, thing: Thing) -> tuple[Any, ...]:
    assert link.listing
    if (holder := state.read(link, thing)) is None:
        return ()
    depth = state.read(link.listing, holder).index(thing) if link.listing.stacked else 0
    return holder.order, depth


def swapped(state: State, new_for_old: dict[Thing, Thing]) -> State:
    """Each thing keeps what only its own sort has, and takes another's place in all the rest."""
    other = state.copy()
    moved = {old: new for old, new in new_for_old.items() if old is not new}
    if not moved:
        return other
    kinds = [(old.type.kinds, new.type.kinds) for old, new in moved.items()]
    unshared = frozenset[Kind]().union(*(one ^ another for one, another in set(kinds)))
    for field, column in zip(state.engine.program.fields, state.columns, strict=True):
        if not column:
            continue
        fresh = other.columns[field.slot] = {}
        keys = moved if field.listing or field.kind not in unshared else {}
        for thing, value in column.items():
            value = renamed(value, moved)
            if field.listed and not field.stacked:
                value = tuple(sorted(value, key=by_order))
            fresh[keys.get(thing, thing)] = value
    parts = renamed(under_way(state), moved)
    other.frames, other.causes, other.pending, other.triggered, other.winners = parts
    other.forget()
    for thing in moved:
        other.note_presence(thing)
    return other
