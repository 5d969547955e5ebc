"""The plain, unchanging data of which paused play and the log are made."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from chitlang.dsl.program import Clause, Site
from chitlang.dsl.things import Thing
from chitlang.dsl.values import Items

STEPS_UNMEASURED = 1_000_000
NO_TAGS = frozenset[str]()

record: Any = tuple.__new__
"""Makes a named tuple from all its fields at a third of the usual cost, for the busiest paths."""


class Frame(NamedTuple):
    """A paused routine: where to go on, and the variables that it will still need."""

    routine: str
    point: int
    variables: tuple[Any, ...]
    depth: int
    spare: tuple[Any, ...] = ()
    """Others, kept only to draw up a decision again. They are no part of the position."""


class Cause(NamedTuple):
    """An event, step or rule that is under way."""

    name: str
    subject: Thing | None
    arguments: tuple[Any, ...]
    """A rule's start with its clause."""
    tags: frozenset[str]
    is_event: bool


class LogEntry(NamedTuple):
    site: Site
    text: str | None
    """What an onlooker reads. None if the line is private."""
    by_seat: Mapping[int, str]
    earlier: LogEntry | None
    number: int
    causes: tuple[Cause, ...] = ()


class Reaction(NamedTuple):
    clause: Clause
    subject: Thing | None
    arguments: Items


class Footprint(NamedTuple):
    """The bytes that a game held when it was last measured."""

    position: int = 0
    """What one more kept state may cost. The log is shared."""
    log: int = 0
    lines: int = 0
    due: int = STEPS_UNMEASURED
    """When to measure again, in steps since the game began."""
