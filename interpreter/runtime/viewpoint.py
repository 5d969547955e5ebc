"""What one seat can tell apart. Everything that keeps a secret takes its answer from here.

Of a hidden thing, a seat knows its disguise and where it lies, and nothing else. Its place in a
list is not known either, since most lists are in the order of names.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from chitlang.dsl.things import Field, Thing
from chitlang.dsl.values import Items, Value, plain_id
from chitlang.dsl.words import counted
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.walking import Phrase, Piece, joined_pieces, things_in

Look = tuple[Any, ...]
"""Equal for two values just when the seat cannot tell them apart. Looks can be sorted."""
Item = TypeVar("Item", bound=Value)


class Viewpoint:
    """It holds while the state does not change. An onlooker sees what every player sees."""

    def __init__(self, state: State, viewer: Thing | None, depth: int = 0) -> None:
        self._state, self._depth = state, depth + 1
        self._viewers = (viewer,) if viewer else state.members("Player")
        self._concealable = state.engine.concealable
        self._seen: dict[Thing, bool] = {}

    def _ask(self, question: str, *arguments: Value) -> Any:
        return self._state.engine.function(question)(self._state, self._depth, *arguments)

    def sees(self, thing: Thing) -> bool:
        if thing.kinds.isdisjoint(self._concealable):
            return True
        if (is_seen := self._seen.get(thing)) is None:
            may_see = self._state.engine.function("may_see")
            for viewer in self._viewers:
                if not (is_seen := may_see(self._state, self._depth, viewer, thing)):
                    break
            self._seen[thing] = is_seen = bool(is_seen)
        return is_seen

    def sees_field(self, field: Field, thing: Thing | None) -> bool:
        if (link := field.listed) and link.secrecy and thing:
            # Its holder must pass the test too, or an empty list would show that it is empty.
            things = (thing, *self._state.read(field, thing))
            return all(link.kind in t.type.kinds and self.sees_field(link, t) for t in things)
        test = field.secrecy
        return not test or all(self._ask(test, thing, each) for each in self._viewers)

    def listed(self, listing: Field, holder: Thing) -> Items:
        """What is known to lie in something. A secret link keeps a thing off the list."""
        members: Items = self._state.read(listing, holder)
        if (link := listing.listed) and link.secrecy:
            return tuple(each for each in things_in(members) if self.sees_field(link, each))
        return members

    def hides(self, value: object) -> bool:
        if type(value) is Thing:
            return not self.sees(value)
        kinds = self._concealable
        things = things_in(value) if kinds else ()
        return not all(self.sees(each) for each in things if not each.kinds.isdisjoint(kinds))

    def holders_of_hidden(self, among: Items) -> set[Thing]:
        """Of the things that these mention, those in which a hidden thing lies."""
        state, things = self._state, set(things_in(among))
        return {
            holder
            for listing in state.engine.program.fields
            for holder in (things & state.columns[listing.slot].keys() if listing.listed else ())
            if self.hides(state.charge(self.listed(listing, holder)))
        }

    def hidden(self) -> list[Thing]:
        things = (thing for kind in self._concealable for thing in self._state.members(kind))
        return [thing for thing in dict.fromkeys(things) if not self.sees(thing)]

    def disguise(self, thing: Thing) -> str:
        return str(self._ask("disguise", thing))

    def shows_order(self, listing: Field, holder: Thing) -> bool:
        return listing.stacked and bool(self._ask("shows_stack_order", holder))

    def whereabouts(self, thing: Thing) -> Look:
        """Each list that it is in: its holder, and how far down it lies if that can be told."""
        found = []
        for link, listing, holder in self._holders(thing):
            stack = self.listed(listing, holder) if self.shows_order(listing, holder) else ()
            depth = stack.index(thing) if thing in self._state.search(stack) else 0
            known = (0, holder.order) if self.sees(holder) else (1, self.disguise(holder))
            found.append((link.slot, known, depth))
        return tuple(found)

    def _holders(self, thing: Thing) -> Iterator[tuple[Field, Field, Thing]]:
        for link in self._state.engine.fields_of(thing.type):
            holder = link.listing and self._state.read(link, thing)
            if link.listing and holder and self.sees_field(link, thing):
                yield link, link.listing, holder

    def look(self, value: Value) -> Look:
        if isinstance(value, Thing):
            return (0, value.order) if self.sees(value) else (1, self.whereabouts(value))
        if isinstance(value, tuple):
            return (2, tuple(map(self.look, self.arranged(value))))
        return (3, self.text(value) if isinstance(value, str) else plain_id(value))

    def arranged(
        self, items: Sequence[Item], label: Callable[[Item], str] | None = None
    ) -> Sequence[Item]:
        """Those that mention a hidden thing go last, by their looks. A stack keeps its order."""
        if not (self._concealable and any(map(self.hides, items))):
            return items
        if stack := self._stack_of(items):
            return sorted(items, key=lambda item: stack[_thing_of(item)])
        hidden = [item for item in items if self.hides(item)]
        hidden.sort(key=lambda item: (self.look(item), (label or self._guise)(item)))
        return [*(item for item in items if not self.hides(item)), *hidden]

    def _stack_of(self, items: Sequence[Value]) -> dict[Value, int] | None:
        """If the items are things that lie in one stack, their places in it."""
        things = [each for each in map(_thing_of, items) if each]
        if len(set(things)) == len(items):
            for _, listing, holder in self._holders(things[0]):
                stack = self._state.charge(self.listed(listing, holder))
                if set(things) <= set(stack) and self.shows_order(listing, holder):
                    return {thing: depth for depth, thing in enumerate(stack)}
        return None

    def _guise(self, value: Value) -> str:
        if isinstance(value, tuple):
            return ",".join(map(self._guise, self.arranged(value)))
        return self.disguise(value) if isinstance(value, Thing) and self.hides(value) else ""

    def text(self, text: str) -> str:
        """Hidden things become their disguises, and a run of the same disguise is counted."""
        if not (isinstance(text, Phrase) and self.hides(text)):
            return str(text)
        runs: list[tuple[str, int]] = []
        for words, thing, _ in self._pieces(text):
            if not thing or self.sees(thing):
                runs.append((self.text(words), 0))
                continue
            disguise = self.disguise(thing)
            match runs[-2:]:
                case [(earlier, count), (", " | " and ", 0)] if count and earlier == disguise:
                    runs[-2:] = [(disguise, count + 1)]
                case _:
                    runs.append((disguise, 1))
        return "".join(counted(words, count) for words, count in runs)

    def _pieces(self, text: Phrase) -> Iterator[Piece]:
        for piece in text.pieces:
            if piece.items:
                items = (
                    piece.items if self._ask("tells_lists_in_order") else self.arranged(piece.items)
                )
                yield from joined_pieces([*map(self._pieces, items)])
            else:
                yield piece


class Overview(Viewpoint):
    """A referee's, from which nothing is hidden."""

    def __init__(self, state: State) -> None:
        super().__init__(state, None)
        self._concealable = ()

    def sees_field(self, field: Field, thing: Thing | None) -> bool:
        return True


def _thing_of(item: Value) -> Thing | None:
    """In a text, an item of a list is a text of its own."""
    if isinstance(item, Phrase) and len(item.pieces) == 1:
        return item.pieces[0].thing
    return item if isinstance(item, Thing) else None
