"""The numbers in a rule's text that its summary leaves out."""

import re
from collections.abc import Iterator

from attrs import frozen

from chitlang.dsl.linking import Linked
from chitlang.dsl.program import Program
from chitlang.dsl.source import Span
from chitlang.dsl.syntax import declarations as d
from chitlang.dsl.syntax import expressions as x
from chitlang.dsl.syntax.walking import walk
from chitlang.interpreter.frontends.book.articles import Article

_SIGNS = {"=": "", "+=": "+", "-=": "\N{MINUS SIGN}", "*=": "\N{MULTIPLICATION SIGN} ", "/=": "÷ "}
_SPELT = (
    "no|none|nothing|never|free",
    "one|once|first",
    r"two|twice|second|both|doubl\w+|half|halv\w+",
    r"three|third|tripl\w+|trebl\w+",
    r"four|fourth|quarter\w*|quadrupl\w+",
    *("five|fifth", "six|sixth", "seven|seventh", "eight|eighth", "nine|ninth", "ten|tenth"),
)
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_SHORT = 3
"""Lines."""


@frozen
class Figures:
    stated: list[str]
    """Such as "Melee CF: +2"."""
    quoted: list[Span]
    """Short rule text, where a figure makes no sense without it."""
    is_constant: bool = False
    """Whether what is stated is all that there is to it."""


def figures_of(article: Article, linked: Linked, program: Program) -> Figures:
    node, summary = article.node, article.words

    def usual(name: str, figure: x.Expression) -> str:
        return "usually " * any(c.target == name for c in program.clauses) + _in_words(figure)

    if constant := _constant(node):
        # A base of nothing is only what rules add to.
        is_told = not _untold(constant, summary) or constant.span.text == "0"
        return Figures([] if is_told else [usual(article.name, constant)], [], not is_told)
    stated, quoted = [], []
    for part in _parts(node):
        if isinstance(part, d.Modifier) and _is_figure(part.amount):
            if _untold(part.amount, summary):
                sign = _SIGNS.get(part.sign, f"{part.sign} ")
                amount = sign + _in_words(part.amount)
                stated.append(f"{program.in_words(part.target.text)}: {amount}")
        elif isinstance(part, x.Expression | d.Clause) and _is_worth_quoting(part, summary):
            quoted.append(part.span)
    for name, value in _constants_in(node, linked):
        if _untold(value, summary):
            stated.append(f"{program.in_words(name)}: {usual(name, value)}")
    return Figures(list(dict.fromkeys(stated)), quoted)


def _parts(node: d.Named) -> tuple[x.Node, ...]:
    match node:
        case d.WrittenRule(clauses=parts):
            return parts
        case d.Value(body=body) | d.Permission(default=body) | d.Routine(body=body):
            return (body,) if isinstance(body, x.Node) else tuple(body or ())
    return ()


def _constant(node: x.Node | None) -> x.Expression | None:
    match node:
        case d.Value(body=x.Expression() as value) | d.OptionalRule(default=value):
            return value if _is_figure(value) else None
    return None


def _constants_in(node: d.Named, linked: Linked) -> Iterator[tuple[str, x.Expression]]:
    for each in (inner for part in _parts(node) for inner in walk(part)):
        if isinstance(each, x.Reference | x.Call) and (term := linked.terms.get(each.name.text)):
            # A bare name is a local, if the value of that name takes arguments.
            is_meant = isinstance(each, x.Call) or not getattr(term, "parameters", ())
            value = _constant(term)
            if value and is_meant and value.span.text != "0" and linked.role_of(term) != "library":
                yield each.name.text, value


def _is_worth_quoting(part: x.Node, summary: str) -> bool:
    """0 and 1 are mostly for counting, unless they are the answers."""
    is_answer = isinstance(part, x.Conditional) and part.span.text[-1].isdigit()
    untold = _untold(part, summary) - ({"0"} if is_answer else {"0", "1"})
    return bool(untold) and part.span.text.count("\n") < _SHORT


def _is_figure(node: x.Node) -> bool:
    match node:
        case x.Literal(value=value):
            return value is not None and not isinstance(value, bool)
        case x.ListOf(items=items):
            return bool(items) and all(map(_is_figure, items))
    return isinstance(node, x.Minus | x.Range) and bool(
        re.fullmatch(r"-\d+|\d+ to \d+", node.span.text)
    )


def _in_words(figure: x.Expression) -> str:
    return " ".join(figure.span.text.strip("[]").split())


def _untold(node: x.Node, summary: str) -> set[str]:
    literals = (each.span.text for each in walk(node) if isinstance(each, x.Literal))
    spelt = (n for n, words in enumerate(_SPELT) if re.search(rf"\b({words})\b", summary.lower()))
    told = {*_NUMBER.findall(summary), *map(str, spelt)}
    return {number for text in literals for number in _NUMBER.findall(text)} - told
