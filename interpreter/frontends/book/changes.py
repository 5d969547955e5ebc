"""How the mods make the game differ from the game alone."""

from collections.abc import Container, Iterator

from attrs import frozen

from chitlang.dsl.loading.parse_cache import parse
from chitlang.dsl.program import Program
from chitlang.dsl.source import Span
from chitlang.dsl.syntax import declarations as d
from chitlang.dsl.syntax.expressions import Node
from chitlang.dsl.things import Thing
from chitlang.interpreter.frontends.book.articles import Article, Articles
from chitlang.interpreter.frontends.book.components import figures

_TOLD_ELSEWHERE = (d.ModTitle, d.Use, d.Example, d.RepealChanged, d.Repeal, d.Remove, d.ThingTable)


@frozen
class Difference:
    thing: Thing
    figure: str
    was: str
    now: str


@frozen
class Changes:
    replaced: dict[str, Article]
    """The game's own articles, by the anchors that mods have taken over."""
    dropped: list[Article]
    added: list[Thing]
    removed: list[Thing]
    differences: list[Difference]
    others: list[tuple[str, Span]]
    """Each mod's lines that make no article, such as a change to a scenario's options."""


def changes_between(plain: Program, before: Articles, modded: Program, after: Articles) -> Changes:
    was, now = before.by_anchor, after.by_anchor
    replaced = {key: was[key] for key, article in now.items() if article.mod and key in was}
    dropped = [
        article
        for key, article in was.items()
        if key not in now and not plain.is_library(article.span)
    ]
    others = [
        (modded.mods[module.source.name], declaration.span)
        for module in modded.rulebook.modules
        if module.role == "mod"
        for declaration in parse(module.source)[0].declarations
        if _needs_quoting(declaration, after.by_span)
    ]
    added = [thing for name, thing in modded.things.items() if name not in plain.things]
    removed = [thing for name, thing in plain.things.items() if name not in modded.things]
    return Changes(replaced, dropped, added, removed, list(_differences(plain, modded)), others)


def _needs_quoting(node: Node, told: Container[Span]) -> bool:
    inner = node.replacement if isinstance(node, d.Replace) else node
    is_script = isinstance(inner, d.Routine) and inner.word == "script"
    if isinstance(inner, d.Extend) and all(
        isinstance(m, d.WrittenRule | d.Clause) for m in inner.members
    ):
        return False
    is_about_things = isinstance(inner, d.Things | d.Change | d.Board)
    return not (
        isinstance(inner, _TOLD_ELSEWHERE) or is_script or is_about_things or inner.span in told
    )


def _differences(plain: Program, modded: Program) -> Iterator[Difference]:
    for name, thing in modded.things.items():
        if name not in plain.things:
            continue
        was, now = _described(plain, plain.things[name]), _described(modded, thing)
        for figure in was | now:
            is_new_to_all = figure not in was and now[figure] in ("", "0", "no")
            if was.get(figure, "") != now.get(figure, "") and not is_new_to_all:
                yield Difference(thing, figure, was.get(figure, ""), now.get(figure, ""))


def _described(program: Program, thing: Thing) -> dict[str, str]:
    traits = ", ".join(trait.name for trait in thing.type.traits)
    return {"title": thing.title, "is": traits, **figures(program, thing)}
