"""A checked game: all that the interpreter needs, and nothing left to look up."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cached_property
from typing import Any, Protocol

from attrs import frozen

from chitlang.dsl import code, types
from chitlang.dsl.diagnostics import Diagnostic, RulesError
from chitlang.dsl.geometry import Position
from chitlang.dsl.rulebook import Rulebook
from chitlang.dsl.source import Span
from chitlang.dsl.syntax.declarations import Lasts
from chitlang.dsl.syntax.expressions import About
from chitlang.dsl.things import Field, Thing
from chitlang.dsl.values import Items, Value

# Locals that the checker and the interpreter both know by name.
SELF = code.Local("#self")
EXEMPTING_SELF = code.Local("#exempting")
PROCEED = code.Local("#proceed")
PICKER = code.Local("#picker")

_UNDECLARED_LENGTH = 500_000

Rank = tuple[Any, ...]
Outline = Mapping[Position, Thing]
"""A board of areas as it is drawn: the area that each square of the picture belongs to."""


@frozen(eq=False)
class Entry:
    """Anything that can be pointed at."""

    name: str
    about: About
    span: Span

    def __str__(self) -> str:
        cited = f" [{', '.join(self.about.citations)}]" if self.about.citations else ""
        return f"{self.name}{cited}"


@frozen(eq=False)
class Site:
    """A statement that logs or rolls."""

    span: Span
    citation: str
    reveals: bool = False

    def __str__(self) -> str:
        return self.citation


@frozen(eq=False)
class Rule(Entry):
    tags: frozenset[str] = frozenset()
    is_invariant: bool = False


@frozen
class Parameter:
    name: str
    type: types.Type


@frozen(eq=False)
class Routine:
    """Statements to run: a procedure, or the body of something else."""

    name: str
    entry: Entry
    parameters: tuple[str, ...]
    body: code.Block
    can_pause: bool


@frozen
class Stage:
    name: str
    manner: str


@frozen(eq=False)
class Question(Entry):
    """A value, a table or a permission. A permission has no stages."""

    parameters: tuple[Parameter, ...]
    result: types.Type
    base: code.Expression
    stages: tuple[Stage, ...]
    revealed: bool
    fixed: tuple[Field, ...] = ()
    """The records in which `keep fixed` has put arguments and answers."""
    apart_from: str = ""
    """A rule or a tag that is left out. Such a question is listed under a longer name."""

    @property
    def table(self) -> Table | None:
        match self.base:
            case code.Call(name="@look_up", arguments=(code.Constant(value=Table() as table), *_)):
                return table
        return None


@frozen(eq=False)
class Occasion(Entry):
    """An event, a sequence or a step: something that rules can act before, after or instead of."""

    parameters: tuple[Parameter, ...]
    is_event: bool
    effect: str | None
    steps: tuple[str, ...] = ()


@frozen(eq=False)
class Guard:
    """When a clause applies. With `selves`, it applies once for each thing of that kind."""

    key: str
    """Names the clause: its rule, and its place in that rule."""
    rule: Rule
    span: Span
    selves: str | None
    condition: code.Expression


@frozen(eq=False)
class Clause:
    """One line of a rule, aimed at one target."""

    target: str
    parameters: tuple[Parameter, ...]
    guard: Guard
    action: str
    """A modifier's sign, or the clause's opening words."""
    subject: code.Expression = code.NOTHING
    """The thing whose rule this is."""
    amount: code.Expression = code.NOTHING
    stage: str = ""
    routine: str = ""
    steps: tuple[str, ...] = ()
    """The step that a move carries and the step it goes beside, or a whenever's checkpoints."""
    exemptions: tuple[Guard, ...] = ()

    @property
    def key(self) -> str:
        return self.guard.key

    @property
    def rule(self) -> Rule:
        return self.guard.rule


def as_typed(scenario: str) -> str:
    """Outside rule files a scenario is named as games and mods are, with hyphens."""
    return scenario.replace("_", "-")


