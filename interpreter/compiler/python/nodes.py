"""Shorthand for the Python syntax nodes that compiled rules are made of."""

import ast
from collections.abc import Sequence
from typing import Any

STATE, DEPTH = "state", "depth"


def load(name: str) -> ast.expr:
    return ast.Name(name, ast.Load())


def store(name: str) -> ast.expr:
    return ast.Name(name, ast.Store())


def assign(name: str, value: ast.expr) -> ast.stmt:
    return ast.Assign([store(name)], value)


def attribute(owner: ast.expr, name: str) -> ast.expr:
    return ast.Attribute(owner, name, ast.Load())


def item(owner: ast.expr, key: str | int) -> ast.expr:
    return ast.Subscript(owner, ast.Constant(key), ast.Load())


def call(function: ast.expr, *arguments: ast.expr) -> ast.expr:
    return ast.Call(function, list(arguments), [])


def of_state(name: str) -> ast.expr:
    return attribute(load(STATE), name)


def state_method(name: str, *arguments: ast.expr) -> ast.expr:
    return call(of_state(name), *arguments)


def again(simple: ast.expr) -> ast.expr:
    """A node has one place in the tree, where it takes its line."""
    if isinstance(simple, ast.Name):
        return load(simple.id)
    assert isinstance(simple, ast.Constant)
    return ast.Constant(simple.value)


def negated(test: ast.expr) -> ast.expr:
    return ast.UnaryOp(ast.Not(), test)


def is_none(value: ast.expr) -> ast.expr:
    return compare(value, ast.Is(), ast.Constant(None))


def compare(left: ast.expr, operator: ast.cmpop, right: ast.expr) -> ast.expr:
    return ast.Compare(left, [operator], [right])


def tuple_of(items: Sequence[ast.expr]) -> ast.expr:
    return ast.Tuple(list(items), ast.Load())


def parameters(names: Sequence[str], optional: int = 0, **keywords: Any) -> ast.arguments:
    return ast.arguments(
        posonlyargs=[],
        args=[ast.arg(name) for name in names],
        kwonlyargs=[ast.arg(name) for name in keywords],
        kw_defaults=[ast.Constant(default) for default in keywords.values()],
        defaults=[ast.Constant(None) for _ in range(optional)],
    )


def function(name: str, signature: ast.arguments, body: list[ast.stmt]) -> ast.stmt:
    extras: dict[str, Any] = {"decorator_list": [], "type_params": []}
    known = {key: value for key, value in extras.items() if key in ast.FunctionDef._fields}
    definition: ast.stmt = ast.FunctionDef(name=name, args=signature, body=body, **known)
    return definition


def spread_lines(root: ast.AST) -> None:
    """Give each node without a line its parent's. A line number stands for a place in a rule."""
    waiting: list[tuple[Any, int]] = [(root, 1)]
    while waiting:
        node, line = waiting.pop()
        node.lineno = node.end_lineno = line = getattr(node, "lineno", line)
        node.col_offset = node.end_col_offset = 0
        for name in node._fields:
            part = getattr(node, name, None)
            if type(part) is list:
                waiting += [(child, line) for child in part if isinstance(child, ast.AST)]
            elif isinstance(part, ast.AST) and (part._fields or part._attributes):
                waiting.append((part, line))
