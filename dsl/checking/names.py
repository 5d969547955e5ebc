"""Checks the expressions that look something up: names, fields and calls."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from chitlang.dsl import code, types
from chitlang.dsl.checking.census import Census
from chitlang.dsl.checking.constants import MAY_BE_NOTHING, wrong_type
from chitlang.dsl.checking.scope import BROKEN, Effects, Scope, Typed
from chitlang.dsl.checking.signatures import NotYetTypedError, Signature, signatures
from chitlang.dsl.checking.stale_tests import StaleTests
from chitlang.dsl.checking.tables import check_table
from chitlang.dsl.diagnostics import Label, RulesError, mistake
from chitlang.dsl.parsing.syntax_errors import ROLL_THEM
from chitlang.dsl.parsing.typed_numbers import hint_for
from chitlang.dsl.program import Parameter, Site
from chitlang.dsl.source import Span
from chitlang.dsl.syntax import declarations as d
from chitlang.dsl.syntax import expressions as x
from chitlang.dsl.things import Field

Argument = x.Expression | tuple[Typed, Span]
"""An argument as written, or one that is already checked."""


class NameChecker(ABC):
    def __init__(self, census: Census) -> None:
        self.census = census
        self.kinds = census.kinds
        self.linked = census.linked
        self.report = census.linked.report
        self.signatures = signatures(self.kinds)
        self.stale_tests = StaleTests(self.report, self.signatures)

    @abstractmethod
    def expression(self, written: x.Expression, scope: Scope) -> Typed: ...

    def expect(self, written: x.Expression, wanted: types.Type, scope: Scope) -> Typed:
        typed = self.expression(written, scope)
        if types.fits(typed.type, wanted):
            return typed
        self.report.add(wrong_type(written.span, typed.type, wanted))
        return BROKEN

    def refuse_hiding(self, name: x.Name) -> None:
        """A loop over `turn` is meant to change the variable `turn`, and would only hide it."""
        variable, linked = self.linked.terms.get(name.text), self.linked
        # What a later mod declares cannot make a mistake of the game's own names.
        if not isinstance(variable, d.Field | d.OptionalRule) or linked.role_of(name) == "library":
            return
        is_later = linked.module_of(variable).depth < linked.module_of(name).depth
        is_later |= linked.role_of(variable) == "mod" and variable.span.source != name.span.source
        if not is_later:
            cause = "this would hide the game's own, and not change it"
            other = Label(variable.name.span, "the game's own")
            hint = f"Use another name. To set a variable, write `{name.text} = ...`."
            self.report.add(mistake("Named twice", name.span, cause, other, hint=hint))

    def fields_of(self, type_: types.Type) -> dict[str, Field]:
        type_ = types.widest(type_)
        return self.kinds.fields_of(type_) if isinstance(type_, types.ThingType) else {}

    def is_global(self, name: str) -> bool:
        return (
            name in self.census.by_name or name in self.linked.terms or name in self.linked.removed
        )

    def reference(self, name: x.Name, scope: Scope) -> Typed:
        if name.text in scope.names:
            return scope.names[name.text]
        own = scope.names.get("self", BROKEN)
        own_fields = self.fields_of(own.type)
        if field := own_fields.get(name.text):
            return Typed(code.Read(field, own.code), field.type)
        if self.linked.means_the_builtin(name):
            return self.call(name.span, name, (), scope)
        if thing := self.census.by_name.get(name.text):
            return Typed(code.Constant(thing), thing.type)
        if field := self.kinds.variables.get(name.text):
            return Typed(code.Read(field, None), field.type)
        if name.text in self.signatures:
            return self.call(name.span, name, (), scope)
        if name.text == "self":
            cause = "only a rule written inside a kind, trait or thing has a `self`"
            raise mistake("No self here", name.span, cause)
        known = [*scope.names, *own_fields, *self.census.by_name, *self.linked.terms]
        raise self.linked.unknown(name, "hex" if name.text[0] == "@" else "name", known)

    def attribute(self, written: x.Attribute, scope: Scope) -> Typed:
        """A value of one parameter reads like a field: `unit.cf` may be `cf(unit)`."""
        subject, name = self.expression(written.subject, scope), written.name
        if subject.type in (types.BROKEN, types.NEVER):
            return Typed(subject.code, types.BROKEN)
        fields = self.fields_of(types.present(subject.type))
        if field := fields.get(name.text):
            if isinstance(subject.type, types.Maybe):
                cause = f"and nothing has no `{name.text}`"
                raise mistake(
                    "This may be nothing", written.subject.span, cause, hint=MAY_BE_NOTHING
                )
            return Typed(code.Read(field, subject.code), field.type)
        signature = self.signatures.get(name.text)
        owners = [f.kind.name for f in self.kinds.declarations if f.name == name.text and f.kind]
        if signature and len(signature.parameters) == 1 and signature.is_question:
            try:
                return self.call(written.span, name, [(subject, written.subject.span)], scope)
            except RulesError:
                if not owners or isinstance(subject.type, types.Maybe):
                    raise
        derived = [key for key, s in self.signatures.items() if len(s.parameters) == 1]
        cause = f"{types.a(subject.type)} has no `{name.text}`"
        if owners and not self.linked.is_unreadable(name.text):
            hint = (
                f"That is a field of `{owners[0]}`. If this is one, test it with `is {owners[0]}`."
            )
            if written.subject.span.text.endswith(".place") and "space" in self.signatures:
                hint = "A `place` may be off the map. For a unit on the map, write `.space`."
            raise mistake("Unknown field", name.span, cause, hint=hint)
        raise self.linked.unknown(name, "field", [*fields, *derived], cause)

    def call(self, span: Span, name: x.Name, arguments: Sequence[Argument], scope: Scope) -> Typed:
        local = scope.names.get(name.text)
        if local and isinstance(local.type, types.Function):
            parameters = tuple(Parameter(str(each), each) for each in local.type.parameters)
            signature = Signature(name.text, name.span, "value", parameters, local.type.result)
            checked, _ = self.arguments(span, signature, arguments, scope, generic=False)
            return Typed(code.Apply(span, local.code, checked), local.type.result)
        signature = self.signature(name, "value or procedure")
        if signature.result is None:
            raise NotYetTypedError(name.text)
        if signature.is_for_examples and not scope.in_script:
            raise mistake("Only for examples", name.span, "the rules themselves cannot use this")
        match name.text, arguments:
            case "roll", (x.Handful() as dice, x.Expression() as reason) if signature.is_builtin:
                given = map(code.Constant, (Site(span, scope.citation), dice.number, dice.sides))
                thrown = [*given, self.expect(reason, types.TEXT, scope).code]
                return Typed(self.action(span, "@throw", thrown, scope), types.WHOLE)
            case "column_heading", (look_up,) if signature.is_builtin:
                typed = (
                    look_up[0] if isinstance(look_up, tuple) else self.expression(look_up, scope)
                )
                return Typed(self._column_heading(span, typed), signature.result)
        if stray := next((each for each in arguments if isinstance(each, x.Handful)), None):
            cause = "dice are thrown with `roll`"
            raise mistake("Dice out of place", stray.span, cause, hint=ROLL_THEM)
        checked, found = self.arguments(span, signature, arguments, scope)
        result = types.substitute(signature.result, found)
        if signature.is_question or (signature.is_builtin and signature.sort == "script"):
            return Typed(code.Call(span, name.text, checked), result)
        if signature.sort == "script" and scope.effects is Effects.PURE:
            hint = "Name its result first with `let`, or make it a `value` if it changes nothing."
            raise mistake(
                "This cannot happen here", span, "a script may change the game", hint=hint
            )
        if signature.is_builtin:
            checked = (code.Constant(Site(span, scope.citation)), *checked)
        return Typed(self.action(span, name.text, checked, scope), result)

    def _column_heading(self, span: Span, look_up: Typed) -> code.Expression:
        """A mod may put a value in a table's place. That has no headings, and is no mistake."""
        call = look_up.code if isinstance(look_up.code, code.Call) else None
        term = call and self.linked.terms.get(call.name)
        if call and isinstance(term, d.Lookup):
            parameters = self.signatures[call.name].parameters
            table = code.Constant(check_table(term, parameters, look_up.type, self.census))
            return code.Call(span, "column_heading", (table, *call.arguments))
        if not isinstance(term, d.Value) and look_up.type != types.BROKEN:
            hint = "For example: column_heading(losses(die, odds))"
            raise mistake("Not a table", span, "this takes a look-up in a table", hint=hint)
        return code.NOTHING

    def action(
        self, span: Span, name: str, arguments: Sequence[code.Expression], scope: Scope
    ) -> code.Expression:
        """A call that may change the game or pause it."""
        require_acting(span, scope)
        call = code.Call(span, name, tuple(arguments), acts=True)
        return code.Call(span, "@unpaused", (call,), acts=True) if scope.in_script else call

    def signature(self, name: x.Name, what: str) -> Signature:
        if name.text in self.signatures:
            return self.signatures[name.text]
        if self.is_global(name.text):
            raise mistake(f"Not {article(what)}", name.span, "this names a thing or a variable")
        sequence = x.Name(name.span, name.text.partition(".")[0])
        missing = name if sequence.text in self.signatures else sequence
        raise self.linked.unknown(missing, what, self.signatures)

    def arguments(
        self,
        span: Span,
        signature: Signature,
        arguments: Sequence[Argument],
        scope: Scope,
        generic: bool = True,
    ) -> tuple[tuple[code.Expression, ...], dict[types.Variable, types.Type]]:
        refuse_miscount(span, signature, len(arguments))
        wanted = [parameter.type for parameter in signature.parameters]
        found: dict[types.Variable, types.Type] = {}
        checked: dict[int, tuple[Typed, Span]] = {}
        # Functions go last, since the other arguments settle the types of their parameters.
        for index in sorted(range(len(wanted)), key=lambda i: isinstance(arguments[i], x.Function)):
            argument = arguments[index]
            if isinstance(argument, x.Function):
                argument = (
                    self._fitted(argument, wanted[index], found, scope, generic),
                    argument.span,
                )
            elif not isinstance(argument, tuple):
                argument = self.expression(argument, scope), argument.span
            checked[index], scope = argument, scope.after(argument[0])
            types.learn(wanted[index], argument[0].type, found)
        for index, (typed, where) in checked.items():
            needed = types.substitute(wanted[index], found) if generic else wanted[index]
            if not types.fits(typed.type, needed):
                raise wrong_type(where, typed.type, needed)
        return tuple(checked[index][0].code for index in sorted(checked)), found

    def _fitted(
        self,
        written: x.Function,
        wanted: types.Type,
        found: dict[types.Variable, types.Type],
        scope: Scope,
        generic: bool,
    ) -> Typed:
        """What a function gives may widen what it is given, as when one hex leads to others."""
        if not generic:
            return self._function(written, wanted, scope)
        shape = types.substitute(wanted, found)
        typed = self._function(written, shape, scope)
        types.learn(wanted, typed.type, found)
        wider = types.substitute(wanted, found)
        assert isinstance(shape, types.Function) and isinstance(wider, types.Function)
        return (
            typed if wider.parameters == shape.parameters else self._function(written, wider, scope)
        )

    def _function(self, written: x.Function, shape: types.Type, scope: Scope) -> Typed:
        if not isinstance(shape, types.Function) or len(shape.parameters) != len(
            written.parameters
        ):
            raise mistake("Wrong sort of value", written.span, f"{types.a(shape)} is needed here")
        scope, names = scope.pure.after_change(), []
        for name, type_ in zip(written.parameters, shape.parameters, strict=True):
            scope, local = scope.with_local(name, type_)
            names.append(local)
        body = self.expression(written.body, scope)
        function = code.Function(written.span, tuple(names), body.code)
        return Typed(function, types.Function(shape.parameters, body.type))


def article(noun: str) -> str:
    return f"an {noun}" if noun[0] in "aeiou" else f"a {noun}"


def require_acting(span: Span, scope: Scope) -> None:
    if scope.effects is Effects.PURE:
        hint = "Do it on a line of its own in a procedure, an event or a reaction."
        cause = "a value or a condition changes nothing and asks nothing"
        raise mistake("This cannot happen here", span, cause, hint=hint)


def refuse_miscount(span: Span, signature: Signature, count: int) -> None:
    if count != len(signature.parameters):
        title = "Too few values" if count < len(signature.parameters) else "Too many values"
        cause = f"this gives {count}, but `{signature}` takes {len(signature.parameters)}"
        hint = hint_for(span) if count > len(signature.parameters) else ""
        raise mistake(title, span, cause, Label(signature.span, "declared here"), hint=hint)
