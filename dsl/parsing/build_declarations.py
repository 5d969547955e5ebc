"""Turns lark's tree into syntax nodes: declarations and clauses."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, TypeVar

from lark import Token

from chitlang.dsl.diagnostics import mistake
from chitlang.dsl.parsing.build_expressions import unquote
from chitlang.dsl.parsing.build_statements import StatementBuilder
from chitlang.dsl.source import Span
from chitlang.dsl.syntax import declarations as d
from chitlang.dsl.syntax import expressions as x

Wanted = TypeVar("Wanted")


def _only(wanted: type[Wanted], parts: Iterable[object]) -> tuple[Wanted, ...]:
    return tuple(part for part in parts if isinstance(part, wanted))


class DeclarationBuilder(StatementBuilder):
    def _token_name(self, token: Token) -> x.Name:
        return x.Name(self._span(token.start_pos or 0, token.end_pos or 0), str(token))

    def _game(self, span: Span, word: str, title: Token, base: d.Base | None) -> d.GameTitle:
        return d.GameTitle(span, unquote(title), word == "system", base)

    def _base(self, span: Span, word: str, name: Token) -> d.Base:
        return d.Base(self._token_name(name), word == "uses")

    def _need(self, span: Span, word: x.Name, *rest: Any) -> d.NeededDefinition:
        if word.text not in ("value", "table", "permission", "procedure"):
            cause = "a system needs a value, a table, a permission, a procedure or a thing"
            raise mistake("Cannot be needed", word.span, cause)
        return d.NeededDefinition(span, self._builtin(span, word, *rest))

    _needed_thing = d.NeededThing

    def _mod(self, span: Span, title: Token, game: Token) -> d.ModTitle:
        return d.ModTitle(span, unquote(title), self._token_name(game))

    def _use(self, span: Span, target: Token) -> d.Use:
        is_path = target.type == "STRING"
        return d.Use(span, unquote(target) if is_path else str(target), is_path)

    _tag = d.Tag
    _replace = d.Replace
    _repeal = d.Repeal

    _remove = d.Remove
    _citation_order = d.CitationOrder
    _repeal_changed = d.RepealChanged

    def _repeal_example(self, span: Span, word: str, title: Token) -> d.Repeal:
        return d.Repeal(span, (self._token_name(title),))

    def _precedence(self, span: Span, rule: x.Name, relation: str, rules: Any) -> d.Precedence:
        return d.Precedence(span, rule, d.Ordering(span, relation, rules))

    # Things

    def _kind(self, span: Span, name: x.Name, parents: Any, about: Any, members: Any) -> d.Kind:
        return d.Kind(span, name, about, parents or (), members, is_trait=False)

    def _trait(self, span: Span, name: x.Name, bearer: x.Name | None, *rest: Any) -> d.Kind:
        traits, about, members = rest
        parents = _only(x.Name, [bearer, *(traits or ())])
        return d.Kind(span, name, about, parents, members, is_trait=True)

    def _extend(self, span: Span, name: x.Name, kinds: Any, about: Any, members: Any) -> d.Extend:
        return d.Extend(span, name, about, kinds or (), members)

    def _change(self, span: Span, name: x.Name, kinds: Any, about: Any, members: Any) -> d.Change:
        return d.Change(span, name, about, kinds or (), members)

    def _things(self, span: Span, kinds: Any, names: Any, about: Any, members: Any) -> d.Things:
        return d.Things(span, tuple(d.Thing(span, name, about, kinds, members) for name in names))

    def _members(self, span: Span, *members: Any) -> tuple[x.Node, ...]:
        return tuple(one for m in members for one in (m if isinstance(m, tuple) else (m,)))

    def _field(self, span: Span, var: Any, name: x.Name, type_: Any, *rest: Any) -> d.Field:
        about, *more = rest
        return d.Field(span, name, about, bool(var), type_, *more)

    def _variable(self, span: Span, *parts: Any) -> d.Field:
        var, name, type_, about, default, until, secrecy = parts
        return self._field(span, var, name, type_, about, default, None, until, secrecy)

    def _untyped_field(self, span: Span, var: Token, name: x.Name, *rest: Any) -> d.Field:
        return self._variable(span, var, name, None, *rest)

    def _link(self, span: Span, word: str, name: x.Name) -> d.Link:
        return d.Link(word == "stacked in", name)

    def _secrecy(self, span: Span, unless: x.Expression | None) -> d.Secrecy:
        return d.Secrecy(unless)

    _in_play = d.InPlay

    def _option(
        self, span: Span, name: x.Name, type_: Any, about: Any, default: Any
    ) -> d.OptionalRule:
        return d.OptionalRule(span, name, about, type_, default)

    _thing_table = d.ThingTable
    _without = d.Without

    def _row(self, span: Span, *cells: d.Cell) -> d.Row:
        # An empty cell has no text of its own to point at.
        return d.Row(span, tuple(cell if cell.entries else d.Cell(span, ()) for cell in cells))

    def _cell(self, span: Span, *entries: Any) -> d.Cell:
        return d.Cell(span, entries)

    def _odds(self, span: Span, *sides: Token) -> x.Literal:
        ours, theirs = (Fraction(self._number(span, side).value or 0) for side in sides)
        if not theirs:
            raise mistake("Impossible odds", span, "the second number cannot be 0")
        return x.Literal(span, ours / theirs)

    def _open_range(self, span: Span, bound: x.Expression, end: str) -> d.OpenRange:
        return d.OpenRange(span, bound, upward=end == "or more")

    def _board(self, span: Span, name: x.Name, kind: x.Name, about: Any, *parts: Any) -> d.Board:
        return d.Board(span, name, about, kind, parts)

    def _grid(self, span: Span, columns: Token, rows: Token, *rest: Any) -> d.Grid:
        return d.Grid(span, self._whole(columns), self._whole(rows), *rest)

    def _numbering(self, span: Span, order: str, first: x.Name, last: x.Name) -> d.Numbering:
        return d.Numbering(span, order.endswith("row"), first, last)

    def _outline(self, span: Span, about: x.About, *rows: d.PictureRow) -> d.Outline:
        return d.Outline(span, about, rows)

    def _layer(self, span: Span, about: x.About, *lines: x.Node) -> d.Layer:
        return d.Layer(span, about, _only(d.Key, lines), _only(d.PictureRow, lines))

    def _key(self, span: Span, symbol: Token, *parts: x.Node) -> d.Key:
        return d.Key(span, unquote(symbol), _only(x.Setting, parts), _only(x.Name, parts))

    def _hole(self, span: Span, symbol: Token) -> d.Key:
        return d.Key(span, unquote(symbol), (), (), is_hole=True)

    def _hexsides(self, span: Span, sort: x.Name, about: x.About, *sides: Any) -> d.Hexsides:
        return d.Hexsides(span, sort, about, sides)

    def _hexside(self, span: Span, one: x.Name, other: x.Name) -> Any:
        return one, other

    def _picture_row(self, span: Span, number: Token, symbols: Token) -> d.PictureRow:
        return d.PictureRow(self._token_name(symbols).span, self._whole(number), unquote(symbols))

    def _line(self, span: Span, field: x.Name, about: Any, kinds: Any, *cells: x.Name) -> d.Line:
        return d.Line(span, field, about, kinds or (), cells)

    def _arrows(self, span: Span, field: x.Name, about: x.About, *arrows: Any) -> d.Arrows:
        return d.Arrows(span, field, about, arrows)

    def _arrow(self, span: Span, origin: x.Name, *ends: x.Name) -> Any:
        return origin, ends

    def _board_table(self, span: Span, about: x.About, rows: Any) -> d.ThingTable:
        return d.ThingTable(span, None, about, rows)

    # Questions and actions

    _parameter = d.Parameter

    def _value(self, span: Span, revealed: Any, name: x.Name, *rest: Any) -> d.Value:
        parameters, result, about, refines, first, second = rest
        body, stages = (first, second) if isinstance(first, x.Expression) else (second, first)
        return d.Value(
            span, name, about, parameters, result, bool(revealed), body, stages or (), refines or ()
        )

    def _refines(self, span: Span, names: Any) -> Any:
        return names

    _occasion = d.Occasion

    def _stage(self, span: Span, name: x.Name, manner: x.Name) -> d.Stage:
        return d.Stage(name, manner)

    def _lookup(self, span: Span, name: x.Name, *rest: Any) -> d.Lookup:
        parameters, result, about, rows = rest
        return d.Lookup(span, name, about, parameters, result, rows)

    def _permission(self, span: Span, revealed: Any, name: x.Name, *rest: Any) -> d.Permission:
        parameters, about, refines, default = rest
        return d.Permission(
            span, name, about, parameters, None, bool(revealed), default, refines or ()
        )

    def _routine(self, span: Span, word: str, name: x.Name, *rest: Any) -> d.Routine:
        parameters, result, about, *body = rest
        return d.Routine(span, name, about, parameters, result, word, body[0] if body else ())

    def _sequence(self, span: Span, name: x.Name, *rest: Any) -> d.Sequence:
        parameters, about, *steps = rest
        return d.Sequence(span, name, about, parameters, None, tuple(steps))

    def _step(self, span: Span, name: x.Name, about: x.About, body: Any = ()) -> d.Step:
        return d.Step(span, name, about, body)

    def _builtin(self, span: Span, word: x.Name, name: x.Name, *rest: Any) -> d.Builtin:
        parameters, result, about = rest
        return d.Builtin(span, name, about, parameters, result, word.text)

    def _invariant(self, span: Span, name: x.Name, *rest: Any) -> d.Invariant:
        parameters, about, occasion, claim = rest
        return d.Invariant(span, name, about, parameters, claim, occasion)

    def _scenario(self, span: Span, name: x.Name, about: x.About, members: Any) -> d.Scenario:
        return d.Scenario(span, name, about, (), members)

    def _players(self, span: Span, fewest: Token, most: Token | None) -> d.Players:
        return d.Players(span, self._whole(fewest), self._whole(most or fewest))

    def _lasts(self, span: Span, decisions: Token) -> d.Lasts:
        return d.Lasts(span, self._whole(decisions))

    _play = d.MainPlay

    def _example(self, span: Span, word: str, title: Token, *rest: Any) -> d.Example:
        citation, provenance, given, body = rest
        about = self._about(span, citation, provenance, None, title)
        return d.Example(span, self._token_name(title), about, word, given, body)

    def _given(self, span: Span, *premises: object) -> d.Given:
        if len(_only(x.Name, premises)) > 1 or len(_only(int, premises)) > 1:
            raise mistake("Given twice", span, "give the scenario and the players once each")
        scenario = next(iter(_only(x.Name, premises)), None)
        players = next(iter(_only(int, premises)), None)
        return d.Given(span, scenario, players, _only(x.Setting, premises))

    def _given_scenario(self, span: Span, name: x.Name) -> x.Name:
        return name

    def _given_players(self, span: Span, count: Token) -> int:
        return self._whole(count)

    # Rules

    def _rule(self, span: Span, name: x.Name, about: x.About, *clauses: d.Clause) -> d.WrittenRule:
        return d.WrittenRule(span, name, about, clauses)

    def _goal(self, span: Span, name: x.Name, about: x.About, *lines: d.Preference) -> d.Goal:
        return d.Goal(span, name, about, lines)

    _preference = d.Preference
    _ordering = d.Ordering
    _tagged = d.Tagged
    _exempt = d.Exempt
    _skip = d.Skip

    def _pattern(self, span: Span, value: Any, kind: x.Name | None = None) -> d.Pattern:
        return d.Pattern(span, x.Reference(value.span, value) if kind else value, kind)

    def _modifier(self, span: Span, target: x.Name, patterns: Any, *rest: Any) -> d.Modifier:
        sign, amount, stage, condition = rest
        return d.Modifier(span, target, patterns, condition, sign, amount, stage)

    def _plain_modifier(self, span: Span, target: x.Name, *rest: Any) -> d.Modifier:
        return self._modifier(span, target, (), *rest)

    def _verdict(self, span: Span, word: str, *rest: Any) -> d.Verdict:
        target, patterns, condition = rest
        return d.Verdict(span, target, patterns, condition, word)

    def _reaction(self, span: Span, timing: str, *rest: Any) -> d.Reaction:
        target, patterns, condition, body = rest
        return d.Reaction(span, target, patterns, condition, timing, body)

    def _move(self, span: Span, target: x.Name, *rest: Any) -> d.Move:
        patterns, side, anchor, condition = rest
        return d.Move(span, target, patterns, condition, side, anchor)

    def _whenever(self, span: Span, condition: x.Expression, *rest: Any) -> d.Whenever:
        subjects, checkpoints, body = rest
        return d.Whenever(span, condition, subjects or (), checkpoints or (), body)
