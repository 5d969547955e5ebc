"""Turns lark's tree into syntax nodes: names, types and expressions.

Each method is named for a rule of the grammar, and receives that rule's span and parts.
"""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from lark import Token, Transformer
from lark.tree import Meta

from chitlang.dsl import limits
from chitlang.dsl.diagnostics import mistake
from chitlang.dsl.source import Span
from chitlang.dsl.syntax import expressions as x

_TEXT_PIECE = re.compile(r"\{\{|\}\}|\{[^{}]*\}|[{}]|[^{}]+")
# Rules that only gather their parts, and rules that only stand for the words they matched.
_GATHERING = {
    *("kind_names", "adjectives", "moments", "rule_names", "names", "settings", "rows"),
    *("parameters", "stages", "patterns", "block", "generators", "grid_options"),
}
_WORDS = {
    *("example_word", "log_word", "change_sign"),
    *("provenance", "relation", "link_word", "open_end", "grid_shape", "grid_option"),
    *("numbering_order", "game_word", "base_word"),
    *("routine_word", "modifier_sign", "verdict_word", "timing", "side", "assign_sign"),
    *("quantifier", "comparator", "is_word", "plus_or_minus", "times_or_over"),
}


def unquote(string: str) -> str:
    return _unescape(string[1:-1])


def _unescape(text: str) -> str:
    return re.sub(r'\\(["\\])', r"\1", text)


