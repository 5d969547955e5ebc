"""Makes afresh the choices and the dice that a seat did not see, keeping all that it did see."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import groupby
from random import Random
from typing import NamedTuple

from chitlang.interpreter.play.history import stepped
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.secrecy.evidence import Answers, Evidence, answers_at, is_same_position

Spot = tuple[int, int]
"""A move: its stretch, and its place in that."""

_TRIES_AT_A_PART, _MOST_MISSES = 16, 3
_STRETCHES_TO_SETTLE = 6


class Guess(NamedTuple):
    state: State
    is_fair: bool
    """Whether it owes nothing to the true secrets, and is as likely as the evidence makes it."""
    ids: Sequence[tuple[str, ...]] = ()
    """If it is not fair, the moves that led to it, stretch by stretch."""


def redecided(evidence: Evidence, random: Random, tries: int) -> Guess:
    """All at once if that can be done. Else in parts, each kept only where nothing else fits."""
    if not (suspects := list(evidence.suspects())):
        return Guess(evidence.present.state, is_fair=True)
    history, reserve = _History(evidence, random), evidence.effort // 2
    for _ in range(tries if evidence.can_afford(suspects[0][0]) else 0):
        if evidence.effort <= reserve:
            break
        if found := history.tried(dict.fromkeys(suspects)):
            return Guess(found[max(found)].state, not evidence.has_skimmed)
    history.redo_in_parts(suspects)
    ids = [*map(history.ids, range(len(evidence.stretches)))]
    return Guess(history.start_of(len(ids)), False, ids)


class _Turn(NamedTuple):
    """How one stretch went."""

    ids: tuple[str, ...]
    state: State


class _History:
    def __init__(self, evidence: Evidence, random: Random) -> None:
        self._evidence, self._random = evidence, random
        self._turns: dict[int, _Turn] = {}
        """Where it has parted from the truth."""

    def start_of(self, number: int) -> State:
        turn = self._turns.get(number - 1)
        return turn.state if turn else self._evidence.truth(number)

    def ids(self, number: int) -> tuple[str, ...]:
        turn = self._turns.get(number)
        return turn.ids if turn else tuple(m.id for m in self._evidence.stretches[number].moves)

    def redo_in_parts(self, suspects: list[Spot]) -> None:
        """Each place in the rules has its turn, however old, until its secrets prove to be out."""
        evidence = self._evidence
        places = {spot: self._place_of(spot) for spot in suspects}
        by_place: dict[Hashable, list[Spot]] = defaultdict(list)
        for spot in suspects:
            by_place[places[spot]].append(spot)
        done: set[Spot] = set()
        misses: Counter[Hashable] = Counter()

        def is_due(spot: Spot) -> bool:
            is_owed = places[spot] not in misses and self._outlasts_a_shuffle(spot)
            is_affordable = evidence.can_afford(spot[0]) and misses[places[spot]] < _MOST_MISSES
            return spot not in done and (is_owed or is_affordable) and not evidence.is_known(*spot)

        for _, stretch in groupby(reversed(suspects), lambda spot: spot[0]):
            run = list(stretch)
            if (
                run[1:]
                and evidence.can_afford(run[0][0])
                and all(map(is_due, run))
                and self._redo(run, _TRIES_AT_A_PART)
            ):
                done.update(run)
            for spot in filter(is_due, run):
                place = places[spot]
                is_first = place not in misses
                is_open = not self._is_settled(spot) and self._redo_one(spot)
                misses[place] = 0 if is_open else misses[place] + 1
                if is_first and not misses[place] and self._redo(by_place[place], 1):
                    done.update(by_place[place])

    def _place_of(self, spot: Spot) -> Hashable:
        move = self._evidence.stretches[spot[0]].moves[spot[1]]
        return move.seat, move.trace and move.trace.place

    def _outlasts_a_shuffle(self, spot: Spot) -> bool:
        """Which hidden thing is which is dealt afresh in any case."""
        stretch = self._evidence.stretches[spot[0]]
        return not self._evidence.is_about_concealable(stretch.moves[spot[1]])

    def _alternatives(self, spot: Spot, random: Random) -> Iterator[str]:
        """What a move could have been, each once, and the likelier ones first."""
        state = self.start_of(spot[0])
        for id_ in self.ids(spot[0])[: spot[1]]:
            state = stepped(state, id_)
        if len(self.ids(spot[0])) > spot[1]:
            drawn = sorted(
                (random.expovariate(float(odds)), id_) for id_, odds in answers_at(state)
            )
            most = max(_TRIES_AT_A_PART // 2, self._evidence.allowance // _TRIES_AT_A_PART)
            yield from (id_ for _, id_ in drawn[:most])

    def _is_settled(self, spot: Spot) -> bool:
        """Whether anything else would soon have shown. That stays so, and is noted for good."""
        evidence, stretch = self._evidence, self._evidence.stretches[spot[0]]
        until = spot[0] + _STRETCHES_TO_SETTLE
        later = evidence.stretches[until : until + 1]
        moment, note = later[0].start[0] if later else evidence.present, (evidence.seat, *spot)
        if note not in moment.notes:
            effort, evidence.effort = evidence.effort, evidence.allowance
            truth, made = _History(evidence, random := Random(0)), stretch.moves[spot[1]].id
            others = (id_ for id_ in truth._alternatives(spot, random) if id_ != made)
            if not any(truth.tried({spot: id_}, until) for id_ in others):
                moment.notes[note] = True
            evidence.effort = effort
        return note in moment.notes

    def _redo_one(self, spot: Spot) -> bool:
        """Whether it could have gone otherwise. How it went is as good a draw as any."""
        made, is_kept = self.ids(spot[0])[spot[1] : spot[1] + 1], False
        for id_ in self._alternatives(spot, self._random):
            if id_ in made:
                is_kept = True
            elif found := self.tried({spot: id_}):
                self._turns |= {} if is_kept else found
                return True
        return False

    def _redo(self, spots: list[Spot], tries: int) -> bool:
        attempts = (self.tried(dict.fromkeys(spots)) for _ in range(tries))
        self._turns |= (found := next(filter(None, attempts), {}))
        return bool(found)

    def tried(
        self, changes: Mapping[Spot, str | None], until: int | None = None
    ) -> dict[int, _Turn]:
        """With these moves changed, at random if to None. It is empty if the seat could tell."""
        evidence, first, last = self._evidence, min(changes)[0], max(changes)[0]
        turns, state = {}, self.start_of(first)
        for number in (numbers := range(len(evidence.stretches))[first:until]):
            answers = partial(self._answer, changes, number)
            if not (sequel := next(evidence.sequels(state, number, answers), None)):
                return {}
            turns[number], state = _Turn(sequel.ids, sequel.state), sequel.state
            if number >= last and is_same_position(state, self.start_of(number + 1)):
                # The changes have left no trace, so the rest goes as it did.
                end = numbers[-1]
                return {end: _Turn(self.ids(end), self.start_of(end + 1))} | turns
        return turns

    def _answer(
        self, changes: Mapping[Spot, str | None], number: int, place: int, state: State
    ) -> Answers:
        """A move that was not seen gives way, if an earlier change has ruled it out."""
        ids = self.ids(number)
        id_ = ids[place] if place < len(ids) else None
        if not self._evidence.is_known(number, place):
            possible, odds = zip(*answers_at(state), strict=True)
            if (id_ := changes.get((number, place), id_)) not in possible:
                id_ = self._random.choices(possible, odds)[0]
        return [(id_ or "", Fraction(1))]
