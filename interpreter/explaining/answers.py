"""An answer: a statement, the rule behind it, and the reasons beneath."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from attrs import asdict, frozen

from chitlang.dsl.diagnostics import printable
from chitlang.dsl.program import Entry, Program, Rule
from chitlang.dsl.source import Span


@frozen
class Reference:
    name: str
    summary: str
    citation: str
    provenance: str | None
    file: str
    line: int
    mod: str | None
    anchor: str
    """Its place in the book, if it is there."""

    def __str__(self) -> str:
        cited = self.citation and f" [{self.citation}]"
        notes = [f"{self.file}:{self.line}", self.provenance, self.mod and f"mod “{self.mod}”"]
        return f"{self.name}{cited}, {', '.join(filter(None, notes))}"


def reference(program: Program, entry: Entry, span: Span | None = None) -> Reference:
    about, span = entry.about, span or entry.span
    file, cited = span.source.name, ", ".join(about.citations)
    anchor = f"{'rule' if isinstance(entry, Rule) else 'term'}-{entry.name}"
    mod = program.mods.get(file)
    return Reference(
        entry.name, about.summary, cited, about.provenance, file, span.line, mod, anchor
    )


@frozen
class Explanation:
    text: str
    source: Reference | None = None
    parts: tuple[Explanation, ...] = ()

    def walk(self) -> Iterator[Explanation]:
        yield self
        for part in self.parts:
            yield from part.walk()

    def as_data(self) -> dict[str, Any]:
        return asdict(self)

    def lines(self, indent: str = "") -> Iterator[tuple[str, bool]]:
        """Each line, and whether it only says where to look."""
        summary = self.source.summary if self.source else ""
        yield printable(indent + ": ".join(filter(None, [self.text, summary]))), False
        if self.source:
            yield printable(f"{indent}    ({self.source})"), True
        for part in self.parts:
            yield from part.lines(indent + "  ")

    def __str__(self) -> str:
        return "\n".join(line for line, _ in self.lines())
