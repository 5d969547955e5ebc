"""Answers an editor, by the Language Server Protocol."""

import asyncio
from importlib.metadata import version

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.workspace import TextDocument

from chitlang.dsl.diagnostics import RulesError
from chitlang.dsl.formatting import formatted
from chitlang.dsl.index.glossary import Lexeme
from chitlang.dsl.index.searching import Index
from chitlang.dsl.index.terms import Term, terms_in
from chitlang.dsl.source import Span, line_end
from chitlang.interpreter.frontends import bugs
from chitlang.interpreter.frontends.editor.completing import completions
from chitlang.interpreter.frontends.editor.describing import description, links_to
from chitlang.interpreter.frontends.editor.documents import Document, opened
from chitlang.interpreter.frontends.editor.mistakes import mistakes_in
from chitlang.interpreter.frontends.editor.sorts import TOKEN_TYPES, looks_of

_PAUSE_IN_TYPING = 0.25
_MOST_FOUND = 50
_TOP = lsp.Range(lsp.Position(0, 0), lsp.Position(0, 0))
_Pointing = lsp.HoverParams | lsp.DefinitionParams | lsp.ImplementationParams | lsp.ReferenceParams


class Server(LanguageServer):
    def __init__(self) -> None:
        # Whole files, since pygls would count a form feed in a comment as a new line.
        super().__init__("chit", version("chitlang"), lsp.TextDocumentSyncKind.Full)
        self._edits = 0
        self._checking = asyncio.Lock()

    def document(self, uri: str) -> Document:
        return opened(uri, {uri: self.workspace.get_text_document(uri)} | self._all_open())

    def pointed_at(self, asked: _Pointing) -> tuple[Document, Lexeme | None]:
        document = self.document(asked.text_document.uri)
        offset = document.offset(asked.position)
        return document, document.glossary.lexeme_at(document.source, offset)

    async def recheck(self, first: str) -> None:
        """A quick look at that file; then all that are open, since one can break another."""
        edit = self._edits = self._edits + 1
        await asyncio.sleep(_PAUSE_IN_TYPING)
        await self._check(edit, first, is_quick=True)
        await asyncio.sleep(2 * _PAUSE_IN_TYPING)
        for uri in sorted(self._all_open(), key=lambda each: each != first):
            await self._check(edit, uri, is_quick=False)

    async def _check(self, edit: int, uri: str, is_quick: bool) -> None:
        async with self._checking:
            if edit != self._edits or uri not in self._all_open():
                return
            try:
                found = await asyncio.to_thread(mistakes_in, self.document(uri), is_quick)
            except Exception as error:
                found = [lsp.Diagnostic(_TOP, bugs.reported(error), source="chit")]
            if edit == self._edits:
                self.show(uri, found)

    def show(self, uri: str, found: list[lsp.Diagnostic]) -> None:
        self.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, found))

    def _all_open(self) -> dict[str, TextDocument]:
        return {each.uri: each for each in self.workspace.text_documents.values()}


server = Server()


@server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
async def _opened(asked: lsp.DidOpenTextDocumentParams) -> None:
    await server.recheck(asked.text_document.uri)


@server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
async def _changed(asked: lsp.DidChangeTextDocumentParams) -> None:
    await server.recheck(asked.text_document.uri)


@server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
async def _closed(asked: lsp.DidCloseTextDocumentParams) -> None:
    server.show(asked.text_document.uri, [])
    await server.recheck(asked.text_document.uri)


@server.feature(lsp.TEXT_DOCUMENT_COMPLETION, lsp.CompletionOptions(trigger_characters=["."]))
def _completion(asked: lsp.CompletionParams) -> list[lsp.CompletionItem]:
    document = server.document(asked.text_document.uri)
    return completions(document, document.offset(asked.position))


@server.feature(lsp.TEXT_DOCUMENT_HOVER)
def _hover(asked: lsp.HoverParams) -> lsp.Hover | None:
    document, lexeme = server.pointed_at(asked)
    if not (lexeme and lexeme.terms):
        return None
    # Several kinds may each have a field of one name. Of anything else, only one is in force.
    terms = lexeme.terms if lexeme.sort == "field" else lexeme.terms[:1]
    text = "\n\n---\n\n".join(description(term, document.glossary) for term in terms)
    return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.Markdown, text), document.range(lexeme.span))


