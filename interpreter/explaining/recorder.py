"""Plays some past moments again, noting what was asked, what began and what was logged."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from chitlang.dsl.program import Question
from chitlang.dsl.source import Span
from chitlang.dsl.things import Field
from chitlang.dsl.values import Items, Value
from chitlang.interpreter.compiler.engine import engine_of
from chitlang.interpreter.explaining.taint import Taint
from chitlang.interpreter.explaining.watching import Deferred, Watcher
from chitlang.interpreter.play.history import Moment, again
from chitlang.interpreter.runtime.records import Cause
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.walking import things_in

_MOST_CARRIED = 12


class Asked(NamedTuple):
    question: Question
    arguments: Items
    state: State
    is_tainted: bool
    """Whether a figure among its arguments could have come from a secret."""


class Beginning(NamedTuple):
    state: State
    after: Cause | None
    """The outermost event before it."""
    follows_secret: bool


class Happening(NamedTuple):
    state: State
    span: Span
    asked: list[Asked]
    follows_secret: bool


class Recorder(Watcher):
    def __init__(
        self,
        moments: Sequence[Moment],
        seat: int | None,
        watched: Callable[[State], Any] = lambda state: None,
    ) -> None:
        """A change in what is `watched` is a happening."""
        first = moments[0]
        super().__init__(first.previous.state if first.previous else first.origin.state, seat)
        self.asked: list[Asked] = []
        """The questions that procedures asked since the last line of the log."""
        self.lines: list[Happening] = []
        self.changes: list[Happening] = []
        self.ending: tuple[State, bool] | None = None
        """The state as the game ended, and whether that followed from a secret."""
        self.beginnings: dict[int, Beginning] = {}
        self._watched, self._value = watched, watched(self.state)
        self._depth, self._last_event = 0, next((c for c in self.state.causes if c.is_event), None)
        self._secret_was_used = False
        self._taint = Taint(engine_of(self.state), seat)
        if not first.previous:
            self._taint.next_moment(any(m.is_secret for m in first.moves))
            first.origin.start(self.state)
        moment = Moment(None, (), self.state)
        for past in moments[not first.previous :]:
            has_secret_move = any(m.is_secret and m.seat != seat for m in past.moves)
            self._secret_was_used |= has_secret_move
            self._taint.next_moment(has_secret_move)
            moment = again(past, moment)
        self.state = moment.state

    def ask(self, state: State, question: Question, given: Items, work: Deferred) -> Any:
        self._depth += 1
        try:
            answers = state.remembered(0)
            if (result := answers.get((question, given), self)) is self:
                result = answers[question, given] = work()
        finally:
            self._depth -= 1
        if not self._depth:
            self.asked.append(
                Asked(question, given, state.copy(), self._taint.reaches(state, given))
            )
        return result

    def read(self, state: State, subject: Value, field: Field | None) -> None:
        self._secret_was_used |= bool(field and field.is_secret)
        if not (field and field.says_where):
            self._note_use(state, [subject])
        self._taint.read(state, [subject], field)

    def compare(self, state: State, one: Value, other: Value) -> None:
        self._note_use(state, things := things_in((one, other)))
        self._taint.read(state, things)

    def _note_use(self, state: State, subjects: Sequence[Value]) -> None:
        self._secret_was_used = self._secret_was_used or self._taint.hides_any(state, subjects)

    def entered(self, state: State) -> None:
        cause = state.causes[-1]
        self._taint.began(state)
        beginning = Beginning(state.copy(), self._last_event, self._secret_was_used)
        self.beginnings.setdefault(id(cause), beginning)
        if cause.is_event and not any(each.is_event for each in state.causes[:-1]):
            self._last_event = cause

    def logged(self, state: State) -> None:
        assert state.log
        span, asked, author = state.log.site.span, self.asked, self.program.entry_at
        # Figures are often worked out before a die is logged, and told after it.
        if self.lines and author(self.lines[-1].span) is author(span):
            asked = [*self.lines[-1].asked[-_MOST_CARRIED:], *asked]
        self._secret_was_used &= not state.log.site.reveals
        self.lines.append(Happening(state.copy(), span, asked, self._secret_was_used))
        self.asked = []

    def game_ending(self, state: State) -> None:
        self.ending = state.copy(), self._secret_was_used

    def wrote(self, state: State, span: Span) -> None:
        if (value := self._watched(state)) != self._value:
            self._value = value
            self.changes.append(Happening(state.copy(), span, [], self._secret_was_used))
