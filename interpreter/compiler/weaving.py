"""Weaves the clauses aimed at a target into one routine."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import TypeVar

from chitlang.dsl import code, types
from chitlang.dsl.program import (
    EXEMPTING_SELF,
    SELF,
    Clause,
    Entry,
    Guard,
    Program,
    Question,
    Routine,
)
from chitlang.dsl.source import Span
from chitlang.dsl.things import Field, Thing
from chitlang.interpreter.compiler.python.writing import Mode

_RESULT = code.Local("#result")
_OFFERS = code.Local("#offers")
_NUMBER_OPERATORS = {"+=": "plus", "-=": "minus", "*=": "times", "/=": "over"}
_LIST_OPERATORS = {"+=": "joined", "-=": "without"}
_LIMITS = {"at least": "max", "at most": "min"}
_EMPTY = code.Constant(())
_FEWEST_GATED = 6
Made = TypeVar("Made", code.Statement, code.Expression)


class Weaver:
    def __init__(self, program: Program, mode: Mode, tracks_presence: bool) -> None:
        self._program, self._skips_absent = program, tracks_presence and mode is not Mode.EXPLAINING
        self._tracing, self._explaining = mode is not Mode.PLAIN, mode is Mode.EXPLAINING

    def _noted(self, note: str, span: Span, value: code.Expression) -> code.Expression:
        return code.Call(span, note, (value,)) if self._explaining else value

    def _attempted(self, span: Span, test: code.Expression) -> code.Expression:
        """In an explanation, a test that would look at a secret counts as failing."""
        return (
            self._noted("@attempt", span, code.Function(span, (), test))
            if self._explaining
            else test
        )

    def question(self, question: Question, clauses: Sequence[Clause]) -> Routine:
        steps = (
            self._value(question, clauses)
            if question.stages
            else self._permission(question, clauses)
        )
        body = (
            *(self._as_fixed(question, each) for each in question.fixed),
            *steps,
            code.Return(question.span, _RESULT),
        )
        return _routine(question.name, question, len(question.parameters), body)

    def _as_fixed(self, question: Question, record: Field) -> code.Statement:
        span, pair = question.span, code.Local("#fixed")
        given, answer = (code.Call(span, "@part", (pair, code.Constant(n))) for n in (0, 1))
        asked = code.ListOf(tuple(map(code.parameter, range(len(question.parameters)))))
        found = code.Return(span, self._noted("@base", span, answer))
        test = code.If(span, code.Compare("is", given, asked), (found,))
        return code.ForEach(span, pair.name, code.Read(record, None), (test,))

    def selector(self, name: str, clauses: Sequence[Clause]) -> Routine:
        """Gives each reaction that is due, as its clause and the thing whose rule it is."""

        def offered(clause: Clause) -> code.Statement:
            pair = code.ListOf((code.Constant(clause), clause.subject))
            return self._applying(clause, _append(clause.guard.span, _RESULT, pair), report=False)

        span = clauses[0].guard.span
        due = self._each(clauses, offered)
        body = (code.SetLocal(span, _RESULT.name, _EMPTY), *due, code.Return(span, _RESULT))
        return _routine(name, clauses[0].rule, len(clauses[0].parameters), body)

    def _permission(self, question: Question, clauses: Sequence[Clause]) -> list[code.Statement]:
        span = question.span
        base = self._noted("@base", span, question.base)

        def ruling(action: str, verdict: bool) -> list[code.Statement]:
            def ruled(clause: Clause) -> code.Statement:
                made = self._applying(
                    clause, code.SetLocal(span, _RESULT.name, code.Constant(verdict))
                )
                # An explanation hears from every rule that forbids; play needs only the first.
                is_open = code.Not(_RESULT) if verdict else _RESULT
                return made if self._explaining and not verdict else code.If(span, is_open, (made,))

            return self._each([clause for clause in clauses if clause.action == action], ruled)

        return [
            code.SetLocal(span, _RESULT.name, base),
            *ruling("allow", True),
            *ruling("forbid", False),
        ]

    def _value(self, question: Question, clauses: Sequence[Clause]) -> list[code.Statement]:
        span, base = question.span, self._noted("@base", question.span, question.base)

        def offering(clause: Clause) -> code.Statement:
            offer = code.ListOf((code.Constant(clause), clause.amount))
            return self._applying(clause, _append(span, _OFFERS, offer))

        def modifying(clause: Clause) -> code.Statement:
            modified = self._noted("@became", span, _modified(clause, question))
            return self._applying(clause, code.SetLocal(clause.guard.span, _RESULT.name, modified))

        steps: list[code.Statement] = []
        for stage in question.stages:
            # Sorting puts additions before removals, and `at least` before `at most`.
            here = sorted((c for c in clauses if c.stage == stage.name), key=lambda c: c.action)
            unmodified = _RESULT if steps else base
            if stage.manner in ("set", "best", "worst") and here:
                steps.append(code.SetLocal(span, _OFFERS.name, _EMPTY))
                steps += self._each(here, offering)
                chosen: code.Expression = code.Call(span, f"@{stage.manner}", (_OFFERS,))
                if stage.manner != "set":
                    chosen = code.Arithmetic(span, _RESULT, (code.Operation("plus", chosen),))
                outcome = code.Conditional(
                    _OFFERS, self._noted("@became", span, chosen), unmodified
                )
                steps.append(code.SetLocal(span, _RESULT.name, outcome))
            elif not steps:
                steps.append(code.SetLocal(span, _RESULT.name, base))
            else:
                steps += self._each(here, modifying)
        return steps

    def _each(
        self, clauses: Sequence[Clause], make: Callable[[Clause], code.Statement]
    ) -> list[code.Statement]:
        return self._gated(
            [(clause.guard, make(clause)) for clause in clauses],
            lambda gate, inner: code.If(gate.span, gate, tuple(inner)),
        )

    def _gated(
        self, parts: Sequence[tuple[Guard, Made]], behind: Callable[[code.Call, list[Made]], Made]
    ) -> list[Made]:
        """Runs of rules that belong to pieces are passed over while none of those is in play."""
        found: list[Made] = []
        for is_owned, group in groupby(parts, lambda part: self._owner(part[0]) is not None):
            run = list(group)
            if not (is_owned and len(run) >= _FEWEST_GATED):
                found += (made for _, made in run)
                continue
            owners = code.Constant(frozenset(self._owner(guard) for guard, _ in run))
            halves = run[: len(run) // 2], run[len(run) // 2 :]
            inner = [made for half in halves for made in self._gated(half, behind)]
            found.append(behind(code.Call(run[0][0].span, "@any_playing", (owners,)), inner))
        return found

    def _owner(self, guard: Guard) -> Thing | str | None:
        name = self._program.owners.get(guard.rule.name, "") if self._skips_absent else ""
        if name[:1].isupper():
            return name
        is_in_scenario = "@scenario_is" in code.called_names(guard.condition)
        return None if is_in_scenario else self._program.aliases.get(name)

    def _selves(self, guard: Guard) -> code.Expression:
        members = "@playing" if self._skips_absent else "@all"
        return code.Call(guard.span, members, (code.Constant(guard.selves),))

    def _applying(
        self, clause: Clause, effect: code.Statement, report: bool = True
    ) -> code.Statement:
        guard, span = clause.guard, clause.guard.span
        tests = [guard.condition]
        exemptions = self._gated(
            [(exemption, self._exempt(clause, exemption)) for exemption in clause.exemptions],
            lambda gate, inner: code.all_of([gate, code.Logic("or", tuple(inner))]),
        )
        tests += map(code.Not, exemptions)
        if self._tracing and report:
            tests.append(_fired(clause, None, clause.amount if self._explaining else code.NOTHING))
        applied = code.If(span, self._attempted(span, code.all_of(tests)), (effect,))
        if guard.selves:
            return code.ForEach(span, SELF.name, self._selves(guard), (applied,))
        return applied

    def _exempt(self, clause: Clause, exemption: Guard) -> code.Expression:
        holds = self._attempted(exemption.span, exemption.condition)
        if exemption.selves:
            each = code.Generator(EXEMPTING_SELF.name, self._selves(exemption), None)
            holds = code.Loop(exemption.span, "some", (each,), holds)
        return (
            code.all_of([holds, _fired(clause, exemption, code.NOTHING)])
            if self._tracing
            else holds
        )


def _routine(name: str, entry: Entry, parameters: int, body: code.Block) -> Routine:
    names = tuple(code.parameter(position).name for position in range(parameters))
    return Routine(name, entry, names, body, can_pause=False)


def _modified(clause: Clause, question: Question) -> code.Expression:
    span = clause.guard.span
    if clause.action in _LIMITS:
        return code.Call(span, _LIMITS[clause.action], (_RESULT, clause.amount))
    if question.result == types.TEXT:
        return code.Call(span, "@text", (_RESULT, clause.amount))
    operators = _LIST_OPERATORS if isinstance(question.result, types.ListOf) else _NUMBER_OPERATORS
    operation = code.Operation(operators[clause.action], clause.amount)
    return code.Arithmetic(span, _RESULT, (operation,))


def _append(span: Span, local: code.Local, item: code.Expression) -> code.Statement:
    operation = code.Operation("joined", code.ListOf((item,)))
    return code.SetLocal(span, local.name, code.Arithmetic(span, local, (operation,)))


def _fired(clause: Clause, exemption: Guard | None, amount: code.Expression) -> code.Expression:
    given = code.ListOf(tuple(map(code.parameter, range(len(clause.parameters)))))
    arguments = (code.Constant(clause), code.Constant(exemption), given, amount)
    return code.Call(clause.guard.span, "@fired", arguments)
