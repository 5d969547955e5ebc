"""Checks statements, following what is known from one line to the next."""

from collections.abc import Iterator
from typing import NamedTuple

from attrs import evolve

from chitlang.dsl import code, types
from chitlang.dsl.checking.constants import wrong_type
from chitlang.dsl.checking.expressions import ExpressionChecker
from chitlang.dsl.checking.names import require_acting
from chitlang.dsl.checking.scope import Effects, Scope, Typed, local_name
from chitlang.dsl.checking.scripts import script_statement
from chitlang.dsl.diagnostics import mistake
from chitlang.dsl.program import PICKER, PROCEED, Site
from chitlang.dsl.source import Span
from chitlang.dsl.syntax import expressions as x
from chitlang.dsl.syntax import statements as s


class Flow(NamedTuple):
    """Checked statements, and what is known after them: no scope, if play never gets there."""

    statements: list[code.Statement]
    scope: Scope | None


class StatementChecker(ExpressionChecker):
    def body(self, written: s.Block, scope: Scope, span: Span) -> code.Block:
        statements, after = self.stale_tests.seeking(lambda: self._block(written, scope))
        if after and scope.result not in (types.NO_RESULT, types.BROKEN):
            cause = f"this can finish without returning {types.a(scope.result)}"
            self.report.add(mistake("A result is missing", span, cause))
        return statements

    def _block(self, written: s.Block, outer: Scope) -> tuple[code.Block, Scope | None]:
        checked: list[code.Statement] = []
        scope: Scope | None = outer
        for statement in written:
            if scope is None:
                self.report.add(mistake("Never reached", statement.span, "play cannot get here"))
                break
            with self.report.collecting():
                statements, scope = self._statement(statement, scope)
                checked += statements
        return tuple(checked), scope and evolve(outer, facts=scope.facts)

    def _statement(self, written: s.Statement, scope: Scope) -> Flow:
        span = written.span
        match written:
            case s.Let():
                return self._let(written, scope)
            case s.Assign():
                return self._assign(written, scope)
            case s.Do(action=action):
                return _then(code.Evaluate(span, self._deed(action, scope)), scope)
            case s.Return():
                return Flow([code.Return(span, self._result(written, scope))], None)
            case s.Stop():
                if not scope.in_loop:
                    raise mistake("Nothing to stop", span, "`stop` leaves a loop; try `return`")
                return Flow([code.Stop(span)], None)
            case s.Proceed():
                if not scope.may_proceed:
                    raise mistake("Nothing to proceed to", span, "only `instead of` can do this")
                onward = self.action(span, "@proceed", [PROCEED], scope)
                return Flow([code.Evaluate(span, onward), code.Return(span, code.NOTHING)], None)
            case s.Log(word=word, text=text, reader=reader):
                who = self._players(reader, scope) if reader else code.NOTHING
                site = Site(span, scope.citation, reveals=word == "reveal")
                line = [code.Constant(site), self.expression(text, scope).code, who]
                logging = code.Evaluate(span, self.action(span, "@log", line, scope))
                return Flow([logging], self.stale_tests.after(scope, who))
            case s.End():
                with self.report.collecting():
                    return Flow([code.Evaluate(span, self._ending(written, scope))], None)
                return Flow([], None)
            case s.SetUp(assignments=assignments):
                statements, after = self._block(assignments, scope)
                return Flow([*statements], after)
            case s.KeepFixed():
                return Flow([self.periods.keep_fixed(written, scope)], scope.after_change())
            case s.If():
                return self._if(written, scope)
            case s.ForEach(at_once=True):
                return self._at_once(written, scope)
            case s.ForEach():
                return self._for_each(written, scope)
            case s.While():
                return self._while(written, scope)
            case s.Pick():
                return self._pick(written, scope)
            case s.Menu():
                return self._menu(written, scope)
        if scope.effects is not Effects.SCRIPT:
            raise mistake("Only for examples", span, "this belongs in an `example` or a `script`")
        if isinstance(written, s.ForAny):
            return self._for_any(written, scope)
        calls, after = script_statement(written, scope, self)
        return Flow([code.Evaluate(call.span, call) for call in calls], after)

    def _ending(self, written: s.End, scope: Scope) -> code.Expression:
        if not written.payoffs:
            return self.action(written.span, "@end", [self._players(written.winners, scope)], scope)
        payoffs = self.expect(written.payoffs, types.ListOf(types.FRACTION), scope)
        return self.action(written.span, "@pay_off", [payoffs.code], scope)

    def _for_any(self, written: s.ForAny, scope: Scope) -> Flow:
        span, name = written.span, written.generator.name
        if span not in scope.picks:
            cause = "`for any` goes straight inside a `property` or a `position`"
            self.report.add(mistake("Out of place", span, cause))
        generator, scope = self.generator(written.generator, scope)
        items = code.Loop(span, "collect", (generator,), code.Local(generator.name))
        picked = code.Apply(span, PICKER, (code.Constant(name.text), items))
        return Flow([code.SetLocal(span, generator.name, picked)], scope)

    def _let(self, written: s.Let, scope: Scope) -> Flow:
        name = written.name
        if written.type:
            type_ = self.kinds.type(written.type)
            value = self.expect(written.value, type_, scope)
        else:
            value = self.expression(written.value, scope)
            type_ = value.type
        if name.text in scope.variables:
            cause = f"`{name.text}` already has a value: drop `let` to change it"
            self.report.add(mistake("Named twice", name.span, cause))
        self.refuse_hiding(name)
        scope, local = scope.with_local(name, type_)
        scope = evolve(scope, variables=scope.variables | {name.text})
        return _then(code.SetLocal(written.span, local, value.code), scope)

    def _assign(self, written: s.Assign, scope: Scope) -> Flow:
        span, where = written.span, written.target.span
        target = self._unnarrowed(written.target, scope)
        if target.type == types.BROKEN:
            return Flow([], scope)
        if written.sign == "=":
            later = self.stale_tests.after(scope, target.code)
            value = self.expect(written.value, target.type, later)
        else:
            now = self.expression(written.target, scope)
            if code.acts(now.code):
                raise mistake("This would happen twice", where, "give it a name first with `let`")
            value = self.arithmetic(now, where, [(written.sign[0], written.value)], scope)
            if not types.fits(value.type, target.type):
                raise wrong_type(span, value.type, target.type)
        match written.target, target.code:
            case x.Reference(name=name), code.Local(local) if name.text in scope.variables:
                scope = scope.after_assigning(name.text)
                if isinstance(target.type, types.Maybe) and not isinstance(value.type, types.Maybe):
                    scope = scope.knowing({target.code: target.type.inner})
                return _then(code.SetLocal(span, local, value.code), scope)
            case _, code.Read(field, subject):
                require_acting(span, scope)
                if field.listed and not field.stacked:
                    cause = f"this list follows `{field.listed!r}`: change that instead"
                elif field.is_option and not scope.in_script:
                    cause = "an option is settled before play"
                elif not field.changing:
                    cause = "this figure is printed: declare it with `var` if it changes in play"
                else:
                    change = code.SetField(span, field, subject, value.code)
                    return Flow([change], scope.after_change())
            case _, code.Call():
                cause = "this is worked out, not stored: write a `rule` to modify it"
            case _:
                cause = "only a `var`, or a name made by `let`, can be changed"
        raise mistake("Cannot be changed", where, cause)

    def _unnarrowed(self, target: x.Expression, scope: Scope) -> Typed:
        if isinstance(target, x.Reference):
            return self.reference(target.name, scope)
        if isinstance(target, x.Attribute):
            return self.attribute(target, scope)
        return self.expression(target, scope)

    def _deed(self, written: x.Expression, scope: Scope) -> code.Expression:
        if isinstance(written, x.Call):
            deed = self.call(written.span, written.name, written.arguments, scope)
        else:
            deed = self._unnarrowed(written, scope)
        if deed.type != types.BROKEN and not code.acts(deed.code):
            raise mistake("This does nothing", written.span, "its value is never used")
        return deed.code

    def _result(self, written: s.Return, scope: Scope) -> code.Expression:
        if written.value and scope.result != types.NO_RESULT:
            return self.expect(written.value, scope.result, scope).code
        if written.value:
            cause = "only a value, or a procedure declared with a type, returns something"
            self.report.add(mistake("No result is wanted", written.value.span, cause))
        elif scope.result != types.NO_RESULT:
            self.report.add(wrong_type(written.span, types.NO_RESULT, scope.result))
        return code.NOTHING

    def _players(self, written: x.Expression | None, scope: Scope) -> code.Expression:
        """One player or several, as a list."""
        if not written:
            return code.Constant(())
        who = self.expression(written, scope)
        if types.fits(who.type, types.ListOf(self.kinds.player)):
            return who.code
        if not types.fits(who.type, self.kinds.player):
            self.report.add(wrong_type(written.span, who.type, self.kinds.player))
        return code.ListOf((who.code,))

    def _if(self, written: s.If, scope: Scope) -> Flow:
        test = self.condition(written.condition, scope)
        scope = scope.after_change() if code.acts(test.code) else scope
        then, after_then = self._block(written.then, scope.knowing(test.if_true))
        otherwise, after_else = self._block(written.otherwise, scope.knowing(test.if_false))
        after = _merge([after_then, after_else])
        return Flow([code.If(written.span, test.code, then, otherwise)], after)

    def _looping(self, body: s.Block, scope: Scope) -> Scope:
        """What still holds however many times the body has run."""
        for statement in _statements_within(body):
            match statement:
                case s.Assign(target=x.Reference(name=name)) if name.text in scope.variables:
                    scope = scope.after_assigning(name.text)
        return scope if scope.effects is Effects.PURE else scope.after_change()

    def _for_each(self, written: s.ForEach, scope: Scope) -> Flow:
        source = self.items(written.generator.source, scope)
        scope = self._looping(written.body, scope)
        self.refuse_hiding(written.generator.name)
        inner, local = evolve(scope, in_loop=True).with_local(written.generator.name, source.type)
        if where := written.generator.where:
            test = self.condition(where, inner.pure)
            body, _ = self._block(written.body, inner.knowing(test.if_true))
            body = (code.If(where.span, test.code, body),)
        else:
            body, _ = self._block(written.body, inner)
        return Flow([code.ForEach(written.span, local, source.code, body)], scope)

    def _at_once(self, written: s.ForEach, scope: Scope) -> Flow:
        """Play gathers before each player's part, and after the last: see `play/rounds.py`."""
        span, source = written.span, written.generator.source.span
        require_acting(span, scope)
        if scope.in_script:
            raise mistake("Out of place", span, "an example answers decisions, and asks none")
        generator, inner = self.generator(written.generator, scope.pure)
        player = inner.names[written.generator.name.text]
        if not types.fits(player.type, self.kinds.player):
            raise wrong_type(source, types.ListOf(player.type), types.ListOf(self.kinds.player))
        for way_out in _ways_out(written.body):
            cause = "every player has their part: put it in a procedure, and `return` from that"
            self.report.add(mistake("Cannot leave `at once`", way_out.span, cause))
        scope = self._looping(written.body, scope)
        inner = evolve(scope, in_loop=True).naming(written.generator.name.text, player)
        left = code.Local(local_name("#left", span))
        rest = code.Call(span, "drop", (left, code.Constant(1)))
        turn = (
            code.SetLocal(span, left.name, self.action(span, "@gather", [left], scope)),
            code.If(span, code.Not(left), (code.Stop(span),)),
            code.SetLocal(span, generator.name, self.action(span, "@take_part", [left], scope)),
            code.SetLocal(span, left.name, rest),
            *self._block(written.body, inner)[0],
            code.Evaluate(span, self.action(span, "@end_part", [], scope)),
        )
        everyone = code.SetLocal(
            span, left.name, code.Loop(span, "collect", (generator,), player.code)
        )
        return Flow([everyone, code.While(span, code.YES, turn)], scope)

    def _while(self, written: s.While, scope: Scope) -> Flow:
        scope = self._looping(written.body, scope)
        test = self.condition(written.condition, scope)
        body, _ = self._block(written.body, evolve(scope, in_loop=True).knowing(test.if_true))
        loop = code.While(written.span, test.code, body)
        if any(isinstance(statement, s.Stop) for statement in _statements_within(written.body)):
            return Flow([loop], scope)
        return Flow([loop], None if test.code == code.YES else scope.knowing(test.if_false))

    def _pick(self, written: s.Pick, scope: Scope) -> Flow:
        asking = self.asking(written.player, written.secretly, written.prompt, scope)
        scope = self.stale_tests.after(scope, *asking)
        source = self.items(written.source, scope)
        scope = self.stale_tests.after(scope, source.code)
        wanted = types.maybe(source.type)
        defaults = (self.expect(written.default, wanted, scope).code,) if written.default else ()
        scope = self.stale_tests.after(scope, *defaults)
        label: code.Expression = code.NOTHING
        self.refuse_hiding(written.name)
        inner, item = scope.pure.with_local(written.name, source.type)
        if written.label:
            text = self.expect(written.label, types.TEXT, inner)
            label = code.Function(written.label.span, (item,), text.code)
        appeal = self.goals.appeal(written.name.text, item, inner)
        arguments = [*asking, source.code, label, code.ListOf(defaults), appeal]
        if written.pass_label:
            arguments.append(self.expression(written.pass_label, scope).code)
            arguments.append(self.goals.appeal("pass", local_name("#pass", written.span), scope))
        with self.report.collecting():
            require_acting(written.span, scope)
        scope, local = scope.with_local(written.name, wanted if written.pass_label else source.type)
        call = self.action(written.span, "@pick", arguments, evolve(scope, effects=Effects.ACTING))
        return _then(code.SetLocal(written.span, local, call), scope)

    def _menu(self, written: s.Menu, scope: Scope) -> Flow:
        span = written.span
        asking = self.asking(written.player, written.secretly, written.prompt, scope)
        scope = self.stale_tests.after(scope, *asking)
        answer = code.Local(local_name("#answer", span))
        groups, branches, afters = [], [], []
        firsts: dict[str, s.MenuOption] = {}
        for option in written.options:
            if firsts.setdefault(option.name.text, option) is not option:
                raise mistake("Named twice", option.name.span, "each option needs its own name")
            group, names, inner = self._menu_group(option, scope)
            groups.append(group)
            body, after = self._block(option.body, inner.after_change())
            afters.append(after and evolve(scope, facts=after.facts))
            taken = code.Compare("is", _part(span, answer, 0), code.Constant(option.name.text))
            parts = _parts(span, names, _part(span, answer, 1))
            bind = (code.SetLocal(span, name, part) for name, part in parts.items())
            branches.append(code.If(option.span, taken, (*bind, *body)))
        call = self.action(span, "@menu", [*asking, *groups], scope)
        return Flow([code.SetLocal(span, answer.name, call), *branches], _merge(afters))

    def _menu_group(
        self, option: s.MenuOption, scope: Scope
    ) -> tuple[code.Expression, list[str], Scope]:
        """With no `for each`, the subject is nothing. With several, it is a list of one of each."""
        span, generators = option.span, []
        for written in option.generators:
            generator, scope = self.generator(written, scope)
            generators.append(generator)
        if not generators:
            generators = [code.Generator(local_name("#only", span), code.Constant((None,)), None)]
        if option.condition:
            test = self.condition(option.condition, scope.pure)
            where = code.all_of([generators[-1].where or code.YES, test.code])
            generators[-1] = evolve(generators[-1], where=where)
            scope = scope.knowing(test.if_true)
        names = [generator.name for generator in generators]
        subject = code.ListOf(tuple(map(code.Local, names))) if names[1:] else code.Local(names[0])
        label = code.Function(span, (names[0],), self.expression(option.label, scope).code)
        group = (
            code.Constant(option.name.text),
            code.Constant(option.is_default),
            code.Loop(span, "collect", tuple(generators), subject),
            _of_all(names, label),
            _of_all(names, self.goals.appeal(option.name.text, names[0], scope)),
        )
        return code.ListOf(group), names, scope


