"""Redeals what one player cannot know, leaving all that they do know as it is."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from random import Random
from typing import Any

from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.things import Field, Thing
from chitlang.interpreter.decisions import Decision
from chitlang.interpreter.history import Moment, Move, advance, by_hand, seeded
from chitlang.interpreter.runtime.pauses import Asking, Rolling
from chitlang.interpreter.runtime.position import renamed, things_in, under_way
from chitlang.interpreter.runtime.state import LogEntry, State, by_order
from chitlang.interpreter.runtime.text import read_entries, read_log
from chitlang.interpreter.runtime.things import seat as seat_of
from chitlang.interpreter.sight import Sight

_ATTEMPTS = 12
_MOMENTS_REPLAYED = 500
_SECRET_RUNS_REPLAYED = 8


def imagine(moment: Moment, seat: int, random: Random) -> State:
    state = _redecided(moment, seat, random).copy()
    if state.code.has_secrets:
        state = _reshuffled(state, seat, random)
    lines, state.log = list(read_entries(state.log, seat)), None
    for number, (text, entry) in enumerate(reversed(lines), start=1):
        state.log = LogEntry(entry.site, None, {seat: text}, state.log, number)
    return state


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
    known = starts and _knowledge(present.state, seat)
    for start in starts:
        later = moments[moments.index(start) :]
        public = [move for moment in later for move in moment.moves if not is_unknown(move)]
        for _ in range(_ATTEMPTS):
            with suppress(ChitError):
                assert start.previous
                state = _replayed(start.previous, iter(public), seat, random, present.state)
                if _knowledge(state, seat) == known:
                    return state
    return present.state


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
    """Each group is in the order of where its things lie, which is no secret."""
    sight, fields = Sight(state, seat), state.code.program.fields
    groups: dict[Any, list[Thing]] = defaultdict(list)
    for thing in state.members("Thing"):
        if not sight.sees(thing):
            links = tuple(f.slot for f in fields if f.listing and f.kind in thing.type.kinds)
            groups[sight.text("title", thing), links].append(thing)
    unlisted = [state.columns[field.slot].values() for field in fields if not field.listed]
    mentioned = set(things_in((*under_way(state), *(v for values in unlisted for v in values))))
    found = []
    for (_, links), group in sorted(groups.items()):
        spots = {thing: [_whereabouts(state, fields[n], thing) for n in links] for thing in group}
        group.sort(key=spots.__getitem__)
        if mentioned.isdisjoint(group):
            found.append(group)
        else:
            # A rule that holds one of them may rely on its kind.
            kinds = sorted({thing.kinds for thing in group}, key=sorted)
            found += [[thing for thing in group if thing.kinds == each] for each in kinds]
    return found


def _whereabouts(state: State, link: Field, thing: Thing) -> tuple[Any, ...]:
    assert link.listing
    if (holder := state.read(link, thing)) is None:
        return ()
    return holder.order, state.read(link.listing, holder).index(
        thing
    ) if link.listing.stacked else 0


def swapped(state: State, new_for_old: dict[Thing, Thing]) -> State:
    """Each thing keeps what only its own sort has, and takes another's place in all the rest."""
    other = state.copy()
    for field, column in zip(state.code.program.fields, state.columns, strict=True):
        fresh = other.columns[field.slot] = {}
        is_shared = field.listing or all(
            (field.kind in old.type.kinds) == (field.kind in new.type.kinds)
            for old, new in new_for_old.items()
        )
        for thing, value in column.items():
            value = renamed(value, new_for_old)
            if field.listed and not field.stacked:
                value = tuple(sorted(value, key=by_order))
            fresh[new_for_old.get(thing, thing) if is_shared else thing] = value
    parts = renamed(under_way(state), new_for_old)
    other.frames, other.causes, other.pending, other.triggered, other.winners = parts
    other.start_over()
    return other
