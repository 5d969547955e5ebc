"""Checks the statements with which an example drives play and says what it expects."""

from chitlang.dsl import code, types
from chitlang.dsl.checking.expressions import ExpressionChecker
from chitlang.dsl.checking.scope import Scope
from chitlang.dsl.diagnostics import mistake
from chitlang.dsl.syntax import expressions as x
from chitlang.dsl.syntax import statements as s


def script_statement(
    written: s.Statement, scope: Scope, checker: ExpressionChecker
) -> tuple[list[code.Call], Scope]:
    def answer(name: str, given: x.Expression | x.Name) -> code.Call:
        if isinstance(given, x.Name):
            return code.Call(given.span, f"@choose_{given.text}", (), acts=True)
        value = checker.expect(given, types.ANYTHING, scope.pure.after_change())
        return code.Call(given.span, name, (value.code,), acts=True)

    match written:
        case s.Expect(claim=claim, odds=None):
            return _expect(claim, scope, checker)
        case s.Expect(claim=claim, odds=x.Expression() as odds):
            test = checker.condition(claim, scope.pure.after_change()).code
            stated = checker.expect(odds, types.FRACTION, scope.pure).code
            arguments = (code.Function(claim.span, (), test), stated)
            return [code.Call(written.span, "@expect_odds", arguments, acts=True)], scope
        case s.ExpectFault(words=words):
            return [code.Call(written.span, "@expect_fault", (code.Constant(words),), True)], scope
        case s.Choose(answers=answers):
            calls = [answer("@choose", each) for each in answers]
        case s.Dice(results=results):
            calls = [answer("@dice", each) for each in results]
        case _:
            assert isinstance(written, s.Play)
            calls = [_play(written, scope, checker)]
    return calls, scope.after_change()


def _expect(
    claim: x.Expression, scope: Scope, checker: ExpressionChecker
) -> tuple[list[code.Call], Scope]:
    """Each part of an `and` is expected by itself, so that a failure points at the part."""
    calls = []
    for part in claim.operands if isinstance(claim, x.Logic) and claim.word == "and" else [claim]:
        test = checker.condition(part, scope.pure)
        inner = test.code.operand if isinstance(test.code, code.Not) else test.code
        sides: tuple[code.Expression, ...] = ()
        if isinstance(inner, code.Compare):
            sides = (inner.left, inner.right)
        elif isinstance(inner, code.Call) and inner.name in ("@same", "@among"):
            sides = inner.arguments
        elif isinstance(inner, code.Call) and inner.name[0] != "@":
            sides = (code.ListOf(inner.arguments),) if inner.arguments else ()
        elif isinstance(inner, code.IsKind):
            sides = (inner.subject,)
        about = _question_in(inner.left if isinstance(inner, code.Compare) else inner, checker)
        calls.append(code.Call(part.span, "@expect", (test.code, about, *sides), acts=True))
        scope = scope.knowing(test.if_true)
    return calls, scope


def _question_in(tested: code.Expression, checker: ExpressionChecker) -> code.Expression:
    """The name of the value or permission that is tested, and what it is given."""
    if isinstance(tested, code.Call):
        signature = checker.signatures.get(tested.name)
        if signature and signature.is_question and not signature.is_builtin:
            return code.ListOf((code.Constant(tested.name), *tested.arguments))
    return code.ListOf(())


def _play(written: s.Play, scope: Scope, checker: ExpressionChecker) -> code.Call:
    name, arguments, sort = None, tuple[code.Expression, ...](), "scenario"
    if action := written.action:
        assert isinstance(action, x.Call | x.Reference)
        signature = checker.signature(action.name, "procedure, event or sequence")
        name, sort = signature.name, signature.sort
        if signature.is_builtin or sort not in ("procedure", "event", "sequence"):
            cause = "only a procedure, an event or a sequence can be played"
            raise mistake("Cannot be played", action.span, cause)
        given = action.arguments if isinstance(action, x.Call) else ()
        arguments, _ = checker.arguments(action.span, signature, given, scope)
    bounds = []
    for step in (written.first_step, written.until_step):
        if step and sort != "sequence":
            raise mistake("No steps here", step.span, "only a sequence has steps")
        found = step and checker.signature(x.Name(step.span, f"{name}.{step.text}"), "step")
        bounds.append(code.Constant(found and found.name))
    return code.Call(written.span, "@play", (code.Constant(name), *bounds, *arguments), acts=True)
