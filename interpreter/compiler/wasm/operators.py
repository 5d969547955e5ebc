"""Translates arithmetic and comparisons."""

import ast
import operator
from typing import Any

from chitlang.dsl.things import Thing
from chitlang.interpreter.compiler.wasm import blocks, numbers, python_parts, words
from chitlang.interpreter.compiler.wasm.body import Body, is_whole, number, truth
from chitlang.interpreter.compiler.wasm.forms import Form, Known, Lookup, Sort, Word
from chitlang.interpreter.compiler.wasm.raw import COMPARISONS

_FOLDED: dict[type, Any] = {
    **{ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul},
    **{ast.RShift: operator.rshift, ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod},
    **{ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge},
}
_EXACT: dict[type, Any] = {ast.Add: numbers.plus, ast.Sub: numbers.minus, ast.Mult: numbers.times}
_DIVIDING: dict[type, Any] = {ast.FloorDiv: python_parts.quotient, ast.Mod: python_parts.remainder}


def _has_one_word(form: Form) -> bool:
    """Whether it equals only what is the very same word."""
    if isinstance(form, Word):
        return form.sort is not Sort.ANY
    value = form.value
    return value is None or type(value) in (int, bool, Thing, type) or value == ()


class Operators(Body):
    def call(self, function: Any, *given: Form) -> Form:
        raise NotImplementedError

    def attribute(self, owner: Form, name: str) -> Form:
        raise NotImplementedError

    def arithmetic(self, left: Form, sign: type, right: Form) -> Form:
        """Counts in the runtime are small, so only the rules' own numbers are checked."""
        if isinstance(right, Word) and right.sort is Sort.TRUTH and sign is ast.Add:
            right = Word(self.either(right, Known(1), Known(0)).text, Sort.WHOLE)
        if sign is ast.Pow:
            setup, (left,) = self.held(left)
            return self.after(setup, self.primitive(numbers.times, left, left))
        if isinstance(left, Known) and isinstance(right, Known):
            return Known(_FOLDED[sign](left.value, right.value))
        wholes = is_whole(left), is_whole(right)
        one, other = self.word(left), self.word(right)
        if sign is ast.RShift:
            shifted = f"(i32.shr_s {one} (i32.shr_s {other} (i32.const 2)))"
            return Word(f"(i32.or (i32.and {shifted} (i32.const -4)) (i32.const 1))", Sort.WHOLE)
        if sign in _DIVIDING:
            return self.call(_DIVIDING[sign], left, right)
        is_count = all(wholes) and isinstance(left, Word) and isinstance(right, Known)
        is_count = is_count and right[0] in range(100) if self.definition.is_rule else any(wholes)
        if is_count and sign is not ast.Mult:
            return self.counted(left, sign, right)
        is_scaled = isinstance(left, Known) and is_whole(left)  # As in `2 * count`.
        if is_scaled and sign is ast.Mult and not self.definition.is_rule:
            product = f"(i32.mul (i32.sub {other} (i32.const 1)) {number(int(left[0]))})"
            return Word(f"(i32.add {product} (i32.const 1))", Sort.WHOLE)
        if sign is ast.Mult:
            return self.primitive(numbers.times, left, right)
        return self._sum(left, sign, right)

    def _sum(self, left: Form, sign: type, right: Form) -> Form:
        setup, (left, right) = self.held(left, right)
        more, (quick,) = self.held(Word(self.counted(left, sign, right).text))
        is_block = f"(i32.and (i32.or {self.word(left)} {self.word(right)}) (i32.const 2))"
        is_large = (
            f"(i32.lt_s (i32.add {self.word(quick)} {number(4 * words.LARGEST)}) (i32.const 0))"
        )
        slow = self.primitive(_EXACT[sign], left, right)
        return self.after(
            setup + more, self.either(truth(f"(i32.or {is_block} {is_large})"), slow, quick)
        )

    def counted(self, left: Form, sign: type, right: Form) -> Word:
        one, other = self.word(left), f"(i32.sub {self.word(right)} (i32.const 1))"
        return Word(f"(i32.{'add' if sign is ast.Add else 'sub'} {one} {other})", Sort.WHOLE)

    def compare(self, left: Form, sign: type, right: Form) -> Form:
        if sign in (ast.NotEq, ast.IsNot, ast.NotIn):
            opposite = {ast.NotEq: ast.Eq, ast.IsNot: ast.Is, ast.NotIn: ast.In}[sign]
            return self.negated(self.compare(left, opposite, right))
        if sign is ast.In:
            return self._contains(right, left)
        if isinstance(left, Known) and isinstance(right, Known):
            if sign in _FOLDED:
                return Known(_FOLDED[sign](left.value, right.value))
            return Known(left.value is right.value or (sign is ast.Eq and left == right))
        if sign in (ast.Is, ast.Eq):
            return self.equal(left, right, sign is ast.Is)
        setup, (left, right) = self.held(left, right)
        return self.after(setup, self._ordered(left, sign, right))

    def equal(self, left: Form, right: Form, only_if_same: bool) -> Form:
        if only_if_same or _has_one_word(left) or _has_one_word(right):
            return truth(f"(i32.eq {self.word(left)} {self.word(right)})")
        setup, (left, right) = self.held(left, right)
        one, other = self.word(left), self.word(right)
        are_blocks = f"(i32.eq (i32.and (i32.and {one} {other}) (i32.const 3)) (i32.const 3))"
        may_differ = truth(f"(i32.and {are_blocks} (i32.ne {one} {other}))")
        deep = self.primitive(blocks.equal, left, right)
        return self.after(setup, self.either(may_differ, deep, truth(f"(i32.eq {one} {other})")))

    def _ordered(self, left: Form, sign: type, right: Form) -> Form:
        ends = [f.value if isinstance(f, Known) and is_whole(f) else 0 for f in (left, right)]
        if max(map(abs, ends)) > words.LARGEST:
            return Known(_FOLDED[sign](*ends))
        instruction, one, other = COMPARISONS[sign], self.word(left), self.word(right)
        quick = truth(f"(i32.{instruction} {one} {other})")
        unsure = [self.word(each) for each in (left, right) if not is_whole(each)]
        if not unsure:
            return quick
        gap = self.primitive(numbers.compared, left, right).text
        is_block = truth(f"(i32.and (i32.or {unsure[0]} {unsure[-1]}) (i32.const 2))")
        return self.either(is_block, truth(f"(i32.{instruction} {gap} (i32.const 1))"), quick)

    def _contains(self, items: Form, item: Form) -> Form:
        if isinstance(items, Known) and isinstance(items.value, Lookup):
            found = self.attribute(item, items.value.name)
            return self.negated(self.negated(found))
        if self.definition.is_rule:
            return self.primitive(blocks.has, items, item)
        return self.call(python_parts.contains, items, item)

    def is_of_sort(self, value: Form, sort: type) -> Form:
        if isinstance(value, Known):
            return Known(type(value.value) is sort)
        if is_whole(value):
            return Known(sort is int)
        setup, (value,) = self.held(value)
        word = self.word(value)
        tag = 1 if sort is int else 2 if sort is Thing else 3
        found: Form = truth(f"(i32.eq (i32.and {word} (i32.const 3)) {number(tag)})")
        if sort is Thing:
            found = truth(f"(i32.and {self.test(found)} (i32.gt_u {word} {number(words.YES)}))")
        elif sort is not int:
            its_sort = f"(i32.load (i32.sub {word} (i32.const 3)))"
            sign, wanted = ("le_u", words.LIST) if sort is tuple else ("eq", words.SORTS[sort])
            found = self.either(
                found, truth(f"(i32.{sign} {its_sort} {number(wanted)})"), Known(False)
            )
        return self.after(setup, found)

    def is_of_kind(self, thing: Form, kind: str) -> Form:
        """It may be nothing, whose row has no kind."""
        if kind not in self.linker.layout.kinds:
            return Known(False)
        offset, bit = self.linker.layout.flag(kind)
        flags = f"(i32.load offset={offset - 2} {self.word(thing)})"
        return truth(f"(i32.ne (i32.and {flags} {number(bit)}) (i32.const 0))")
