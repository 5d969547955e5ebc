"""Whether a figure that the rules hold could have come from something that one seat cannot see.

A figure can come only from what the innermost event or step was given, or has read or rolled.
"""

from collections.abc import Iterable
from typing import Any

from chitlang.dsl.things import Field, Thing
from chitlang.dsl.values import Items, Value
from chitlang.interpreter.compiler.engine import Engine, engine_of
from chitlang.interpreter.compiler.python.writing import Mode
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.secrecy.sight import sight_of


def _are_things(value: Value) -> bool:
    if isinstance(value, tuple):
        return all(map(_are_things, value))
    return isinstance(value, Thing | None)


class Taint:
    def __init__(self, engine: Engine, seat: int | None) -> None:
        self._seat = seat
        self._matters = seat is not None and engine.keeps_secrets
        self._touches = self._at_last_beginning = 0
        self._at_beginning: dict[int, int] = {}
        self._has_secret_move = False

    def next_moment(self, has_secret_move: bool) -> None:
        self._touches += self._has_secret_move
        self._has_secret_move = has_secret_move

    def began(self, state: State) -> None:
        self._at_beginning.setdefault(id(state.causes[-1]), self._touches)
        self._at_last_beginning = self._touches
        state.remembered(0).clear()  # A remembered answer would hide what it read.

    def read(self, state: State, subjects: Iterable[Any], field: Field | None = None) -> None:
        if not self._matters or self._touches > self._at_last_beginning:
            return
        self._touches += self.hides_any(state, subjects) or bool(field and field.is_secret)

    def hides_any(self, state: State, subjects: Iterable[Any]) -> bool:
        kinds = state.engine.concealable if self._matters else ()
        things = [t for t in subjects if isinstance(t, Thing) and not t.kinds.isdisjoint(kinds)]
        return bool(things) and sight_of(
            engine_of(state).in_mode(Mode.PLAIN).adopt(state, None), self._seat
        ).hides((*things,))

    def reaches(self, state: State, arguments: Items) -> bool:
        """Things are left aside: each is either seen or not."""
        if not self._matters or _are_things(arguments):
            return False
        cause = state.causes[-1] if state.causes else None
        if not (cause and _are_things(cause.arguments)) or self._has_secret_move:
            return True
        return self._touches > self._at_beginning.get(id(cause), -1)