def _parts(span: Span, names: list[str], subject: code.Expression) -> dict[str, code.Expression]:
    if len(names) == 1:
        return {names[0]: subject}
    return {name: _part(span, subject, index) for index, name in enumerate(names)}


def _of_all(names: list[str], function: code.Expression) -> code.Expression:
    """The same function of an option's subject, with a name for each of its parts."""
    if len(names) == 1 or not isinstance(function, code.Function):
        return function
    span, subject = function.span, code.Local(local_name("#subject", function.span))
    parts = _parts(span, names, subject).items()
    naming = tuple(code.Generator(name, code.ListOf((part,)), None) for name, part in parts)
    body = _part(span, code.Loop(span, "collect", naming, function.body), 0)
    return code.Function(span, (subject.name,), body)


def _then(statement: code.Statement, scope: Scope) -> Flow:
    return Flow([statement], scope.after_change() if code.acts(statement) else scope)


def _merge(branches: list[Scope | None]) -> Scope | None:
    going_on = [scope for scope in branches if scope]
    if not going_on:
        return None
    first, *others = going_on
    shared = {k: t for k, t in first.facts.items() if all(o.facts.get(k) == t for o in others)}
    return evolve(first, facts=shared)


def _part(span: Span, pair: code.Expression, index: int) -> code.Expression:
    return code.Call(span, "@part", (pair, code.Constant(index)))


def _ways_out(body: s.Block) -> list[s.Statement]:
    within = list(_statements_within(body))
    loops = [each for each in within if isinstance(each, s.ForEach | s.While)]
    inner = {id(each) for loop in loops for each in _statements_within(loop.body)}
    return [
        each
        for each in within
        if isinstance(each, s.Return | s.Proceed)
        or (isinstance(each, s.Stop) and id(each) not in inner)
    ]


def _statements_within(block: s.Block) -> Iterator[s.Statement]:
    for statement in block:
        yield statement
        match statement:
            case s.If(then=then, otherwise=otherwise):
                yield from _statements_within(then + otherwise)
            case s.ForEach(body=body) | s.While(body=body) | s.SetUp(assignments=body):
                yield from _statements_within(body)
            case s.Menu(options=options):
                for option in options:
                    yield from _statements_within(option.body)
