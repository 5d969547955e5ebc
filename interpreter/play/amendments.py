"""New rules from this point on. What is under way finishes under the text that it began with.

There are two exceptions, in which it goes on from the same line of the new text. One is the
scenario's own `play`, which never finishes. The other is where the old text cannot go on.
"""

from collections.abc import Hashable, Iterator, MutableMapping
from contextlib import suppress
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

from chitlang.dsl import code
from chitlang.dsl.program import Clause, Program, Routine, Site
from chitlang.dsl.things import Thing
from chitlang.interpreter.compiler.engine import Engine, closure_name_of, engine_of
from chitlang.interpreter.compiler.python.stops import Stop
from chitlang.interpreter.compiler.shapes import shape
from chitlang.interpreter.play import reasking
from chitlang.interpreter.play.blame import Blaming, broken_invariant
from chitlang.interpreter.play.carrying import Carrier, refused
from chitlang.interpreter.play.history import Change, RefusedError
from chitlang.interpreter.play.relinking import Relinker, first_name, is_earlier
from chitlang.interpreter.runtime.faults import FaultError
from chitlang.interpreter.runtime.occasions import lapses
from chitlang.interpreter.runtime.records import Frame
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.text import log
from chitlang.interpreter.runtime.walking import rebuilt

FINISHING, TAKING_OVER = "finishing", "taking over"


class Amendment(Change):
    """As text, it says how what is under way goes on: FINISHING or TAKING_OVER."""

    engine: Engine
    _remade: MutableMapping[Thing, Thing]

    def __new__(cls, engine: Engine, manner: str) -> "Amendment":
        made = super().__new__(cls, manner)
        made.engine, made._remade = engine, WeakKeyDictionary()
        return made

    def made_to(self, state: State) -> State:
        try:
            return self._carried(state)
        except FaultError as fault:
            raise refused("they break down in this position", str(fault)) from None

    def _carried(self, old: State) -> State:
        carrier = Carrier(old, self.engine.in_mode(engine_of(old).mode), self._remade)
        new = carrier.position()
        _UnderWay(carrier, self == TAKING_OVER).carry_to(new)
        if (broken := broken_invariant(new)) and not broken_invariant(old):
            raise refused(broken.title[0].lower() + broken.title[1:], str(broken))
        with Blaming(new):
            site = Site(carrier.program.scenarios[new.scenario].span, "")
            log(new, 0, site, in_words(old.engine.program, carrier.program))
            if not getattr(old.pending, "is_lot", False):
                with suppress(RefusedError):  # Then the decision stands as it was asked.
                    reasking.ask_again(new, reasking.survey(old))
        new.steps = old.steps
        return new


def in_words(old: Program, new: Program) -> str:
    were, are = ({*program.mods.values()} for program in (old, new))
    parts = [f"with “{title}”" for title in sorted(are - were)]
    parts += (f"without “{title}”" for title in sorted(were - are))
    return "The rules change from here on" + f": {', '.join(parts)}" * bool(parts)


def remarks(old: Program, new: Program) -> str:
    """What whoever amends the rules might not expect."""
    kept = {field.name for field in new.fields}
    lost = sorted(
        {f"`{f.name}`" for f in old.fields if f.name not in kept and not (f.listed or f.is_record)}
    )
    return f"These fields are gone, and their values with them: {', '.join(lost)}." * bool(lost)


def finishing(state: State) -> list[str]:
    """The parts of the rules that are under way in an earlier text."""
    routines = engine_of(state).routines
    names = (routines[f.routine].entry.name for f in state.frames if is_earlier(f.routine))
    return list(dict.fromkeys(names))


