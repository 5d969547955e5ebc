"""Lowers expressions. Each gives a Python expression, and writes the statements that it needs."""

import ast
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from functools import partial

from chitlang.dsl import code, limits, types
from chitlang.dsl.program import Routine
from chitlang.dsl.source import Span
from chitlang.dsl.things import Thing
from chitlang.interpreter.compiler.python import nodes as py
from chitlang.interpreter.compiler.python.shortcuts import written_out
from chitlang.interpreter.compiler.python.writing import Namespace, Writer
from chitlang.interpreter.runtime.arithmetic import quotient, settled
from chitlang.interpreter.runtime.faults import TroubleError
from chitlang.interpreter.runtime.lists import holds
from chitlang.interpreter.runtime.registry import BUILTINS

_COMPARISONS: dict[str, type[ast.cmpop]] = {
    "is": ast.Eq,
    "<": ast.Lt,
    "<=": ast.LtE,
    ">": ast.Gt,
    ">=": ast.GtE,
    "in": ast.In,
    "not in": ast.NotIn,
}
_OPERATORS: dict[str, type[ast.operator]] = {"plus": ast.Add, "minus": ast.Sub, "times": ast.Mult}
# Python's compiler refuses 21 nested loops, and one expression may need five.
_DEEPEST_LOOP = 12
_SHORT_LIST = 64


class _NoThing:
    kinds = frozenset[str]()


def _is_a_thing(node: code.Expression) -> bool:
    """Or nothing. Either equals only itself."""
    if isinstance(node, code.Read):
        return isinstance(types.present(node.field.type), types.ThingType)
    return isinstance(node, code.Constant) and (node.value is None or type(node.value) is Thing)


