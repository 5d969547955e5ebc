"""Parses a file one top-level declaration at a time, so that one slip hides no other."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise
from threading import RLock

from lark import Lark, Token, Tree, UnexpectedInput
from lark.exceptions import VisitError
from lark.lexer import PatternRE, TerminalDef
from platformdirs import user_cache_path

from chitlang.dsl import limits
from chitlang.dsl.diagnostics import Diagnostic, RulesError, mistake
from chitlang.dsl.parsing.build_declarations import DeclarationBuilder
from chitlang.dsl.parsing.layout import Layout, LayoutError
from chitlang.dsl.parsing.shelf import shelved
from chitlang.dsl.parsing.slips import explain
from chitlang.dsl.source import Source, Span
from chitlang.dsl.syntax.declarations import Comment, File
from chitlang.dsl.syntax.expressions import Node

_DECLARATION_START = re.compile(r"^[^\s#)\]]", re.MULTILINE)
_CONTENT = re.compile(r"^[^\S\n]*([^\s#])", re.MULTILINE)
_layout = Layout()
_layout_in_use = RLock()


def _bound_keyword(terminal: TerminalDef) -> None:
    """Without a word boundary, `a order` would be read as `a or der`."""
    words = terminal.pattern.value.split(" ")
    if terminal.pattern.type == "str" and all(word.isalpha() for word in words):
        terminal.pattern = PatternRE(r"[ \t]+".join(words) + r"\b", raw=" ".join(words))
        terminal.priority = len(words)


@cache
def _lark() -> Lark:
    cache_file: str | bool = False
    with suppress(OSError):
        cache_file = str(user_cache_path("chitlang", ensure_exists=True) / "grammar.cache")
    return Lark(
        files("chitlang.dsl.parsing").joinpath("grammar.lark").read_text(encoding="utf-8"),
        parser="lalr",
        start=["declaration", "inserted"],
        postlex=_layout,
        propagate_positions=True,
        edit_terminals=_bound_keyword,
        cache=cache_file,
    )


@lru_cache(maxsize=limits.FILES)
def parse(source: Source) -> tuple[File, tuple[Diagnostic, ...]]:
    """Every declaration that parses, and a diagnostic for each one that does not."""
    return shelved(source, _parse_file)


def _parse_file(source: Source) -> tuple[File, tuple[Diagnostic, ...]]:
    declarations: list[Node] = []
    comments: list[Comment] = []
    diagnostics: list[Diagnostic] = []
    unreadable: set[str] = set()
    starts = sorted({*_declaration_starts(source.text), len(source.text)})
    for found in re.finditer(r"#[^\n]*", source.text[: starts[0]]):
        comments.append(Comment(Span(source, *found.span()), found.group()))
    for start, end in pairwise(starts):
        if len(diagnostics) == limits.SYNTAX_ERRORS:
            rest = Span(source, start, len(source.text))
            cause = f"reading stopped here, after {limits.SYNTAX_ERRORS}"
            diagnostics += mistake("Too many errors", rest, cause).diagnostics
            unreadable.update(rest.words)
            break
        try:
            declarations.append(_parse(Span(source, start, end), "declaration", comments))
        except RulesError as error:
            diagnostics += error.diagnostics
            unreadable.update(Span(source, start, end).words)
    file = File(source, tuple(declarations), tuple(comments), frozenset(unreadable))
    return file, tuple(diagnostics)


def _declaration_starts(text: str) -> Iterator[int]:
    if first := _CONTENT.search(text):
        yield first.start(1)
    yield from (found.start() for found in _DECLARATION_START.finditer(text))


def _parse(span: Span, start: str, comments: list[Comment]) -> Node:
    def at(offset: int, length: int) -> Span:
        return Span(span.source, span.start + offset, span.start + offset + length)

    with _layout_in_use:
        try:
            tree = _lark().parse(span.text + "\n" * (start == "declaration"), start=start)
        except LayoutError as error:
            raise mistake(error.title, at(error.offset, 1), error.cause, hint=error.hint) from None
        except UnexpectedInput as error:
            raise explain(error, span, _layout.continued_at, _lark()) from None
        comments += [Comment(at(offset, len(text)), text) for offset, text in _layout.comments]
    _refuse_deep(tree, span)
    builder = DeclarationBuilder(span, lambda inner: _parse(inner, "inserted", []))
    try:
        return builder.transform(tree)
    except VisitError as error:
        raise error.orig_exc from None


def _refuse_deep(tree: Tree[Token], span: Span) -> None:
    level = [tree]
    for _ in range(limits.SYNTAX_DEPTH):
        level = [child for node in level for child in node.children if isinstance(child, Tree)]
        if not level:
            return
    cause = f"the parts of a declaration may nest {limits.SYNTAX_DEPTH} deep"
    raise mistake("Nested too deeply", span, cause, hint="Give some of the parts a name.")
