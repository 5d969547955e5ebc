"""Translates expressions, other than calls."""

import ast
from collections.abc import Callable, Sequence
from types import MethodType
from typing import Any

from chitlang.dsl import limits
from chitlang.dsl.program import Program
from chitlang.dsl.things import Thing
from chitlang.interpreter.compiler.engine import Engine
from chitlang.interpreter.compiler.wasm import blocks, python_parts, words
from chitlang.interpreter.compiler.wasm.body import number
from chitlang.interpreter.compiler.wasm.forms import (
    STATE,
    Called,
    Definition,
    Form,
    Known,
    Lookup,
    Sort,
    Star,
    Word,
    peek,
)
from chitlang.interpreter.compiler.wasm.layout import OF_THE_STATE
from chitlang.interpreter.compiler.wasm.operators import Operators
from chitlang.interpreter.runtime.pauses import Asking
from chitlang.interpreter.runtime.state import State

_LOOKUPS = frozenset(
    {"function", "occasions", "routines", "ending", "watchers", "interactive", "overrides"}
    | {"precedes", "ranks", "owners", "decisive_in", "presence_tests", "absent", "gone"}
    | {"fields_of", "figures_of", "links_of", "telling_points"}
)


class Expressions(Operators):
    def call_of(self, node: ast.Call) -> Form:
        raise NotImplementedError

    def closure(self, function: Any, captured: Sequence[Form]) -> Form:
        raise NotImplementedError

    def inner(self, node: ast.Lambda | ast.FunctionDef) -> Definition:
        raise NotImplementedError

    def assign(self, target: ast.expr, value: Form) -> str:
        raise NotImplementedError

    def loop(self, target: ast.expr, items: ast.expr, body: Callable[[], str]) -> str:
        raise NotImplementedError

    def known(self, node: ast.expr) -> Any:
        return self.value(node)[0]

    def condition(self, node: ast.expr) -> Form:
        """Where only its truth matters."""
        if isinstance(node, ast.BoolOp):
            return self._logic(node.op, node.values, self.condition)
        form = self.value(node)
        return (
            Known(bool(form.value))
            if isinstance(form, Known)
            else Word(self.test(form), Sort.TRUTH)
        )

    def value(self, node: ast.expr) -> Form:
        match node:
            case ast.Name(name):
                return self.named(name)
            case ast.Constant(value):
                return Known(value)
            case ast.Call():
                return self.call_of(node)
            case ast.Compare():
                return self._comparison(node)
            case ast.Attribute(owner, "__getitem__"):
                return self.closure(python_parts.item_at, [self.value(owner)])
            case ast.Attribute(owner, name):
                return self.attribute(self.value(owner), name)
            case ast.BoolOp(word, operands):
                return self._logic(word, operands, self.value)
            case ast.UnaryOp(ast.Not(), operand):
                return self.negated(self.condition(operand))
            case ast.UnaryOp(ast.USub(), operand):
                zero, amount = Known(0), self.value(operand)
                is_known = isinstance(amount, Known)
                return self.arithmetic(
                    *((zero, ast.Sub, amount) if is_known else (amount, ast.Mult, Known(-1)))
                )
            case ast.BinOp(left, sign, right):
                return self.arithmetic(self.value(left), type(sign), self.value(right))
            case ast.IfExp(test, then, otherwise):
                if isinstance(holds := self.condition(test), Known):
                    return self.value(then if holds.value else otherwise)
                return self.either(holds, self.value(then), self.value(otherwise))
            case ast.Subscript(owner, key):
                return self._subscript(owner, key)
            case ast.Tuple(items) | ast.List(items):
                return self.sequence(self.spread(items))
            case ast.NamedExpr(target, value):
                setup = self.assign(target, self.value(value))
                return self.after(setup, self.value(target))
            case ast.ListComp(item, generators) | ast.GeneratorExp(item, generators):
                return self.gathered(generators, lambda: self.value(item))
            case ast.Set(items):
                return self.call(set, self.sequence(self.spread(items)))
            case ast.SetComp(item, generators):
                return self.call(set, self.value(ast.ListComp(item, generators)))
            case ast.DictComp(key, item, generators):
                pairs = ast.ListComp(ast.Tuple([key, item]), generators)
                return self.call(python_parts.from_pairs, self.value(pairs))
            case ast.Dict(keys, values):
                listed = (ast.Tuple([k, v]) for k, v in zip(keys, values, strict=True) if k)
                return self.call(python_parts.from_pairs, self.value(ast.List([*listed])))
            case ast.Lambda():
                inner = self.inner(node)
                return self.closure(inner, [*map(self.named, inner.captured)])
            case ast.JoinedStr():
                return Known(None)  # Only the words of a fault, which Python will give.
        raise NotImplementedError(ast.unparse(node))

    def named(self, name: str) -> Form:
        if name in self.scope:
            return self.scope[name]
        if name == "state":
            return Known(STATE)
        for known in (self.definition.bound, self.definition.outside):
            if name in known:
                return Known(known[name])
        assert self.definition.is_rule, name
        return self.scope.setdefault(name, self.new_local())  # It is set further down.

    def attribute(self, owner: Form, name: str) -> Form:
        if isinstance(owner, Word):
            if name == "is_forced":
                return self.call(vars(Asking)[name].fget, owner)
            return Word(f"(i32.load {self.address(owner, name)})")
        value, linker = owner.value, self.linker
        if name in _LOOKUPS and (value is STATE or isinstance(value, Engine | Program)):
            return Known(Lookup(name))
        if value is STATE:
            return self._of_state(name)
        if isinstance(value, Thing):
            return self.field(owner, name)
        if value is limits and name == "STEPS":
            # Text is not charged for in full, so Python judges whatever comes near the limit.
            return Known(limits.STEPS // 2)
        if name == "function":
            return Known(Called(value))
        is_constant = isinstance(value, str) or value is None
        return Known(linker.encoder.attribute(value, name) if is_constant else getattr(value, name))

    def _of_state(self, name: str) -> Form:
        if name == "steps":
            return Word(f"(i32.load {number(words.STEPS)})", Sort.WHOLE)
        if name in self.linker.settled:
            return Known(self.linker.settled[name])
        if name in OF_THE_STATE.split():
            return self.field(Known(None), name)
        return Known(MethodType(getattr(State, name), STATE))

    def _logic(
        self, word: ast.boolop, operands: list[ast.expr], each: Callable[[ast.expr], Form]
    ) -> Form:
        """What follows an operand that is known to settle it is not translated."""
        first, is_and = each(operands[0]), isinstance(word, ast.And)
        if len(operands) == 1 or (isinstance(first, Known) and bool(first.value) != is_and):
            return first
        rest = self._logic(word, operands[1:], each)
        if isinstance(first, Known):
            return rest
        setup, (kept,) = ("", [Known(not is_and)]) if first.sort is Sort.TRUTH else self.held(first)
        branches = (rest, kept) if is_and else (kept, rest)
        return self.after(setup, self.either(kept if isinstance(kept, Word) else first, *branches))

    def _comparison(self, node: ast.Compare) -> Form:
        match node.left, node.ops, node.comparators:
            case ast.Constant(str(kind)), [ast.In()], [ast.Attribute(thing, "kinds")]:
                is_maybe = isinstance(thing, ast.BoolOp)
                return self.is_of_kind(self.value(thing.values[0] if is_maybe else thing), kind)  # type: ignore[attr-defined]
            case ast.Call(asked, [value]), [ast.Is() | ast.IsNot() as sign], [
                ast.Name() as sort
            ] if isinstance(asked, ast.Name) and self.value(asked) == Known(type):
                found = self.is_of_sort(self.value(value), self.known(sort))
                return found if isinstance(sign, ast.Is) else self.negated(found)
        forms = [*map(self.value, (node.left, *node.comparators))]
        setup, forms = self.held(*forms) if node.ops[1:] else ("", forms)
        tests = [*map(self.compare, forms, map(type, node.ops), forms[1:])]
        found = tests.pop()
        for test in reversed(tests):
            is_known = isinstance(test, Known)
            found = (
                (found if test[0] else test) if is_known else self.either(test, found, Known(False))
            )
        return self.after(setup, found)

    def _subscript(self, owner: ast.expr, key: ast.expr) -> Form:
        match owner, key:
            case ast.Attribute(holder, "printed"), ast.Constant(str(name)):
                thing = self.value(holder)
                if isinstance(thing, Known) and thing.value and name in thing.value.printed:
                    return Known(thing.value.printed[name])
                return self.field(thing, ("printed", name))
            case _, ast.Slice(None, None, ast.expr()):
                return self.call(reversed, self.value(owner))
            case _, ast.Slice(low, high, None):
                ends = (self.value(end or ast.Constant(None)) for end in (low, high))
                return self.primitive(blocks.sliced, self.value(owner), *ends)
        items, place = self.value(owner), self.value(key)
        match items, place:
            case Known(Lookup(name)), _:
                return self.attribute(place, name)
            case Known(known), Known(at) if known:
                return Known(known[at])
            case _, Known(int(at)):
                return self.item(items, at)
        return self.call(peek if self.definition.is_rule else python_parts.item_at, items, place)

    def spread(self, nodes: Sequence[ast.expr]) -> list[Form | Star]:
        starred = ast.Starred
        return [
            Star(self.value(n.value)) if isinstance(n, starred) else self.value(n) for n in nodes
        ]

    def sequence(self, parts: Sequence[Form | Star]) -> Form:
        if all(isinstance(each, Known) for each in parts):
            return Known(tuple(each[0] for each in parts))
        match parts:
            case [Star(items), Word() | Known() as last]:
                return self.primitive(blocks.with_last, items, last)
        runs: list[Form] = []
        waiting: list[Form] = []
        for part in (*parts, None):
            if isinstance(part, Word | Known):
                waiting.append(part)
                continue
            runs += [self.block(words.TUPLE, waiting)] if waiting else []
            runs += [self.call(tuple, part.items)] if part else []
            waiting = []
        found = runs[0]
        for run in runs[1:]:
            found = self.primitive(blocks.joined, found, run)
        return found

    def each(self, generators: Sequence[ast.comprehension], body: Callable[[], str]) -> str:
        """The loops of a comprehension, whose names are its own."""
        if not generators:
            return body()
        first, outer = generators[0], self.scope

        def turn() -> str:
            holds = self.condition(ast.BoolOp(ast.And(), [ast.Constant(True), *first.ifs]))
            return f"(if {self.test(holds)} (then {self.each(generators[1:], body)}))"

        names = (n.id for n in ast.walk(first.target) if isinstance(n, ast.Name))
        self.scope = outer.new_child({name: self.new_local() for name in names})
        text = self.loop(first.target, first.iter, turn)
        self.scope = outer
        return text

    def gathered(self, generators: Sequence[ast.comprehension], item: Callable[[], Form]) -> Form:
        found = self.new_local()
        loops = self.each(generators, lambda: self.set(found, self.appended(found, item())))
        return self.after(self.set(found, Known(())) + loops, found)
