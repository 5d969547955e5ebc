"""A game's history as one seat witnessed it, against which other histories can be tried."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import cache
from itertools import chain, takewhile
from typing import NamedTuple

from attrs import Factory, define

from chitlang.dsl.program import Program
from chitlang.dsl.things import Thing
from chitlang.interpreter.compiler.engine import engine_of
from chitlang.interpreter.play.amendments import Amendment
from chitlang.interpreter.play.decisions import Decision, IllegalChoiceError
from chitlang.interpreter.play.history import Moment, Move, RefusedError, stepped
from chitlang.interpreter.runtime.faults import FaultError
from chitlang.interpreter.runtime.pauses import Asking, Rolling
from chitlang.interpreter.runtime.position import digest
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.text import read_entries
from chitlang.interpreter.runtime.things import seat as seat_of
from chitlang.interpreter.runtime.walking import things_in
from chitlang.interpreter.secrecy.sight import Sight

Answers = Iterable[tuple[str, Fraction]]
"""Ids, each with its odds."""

# The work allowed is counted in moves, of which a large game can afford fewer.
_EFFORT_TIMES_SIZE, _SMALLEST_SIZE = 400_000, 100
_LONGEST_STRETCH, _COST_OF_AMENDING = 1_000, 4


class TooCostlyError(Exception):
    """No more histories can be tried."""


@define(eq=False)
class Stretch:
    """A move that the seat saw being made, and the moves after it that the seat did not."""

    start: tuple[Moment, int]
    """A moment, and how many of its moves came before."""
    is_opened: bool = True
    """Only the first of a game may lack the move that was seen."""
    moves: list[Move] = Factory(list)
    stores_secret: bool = False
    """Its first move is another player's, and went into a secret field or a hidden thing."""


class Sequel(NamedTuple):
    state: State
    odds: Fraction
    ids: tuple[str, ...]


def is_unseen(pending: object, seat: int) -> bool:
    if isinstance(pending, Rolling):
        return not pending.reason
    return isinstance(pending, Asking) and pending.is_secret and seat_of(pending.player) != seat


def answers_at(state: State) -> list[tuple[str, Fraction]]:
    """One option of another player's is taken to be as likely as the next."""
    if isinstance(pending := state.pending, Rolling):
        ways = sum(pending.weights)
        return [(i, Fraction(n, ways)) for i, n in zip(pending.ids, pending.weights, strict=True)]
    options = Decision(state).options
    return [(option.id, Fraction(1, len(options))) for option in options]


class Knowledge(NamedTuple):
    """All that a seat is shown of a position, apart from the log."""

    variables: object
    things: dict[str, object]
    asked: object
    ending: object


def knowledge(state: State, seat: int) -> Knowledge:
    sight = Sight(state, seat)
    winners = state.winners and [*map(seat_of, state.winners)]
    ending = winners, state.payoffs
    return Knowledge(sight.variables(), sight.things(), asked_of(state, seat), ending)


def asked_of(state: State, seat: int) -> object:
    if not (isinstance(state.pending, Asking) and seat_of(state.pending.player) == seat):
        return None
    decision = Decision(state)
    default = decision.default
    return decision.prompt, [(each.id, each.label, each is default) for each in decision.options]


def _waiting(state: State, seat: int) -> object:
    pending = state.pending
    if is_unseen(pending, seat) or not isinstance(pending, Asking):
        return type(pending), is_unseen(pending, seat)
    return seat_of(pending.player)


def _news(state: State, since: State, seat: int) -> list[tuple[str, str]]:
    old = since.log.number if since.log else 0
    entries = takewhile(lambda line: line[1].number > old, read_entries(state.log, seat))
    return [(text, entry.site.citation) for text, entry in entries][::-1]


def differing_things(one: State, other: State) -> set[Thing | None]:
    """Those with a field that differs. None stands for the game itself."""
    pairs = (
        pair for pair in zip(one.columns, other.columns, strict=True) if pair[0] is not pair[1]
    )
    return {thing for these, those in pairs for thing, _ in these.items() ^ those.items()}


def is_same_position(one: State, other: State) -> bool:
    return not differing_things(one, other) and digest(one) == digest(other)


def _unseen_by(moment: Moment) -> frozenset[int]:
    if "unseen by" not in moment.notes and moment.change and moment.previous:
        moment.notes["unseen by"] = moment.change.unseen_by(moment.previous.state)
    return frozenset(moment.notes.get("unseen by", ()))


