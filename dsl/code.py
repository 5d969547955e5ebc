"""Checked code: the few forms that the language's many come down to, with names resolved.

A call names a routine, a question, an occasion or a built-in. Names that start with `@` are
built-ins that stand behind a piece of syntax.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from attrs import evolve, field, fields, frozen

from chitlang.dsl.source import Span
from chitlang.dsl.things import Field
from chitlang.dsl.values import key


@frozen
class Code:
    pass


@frozen
class Expression(Code):
    pass


@frozen
class Constant(Expression):
    value: Any = field(eq=key)


@frozen
class Local(Expression):
    name: str


@frozen
class Read(Expression):
    field: Field
    subject: Expression | None


@frozen
class Call(Expression):
    span: Span = field(eq=False)
    name: str
    arguments: tuple[Expression, ...]
    acts: bool = False
    """Whether it may change the game, or pause it."""


@frozen
class Apply(Expression):
    span: Span = field(eq=False)
    function: Expression
    arguments: tuple[Expression, ...]


@frozen
class Function(Expression):
    span: Span = field(eq=False)
    parameters: tuple[str, ...]
    body: Expression


@frozen
class Operation(Code):
    operator: str
    operand: Expression


@frozen
class Arithmetic(Expression):
    span: Span = field(eq=False)
    first: Expression
    rest: tuple[Operation, ...]


@frozen
class Compare(Expression):
    sign: str
    left: Expression
    right: Expression


@frozen
class IsKind(Expression):
    subject: Expression
    kind: str


@frozen
class Not(Expression):
    operand: Expression


@frozen
class Logic(Expression):
    word: str
    operands: tuple[Expression, ...]


@frozen
class Conditional(Expression):
    condition: Expression
    then: Expression
    otherwise: Expression


@frozen
class Otherwise(Expression):
    value: Expression
    fallback: Expression


@frozen
class ListOf(Expression):
    items: tuple[Expression, ...]


@frozen
class Generator(Code):
    name: str
    source: Expression
    where: Expression | None


@frozen
class Loop(Expression):
    span: Span = field(eq=False)
    purpose: str
    """One of collect, some and every."""
    generators: tuple[Generator, ...]
    item: Expression


@frozen
class Statement(Code):
    span: Span


Block = tuple[Statement, ...]


@frozen
class SetLocal(Statement):
    name: str
    value: Expression


@frozen
class SetField(Statement):
    field: Field
    subject: Expression | None
    value: Expression


@frozen
class Evaluate(Statement):
    value: Expression


@frozen
class Return(Statement):
    value: Expression


@frozen
class Stop(Statement):
    pass


@frozen
class If(Statement):
    condition: Expression
    then: Block
    otherwise: Block = ()


@frozen
class ForEach(Statement):
    name: str
    source: Expression
    body: Block


@frozen
class While(Statement):
    condition: Expression
    body: Block


YES = Constant(True)
NOTHING = Constant(None)


def parameter(position: int) -> Local:
    """Parameters go by position, so that every clause about one target shares them."""
    return Local(f"#{position}")


def stem(local: str) -> str:
    """A local's name, less what makes it unique in its routine."""
    return local.partition("@")[0]


def all_of(conditions: list[Expression]) -> Expression:
    if len(conditions) < 2:
        return conditions[0] if conditions else YES
    return Logic("and", tuple(conditions))


@cache
def _part_names(sort: type) -> tuple[str, ...]:
    return (
        () if sort is Constant else tuple(each.name for each in fields(sort) if each.name != "span")
    )


def walk(*roots: Code, skips: Callable[[Code], object] | None = None) -> Iterator[Code]:
    """The roots and every node within them, except within those that it `skips`."""
    waiting = list(roots)
    while waiting:
        yield (node := waiting.pop())
        sort: type = type(node)
        for name in () if skips and skips(node) else _part_names(sort):
            if isinstance(part := getattr(node, name), Code):
                waiting.append(part)
            elif type(part) is tuple:
                waiting += [each for each in part if isinstance(each, Code)]


def rewritten(node: Any, change: Callable[[Code], Code]) -> Any:
    """A node or a block, with every node changed, innermost first."""
    if not isinstance(node, Code):
        return tuple(rewritten(each, change) for each in node) if type(node) is tuple else node
    sort: type = type(node)
    parts = {name: rewritten(getattr(node, name), change) for name in _part_names(sort)}
    return change(evolve(node, **parts))


def acts(*roots: Code) -> bool:
    return any(isinstance(node, Call) and node.acts for node in walk(*roots))


def called_names(*roots: Code) -> set[str]:
    return {node.name for node in walk(*roots) if isinstance(node, Call)}


def free_locals(*roots: Code) -> set[str]:
    """The locals that an expression takes from outside. No two locals of a routine share a name."""
    used: set[str] = set()
    bound: set[str] = set()
    for node in walk(*roots):
        match node:
            case Local(name):
                used.add(name)
            case Generator(name):
                bound.add(name)
            case Function(parameters=parameters):
                bound.update(parameters)
    return used - bound
