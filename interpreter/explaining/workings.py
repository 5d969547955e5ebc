"""Works out a value or a permission, keeping the working.

For a player, no secret is ever read: a clause that tries to is left out, and the answer says so.
That is why an explanation cannot depend on one.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from attrs import Factory, define

from chitlang.dsl import limits
from chitlang.dsl.program import Clause, Guard, Question
from chitlang.dsl.source import Span
from chitlang.dsl.things import Field, Thing
from chitlang.dsl.values import Items, Number, Value
from chitlang.interpreter.explaining.watching import Deferred, Voice, Watcher
from chitlang.interpreter.play.blame import Blaming
from chitlang.interpreter.runtime.faults import RunawayError, TroubleError
from chitlang.interpreter.runtime.occasions import due
from chitlang.interpreter.runtime.probe import Stepping
from chitlang.interpreter.runtime.records import Cause
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.things import in_play

UNKNOWN: Any = object()


class UnseenError(Exception):
    """The working needs something that the asker cannot see."""


@define
class Step:
    clause: Clause
    exemption: Guard | None
    amount: Any
    result: Value = UNKNOWN


class Search(NamedTuple):
    start: Value
    allowance: Value
    reached: frozenset[Any]


@define(eq=False)
class Working:
    question: Question
    arguments: Items
    base: Value = UNKNOWN
    result: Value = UNKNOWN
    steps: list[Step] = Factory(list)
    inner: dict[Working, None] = Factory(dict)
    """The questions that its base asked."""
    figures: dict[tuple[Thing, Field], Span] = Factory(dict)
    """The printed figures that it read, where a mod set them."""
    searches: list[Search] = Factory(list)
    is_partial: bool = False
    in_clause: int = 0

    def walk(self) -> Iterator[Working]:
        waiting, seen = [self], {self}
        for working in waiting:
            yield working
            waiting += [each for each in working.inner if each not in seen]
            seen.update(working.inner)


class Inquiry(Watcher):
    def __init__(self, state: State, seat: int | None) -> None:
        super().__init__(state, seat)
        self.voice = Voice(state, seat)
        self._open: list[Working] = []
        self._done: dict[tuple[Question, Items], Working] = {}
        self._within_revealed = 0

    def work_out(self, question: Question, arguments: Items) -> Working:
        self.state.steps = limits.STEPS
        name = question.name
        if question.apart_from:  # It is compiled under a name of its own.
            name = next(key for key, each in self.program.questions.items() if each is question)
        with Blaming(self.state) as state, suppress(UnseenError):
            state.engine.function(name)(state, 0, *arguments)
        return self._done[question, arguments]

    def is_out_of_play(self, thing: Thing) -> bool:
        """As far as the asker can tell."""
        with Blaming(self.state) as state, suppress(UnseenError):
            return not in_play(state, 0, thing)
        return False

    def is_due(self, clause: Clause, cause: Cause) -> bool:
        """Whether the asker could have told that this reaction would run."""
        self.state.set_causes(self.state.causes[:-1])
        with Blaming(self.state) as state:
            subjects = [each.subject for each in due(state, 0, clause, cause.arguments[1:])]
        return cause.subject in subjects and not self._hides(cause.subject)

    def ask(self, state: State, question: Question, given: Items, work: Deferred) -> Any:
        if self._within_revealed:
            return work()
        working = self._done.get((question, given)) or self._work(question, given, work)
        if self._open:
            self._open[-1].is_partial |= working.is_partial
            if not self._open[-1].in_clause:
                self._open[-1].inner[working] = None
        if working.result is UNKNOWN:
            raise UnseenError
        return working.result

    def _work(self, question: Question, given: Items, work: Deferred) -> Working:
        self._open.append(working := Working(question, given))
        try:
            working.result = work()
        except UnseenError:
            working.is_partial = True
        finally:
            self._open.pop()
        if question.revealed and working.is_partial and not self._hides(given[0]):
            working = Working(question, given, result=self._unwatched(work))
        self._done[question, given] = working
        return working

    def _unwatched(self, work: Deferred) -> Any:
        self._within_revealed += 1
        try:
            return work()
        finally:
            self._within_revealed -= 1

    def attempt(self, test: Deferred) -> Any:
        if self._within_revealed:
            return test()
        if not self._open:
            with suppress(UnseenError):
                return test()
            return False
        working = self._open[-1]
        working.in_clause += 1
        try:
            return test()
        except UnseenError:
            working.is_partial = True
        except TroubleError as trouble:
            # Play stops at the first refusal, so a later clause may rely on the earlier ones.
            if working.question.stages or isinstance(trouble, RunawayError):
                raise
        finally:
            working.in_clause -= 1
        return False

    def fired(
        self,
        state: State,
        clause: Clause,
        arguments: Items,
        exemption: Guard | None = None,
        amount: Value = None,
    ) -> None:
        if self._open and not self._within_revealed:
            self._open[-1].steps.append(Step(clause, exemption, amount))

    def searched(
        self, state: State, start: Value, allowance: Number, routes: tuple[Items, ...], by: Stepping
    ) -> None:
        if self._open and not self._within_revealed:
            reached = frozenset((start, *(route[-1] for route in routes)))
            self._open[-1].searches.append(Search(start, allowance, reached))

    def note(self, what: str, value: Value) -> None:
        if self._within_revealed:
            return
        working = self._open[-1]
        if what == "base":
            working.base = value
        for step in working.steps if what == "applied" else ():
            step.result = value if step.result is UNKNOWN else step.result

    def read(self, state: State, subject: Value, field: Field | None) -> None:
        if self._within_revealed:
            return
        thing = subject if isinstance(subject, Thing) else None
        if self._hides(subject) or (field and not self.voice.sees_field(field, thing)):
            raise UnseenError
        if field and thing and not field.changing and self._open:
            origins = self.program.origins
            span = origins.get((thing, field)) or origins.get((thing.type, field))
            if span and span.source.name in self.program.mods:
                self._open[-1].figures[thing, field] = span

    def compare(self, state: State, one: Value, other: Value) -> None:
        if not self._within_revealed and self._hides(one) and self._hides(other):
            raise UnseenError

    def _hides(self, value: Value) -> bool:
        return self.voice.hides(value)
