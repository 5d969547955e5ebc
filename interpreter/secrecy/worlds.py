"""The positions that one seat cannot tell from the true one."""

from collections.abc import Hashable, Iterator
from fractions import Fraction
from functools import lru_cache
from math import factorial, prod
from random import Random

from chitlang.dsl.things import Thing
from chitlang.interpreter.play.effort import Effort
from chitlang.interpreter.play.history import Change, Moment
from chitlang.interpreter.play.position_keys import PositionKeys
from chitlang.interpreter.runtime.position import digest
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.secrecy.constraints import Constraints
from chitlang.interpreter.secrecy.evidence import (
    Answers,
    Evidence,
    TooCostlyError,
    answers_at,
)
from chitlang.interpreter.secrecy.following import Followed, followed
from chitlang.interpreter.secrecy.imagination import (
    Imaginings,
    as_known_to,
    imaginings,
)
from chitlang.interpreter.secrecy.reshuffling import Lookalikes, swapped

Worlds = list[tuple[State, Fraction]]

_HISTORIES_TRIED = 200
_PATIENCE = 3
"""How many times the effort of one imagined game is spent on listing them all."""


def guesses(present: Moment, seat: int, random: Random) -> Iterator[Imaginings]:
    """Batches of samples, both endless. A batch is costly; its samples are cheap, but alike."""
    while True:
        yield imaginings(present, seat, random, _HISTORIES_TRIED)


@lru_cache(maxsize=4)
def possible_worlds(present: Moment, seat: int, patience: float = _PATIENCE) -> Worlds | None:
    """Every one, with its odds; or None, if they cannot all be listed."""
    evidence = Evidence(present, seat)
    if (present.origin.is_under_way and evidence.engine.keeps_secrets) or evidence.missed:
        return None
    evidence.effort = int(evidence.effort * patience)
    try:
        _deals(evidence, present.state, (kept := followed(evidence)).things)
        worlds = _with_every_deal(evidence, _after_every_history(evidence), kept)
    except TooCostlyError:
        return None
    whole = sum(odds for _, odds in worlds)
    return [(as_known_to(state, seat), odds / whole) for state, odds in worlds] or None


def _after_every_history(evidence: Evidence) -> Worlds:
    """Stretch by stretch. While only the truth fits, it leaps to the next unseen move."""
    numbers = sorted({number for number, _ in evidence.suspects()}, reverse=True)
    traces = (
        evidence.stretches[number].moves[place].trace for number, place in evidence.suspects()
    )
    if sum(trace.ways for trace in traces if trace) > evidence.effort:
        raise TooCostlyError
    while numbers:
        number = numbers.pop()
        worlds = _onward(evidence, [(evidence.truth(number), Fraction(1))], number)
        while len(worlds) > 1 and (number := number + 1) < len(evidence.stretches):
            worlds = _onward(evidence, worlds, number)
        if len(worlds) != 1:
            return worlds
        numbers = [each for each in numbers if each > number]
    return [(evidence.present.state, Fraction(1))]


def _onward(evidence: Evidence, worlds: Worlds, number: int) -> Worlds:
    made = evidence.stretches[number].moves[0]

    def answers(place: int, state: State) -> Answers:
        if evidence.effort < 0:
            raise TooCostlyError
        if not evidence.is_known(number, place):
            return answers_at(state)
        if made.seat is None and not isinstance(made.id, Change):
            return [each for each in answers_at(state) if each[0] == made.id]
        return [(made.id, Fraction(1))]

    reached = [
        (sequel.state, odds * sequel.odds)
        for state, odds in worlds
        for sequel in evidence.sequels(state, number, answers)
    ]
    if evidence.has_skimmed:
        raise TooCostlyError
    return list(_merged(reached, _keys(evidence, evidence.truth(number + 1))).values())


def _keys(evidence: Evidence, state: State) -> PositionKeys:
    return PositionKeys(evidence.first_under(state.engine.program), Effort(0))


def _merged(worlds: Worlds, keys: PositionKeys) -> dict[Hashable, tuple[State, Fraction]]:
    found: dict[Hashable, tuple[State, Fraction]] = {}
    for state, odds in worlds:
        first, so_far = found.get(key := (keys.of(state), state.serial), (state, Fraction(0)))
        found[key] = first, so_far + odds
    return found


def _deals(evidence: Evidence, state: State, leaving: set[Thing]) -> Lookalikes:
    lookalikes = Lookalikes(state, evidence.seat, leaving)
    if prod(factorial(min(len(group), 20)) for group in lookalikes.groups) > evidence.effort:
        raise TooCostlyError
    return lookalikes


def _with_every_deal(evidence: Evidence, worlds: Worlds, kept: Followed) -> Worlds:
    """Things that no move has placed could be any way round, unless the seat may know better."""
    seat, keys = evidence.seat, _keys(evidence, evidence.present.state)
    known, before = Constraints(evidence.present.state, seat), _merged(worlds, keys)
    fitting: dict[Hashable, State | None] = {key: state for key, (state, _) in before.items()}
    dealt: Worlds = []
    for state, odds in worlds:
        others: list[State] = []
        for deal in _deals(evidence, state, kept.things).every_deal():
            evidence.effort -= 1
            other = swapped(state, deal)
            if (key := (keys.of(other), other.serial)) not in fitting:
                fitting[key] = other if known.allow(other) else None
            others += filter(None, [fitting[key]])
        dealt += [(other, odds / len(others)) for other in others]
    after = _merged(dealt, keys)
    is_changed = any(key not in before or before[key][1] != after[key][1] for key in after)
    if is_changed and not kept.is_complete:
        raise TooCostlyError
    return sorted(after.values(), key=lambda world: digest(world[0]))
