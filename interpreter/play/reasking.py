"""Draws up the open decision again, after an edit or an amendment.

Its options may rest on `let`s that were worked out some lines before, or by a caller. Before the
change, each of those is worked out once more. One that comes out the same describes the position,
and is brought up to date afterwards. One that does not is a note of the past, and is left alone.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any

from chitlang.dsl import code
from chitlang.dsl.things import Thing
from chitlang.dsl.values import key
from chitlang.interpreter.compiler.engine import engine_of
from chitlang.interpreter.compiler.python.stops import Stop, repeatable
from chitlang.interpreter.compiler.shapes import shape
from chitlang.interpreter.play.blame import Blaming
from chitlang.interpreter.play.history import RefusedError
from chitlang.interpreter.runtime.faults import FaultError
from chitlang.interpreter.runtime.gathering import keep_apart
from chitlang.interpreter.runtime.pauses import Asking, Rolling
from chitlang.interpreter.runtime.records import Frame
from chitlang.interpreter.runtime.state import PAUSED, State
from chitlang.interpreter.runtime.walking import parts

Fact = str | tuple[str, str]
Survey = tuple[frozenset[Fact], ...]
"""For each of the innermost frames, the facts that held before the change."""

UNKNOWN = "@unknown"
"""In place of a spare variable that an amendment could not carry over."""
BROKEN = "That would break the decision under way"
_FAILED: Any = object()


class _Paused:
    """One frame, with its locals by name."""

    def __init__(self, state: State, frame: Frame, stop: Stop) -> None:
        self._state, self._frame, self.stop = state, frame, stop
        pairs = zip((*stop.needed, *stop.spare), (*frame.variables, *frame.spare), strict=True)
        self.locals = {name: value for name, value in pairs if value is not UNKNOWN}
        self.changed: set[str] = set()
        self.trouble = ""
        self._sets = Counter(n.name for n in code.walk(*stop.body) if isinstance(n, code.SetLocal))

    def outcome(self, part: code.Expression) -> tuple[Any, State]:
        """A test that let the rules rely on a value's sort may have stopped being true."""
        scratch = self._state.scratch()
        try:
            with Blaming(scratch):
                return engine_of(scratch).work_out(scratch, self._frame, part, self.locals), scratch
        except FaultError as fault:
            self.trouble = str(fault)
        except (AttributeError, LookupError, TypeError):
            self.trouble = ""
        return _FAILED, scratch

    def value(self, part: code.Expression) -> Any:
        return self.outcome(part)[0]

    def lines(self) -> Iterator[tuple[code.Statement, code.Expression]]:
        """Each `let` that is never set again, each choice, and each test that led here."""
        for each in self.stop.earlier:
            if isinstance(each, code.SetLocal):
                counts = each.name in self.locals and self._sets[each.name] == 1
                counts &= not each.name.startswith("#") or code.acts(each)
            else:
                counts = isinstance(each, code.If) and (self.lies_in(each) or _may_leave(each))
            if counts and (part := repeatable(each)):
                yield each, part

    def lies_in(self, statement: code.Statement) -> bool:
        return any(each is statement for each in self.stop.within)

    def is_offered(self, choice: code.SetLocal) -> bool:
        result, scratch = self.outcome(choice.value)
        asking: Asking = scratch.pending
        answers = (asking.answer(group, each) for group in asking.groups for each in group.subjects)
        return result is PAUSED and key(self.locals[choice.name]) in map(key, answers)

    def _lists(self) -> dict[str, tuple[Thing, ...]]:
        lists = {n: v for n, v in self.locals.items() if type(v) is tuple and "#kept" not in n}
        return {n: v for n, v in lists.items() if all(type(each) is Thing for each in v)}

    def ties(self) -> Iterator[tuple[str, str]]:
        """Of each list of things: the lists that it is part of, and whether they lie together."""
        lists = {name: v for name, v in self._lists().items() if v and name in self.stop.needed}
        for name, things in lists.items():
            for other in (each for each in lists if set(things) <= set(lists[each])):
                yield code.stem(name), f"within {code.stem(other)}"
            is_group = len(things) > 1 and self._sets[name] < 2
            for link in self._state.engine.fields_of(things[0].type) if is_group else ():
                if link.listing and len({self._state.read(link, t) for t in things}) == 1:
                    yield code.stem(name), f"share {link.name}"

    def drop(self, lost: set[Thing]) -> None:
        """Pieces that have left play leave the lists that are still to be worked through."""
        for name, things in self._lists().items():
            self.update(name, tuple(thing for thing in things if thing not in lost))
        held = (self.locals[name] for name in self.stop.needed)
        if any(type(each) is Thing and each in lost for each in held):
            raise RefusedError(f"{BROKEN}: it is about a piece that would be out of play.")

    def update(self, name: str, value: Any) -> None:
        if value is _FAILED:
            raise RefusedError(f"{BROKEN}.", self.trouble)
        if not _are_same(value, self.locals[name]):
            self.locals[name] = value
            self.changed.add(name)

    @property
    def frame(self) -> Frame:
        needed, spare = (
            tuple(self.locals.get(name, UNKNOWN) for name in names)
            for names in (self.stop.needed, self.stop.spare)
        )
        return self._frame._replace(variables=needed, spare=spare)