class ExpressionLowering(Writer):
    def __init__(self, routine: str, namespace: Namespace) -> None:
        super().__init__(routine, namespace)
        self._functions = 0
        self._acts = False

    def statements(self, block: code.Block) -> None:
        raise NotImplementedError

    def values(self, *nodes: code.Expression) -> list[ast.expr]:
        """The parts of one statement."""
        outer, self._acts = self._acts, code.acts(*nodes)
        lowered = self._operands(nodes)
        self._acts = outer
        return lowered

    def _operands(self, nodes: Sequence[code.Expression]) -> list[ast.expr]:
        """Where one may change the game, each is worked out in its turn."""
        if self._acts and len(nodes) > 1:
            return [self.kept(self._expression(node)) for node in nodes]
        return [self._expression(node) for node in nodes]

    def _expression(self, node: code.Expression) -> ast.expr:
        lower = self._expression
        match node:
            case code.Constant(value):
                return self.constant(value)
            case code.Local(name):
                return self.local(name)
            case code.Read(field, subject):
                owner = self.noted("@read", lower(subject or code.NOTHING), self.constant(field))
                if not field.changing:
                    return py.item(py.attribute(owner, "printed"), field.name)
                column = py.item(py.of_state("columns"), field.slot)
                owner = self.kept(owner) if self._acts else owner
                return py.call(py.attribute(column, "get"), owner, self.constant(field.default))
            case code.Call(span, name, arguments):
                return self._call(span, name, self._operands(arguments))
            case code.Apply(span, function, arguments):
                return self.apply(span, *self._operands((function, *arguments)))
            case code.Function():
                self._functions += 1
                name = self.namespace.closure_name(
                    node, f"{self.routine}/given{self._functions - 1}"
                )
                captured = self._define(name, node.span, node.parameters, node.body)
                return py.call(self.constant(partial), py.load(name), *captured)
            case code.Arithmetic():
                return self._arithmetic(node)
            case code.Compare():
                return self._compare(node)
            case code.IsKind(subject, kind):
                either = [self.noted("@read", lower(subject)), self.constant(_NoThing)]
                kinds = py.attribute(ast.BoolOp(ast.Or(), either), "kinds")
                return py.compare(ast.Constant(kind), ast.In(), kinds)
            case code.Not(operand):
                return py.negated(lower(operand))
            case code.Logic():
                return self._logic(node)
            case code.Conditional(condition, then, otherwise):
                return self._either(lower(condition), then, otherwise)
            case code.Otherwise(value, fallback):
                result = self.temporary(lower(value))
                with self.block() as missing:
                    self.write(py.assign(result, lower(fallback)))
                self.write(ast.If(py.is_none(py.load(result)), missing, []))
                return py.load(result)
            case code.ListOf(items):
                return py.tuple_of(self._operands(items))
            case code.Loop():
                return self._loop(node)
        raise AssertionError(node)

    def _call(self, span: Span, name: str, given: list[ast.expr]) -> ast.expr:
        if self.is_explaining:
            for place in BUILTINS[name].tells_apart if name in BUILTINS else ():
                given[place] = self.noted("@read", given[place])
        elif shortcut := written_out(self, span, name, given):
            return shortcut
        elif self.loops < _DEEPEST_LOOP and (
            routine := self.namespace.costs.copy_of(name, self.level)
        ):
            return self._copy(span, routine, given)
        return self.call(span, name, *given)

    def _copy(self, span: Span, routine: Routine, given: list[ast.expr]) -> ast.expr:
        *steps, last = routine.body
        assert isinstance(last, code.Return)
        arguments = dict(zip(routine.parameters, map(self.kept, given), strict=True))
        changed = {n.name for n in code.walk(*steps) if isinstance(n, code.SetLocal)}
        unchanged = {name: value for name, value in arguments.items() if name not in changed}
        with self.copying(span, unchanged):
            for name in arguments:
                if name in changed:
                    self.write(py.assign(self.name_of(name), arguments[name]))
            self.statements(tuple(steps))
            return self.values(last.value)[0]

    def _compare(self, node: code.Compare) -> ast.expr:
        sign, (left, right) = node.sign, self._operands((node.left, node.right))
        is_search = sign.endswith("in") and not isinstance(node.right, code.ListOf)
        if self.is_explaining and sign in ("is", "in", "not in"):
            right = py.state_method("search", right) if is_search else right
            return self.noted("@compare", left, ast.Constant(sign), right)
        if is_search:
            found = self._search(self.kept(left), self.kept(right))
            return found if sign == "in" else py.negated(found)
        if sign[0] in "<>":
            left, right = self.kept(left), self.kept(right)
            self.pay_for_fractions(left, right)
        if sign == "is" and (_is_a_thing(node.left) or _is_a_thing(node.right)):
            return py.compare(left, ast.Is(), right)
        return py.compare(left, _COMPARISONS[sign](), right)

    def _search(self, item: ast.expr, items: ast.expr) -> ast.expr:
        """Looking for a thing in a short list is too quick to charge for."""
        length = py.call(self.constant(len), items)
        is_short = py.compare(length, ast.Lt(), ast.Constant(_SHORT_LIST))
        return ast.IfExp(
            ast.BoolOp(ast.And(), [self.is_a(item, Thing), is_short]),
            py.compare(py.again(item), ast.In(), py.again(items)),
            py.call(self.constant(holds), py.load(py.STATE), py.again(item), py.again(items)),
        )

    def _arithmetic(self, node: code.Arithmetic) -> ast.expr:
        match node:
            case code.Arithmetic(
                _, code.Constant(top), (code.Operation("over", code.Constant(bottom)),)
            ):
                with suppress(TroubleError):
                    return self.constant(quotient(top, bottom))
        result = self.temporary(self._expression(node.first))
        for operation in node.rest:
            operand = self._expression(operation.operand)
            if operator := _OPERATORS.get(operation.operator):
                self.write(py.assign(result, ast.BinOp(py.load(result), operator(), operand)))
                self._bound(result, node.span)
            else:
                made = self.call(node.span, f"@{operation.operator}", py.load(result), operand)
                self.write(py.assign(result, made))
        return py.load(result)

    def _bound(self, name: str, span: Span) -> None:
        is_whole = self.is_a(py.load(name), int)
        ends: list[ast.expr] = [py.load(name), ast.Constant(limits.NUMBER)]
        is_small = ast.Compare(ast.Constant(-limits.NUMBER), [ast.Lt(), ast.Lt()], ends)
        mended = py.assign(name, py.call(self.constant(settled), py.load(py.STATE), py.load(name)))
        self.write(
            ast.If(py.negated(ast.BoolOp(ast.And(), [is_whole, is_small])), [mended], []), span
        )

    def _logic(self, node: code.Logic) -> ast.expr:
        """Operands that need no statements run together, as in `a and b`."""
        runs: list[tuple[list[ast.stmt], list[ast.expr]]] = []
        for operand in node.operands:
            with self.block() as needed:
                value = self._expression(operand)
                value = value if runs else self.paid_for(value, node)
            if needed or not runs:
                runs.append((needed, []))
            runs[-1][1].append(value)
        word = ast.And() if node.word == "and" else ast.Or()
        (needed, first), *rest = [
            (needed, ast.BoolOp(word, run) if len(run) > 1 else run[0]) for needed, run in runs
        ]
        for statement in needed:
            self.write(statement)
        if not rest:
            return first
        result = self.temporary(first)
        for needed, value in rest:
            is_open = py.load(result) if node.word == "and" else py.negated(py.load(result))
            self.write(ast.If(is_open, [*needed, py.assign(result, value)], []))
        return py.load(result)

    def _either(self, test: ast.expr, *branches: code.Expression) -> ast.expr:
        blocks, values = [], []
        for branch in branches:
            with self.block() as needed:
                values.append(self._expression(branch))
            blocks.append(needed)
        if not any(blocks):
            return ast.IfExp(test, *values)
        result = self.temporary(test)
        then, otherwise = ([*b, py.assign(result, v)] for b, v in zip(blocks, values, strict=True))
        self.write(ast.If(py.load(result), then, otherwise))
        return py.load(result)

    def _loop(self, node: code.Loop) -> ast.expr:
        if self.loops >= _DEEPEST_LOOP and not self.level:
            name = f"{self.routine}/loop{self.namespace.line((node.span,))}"
            given = (*self._define(name, node.span, (), node), py.load(py.STATE), py.load(py.DEPTH))
            return self.located(py.call(py.load(name), *given), node.span)
        is_collecting, is_every = node.purpose == "collect", node.purpose == "every"
        result = self.temporary(
            ast.List([], ast.Load()) if is_collecting else ast.Constant(is_every)
        )
        with ExitStack() as loops:
            for each in node.generators:
                items = self._expression(each.source)
                loops.enter_context(self.loop(node.span, each.name, items, node))
                if each.where:
                    self.write(
                        ast.If(py.negated(self._expression(each.where)), [ast.Continue()], [])
                    )
            item = self._expression(node.item)
            if is_collecting:
                self.write(ast.Expr(py.call(py.attribute(py.load(result), "append"), item)))
            else:
                settled: list[ast.stmt] = [
                    py.assign(result, ast.Constant(not is_every)),
                    ast.Break(),
                ]
                self.write(ast.If(py.negated(item) if is_every else item, settled, []))
        return (
            self._call(node.span, "@collected", [py.load(result)])
            if is_collecting
            else py.load(result)
        )

    def _define(
        self, name: str, span: Span, parameters: tuple[str, ...], body: code.Expression
    ) -> list[ast.expr]:
        """A top-level function, so that a frame can hold it. Gives the values that it captures."""
        captured = sorted(code.free_locals(body) - set(parameters))
        with self.block(loops=-self.loops) as written:
            self.enter(body)
            self.write(ast.Return(self.values(body)[0]))
        signature = py.parameters([*captured, py.STATE, py.DEPTH, *parameters])
        self.definitions.append(self.located(py.function(name, signature, written), span))
        return [py.load(each) for each in captured]
