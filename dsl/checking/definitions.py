"""Checks values, permissions, procedures, events and sequences."""

from collections.abc import Iterator
from contextlib import contextmanager

from attrs import evolve

from chitlang.dsl import code, types
from chitlang.dsl.checking.scope import Effects, Scope, Typed
from chitlang.dsl.checking.signatures import NotYetTypedError, Signature, has_shape_of
from chitlang.dsl.checking.statements import StatementChecker
from chitlang.dsl.checking.tables import check_table
from chitlang.dsl.diagnostics import Label, mistake
from chitlang.dsl.graphs import reachable
from chitlang.dsl.program import SELF, Entry, Occasion, Parameter, Question, Routine
from chitlang.dsl.source import Span
from chitlang.dsl.syntax import declarations as d
from chitlang.dsl.syntax import expressions as x
from chitlang.dsl.syntax.statements import Block

SCRIPT = Scope(Effects.SCRIPT, in_script=True)
_ACTING = Scope(Effects.ACTING)


def entry(written: d.Named, name: str = "") -> Entry:
    return Entry(name or written.name.text, written.about, written.name.span)


def _body_of(written: d.Value | d.Permission) -> x.Expression | Block:
    if isinstance(written, d.Value):
        return written.body
    return written.default or x.Literal(written.name.span, True)


