"""Translates calls. A function that is not known until it runs is given a tuple of arguments."""

import ast
from collections import ChainMap
from collections.abc import Mapping, Sequence
from functools import partial
from heapq import heappop
from types import BuiltinMethodType
from typing import Any

from chitlang.interpreter.compiler.wasm import blocks, words
from chitlang.interpreter.compiler.wasm.body import TRAP
from chitlang.interpreter.compiler.wasm.expressions import Expressions
from chitlang.interpreter.compiler.wasm.forms import (
    CHANGERS,
    METHODS,
    STAND_INS,
    STATE,
    Called,
    Definition,
    Form,
    Instruction,
    Known,
    Lookup,
    Sort,
    Star,
    Word,
)
from chitlang.interpreter.compiler.wasm.raw import RAW
from chitlang.interpreter.compiler.wasm.runtime_parts import COST_OF_A_LINE
from chitlang.interpreter.runtime import occasions
from chitlang.interpreter.runtime.records import record
from chitlang.interpreter.runtime.state import PAUSED, State

RESUMING = ("point", "saved", "spare", "got")
"""The keywords with which a paused routine is called again."""
_ENDINGS = (Called("@end"), Called("@pay_off"))
_REFUSALS = (Called("@the"), Called("@collected"))
"""Compiled rules call these only to fault."""
Given = Sequence[Form | Star]


