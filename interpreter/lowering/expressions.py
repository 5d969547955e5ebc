"""Lowers expressions."""

import ast
from enum import Enum, auto
from functools import partial
from typing import Any, Protocol, TypeVar

from chitlang.dsl import code, limits
from chitlang.dsl.source import Span
from chitlang.interpreter.lowering import nodes as py

Node = TypeVar("Node", ast.expr, ast.stmt)
_COMPARISONS: dict[str, type[ast.cmpop]] = {
    "is": ast.Eq,
    "<": ast.Lt,
    "<=": ast.LtE,
    ">": ast.Gt,
    ">=": ast.GtE,
    "in": ast.In,
    "not in": ast.NotIn,
}
# Built-ins that learn something of which thing their last argument is.
_TELLING_APART = ("position", "exists", "in_play", "@in_play", "printed_title", "distinct")
_LONGEST_NESTED_CHAIN = 4
_NODES_PER_STEP = 16


class Mode(Enum):
    PLAIN = auto()
    TRACED = auto()
    """Tells the state's probe of each clause that applies."""
    EXPLAINING = auto()
    """Also of each question, and of each look at a thing or change to one."""


class Namespace(Protocol):
    """Where compiled code finds what lies outside it."""

    mode: Mode

    def callee(self, name: str) -> str: ...
    def constant(self, value: Any) -> str: ...
    def line(self, span: Span) -> int: ...
    def note_pause(self, routine: str, point: int, span: Span) -> None: ...


class _NoThing:
    kinds = frozenset[str]()