class Definitions:
    def __init__(self, checker: StatementChecker) -> None:
        self._checker = checker
        self.questions: dict[str, Question] = {}
        self.routines: dict[str, Routine] = {}
        self.occasions: dict[str, Occasion] = {}
        self.presence: dict[types.Kind, str] = {}
        self._circular: set[str] = set()
        terms = sorted(checker.linked.terms.items())
        for name, term in terms:
            if isinstance(term, d.Value) and checker.signatures[name].result is None:
                self._infer(name)
        for name, term in terms:
            with checker.report.collecting():
                if isinstance(term, d.Value | d.Lookup | d.Permission):
                    self.questions[name] = self.questions.get(name) or self._question(term)
                elif isinstance(term, d.Routine):
                    self._routine(term, checker.signatures[name])
                elif isinstance(term, d.Sequence):
                    self._sequence(term, checker.signatures[name])
        self._refuse_circular_values()
        self._refuse_reshaped()
        self._presence_tests()
        self._secrecy_tests()

    def _infer(self, name: str) -> None:
        """Check a value with no written type, after any such values that it rests on."""
        waiting = [name]
        while waiting:
            signature = self._checker.signatures[waiting[-1]]
            term = self._checker.linked.terms[signature.name]
            assert isinstance(term, d.Value)
            try:
                with self._checker.report.collecting():
                    self.questions[signature.name] = self._question(term)
            except NotYetTypedError as needed:
                if needed.args[0] not in waiting:
                    waiting.append(needed.args[0])
                    continue
                cycle = waiting[waiting.index(needed.args[0]) :]
                self._circular.update(cycle)
                cause = " needs ".join([signature.name, *cycle])
                hint = f"If that is meant, write its type: `value {signature}: Whole`."
                self._checker.report.add(
                    mistake("Circular value", signature.span, cause, hint=hint)
                )
            question = self.questions.get(waiting.pop())
            signature.result = question.result if question else types.BROKEN

    def _question(self, written: d.Value | d.Lookup | d.Permission) -> Question:
        signature = self._checker.signatures[written.name.text]
        name, span, parameters = signature.name, signature.span, signature.parameters
        scope = Scope(Effects.PURE, in_script=signature.is_for_examples).with_parameters(parameters)
        arguments = tuple(map(code.parameter, range(len(parameters))))
        result = signature.result
        if isinstance(written, d.Lookup):
            assert result
            table = check_table(written, parameters, result, self._checker.census)
            base = Typed(code.Call(span, "@look_up", (code.Constant(table), *arguments)), result)
        elif isinstance(body := _body_of(written), x.Expression):
            with self._tolerating(span, scope) as unfit:
                base = self._checker.expect(body, result or types.ANYTHING, scope)
            base = Typed(unfit[0], types.BROKEN) if unfit else base
        elif result:
            scope = evolve(scope, result=result)
            self.add(f"{name}/base", entry(written), parameters, body, scope)
            base = Typed(code.Call(span, f"{name}/base", arguments), result)
        else:
            cause = "a value of several lines states its type, as in `value cost(unit): Whole:`"
            raise mistake("A type is missing", span, cause)
        revealed = not isinstance(written, d.Lookup) and written.revealed
        if revealed and not (
            len(parameters) == 1 and types.fits(parameters[0].type, self._checker.kinds.thing)
        ):
            raise mistake("Cannot be revealed", span, "a revealed fact is about exactly one thing")
        result = result or base.type
        return Question(
            name, written.about, span, parameters, result, base.code, signature.stages, revealed
        )

    def add(
        self,
        name: str,
        source: Entry,
        parameters: tuple[Parameter, ...],
        body: Block,
        scope: Scope = _ACTING,
    ) -> str:
        citation = ", ".join(source.about.citations)
        scope = evolve(scope.with_parameters(parameters), citation=citation, home=source.name)
        names = tuple(code.parameter(position).name for position in range(len(parameters)))
        with self._tolerating(source.span, scope) as unfit:
            checked = self._checker.body(body, scope, source.span)
        checked = (code.Evaluate(source.span, unfit[0]),) if unfit else checked
        self.routines[name] = Routine(name, source, names, checked, scope.effects is Effects.ACTING)
        return name

    @contextmanager
    def _tolerating(self, span: Span, scope: Scope) -> Iterator[list[code.Expression]]:
        """A game's example that a mod has made nonsense of is no error: it fails when it runs."""
        unfit: list[code.Expression] = []
        if not (scope.in_script and self._checker.linked.is_built_on(x.Node(span))):
            yield unfit
            return
        with self._checker.report.trial() as trouble:
            yield unfit
        unfit += (code.Call(span, "@unfit", (code.Constant(each),)) for each in trouble)

    def _routine(self, written: d.Routine, signature: Signature) -> None:
        name, parameters = signature.name, signature.parameters
        if written.word == "event":
            effect = self.add(f"{name}/effect", entry(written), parameters, written.body)
            self.occasions[name] = Occasion(
                name, written.about, signature.span, parameters, True, effect
            )
        else:
            scope = SCRIPT if written.word == "script" else _ACTING
            scope = evolve(scope, result=signature.result or types.NO_RESULT)
            self.add(name, entry(written), parameters, written.body, scope)

    def _sequence(self, written: d.Sequence, signature: Signature) -> None:
        names = tuple(f"{signature.name}.{step.name.text}" for step in written.steps)
        for name, step in zip(names, written.steps, strict=True):
            about = evolve(step.about, citations=step.about.citations or written.about.citations)
            source = Entry(name, about, step.name.span)
            effect = self.add(f"{name}/effect", source, signature.parameters, step.body)
            self.occasions[name] = Occasion(
                name, about, step.name.span, signature.parameters, False, effect
            )
        self.occasions[signature.name] = Occasion(
            signature.name, written.about, signature.span, signature.parameters, False, None, names
        )

    def _refuse_circular_values(self) -> None:
        """With no parameters, a value that needs itself can never be worked out."""
        plain = {name: each for name, each in self.questions.items() if not each.parameters}
        needs = {name: code.called_names(each.base) & plain.keys() for name, each in plain.items()}
        for name, question in plain.items():
            if name in reachable(needs[name], needs.__getitem__) - self._circular:
                cause = f"`{name}` is worked out from itself"
                self._checker.report.add(mistake("Circular value", question.span, cause))

    def _refuse_reshaped(self) -> None:
        """The interpreter asks the prelude's questions itself, where no check can follow."""
        for name, original in self._checker.linked.replaced.items():
            new = self._checker.signatures[name]
            if not has_shape_of(new, original, self._checker.kinds):
                other = Label(original.name.span, "it must take and give the same as this")
                self._checker.report.add(
                    mistake("Replace like with like", new.span, "the replacement", other)
                )

    def _presence_tests(self) -> None:
        for kind in self._checker.kinds.by_name.values():
            tests = [
                m.condition for m in self._checker.kinds.members(kind) if isinstance(m, d.InPlay)
            ]
            if tests:
                scope = Scope(Effects.PURE).naming("self", Typed(SELF, kind.type))
                self.presence[kind] = self._test(f"{kind.name}/in play", tests, scope, SELF)

    def _secrecy_tests(self) -> None:
        kinds = self._checker.kinds
        for field, written in kinds.declarations.items():
            if not (isinstance(written, d.Field) and written.secrecy):
                continue
            if not field.changing:
                cause = "only a `var` can be secret; hide a whole thing with `may_see`"
                self._checker.report.add(mistake("Cannot be secret", field.span, cause))
            scope = Scope(Effects.PURE).with_parameters((Parameter("viewer", kinds.player),))
            if field.kind:
                scope = scope.naming("self", Typed(SELF, field.kind.type))
            test = written.secrecy.unless or x.Literal(field.span, False)
            field.secrecy = self._test(f"{field!r}/seen", [test], scope, SELF, code.parameter(0))

    def _test(self, name: str, tests: list[x.Expression], scope: Scope, *given: code.Local) -> str:
        span = tests[0].span
        passed = code.all_of([self._checker.condition(test, scope).code for test in tests])
        parameters = tuple(local.name for local in given)
        source = Entry(name, x.About(), span)
        self.routines[name] = Routine(name, source, parameters, (code.Return(span, passed),), False)
        return name