class _UnderWay:
    def __init__(self, carrier: Carrier, takes_over: bool) -> None:
        self._carrier, self._relinker, self._takes_over = carrier, Relinker(carrier), takes_over
        self._old, self._new = engine_of(carrier.old), carrier.engine
        self._heir = cache(self._heir_of)

    def carry_to(self, new: State) -> None:
        old = self._carrier.old
        for cause in old.causes:
            if cause.name in self._old.program.occasions and self._is_gone(cause.name):
                raise refused(f"`{cause.name}` is under way, and they lack it as it was")
        new.frames = tuple(map(self._frame, old.frames))
        new.pending, new.triggered = self._value((old.pending, old.triggered))
        new.set_causes(self._value(old.causes))

    def _is_gone(self, part: Clause | str) -> bool:
        if isinstance(part, Clause):
            return not self._heir(part)
        old, new = (engine.program for engine in (self._old, self._new))
        is_alike = old.vocabulary.signature(part) == new.vocabulary.signature(part)
        return not (is_alike and part in new.occasions)

    def _heir_of(self, old: Clause) -> Clause | None:
        """The likest, since its rule may have a new name, or new clauses before it."""

        def likeness(new: Clause) -> tuple[bool, ...]:
            pairs = (self._old, old), (self._new, new)
            bodies = {shape(e.routines[c.routine].body) if c.routine else "" for e, c in pairs}
            has_test = shape(old.guard.condition) == shape(new.guard.condition)
            has_body, has_name = len(bodies) == 1, old.rule.name == new.rule.name
            is_renamed = has_test and has_body and new.rule.name not in self._old.program.rules
            is_heir = is_renamed or (has_name and (has_test or has_body or old.key == new.key))
            return is_heir, has_test, has_body, old.key == new.key

        rivals = (each for each in self._new.program.clauses if _aim(each) == _aim(old))
        best = max(rivals, key=likeness, default=None)
        return best if best and likeness(best)[0] else None

    def _value(self, old: Any) -> Any:
        return rebuilt(self._without_lapsed(old), self._part)

    def _without_lapsed(self, whole: Any) -> Any:
        if type(whole) not in (tuple, frozenset):
            return whole
        kept = (each for each in whole if not lapses(each, self._is_gone))
        return type(whole)(map(self._without_lapsed, kept))

    def _part(self, old: Any) -> Any:
        if type(old) is Thing:
            new = self._carrier.thing(old)
            if not old.kinds <= new.kinds:
                raise refused("they change the kind of something that is in use", f"It is `{old}`.")
            return new
        if isinstance(old, Clause):
            return self._heir(old) or old
        if name := closure_name_of(old):
            owner, _, number = name.rpartition("/given")
            routine = self._old.routines[owner]
            if not (same := self._unchanged(routine)):
                self._relinker.require(routine, self._old.closure(name)[0])
            return self._new.closure(f"{same or self._relinker.kept(routine)}/given{number}")[1]
        return old

    def _successor(self, old: Routine) -> Routine | None:
        new = self._new.program.routines.get(name := first_name(old.name))
        signatures = {each.program.vocabulary.signature(name) for each in (self._old, self._new)}
        return new if new and new.parameters == old.parameters and len(signatures) == 1 else None

    def _unchanged(self, old: Routine) -> str | None:
        new = self._successor(old)
        return new.name if new and self._relinker.is_same(old, new) else None

    def _frame(self, old: Frame) -> Frame:
        frame = old._replace(variables=self._value(old.variables), spare=(*self._spare(old),))
        if not (routine := self._old.routines.get(old.routine)):
            return frame
        if name := self._unchanged(routine):
            return frame._replace(routine=name)
        stop, new = self._old.stops(old.routine)[old.point], self._successor(routine)
        play = self._new.program.scenarios[self._carrier.old.scenario].routine
        if new and (self._takes_over or new.name == play):
            for moved in self._taken_over(frame, stop, new):
                return moved
        self._relinker.require(routine, stop.statement, *stop.later)
        return frame._replace(routine=self._relinker.kept(routine))

    def _spare(self, old: Frame) -> Iterator[Any]:
        for value in old.spare:
            try:
                yield self._value(value)
            except RefusedError:
                yield reasking.UNKNOWN

    def _taken_over(self, frame: Frame, old: Stop, routine: Routine) -> Iterator[Frame]:
        """If one line of the new text is this one, and all that it needs meant the same before."""
        stops = self._new.stops(routine.name)
        olds = list(self._old.stops(frame.routine).values())
        for likeness in (_in_full, _in_outline):
            rivals = [each for each in olds if likeness(each) == likeness(old)]
            points = [point for point, each in stops.items() if likeness(each) == likeness(old)]
            if len(points) == len(rivals):
                point = points[[each is old for each in rivals].index(True)]
                break
        else:
            return
        pairs = zip((*old.needed, *old.spare), (*frame.variables, *frame.spare), strict=True)
        were, are = self._meanings(old, True), self._meanings(stops[point], False)
        known = {were.get(name, name): value for name, value in pairs}
        needed, spare = (
            tuple(known.get(are.get(name, name), reasking.UNKNOWN) for name in names)
            for names in (stops[point].needed, stops[point].spare)
        )
        if not any(each is reasking.UNKNOWN for each in needed):
            yield Frame(routine.name, point, needed, frame.depth, spare)

    def _meanings(self, stop: Stop, is_old: bool) -> dict[str, Hashable]:
        """A local is known by the line that first set it, and by the locals that this read."""
        found: dict[str, Hashable] = {}
        for line in stop.earlier:
            if isinstance(line, code.SetLocal) and line.name not in found:
                read = frozenset(found.get(name, name) for name in code.free_locals(line.value))
                meaning: Hashable = self._relinker.said(line, is_old), read
                while meaning in found.values():
                    meaning = meaning, "again"
                found[line.name] = meaning
        return found


def _in_full(stop: Stop) -> str:
    return f"{_in_outline(stop)} {shape(stop.call)}"


def _in_outline(stop: Stop) -> str:
    loops = sum(isinstance(each, code.While) for each in stop.within)
    return f"{stop.call.name} within {loops} loops, for {shape(stop.later[:1])}"


def _aim(clause: Clause) -> tuple[str, ...]:
    return (
        clause.target * (clause.action != "whenever"),
        clause.action,
        *(str(p.type) for p in clause.parameters),
    )
