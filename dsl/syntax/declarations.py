"""Top-level declarations, and the clauses that rules are made of."""

from __future__ import annotations

from attrs import frozen

from chitlang.dsl.diagnostics import Diagnostic, mistake
from chitlang.dsl.source import Source
from chitlang.dsl.syntax.expressions import (
    About,
    Expression,
    Name,
    Node,
    Reference,
    Setting,
    TypeSyntax,
)
from chitlang.dsl.syntax.statements import Block


@frozen
class Parameter(Node):
    name: Name
    type: TypeSyntax | None


@frozen
class Pattern(Node):
    value: Expression
    kind: Name | None


@frozen
class Clause(Node):
    pass


@frozen
class Aimed(Clause):
    """A clause about one value, permission, event or step."""

    target: Name
    patterns: tuple[Pattern, ...]
    condition: Expression | None


@frozen
class Occasion(Node):
    timing: str
    target: Name
    patterns: tuple[Pattern, ...]


@frozen
class Modifier(Aimed):
    sign: str
    amount: Expression
    stage: Name | None


@frozen
class Verdict(Aimed):
    word: str


@frozen
class Reaction(Aimed):
    timing: str
    body: Block


@frozen
class Skip(Aimed):
    pass


@frozen
class Move(Aimed):
    side: str
    anchor: Name


@frozen
class Exempt(Clause):
    subject: Name | None
    rules: tuple[Name, ...]
    condition: Expression | None


@frozen
class Whenever(Clause):
    condition: Expression
    subjects: tuple[Parameter, ...]
    checkpoints: tuple[Name, ...]
    body: Block


@frozen
class Ordering(Clause):
    relation: str
    rules: tuple[Name, ...]


@frozen
class Tagged(Clause):
    tags: tuple[Name, ...]


@frozen
class Named(Node):
    name: Name
    about: About


@frozen
class WrittenRule(Named):
    clauses: tuple[Clause, ...]


@frozen
class Preference(Node):
    option: Name
    home: Name
    amount: Expression
    condition: Expression | None


@frozen
class Goal(Named):
    preferences: tuple[Preference, ...]


@frozen
class Invariant(Named):
    parameters: tuple[Parameter, ...]
    claim: Expression
    occasion: Occasion | None
    """With one, it is a law about that."""


@frozen
class Tag(Named):
    pass


@frozen
class Link:
    stacked: bool
    name: Name


@frozen
class Secrecy:
    unless: Expression | None


@frozen
class Field(Named):
    """A field of a kind, or at the top level a variable of the game."""

    changing: bool
    type: TypeSyntax | None
    default: Expression | None
    link: Link | None
    until: Name | None
    secrecy: Secrecy | None


@frozen
class OptionalRule(Named):
    type: TypeSyntax | None
    default: Expression


@frozen
class InPlay(Node):
    condition: Expression


@frozen
class Players(Node):
    fewest: int
    most: int


@frozen
class Lasts(Node):
    decisions: int


@frozen
class MainPlay(Node):
    body: Block


@frozen
class Holder(Named):
    """A declaration with an indented body of fields, settings and rules."""

    kinds: tuple[Name, ...]
    members: tuple[Node, ...]


@frozen
class Kind(Holder):
    is_trait: bool


@frozen
class Thing(Holder):
    pass


@frozen
class Things(Node):
    things: tuple[Thing, ...]


@frozen
class Scenario(Holder):
    pass


@frozen
class Extend(Holder):
    """Adds to a kind, a scenario or a thing."""


@frozen
class Change(Holder):
    """Alters one thing."""


@frozen
class OpenRange(Node):
    bound: Expression
    upward: bool


@frozen
class Without(Node):
    kind: Name


@frozen
class Cell(Node):
    entries: tuple[Expression | Name | Without | OpenRange, ...]


@frozen
class Row(Node):
    cells: tuple[Cell, ...]


def refuse_ragged(row: Row, width: int) -> None:
    if len(row.cells) != width:
        cause = f"this row has {len(row.cells)} cells, and the table is {width} wide"
        raise mistake("Ragged table", row.span, cause)


