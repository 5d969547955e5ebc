"""Lists the ways into an event, with what each is exempt from. It reads only the rules."""

from collections.abc import Iterator
from typing import NamedTuple

from chitlang.dsl import code
from chitlang.dsl.calls import Calls, Link
from chitlang.dsl.checking.contradictions import Case, cases
from chitlang.dsl.graphs import breadth_first, reachable
from chitlang.dsl.program import Clause, Guard, Program
from chitlang.interpreter.explaining.answers import Explanation, reference


class _Exception(NamedTuple):
    guard: Guard
    clause: Clause
    during: frozenset[str]
    """It holds only while one of these is under way. With none, it may hold on any way."""


def ways_into(program: Program, event: str) -> Explanation:
    return _Ways(program, event).told()


class _Ways:
    def __init__(self, program: Program, event: str) -> None:
        self._program, self._event, self._calls = program, event, Calls(program)
        own = [clause for clause in program.clauses if clause.target == event]
        self._laws = [clause for clause in own if clause.rule.is_invariant]
        asked = code.called_names(*(law.guard.condition for law in self._laws))
        behind = reachable(asked, self._asked_by)
        self._exceptions = [
            exception
            for clause in program.clauses
            if clause.target == event or clause.target in behind
            for exception in _exceptions_to(clause)
            if exception.during or clause.target == event or clause.target in asked
        ]

    def _asked_by(self, name: str) -> set[str]:
        if routine := self._program.routines.get(name):
            return code.called_names(*routine.body)
        question = self._program.questions.get(name)
        tests = (each.guard.condition for each in self._program.clauses if each.target == name)
        return code.called_names(question.base, *tests) if question else set()

    def told(self) -> Explanation:
        program, ways = self._program, list(self._ways())
        laws = (
            Explanation(f"Law `{law.rule.name}`", reference(program, law.rule, law.guard.span))
            for law in self._laws
        )
        shared = self._listed([("", each) for each in self._exceptions if not each.during])
        rest = [Explanation("By any way", None, shared)] * bool(shared)
        number = f"{len(ways) or 'No'} way{'s' * (len(ways) > 1)}"
        source = reference(program, program.occasions[self._event])
        return Explanation(f"{number} into `{self._event}`", source, (*laws, *ways, *rest))

    def _ways(self) -> Iterator[Explanation]:
        """Each starts at an event, a step, a rule or a scenario, and may go through procedures."""
        program, through = self._program, {self._event: ""}

        def onward(name: str) -> Iterator[str]:
            for link in self._links_to(name):
                if self._is_procedure(link.caller):
                    through.setdefault(link.caller, f", then {link.caller}{through[name]}")
                    yield link.caller

        callees = breadth_first([self._event], onward)
        links = (link for name in callees for link in self._links_to(name))
        for link in sorted(links, key=lambda each: (each.caller, each.span.start)):
            if not self._is_procedure(link.caller):
                entry = (program.occasions.get(link.caller)) or program.routines[link.caller].entry
                exempt = self._listed(list(self._exempt_on(link.caller)))
                text = f"From {entry.name}{through[link.callee]}"
                yield Explanation(text, reference(program, entry, link.span), exempt)

    def _links_to(self, name: str) -> list[Link]:
        return [each for each in self._calls.links_to[name] if each.caller in self._calls.in_play]

    def _is_procedure(self, name: str) -> bool:
        routine = self._program.routines.get(name)
        is_play = any(each.routine == name for each in self._program.scenarios.values())
        return routine is not None and routine.entry.name == name and not is_play

    def _exempt_on(self, caller: str) -> Iterator[tuple[str, _Exception]]:
        leading = self._calls.leading_to(caller)
        for exception in self._exceptions:
            moments = {
                name: fitting
                for name in leading | {self._event}
                if (fitting := exception.during & self._answers_to(name))
            }
            if moments:
                is_sure = self._event in moments or caller not in self._calls.avoiding({*moments})
                within = " or ".join(sorted(frozenset[str]().union(*moments.values())))
                yield f", if it comes within {within}" * (not is_sure), exception

    def _answers_to(self, name: str) -> set[str]:
        """The words after `during` that are true while this is under way."""
        clause = self._calls.reactions.get(name)
        return {clause.rule.name, *clause.rule.tags} if clause else {name}

    def _listed(self, exceptions: list[tuple[str, _Exception]]) -> tuple[Explanation, ...]:
        """Each with its line as written, since it may have other conditions."""
        found: dict[tuple[str, str], Explanation] = {}
        for proviso, (guard, clause, _) in exceptions:
            line = " ".join(guard.span.text.partition(":\n")[0].split())
            text = f"Exempt from `{clause.rule.name}`{proviso}, by `{line}`"
            source = reference(self._program, guard.rule, guard.span)
            found.setdefault((guard.key, clause.rule.name), Explanation(text, source))
        return tuple(found.values())


def _exceptions_to(clause: Clause) -> Iterator[_Exception]:
    """An `unless during` in the clause itself comes to the same as an `exempt`."""
    for exemption in clause.exemptions:
        each_case = [_moments(case, True) for case in cases(exemption.condition)]
        during = frozenset[str]().union(*each_case) if all(each_case) else frozenset[str]()
        yield _Exception(exemption, clause, during)
    each_case = [_moments(case, False) for case in cases(clause.guard.condition)]
    if each_case and (during := frozenset[str].intersection(*each_case)):
        yield _Exception(clause.guard, clause, during)


def _moments(case: Case, under_way: bool) -> frozenset[str]:
    found = set()
    for test, holds in case:
        match test:
            case code.Call(name="@during", arguments=(code.Constant(name),)) if holds == under_way:
                found.add(name)
    return frozenset(found)
