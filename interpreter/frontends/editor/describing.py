"""What the editor says of a name: its summary, its citation and the rules that touch it."""

import re
from collections.abc import Iterator

from chitlang.dsl.index.glossary import OCCASIONS, QUESTIONS, RULES, Glossary
from chitlang.dsl.index.relations import Link
from chitlang.dsl.index.terms import Term
from chitlang.dsl.loading.files import path_of
from chitlang.dsl.syntax.expressions import About


def links_to(term: Term, glossary: Glossary) -> list[Link]:
    if term.sort in (*QUESTIONS, *OCCASIONS):
        return glossary.relations.touching.get(term.key, [])
    return glossary.relations.exceptions_to.get(term.name, []) if term.sort in RULES else []


def description(term: Term, glossary: Glossary) -> str:
    """In Markdown."""
    heading = re.sub("`", "'", term.heading)
    mod = glossary.linked.mods.get(term.span.source.name)
    notes = [
        f"In {term.within}." * (bool(term.within) and term.sort != "thing"),
        f"From the mod “{mod}”." * bool(mod),
    ]
    paragraphs = [
        f"```chit\n{heading}\n```",
        _about(term.about),
        _plain(" ".join(notes).strip()),
        "\n".join(dict.fromkeys(_listing(links_to(term, glossary), glossary))),
    ]
    return "\n\n".join(filter(None, paragraphs))


def _listing(links: list[Link], glossary: Glossary) -> Iterator[str]:
    for link in links:
        rule = link.rule
        address = f"{path_of(rule.span.source).as_uri()}#L{rule.name.span.line}"
        bent_by = glossary.relations.exceptions_to.get(rule.name.text, [])
        names = ", ".join(dict.fromkeys(f"`{each.rule.name.text}`" for each in bent_by))
        line = f"- [`{rule.name.text}`](<{address}>) {link.verb} it: {_about(rule.about)}"
        yield line + f" Exceptions: {names}." * bool(names)


def _about(about: About) -> str:
    notes = ", ".join(filter(None, [*about.citations, about.provenance]))
    return _plain(f"{about.summary} {f'[{notes}]' * bool(notes)}".strip())


def _plain(text: str) -> str:
    """A summary stays text: it cannot become a link, a picture or a tag."""
    return re.sub(r"[\\`*_\[\]<>!&~|:#]", r"\\\g<0>", text)
