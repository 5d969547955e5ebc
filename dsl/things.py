"""The things of a game, and the fields that describe them."""

from __future__ import annotations

import re
from collections import ChainMap
from typing import Any

from attrs import define, field

from chitlang.dsl import types
from chitlang.dsl.geometry import Axes, Layout, Position
from chitlang.dsl.source import Span
from chitlang.dsl.syntax.expressions import About

GRID_FIELDS = ("column", "row", "around", "neighbours")
"""Those that a board fills in for each of its cells."""
_SQUARES = Layout()


@define(eq=False, repr=False)
class Thing:
    """A piece, place or player. What changes about it lives in the game's state, not here."""

    name: str
    title: str
    type: types.ThingType
    printed: dict[str, Any] | ChainMap[str, Any] = field(factory=dict)
    start: dict[Field, Any] = field(factory=dict)
    """Its changing fields at the start, where they differ from the field's default."""
    serial: int = 0
    """Counts up for things made in play, and is 0 for those that a rule file declares."""
    kinds: frozenset[str] = frozenset()
    order: tuple[Any, ...] = ()
    layout: Layout = _SQUARES
    """For a cell, how its grid is laid out."""
    given: tuple[Field, ...] = ()
    """For a thing made in play, the fields that `new` filled in."""
    _axes: Axes | None = field(default=None, init=False)

    @property
    def position(self) -> Position:
        return self.printed["column"], self.printed["row"]

    @property
    def is_on_grid(self) -> bool:
        return bool(self.layout.numbering.rows)

    def figure(self, field: Field) -> Any:
        """As it is declared."""
        return self.start.get(field, field.default) if field.changing else self.printed[field.name]

    def distance(self, other: Thing) -> int:
        if self.layout.wraps:
            return self.layout.wrapped_distance(self.position, other.position)
        a, b, c = self._axes or self._find_axes()
        x, y, z = other._axes or other._find_axes()
        return (abs(a - x) + abs(b - y) + abs(c - z)) >> 1

    def _find_axes(self) -> Axes:
        self._axes = self.layout.axes(self.position)
        return self._axes

    def settle(self) -> Thing:
        """Derive the lookups, once the type is final."""
        self.kinds = frozenset(kind.name for kind in self.type.kinds)
        self.order = (self.serial,) if self.serial else (0, natural_order(self.name), self.name)
        return self

    def __repr__(self) -> str:
        return self.name


@define(eq=False, repr=False)
class Field:
    """A field of a kind. One with no kind is a variable or an option of the whole game."""

    name: str
    kind: types.Kind | None
    type: types.Type
    about: About
    span: Span
    changing: bool
    default: Any = None
    slot: int = -1
    """Where a changing field's values are kept in the state."""
    is_option: bool = False
    listing: Field | None = None
    """The list, kept in step, that holds the things whose field points at its owner."""
    listed: Field | None = None
    """For such a list, the field that it follows."""
    stacked: bool = False
    secrecy: str | None = None
    """For a secret field, the routine that says whether a viewer sees it."""

    until: str | None = None
    """The event, sequence or step at whose end it goes back to its default."""

    @property
    def is_record(self) -> bool:
        """It is kept for `happened this` or `keep fixed`, and no rule or player can name it."""
        return " " in self.name

    @property
    def is_history(self) -> bool:
        """What has happened in a period starts afresh as it begins, too."""
        return " this " in self.name

    @property
    def says_where(self) -> bool:
        return bool(self.listing or self.listed)

    @property
    def is_secret(self) -> bool:
        """A list is, if the link that fills it is."""
        return bool((self.listed or self).secrecy)

    @property
    def guesses(self) -> str | tuple[Any, ...]:
        """What it might hold, for one who cannot see it: any of a kind, or one of these."""
        type_ = types.present(self.type)
        if isinstance(type_, types.ThingType) and len(type_.leaves) == 1:
            return type_.leaves[0].name
        if type_ in (types.WHOLE, types.FRACTION):
            return 1, 2, 3
        return (False, True) if type_ == types.YES_NO else ()

    def __repr__(self) -> str:
        return f"{self.kind.name}.{self.name}" if self.kind else self.name


def natural_order(name: str) -> tuple[str, ...]:
    """Sorts clan_2 before clan_10."""
    return tuple(part.zfill(12) if part.isdigit() else part for part in re.split(r"([0-9]+)", name))