class Calls(Expressions):
    def call(self, function: Any, *given: Form) -> Form:
        return self.apply(Known(function), given, {})

    def written_out(self) -> Form:
        raise NotImplementedError

    def call_of(self, node: ast.Call) -> Form:
        match node:
            case ast.Call(ast.Attribute(ast.Subscript(ast.Attribute(_, "columns"), slot))):
                field = self.linker.engine.program.fields[self.known(slot)]
                return self.field(self.value(node.args[0]), field)
            case ast.Call(ast.Attribute(owner, name)):
                receiver = self.value(owner)
                is_data = isinstance(receiver, Word) or type(receiver.value) in (tuple, int)
                if is_data and name in METHODS:
                    found = self._with_arguments(Known(METHODS[name]), node, receiver)
                    return self._changed(owner, found) if name in CHANGERS else found
                if isinstance(receiver, Known) and isinstance(receiver.value, Lookup):
                    return self.value(
                        ast.BoolOp(ast.Or(), [ast.Subscript(owner, node.args[0]), *node.args[1:]])
                    )
                function = self.attribute(receiver, name)
            case _:
                function = self.value(node.func)
        if isinstance(function, Known) and (found_ := self._special(function.value, node)):
            return found_
        return self._with_arguments(function, node)

    def _with_arguments(self, function: Form, node: ast.Call, *first: Form) -> Form:
        named = {str(each.arg): self.value(each.value) for each in node.keywords}
        return self.apply(function, [*first, *self.spread(node.args)], named)

    def _changed(self, target: ast.expr, items: Form) -> Form:
        return self.after(self.assign(target, items), Known(None))

    def _special(self, function: Any, node: ast.Call) -> Form | None:
        """Calls whose arguments are not simply worked out first."""
        given = node.args
        if function == Called("@log") and not self.linker.settled["probe"]:
            return self.call(self.attribute(Known(STATE), "spend")[0], Known(COST_OF_A_LINE))
        if function in _REFUSALS or getattr(function, "__func__", None) is State.overrun:
            return TRAP
        if function in _ENDINGS:
            ending = self.word(self._with_arguments(Known(function), node))
            return Word(f"(block (result i32) (drop {ending}) (return {self.word(Known(PAUSED))}))")
        if function is any or function is all or function is next:
            return self._search(function, given)
        if function is map:
            each = ast.Name("#each")
            loop = ast.comprehension(each, given[1], [], 0)
            return self.value(ast.ListComp(ast.Call(given[0], [each], []), [loop]))
        if function in (max, min) and len(given) == 2:
            setup, (one, other) = self.held(*map(self.value, given))
            is_better = self.compare(other, ast.Gt if function is max else ast.Lt, one)
            return self.after(setup, self.either(is_better, other, one))
        if function is tuple and self.definition.is_rule:
            setup, (made,) = self.held(self.value(given[0]))
            freeze = (
                f"(i32.store (i32.sub {self.word(made)} (i32.const 3)) (i32.const {words.TUPLE}))"
            )
            return self.after(setup + freeze, made)
        if function is isinstance:
            return self.is_of_sort(self.value(given[0]), self.known(given[1]))
        if function is partial:
            return self.closure(self.known(given[0]), [*map(self.value, given[1:])])
        if function is record and isinstance(items := given[1], ast.Tuple):
            return self.call(self.known(given[0]), *map(self.value, items.elts))
        if function is heappop:
            setup, (least,) = self.held(self.item(self.value(given[0]), 0))
            rest = self._with_arguments(Known(function), node)
            return self.after(setup + self.assign(given[0], rest), least)
        if function in CHANGERS:
            return self._changed(given[0], self._with_arguments(Known(function), node))
        return None

    def _search(self, function: Any, given: list[ast.expr]) -> Form:
        """`any`, `all` and `next` stop as soon as they know."""
        source, label = given[0], self.label()
        if not isinstance(source, ast.GeneratorExp):
            each = ast.Name("#each")
            source = ast.GeneratorExp(each, [ast.comprehension(each, source, [], 0)])

        def turn() -> str:
            if function is next:
                return f"(br {label} {self.word(self.value(source.elt))})"
            holds = self.condition(source.elt)
            test = self.test(holds if function is any else self.negated(holds))
            return f"(if {test} (then (br {label} (i32.const {int(function is any)}))))"

        loops = self.each(source.generators, turn)
        if function is next:
            default = self.word(self.value(given[1]) if given[1:] else TRAP)
            return Word(f"(block {label} (result i32) {loops} {default})")
        text = f"(block {label} (result i32) {loops} (i32.const {int(function is all)}))"
        return Word(text, Sort.TRUTH)

    def closure(self, function: Any, captured: Sequence[Form]) -> Form:
        entry = Known(self.linker.entry_of(function, len(captured)))
        if all(isinstance(each, Known) for each in captured):
            word = self.linker.encoder.closure(entry.value, [each[0] for each in captured])
            return Word(f"(i32.const {word})")
        return self.block(words.CLOSURE, [entry, *captured])

    def inner(self, node: ast.Lambda | ast.FunctionDef) -> Definition:
        """It is given the values of the outer locals that it uses."""
        if node not in self.linker.inner:
            names = [each for each in ast.walk(node) if isinstance(each, ast.Name)]
            own = {each.id for each in names if isinstance(each.ctx, ast.Store)}
            own |= {each.arg for each in node.args.args}
            outer = {n.id: self.scope[n.id] for n in names if n.id in self.scope.keys() - own}
            known = {name: f.value for name, f in outer.items() if isinstance(f, Known)}
            captured = tuple(name for name in outer if name not in known)
            bound = {**self.definition.bound, **known}
            self.linker.inner[node] = Definition(
                node, self.definition.outside, False, bound, captured
            )
        return self.linker.inner[node]

    def apply(self, function: Form, given: Given, named: Mapping[str, Form]) -> Form:
        given = [each for each in given if each[0] is not STATE]
        if isinstance(function, Word):
            return self._indirect(function, given, named)
        value: Any = function.value
        linker = self.linker
        forms = [each for each in given if not isinstance(each, Star)]
        if isinstance(value, ast.FunctionDef):
            value = self.inner(value)
            given = [*map(self.named, value.captured), *given]
        elif isinstance(value, Called) and value.name in linker.engine.program.occasions:
            given = [Known(value.name), *given]
            value = occasions.happen
        elif isinstance(value, Lookup):
            return self.attribute(forms[0], value.name)
        elif isinstance(value, Instruction):
            setup, held = self.held(*forms) if value.text.count("{0}") > 1 else ("", forms)
            return self.after(setup, Word(value.text.format(*map(self.word, held))))
        elif value is blocks.appended:
            return self.appended(*forms)
        elif value in RAW:
            return self.primitive(value, *forms)
        elif value is len:
            return self.length(forms[0])
        elif value is type:
            return Word(self.primitive(blocks.sort_of, *forms).text, Sort.WHOLE)
        elif value in words.NAMED_TUPLES:
            fields = {**{k: Known(v) for k, v in value._field_defaults.items()}, **named}
            fields |= zip(value._fields, forms, strict=False)
            return self.block(words.SORTS[value], [fields[name] for name in value._fields])
        elif isinstance(value, BuiltinMethodType) and value not in STAND_INS:
            return Known(value(*(each[0] for each in forms)))
        if not (definition := linker.definition_of(value)):
            return TRAP
        setup, arguments = self._bound(definition, given, named)
        return self.after(setup, self._direct(value, definition, arguments))

    def _indirect(self, function: Form, given: Given, named: Mapping[str, Form]) -> Form:
        """The entry after a routine's own is the one that resumes it."""
        setup, (function,) = self.held(function)
        arguments = self.sequence([*given, *(named[name] for name in RESUMING if named)])
        entry = f"(i32.shr_u {self.word(self.item(function, 0))} (i32.const 2))"
        entry = f"(i32.add {entry} (i32.const 1))" if named else entry
        call = f"(call_indirect (type $entry) {self.word(function)} {self.word(arguments)} {entry})"
        return self.after(setup, Word(call))

    def _bound(
        self, definition: Definition, given: Given, named: Mapping[str, Form]
    ) -> tuple[str, dict[str, Form]]:
        found, setup, left = dict(named), "", list(given)
        names = [name for name in definition.positional if name not in found]
        while names and left and not isinstance(left[0], Star):
            found[names.pop(0)] = left.pop(0)  # type: ignore[assignment]
        rest: Form = Known(())
        if left and (names := [name for name in names if name not in RESUMING]):
            first: Any = left[0]
            is_lone = len(left) == 1
            setup, (rest,) = self.held(first.items if is_lone else self.sequence(left))
            found |= {name: self.item(rest, place) for place, name in enumerate(names)}
            rest = self.primitive(blocks.sliced, rest, Known(len(names)), Known(None))
        elif left:
            rest = self.sequence(left)
        if vararg := definition.node.args.vararg:
            found[vararg.arg] = rest
        for name, default in definition.defaults.items():
            found.setdefault(name, Known(ast.literal_eval(default)))
        return setup, {name: found[name] for name in definition.parameters}

    def _direct(self, callee: Any, definition: Definition, arguments: dict[str, Form]) -> Form:
        """Small ones are written out: in a rule, only if they are one expression."""
        linker, is_expression = self.linker, isinstance(definition.body[0], ast.Return)
        if (
            (is_expression or not (self.definition.is_rule or definition.is_rule))
            and definition not in linker.copying
            and not linker.is_remembered(callee)
            and linker.is_small(definition)
        ):
            setup, held = self.held(*arguments.values(), always=not is_expression)
            outer = self.scope, self.definition
            self.scope = ChainMap(dict(zip(arguments, held, strict=True)))
            self.definition = definition
            linker.copying.add(definition)
            found = self.written_out()
            linker.copying.remove(definition)
            self.scope, self.definition = outer
            return self.after(setup, found)
        label = self.linker.label_of(callee, definition)
        return Word(f"(call {label} {' '.join(map(self.word, arguments.values()))})")
