"""Says what each word of a file stands for."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from attrs import frozen

from chitlang.dsl.diagnostics import Report
from chitlang.dsl.index.relations import Relations
from chitlang.dsl.index.terms import Term, terms_in
from chitlang.dsl.linking import Linked
from chitlang.dsl.loading.parse_cache import parse
from chitlang.dsl.parsing.parser import chunks, keywords
from chitlang.dsl.rulebook import Rulebook
from chitlang.dsl.source import Source, Span
from chitlang.dsl.syntax import declarations as d
from chitlang.dsl.syntax import expressions as x
from chitlang.dsl.syntax import statements as s
from chitlang.dsl.syntax.walking import walk

_LEXEME = re.compile(
    r"""(?P<comment>\#.*) | (?P<string>"(?:[^"\\\n]|\\.)*"?)
    | (?P<number>@?[0-9][0-9.]*%? | @\w+) | (?P<word>\w+)""",
    re.VERBOSE,
)
_INSERTED = re.compile(r"\{\{|\{[^{}]*\}")
_LOOK_BACK = 200

RULES = ("rule", "invariant", "tag", "trait", "kind", "thing", "goal")
OCCASIONS = ("event", "sequence", "step")
QUESTIONS = ("value", "table", "permission")
KINDS = ("kind", "trait")
VALUES = ("variable", "option", "thing", *QUESTIONS, "procedure", *OCCASIONS[:2], "script", "field")
# What may come next, by how the line so far ends.
_CONTEXTS = [
    (re.compile(pattern + "$"), sorts)
    for pattern, sorts in (
        (r"[\w)]\.", ("step", "field", *QUESTIONS)),
        (r"\b(allow|forbid) +", ("permission",)),
        (r"\btagged +(\w+, *)*", ("tag",)),
        (r"\b(exempt +(\w+ +)?from|repeal|overrides|precedes|follows) +(\w+, *)*", RULES),
        (r"\b(rule|invariant) +", RULES[:2]),
        (r"\b(before|after|instead of|skip|move|until|step|play .* from) +", OCCASIONS),
        (r"\bduring +", (*OCCASIONS, "rule", "tag")),
        (r"\bat +", ("stage",)),
        (r"\bscenario +", ("scenario",)),
        (r"^(change|remove|extend) +", ("thing", "scenario", *KINDS)),
        (r"\b(all|new|table of) +", KINDS),
    )
]


@frozen
class Lexeme:
    span: Span
    sort: str
    """A term's sort, or `comment`, `string`, `number`, `keyword` or `local`."""
    terms: tuple[Term, ...] = ()
    binder: Span | None = None


class Glossary:
    def __init__(self, rulebook: Rulebook) -> None:
        self.rulebook = rulebook
        self.linked = Linked(rulebook, Report())
        self.terms: dict[str, list[Term]] = defaultdict(list)
        # A replacement comes before what it replaces.
        for module in sorted(rulebook.modules, key=lambda each: [-n for n in each.rank]):
            for term in (part for whole in terms_in(module.source) for part in whole.with_parts()):
                if term.is_declared_here:
                    self.terms[term.name].append(term)
        self._keywords = {word for words in keywords() for word in words.split()}
        self._lexemes: dict[Source, list[Lexeme]] = {}

    @cached_property
    def relations(self) -> Relations:
        return Relations(self.linked)

    def lexemes(self, source: Source) -> list[Lexeme]:
        """All in the file that means something, in order."""
        if source not in self._lexemes:
            self._lexemes[source] = list(self._read(source))
        return self._lexemes[source]

    def lexeme_at(self, source: Source, offset: int) -> Lexeme | None:
        lexemes = self.lexemes(source)
        after = bisect_right(lexemes, offset, key=lambda lexeme: lexeme.span.start)
        return next((each for each in lexemes[after - 1 : after] if offset <= each.span.end), None)

    def _read(self, source: Source) -> Iterator[Lexeme]:
        parsed = {each.span.start: each for each in parse(source)[0].declarations}
        parts = chunks(source)
        for chunk in [Span(source, 0, parts[0].start if parts else len(source.text)), *parts]:
            nodes = list(walk(parsed.get(chunk.start)))
            names = {n.span.start for n in nodes if isinstance(n, x.Name)}
            binders = [name for node in nodes for name in self._bound_by(node)]
            for sort, span in _split(chunk):
                if sort != "word":
                    yield Lexeme(span, sort)
                elif span.start in names or source.text[span.start - 1 : span.start] == ".":
                    yield self._meaning(span, binders)
                elif span.text in self._keywords:
                    yield Lexeme(span, "keyword")
                elif not nodes:
                    yield self._meaning(span, [])

    def _bound_by(self, node: x.Node) -> tuple[x.Name, ...]:
        match node:
            case s.Let() | s.Pick() | x.Generator() | d.Parameter():
                return (node.name,)
            case x.Function():
                return node.parameters
            case d.Pattern(value=x.Reference(name=name)):
                is_thing = any(term.sort == "thing" for term in self.terms.get(name.text, ()))
                return () if is_thing else (name,)
        return ()

    def _meaning(self, word: Span, binders: list[x.Name]) -> Lexeme:
        before = text_before(word.source, word.start)
        named = self.terms.get(word.text, [])
        if declared := [term for term in named if term.span == word]:
            return Lexeme(word, declared[0].sort, tuple(declared))
        sorts = expected_after(before)
        rivals = [binder.span for binder in binders if binder.text == word.text]
        is_called = word.source.text[word.end : word.end + 1] == "("
        if rivals and not sorts and not (is_called and named):
            nearest = min(rivals, key=lambda r: (r.line > word.line, abs(word.start - r.start)))
            return Lexeme(word, "local", binder=nearest)
        for sort in (*(sorts or VALUES), *KINDS, *RULES, "step", "stage"):
            if found := [term for term in named if term.sort == sort and fits(term, before)]:
                return Lexeme(word, sort, tuple(found))
        return Lexeme(word, "keyword" if word.text == "self" else "local")


def text_before(source: Source, offset: int) -> str:
    """On the same line."""
    return source.text[max(0, offset - _LOOK_BACK) : offset].rpartition("\n")[2]


def expected_after(before: str) -> tuple[str, ...]:
    """The sorts of name that can come next. It is empty where any value can."""
    return next((sorts for pattern, sorts in _CONTEXTS if pattern.search(before)), ())


def fits(term: Term, before: str) -> bool:
    """Whether a term of a sort that is expected belongs with what stands before it."""
    if term.sort == "stage":
        return bool(re.match(rf" *{term.within}\b", before))
    if before.endswith(".") and term.sort != "field":
        return before.endswith(f"{term.within}.") if term.sort == "step" else term.arity == 1
    return True


def _split(chunk: Span) -> Iterator[tuple[str, Span]]:
    source = chunk.source
    for found in _LEXEME.finditer(source.text, chunk.start, chunk.end):
        start, end = found.span()
        for inner in _INSERTED.finditer(source.text, start, end) if found["string"] else ():
            if inner.group() != "{{":
                yield "string", Span(source, start, inner.start() + 1)
                yield from _split(Span(source, inner.start() + 1, inner.end() - 1))
                start = inner.end() - 1
        yield found.lastgroup or "", Span(source, start, end)
