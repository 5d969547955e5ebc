"""Parses a file one top-level declaration at a time, so that one slip hides no other."""

import functools
import re
from collections.abc import Iterator
from importlib.resources import files
from io import BytesIO
from itertools import pairwise
from threading import RLock
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput
from lark.exceptions import VisitError
from lark.lexer import PatternRE, TerminalDef

from chitlang.dsl import cache, limits
from chitlang.dsl.diagnostics import Diagnostic, RulesError, mistake
from chitlang.dsl.parsing.build_declarations import DeclarationBuilder
from chitlang.dsl.parsing.indentation import Indentation, IndentError
from chitlang.dsl.parsing.syntax_errors import explain, keywords_among
from chitlang.dsl.parsing.typed_numbers import lints_in
from chitlang.dsl.source import Source, Span
from chitlang.dsl.syntax.declarations import Comment, File
from chitlang.dsl.syntax.expressions import Node
from chitlang.dsl.syntax.statements import Block

Parsed = tuple[File, tuple[Diagnostic, ...]]

_DECLARATION_START = re.compile(r"^[^\s#)\]]", re.MULTILINE)
_CONTENT = re.compile(r"^[^\S\n]*([^\s#])", re.MULTILINE)
_indentation_in_use = RLock()


def _bound_keyword(terminal: TerminalDef) -> None:
    """Without a word boundary, `a order` would be read as `a or der`."""
    words = terminal.pattern.value.split(" ")
    if terminal.pattern.type == "str" and all(word.isalpha() for word in words):
        terminal.pattern = PatternRE(r"[ \t\xa0]+".join(words) + r"\b", raw=" ".join(words))
        terminal.priority = len(words)


@functools.cache
def _lark() -> Lark:
    """lark's own cache would notice neither damage nor a change to the code that it is given."""
    if kept := cache.fetch("grammar"):
        return Lark.load(BytesIO(kept))
    made = Lark(
        files("chitlang.dsl.parsing").joinpath("grammar.lark").read_text(encoding="utf-8"),
        parser="lalr",
        start=["declaration", "inserted", "edit"],
        postlex=Indentation(),
        propagate_positions=True,
        edit_terminals=_bound_keyword,
    )
    made.save(saved := BytesIO())
    cache.keep(saved.getvalue(), "grammar")
    return made


@functools.cache
def keywords() -> frozenset[str]:
    """Most of them can be names too, where no keyword would fit."""
    return frozenset(keywords_among({terminal.name for terminal in _lark().terminals}, _lark()))


@functools.cache
def opening_keywords() -> frozenset[str]:
    """Those that a declaration can start with."""
    parser: Any = _lark().parse_interactive("", start="declaration")
    return frozenset(keywords_among(parser.accepts(), _lark()))


def tokens(source: Source) -> list[tuple[str, Span]]:
    """Each terminal's name and place, in a file that parses."""
    found = []
    with _indentation_in_use:
        for chunk in chunks(source):
            parser = _lark().parse_interactive(chunk.text + "\n", start="declaration")
            for token in parser.iter_parse():
                start = chunk.start + (token.start_pos or 0)
                found.append((token.type, Span(source, start, start + len(token))))
    return found


def chunks(source: Source) -> list[Span]:
    """The text of each top-level declaration, whether or not it parses."""
    starts = sorted({*_declaration_starts(source.text), len(source.text)})
    return [Span(source, start, end) for start, end in pairwise(starts)]


def parse_file(source: Source) -> Parsed:
    """Every declaration that parses, and a diagnostic for each one that does not."""
    declarations: list[Node] = []
    comments: list[Comment] = []
    diagnostics: list[Diagnostic] = []
    unreadable: set[str] = set()
    parts = chunks(source)
    for found in re.finditer(r"#[^\n]*", source.text[: parts[0].start if parts else None]):
        comments.append(Comment(Span(source, *found.span()), found.group()))
    for chunk in parts:
        if len(diagnostics) == limits.SYNTAX_ERRORS:
            rest = Span(source, chunk.start, len(source.text))
            cause = f"reading stopped here, after {limits.SYNTAX_ERRORS}"
            diagnostics += mistake("Too many errors", rest, cause).diagnostics
            unreadable.update(rest.words)
            break
        try:
            declarations.append(_parse(chunk, "declaration", comments))
        except RulesError as error:
            diagnostics += error.diagnostics
            unreadable.update(chunk.words)
    lints = tuple(lint for each in declarations for lint in lints_in(each))
    file = File(source, tuple(declarations), tuple(comments), frozenset(unreadable), lints)
    return file, tuple(diagnostics)


def parse_edit(source: Source) -> Block:
    """Statements that stand alone, as a referee gives them."""
    block: Any = _parse(Span(source, 0, len(source.text)), "edit", [])
    return tuple(block)


def _declaration_starts(text: str) -> Iterator[int]:
    if first := _CONTENT.search(text):
        yield first.start(1)
    yield from (found.start() for found in _DECLARATION_START.finditer(text))


def _parse(span: Span, start: str, comments: list[Comment]) -> Node:
    def at(offset: int, length: int) -> Span:
        return Span(span.source, span.start + offset, span.start + offset + length)

    with _indentation_in_use:
        parser = _lark()
        indentation = parser.options.postlex
        assert isinstance(indentation, Indentation)
        try:
            tree = parser.parse(span.text + "\n" * (start != "inserted"), start=start)
        except IndentError as error:
            raise mistake(error.title, at(error.offset, 1), error.cause, hint=error.hint) from None
        except UnexpectedInput as error:
            raise explain(error, span, indentation.continued_at, parser) from None
        comments += [Comment(at(offset, len(text)), text) for offset, text in indentation.comments]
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
