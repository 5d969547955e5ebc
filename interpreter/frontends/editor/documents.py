"""An open file, seen as part of its game or mod, and places in it as the editor counts them."""

import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from unicodedata import normalize

from attrs import evolve, frozen
from lsprotocol import types as lsp
from pygls.workspace import PositionCodec, TextDocument

from chitlang.dsl.diagnostics import Diagnostic, Report, RulesError
from chitlang.dsl.index.glossary import Glossary
from chitlang.dsl.loading.files import path_of, source_name
from chitlang.dsl.loading.library import game_of, gather_all_there_is
from chitlang.dsl.rulebook import Module, Rulebook
from chitlang.dsl.source import Source, Span


@frozen
class Document:
    source: Source
    rulebook: Rulebook
    trouble: tuple[Diagnostic, ...]
    """With finding and reading the other files."""
    codec: PositionCodec

    @property
    def glossary(self) -> Glossary:
        return _glossary(self.rulebook)

    def offset(self, position: lsp.Position) -> int:
        line = min(position.line, len(self.source.lines) - 1)
        text = self.source.lines[line]
        within = lsp.Position(0, min(position.character, self.codec.client_num_units(text)))
        column = self.codec.position_from_client_units([text + "\n"], within).character
        return self.source.line_starts[line] + column

    def range(self, span: Span) -> lsp.Range:
        return lsp.Range(self._position(span), self._position(evolve(span, start=span.end)))

    def location(self, span: Span) -> lsp.Location:
        return lsp.Location(path_of(span.source).as_uri(), self.range(span))

    def _position(self, span: Span) -> lsp.Position:
        before = span.source.lines[span.line - 1][: span.column - 1]
        return lsp.Position(span.line - 1, self.codec.client_num_units(before))


_glossary = lru_cache(maxsize=4)(Glossary)


def opened(uri: str, all_open: Mapping[str, TextDocument]) -> Document:
    drafts = {_path(each): _text(each) for each in all_open.values()}
    file, report = _path(all_open[uri]), Report()
    source = Source(source_name(file), drafts[file], is_draft=True)
    try:
        game, mods = game_of(file, drafts)
    except RulesError as error:
        report.add(error)
        game, mods = file, []
    rulebook = gather_all_there_is(game, mods, True, report, drafts)
    if all(module.source != source for module in rulebook.modules):
        # It is not saved yet, or its game cannot be found.
        alone = Module(source, "mod" if mods else "game", ())
        rulebook = evolve(rulebook, modules=(*rulebook.modules, alone))
    return Document(source, rulebook, report.diagnostics, all_open[uri].position_codec)


def _path(document: TextDocument) -> Path:
    return Path(document.path).resolve()


def _text(document: TextDocument) -> str:
    return normalize("NFC", re.sub(r"\r\n?", "\n", document.source.removeprefix("\ufeff")))