class ExpressionLowering:
    def __init__(self, routine: str, namespace: Namespace) -> None:
        self.routine = routine
        self.namespace = namespace
        self.definitions: list[ast.stmt] = []

    def located(self, node: Node, span: Span) -> Node:
        node.lineno = self.namespace.line(span)
        return node

    def constant(self, value: Any) -> ast.expr:
        if value is None or type(value) in (bool, int, str):
            return ast.Constant(value)
        return py.load(self.namespace.constant(value))

    def expression(self, node: code.Expression) -> ast.expr:
        lower = self.expression
        match node:
            case code.Constant(value):
                return self.constant(value)
            case code.Local(name):
                return py.load(name)
            case code.Read(field, subject):
                owner = self.noted("@read", lower(subject or code.NOTHING), self.constant(field))
                if not field.changing:
                    return py.item(py.attribute(owner, "printed"), field.name)
                column = py.item(py.attribute(py.load(py.STATE), "columns"), field.slot)
                return py.call(py.attribute(column, "get"), owner, self.constant(field.default))
            case code.Call(span, name, arguments):
                given = [*map(lower, arguments)]
                if name in _TELLING_APART:
                    given[-1] = self.noted("@read", given[-1])
                return self._call(span, name, *given)
            case code.Apply(span, function, arguments):
                return self._apply(span, lower(function), *map(lower, arguments))
            case code.Function():
                return self._function(node)
            case code.Arithmetic():
                return self._arithmetic(node)
            case code.Compare(sign, left, right):
                searched = sign.endswith("in")
                other = py.state_method("search", lower(right)) if searched else lower(right)
                if self.namespace.mode is Mode.EXPLAINING and sign in ("is", "in", "not in"):
                    return self.noted("@compare", lower(left), ast.Constant(sign), other)
                return py.compare(lower(left), _COMPARISONS[sign](), other)
            case code.IsKind(subject, kind):
                thing = ast.BoolOp(
                    ast.Or(), [self.noted("@read", lower(subject)), self.constant(_NoThing)]
                )
                return py.compare(ast.Constant(kind), ast.In(), py.attribute(thing, "kinds"))
            case code.Not(operand):
                return ast.UnaryOp(ast.Not(), lower(operand))
            case code.Logic(word, operands):
                return ast.BoolOp(ast.And() if word == "and" else ast.Or(), [*map(lower, operands)])
            case code.Conditional(condition, then, otherwise):
                return ast.IfExp(lower(condition), lower(then), lower(otherwise))
            case code.Otherwise(value, fallback):
                missing = py.compare(py.load("given"), ast.Is(), ast.Constant(None))
                either = ast.IfExp(missing, lower(fallback), py.load("given"))
                return py.call(ast.Lambda(py.parameters(["given"]), either), lower(value))
            case code.ListOf(items):
                return py.tuple_of([*map(lower, items)])
            case code.Loop():
                return self._loop(node)
        raise AssertionError(node)

    def noted(self, note: str, value: ast.expr, *details: ast.expr) -> ast.expr:
        if self.namespace.mode is not Mode.EXPLAINING:
            return value
        function = py.load(self.namespace.callee(note))
        return py.call(function, py.load(py.STATE), py.load(py.DEPTH), value, *details)

    def _call(self, span: Span, name: str, *arguments: ast.expr) -> ast.expr:
        return self._apply(span, py.load(self.namespace.callee(name)), *arguments)

    def _apply(self, span: Span, function: ast.expr, *arguments: ast.expr) -> ast.expr:
        return self.located(
            py.call(function, py.load(py.STATE), py.load(py.DEPTH), *arguments), span
        )

    def _arithmetic(self, node: code.Arithmetic) -> ast.expr:
        result = self.expression(node.first)
        operators = tuple(f"@{operation.operator}" for operation in node.rest)
        operands = [self.expression(operation.operand) for operation in node.rest]
        if len(operators) > _LONGEST_NESTED_CHAIN:
            return self._call(node.span, "@chain", self.constant(operators), result, *operands)
        for operator, operand in zip(operators, operands, strict=True):
            result = self._call(node.span, operator, result, operand)
        return result

    def _loop(self, node: code.Loop) -> ast.expr:
        generators = [
            ast.comprehension(
                py.store(each.name),
                self.charging(each.source, node),
                [self.expression(each.where)] if each.where else [],
                is_async=0,
            )
            for each in node.generators
        ]
        item = self.expression(node.item)
        if node.purpose == "collect":
            return self._call(node.span, "@collected", ast.ListComp(item, generators))
        test = self.constant(any if node.purpose == "some" else all)
        return self.located(py.call(test, ast.GeneratorExp(item, generators)), node.span)

    def _function(self, node: code.Function) -> ast.expr:
        """A top-level function with its captured values bound, so that a frame can hold it."""
        captured = sorted(code.free_locals(node))
        body = [*self.entering(node), ast.Return(self.expression(node.body))]
        name = f"{self.routine}/given{len(self.definitions)}"
        signature = py.parameters([*captured, py.STATE, py.DEPTH, *node.parameters])
        self.definitions.append(self.located(py.function(name, signature, body), node.span))
        return py.call(self.constant(partial), py.load(name), *map(py.load, captured))

    def entering(self, *body: code.Code) -> list[ast.stmt]:
        deeper = ast.AugAssign(ast.Name(py.DEPTH, ast.Store()), ast.Add(), ast.Constant(1))
        return [deeper, *self.spending(*body)]

    def charging(self, items: code.Expression, *body: code.Code) -> ast.expr:
        cost = _cost(*body)
        each = [ast.Constant(cost)] if cost > 1 else []
        return py.state_method("charge", self.expression(items), *each)

    def spending(self, *body: code.Code) -> list[ast.stmt]:
        steps = ast.Attribute(py.load(py.STATE), "steps", ast.Store())
        spent = py.compare(py.attribute(py.load(py.STATE), "steps"), ast.Lt(), ast.Constant(0))
        deep = py.compare(py.load(py.DEPTH), ast.Gt(), ast.Constant(limits.CALL_DEPTH))
        overrun = ast.Expr(py.state_method("overrun", py.load(py.DEPTH)))
        return [
            ast.AugAssign(steps, ast.Sub(), ast.Constant(_cost(*body))),
            ast.If(ast.BoolOp(ast.Or(), [spent, deep]), [overrun], []),
        ]


def _cost(*body: code.Code) -> int:
    """A long body costs more a turn, or the limit on steps would not limit time."""
    return 1 + sum(1 for _ in code.walk(*body)) // _NODES_PER_STEP
