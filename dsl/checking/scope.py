"""What is known at one point of a rule: its names, what it may do, and what has been tested."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum, auto

from attrs import Factory, evolve, frozen

from chitlang.dsl import code, types
from chitlang.dsl.linking import refuse_reserved
from chitlang.dsl.program import Parameter
from chitlang.dsl.source import Span
from chitlang.dsl.syntax.expressions import Name

Facts = Mapping[code.Expression, types.Type]
"""Narrower types that a test has established, as `x is Clan` does for `x`."""


class Effects(Enum):
    PURE = auto()
    ACTING = auto()
    SCRIPT = auto()


@frozen
class Typed:
    code: code.Expression
    type: types.Type
    if_true: Facts = Factory(dict)
    if_false: Facts = Factory(dict)


BROKEN = Typed(code.NOTHING, types.BROKEN)


@frozen
class Scope:
    effects: Effects
    citation: str = ""
    """Shown beside what the rule logs or rolls."""
    home: str = ""
    """The procedure, event, step or rule that this is written in."""
    names: Mapping[str, Typed] = Factory(dict)
    variables: frozenset[str] = frozenset()
    """The names made by `let`, which alone may be given new values."""
    facts: Facts = Factory(dict)
    result: types.Type = types.NO_RESULT
    in_loop: bool = False
    may_proceed: bool = False
    in_script: bool = False
    picks: tuple[Span, ...] = ()
    """Where a `for any` may stand."""

    def naming(self, name: str, meaning: Typed) -> Scope:
        return evolve(self, names={**self.names, name: meaning}, variables=self.variables - {name})

    def with_local(self, name: Name, type_: types.Type) -> tuple[Scope, str]:
        refuse_reserved(name)
        local = code.Local(local_name(name.text, name.span))
        return self.naming(name.text, Typed(local, type_)), local.name

    def with_parameters(self, parameters: tuple[Parameter, ...]) -> Scope:
        given = {p.name: Typed(code.parameter(i), p.type) for i, p in enumerate(parameters)}
        return evolve(self, names={**self.names, **given})

    def knowing(self, facts: Facts) -> Scope:
        return evolve(self, facts={**self.facts, **facts}) if facts else self

    @property
    def pure(self) -> Scope:
        return evolve(self, effects=Effects.PURE)

    def after_change(self) -> Scope:
        return evolve(self, facts=steady(self.facts))

    def after(self, part: Typed) -> Scope:
        """For the parts of a line that are worked out later than this one."""
        return self.after_change() if self.facts and code.acts(part.code) else self

    def after_assigning(self, name: str) -> Scope:
        local = self.names[name].code
        facts = {key: t for key, t in self.facts.items() if local not in code.walk(key)}
        return evolve(self, facts=facts)


def local_name(stem: str, span: Span) -> str:
    """Unique in its routine. Such names sort alike wherever in its file the routine lies."""
    return f"{stem}@{span.start:07}"


def steady(facts: Facts) -> Facts:
    """Once the game may have changed, only facts about locals and printed fields hold."""
    return {key: type_ for key, type_ in facts.items() if _is_steady(key)}


def _is_steady(expression: code.Expression) -> bool:
    return all(
        isinstance(node, code.Local | code.Constant)
        or (isinstance(node, code.Read) and not node.field.changing)
        for node in code.walk(expression)
    )