def heading_of(cell: Cell) -> Name:
    match cell.entries:
        case (Reference(name=name),):
            return name
    raise mistake("Not a name", cell.span, "expected one name, in small letters and without quotes")


@frozen
class ThingTable(Node):
    """The kind is absent inside a board, which supplies it."""

    kind: Name | None
    about: About
    rows: tuple[Row, ...]


@frozen
class Numbering(Node):
    row_first: bool
    north_west: Name
    south_east: Name


@frozen
class Grid(Node):
    columns: int
    rows: int
    shape: str
    options: tuple[str, ...]
    numbering: Numbering | None


@frozen
class Key(Node):
    symbol: str
    settings: tuple[Setting, ...]
    kinds: tuple[Name, ...]
    is_hole: bool = False


@frozen
class PictureRow(Node):
    number: int
    symbols: str


@frozen
class Layer(Node):
    about: About
    keys: tuple[Key, ...]
    rows: tuple[PictureRow, ...]


@frozen
class Outline(Node):
    about: About
    rows: tuple[PictureRow, ...]


@frozen
class Line(Node):
    field: Name
    about: About
    kinds: tuple[Name, ...]
    cells: tuple[Name, ...]


@frozen
class Arrows(Node):
    field: Name
    about: About
    arrows: tuple[tuple[Name, tuple[Name, ...]], ...]


@frozen
class Hexsides(Node):
    sort: Name
    """A kind of hexside, or a field that lists the places across one."""
    about: About
    sides: tuple[tuple[Name, Name], ...]


@frozen
class Board(Named):
    kind: Name
    parts: tuple[Grid | Layer | Line | Arrows | ThingTable | Outline | Hexsides, ...]


@frozen
class Stage:
    name: Name
    manner: Name


@frozen
class Definition(Named):
    """Anything that can be called."""

    parameters: tuple[Parameter, ...]
    result: TypeSyntax | None


@frozen
class Value(Definition):
    revealed: bool
    body: Expression | Block
    stages: tuple[Stage, ...]
    refines: tuple[Name, ...]


@frozen
class Lookup(Definition):
    rows: tuple[Row, ...]


@frozen
class Permission(Definition):
    revealed: bool
    default: Expression | Block | None
    refines: tuple[Name, ...]


@frozen
class Routine(Definition):
    word: str
    body: Block


@frozen
class Step(Named):
    body: Block


@frozen
class Sequence(Definition):
    steps: tuple[Step, ...]


@frozen
class Builtin(Definition):
    word: str


@frozen
class Given(Node):
    scenario: Name | None
    players: int | None
    options: tuple[Setting, ...]


@frozen
class Example(Named):
    """An example's name is its title in quotes, so that it clashes with no other name."""

    word: str
    given: Given | None
    body: Block


@frozen
class Base:
    """What a game or a system is built on."""

    name: Name
    is_system: bool


@frozen
class GameTitle(Node):
    title: str
    is_system: bool
    base: Base | None


@frozen
class NeededDefinition(Node):
    """What a system leaves to each of its games."""

    wanted: Builtin


@frozen
class NeededThing(Node):
    kind: Name
    name: Name | None
    """With none, any thing of the kind will do."""
    about: About


@frozen
class ModTitle(Node):
    title: str
    game: Name


@frozen
class Use(Node):
    target: str
    is_path: bool


@frozen
class Replace(Node):
    replacement: Named


@frozen
class Repeal(Node):
    names: tuple[Name, ...]


@frozen
class RepealChanged(Node):
    """Accepts that this mod makes some of the game's examples fail."""


@frozen
class Remove(Node):
    names: tuple[Name, ...]


@frozen
class CitationOrder(Node):
    pass


@frozen
class Precedence(Node):
    rule: Name
    ordering: Ordering


@frozen
class Comment(Node):
    text: str


@frozen
class File:
    source: Source
    declarations: tuple[Node, ...]
    comments: tuple[Comment, ...]
    unreadable_words: frozenset[str]
    """The words of declarations that failed to parse: any of them may have been a name."""
    lints: tuple[Diagnostic, ...]
