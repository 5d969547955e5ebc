"""An open file, seen as part of its game or mod, and places in it as the editor counts them."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from unicodedata import normalize

from attrs import evolve, frozen
from lsprotocol import types as lsp
from pygls.workspace import PositionCodec, TextDocument

from chitlang.dsl.diagnostics import Diagnostic, Report, RulesError
from chitlang.dsl.index.glossary import Glossary
from chitlang.dsl.loading.files import path_of, read_as_typed, source_name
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
    _typed: dict[str, list[str]]
    """The lines of files as the editor has them, where an accent may be a character of its own."""

    @property
    def glossary(self) -> Glossary:
        return _glossary(self.rulebook)

    def offset(self, position: lsp.Position) -> int:
        line = min(position.line, len(self.source.lines) - 1)
        typed = self._as_typed(self.source, line)
        within = lsp.Position(0, min(position.character, self.codec.client_num_units(typed)))
        column = self.codec.position_from_client_units([typed + "\n"], within).character
        return self.source.line_starts[line] + len(_tidy(typed[:column]))

    def range(self, span: Span) -> lsp.Range:
        return lsp.Range(self._position(span), self._position(evolve(span, start=span.end)))

    def location(self, span: Span) -> lsp.Location:
        return lsp.Location(path_of(span.source).as_uri(), self.range(span))

    def _position(self, span: Span) -> lsp.Position:
        line, column = span.line - 1, span.column - 1
        typed = self._as_typed(span.source, line)
        if typed != span.source.lines[line]:
            ends = range(1, len(typed) + 1)
            column = bisect_right(ends, column, key=lambda end: len(_tidy(typed[:end])))
        return lsp.Position(line, self.codec.client_num_units(typed[:column]))

    def _as_typed(self, source: Source, line: int) -> str:
        if source.name not in self._typed:
            self._typed[source.name] = read_as_typed(path_of(source)).split("\n")
        # A file that is not open may have been cut short since it was read.
        return "".join(self._typed[source.name][line : line + 1])


_glossary = lru_cache(maxsize=4)(Glossary)


def opened(uri: str, all_open: Mapping[str, TextDocument]) -> Document:
    typed = {_path(each): re.split(r"\r\n?|\n", each.source) for each in all_open.values()}
    drafts = {path: _tidy("\n".join(lines)) for path, lines in typed.items()}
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
    sources = (module.source for module in rulebook.modules)
    by_name = {each.name: typed[path_of(each).resolve()] for each in sources if each.is_draft}
    return Document(source, rulebook, report.diagnostics, all_open[uri].position_codec, by_name)


def _path(document: TextDocument) -> Path:
    return Path(document.path).resolve()


def _tidy(typed: str) -> str:
    return normalize("NFC", typed.removeprefix("\ufeff"))
