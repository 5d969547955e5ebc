"""The probe that code compiled for explaining reports to, and the built-ins by which it does."""

from collections.abc import Callable
from typing import Any

from chitlang.dsl.program import Question
from chitlang.dsl.source import Span
from chitlang.dsl.things import Field
from chitlang.dsl.values import Items, Value
from chitlang.interpreter.compiler.engine import engine_of
from chitlang.interpreter.compiler.python.writing import Mode
from chitlang.interpreter.runtime.probe import Probe
from chitlang.interpreter.runtime.registry import builtin
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.secrecy.sight import sight_of

Deferred = Callable[[], Any]
_LONGEST_LIST = 3


class Watcher(Probe[State]):
    def __init__(self, state: State, seat: int | None) -> None:
        """With no seat, the watcher is a referee."""
        super().__init__(None, state.probe.knocked_out if state.probe else frozenset())
        self.seat, self.program = seat, state.engine.program
        self.state = engine_of(state).in_mode(Mode.EXPLAINING).adopt(state, self)

    def ask(self, state: State, question: Question, given: Items, work: Deferred) -> Any:
        return work()

    def attempt(self, test: Deferred) -> Any:
        return test()

    def note(self, what: str, value: Value) -> None:
        """A question's `base` has been worked out, or a modifier has been `applied`."""

    def read(self, state: State, subject: Value, field: Field | None) -> None:
        """With no field, the subject's kind is being tested."""

    def compare(self, state: State, one: Value, other: Value) -> None: ...

    def wrote(self, state: State, span: Span) -> None: ...


class Voice:
    """Puts values into words for one asker, as things stood at one moment."""

    def __init__(self, state: State, seat: int | None) -> None:
        sight = sight_of(state, seat)
        self.sees, self.sees_field, self._say = sight.sees, sight.sees_field, sight.say
        self.hides = sight.hides
        self.words = state.engine.program.in_words

    def __call__(self, value: Value) -> str:
        return self._say(value)

    def call(self, name: str, arguments: Items) -> str:
        given = "; ".join(map(self._in_short, arguments))
        return f"{self.words(name)} ({given})" if given else self.words(name)

    def answer(self, name: str, arguments: Items, result: Value) -> str:
        said = f"? {self(result).capitalize()}" if type(result) is bool else f" is {self(result)}"
        return self.call(name, arguments) + said

    def _in_short(self, value: Value) -> str:
        if isinstance(value, tuple) and len(value) > _LONGEST_LIST:
            return f"{self(value[0])} and {len(value) - 1} more"
        return self(value)


def _watcher(state: State) -> Watcher:
    assert isinstance(state.probe, Watcher)
    return state.probe


@builtin("@asked")
def asked(question: Question, work: Any, state: State, depth: int, *given: Value) -> Any:
    return _watcher(state).ask(state, question, given, lambda: work(state, depth, *given))


@builtin("@attempt")
def attempt(state: State, depth: int, test: Any) -> Any:
    return _watcher(state).attempt(lambda: test(state, depth - 1))


@builtin("@base")
def base(state: State, depth: int, value: Value) -> Any:
    _watcher(state).note("base", value)
    return value


@builtin("@became")
def became(state: State, depth: int, value: Value) -> Any:
    _watcher(state).note("applied", value)
    return value


@builtin("@read")
def read(state: State, depth: int, subject: Value, field: Field | None = None) -> Any:
    _watcher(state).read(state, subject, field)
    return subject


@builtin("@compare")
def compare(state: State, depth: int, one: Value, sign: str, other: Any) -> bool:
    _watcher(state).compare(state, one, other)
    return bool(one == other) if sign == "is" else (one in other) == (sign == "in")


@builtin("@wrote")
def wrote(state: State, depth: int, nothing: None, span: Span) -> None:
    _watcher(state).wrote(state, span)
