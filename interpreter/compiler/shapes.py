"""Tells whether code from two versions of the rules says the same."""

from collections.abc import Callable

from attrs import fields

from chitlang.dsl import code
from chitlang.dsl.program import Blueprint, Site
from chitlang.dsl.source import Span
from chitlang.dsl.things import Field, Thing

Signatures = Callable[[str], object]


def shape(part: object, signature: Signatures = lambda name: "") -> str:
    """By names alone, wherever it is written. With signatures, by what its calls take and give."""
    match part:
        case code.Constant(value):
            return _constant(value)
        case code.Code():
            inner = (shape(getattr(part, each.name), signature) for each in fields(type(part)))
            called = signature(part.name) if isinstance(part, code.Call) else ""
            return f"{type(part).__name__}{called}({','.join(inner)})"
        case tuple():
            return f"[{','.join(shape(each, signature) for each in part)}]"
        case Field():
            return f"{part.name}:{part.changing}:{part.type}"
        case str() if not part.startswith("@"):
            return "#kept" if part.startswith("#kept") else code.stem(part)
    return "" if isinstance(part, Span) else str(part)


def _constant(value: object) -> str:
    match value:
        case tuple():
            return f"[{','.join(map(_constant, value))}]"
        case Site():
            return repr((value.citation, value.reveals))
        case Blueprint():
            return f"new {value.pattern.type}{shape(value.given)}"
    return f"{value.name}:{value.type}" if isinstance(value, Thing) else repr(value)
