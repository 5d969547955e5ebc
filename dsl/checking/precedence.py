"""Tags, and which rules override or precede which."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from heapq import heappop, heappush
from itertools import pairwise

from chitlang.dsl.diagnostics import Label, mistake
from chitlang.dsl.graphs import reachable
from chitlang.dsl.linking import Linked
from chitlang.dsl.program import Rank, Rule
from chitlang.dsl.source import Span
from chitlang.dsl.syntax import declarations as d
from chitlang.dsl.syntax.expressions import Name
from chitlang.dsl.things import natural_order

Relation = dict[str, dict[str, Span]]


class Precedence:
    def __init__(self, linked: Linked) -> None:
        self._linked = linked
        self._tags = {name: tag for name, tag in linked.rules.items() if isinstance(tag, d.Tag)}
        self.rules = {
            name: self._rule(written)
            for name, written in sorted(linked.rules.items())
            if not isinstance(written, d.Tag)
        }
        overrides: Relation = defaultdict(dict)
        precedes: Relation = defaultdict(dict)
        for name, ordering in self._orderings():
            for mention in ordering.rules:
                with linked.report.collecting():
                    for one in self.named(name):
                        for other in set(self.named(mention)) - {one}:
                            pair = (other, one) if ordering.relation == "follows" else (one, other)
                            relation = overrides if ordering.relation == "overrides" else precedes
                            relation[pair[0]][pair[1]] = mention.span
        self.overrides = self._closure(overrides, "overrides")
        self.precedes = self._closure(precedes, "precedes")
        self.ranks = {name: self._rank(rule) for name, rule in self.rules.items()}
        self.rules = {name: self.rules[name] for name in self._running_order()}

    def _rule(self, written: d.WrittenRule | d.Invariant) -> Rule:
        name, tags = written.name, set()
        for clause in written.clauses if isinstance(written, d.WrittenRule) else ():
            for tag in clause.tags if isinstance(clause, d.Tagged) else ():
                with self._linked.report.collecting():
                    tags.add(self._linked.find(self._tags, tag, "tag").name.text)
        if not written.about.summary:
            hint = f'Say in a line what it does, as in: {name.text} "Fighting uphill halves a unit"'
            self._linked.report.add(
                mistake("No summary", name.span, "every rule has one", hint=hint)
            )
        is_invariant = isinstance(written, d.Invariant)
        return Rule(name.text, written.about, name.span, frozenset(tags), is_invariant)

    def _rank(self, rule: Rule) -> Rank:
        """Where citations order the rules, those with none come last."""
        if not self._linked.orders_by_citation:
            return ()
        cited = rule.about.citations
        return (not cited, *natural_order(cited[0] if cited else ""))

    def _orderings(self) -> Iterator[tuple[Name, d.Ordering]]:
        for written in self._linked.rules.values():
            for clause in written.clauses if isinstance(written, d.WrittenRule) else ():
                if isinstance(clause, d.Ordering):
                    yield written.name, clause
        yield from ((each.rule, each.ordering) for each in self._linked.precedences)

    def named(self, mention: Name) -> list[str]:
        """The rules that a rule's name or a tag stands for. A repealed rule stands for none."""
        if mention.text in self._linked.repealed:
            return []
        if isinstance(self._linked.find(self._linked.rules, mention, "rule"), d.Tag):
            return [name for name, rule in self.rules.items() if mention.text in rule.tags]
        return [mention.text]

    def _closure(self, relation: Relation, word: str) -> Mapping[str, frozenset[str]]:
        try:
            TopologicalSorter({name: sorted(relation[name]) for name in sorted(relation)}).prepare()
        except CycleError as error:
            cycle = error.args[1][::-1]
            first, *others = (
                Label(relation[one][other], f"{one} {word} {other}")
                for one, other in pairwise(cycle)
            )
            self._linked.report.add(mistake("Circular order", first.span, first.text, *others))
            return {}
        return {
            name: frozenset(reachable(later, lambda each: relation.get(each, ())))
            for name, later in relation.items()
        }

    def _running_order(self) -> Iterator[str]:
        """By rank and then name, except that a rule waits for those that precede it."""
        sorter = TopologicalSorter[str](dict.fromkeys(self.rules, ()))
        for name, later in self.precedes.items():
            for other in later:
                sorter.add(other, name)
        sorter.prepare()
        ready: list[tuple[Rank, str]] = []
        while sorter.is_active():
            for name in sorter.get_ready():
                heappush(ready, (self.ranks[name], name))
            sorter.done(name := heappop(ready)[1])
            yield name
