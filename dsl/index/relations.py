"""Which rules act on what, and which are exceptions to which."""

from collections import defaultdict

from attrs import frozen

from chitlang.dsl.checking.precedence import Precedence
from chitlang.dsl.linking import Linked
from chitlang.dsl.source import Span
from chitlang.dsl.syntax import declarations as d
from chitlang.dsl.syntax.expressions import Name

_VERBS = {
    "=": "sets",
    "allow": "allows",
    "forbid": "forbids",
    "before": "acts before",
    "after": "acts after",
    "instead of": "acts instead of",
    "at least": "limits",
    "at most": "limits",
}


@frozen
class Link:
    rule: d.Named
    verb: str
    target: str
    span: Span


class Relations:
    """Of the rules in force: one that is repealed or replaced has no links."""

    def __init__(self, linked: Linked) -> None:
        self.touching: dict[str, list[Link]] = defaultdict(list)
        """By the name of a value, permission, event or step."""
        self.exceptions_to: dict[str, list[Link]] = defaultdict(list)
        """By the name of a rule or a tag."""
        self._linked, self._precedence = linked, Precedence(linked)
        for name in self._precedence.rules:
            rule = linked.rules[name]
            for clause in rule.clauses if isinstance(rule, d.WrittenRule) else ():
                self._enter(rule, clause)
        for stated in linked.precedences:
            if stated.rule.text in linked.rules:
                self._enter(linked.rules[stated.rule.text], stated.ordering)

    def _enter(self, rule: d.Named, clause: d.Clause) -> None:
        match clause:
            case d.Modifier(sign=word) | d.Verdict(word=word) | d.Reaction(timing=word):
                self._touch(rule, _VERBS.get(word, "modifies"), clause.target)
            case d.Skip() | d.Move():
                self._touch(rule, "skips" if isinstance(clause, d.Skip) else "moves", clause.target)
            case d.Whenever(checkpoints=checkpoints):
                for checkpoint in checkpoints:
                    self._touch(rule, "is checked after", checkpoint)
            case d.Exempt(rules=mentions):
                self._bend(rule, "is an exception to", mentions)
            case d.Ordering(relation="overrides", rules=mentions):
                self._bend(rule, "overrides", mentions)

    def _touch(self, rule: d.Named, verb: str, target: Name) -> None:
        self.touching[target.text].append(Link(rule, verb, target.text, target.span))

    def _bend(self, rule: d.Named, verb: str, mentions: tuple[Name, ...]) -> None:
        for mention in mentions:
            if mention.text in self._linked.rules:
                for name in dict.fromkeys([mention.text, *self._precedence.named(mention)]):
                    if name != rule.name.text:
                        self.exceptions_to[name].append(Link(rule, verb, name, mention.span))
