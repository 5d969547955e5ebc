"""The words that could come next."""

import re
from collections.abc import Iterator

from lsprotocol import types as lsp

from chitlang.dsl.index.glossary import KINDS, VALUES, expected_after, fits, text_before
from chitlang.dsl.loading.catalogue import shipped_games, shipped_mods, shipped_systems
from chitlang.dsl.loading.files import STDLIB, SUFFIX
from chitlang.dsl.parsing.parser import chunks, keywords, opening_keywords
from chitlang.interpreter.frontends.editor.documents import Document
from chitlang.interpreter.frontends.editor.sorts import looks_of

_Kind = lsp.CompletionItemKind


def completions(document: Document, offset: int) -> list[lsp.CompletionItem]:
    found = {item.label: item for item in reversed(list(_candidates(document, offset)))}
    return sorted(found.values(), key=lambda item: item.label)


def _candidates(document: Document, offset: int) -> Iterator[lsp.CompletionItem]:
    source, glossary = document.source, document.glossary
    before = re.sub(r"\w*$", "", text_before(source, offset))
    here = glossary.lexeme_at(source, max(0, offset - 1))
    if here and here.sort in ("comment", "string") and not before.endswith("{"):
        return
    if re.match(r"use +[\w-]*$|(mod|game|system) .* (for|uses|extends) +[\w-]*$", before):
        parts = [file.stem for file in STDLIB.glob(f"*{SUFFIX}") if file.stem != "prelude"]
        mods = shipped_mods(document.rulebook.game) if source.name in glossary.linked.mods else ()
        games = shipped_games() * (" uses " not in before)
        systems = shipped_systems() * (" extends " not in before)
        names = [*parts, *mods] if before.startswith("use") else [*games, *systems]
        yield from (lsp.CompletionItem(name, kind=_Kind.Module) for name in names)
        return
    sorts = expected_after(before)
    wanted = sorts or ((*VALUES, *KINDS) if before else KINDS)
    for term in (term for named in glossary.terms.values() for term in named):
        if term.sort in wanted and fits(term, before):
            kind, summary = looks_of(term.sort).completion, term.about.summary or None
            yield lsp.CompletionItem(
                term.name, kind=kind, detail=term.heading, documentation=summary
            )
    if not sorts:
        words = keywords() if before else opening_keywords()
        yield from (lsp.CompletionItem(word, kind=_Kind.Keyword) for word in words)
        yield from (lsp.CompletionItem(n, kind=_Kind.Variable) for n in _locals(document, offset))


def _locals(document: Document, offset: int) -> Iterator[str]:
    parts = [chunk for chunk in chunks(document.source) if chunk.start < offset]
    for lexeme in document.glossary.lexemes(document.source) if parts else ():
        span = lexeme.span
        if lexeme.sort == "local" and parts[-1].holds(span) and not span.start < offset <= span.end:
            yield span.text
