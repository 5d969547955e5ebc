"""Turns lark's tree into syntax nodes: statements."""

from typing import Any

from chitlang.dsl.parsing.build_expressions import ExpressionBuilder, unquote
from chitlang.dsl.source import Span
from chitlang.dsl.syntax import expressions as x
from chitlang.dsl.syntax import statements as s


class StatementBuilder(ExpressionBuilder):
    _let = s.Let
    _assign = s.Assign
    _do = s.Do
    _return_statement = s.Return
    _stop = s.Stop
    _proceed = s.Proceed
    _log = s.Log
    _while_loop = s.While
    _start_play = s.Play
    _expect = s.Expect
    _keep_fixed = s.KeepFixed

    def _expect_fault(self, span: Span, words: Any) -> s.ExpectFault:
        return s.ExpectFault(span, unquote(words))

    def _end(self, span: Span, winners: x.Expression | None = None) -> s.End:
        return s.End(span, winners)

    def _if_statement(self, span: Span, test: x.Expression, then: s.Block, otherwise: Any) -> s.If:
        return s.If(span, test, then, otherwise or ())

    def _for_each(self, span: Span, name: x.Name, *rest: Any) -> s.ForEach:
        source, where, at_once, body = rest
        return s.ForEach(span, x.Generator(span, name, source, where), body, bool(at_once))

    def _pick(self, span: Span, player: x.Expression, secretly: Any, *rest: Any) -> s.Pick:
        return s.Pick(span, player, bool(secretly), *rest)

    def _menu(self, span: Span, player: Any, secretly: Any, prompt: Any, *options: Any) -> s.Menu:
        return s.Menu(span, player, bool(secretly), prompt, options)

    def _menu_option(self, span: Span, default: Any, *rest: Any) -> s.MenuOption:
        return s.MenuOption(span, bool(default), *rest)

    def _condition(self, span: Span, test: x.Expression) -> x.Expression:
        return test

    _unless = x.Not

    def _for_any(self, span: Span, name: x.Name, source: Any, where: Any) -> s.ForAny:
        return s.ForAny(span, x.Generator(span, name, source, where))

    def _choose(self, span: Span, *answers: x.Expression | x.Name) -> s.Choose:
        return s.Choose(span, answers)

    def _dice(self, span: Span, *results: x.Expression) -> s.Dice:
        return s.Dice(span, results)
