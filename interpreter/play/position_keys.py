"""Tells apart the positions that follow from one start."""

from collections.abc import Hashable, Iterator
from functools import partial

from chitlang.dsl.program import Site
from chitlang.dsl.things import Thing
from chitlang.interpreter.play.effort import Effort
from chitlang.interpreter.runtime.position import forgotten, under_way
from chitlang.interpreter.runtime.records import Frame
from chitlang.interpreter.runtime.state import State, by_order
from chitlang.interpreter.runtime.walking import Phrase, parts, things_in

_LONG_LIST = 16
_PART_COST = 6
_UNSET = object()


def made_since(state: State, start: State) -> list[Thing]:
    """Oldest first, with those that are gone but are still mentioned."""
    if state.serial == start.serial:
        return []
    unused = forgotten(state) if state.litter else frozenset()
    things = (*state.made, *state.gone - unused)
    return sorted((thing for thing in things if thing.serial > start.serial), key=by_order)


def numbering(state: State, start: State) -> Hashable:
    """What a key leaves out: the numbers in the titles of things made in play."""
    return state.serial, *(thing.serial for thing in made_since(state, start))


class PositionKeys:
    """Things made since the start go by their rank in age, so that a loop may make and unmake."""

    def __init__(self, start: State, effort: Effort) -> None:
        self._start, self._effort = start, effort
        self._ranks: dict[Thing, int] = {}
        self._parts = self._ranked = 0
        # A loop that pauses holds its whole list in every frame. That is walked only once.
        self._lists: dict[Hashable, int] = {}
        self._walked: dict[int, tuple[object, Hashable]] = {}

    def of(self, state: State) -> Hashable:
        start, self._parts = self._start, len(state.columns) // 8 + len(state.gone)
        self._ranks = {thing: rank for rank, thing in enumerate(made_since(state, start))}
        makings = tuple((each.kinds, *sorted(each.printed.items())) for each in self._ranks)
        lost = frozenset(filter(self._matters, state.gone - start.gone))
        key = frozenset(self._changes(state)), self._plain((makings, lost, *under_way(state)))
        self._effort.spend(_PART_COST * self._parts)
        return key

    def _matters(self, thing: Thing | None) -> bool:
        return not thing or thing.serial <= self._start.serial or thing in self._ranks

    def _changes(self, state: State) -> Iterator[Hashable]:
        for slot, (column, old) in enumerate(zip(state.columns, self._start.columns, strict=True)):
            if column is old:
                continue
            self._parts += (len(column) + len(old)) // 4
            for thing in column.keys() | old.keys():
                now, before = column.get(thing, _UNSET), old.get(thing, _UNSET)
                is_touched = now is not before and self._matters(thing)
                if is_touched and (plain := self._plain(now)) != self._plain(before):
                    yield slot, self._plain(thing), plain

    def _plain(self, value: object) -> Hashable:
        self._parts += 1
        if (sort := type(value)) is int or sort is str:
            return value
        if isinstance(value, Thing):
            self._ranked += value in self._ranks
            return (Thing, self._ranks[value]) if value in self._ranks else value
        if isinstance(value, tuple | partial):
            inner = parts(value[:3] if type(value) is Frame else value)
            return self._long(value) if len(inner) > _LONG_LIST else tuple(map(self._plain, inner))
        if isinstance(value, frozenset):
            return frozenset(map(self._plain, value))
        if isinstance(value, Phrase):
            words, things = str(value), things_in(value)
            for thing in filter(self._ranks.__contains__, things):
                words = words.replace(thing.title, "", 1)
            return (Phrase, words, *map(self._plain, things)) if things else words
        if isinstance(value, Site):
            return value.citation
        return (bool, value) if sort is bool else value

    def _long(self, items: object) -> Hashable:
        if id(items) in self._walked:
            return self._walked[id(items)][1]
        ranked, whole = self._ranked, tuple(map(self._plain, parts(items)))
        short = list, self._lists.setdefault(whole, len(self._lists))
        if ranked == self._ranked:
            self._walked[id(items)] = items, short
        return short
