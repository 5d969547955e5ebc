"""Notes the rules that have changed a result, which is more than to have applied."""

from collections import Counter
from operator import eq

from chitlang.dsl.program import Clause, Guard
from chitlang.dsl.values import Items, key
from chitlang.interpreter.play.blame import Blaming
from chitlang.interpreter.runtime.faults import FaultError
from chitlang.interpreter.runtime.probe import Probe
from chitlang.interpreter.runtime.records import Cause
from chitlang.interpreter.runtime.state import State

_ALWAYS_TRIED = 20
"""A rule that has applied so often to no effect is tested more and more seldom."""
_UNANSWERABLE = object()


class Effects:
    def __init__(self) -> None:
        self.fired: set[str] = set()
        self.exercised: set[str] = set()
        self._times: Counter[str] = Counter()
        self._begun: dict[str, tuple[Cause, State]] = {}
        """For each reaction under way that has yet to change anything, the position before it."""
        self._stood_aside: dict[str, Cause] = {}

    def applied(
        self, state: State, clause: Clause, arguments: Items, exemption: Guard | None
    ) -> None:
        """An exemption is asked for only where the clause would otherwise apply."""
        rule = (exemption or clause.guard).rule.name
        if rule in self.exercised:
            return
        self.fired.add(rule)
        if exemption or self._changes_the_answer(state, clause, arguments):
            self.exercised.add(rule)

    def _changes_the_answer(self, state: State, clause: Clause, arguments: Items) -> bool:
        program, rule = state.engine.program, clause.rule.name
        if clause.action.startswith("move"):
            moved, anchor = map(program.occasions[clause.target].steps.index, clause.steps)
            return moved - anchor != (1 if clause.action == "move after" else -1)
        if clause.target not in program.questions:
            return False
        times = self._times[rule] = self._times[rule] + 1
        if times % (1 + times // _ALWAYS_TRIED):
            return False
        usual = _answer(state, clause.target, arguments)
        return usual is not _UNANSWERABLE and usual != _answer(
            state, clause.target, arguments, rule
        )

    def entered(self, state: State) -> None:
        cause = state.causes[-1]
        if _clause_of(cause) and cause.name not in self.exercised:
            self._begun[cause.name] = cause, state.copy()

    def stood_aside(self, cause: Cause) -> None:
        self._stood_aside[cause.name] = cause

    def left(self, state: State, cause: Cause) -> None:
        began, before = self._begun.get(cause.name, (None, None))
        if not (began is cause and before and (clause := _clause_of(cause))):
            return
        has_prevented = (
            clause.action == "instead of" and self._stood_aside.get(cause.name) is not cause
        )
        if has_prevented or not _is_same(before, state):
            self.exercised.add(cause.name)
            del self._begun[cause.name]


def _clause_of(cause: Cause) -> Clause | None:
    first = cause.arguments[0] if cause.arguments else None
    return first if isinstance(first, Clause) else None


def _is_same(one: State, other: State) -> bool:
    return (
        one.log is other.log
        and (one.made, one.gone, one.ending) == (other.made, other.gone, other.ending)
        and all(map(eq, one.columns, other.columns))
    )


def _answer(state: State, question: str, arguments: Items, *without: str) -> object:
    assert state.probe
    scratch = state.scratch()
    scratch.probe = Probe(None, state.probe.knocked_out.union(without))
    scratch.forget()
    try:
        with Blaming(scratch):
            return key(scratch.engine.function(question)(scratch, 0, *arguments))
    except FaultError:
        return _UNANSWERABLE