@server.feature(lsp.TEXT_DOCUMENT_DEFINITION)
def _definition(asked: lsp.DefinitionParams) -> list[lsp.Location]:
    document, lexeme = server.pointed_at(asked)
    if not lexeme:
        return []
    if lexeme.binder:
        return [document.location(lexeme.binder)]
    named = document.glossary.terms.get(lexeme.span.text, [])
    replaced = [term for term in named if term.sort == lexeme.sort and term.span != lexeme.span]
    is_on_itself = [term.span for term in lexeme.terms] == [lexeme.span]
    return [document.location(t.span) for t in (is_on_itself and replaced) or lexeme.terms]


@server.feature(lsp.TEXT_DOCUMENT_IMPLEMENTATION)
def _rules_that_touch(asked: lsp.ImplementationParams) -> list[lsp.Location]:
    document, lexeme = server.pointed_at(asked)
    links = links_to(lexeme.terms[0], document.glossary) if lexeme and lexeme.terms else []
    return [document.location(link.span) for link in links]


@server.feature(lsp.TEXT_DOCUMENT_REFERENCES)
def _references(asked: lsp.ReferenceParams) -> list[lsp.Location]:
    document, wanted = server.pointed_at(asked)
    if not (wanted and (wanted.terms or wanted.binder)):
        return []
    word, keys = wanted.span.text, {(term.sort, term.key) for term in wanted.terms}
    sources = (m.source for m in document.rulebook.modules if word in m.source.text)
    return [
        document.location(lexeme.span)
        for source in (sources if keys else [document.source])
        for lexeme in document.glossary.lexemes(source)
        if lexeme.binder == wanted.binder
        and (wanted.binder or any((term.sort, term.key) in keys for term in lexeme.terms))
    ]


@server.feature(lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def _outline(asked: lsp.DocumentSymbolParams) -> list[lsp.DocumentSymbol]:
    document = server.document(asked.text_document.uri)

    def symbol(term: Term) -> lsp.DocumentSymbol:
        start, end = min(term.whole.start, term.span.start), max(term.whole.end, term.span.end)
        return lsp.DocumentSymbol(
            term.name if term.is_declared_here or not term.heading else term.heading,
            looks_of(term.sort).symbol,
            document.range(Span(document.source, start, end)),
            document.range(term.span),
            detail=", ".join(term.about.citations) or None,
            children=[symbol(part) for part in term.parts],
        )

    return [symbol(term) for term in terms_in(document.source)]


@server.feature(lsp.WORKSPACE_SYMBOL)
def _search(asked: lsp.WorkspaceSymbolParams) -> list[lsp.SymbolInformation]:
    """In the game of the file last opened. Editors show only names that hold what was typed."""
    if not (uris := list(server.workspace.text_documents)):
        return []
    document = server.document(uris[-1])
    return [
        lsp.SymbolInformation(
            name=f"{term.key}: {term.about.summary}".removesuffix(": "),
            kind=looks_of(term.sort).symbol,
            location=document.location(term.span),
        )
        for term in Index(document.glossary).search(asked.query)[:_MOST_FOUND]
    ]


@server.feature(lsp.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, lsp.SemanticTokensLegend(TOKEN_TYPES, []))
def _highlighting(asked: lsp.SemanticTokensParams) -> lsp.SemanticTokens:
    document = server.document(asked.text_document.uri)
    data, last = [], lsp.Position(0, 0)
    for lexeme in document.glossary.lexemes(document.source):
        at = document.range(lexeme.span)
        down = at.start.line - last.line
        across = at.start.character - (0 if down else last.character)
        token = TOKEN_TYPES.index(looks_of(lexeme.sort).token)
        data += [down, across, at.end.character - at.start.character, token, 0]
        last = at.start
    return lsp.SemanticTokens(data)


@server.feature(lsp.TEXT_DOCUMENT_FORMATTING)
def _formatting(asked: lsp.DocumentFormattingParams) -> list[lsp.TextEdit]:
    document = server.document(asked.text_document.uri)
    source = document.source
    try:
        text = formatted(source)
    except RulesError:
        return []
    whole = document.range(Span(source, 0, len(source.text)))
    typed = server.workspace.get_text_document(asked.text_document.uri).source
    return [lsp.TextEdit(whole, text.replace("\n", line_end(typed)))] if text != source.text else []