@frozen(eq=False)
class Scenario(Entry):
    players: range
    routine: str
    options: Mapping[str, Value]
    length: Lasts | None

    @property
    def most_decisions(self) -> int:
        """A game that goes on longer is taken to be endless."""
        return self.length.decisions if self.length else _UNDECLARED_LENGTH


@frozen(eq=False)
class Example(Entry):
    """An example, a property or a position. Its routine takes a function that settles `for any`."""

    sort: str
    whole: Span
    body_start: int
    picks: tuple[Span, ...]
    """Each `for any`."""
    scenario: Scenario
    players: int | None
    options: Mapping[str, Value]
    routine: str


@frozen(eq=False)
class Blueprint:
    """What `new` makes: a thing with its defaults, and the fields that the caller fills in."""

    pattern: Thing
    given: tuple[Field, ...]


@frozen
class Interval:
    """Whole numbers, as the key of a table row. An absent end is open."""

    low: int | None
    high: int | None

    def __contains__(self, number: int) -> bool:
        return (self.low is None or self.low <= number) and (
            self.high is None or number <= self.high
        )


@frozen
class Band:
    """Odds, or another fraction, as a key: all from this one up to the next. The ends are open."""

    heading: Fraction
    is_lowest: bool
    below: Fraction | None

    def __contains__(self, number: Fraction) -> bool:
        return (self.is_lowest or self.heading <= number) and (
            self.below is None or number < self.below
        )


Key = Interval | Band | frozenset[Value]


@frozen(eq=False)
class Table:
    name: str
    axes: tuple[tuple[Key, ...], ...]
    """The keys down the side, and then any across the top."""
    results: tuple[Items, ...]
    headings: tuple[tuple[str, ...], ...]
    """The keys as they are written."""

    def main_axis(self) -> int:
        """The one with the odds, or else the last. A shift goes along it."""
        is_down = isinstance(self.axes[0][0], Band) and not isinstance(self.axes[-1][0], Band)
        return 0 if is_down else len(self.axes) - 1

    def cell_for(self, wanted: tuple[Any, ...]) -> list[int | None]:
        """The row, and any column."""
        places = [
            next((place for place, key in enumerate(keys) if value in key), None)
            for keys, value in zip(self.axes, wanted, strict=False)
        ]
        if len(wanted) > len(self.axes):
            axis = self.main_axis()
            if (place := places[axis]) is not None:
                places[axis] = max(0, min(place + wanted[-1], len(self.axes[axis]) - 1))
        return places


class Vocabulary(Protocol):
    """What a program's names mean, for an amendment or a referee's edit."""

    def is_taken(self, name: str) -> bool: ...

    def signature(self, name: str) -> str | None:
        """Equal for two definitions if a call to one would fit the other."""

    def type_of(self, kinds: Iterable[str], span: Span) -> types.ThingType: ...
    def field(self, kind: str | None, name: str) -> Field | None: ...
    def fields_of(self, type_: types.ThingType) -> Mapping[str, Field]: ...

    def stamp(self, thing: Thing, given: Iterable[Field], span: Span) -> None:
        """Give a thing its kinds' defaults. Those fields that are given need have none."""

    def edit(self, text: str, given: tuple[Parameter, ...]) -> tuple[Routine, RulesError | None]:
        """The checked statements, and any lints."""


