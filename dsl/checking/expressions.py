"""Checks expressions: their types, and what each test reveals about the things it tests."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from attrs import evolve

from chitlang.dsl import code, limits, types
from chitlang.dsl.checking.constants import wrong_type
from chitlang.dsl.checking.goals import Goals
from chitlang.dsl.checking.names import NameChecker
from chitlang.dsl.checking.periods import Periods
from chitlang.dsl.checking.scope import BROKEN, Facts, Scope, Typed, local_name
from chitlang.dsl.diagnostics import Label, mistake
from chitlang.dsl.program import Blueprint
from chitlang.dsl.source import Span
from chitlang.dsl.syntax import expressions as x
from chitlang.dsl.things import Thing
from chitlang.dsl.values import type_of

_NUMBER_OPERATORS = {"+": "plus", "-": "minus", "*": "times", "/": "over"}
_LIST_OPERATORS = {"+": "joined", "-": "without"}
_MOST_GENERATORS = 5


class ExpressionChecker(NameChecker):
    @cached_property
    def periods(self) -> Periods:
        return Periods(self)

    @cached_property
    def goals(self) -> Goals:
        return Goals(self)

    def expression(self, written: x.Expression, scope: Scope) -> Typed:
        with self.report.collecting():
            typed = self._dispatch(written, scope)
            if typed.type == types.NO_RESULT:
                raise mistake("This gives no value", written.span, "put it on a line of its own")
            if types.list_depth(typed.type) > limits.LIST_DEPTH:
                cause = f"lists may nest {limits.LIST_DEPTH} deep"
                raise mistake("Nested too deeply", written.span, cause)
            if scope.facts and isinstance(typed.code, code.Local | code.Read | code.Call):
                return evolve(typed, type=scope.facts.get(typed.code, typed.type))
            return typed
        return BROKEN

    def condition(self, written: x.Expression, scope: Scope) -> Typed:
        return self.expect(written, types.YES_NO, scope)

    def _dispatch(self, written: x.Expression, scope: Scope) -> Typed:
        span = written.span
        match written:
            case x.Literal(value=value):
                return Typed(code.Constant(value), type_of(value))
            case x.Text():
                return self._text(written, scope)
            case x.Reference(name=name):
                return self.reference(name, scope)
            case x.Attribute():
                return self.attribute(written, scope)
            case x.Call(name=name, arguments=arguments):
                return self.call(span, name, arguments, scope)
            case x.ListOf():
                return self._list(written, scope)
            case x.AllOf(kind=name):
                return Typed(all_of_kind(span, name.text), types.ListOf(self.kinds.kind(name).type))
            case x.New():
                return self._new(written, scope)
            case x.Minus(operand=operand):
                zero = Typed(code.Constant(0), types.WHOLE)
                return self.arithmetic(zero, span, [("-", operand)], scope)
            case x.Arithmetic(first=first, rest=rest):
                return self.arithmetic(self.expression(first, scope), span, rest, scope)
            case x.Range(low=low, high=high):
                ends = self._in_turn((low, high), types.WHOLE, scope)
                return Typed(code.Call(span, "@range", ends), types.ListOf(types.WHOLE))
            case x.The(operand=operand, kind=kind):
                if kind:
                    is_one, absent = x.Is(span, operand, False, kind), x.Literal(span, None)
                    operand, scope = x.Conditional(span, is_one, operand, absent), scope.pure
                inner = self.expression(operand, scope)
                return Typed(code.Call(span, "@the", (inner.code,)), types.present(inner.type))
            case x.Otherwise(value=value, fallback=fallback):
                usual = self.expression(value, scope)
                spare = self.expression(fallback, scope.after(usual))
                type_ = _common(types.present(usual.type), spare.type, fallback.span)
                return Typed(code.Otherwise(usual.code, spare.code), type_)
            case x.Not(operand=operand):
                return negated(self.condition(operand, scope))
            case x.Compare():
                return self._compare(written, scope)
            case x.Is():
                test = self._is(written, scope)
                return negated(test) if written.negated else test
            case x.Logic():
                return self._logic(written, scope)
            case x.Conditional():
                return self._conditional(written, scope)
            case x.Collect():
                return self._collect(written, scope)
            case x.Quantified():
                return self._quantified(written, scope)
            case x.During(moment=moment):
                return self._during(moment)
            case x.Apart():
                return self._apart(written, scope)
            case x.Happened():
                return self.periods.happened(written, scope)
            case x.Agrees(player=player, secretly=secretly, prompt=prompt):
                asking = self.asking(player, secretly, prompt, scope)
                scope = self.stale_tests.after(scope, *asking)
                appeal = self.goals.appeal("yes", local_name("#yes", span), scope)
                return Typed(self.action(span, "@agree", [*asking, appeal], scope), types.YES_NO)
        raise AssertionError(written)

    def asking(
        self, player: x.Expression, secretly: bool, prompt: x.Text, scope: Scope
    ) -> list[code.Expression]:
        who = self.expect(player, self.kinds.player, scope)
        scope = self.stale_tests.after(scope, who.code)
        return [who.code, code.Constant(secretly), self.expression(prompt, scope).code]

    def _in_turn(
        self, parts: Iterable[x.Expression], wanted: types.Type, scope: Scope
    ) -> tuple[code.Expression, ...]:
        checked = []
        for part in parts:
            checked.append(self.expect(part, wanted, scope).code)
            scope = self.stale_tests.after(scope, checked[-1])
        return tuple(checked)

    def _text(self, written: x.Text, scope: Scope) -> Typed:
        if all(isinstance(part, str) for part in written.parts):
            return Typed(code.Constant("".join(map(str, written.parts))), types.TEXT)
        parts = tuple(
            code.Constant(part)
            if isinstance(part, str)
            else self.expect(part, types.ANYTHING, scope.pure).code
            for part in written.parts
        )
        return Typed(code.Call(written.span, "@text", parts), types.TEXT)

    def _list(self, written: x.ListOf, scope: Scope) -> Typed:
        items = []
        type_: types.Type = types.NEVER
        for each in written.items:
            items.append(item := self.expect(each, types.ANYTHING, scope))
            type_, scope = _common(type_, item.type, each.span), scope.after(item)
        made = code.ListOf(tuple(item.code for item in items))
        return _bounded(made, types.ListOf(type_), written.span)

    def _new(self, written: x.New, scope: Scope) -> Typed:
        type_ = self.kinds.combine(written.kinds, self.kinds.thing)
        if types.fits(type_, self.kinds.player):
            raise mistake("Players are not made", written.span, "the game has one for each seat")
        given: dict[object, code.Expression] = {}
        fields = [self.census.settable(type_, setting.name) for setting in written.settings]
        for field, setting in zip(fields, written.settings, strict=True):
            if field in given:
                raise mistake("Given twice", setting.name.span, "this field is already set")
            value = self.expect(setting.value, field.type, scope)
            given[field], scope = value.code, scope.after(value)
        words = re.sub(r"(?<!^)(?=[A-Z])", " ", written.kinds[-1].text).lower()
        pattern = Thing(words.replace(" ", "_"), words, type_).settle()
        self.census.stamp(pattern, {field: field.default for field in fields}, written.span)
        blueprint = code.Constant(Blueprint(pattern, tuple(fields)))
        return Typed(self.action(written.span, "@new", [blueprint, *given.values()], scope), type_)

    def arithmetic(
        self, first: Typed, span: Span, rest: Sequence[tuple[str, x.Expression]], scope: Scope
    ) -> Typed:
        type_, operations, scope = first.type, [], scope.after(first)
        if type_ == types.BROKEN:
            return BROKEN
        if type_ == types.TEXT and all(sign == "+" for sign, _ in rest):
            more = self._in_turn((written for _, written in rest), types.TEXT, scope)
            return Typed(code.Call(span, "@text", (first.code, *more)), types.TEXT)
        on_lists = isinstance(type_, types.ListOf)
        if not on_lists and not types.fits(type_, types.FRACTION):
            wanted = types.FRACTION if isinstance(type_, types.Maybe) else "a number or a list"
            raise wrong_type(span, type_, wanted)
        for sign, written in rest:
            if on_lists:
                operand = self.expression(written, scope)
                if sign not in _LIST_OPERATORS:
                    raise mistake("Not for lists", span, "lists can only be added and subtracted")
                suits = types.are_akin if sign == "+" else types.can_be_equal
                if not suits(type_, operand.type) or isinstance(operand.type, types.Maybe):
                    raise wrong_type(written.span, operand.type, type_)
                type_ = _common(type_, operand.type, written.span) if sign == "+" else type_
            else:
                operand = self.expect(written, types.FRACTION, scope)
                type_ = types.FRACTION if sign == "/" else _common(type_, operand.type, span)
            operator = (_LIST_OPERATORS if on_lists else _NUMBER_OPERATORS)[sign]
            operations.append(code.Operation(operator, operand.code))
            scope = scope.after(operand)
        return _bounded(code.Arithmetic(span, first.code, tuple(operations)), type_, span)

    def _compare(self, written: x.Compare, scope: Scope) -> Typed:
        if not written.sign.endswith("in"):
            sides = self._in_turn((written.left, written.right), types.FRACTION, scope)
            return Typed(code.Compare(written.sign, *sides), types.YES_NO)
        left = self.expression(written.left, scope)
        right = self.items(written.right, self.stale_tests.after(scope, left.code))
        _refuse_mismatch(written.left.span, left.type, written.right.span, right.type)
        if types.is_loose(left.type) or types.is_loose(right.type):
            among = code.Call(written.span, "@among", (left.code, right.code))
            return Typed(among if written.sign == "in" else code.Not(among), types.YES_NO)
        return Typed(code.Compare(written.sign, left.code, right.code), types.YES_NO)

    def _is(self, written: x.Is, scope: Scope) -> Typed:
        what, where = written.what, written.subject.span
        if isinstance(what, x.Empty):
            items = self.items(written.subject, scope).code
            return Typed(code.Compare("is", items, code.Constant(())), types.YES_NO)
        subject = self.expression(written.subject, scope)
        if isinstance(what, x.Name):
            return self.is_kind(subject, where, self.kinds.kind(what), what.span)
        other = self.expression(what, self.stale_tests.after(scope, subject.code))
        test = self.equals(subject, where, other, what.span)
        sides = (
            self.stale_tests.lasting(each, other.code) for each in (test.if_true, test.if_false)
        )
        return Typed(test.code, test.type, *sides)

    def is_kind(self, subject: Typed, where: Span, kind: types.Kind, kind_span: Span) -> Typed:
        known = types.widest(types.present(subject.type))
        if known == types.ANYTHING:
            test = code.IsKind(code.Call(where, "@if_thing", (subject.code,)), kind.name)
            return Typed(test, types.YES_NO, _fact(subject, kind.type))
        narrowed: types.Type = types.BROKEN
        if known not in (types.BROKEN, types.NEVER):
            if not isinstance(known, types.ThingType):
                raise wrong_type(where, subject.type, "a thing")
            _refuse_mismatch(where, known, kind_span, kind.type)
            narrowed = types.ThingType(known.kinds | kind.type.kinds)
        return Typed(code.IsKind(subject.code, kind.name), types.YES_NO, _fact(subject, narrowed))

    def equals(self, left: Typed, left_span: Span, right: Typed, right_span: Span) -> Typed:
        _refuse_mismatch(left_span, left.type, right_span, right.type)
        # Comparing two lists takes as long as they are, and has to be paid for.
        are_lists = all(types.list_depth(side.type) for side in (left, right))
        other = code.Call(right_span, "@weighed", (right.code,)) if are_lists else right.code
        test: code.Expression = code.Compare("is", left.code, other)
        if right.type == types.NOTHING:
            return Typed(test, types.YES_NO, if_false=_fact(left, types.present(left.type)))
        if types.is_loose(left.type) or types.is_loose(right.type):
            test = code.Call(left_span, "@same", (left.code, right.code))
        facts = _fact(left, right.type) if types.fits(right.type, left.type) else {}
        return Typed(test, types.YES_NO, facts)

    def _logic(self, written: x.Logic, scope: Scope) -> Typed:
        operands, facts = [], dict[code.Expression, types.Type]()
        for each in written.operands:
            operand = self.condition(each, scope.knowing(facts))
            operands.append(operand.code)
            facts |= operand.if_true if written.word == "and" else operand.if_false
            if code.acts(operand.code):
                scope = scope.knowing(facts).after_change()
                facts = dict(scope.facts)
        test = Typed(code.Logic(written.word, tuple(operands)), types.YES_NO)
        return (
            evolve(test, if_true=facts) if written.word == "and" else evolve(test, if_false=facts)
        )

    def _conditional(self, written: x.Conditional, scope: Scope) -> Typed:
        test = self.condition(written.condition, scope)
        scope = scope.after(test)
        then = self.expression(written.then, scope.knowing(test.if_true))
        otherwise = self.expression(written.otherwise, scope.knowing(test.if_false))
        type_ = _common(then.type, otherwise.type, written.otherwise.span)
        return Typed(code.Conditional(test.code, then.code, otherwise.code), type_)

    def items(self, written: x.Expression, scope: Scope) -> Typed:
        """A list's code, with the type of one item."""
        typed = self.expression(written, scope)
        if isinstance(typed.type, types.ListOf):
            return Typed(typed.code, typed.type.item)
        if typed.type not in (types.BROKEN, types.NEVER):
            inner = types.present(typed.type)
            wanted = inner if isinstance(inner, types.ListOf) else "a list"
            self.report.add(wrong_type(written.span, typed.type, wanted))
        return Typed(typed.code, types.BROKEN)

    def generator(self, written: x.Generator, scope: Scope) -> tuple[code.Generator, Scope]:
        source = self.items(written.source, scope.pure)
        scope, local = scope.with_local(written.name, source.type)
        if not written.where:
            return code.Generator(local, source.code, None), scope
        where = self.condition(written.where, scope.pure)
        return code.Generator(local, source.code, where.code), scope.knowing(where.if_true)

    def _collect(self, written: x.Collect, scope: Scope) -> Typed:
        if len(written.generators) > _MOST_GENERATORS:
            cause = f"a list takes at most {_MOST_GENERATORS} of `for each`"
            raise mistake("Nested too deeply", written.span, cause)
        generators = []
        for each in written.generators:
            generator, scope = self.generator(each, scope)
            generators.append(generator)
        item = self.expect(written.item, types.ANYTHING, scope.pure)
        loop = code.Loop(written.span, "collect", tuple(generators), item.code)
        return _bounded(loop, types.ListOf(item.type), written.span)

    def _quantified(self, written: x.Quantified, scope: Scope) -> Typed:
        generator, scope = self.generator(written.generator, scope)
        test = self.condition(written.test, scope.pure)
        purpose = "every" if written.quantifier == "every" else "some"
        loop = Typed(code.Loop(written.span, purpose, (generator,), test.code), types.YES_NO)
        return negated(loop) if written.quantifier == "no" else loop

    @cached_property
    def asked_apart(self) -> dict[str, tuple[str, str]]:
        """Each question that is asked apart from a rule or a tag, by a name of its own."""
        return {}

    def _apart(self, written: x.Apart, scope: Scope) -> Typed:
        asked, rule = self.expression(written.question, scope), written.rule
        signature = self.signatures.get(getattr(asked.code, "name", ""))
        if not (signature and signature.is_question) or signature.is_builtin:
            cause = "only a `value` or a `permission` has rules to leave out"
            raise mistake("Nothing to leave out", written.question.span, cause)
        if rule.text not in self.linked.repealed:
            self.linked.find(self.linked.rules, rule, "rule")
        name = f"{signature.name} apart from {rule.text}"
        self.asked_apart[name] = signature.name, rule.text
        assert isinstance(asked.code, code.Call)
        return Typed(evolve(asked.code, name=name), asked.type)

    def _during(self, moment: x.Name) -> Typed:
        sorts = ("event", "sequence", "step")
        known = [name for name, each in self.signatures.items() if each.sort in sorts]
        known += [*self.linked.rules, *self.linked.repealed]
        if moment.text not in known:
            raise self.linked.unknown(moment, "event, step or rule", known)
        return Typed(code.Call(moment.span, "@during", (code.Constant(moment.text),)), types.YES_NO)


