"""The one graph walk that the checker and the built-ins share."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

Item = TypeVar("Item", bound=Hashable)


def breadth_first(starts: Iterable[Item], onward: Callable[[Item], Iterable[Item]]) -> list[Item]:
    """The starts and all that they lead to, nearest first."""
    found = list(dict.fromkeys(starts))
    seen = set(found)
    for item in found:
        for following in onward(item):
            if following not in seen:
                seen.add(following)
                found.append(following)
    return found


def reachable(starts: Iterable[Item], onward: Callable[[Item], Iterable[Item]]) -> set[Item]:
    return set(breadth_first(starts, onward))
