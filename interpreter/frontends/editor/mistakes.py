"""The mistakes to show in an open file."""

from functools import lru_cache

from lsprotocol import types as lsp

from chitlang.dsl.checking.checker import check
from chitlang.dsl.diagnostics import Diagnostic, Label, RulesError
from chitlang.dsl.loading.files import STDLIB, path_of
from chitlang.dsl.loading.parse_cache import parse
from chitlang.dsl.rulebook import Rulebook
from chitlang.dsl.source import Source, Span
from chitlang.interpreter.frontends.editor.documents import Document


def mistakes_in(document: Document, is_quick: bool = False) -> list[lsp.Diagnostic]:
    """Those that lie in other files, and do not involve this one, are summed up at its top.

    A quick look leaves out the examples of other files, which in a large game take half the time.
    """
    source = document.source
    # A part of the library is no game by itself.
    is_whole = not (document.trouble or path_of(source).is_relative_to(STDLIB))
    file, errors = parse(source)
    found = (*document.trouble, *errors, *file.lints)
    found = _checked(document.rulebook, source if is_quick else None) if is_whole else found
    top = Span(source, 0, len(source.lines[0]))
    shown, elsewhere = [], []
    for mistake in found:
        here = [label for label in mistake.labels if label.span.source == source]
        if mistake.labels and not here:
            elsewhere.append(Label(mistake.labels[0].span, mistake.message))
            continue
        label = here[0] if here else Label(top)
        others = [other for other in mistake.labels if other is not label]
        message = Diagnostic(mistake.title, (label,), mistake.hint).message
        shown.append(_marked(document, label.span, message, others, lsp.DiagnosticSeverity.Error))
    if elsewhere:
        message = f"Mistakes in other files: {len(elsewhere)}. The first is at {elsewhere[0].span}"
        shown.append(_marked(document, top, message, elsewhere, lsp.DiagnosticSeverity.Warning))
    return shown


@lru_cache(maxsize=4)
def _checked(rulebook: Rulebook, examples_in: Source | None) -> tuple[Diagnostic, ...]:
    try:
        return check(rulebook, examples_in).lints
    except RulesError as error:
        return error.diagnostics


def _marked(
    document: Document, span: Span, message: str, others: list[Label], how: lsp.DiagnosticSeverity
) -> lsp.Diagnostic:
    related = [lsp.DiagnosticRelatedInformation(document.location(o.span), o.text) for o in others]
    return lsp.Diagnostic(
        document.range(span), message, how, source="chit", related_information=related
    )