class Evidence:
    def __init__(self, present: Moment, seat: int) -> None:
        self.present, self.seat = present, seat
        self._players = len(present.state.members("Player"))
        self.engine = engine_of(present.state)
        size = _SMALLEST_SIZE + len(self.engine.program.things) + len(self.engine.program.clauses)
        self.allowance = self.effort = _EFFORT_TIMES_SIZE // size
        self._cost_of_a_view = size // _SMALLEST_SIZE
        self.views_allowed = self.allowance // (1 + self._cost_of_a_view)
        self.has_skimmed = False
        """Whether any history was passed on its log alone, for want of effort."""
        self.truth = cache(self._truth)
        self._known = cache(lambda number: knowledge(self.truth(number), seat))
        self._asked = cache(lambda number: asked_of(self.truth(number), seat))
        self.stretches = self._divided(moments := present.recent(present.number + 1))
        self._amended = [each for each in moments if isinstance(each.change, Amendment)]
        self.missed = [each for each in moments if each.change and seat in _unseen_by(each)]
        """The referee's edits that the seat was not told, and that cannot be made afresh."""
        self.replays_allowed = self.views_allowed // max(1, len(self.stretches))

    def _divided(self, moments: list[Moment]) -> list[Stretch]:
        stretches: list[Stretch] = []
        for moment in moments:
            for place, move in enumerate(moment.moves):
                is_seen = not move.is_secret or move.seat == self.seat
                if is_seen or not stretches:
                    stretches.append(Stretch((moment, place), is_seen))
                stretches[-1].moves.append(move)
        # A secret may be put together over several choices, with nothing logged between them.
        storer = None
        for stretch in reversed(stretches):
            moment, chooser = stretch.start[0], stretch.moves[0].seat
            is_silent = moment.previous and moment.lines == moment.previous.lines
            if stretch.is_opened and chooser not in (None, self.seat):
                stretch.stores_secret = moment.stores_secret or bool(
                    is_silent and storer == chooser
                )
            storer = chooser if stretch.stores_secret else None
        return stretches

    def _truth(self, number: int) -> State:
        """The true position as a stretch begins; or, after the last, now."""
        if number == len(self.stretches):
            return self.present.state
        moment, place = self.stretches[number].start
        assert moment.previous
        state = moment.previous.state
        for move in moment.moves[:place]:
            state = stepped(state, move.id)
        return state

    def first_under(self, program: Program) -> State:
        """The first position under those rules."""
        amended = (each.state for each in self._amended)
        return next(
            s for s in chain([self.present.origin.state], amended) if s.engine.program is program
        )

    def can_afford(self, number: int) -> bool:
        """Whether there is effort left to follow a history from that stretch until now."""
        return self.effort > (len(self.stretches) - number) * (1 + self._cost_of_a_view)

    def share_spent(self, more_views: int) -> float:
        return 1 - (self.effort - more_views * self._cost_of_a_view) / max(self.allowance, 1)

    def suspects(self) -> Iterator[tuple[int, int]]:
        """The moves that the seat may not know, each as a stretch and a place in it."""
        for number, stretch in enumerate(self.stretches):
            for place, move in enumerate(stretch.moves):
                is_seen = stretch.is_opened and not place
                if not is_seen or stretch.stores_secret or self.is_about_concealable(move):
                    yield number, place

    def is_about_concealable(self, move: Move) -> bool:
        things = things_in(move.trace.answer) if move.trace and move.seat != self.seat else ()
        return any(not thing.kinds.isdisjoint(self.engine.concealable) for thing in things)

    def is_known(self, number: int, place: int) -> bool:
        """A choice or a draw of a thing that stays hidden is not, though the seat saw it made."""
        stretch = self.stretches[number]
        if place or not stretch.is_opened or stretch.stores_secret:
            return False
        move = stretch.moves[0]
        return not (
            move.trace
            and self.is_about_concealable(move)
            and all(
                Sight(self.truth(number + n), self.seat).hides(move.trace.answer) for n in (0, 1)
            )
        )

    def sequels(
        self, start: State, number: int, answers: Callable[[int, State], Answers]
    ) -> Iterator[Sequel]:
        """The ways through a stretch that would have looked the same. `answers` are tried."""
        stretch, end = self.stretches[number], self.truth(number + 1)
        expected = _news(end, self.truth(number), self.seat)
        waiting = [Sequel(start, Fraction(1), ())]
        while waiting:
            state, odds, ids = sequel = waiting.pop()
            if (news := _news(state, start, self.seat)) != expected[: len(news)]:
                continue
            has_begun = bool(ids) or not stretch.is_opened
            if has_begun and news == expected and self._looks_alike(state, number + 1):
                yield sequel
            elif not has_begun or is_unseen(state.pending, self.seat):
                if len(ids) > max(_LONGEST_STRETCH, len(stretch.moves)):
                    raise TooCostlyError
                for id_, share in answers(len(ids), state):
                    if after := self._after(state, id_):
                        waiting.append(Sequel(after, odds * share, (*ids, id_)))

    def _after(self, state: State, id_: str) -> State | None:
        self.effort -= _COST_OF_AMENDING * self._cost_of_a_view if isinstance(id_, Amendment) else 1
        try:
            return stepped(state, id_)
        except (FaultError, IllegalChoiceError, RefusedError) as error:
            if isinstance(error, FaultError) and error.is_runaway:
                raise TooCostlyError from None
            return None

    def _looks_alike(self, state: State, number: int) -> bool:
        truth = self.truth(number)
        if _waiting(state, self.seat) != _waiting(truth, self.seat):
            return False
        try:
            return self._views_agree(state, number)
        except FaultError:
            return False

    def _views_agree(self, state: State, number: int) -> bool:
        """A whole view is costly, so the things that differ are looked at first."""
        truth, seat = self.truth(number), self.seat
        differing = differing_things(state, truth)
        sights = Sight(state, seat), Sight(truth, seat)
        for thing in (each for each in differing if not (each and each.serial > self._players)):
            if sights[0].fields_of(thing) != sights[1].fields_of(thing):
                return False
        if self.effort < 0 and number < len(self.stretches):
            self.has_skimmed = True
            return True
        if not differing and state.made == truth.made and state.gone == truth.gone:
            return state.ending == truth.ending and asked_of(state, seat) == self._asked(number)
        self.effort -= self._cost_of_a_view
        return knowledge(state, seat) == self._known(number)
