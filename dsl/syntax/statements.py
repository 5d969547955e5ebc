"""What a procedure, a reaction or an example does, line by line."""

from __future__ import annotations

from attrs import frozen

from chitlang.dsl.syntax.expressions import Expression, Generator, Name, Node, Text, TypeSyntax


@frozen
class Statement(Node):
    pass


Block = tuple[Statement, ...]


@frozen
class Let(Statement):
    name: Name
    type: TypeSyntax | None
    value: Expression


@frozen
class Assign(Statement):
    target: Expression
    sign: str
    value: Expression


@frozen
class Do(Statement):
    action: Expression


@frozen
class Return(Statement):
    value: Expression | None


@frozen
class Stop(Statement):
    pass


@frozen
class Proceed(Statement):
    pass


@frozen
class Log(Statement):
    word: str
    text: Text
    reader: Expression | None


@frozen
class End(Statement):
    winners: Expression | None
    payoffs: Expression | None = None


@frozen
class SetUp(Statement):
    """A table, with an assignment for each of its cells."""

    assignments: tuple[Assign, ...]


@frozen
class If(Statement):
    condition: Expression
    then: Block
    otherwise: Block


@frozen
class ForEach(Statement):
    generator: Generator
    body: Block
    at_once: bool


@frozen
class While(Statement):
    condition: Expression
    body: Block


@frozen
class Pick(Statement):
    player: Expression
    secretly: bool
    name: Name
    source: Expression
    prompt: Text
    label: Expression | None
    default: Expression | None
    pass_label: Text | None


@frozen
class MenuOption(Node):
    is_default: bool
    name: Name
    label: Text
    generators: tuple[Generator, ...]
    condition: Expression | None
    body: Block


@frozen
class Menu(Statement):
    player: Expression
    secretly: bool
    prompt: Text
    options: tuple[MenuOption, ...]


@frozen
class ForAny(Statement):
    generator: Generator


@frozen
class Play(Statement):
    action: Expression | None
    first_step: Name | None
    until_step: Name | None


@frozen
class Choose(Statement):
    """A name stands for one of the words `pass` and `default`."""

    answers: tuple[Expression | Name, ...]


@frozen
class Dice(Statement):
    results: tuple[Expression, ...]


@frozen
class Expect(Statement):
    claim: Expression
    odds: Expression | None


@frozen
class ExpectFault(Statement):
    words: str


@frozen
class KeepFixed(Statement):
    question: Expression
    until: Name
