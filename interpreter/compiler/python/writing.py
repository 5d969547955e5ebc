"""What is kept track of while one routine is written out as Python."""

import ast
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from enum import Enum, auto
from itertools import count
from typing import Any, Protocol, TypeVar

from chitlang.dsl import code, limits
from chitlang.dsl.source import Span
from chitlang.interpreter.compiler.costs import Costs, behind_gate
from chitlang.interpreter.compiler.python import nodes as py
from chitlang.interpreter.compiler.python.stops import Stop

Node = TypeVar("Node", ast.expr, ast.stmt)
_NODES_PER_STEP = 16
_COST_OF_COMPARING_FRACTIONS = 2


class Mode(Enum):
    PLAIN = auto()
    TRACED = auto()
    """Tells the state's probe of each clause that applies."""
    EXPLAINING = auto()
    """Also of each question, and of each look at a thing or change to one."""


class Namespace(Protocol):
    """Where compiled code finds what lies outside it."""

    mode: Mode
    costs: Costs

    def callee(self, name: str) -> str: ...
    def constant(self, value: Any) -> str: ...
    def line(self, chain: tuple[Span, ...]) -> int: ...
    def note_pause(self, routine: str, point: int, stop: Stop) -> None: ...
    def closure_name(self, node: code.Function, usual: str) -> str: ...


class Writer:
    def __init__(self, routine: str, namespace: Namespace) -> None:
        self.routine, self.namespace = routine, namespace
        self.is_explaining = namespace.mode is Mode.EXPLAINING
        self.definitions: list[ast.stmt] = []
        self.loops = 0
        self._written: list[ast.stmt] = []
        self._numbers = count()
        self._callers: tuple[Span, ...] = ()
        self._arguments: Mapping[str, ast.expr] = {}
        self._suffix = ""

    @property
    def level(self) -> int:
        """How many routines deep the copy being written is."""
        return len(self._callers)

    @contextmanager
    def block(self, loops: int = 0) -> Iterator[list[ast.stmt]]:
        """Gathers what is written meanwhile, in place of the block round it."""
        outer, self._written = self._written, []
        self.loops += loops
        yield self._written
        self.loops -= loops
        self._written = outer

    @contextmanager
    def copying(self, call: Span, arguments: Mapping[str, ast.expr]) -> Iterator[None]:
        outer = self._callers, self._arguments, self._suffix
        self._callers, self._arguments = (call, *self._callers), arguments
        self._suffix = f"~{next(self._numbers)}"
        yield
        self._callers, self._arguments, self._suffix = outer

    def write(self, statement: ast.stmt, span: Span | None = None) -> None:
        self._written.append(self.located(statement, span) if span else statement)

    def located(self, node: Node, span: Span) -> Node:
        node.lineno = self.namespace.line((span, *self._callers))
        return node

    def name_of(self, local: str) -> str:
        return local + self._suffix

    def local(self, name: str) -> ast.expr:
        given = self._arguments.get(name)
        return py.again(given) if given else py.load(self.name_of(name))

    def temporary(self, value: ast.expr) -> str:
        name = f"~{next(self._numbers)}"
        self.write(py.assign(name, value))
        return name

    def kept(self, value: ast.expr) -> ast.expr:
        """The same value, in a form that can be used more than once."""
        is_simple = isinstance(value, ast.Name | ast.Constant)
        return value if is_simple else py.load(self.temporary(value))

    def constant(self, value: Any) -> ast.expr:
        if value is None or type(value) in (bool, int, str):
            return ast.Constant(value)
        return py.load(self.namespace.constant(value))

    def is_a(self, simple: ast.expr, sort: type) -> ast.expr:
        its_sort = py.call(self.constant(type), py.again(simple))
        return py.compare(its_sort, ast.Is(), self.constant(sort))

    def call(self, span: Span, name: str, *arguments: ast.expr) -> ast.expr:
        return self.apply(span, py.load(self.namespace.callee(name)), *arguments)

    def apply(self, span: Span, function: ast.expr, *arguments: ast.expr) -> ast.expr:
        depth = py.load(py.DEPTH)
        if self.level:
            depth = ast.BinOp(depth, ast.Add(), ast.Constant(self.level))
        made = py.call(function, py.load(py.STATE), depth, *arguments)
        return self.located(made, span)

    def noted(self, note: str, value: ast.expr, *details: ast.expr) -> ast.expr:
        if not self.is_explaining:
            return value
        function = py.load(self.namespace.callee(note))
        return py.call(function, py.load(py.STATE), py.load(py.DEPTH), value, *details)

    # Limits

    def enter(self, *body: code.Code) -> None:
        self.write(ast.AugAssign(ast.Name(py.DEPTH, ast.Store()), ast.Add(), ast.Constant(1)))
        self.spend(ast.Constant(self.cost(*body)))

    def spend(self, steps: ast.expr, checked: bool = True) -> None:
        left = ast.Attribute(py.load(py.STATE), "steps", ast.Store())
        self.write(ast.AugAssign(left, ast.Sub(), steps))
        if checked:
            spent = py.compare(py.of_state("steps"), ast.Lt(), ast.Constant(0))
            deep = py.compare(py.load(py.DEPTH), ast.Gt(), ast.Constant(limits.CALL_DEPTH))
            overrun = ast.Expr(py.state_method("overrun", py.load(py.DEPTH)))
            self.write(ast.If(ast.BoolOp(ast.Or(), [spent, deep]), [overrun], []))

    def pay_for_fractions(self, *numbers: ast.expr) -> None:
        """To compare one takes as long as a dozen comparisons of whole numbers."""
        tests = [self.is_a(each, int) for each in numbers if not isinstance(each, ast.Constant)]
        if tests:
            with self.block() as charge:
                self.spend(ast.Constant(_COST_OF_COMPARING_FRACTIONS), checked=False)
            are_whole = ast.BoolOp(ast.And(), tests) if tests[1:] else tests[0]
            self.write(ast.If(py.negated(are_whole), charge, []))

    def cost(self, *body: code.Code) -> int:
        """A long body costs more a turn, or the limit on steps would not limit time."""
        return 1 + self.namespace.costs.size(self.level, *body) // _NODES_PER_STEP

    def paid_for(self, test: ast.expr, node: code.Code) -> ast.expr:
        """If the test is of a gate, what lies behind is charged for only when it is open."""
        if not (behind := behind_gate(node)):
            return test
        test = self.kept(test)
        with self.block() as payment:
            self.spend(ast.Constant(self.cost(*behind)), checked=False)
        self.write(ast.If(test, payment, []))
        return py.again(test)

    @contextmanager
    def loop(self, span: Span, name: str, items: ast.expr, *body: code.Code) -> Iterator[None]:
        items = self.kept(items)
        with self.block() as entered:
            length = py.call(self.constant(len), py.again(items))
            steps = ast.BinOp(length, ast.Mult(), ast.Constant(self.cost(*body)))
            self.spend(steps)
            with self.block(loops=1) as turn:
                yield
            self.write(ast.For(py.store(self.name_of(name)), items, turn or [ast.Pass()], []))
        self.write(ast.If(py.again(items), entered, []), span)