@frozen(eq=False)
class Program:
    rulebook: Rulebook
    vocabulary: Vocabulary
    title: str
    things: Mapping[str, Thing]
    aliases: Mapping[str, Thing]
    """Things by every name that a rule file can call them."""
    fields: tuple[Field, ...]
    """The changing fields, by slot."""
    player: Thing
    """The pattern from which each seat's player is made."""
    presence: Mapping[types.Kind, str]
    """For each kind that says when it is in play, the routine that tests it."""
    routines: Mapping[str, Routine]
    questions: Mapping[str, Question]
    occasions: Mapping[str, Occasion]
    rules: Mapping[str, Rule]
    """In the order in which rules that fire together run."""
    clauses: tuple[Clause, ...]
    overrides: Mapping[str, frozenset[str]]
    precedes: Mapping[str, frozenset[str]]
    ranks: Mapping[str, Rank]
    has_private_parts: bool
    """Whether there is a secret field, a secret decision or a private line of the log."""
    scenarios: Mapping[str, Scenario]
    examples: tuple[Example, ...]
    mods: Mapping[str, str]
    """Each mod's title, by the name of its file."""
    owners: Mapping[str, str]
    """For a rule written inside a thing, kind or scenario, the name of that."""
    origins: Mapping[tuple[Thing | types.ThingType, Field], Span]
    """Where each figure is written, for a thing or for all of a type."""
    outlines: tuple[Outline, ...]
    has_goals: bool
    declarations: tuple[Entry, ...]
    """The kinds, things, boards, tables of things, and fields."""
    lints: tuple[Diagnostic, ...]
    """Slips for which rule files are refused. The text in a save is played in spite of them."""
    has_stale_tests: bool
    """Whether one of them is a test that may not hold, so that a value may be of the wrong sort."""

    def are_ordered(self, earlier: Rule, later: Rule) -> bool:
        """Whether the rules say which of two comes first."""
        return (
            earlier is later
            or self.ranks[earlier.name] != self.ranks[later.name]
            or later.name in self.precedes.get(earlier.name, ())
        )

    def in_words(self, name: str) -> str:
        """`melee_cf` is "Melee CF", in a game whose summaries spell it so. A step stands alone."""
        words = name.rpartition(".")[2].replace("_", " ").split()
        text = " ".join(self._abbreviations.get(word, word) for word in words)
        return text[:1].upper() + text[1:]

    @cached_property
    def _abbreviations(self) -> dict[str, str]:
        entries = (*self.rules.values(), *self.questions.values())
        found = re.findall(r"\b[A-Z]\w*[A-Z]\b", " ".join(each.about.summary for each in entries))
        return {word.lower(): word for word in sorted(found)}

    def is_set(self, question: str) -> bool:
        """Whether the game gives one of the prelude's values a meaning."""
        is_replaced = not self.is_library(self.questions[question].span)
        return is_replaced or any(clause.target == question for clause in self.clauses)

    def is_library(self, span: Span) -> bool:
        modules = self.rulebook.modules
        return any(m.role == "library" and m.source.name == span.source.name for m in modules)

    def is_homemade(self, span: Span) -> bool:
        """In a mod, or in a game that is not shipped."""
        name = span.source.name
        return name in self.mods or not name.startswith(("rulesets/", "stdlib/"))

    @cached_property
    def has_art(self) -> bool:
        return self._uses("art")

    @cached_property
    def has_guidance(self) -> bool:
        return self._uses("guidance")

    def _uses(self, library: str) -> bool:
        return any(m.source.name == f"stdlib/{library}.chit" for m in self.rulebook.modules)

    def is_inherited(self, span: Span) -> bool:
        """In the system or the game that this one is built on, which has examples of its own."""
        return any(m.depth > 0 and m.source.name == span.source.name for m in self.rulebook.modules)

    @cached_property
    def own_rules(self) -> list[str]:
        """The rules of the game and its mods, without the library's or the invariants."""
        rules = (rule for rule in self.rules.values() if not rule.is_invariant)
        return sorted(rule.name for rule in rules if not self.is_library(rule.span))

    def entry_at(self, span: Span) -> Entry | None:
        """The rule or definition that a place in a file belongs to."""
        for clause in self.clauses:
            for guard in (clause.guard, *clause.exemptions):
                if guard.span.holds(span):
                    return guard.rule
        entries = [*self.questions.values(), *(each.entry for each in self.routines.values())]
        above = [e for e in entries if e.span.source == span.source and e.span.start <= span.start]
        return max(above, key=lambda entry: entry.span.start, default=None)