def _may_leave(test: code.If) -> bool:
    return any(isinstance(each, code.Return | code.Stop) for each in (*test.then, *test.otherwise))


def _are_same(one: Any, other: Any) -> bool:
    these, those = parts(one), parts(other)
    if not (these and those):
        return getattr(one, "__name__", key(one)) == getattr(other, "__name__", key(other))
    return len(these) == len(those) and all(map(_are_same, these, those))


def _innermost(state: State) -> list[_Paused]:
    """Back to the last event or step, whose arguments are settled."""
    found: list[_Paused] = []
    for frame in reversed(state.frames):
        if not (stop := engine_of(state).stops(frame.routine).get(frame.point)):
            break
        found.insert(0, _Paused(state, frame, stop))
    return found


def _arguments(caller: _Paused | None, callee: _Paused) -> Iterator[tuple[str, code.Expression]]:
    for place, part in enumerate(caller.stop.call.arguments if caller else ()):
        if (name := code.parameter(place).name) in callee.locals and not code.acts(part):
            yield name, part


def survey(state: State) -> Survey:
    found, caller = [], None
    for paused in _innermost(state):
        facts: set[Fact] = set(paused.ties())
        for name, part in _arguments(caller, paused):
            if caller and _are_same(caller.value(part), paused.locals[name]):
                facts.add(name)
        for line, part in paused.lines():
            if isinstance(line, code.If):
                facts.add(f"{bool(paused.value(part))} {shape(part)}")
            elif isinstance(line, code.SetLocal) and (
                paused.is_offered(line)
                if code.acts(part)
                else _are_same(paused.value(part), paused.locals[line.name])
            ):
                facts.add(shape(line))
        found.append(frozenset(facts))
        caller = paused
    return tuple(found)


def ask_again(state: State, before: Survey, lost: Collection[Thing] = ()) -> None:
    """Raises RefusedError, and changes nothing, if the decision no longer makes sense."""
    frames, caller = _innermost(state), None
    for paused, facts in zip(frames, before, strict=True):
        for name, part in _arguments(caller, paused):
            if caller and name in facts:
                paused.update(name, caller.value(part))
        paused.drop(set(lost))
        _bring_up_to_date(paused, facts, is_asking=paused is frames[-1])
        caller = paused
    assert caller
    result, scratch = caller.outcome(caller.stop.call)
    if result is not PAUSED or isinstance(scratch.pending, Rolling) != isinstance(
        state.pending, Rolling
    ):
        raise RefusedError(f"{BROKEN}.", caller.trouble)
    state.frames = (*state.frames[: -len(frames)], *(each.frame for each in frames))
    state.pending = scratch.pending
    keep_apart(state)


def _bring_up_to_date(paused: _Paused, facts: frozenset[Fact], is_asking: bool) -> None:
    has_strayed = False
    for line, part in paused.lines():
        if isinstance(line, code.If):
            if f"{not paused.value(part)} {shape(part)}" not in facts:
                continue
            if (is_asking and paused.lies_in(line)) or paused.changed & code.free_locals(part):
                raise RefusedError(f"{BROKEN}: it would no longer be asked.")
            has_strayed = True
        elif isinstance(line, code.SetLocal) and shape(line) in facts:
            if code.acts(part):
                if not paused.is_offered(line):
                    raise RefusedError(f"{BROKEN}: it rules out what has just been chosen.")
            elif not has_strayed:
                paused.update(line.name, paused.value(part))
    stems = {code.stem(name) for name in paused.changed}
    parted = {fact for fact in facts if isinstance(fact, tuple)} - {*paused.ties()}
    if is_asking and any(name not in stems for name, _ in parted):
        raise RefusedError(f"{BROKEN}: it splits a group that has been picked, or takes from it.")
