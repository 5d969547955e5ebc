"""Weaves the clauses aimed at a target into one routine."""

from collections.abc import Sequence

from chitlang.dsl import code, types
from chitlang.dsl.program import EXEMPTING_SELF, SELF, Clause, Entry, Guard, Question, Routine
from chitlang.dsl.source import Span
from chitlang.interpreter.lowering.expressions import Mode

_RESULT = code.Local("#result")
_OFFERS = code.Local("#offers")
_NUMBER_OPERATORS = {"+=": "plus", "-=": "minus", "*=": "times", "/=": "over"}
_LIST_OPERATORS = {"+=": "joined", "-=": "without"}
_LIMITS = {"at least": "max", "at most": "min"}
_EMPTY = code.Constant(())


class Assembler:
    def __init__(self, mode: Mode) -> None:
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
        body = (*steps, code.Return(question.span, _RESULT))
        return _routine(question.name, question, len(question.parameters), body)

    def selector(self, clause: Clause) -> Routine:
        """Gives the things for which a reaction is due, or one nothing for a plain rule."""
        span = clause.guard.span
        due = self._applying(clause, _append(span, _RESULT, clause.subject), report=False)
        body = (code.SetLocal(span, _RESULT.name, _EMPTY), due, code.Return(span, _RESULT))
        return _routine(f"{clause.key}/when", clause.rule, len(clause.parameters), body)

    def _permission(self, question: Question, clauses: Sequence[Clause]) -> list[code.Statement]:
        span, no = question.span, code.Constant(False)
        base = self._noted("@base", span, question.base)
        steps: list[code.Statement] = [code.SetLocal(span, _RESULT.name, base)]
        for clause in clauses:
            if clause.action == "allow":
                granted = self._applying(clause, code.SetLocal(span, _RESULT.name, code.YES))
                steps.append(code.If(span, code.Not(_RESULT), (granted,)))
        # An explanation hears from every rule that forbids; play needs only the first.
        refusal: code.Statement = code.SetLocal(span, _RESULT.name, no)
        if not self._explaining:
            refusal = code.Return(span, no)
            steps.append(code.If(span, code.Not(_RESULT), (refusal,)))
        return steps + [self._applying(c, refusal) for c in clauses if c.action == "forbid"]

    def _value(self, question: Question, clauses: Sequence[Clause]) -> list[code.Statement]:
        span, base = question.span, self._noted("@base", question.span, question.base)
        steps: list[code.Statement] = []
        for stage in question.stages:
            # Sorting puts additions before removals, and `at least` before `at most`.
            here = sorted((c for c in clauses if c.stage == stage.name), key=lambda c: c.action)
            unmodified = _RESULT if steps else base
            if stage.manner in ("set", "best", "worst") and here:
                steps.append(code.SetLocal(span, _OFFERS.name, _EMPTY))
                for clause in here:
                    offer = code.ListOf((code.Constant(clause), clause.amount))
                    steps.append(self._applying(clause, _append(span, _OFFERS, offer)))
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
                for each in here:
                    modified = self._noted("@became", span, _modified(each, question))
                    change = code.SetLocal(each.guard.span, _RESULT.name, modified)
                    steps.append(self._applying(each, change))
        return steps

    def _applying(
        self, clause: Clause, effect: code.Statement, report: bool = True
    ) -> code.Statement:
        guard, span = clause.guard, clause.guard.span
        tests = [guard.condition]
        tests += [code.Not(self._exempt(clause, exemption)) for exemption in clause.exemptions]
        if self._tracing and report:
            tests.append(_fired(clause, None, clause.amount if self._explaining else code.NOTHING))
        applied = code.If(span, self._attempted(span, code.all_of(tests)), (effect,))
        if guard.selves:
            return code.ForEach(span, SELF.name, _all(span, guard.selves), (applied,))
        return applied

    def _exempt(self, clause: Clause, exemption: Guard) -> code.Expression:
        holds = self._attempted(exemption.span, exemption.condition)
        if exemption.selves:
            each = code.Generator(EXEMPTING_SELF.name, _all(exemption.span, exemption.selves), None)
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
    operators = _LIST_OPERATORS if isinstance(question.result, types.ListOf) else _NUMBER_OPERATORS
    operation = code.Operation(operators[clause.action], clause.amount)
    return code.Arithmetic(span, _RESULT, (operation,))


def _append(span: Span, local: code.Local, item: code.Expression) -> code.Statement:
    operation = code.Operation("joined", code.ListOf((item,)))
    return code.SetLocal(span, local.name, code.Arithmetic(span, local, (operation,)))


def _all(span: Span, kind: str) -> code.Expression:
    return code.Call(span, "@all", (code.Constant(kind),))


def _fired(clause: Clause, exemption: Guard | None, amount: code.Expression) -> code.Expression:
    given = code.ListOf(tuple(map(code.parameter, range(len(clause.parameters)))))
    arguments = (code.Constant(clause), code.Constant(exemption), given, amount)
    return code.Call(clause.guard.span, "@fired", arguments)
