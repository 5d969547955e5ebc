"""Translates statements, and so whole functions. To raise a fault is to trap."""

import ast
from collections.abc import Callable

from chitlang.dsl.program import Program
from chitlang.interpreter.compiler.engine import Engine
from chitlang.interpreter.compiler.wasm import blocks, python_parts, words
from chitlang.interpreter.compiler.wasm.body import TRAP, number
from chitlang.interpreter.compiler.wasm.calls import Calls
from chitlang.interpreter.compiler.wasm.forms import STATE, Form, Known, Lookup, Sort, Word

_WHOLES = ("depth", "point")


def _is_a_fault(node: ast.stmt) -> bool:
    """The end of the game is not one. Its callers return as though play had paused."""
    return isinstance(node, ast.Raise) and getattr(node.exc, "id", "") != "GameEndedError"


class Function(Calls):
    def begin(self, names: list[str]) -> None:
        self._loops: list[tuple[str, str]] = []
        self._parameters, self._way_out = len(names), "return"
        for name in names:
            self.scope[name] = self.new_local(Sort.WHOLE if name in _WHOLES else Sort.ANY)

    def finish(self, label: str, body: str) -> str:
        """The body has to leave the result."""
        given, own = self.locals[: self._parameters], self.locals[self._parameters :]
        parameters = "".join(f"(param {name} i32)" for name in given)
        declared = "".join(f"(local {name} i32)" for name in own)
        return f"(func {label} {parameters} (result i32) {declared}\n{body})"

    def text(self, label: str) -> str:
        self.begin(self.definition.parameters)
        self._result, start = self.new_local(), ""
        walked = () if self.definition.is_rule else ast.walk(self.definition.node)
        if any(isinstance(node, ast.Yield) for node in walked):
            start = self.set(self._result, Known(()))
        return self.finish(label, start + self._block(self.definition.body) + self._result.text)

    def written_out(self) -> Form:
        """The body of the definition in hand, within its caller."""
        if isinstance(first := self.definition.body[0], ast.Return):
            return self.value(first.value or ast.Constant(None))
        outer, self._way_out = self._way_out, f"br {(label := self.label())}"
        body = self._block(self.definition.body)
        self._way_out = outer
        return Word(f"(block {label} (result i32) {body} (i32.const 0))")

    def _block(self, nodes: list[ast.stmt]) -> str:
        if len(nodes) < 3 and nodes and _is_a_fault(nodes[-1]):
            return TRAP.text
        return "\n".join(map(self._statement, nodes))

    def _statement(self, node: ast.stmt) -> str:
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(
                values
            ) and not any(isinstance(each, ast.Starred) for each in (*targets, *values)):
                setup, held = self.held(*map(self.value, values), always=True)
                return setup + "".join(map(self.assign, targets, held))
            case ast.Assign([target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                return "" if self._is_ignored(target) else self.assign(target, self.value(value))
            case ast.Assign(targets, value):
                setup, (form,) = self.held(self.value(value))
                return setup + "".join(self.assign(target, form) for target in targets)
            case ast.If(test, then, otherwise):
                if isinstance(holds := self.condition(test), Known):
                    return self._block(then if holds.value else otherwise)
                return (
                    f"(if {holds.text} (then {self._block(then)}) (else {self._block(otherwise)}))"
                )
            case ast.AugAssign(target, sign, value):
                return "" if self._is_ignored(target) else self._changed_by(target, sign, value)
            case ast.Expr(ast.Yield(ast.expr() as value)):
                longer = self.appended(self._result, self.value(value))
                return self.set(self._result, longer)
            case ast.Expr(value):
                form = self.value(value)
                return f"(drop {form.text})" if isinstance(form, Word) else ""
            case ast.Return(result):
                return f"({self._way_out} {self.word(self.value(result or ast.Constant(None)))})"
            case ast.For(
                ast.Name(name) as target,
                items,
                [
                    *reads,
                    ast.If(unwanted, [ast.Continue()], []),
                    ast.Expr(
                        ast.Call(ast.Attribute(ast.Name() as kept, "append"), [ast.Name(item)])
                    ),
                ],
            ) if self.definition.is_rule and item == name and _only_reads(*reads, unwanted):
                return self._sifted(target, items, reads, unwanted, kept)
            case ast.For(target, items, body):
                return self.loop(target, items, lambda: self._block(body), _grows(items, body))
            case ast.While(test, body):
                return self._repeated(
                    lambda: self.test(self.condition(test)), lambda: self._block(body)
                )
            case ast.Break():
                return f"(br {self._loops[-1][0]})"
            case ast.Continue():
                return f"(br {self._loops[-1][1]})"
            case ast.Raise():
                return TRAP.text if _is_a_fault(node) else f"({self._way_out} (i32.const 0))"
            case ast.Try(body, finalbody=last):
                return self._block(body) + self._block(last)
            case ast.FunctionDef(name):
                self.scope[name] = Known(node)
                return ""
            case ast.Pass() | ast.Assert():
                return ""
        raise NotImplementedError(ast.unparse(node))

    def _changed_by(self, target: ast.expr, sign: ast.operator, value: ast.expr) -> str:
        """Steps and depth are counts, even in a rule."""
        old = self.value(target)
        if not (isinstance(old, Word) and old.sort is Sort.WHOLE):
            return self.assign(target, self.arithmetic(old, type(sign), self.value(value)))
        if isinstance(value, ast.BinOp) and self.definition.is_rule:
            items, each = self.word(self.value(value.left)), self.known(value.right)
            product = f"(i32.mul (i32.sub {items} (i32.const 1)) {number(min(int(each), 1000))})"
            return self.assign(target, Word(f"(i32.sub {old.text} {product})"))
        return self.assign(target, self.counted(old, type(sign), self.value(value)))

    def _is_ignored(self, target: ast.expr) -> bool:
        """Parts of the state that only Python has a use for."""
        target = target.value if isinstance(target, ast.Subscript) else target
        is_settled = isinstance(target, ast.Attribute) and target.attr in self.linker.settled
        return is_settled and self.known(target.value) is STATE  # type: ignore[attr-defined]

    def assign(self, target: ast.expr, value: Form) -> str:
        match target:
            case ast.Name(name):
                if isinstance(value, Known) and isinstance(value.value, Engine | Program | Lookup):
                    self.scope[name] = value
                    return ""
                if name not in self.scope:
                    self.scope.maps[-1][name] = self.new_local()
                return self.set(self.scope[name], value)
            case ast.Attribute(owner, name):
                holder = self.value(owner)
                holder = Known(None) if holder[0] is STATE else holder
                is_steps = name == "steps" and holder == Known(None)
                address = number(words.STEPS) if is_steps else self.address(holder, name)
                return f"(i32.store {address} {self.word(value)})"
            case ast.Subscript(owner, key):
                changed = self.call(
                    python_parts.with_item, self.value(owner), self.value(key), value
                )
                return self.assign(owner, changed)
            case ast.Tuple(parts):
                return self._unpacked(parts, value)
        raise NotImplementedError(ast.unparse(target))

    def _unpacked(self, parts: list[ast.expr], value: Form) -> str:
        setup, (items,) = self.held(Word(self.word(value)), always=True)
        shift = 0
        for place, part in enumerate(parts):
            if isinstance(part, ast.Starred):
                shift = len(parts)
                ends = Known(place), Known(place + 1 - shift or None)
                setup += self.assign(part.value, self.primitive(blocks.sliced, items, *ends))
            else:
                setup += self.assign(part, self.item(items, place - shift))
        return setup

    def _sifted(
        self,
        target: ast.Name,
        items: ast.expr,
        reads: list[ast.stmt],
        unwanted: ast.expr,
        kept: ast.Name,
    ) -> str:
        """Each item is written down, and only the count depends on the test: nothing branches."""
        found, end = self.value(kept), self.new_local()
        room = self.primitive(blocks.with_room_for, found, self.length(self.value(items)))
        start = self.set(found, room) + self.set(end, self.length(found))

        def turn() -> str:
            first, place = self._block(reads), f"(i32.add {self.word(found)} {end.text})"
            step = f"(i32.shl {self.test(self.negated(self.condition(unwanted)))} (i32.const 2))"
            written = f"(i32.store offset=4 {place} {self.word(self.value(target))})"
            return first + written + self.set(end, Word(f"(i32.add {end.text} {step})"))

        loop = self.loop(target, items, turn)
        return start + loop + self.set(found, self.primitive(blocks.cut_to, found, end))

    def _repeated(self, test: Callable[[], str], body: Callable[[], str]) -> str:
        self._loops.append((self.label(), self.label()))
        turn = f"(br_if {self._loops[-1][0]} (i32.eqz {test()})) {body()}"
        end, again = self._loops.pop()
        return f"(block {end} (loop {again} {turn} (br {again})))"

    def loop(
        self, target: ast.expr, items: ast.expr, body: Callable[[], str], grows: bool = False
    ) -> str:
        """The names of a comprehension are not yet in force in what it goes through."""
        inner, place = self.scope, self.new_local(Sort.WHOLE)
        is_own = isinstance(target, ast.Name) and target.id in inner.maps[0] and inner.maps[1:]
        self.scope = inner.parents if is_own else inner
        match items:
            case ast.Call(ast.Name("range"), ends):
                low, high = [Known(0), *map(self.value, ends)][-2:]
                setup, (end,) = self.held(high, always=True)
                setup, item = self.set(place, low) + setup, place.text
            case _:
                source = self.value(items)
                if isinstance(source, Word) and not (self.definition.is_rule or grows):
                    source = self.call(python_parts.items_of, source)
                setup, (source,) = self.held(source, always=not grows)
                setup, end = setup + self.set(place, Known(0)), self.length(source)
                item = f"(i32.load offset=4 (i32.add {self.word(source)} {place.text}))"
        self.scope = inner
        onward = self.set(place, Word(f"(i32.add {place.text} (i32.const 4))"))
        return setup + self._repeated(
            lambda: f"(i32.lt_s {place.text} {self.word(end)})",
            lambda: self.assign(target, Word(item)) + onward + body(),
        )


def _grows(items: ast.expr, body: list[ast.stmt]) -> bool:
    """Whether a loop adds to the list that it is going through."""
    if not (isinstance(items, ast.Name) and items.id.isidentifier()):
        return False
    nodes = (node for each in body for node in ast.walk(each) if isinstance(node, ast.Attribute))
    return any(node.attr == "append" and ast.unparse(node.value) == items.id for node in nodes)


def _only_reads(*parts: ast.AST) -> bool:
    """They make no block and never jump, since all that they call is a field's `get`."""
    return not any(
        isinstance(node, ast.Tuple | ast.BinOp)
        or (isinstance(node, ast.stmt) and not isinstance(node, ast.Assign))
        or (isinstance(node, ast.Call) and getattr(node.func, "attr", "") != "get")
        for part in parts
        for node in ast.walk(part)
    )
