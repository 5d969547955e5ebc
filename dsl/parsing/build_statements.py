"""Turns lark's tree into syntax nodes: statements."""

from collections.abc import Sequence
from itertools import product
from typing import Any

from chitlang.dsl.diagnostics import mistake
from chitlang.dsl.parsing.build_expressions import ExpressionBuilder, unquote
from chitlang.dsl.source import Span
from chitlang.dsl.syntax import declarations as d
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

    def _pay_off(self, span: Span, payoffs: x.Expression) -> s.End:
        return s.End(span, None, payoffs)

    def _set_up(self, span: Span, rows: Sequence[d.Row]) -> s.SetUp:
        header, *others = rows
        fields = [d.heading_of(cell) for cell in header.cells[1:]]
        assignments = []
        for row in others:
            d.refuse_ragged(row, len(header.cells))
            things, *cells = (_expressions(cell) for cell in row.cells)
            if not things:
                raise mistake("Nothing to set up", row.span, "the first column names the pieces")
            for thing, (field, items) in product(things, zip(fields, cells, strict=True)):
                if items:
                    value = x.ListOf(items[0].span, items) if items[1:] else items[0]
                    target = x.Attribute(thing.span, thing, field)
                    assignments.append(s.Assign(row.span, target, "=", value))
        return s.SetUp(span, tuple(assignments))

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

    def _nothing_to_do(self, span: Span) -> s.Block:
        return ()

    def _condition(self, span: Span, test: x.Expression) -> x.Expression:
        return test

    _unless = x.Not

    def _for_any(self, span: Span, name: x.Name, source: Any, where: Any) -> s.ForAny:
        return s.ForAny(span, x.Generator(span, name, source, where))

    def _choose(self, span: Span, *answers: x.Expression | x.Name) -> s.Choose:
        return s.Choose(span, answers)

    def _dice(self, span: Span, *results: x.Expression) -> s.Dice:
        return s.Dice(span, results)


def _expressions(cell: d.Cell) -> tuple[x.Expression, ...]:
    found = tuple(entry for entry in cell.entries if isinstance(entry, x.Expression))
    if len(found) < len(cell.entries):
        raise mistake("Wrong sort of cell", cell.span, "a piece, a place or a figure goes here")
    return found
