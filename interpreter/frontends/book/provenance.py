"""Everything in force that the rulebook does not print."""

from collections.abc import Iterator

from attrs import frozen

from chitlang.dsl.linking import Linked
from chitlang.dsl.source import Span
from chitlang.dsl.syntax import declarations as d
from chitlang.dsl.syntax.expressions import About, Node, Setting
from chitlang.dsl.syntax.walking import walk
from chitlang.dsl.things import natural_order


@frozen
class Marked:
    name: str
    about: About
    span: Span


def marked_in(linked: Linked) -> list[Marked]:
    named = (linked.rules, linked.terms, linked.kinds, linked.scenarios, linked.boards)
    roots = [*(node for table in named for node in table.values())]
    found: dict[Span, Marked] = {}
    for root in (*roots, *linked.tables, *linked.extensions, *linked.changes):
        for marked in _marked(root, linked):
            found.setdefault(marked.span, marked)
    return sorted(found.values(), key=_order)


def _order(marked: Marked) -> tuple[object, ...]:
    cited = marked.about.citations
    return not cited, natural_order("".join(cited[:1])), marked.span.source.name, marked.span.start


def _marked(root: Node, linked: Linked) -> Iterator[Marked]:
    holder = root.name.text if isinstance(root, d.Named) else ""
    for node in walk(root):
        match node:
            case d.WrittenRule(name=name) if (
                getattr(linked.rules.get(name.text), "span", 0) != node.span
            ):
                pass  # It is repealed or replaced.
            case d.Named(about=About(provenance=str())):
                yield Marked(node.name.text, node.about, node.span)
            case Setting(provenance=str(provenance)):
                words = node.span.text.removesuffix(provenance).strip()
                yield Marked(holder, About((), provenance, words), node.span)
            case d.ThingTable(kind=kind, about=About(provenance=str())):
                yield Marked(f"table of {kind.text if kind else holder}", node.about, node.span)
            case d.Layer() | d.Line() | d.Arrows() | d.Outline() if node.about.provenance:
                yield Marked(f"{type(node).__name__.lower()} of {holder}", node.about, node.span)
