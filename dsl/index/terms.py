"""The names that a file declares."""

import re
from collections.abc import Iterator
from functools import lru_cache

from attrs import evolve, frozen

from chitlang.dsl import limits
from chitlang.dsl.loading.parse_cache import parse
from chitlang.dsl.parsing.parser import chunks
from chitlang.dsl.source import Source, Span, without_comments
from chitlang.dsl.syntax import declarations as d
from chitlang.dsl.syntax import expressions as x

_BEFORE_THE_SUMMARY = re.compile(r'[^"\[=]*')
_OPENING_WORDS = re.compile(
    r"(?:revealed +)?(value|permission|table(?! +of)|event|procedure|script|sequence|rule|tag"
    r"|invariant|kind|trait|scenario|option|goal|board) +(\w+)"
)


@frozen(eq=False)
class Term:
    name: str
    sort: str
    """The word that declares it, or `thing`, `field`, `variable` or `stage`."""
    about: x.About
    span: Span
    whole: Span
    heading: str
    within: str = ""
    parts: tuple["Term", ...] = ()
    arity: int = 0
    is_declared_here: bool = True
    """An `extend`, a `change` and a table of things only gather their parts."""

    @property
    def key(self) -> str:
        """What clauses call it."""
        return f"{self.within}.{self.name}" if self.sort == "step" else self.name

    def with_parts(self) -> Iterator["Term"]:
        yield self
        for part in self.parts:
            yield from part.with_parts()


@lru_cache(maxsize=limits.FILES)
def terms_in(source: Source) -> tuple[Term, ...]:
    declarations = parse(source)[0].declarations
    parsed = {declaration.span.start for declaration in declarations}
    broken = (_guessed(chunk) for chunk in chunks(source) if chunk.start not in parsed)
    found = [*(term for each in declarations for term in _terms(each)), *filter(None, broken)]
    return tuple(sorted(found, key=lambda term: term.span.start))


def sort_of(node: d.Named, within: str = "") -> str:
    match node:
        case d.Kind(is_trait=True):
            return "trait"
        case d.Lookup():
            return "table"
        case d.Routine(word=word) | d.Builtin(word=word) | d.Example(word=word):
            return word
        case d.Field():
            return "field" if within else "variable"
    return {d.WrittenRule: "rule", d.OptionalRule: "option"}.get(
        type(node), type(node).__name__.lower()
    )


def _guessed(chunk: Span) -> Term | None:
    """A declaration that is half typed still has its name."""
    if not (found := _OPENING_WORDS.match(chunk.text)):
        return None
    name = Span(chunk.source, chunk.start + found.start(2), chunk.start + found.end(2))
    return Term(found[2], found[1], x.About(), name, chunk, _heading(chunk))


def _terms(node: x.Node, within: str = "") -> Iterator[Term]:
    match node:
        case d.Replace(replacement=inner):
            yield from _terms(inner)
        case d.Things(things=things):
            for thing in things:
                yield from _terms(thing)
        case d.ThingTable(kind=kind):
            name = kind.text if kind else within
            parts = tuple(_rows(node, name))
            title, at = f"table of {name}", node.span
            yield Term(title, "table", node.about, at, at, "", parts=parts, is_declared_here=False)
        case d.Named(name=name, about=about):
            yield Term(
                name.text,
                sort_of(node, within),
                about,
                name.span,
                node.span,
                _heading(node.span),
                within,
                tuple(_parts(node)),
                len(node.parameters) if isinstance(node, d.Definition) else 0,
                not isinstance(node, d.Extend | d.Change),
            )


def _parts(node: d.Named) -> Iterator[Term]:
    name = node.name.text
    match node:
        case d.Holder(members=inner) | d.Sequence(steps=inner):
            yield from (term for member in inner for term in _terms(member, name))
        case d.Board():
            yield from (term for part in node.parts for term in _terms(part, node.kind.text))
        case d.Value():
            for stage in node.stages:
                at, heading = stage.name.span, f"{stage.name.text} ({stage.manner.text})"
                yield Term(stage.name.text, "stage", x.About(), at, at, heading, name)


def _rows(table: d.ThingTable, kind: str) -> Iterator[Term]:
    header, *rows = table.rows
    for row in rows:
        cells = {
            column.span.text: cell.span
            for column, cell in zip(header.cells, row.cells, strict=False)
            if cell.entries
        }
        if name := cells.pop("name", None):
            title = cells.pop("title").text.strip('"') if "title" in cells else ""
            figures = ", ".join(f"{column} = {cell.text}" for column, cell in cells.items())
            heading = f"{kind} {name.text}: {figures}".removesuffix(": ")
            yield Term(
                name.text,
                "thing",
                evolve(table.about, summary=title),
                name,
                row.span,
                heading,
                kind,
            )


def _heading(span: Span) -> str:
    """Its first line, or as many as its brackets take, up to its citation, summary or body."""
    first = re.match(r"(?:\([^)]*\)|[^\n])*", without_comments(span.text))
    words = _BEFORE_THE_SUMMARY.match(first.group() if first else "")
    text = " ".join(words.group().split()).rstrip(":") if words else ""
    return text.removesuffix(" ruling").removesuffix(" reconstructed")