class ExpressionBuilder(Transformer[Token, x.Node]):
    def __init__(self, chunk: Span, parse_inserted: Callable[[Span], x.Node]) -> None:
        super().__init__(visit_tokens=False)
        self._chunk = chunk
        self._parse_inserted = parse_inserted

    def __default__(self, data: str, children: list[Any], meta: Meta) -> Any:
        if data in _GATHERING:
            return tuple(part for part in children if part is not None)
        if data in _WORDS:
            return " ".join(children[0].split())
        span = self._span(0, 0) if meta.empty else self._trimmed(meta.start_pos, meta.end_pos)
        return getattr(self, f"_{data}")(span, *children)

    def _span(self, start: int, end: int) -> Span:
        return Span(self._chunk.source, self._chunk.start + start, self._chunk.start + end)

    def _trimmed(self, start: int, end: int) -> Span:
        """A block's last token takes in the blank lines and comments below it."""
        span = self._span(start, min(end, self._chunk.end - self._chunk.start))
        text, end = span.source.text, span.end
        while (newline := text.rfind("\n", span.start, end)) > 0:
            if text[newline:end].lstrip()[:1] not in ("", "#"):
                break
            end = newline
        return Span(span.source, span.start, end)

    def _whole(self, token: Token) -> int:
        span = self._span(token.start_pos or 0, token.end_pos or 0)
        value = self._number(span, token).value
        if not isinstance(value, int):
            raise mistake("Not a whole number", span, "expected a whole number here")
        return value

    def _about(self, span: Span, citation: Token | None, *rest: Any) -> x.About:
        provenance, doubt, summary = rest
        cited = (part.strip() for part in citation[1:-1].split(",")) if citation else ()
        words = unquote(summary) if summary else ""
        return x.About(tuple(filter(None, cited)), provenance, words, doubt or "")

    def _doubt(self, span: Span, words: Token) -> str:
        return unquote(words)

    def _until(self, span: Span, moment: x.Name) -> x.Name:
        return moment

    def _name(self, span: Span, token: Token) -> x.Name:
        return x.Name(span, str(token))

    _kind_name = _hex = _stock_answer = _late_name = _ruling_kind = _name

    def _step_name(self, span: Span, sequence: Token, step: Token) -> x.Name:
        return x.Name(span, f"{sequence}.{step}")

    def _inserted(self, span: Span, inner: x.Node) -> x.Node:
        return inner

    _result = _inserted
    _named_type = x.NamedType
    _maybe_type = x.MaybeType
    _list_type = x.ListType
    _type_variable = x.TypeVariable

    def _function_type(self, span: Span, *types: x.TypeSyntax) -> x.FunctionType:
        return x.FunctionType(span, types[:-1], types[-1])

    def _number(self, span: Span, token: Token) -> x.Literal:
        digits = token.rstrip("%")
        if len(digits) > limits.NUMBER_DIGITS:
            raise mistake("Number too large", span, f"the limit is {limits.NUMBER_DIGITS} digits")
        value = Fraction(digits) / (100 if token.endswith("%") else 1)
        return x.Literal(span, int(value) if token.isdigit() else value)

    def _handful(self, span: Span, token: Token) -> x.Handful:
        number, sides = (int(part[: limits.NUMBER_DIGITS]) for part in token.split("d"))
        if not (1 <= number <= limits.DICE_AT_ONCE and 1 <= sides <= limits.SIDES_AT_ONCE):
            cause = (
                f"the limit is 1 to {limits.DICE_AT_ONCE} dice of 1 to {limits.SIDES_AT_ONCE} sides"
            )
            raise mistake("Impossible dice", span, cause)
        return x.Handful(span, number, sides)

    def _yes(self, span: Span) -> x.Literal:
        return x.Literal(span, True)

    def _no(self, span: Span) -> x.Literal:
        return x.Literal(span, False)

    def _nothing(self, span: Span) -> x.Literal:
        return x.Literal(span, None)

    def _text(self, span: Span, token: Token) -> x.Text:
        if len(token) > limits.TEXT_LENGTH:
            raise mistake("Text too long", span, f"the limit is {limits.TEXT_LENGTH:,} characters")
        parts: list[Any] = []
        for piece in _TEXT_PIECE.finditer(token, 1, len(token) - 1):
            start, end = span.start + piece.start(), span.start + piece.end()
            if piece.group() in ("{{", "}}"):
                parts.append(piece.group()[0])
            elif piece.group() in ("{", "}", "{}"):
                hint = "Write {name} to insert a value, or double the brace to print it."
                raise mistake("Stray brace", Span(span.source, start, end), "", hint=hint)
            elif piece.group().startswith("{"):
                parts.append(self._parse_inserted(Span(span.source, start + 1, end - 1)))
            else:
                parts.append(_unescape(piece.group()))
        return x.Text(span, tuple(parts))

    _reference = _hex_reference = x.Reference
    _attribute = x.Attribute
    _function = x.Function
    _all_of = x.AllOf
    _setting = x.Setting
    _minus = x.Minus
    _the = x.The
    _negate = x.Not
    _range = x.Range
    _fallback = x.Otherwise
    _compare = x.Compare
    _empty = x.Empty
    _conditional = x.Conditional
    _generator = x.Generator
    _during = x.During
    _happened = x.Happened
    _apart = x.Apart

    def _call(self, span: Span, name: x.Name, *arguments: x.Expression | None) -> x.Call:
        return x.Call(span, name, tuple(filter(None, arguments)))

    def _list_of(self, span: Span, *items: x.Expression | None) -> x.ListOf:
        return x.ListOf(span, tuple(filter(None, items)))

    def _new(self, span: Span, kinds: Any, settings: Any) -> x.New:
        return x.New(span, kinds, settings or ())

    def _sum(self, span: Span, first: x.Expression, *rest: Any) -> x.Arithmetic:
        return x.Arithmetic(span, first, tuple(zip(rest[::2], rest[1::2], strict=True)))

    _product = _sum

    def _is_test(self, span: Span, subject: x.Expression, word: str, what: Any) -> x.Is:
        return x.Is(span, subject, word != "is", what)

    def _disjunction(self, span: Span, *operands: x.Expression) -> x.Logic:
        return x.Logic(span, "or", operands)

    def _conjunction(self, span: Span, *operands: x.Expression) -> x.Logic:
        return x.Logic(span, "and", operands)

    def _collect(self, span: Span, item: x.Expression, *generators: x.Generator) -> x.Collect:
        return x.Collect(span, item, generators)

    def _select(self, span: Span, name: x.Name, source: Any, where: Any) -> x.Collect:
        generator = x.Generator(span, name, source, where)
        return x.Collect(span, x.Reference(name.span, name), (generator,))

    def _quantified(self, span: Span, word: str, name: x.Name, source: Any, test: Any) -> x.Node:
        return x.Quantified(span, word, x.Generator(span, name, source, None), test)

    def _quantified_is(self, span: Span, word: str, name: x.Name, *rest: Any) -> x.Node:
        source, is_word, what = rest
        test = self._is_test(span, x.Reference(name.span, name), is_word, what)
        return self._quantified(span, word, name, source, test)

    def _agrees(self, span: Span, player: x.Expression, secretly: Any, prompt: x.Text) -> x.Agrees:
        return x.Agrees(span, player, bool(secretly), prompt)