def all_of_kind(span: Span, kind: str) -> code.Expression:
    return code.Call(span, "@all", (code.Constant(kind),))


def negated(test: Typed) -> Typed:
    return Typed(code.Not(test.code), types.YES_NO, test.if_false, test.if_true)


def _fact(subject: Typed, type_: types.Type) -> Facts:
    is_repeatable = isinstance(subject.code, code.Local | code.Read | code.Call)
    return {subject.code: type_} if is_repeatable and not code.acts(subject.code) else {}


def _common(first: types.Type, second: types.Type, span: Span) -> types.Type:
    if joined := types.join(first, second):
        return joined
    raise wrong_type(span, second, first)


def _bounded(made: code.Expression, type_: types.Type, span: Span) -> Typed:
    """A list of lists can be vast without being long, so its whole size is checked."""
    if isinstance(type_, types.ListOf):
        item = types.present(type_.item)
        if isinstance(item, types.ListOf | types.Variable) or item == types.ANYTHING:
            made = code.Call(span, "@nested", (made,))
    return Typed(made, type_)


def _refuse_mismatch(span: Span, type_: types.Type, other_span: Span, other: types.Type) -> None:
    if not types.can_be_equal(type_, other):
        label = Label(other_span, f"which is never {types.a(other)}")
        raise mistake("These can never match", span, f"this is {types.a(type_)}", label)
