"""Translates the primitives: Python in which every value is a plain 64-bit number."""

import ast
import inspect
from collections.abc import Callable
from functools import cache
from math import isqrt
from textwrap import dedent
from typing import Any, NoReturn, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])
RAW: dict[object, bool] = {}
"""Each such function, and whether it takes and gives whole numbers in place of words."""


def raw(function: Callable[..., Any]) -> Callable[..., Any]:
    """Its callers see values, where it sees their words."""
    RAW[function] = False
    return function


def on_wholes(function: Function) -> Function:
    """It runs in Python too, and gives the same if nothing in it outgrows 63 bits."""
    RAW[function] = True
    return function


def _instruction(text: str) -> Any:
    return _Instruction(text)


class _Instruction(str):
    pass


def _address(place: int) -> str:
    return f"(i32.wrap_i64 {{{place}}})"


def _action(text: str) -> Any:
    return _instruction(f"(block (result i64) {text} (i64.const 0))")


load: Callable[[int], int] = _instruction(f"(i64.load32_s {_address(0)})")
load_long: Callable[[int], int] = _instruction(f"(i64.load {_address(0)})")
store: Callable[[int, int], None] = _action(f"(i64.store32 {_address(0)} {{1}})")
store_long: Callable[[int, int], None] = _action(f"(i64.store {_address(0)} {{1}})")
copy: Callable[[int, int, int], None] = _action(
    f"(memory.copy {_address(0)} {_address(1)} {_address(2)})"
)
fill_with_nothing: Callable[[int, int], None] = _action(
    f"(memory.fill {_address(0)} (i32.const 0) {_address(1)})"
)
copy_four: Callable[[int, int], None] = _action(
    f"(v128.store {_address(0)} (v128.load {_address(1)}))"
)
match_four: Callable[[int, int], int] = _instruction(
    f"(i64.extend_i32_u (i32x4.bitmask (i32x4.eq (v128.load {_address(0)})"
    f" (i32x4.splat {_address(1)}))))"
)
"""A bit for each of the four words at an address that is the one wanted."""
lowest_bit: Callable[[int], int] = _instruction("(i64.ctz {0})")
leading_zeros: Callable[[int], int] = _instruction("(i64.clz {0})")
trap: Callable[[], NoReturn] = _action("(unreachable)")
_ROOT = _instruction("(i64.trunc_f64_s (f64.sqrt (f64.convert_i64_s {0})))")

