"""The rules and their definitions, each linked to those that bend it."""

import re
from collections import defaultdict

from attrs import define, field

from chitlang.dsl.index.glossary import RULES, Glossary
from chitlang.dsl.index.terms import sort_of
from chitlang.dsl.program import Program, as_typed
from chitlang.dsl.source import Span
from chitlang.dsl.syntax import declarations as d
from chitlang.dsl.syntax.expressions import About

_ABOUT_IT = "Rules about it"
_SELF_CONTAINED = ("rule", "invariant", "scenario")
_HUMP = re.compile(r"(?<=[a-z])[A-Z](?=[a-z])")


@define(eq=False)
class Article:
    anchor: str
    name: str
    node: d.Named
    headword: str
    """What it defines, or whose rule it is. Most rules have none."""
    words: str
    """What is said of that. It may be empty."""
    mod: str | None
    steps: list["Article"] = field(factory=list)
    table: list[list[str]] = field(factory=list)
    links: dict[str, dict["Article", None]] = field(factory=lambda: defaultdict(dict))
    """Other articles, under words such as "Exceptions"."""

    @property
    def summary(self) -> str:
        return self.words or self.headword

    @property
    def sort(self) -> str:
        return sort_of(self.node)

    @property
    def about(self) -> About:
        return self.node.about

    @property
    def span(self) -> Span:
        return self.node.span

    @property
    def house_rules(self) -> list["Article"]:
        """Those that bend it."""
        return [article for article in self.links.get(_ABOUT_IT, ()) if article.mod]

    @property
    def is_altered(self) -> bool:
        """A table counts if a house rule sets one of its cells."""
        return bool(self.mod or (self.table and self.house_rules))


class Articles:
    def __init__(self, glossary: Glossary, program: Program) -> None:
        self._glossary, self._program = glossary, program
        self.linked = linked = glossary.linked
        self.by_anchor: dict[str, Article] = {}
        touched = glossary.relations.touching
        for rule in linked.rules.values():
            owner = linked.owners.get(rule.name.text)
            self._add(rule, "rule", within=owner.name.text if owner else "")
        for name, term in linked.terms.items():
            is_told = term.about != About() and linked.role_of(term) != "library"
            is_told |= linked.role_of(term) == "mod" or isinstance(term, d.Lookup | d.Sequence)
            if isinstance(term, d.Definition | d.OptionalRule) and (is_told or name in touched):
                self._add_definition(term)
        for name, kind in linked.kinds.items():
            if kind.about.citations and name.isidentifier() and name not in linked.rules:
                self._add(kind, "rule")
        for scenario in linked.scenarios.values():
            self._add(scenario, "scenario")
        self._link()
        self.by_span = {article.span: article for article in self.by_anchor.values()}

    def _add(self, node: d.Named, space: str, prefix: str = "", within: str = "") -> Article:
        name, linked = prefix + node.name.text, self.linked
        mod = linked.mods.get(node.span.source.name)
        words = "" if node.about.summary == name else node.about.summary
        headword = _title_of(within, self._program) if within else ""
        if not headword and not (words and sort_of(node) in _SELF_CONTAINED):
            headword = name_in_words(name, self._program)
        article = Article(f"{space}-{name}", name, node, headword, words * (words != headword), mod)
        self.by_anchor[article.anchor] = article
        return article

    def _add_definition(self, term: d.Named) -> None:
        article = self._add(term, "term")
        if isinstance(term, d.Lookup):
            article.table = [[*map(self._cell_text, row.cells)] for row in term.rows]
            if not term.rows[0].cells[0].entries:
                article.table[0][0] = " \\ ".join(each.name.text for each in term.parameters[:2])
            else:
                article.table.insert(0, [term.parameters[0].name.text, "result"])
        for step in term.steps if isinstance(term, d.Sequence) else ():
            article.steps.append(self._add(step, "term", f"{article.name}."))

    def _cell_text(self, cell: d.Cell) -> str:
        things = (self._program.aliases.get(each.span.text) for each in cell.entries)
        return ", ".join(
            thing.title if thing else each.span.text.strip('"')
            for thing, each in zip(things, cell.entries, strict=True)
        )

    def _link(self) -> None:
        relations, find = self._glossary.relations, self.by_anchor.get
        for links, space in ((relations.touching, "term"), (relations.exceptions_to, "rule")):
            for link in (link for each in links.values() for link in each):
                rule, target = find(f"rule-{link.rule.name.text}"), find(f"{space}-{link.target}")
                if rule and target:
                    rule.links[link.verb.capitalize()][target] = None
                    target.links[_ABOUT_IT if space == "term" else "Exceptions"][rule] = None

    def find(self, sort: str, key: str) -> Article | None:
        space = "scenario" if sort == "scenario" else "rule" if sort in RULES else "term"
        return None if sort == "field" else self.by_anchor.get(f"{space}-{key}")


def name_in_words(name: str, program: Program) -> str:
    """`AirSpirit` is "Air spirit"."""
    return program.in_words(_HUMP.sub(lambda hump: f"_{hump[0].lower()}", name))


def _title_of(owner: str, program: Program) -> str:
    if owner in program.aliases:
        return program.aliases[owner].title
    scenario = program.scenarios.get(as_typed(owner))
    return (scenario and scenario.about.summary) or name_in_words(owner, program)
