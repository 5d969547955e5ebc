"""Puts the parts of the book together in one page, which needs no other file."""

import re
from base64 import b64encode
from bisect import bisect_left
from collections.abc import Iterator
from functools import partial
from importlib.resources import files
from typing import Any

from attrs import evolve

from chitlang.dsl.index.glossary import Glossary
from chitlang.dsl.index.searching import Index
from chitlang.dsl.program import Program
from chitlang.dsl.rulebook import Rulebook
from chitlang.dsl.source import Span
from chitlang.dsl.things import Thing
from chitlang.interpreter.frontends import pages
from chitlang.interpreter.frontends.book.articles import Article, Articles, name_in_words
from chitlang.interpreter.frontends.book.changes import changes_between
from chitlang.interpreter.frontends.book.chapters import Contents
from chitlang.interpreter.frontends.book.components import rosters
from chitlang.interpreter.frontends.book.figures import figures_of
from chitlang.interpreter.frontends.book.guide import guide_to
from chitlang.interpreter.frontends.book.opening import introductions, lessons
from chitlang.interpreter.frontends.book.provenance import marked_in
from chitlang.interpreter.frontends.book.search import Search
from chitlang.interpreter.frontends.book.sheets import backs
from chitlang.interpreter.frontends.drawing import images, looks
from chitlang.interpreter.rules import Rules, rules_from

_DRAWING = files("chitlang.interpreter.frontends.drawing") / "static"
_OWN = files("chitlang.interpreter.frontends.book") / "static"
_FOLDER = re.compile(rb'from "\.[\w./]*/')


def bound(rules: Rules, only_changes: bool, with_scripts: Rulebook | None = None) -> str:
    """`with_scripts` is the same rules with their examples, if those are to hand."""
    rulebook = rules.program.rulebook
    unmodded = tuple(module for module in rulebook.modules if module.role != "mod")
    plain = rules_from(evolve(rulebook, modules=unmodded))
    program, glossary = rules.program, Glossary(rulebook)
    articles = Articles(glossary, program)
    before = Articles(Glossary(plain.program.rulebook), plain.program)
    changes = changes_between(plain.program, before, program, articles)
    changed = {*changes.added, *(each.thing for each in changes.differences)}
    sight = looks.in_the_box(rules.engine)
    tables = rosters(program, sight, glossary, lambda thing: thing in changed or not only_changes)
    shown = {
        each: figures_of(each, glossary.linked, program) for each in articles.by_anchor.values()
    }
    contents = Contents(articles, shown, program, only_changes)
    listed = [each for chapter in contents.chapters for each in chapter.articles]
    marked = marked_in(glossary.linked)

    board = looks.board(sight, program)
    has_map = board["places"] and (not only_changes or any("Place" in t.kinds for t in changed))
    drawn = [row.thing for roster in tables for row in roster.rows if row.is_drawn]
    counters = {thing.name: looks.counter(sight, thing) for thing in drawn}
    reverses = backs(rules.engine, drawn)
    faces = (*counters.values(), *reverses.values())
    addresses = {each["image"] for each in faces if "image" in each}
    terrain = _on_places(program)
    index = Index(Glossary(with_scripts) if with_scripts else glossary)
    guide = guide_to(program, index, contents)
    told = [] if only_changes else introductions(rules.engine)
    taught = [] if only_changes else lessons(rules.engine)
    search = Search(
        index, articles, told, taught, contents.chapters, tables, None if only_changes else guide
    )
    addresses |= {board["image"]["address"]} if has_map and "image" in board else set()
    return pages.render(
        "book/book.html",
        title=program.title,
        mods=sorted(program.mods.values()),
        only_changes=only_changes,
        introductions=told,
        lessons=taught,
        chapters=[chapter for chapter in contents.chapters if chapter.sections],
        backstage=[chapter for chapter in contents.chapters if not chapter.sections],
        figures=shown,
        present={*listed, *(step for article in listed for step in article.steps)},
        house_rules=[article for article in listed if article.mod],
        lookups=[article for article in listed if article.table],
        articles=articles,
        in_words=partial(name_in_words, program=program),
        changes=changes,
        changed=changed,
        rosters=tables,
        guide=guide,
        search=search,
        aid=[each for each in articles.by_anchor.values() if each.table and _is_an_aid(each)],
        charts=[each for each in tables if any(row.thing in terrain for row in each.rows)],
        marked=[m for m in marked if m.span.source.name in program.mods or not only_changes],
        quoted=partial(_quoted, glossary, articles),
        drawing={
            "board": board if has_map else None,
            "counters": counters,
            "backs": reverses,
            "order": list(counters),
            "images": {address: _embedded(images.shown[address]) for address in sorted(addresses)},
        },
        imports=_import_map(),
        style="".join(f.read_text("utf-8") for f in (_OWN / "book.css", _DRAWING / "map.css")),
    )


def _is_an_aid(table: Article) -> bool:
    """Those that are read by a number, such as a die's. One with no source is only a helper."""
    is_told = table.about.citations or table.about.summary or table.mod
    return bool(is_told) and any(row[0][:1].isdigit() for row in table.table[1:])


def _on_places(program: Program) -> set[object]:
    """Such as the sorts of terrain."""
    figures = (v for t in program.things.values() if "Place" in t.kinds for v in t.printed.values())
    return {each for each in figures if isinstance(each, Thing) and "Place" not in each.kinds}


def _embedded(image: images.Image) -> str:
    return f"data:{image.media_type};base64,{b64encode(image.file.read_bytes()).decode()}"


def _quoted(
    glossary: Glossary, articles: Articles, span: Span
) -> Iterator[tuple[str, str, Article | None]]:
    """Rule text in stretches: each with its sort, and the article that it mentions."""
    lexemes, text = glossary.lexemes(span.source), span.source.text
    first, end = (
        bisect_left(lexemes, at, key=lambda x: x.span.start) for at in (span.start, span.end)
    )
    reached = span.source.line_starts[span.line - 1]
    for lexeme in lexemes[first:end]:
        term = lexeme.terms[0] if lexeme.terms else None
        article = articles.find(term.sort, term.key) if term and term.span != lexeme.span else None
        if article or lexeme.sort in ("keyword", "string", "comment"):
            yield text[reached : lexeme.span.start], "", None
            yield lexeme.span.text, lexeme.sort, article
            reached = lexeme.span.end
    yield text[reached : span.end], "", None


def _import_map() -> dict[str, Any]:
    """Inside the page, modules cannot use relative addresses, so each is known by its file name."""
    static = sorted((*_DRAWING.iterdir(), *_OWN.iterdir()), key=str)
    scripts = (each for each in static if each.name.endswith(".js"))
    encoded = {f.name: b64encode(_FOLDER.sub(b'from "', f.read_bytes())) for f in scripts}
    return {"imports": {n: f"data:text/javascript;base64,{t.decode()}" for n, t in encoded.items()}}
