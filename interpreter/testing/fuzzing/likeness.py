"""Compares two positions, in which pieces that are alike may have taken each other's part."""

from collections import Counter
from collections.abc import Hashable, Iterator
from functools import partial

from chitlang.dsl.things import Field, Thing
from chitlang.dsl.values import key
from chitlang.interpreter.compiler.engine import engine_of
from chitlang.interpreter.compiler.python.pauses import is_temporary
from chitlang.interpreter.runtime.pauses import Asking, Rolling
from chitlang.interpreter.runtime.records import Frame
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.walking import Phrase, parts

Cell = tuple[Field, Thing | None]


def _bag(items: Iterator[Hashable]) -> Hashable:
    return frozenset(Counter(items).items())


class Likeness:
    """For two states that have both come from one start."""

    def __init__(self, start: State, pieces: frozenset[Thing]) -> None:
        program = start.engine.program
        self._serial, self._pieces = start.serial, pieces
        self._with_rules = {program.aliases.get(name) for name in program.owners.values()}

    def _look(self, value: object, blurs: bool) -> Hashable:
        """Lists lose their order. With `blurs`, a piece is known only by its kinds and figures."""
        if isinstance(value, Thing):
            is_made = bool(value.serial) and "Player" not in value.kinds
            is_common = is_made or (value in self._pieces and value not in self._with_rules)
            if not (value.serial > self._serial or (blurs and is_common)):
                return value
            figures = ((n, self._look(v, blurs and is_made)) for n, v in value.printed.items())
            return value.kinds, frozenset(figures)
        if isinstance(value, Phrase):
            return tuple(
                self._look(piece.items or piece.thing or piece.words, blurs)
                for piece in value.pieces
            )
        if isinstance(value, tuple | frozenset | partial):
            inner = (self._look(part, blurs) for part in parts(value))
            return _bag(inner) if type(value) in (tuple, frozenset) else tuple(inner)
        return (bool, value) if isinstance(value, bool) else value

    def pause(self, state: State) -> Hashable:
        """Equal for two states only if the same has been done, and the same is left to do."""
        pending = state.pending
        asked = (pending.player, pending.prompt) if isinstance(pending, Asking) else None
        rolled = (pending.site, pending.reason) if isinstance(pending, Rolling) else None
        causes = tuple(self._look(cause, False) for cause in state.causes)
        frames = tuple(self._frame(state, frame) for frame in state.frames)
        return self._look((asked, rolled), False), causes, frames

    def _frame(self, state: State, frame: Frame) -> Hashable:
        """Part way through a loop or an agenda, its order says which are done."""
        stop = engine_of(state).stops(frame.routine).get(frame.point)
        if not stop:
            return tuple(self._look(task, False) for task in frame.variables)
        values = zip((*stop.needed, *stop.spare), (*frame.variables, *frame.spare), strict=True)
        return frame[:2], *(
            tuple(self._look(item, False) for item in value)
            if is_temporary(name) and type(value) is tuple
            else self._look(value, False)
            for name, value in values
        )

    def offer(self, state: State) -> Hashable:
        if isinstance(pending := state.pending, Asking):
            return tuple((each.name, self._look(each.subjects, True)) for each in pending.groups)
        if isinstance(pending, Rolling):
            looks = (self._look(outcome, True) for outcome in pending.outcomes)
            return _bag(zip(looks, pending.weights, strict=True))
        return None

    def differences(self, one: State, other: State) -> list[Cell]:
        """Where they differ, though not whether it matters."""
        fields = [field for field in one.engine.program.fields if not field.listed]
        return [
            (field, holder)
            for field in fields
            if (ours := one.columns[field.slot]) != (theirs := other.columns[field.slot])
            for holder in {**ours, **theirs}
            if key(one.read(field, holder)) != key(other.read(field, holder))
        ]

    def unmatched(self, one: State, other: State) -> set[Thing | None]:
        """The things that differ in a way which no exchange of like pieces could account for."""
        holders = {holder for _, holder in self.differences(one, other)} | (one.gone ^ other.gone)
        holders |= one.made.keys() ^ other.made.keys()

        def looks(state: State) -> dict[Thing | None, Hashable]:
            return {
                holder: (self._look(holder, True), *self._fields(state, holder))
                for holder in holders
                if not holder or holder in state.made or not (holder.serial or holder in state.gone)
            }

        mine, yours = looks(one), looks(other)
        left, right = Counter(mine.values()), Counter(yours.values())
        return {each for each, look in (*mine.items(), *yours.items()) if left[look] != right[look]}

    def _fields(self, state: State, holder: Thing | None) -> Iterator[Hashable]:
        for field in state.engine.fields_of(holder.type if holder else None):
            if not field.listed:
                yield self._look(state.read(field, holder), True)
