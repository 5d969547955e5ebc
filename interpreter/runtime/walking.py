"""The one way through a value, or through the frames and functions of paused play."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar

from chitlang.dsl.things import Thing

Whole = TypeVar("Whole")
_BARE = frozenset({Thing, int, bool, str, type(None)})


class Piece(NamedTuple):
    words: str
    thing: Thing | None = None
    items: "tuple[Phrase, ...]" = ()
    """For a list, since a reader who cannot see them all reads them in another order."""


class Phrase(str):
    """Text that remembers the things it mentions, so that hidden ones can be masked."""

    __slots__ = ("pieces",)
    pieces: tuple[Piece, ...]


def joined_pieces(items: Sequence[Iterable[Piece]]) -> Iterator[Piece]:
    for place, item in enumerate(items):
        if place:
            yield Piece(" and " if place == len(items) - 1 else ", ")
        yield from item


def parts(whole: object) -> Collection[Any]:
    if isinstance(whole, tuple | frozenset):
        return whole
    if isinstance(whole, partial):
        return (whole.func, *whole.args)
    return whole.pieces if isinstance(whole, Phrase) else ()


def rebuilt(whole: Any, change: Callable[[Any], Any]) -> Any:
    """With each innermost part changed."""
    if type(whole) in _BARE or not (inner := parts(whole)):
        return change(whole)
    changed = [change(each) if type(each) in _BARE else rebuilt(each, change) for each in inner]
    if isinstance(whole, partial):
        return partial(changed[0], *changed[1:])
    if isinstance(whole, Phrase):
        text = Phrase(whole)
        text.pieces = tuple(changed)
        return text
    sort: Any = type(whole)
    return getattr(sort, "_make", sort)(changed)


def things_in(whole: object) -> list[Thing]:
    if isinstance(whole, Thing):
        return [whole]
    found: list[Thing] = []
    for part in parts(whole):
        if type(part) is Thing:
            found.append(part)
        elif type(part) not in _BARE:
            found += things_in(part)
    return found


def renamed(whole: Whole, new_for_old: Mapping[Any, Thing]) -> Whole:
    found: Whole = rebuilt(whole, lambda part: new_for_old.get(part, part))
    return found
