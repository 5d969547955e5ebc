"""Visits every node of a syntax tree."""

from collections.abc import Iterator

from attrs import fields, has

from chitlang.dsl.syntax.expressions import Node


def walk(*roots: object) -> Iterator[Node]:
    """Each node before its parts."""
    waiting = list(reversed(roots))
    while waiting:
        item = waiting.pop()
        if isinstance(item, Node):
            yield item
        if isinstance(item, tuple):
            waiting += reversed(item)
        elif has(sort := type(item)):
            waiting += (getattr(item, each.name) for each in fields(sort)[::-1] if each.eq)
