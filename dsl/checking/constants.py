"""Fixed figures: what may be written in a table cell, on a counter, or as a default."""

import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from chitlang.dsl import limits, types
from chitlang.dsl.diagnostics import RulesError, mistake
from chitlang.dsl.linking import Linked
from chitlang.dsl.parsing.typed_numbers import hint_for
from chitlang.dsl.source import Span
from chitlang.dsl.syntax import declarations as d
from chitlang.dsl.syntax import expressions as x
from chitlang.dsl.things import Thing
from chitlang.dsl.values import type_of


def wrong_type(span: Span, actual: types.Type, wanted: types.Type | str) -> RulesError:
    hint = ""
    if not isinstance(wanted, str):
        if isinstance(actual, types.Maybe) and types.fits(actual.inner, wanted):
            hint = MAY_BE_NOTHING
        elif types.present(wanted) == types.WHOLE and actual == types.FRACTION:
            hint = "This may be a fraction. Say how to round it: round_down(...) or round_up(...)."
        elif isinstance(wanted, types.ListOf) and wanted.item == types.NEVER:
            hint = "Give the empty list a type, as in `let found: list of Unit = []`."
        elif isinstance(wanted, types.ListOf) and types.fits(actual, wanted.item):
            hint = "Put it in square brackets to make a list of one."
        elif wanted == types.YES_NO and isinstance(actual, types.ThingType):
            hint = "Test it with `is`. For one of several, write `in [one, other]`."
        elif span.text.isdigit() and str(types.present(wanted)) in ("Hex", "Place"):
            hint = f"A hex has `@` before its number: @{span.text}."
        elif isinstance(wanted, types.ThingType) and types.fits(wanted, types.present(actual)):
            hint = f"Test it first with `is {wanted}`, or promise it: `the ... as {wanted}`."
        wanted = "a list" if wanted == types.ListOf(types.ANYTHING) else types.a(wanted)
    cause = f"this is {types.a(actual)}, but {wanted} is needed"
    return mistake("Wrong sort of value", span, cause, hint=hint)


MAY_BE_NOTHING = (
    "Test it first with `is not nothing`, give a fallback with `otherwise`, "
    "or write `the` before it if it is sure to be there."
)


class Constants:
    def __init__(self, linked: Linked, things: Mapping[str, Thing]) -> None:
        self._linked = linked
        self._things = things
        self._range_items = 0

    def of(self, written: x.Node, wanted: types.Type) -> Any:
        if types.innermost(wanted) == types.BROKEN:
            return None
        if isinstance(written, d.Cell):
            return self._cell(written, wanted)
        value = self.untyped(written)
        if not types.fits(type_of(value), wanted):
            raise wrong_type(written.span, type_of(value), wanted)
        return value

    def _cell(self, cell: d.Cell, wanted: types.Type) -> Any:
        """A cell lists its items without brackets, and is blank for nothing."""
        entries = cell.entries
        if isinstance(wanted, types.ListOf) and not (
            entries and isinstance(entries[0], x.ListOf | x.Range)
        ):
            return tuple(self.of(entry, wanted.item) for entry in entries)
        if len(entries) == 1:
            return self.of(entries[0], wanted)
        if not entries and types.fits(types.NOTHING, wanted):
            return None
        if not entries and (gone := cell.span.text.strip()).isidentifier():
            hint = "Replace this table too, with something else here."
            raise mistake("Removed, but needed", cell.span, f"`{gone}` is removed", hint=hint)
        cause = f"a cell here holds {types.a(wanted)}"
        raise mistake("Wrong sort of cell", cell.span, cause, hint=hint_for(cell.span))

    def untyped(self, written: x.Node) -> Any:
        match written:
            case x.Literal(value=value):
                return value
            case x.Text(parts=parts) if all(isinstance(part, str) for part in parts):
                return "".join(map(str, parts))
            case x.Reference(name=name) if name.text in self._things:
                return self._things[name.text]
            case x.Reference(name=name) if name.text not in self._linked.terms:
                raise self._linked.unknown(name, "name", self._things)
            case x.ListOf(items=items):
                return tuple(map(self.untyped, items))
            case x.Minus(operand=operand):
                return -self.of(operand, types.FRACTION)
            case x.Arithmetic(first=top, rest=(("/", x.Literal(value=int(bottom))),)) if bottom:
                return Fraction(self.of(top, types.WHOLE), bottom)
            case x.Range(low=low, high=high):
                first, last = self.of(low, types.WHOLE), self.of(high, types.WHOLE)
                if last - first >= limits.COLLECTION_SIZE:
                    cause = f"the limit is {limits.COLLECTION_SIZE:,} items"
                    raise mistake("List too long", written.span, cause)
                self._range_items += max(0, last - first + 1)
                if self._range_items > limits.PRINTED_RANGE_ITEMS:
                    cause = f"printed ranges may hold {limits.PRINTED_RANGE_ITEMS:,} items in all"
                    raise mistake("List too long", written.span, cause)
                return tuple(range(first, last + 1))
        hint = "To work something out during play, declare it as a `value`."
        if re.fullmatch(r"[0-9]+-[0-9]+", written.span.text):
            hint = (
                "Write a range with `to`, as in `1 to 3`; or odds as `1:3`, under a Fraction key."
            )
        raise mistake(
            "Not a fixed figure",
            written.span,
            "only a number, text, yes, no, nothing, a thing's name or a list of these fits here",
            hint=hint,
        )