# Division rounds toward 0, as the machine's does.
_OPERATORS = {
    **{ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.FloorDiv: "div_s", ast.Mod: "rem_s"},
    **{ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor"},
    **{ast.LShift: "shl", ast.RShift: "shr_s"},
}
COMPARISONS: dict[type, str] = {
    **{ast.Eq: "eq", ast.NotEq: "ne", ast.Lt: "lt_s", ast.LtE: "le_s"},
    **{ast.Gt: "gt_s", ast.GtE: "ge_s"},
}


@cache
def source_of(function: Callable[..., Any]) -> ast.FunctionDef:
    """Without its docstring."""
    node = ast.parse(dedent(inspect.getsource(function))).body[0]
    assert isinstance(node, ast.FunctionDef)
    node.body = node.body[ast.get_docstring(node) is not None :]
    return node


class RawFunction:
    def __init__(self, function: Any, label_of: Callable[[Any], str]) -> None:
        self._function, self._label_of = function, label_of
        self._names = [each.arg for each in source_of(function).args.args]
        self._locals = {name: f"${name}" for name in self._names}
        self._globals, self._declared = function.__globals__, list[str]()
        self._within: list[Any] = []

    def text(self) -> str:
        body = self._block(source_of(self._function).body)
        parameters = "".join(f"(param ${name} i64)" for name in self._names)
        declared = "".join(f"(local {name} i64)" for name in self._declared)
        label = self._label_of(self._function)
        return f"(func {label} {parameters} (result i64) {declared} {body} (i64.const 0))"

    def _new_local(self) -> str:
        self._declared.append(f"$l{len(self._declared)}")
        return self._declared[-1]

    def _set(self, name: str, value: str) -> str:
        if name not in self._locals:
            self._locals[name] = self._new_local()
        return f"(local.set {self._locals[name]} {value})"

    def _block(self, statements: list[ast.stmt]) -> str:
        return " ".join(map(self._statement, statements))

    def _statement(self, node: ast.stmt) -> str:
        match node:
            case ast.Assign([ast.Name(name)], value):
                return self._set(name, self._value(value))
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                stacked = " ".join(map(self._value, values))
                return stacked + "".join(self._set(ast.unparse(t), "") for t in targets[::-1])
            case ast.AugAssign(ast.Name(name), operator, value):
                return self._set(name, self._value(ast.BinOp(ast.Name(name), operator, value)))
            case ast.If(test, then, otherwise):
                test_text, blocks = self._test(test), map(self._block, (then, otherwise))
                return "(if {} (then {}) (else {}))".format(test_text, *blocks)
            case ast.While(test, body):
                return f"(loop $again (if {self._test(test)} (then {self._block(body)} br $again)))"
            case ast.For(ast.Name(name), ast.Call(ast.Name("range"), [low, high, step]), body):
                start, last = self._set(name, self._value(low)), self._set("", self._value(high))
                end = self._locals.pop("")
                onward = self._block([*body, ast.AugAssign(ast.Name(name), ast.Add(), step)])
                test = f"(i64.lt_s (local.get {self._locals[name]}) (local.get {end}))"  # type: ignore[assignment]
                return f"{start} {last} (loop $again (if {test} (then {onward} br $again)))"
            case ast.Return(result):
                way = "br $done" if self._within else "return"
                return f"({way} {self._value(result or ast.Constant(0))})"
            case ast.Expr(value):
                return f"(drop {self._value(value)})"
        raise NotImplementedError(ast.unparse(node))

    def _test(self, node: ast.expr) -> str:
        match node:
            case ast.Compare(left, [sign], [right]):
                return f"(i64.{COMPARISONS[type(sign)]} {self._value(left)} {self._value(right)})"
            case ast.UnaryOp(ast.Not(), operand):
                return f"(i32.eqz {self._test(operand)})"
            case ast.BoolOp(word, [first, *rest]):
                others = self._test(ast.BoolOp(word, rest) if rest[1:] else rest[0])
                is_and = isinstance(word, ast.And)
                then, otherwise = (others, "i32.const 0") if is_and else ("i32.const 1", others)
                return f"(if (result i32) {self._test(first)} (then {then}) (else {otherwise}))"
        return f"(i64.ne {self._value(node)} (i64.const 0))"

    def _value(self, node: ast.expr) -> str:
        match node:
            case ast.Constant(int(number)):
                return f"(i64.const {int(number)})"
            case ast.Name(name) if name in self._locals:
                return f"(local.get {self._locals[name]})"
            case ast.Name(name):
                return f"(i64.const {int(self._globals[name])})"
            case ast.BinOp(left, operator, right):
                return (
                    f"(i64.{_OPERATORS[type(operator)]} {self._value(left)} {self._value(right)})"
                )
            case ast.UnaryOp(ast.USub(), operand):
                return f"(i64.sub (i64.const 0) {self._value(operand)})"
            case ast.IfExp(test, then, otherwise):
                branches = f"(then {self._value(then)}) (else {self._value(otherwise)})"
                return f"(if (result i64) {self._test(test)} {branches})"
            case ast.Call(ast.Name(name), arguments):
                return self._call(self._globals[name], [*map(self._value, arguments)])
            case ast.Compare(_, [_], _) | ast.BoolOp() | ast.UnaryOp(ast.Not()):
                return f"(i64.extend_i32_u {self._test(node)})"
        raise NotImplementedError(ast.unparse(node))

    def _call(self, function: Any, given: list[str]) -> str:
        """A helper is written out, unless it calls itself."""
        function = _ROOT if function is isqrt else function
        if isinstance(function, _Instruction):
            return function.format(*given)
        if function not in RAW and function not in (self._function, *self._within):
            outer, node = (self._locals, self._globals), source_of(function)
            self._locals, self._globals = {}, function.__globals__
            self._within.append(function)
            text = " ".join(map(self._set, (each.arg for each in node.args.args), given))
            text += f"(block $done (result i64) {self._block(node.body)} (i64.const 0))"
            self._within.pop()
            self._locals, self._globals = outer
            return f"(block (result i64) {text})"
        return f"(call {self._label_of(function)} {' '.join(given)})"
