"""Names, types and expressions."""

from __future__ import annotations

from fractions import Fraction

from attrs import field, frozen

from chitlang.dsl.source import Span


@frozen
class Node:
    span: Span = field(eq=False, repr=False)


@frozen
class Name(Node):
    text: str


@frozen
class About:
    """What lets a declaration be pointed at."""

    citations: tuple[str, ...] = ()
    provenance: str | None = None
    summary: str = ""
    doubt: str = ""
    """For a ruling, what the rulebook leaves unclear."""


@frozen
class NamedType(Node):
    name: Name


@frozen
class MaybeType(Node):
    inner: TypeSyntax


@frozen
class ListType(Node):
    item: TypeSyntax


@frozen
class TypeVariable(Node):
    name: Name


@frozen
class FunctionType(Node):
    parameters: tuple[TypeSyntax, ...]
    result: TypeSyntax


TypeSyntax = NamedType | MaybeType | ListType | TypeVariable | FunctionType


@frozen
class Expression(Node):
    pass


@frozen
class Literal(Expression):
    value: int | Fraction | bool | None


@frozen
class Text(Expression):
    parts: tuple[str | Expression, ...]


@frozen
class Reference(Expression):
    name: Name


@frozen
class Attribute(Expression):
    subject: Expression
    name: Name


@frozen
class Call(Expression):
    name: Name
    arguments: tuple[Expression, ...]


@frozen
class Function(Expression):
    parameters: tuple[Name, ...]
    body: Expression


@frozen
class ListOf(Expression):
    items: tuple[Expression, ...]


@frozen
class AllOf(Expression):
    kind: Name


@frozen
class Setting(Node):
    name: Name
    value: Expression
    provenance: str | None = None


@frozen
class New(Expression):
    kinds: tuple[Name, ...]
    settings: tuple[Setting, ...]


@frozen
class Minus(Expression):
    operand: Expression


@frozen
class The(Expression):
    operand: Expression
    kind: Name | None


@frozen
class Not(Expression):
    operand: Expression


@frozen
class Arithmetic(Expression):
    """A flat chain, so that a long sum is not a deep tree."""

    first: Expression
    rest: tuple[tuple[str, Expression], ...]


@frozen
class Range(Expression):
    low: Expression
    high: Expression


@frozen
class Otherwise(Expression):
    value: Expression
    fallback: Expression


@frozen
class Compare(Expression):
    left: Expression
    sign: str
    right: Expression


@frozen
class Empty(Node):
    pass


@frozen
class Is(Expression):
    subject: Expression
    negated: bool
    what: Expression | Name | Empty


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
class Generator(Node):
    name: Name
    source: Expression
    where: Expression | None


@frozen
class Collect(Expression):
    item: Expression
    generators: tuple[Generator, ...]


@frozen
class Quantified(Expression):
    quantifier: str
    generator: Generator
    test: Expression


@frozen
class During(Expression):
    moment: Name


@frozen
class Apart(Expression):
    question: Expression
    rule: Name


@frozen
class Happened(Expression):
    deed: Expression
    period: Name


@frozen
class Agrees(Expression):
    player: Expression
    secretly: bool
    prompt: Text


@frozen
class Handful(Expression):
    """Dice that are thrown together, such as 2d6."""

    number: int
    sides: int
