"""What is asked of bulk play, and what it gives back."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from attrs import frozen

from chitlang.dsl.program import Program
from chitlang.dsl.values import Number, plain_values
from chitlang.interpreter.bulk.seats import Pick


class Lineup(NamedTuple):
    """By seat. Games take a series' line-ups in turn."""

    bots: tuple[str, ...]
    picks: tuple[tuple[str, ...], ...]
    """Options to take the first time that they are offered."""


class Played(NamedTuple):
    winners: Sequence[int]
    decisions: int
    """Those with two or more options."""
    payoffs: Sequence[Number]
    """Only where the rules state them."""
    factions: Sequence[str]
    unused_picks: Sequence[str]
    moves: Sequence[int]
    """For each pause, the place of its answer and then its number of options, or 0 for chance."""


@frozen
class Playouts:
    games: int
    decisions: int
    """In all, of those with two or more options."""
    wins: list[int]
    """By seat. A shared win counts for each of its winners."""
    draws: int


def pick_named(program: Program, players: Sequence[Any], id_: str) -> Pick:
    group, _, name = id_.rpartition(":")
    things = [each for each in (program.things.get(name), *players) if each and each.name == name]
    subjects = [*things, *plain_values(name), name]
    return id_, ((id_, None), *((group, each) for each in subjects))
