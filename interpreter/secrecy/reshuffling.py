"""Has hidden things that look alike change places."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import permutations, product
from random import Random

from attrs import evolve

from chitlang.dsl import limits, types
from chitlang.dsl.things import Field, Thing
from chitlang.interpreter.play.blame import Blaming
from chitlang.interpreter.runtime.pauses import Asking, Rolling
from chitlang.interpreter.runtime.position import under_way
from chitlang.interpreter.runtime.state import State, by_order
from chitlang.interpreter.runtime.viewpoint import Viewpoint
from chitlang.interpreter.runtime.walking import renamed, things_in
from chitlang.interpreter.secrecy import dealing
from chitlang.interpreter.secrecy.dealing import Deal


class Lookalikes:
    """The hidden things, in groups with one disguise. Each is in an order that is no secret."""

    def __init__(self, state: State, seat: int, leaving: Collection[Thing] = ()) -> None:
        self._state = state
        with Blaming(state.scratch()) as scratch:
            viewpoint = Viewpoint(scratch, scratch.members("Player")[seat])
            hidden = [thing for thing in viewpoint.hidden() if thing not in leaving]
            self._needs: dealing.Needs = dict.fromkeys(hidden, ())
            roles = self._roles(state, set(hidden)) if hidden else {}
            groups: dict[tuple[str, tuple[int, ...]], list[Thing]] = defaultdict(list)
            for thing in sorted(hidden, key=lambda t: (viewpoint.look(t), roles.get(t, ()))):
                links = tuple(field.slot for field in state.engine.links_of(thing.type))
                groups[viewpoint.disguise(thing), links].append(thing)
        self.groups = [group for _, group in sorted(groups.items())]

    def _roles(self, state: State, hidden: set[Thing]) -> dict[Thing, tuple[int, ...]]:
        """Where each is held, which tells apart those that lie together."""
        roles: dict[Thing, tuple[int, ...]] = defaultdict(tuple)
        for place, things in enumerate(_mentions(state)):
            if held := hidden.intersection(things):
                dealing.note_needs(state, self._needs, tuple(things))
                for thing in held:
                    roles[thing] += (place, things.index(thing))
        return roles

    def fits(self, old: Thing, new: Thing) -> bool:
        return dealing.fits(self._state, self._needs, old, new)

    def dealt(self, random: Random) -> Deal:
        deal: Deal = {}
        for group in self.groups:
            drawn = random.sample(sorted(group, key=by_order), len(group))
            deal |= zip(group, dealing.fitted(self._state, self._needs, group, drawn), strict=True)
        return deal

    def every_deal(self) -> Iterator[Deal]:
        olds = [thing for group in self.groups for thing in group]
        for orders in product(*map(permutations, self.groups)):
            if all(map(self.fits, olds, news := [thing for order in orders for thing in order])):
                yield dict(zip(olds, news, strict=True))


def _holds_things(field: Field) -> bool:
    """A text does, since it remembers those that it mentions."""
    return types.innermost(field.type) not in (types.WHOLE, types.FRACTION, types.YES_NO)


def _mentions(state: State) -> Iterator[list[Thing]]:
    """Each thing that is held; or each list of them, since a list has one type for all."""

    def within(value: object) -> Iterator[list[Thing]]:
        things = things_in(value)
        is_list = type(value) is tuple and all(type(each) is Thing for each in value)
        return iter([things]) if is_list else each_of(value)

    def each_of(value: object) -> Iterator[list[Thing]]:
        return ([thing] for thing in things_in(value))

    for field in (field for field in state.engine.program.fields if not field.listed):
        if (column := state.columns[field.slot]) and not field.listing and _holds_things(field):
            for holder in sorted(column, key=lambda thing: thing.order if thing else ()):
                yield from within(column[holder])
    for thing in state.made:
        for value in thing.printed.values():
            yield from within(value)
    for frame in state.frames:
        for value in frame.variables:
            yield from each_of(value) if frame.routine == "@agenda" else within(value)
    yield from each_of(state.causes)
    if isinstance(pending := state.pending, Asking):
        for group in pending.groups:
            yield from (*within(group.subjects), *each_of((group.label, group.appeal)))
    elif isinstance(pending, Rolling):
        yield from within(pending.outcomes)


def swapped(state: State, deal: Deal) -> State:
    """A copy that can be played on."""
    other = state.copy()
    if not (moved := {old: new for old, new in deal.items() if old is not new}):
        return other
    other.steps = limits.STEPS
    dealing.swap_fields(other, moved, state.engine.mentioning_fields)
    if remade := _remade(state, moved):
        dealing.swap_fields(other, remade, [*filter(_holds_things, state.engine.program.fields)])
    moved = remade | {old: remade.get(new, new) for old, new in moved.items()}
    for copy in remade.values():
        copy.printed = {name: renamed(value, moved) for name, value in copy.printed.items()}
    parts = renamed(under_way(state), moved)
    other.frames, other.causes, other.pending, other.triggered, other.winners, _ = parts
    other.rename(remade)
    other.forget()
    for thing in moved.values():
        other.note_presence(thing)
    other.steps, other.work = state.steps, state.work
    return other


def _remade(state: State, moved: Deal) -> Deal:
    """Printed figures never change, so a made thing that names a moved one is copied."""
    copies: Deal = {}
    for thing in sorted((*state.made, *(t for t in state.gone if t.serial)), key=by_order):
        if any(each in moved or each in copies for each in things_in((*thing.printed.values(),))):
            copies[thing] = evolve(thing)
    return copies
