"""The memory that a game holds, reckoned from its values alone.

A value counts wherever it is kept, whether or not Python shares it, so that the figure is the same
on every machine and whatever is cached.
"""

from collections.abc import Collection
from fractions import Fraction
from typing import Any

from chitlang.dsl import limits
from chitlang.dsl.things import Thing
from chitlang.interpreter.runtime.faults import RunawayError
from chitlang.interpreter.runtime.records import STEPS_UNMEASURED, Footprint, LogEntry
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.walking import Phrase, parts

_REFERENCE, _HEADER, _ENTRY, _THING, _PHRASE, _LOG_LINE, _MOVE = 8, 56, 40, 400, 100, 120, 100
_FLAT = {Thing: 0, bool: 0, type(None): 0, int: 16, Fraction: 96}
_BYTES_A_STEP = 32
_SHORT_TEXT = 256


def text_bytes(text: str) -> int:
    return len(text) if text.isascii() else 2 * len(text)


def pay_for_text(state: State, text: str) -> None:
    """A step can fill only so much memory, so the limit on steps limits that too."""
    size = text_bytes(text)
    if size > _SHORT_TEXT and size // _BYTES_A_STEP > state.steps:
        most = f"{limits.STEPS * _BYTES_A_STEP:,} bytes of text"
        raise _too_much(f"the limit is {most} between one real decision and the next")
    state.spend(size // _BYTES_A_STEP)


def _too_much(cause: str) -> RunawayError:
    return RunawayError("These rules use too much memory", cause)


class _Scales:
    def __init__(self) -> None:
        self._known: dict[int, int] = {}

    def of(self, value: Any) -> int:
        if (size := _FLAT.get(type(value))) is not None:
            return size
        if not value:
            return 0
        if (size := self._known.get(id(value))) is None:
            size = _HEADER + self.of_all(parts(value))
            if isinstance(value, str):
                size += text_bytes(value) + _PHRASE * (type(value) is Phrase)
            if size > _SHORT_TEXT:
                self._known[id(value)] = size
        return size

    def of_all(self, values: Collection[Any]) -> int:
        sorts = set(map(type, values))
        if len(sorts) == 1 and (each := _FLAT.get(sorts.pop())) is not None:
            return (_REFERENCE + each) * len(values)
        return _REFERENCE * len(values) + sum(map(self.of, values))

    def position(self, state: State) -> int:
        columns = filter(None, state.columns)
        size = sum(_ENTRY * len(each) + self.of_all(each.values()) for each in columns)
        for thing in (*state.made, *state.gone):
            size += _THING + self.of_all(thing.printed.values()) + self.of_all(thing.start.values())
        return size + self.of_all((state.frames, state.causes, state.pending, state.triggered))

    def lines(self, entry: LogEntry | None, after: int) -> int:
        size = 0
        while entry and entry.number > after:
            shared = {id(cause) for cause in entry.earlier.causes} if entry.earlier else set()
            fresh = [cause.arguments for cause in entry.causes if id(cause) not in shared]
            size += _LOG_LINE + self.of_all((entry.text, *entry.by_seat.values(), *fresh))
            entry = entry.earlier
        return size


def measure(state: State) -> None:
    """At a pause. It is next due after enough steps to repay the time that it takes."""
    scales, last = _Scales(), state.footprint
    position, log = scales.position(state), last.log + scales.lines(state.log, last.lines)
    if position + log + _MOVE * state.pauses > limits.MEMORY:
        raise _too_much(f"a game may hold {limits.MEMORY:,} bytes, its log and its moves included")
    for answers in state.answers.values() if state.is_frugal else ():
        position += _ENTRY * len(answers) + scales.of_all(answers) + scales.of_all(answers.values())
    due = state.work + STEPS_UNMEASURED + min(position, limits.MEMORY) // 128
    state.footprint = Footprint(position, log, state.log.number if state.log else 0, due)
