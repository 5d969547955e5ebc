"""Carries things and fields over to new rules, by name."""

from collections import defaultdict
from collections.abc import Iterator, MutableMapping
from typing import Any

from chitlang.dsl import types
from chitlang.dsl.diagnostics import RulesError
from chitlang.dsl.things import Field, Thing
from chitlang.dsl.values import key, type_of
from chitlang.interpreter.compiler.engine import Engine
from chitlang.interpreter.play.blame import Blaming
from chitlang.interpreter.play.history import RefusedError
from chitlang.interpreter.runtime.state import State, by_order
from chitlang.interpreter.runtime.things import in_play
from chitlang.interpreter.runtime.walking import rebuilt, things_in


def refused(reason: str, details: str = "") -> RefusedError:
    return RefusedError(f"These rules cannot come into force now: {reason}.", details)


class Carrier:
    def __init__(self, old: State, engine: Engine, remade: MutableMapping[Thing, Thing]) -> None:
        """`remade` keeps the copies of things made in play, so that each has only one."""
        self.old, self.engine, self._remade = old, engine, remade
        self.program, self._names = engine.program, engine.program.vocabulary
        if not (scenario := self.program.scenarios.get(old.scenario)):
            raise refused(f"they have no scenario `{old.scenario}`")
        if len(old.players) not in scenario.players:
            raise refused(f"their scenario is not for {len(old.players)} players")
        self._scenario = scenario

    def thing(self, old: Thing) -> Thing:
        if not old.serial:
            if old.name not in self.program.things:
                raise refused(f"they remove `{old.name}`, which is in play")
            return self.program.things[old.name]
        if old not in self._remade:
            self._remade[old] = self.made_like(old)
        return self._remade[old]

    def made_like(self, old: Thing) -> Thing:
        """What `new` filled in is kept, and every other figure is the new rules' own."""
        span, given = self._scenario.span, [field.name for field in old.given]
        given += ["seat"] * ("Player" in old.kinds)
        try:
            type_ = self._names.type_of((kind.name for kind in old.type.leaves), span)
            fields = self._names.fields_of(type_)
            kept = tuple(fields[name] for name in given if name in fields)
            new = Thing(old.name, old.title, type_, serial=old.serial, given=kept).settle()
            self._names.stamp(new, kept, span)
        except RulesError as error:
            raise refused("they have no place for something made in play", str(error)) from None
        for field in (each for each in kept if old.serial and each.name in old.printed):
            value = self._fitted(field, old.printed[field.name])
            if field.changing:
                new.start[field] = value
            else:
                new.printed[field.name] = value
        return new

    def value(self, old: Any) -> Any:
        return rebuilt(old, lambda part: self.thing(part) if type(part) is Thing else part)

    def _fitted(self, field: Field, old: Any) -> Any:
        if not types.fits(type_of(value := self.value(old)), field.type):
            raise refused(f"`{field!r}` is now {types.a(field.type)}, and holds something else")
        return value

    def position(self) -> State:
        """With nothing under way."""
        old = self.old
        self._refuse_removals()
        new = State(self.engine, old.scenario, [{} for _ in self.program.fields], set())
        for thing in old.made:
            new.add(self.thing(thing))
        kept = (thing for thing in old.gone if thing.serial or thing.name in self.program.things)
        gone = {self.thing(thing): thing for thing in kept}
        olds: dict[Thing, Thing | None] = {
            **{thing: old.engine.program.things.get(n) for n, thing in self.program.things.items()},
            **{self.thing(thing): thing for thing in old.made},
            **gone,
        }
        for holder, was in (*olds.items(), (None, None)):
            for field, value in self._fields(holder, was):
                if key(value) != key(field.default):
                    new.columns[field.slot][holder] = value
        new.gone, new.rosters = set(gone), {}
        for link in (field for field in self.program.fields if field.listing):
            self._list(new, link, olds)
        new.log, new.serial, new.litter, new.probe = old.log, old.serial, old.litter, old.probe
        new.work, new.pauses, new.footprint = old.work, old.pauses, old.footprint
        new.await_choice(is_forced=False)
        with Blaming(new):
            new.start_over()
        return new

    def _refuse_removals(self) -> None:
        """A dropped mod takes with it what only its own things hold, such as its deck of cards.

        A thing that a field or a paused rule mentions is found as those are carried over.
        """
        engine, kept = self.old.engine, self.program.things
        drops_a_mod = not {*engine.program.mods.values()} <= {*self.program.mods.values()}
        with Blaming(self.old.scratch()) as old:
            for thing in engine.program.things.values():
                if thing.name in kept or not in_play(old, 0, thing):
                    continue
                values = tuple(old.read(field, thing) for field in engine.fields_of(thing.type))
                is_held = any(each.serial or each.name in kept for each in things_in(values))
                if engine.presence_tests(thing) or is_held or (values and not drops_a_mod):
                    self.thing(thing)

    def _fields(self, thing: Thing | None, was: Thing | None) -> Iterator[tuple[Field, Any]]:
        is_new = thing and not was
        earlier = () if is_new else self.old.engine.fields_of(was.type if was else None)
        olds = {field.name: field for field in earlier}
        for field in self.engine.fields_of(thing.type if thing else None):
            old, usual = olds.get(field.name), thing.figure(field) if thing else field.default
            if field.is_option and (not old or self._is_as_printed(old)):
                yield field, self._scenario.options.get(field.name, usual)
            elif not field.listed:
                yield field, self._fitted(field, self.old.read(old, was)) if old else usual

    def _is_as_printed(self, option: Field) -> bool:
        """If the players did not choose an option's value, it follows the rules."""
        printed = self.old.engine.program.scenarios[self.old.scenario].options
        return key(self.old.read(option, None)) == key(printed.get(option.name, option.default))

    def _list(self, new: State, link: Field, olds: dict[Thing, Thing | None]) -> None:
        """A stack keeps its order, and what is new goes beneath."""
        listing = link.listing
        assert link.kind and listing
        members: dict[Thing, list[Thing]] = defaultdict(list)
        for thing in sorted(new.members(link.kind.name), key=by_order):
            if holder := new.read(link, thing):
                members[holder].append(thing)
        for holder, things in members.items():
            was = olds.get(holder)
            fields = self.old.engine.fields_of(was.type) if was and listing.stacked else ()
            for old in (each for each in fields if each.name == listing.name and each.listed):
                ranks = {thing.name: n for n, thing in enumerate(self.old.read(old, was))}
                things.sort(key=lambda thing: ranks.get(thing.name, len(ranks)))
            new.columns[listing.slot][holder] = tuple(things)
