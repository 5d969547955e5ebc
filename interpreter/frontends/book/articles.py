"""The rules, in the order of their citations, each linked to those that bend it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from pathlib import PurePosixPath

from attrs import define, field, frozen

from chitlang.dsl.index.glossary import RULES, Glossary
from chitlang.dsl.index.terms import Term, sort_of
from chitlang.dsl.loading.parse_cache import parse
from chitlang.dsl.program import Program
from chitlang.dsl.source import Span
from chitlang.dsl.syntax import declarations as d
from chitlang.dsl.syntax.expressions import About
from chitlang.dsl.things import natural_order

_NUMBERED_HEADING = re.compile(r"# (\d+(?:\.\d+)*)((?:,? (?:to|and) [\d.]+?)*)\.? ([A-Z][^.]*)")
_ABOUT_IT = "Rules about it"
_UNCITED = "Without a citation"
_LIBRARY = "From the standard library"


@define(eq=False)
class Article:
    anchor: str
    name: str
    summary: str
    """Its name in words, if it has none."""
    sort: str
    about: About
    span: Span
    mod: str | None
    within: str = ""
    steps: list["Article"] = field(factory=list)
    table: list[list[str]] = field(factory=list)
    links: dict[str, dict["Article", None]] = field(factory=lambda: defaultdict(dict))
    """Other articles, under words such as "Exceptions"."""

    @property
    def house_rules(self) -> list["Article"]:
        """Those that bend it."""
        return [article for article in self.links.get(_ABOUT_IT, ()) if article.mod]

    @property
    def is_altered(self) -> bool:
        """A table counts if a house rule sets one of its cells."""
        return bool(self.mod or (self.table and self.house_rules))

    @property
    def section(self) -> str:
        return self.about.citations[0] if self.about.citations else ""


@frozen
class Section:
    number: str
    title: str
    articles: list[Article]


@frozen
class Chapter:
    title: str
    sections: list[Section]


class Articles:
    def __init__(self, glossary: Glossary, program: Program) -> None:
        self._glossary, self._program, linked = glossary, program, glossary.linked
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
        name, linked = prefix + node.name.text, self._glossary.linked
        mod = linked.mods.get(node.span.source.name)
        is_bare = node.about.summary in ("", name)
        summary = self._program.in_words(name) if is_bare else node.about.summary
        article = Article(
            f"{space}-{name}", name, summary, sort_of(node), node.about, node.span, mod, within
        )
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

    def chapters(self, only_mods: bool) -> list[Chapter]:
        articles = [each for each in self.by_anchor.values() if each.sort != "step"]
        articles = sorted(
            (each for each in articles if each.is_altered or not only_mods), key=self._order
        )
        headings = self._titles
        chapters = []
        for key, within in groupby(articles, self._chapter_of):
            title = f"{key}. {headings.get(key, '')}".rstrip(". ") if key.isdigit() else key
            runs = groupby(within, lambda each: _nearest_heading(each.section, headings))
            sections = [Section(number, headings.get(number, ""), [*run]) for number, run in runs]
            chapters.append(Chapter(f"Section {title}" if title.isdigit() else title, sections))
        return chapters

    @cached_property
    def _titles(self) -> dict[str, str]:
        return dict(self._headings())

    def topic_of(self, term: Term) -> tuple[tuple[str, ...], str]:
        """The chapter that it cites, or else its file; after what sorts it among the others."""
        stem = PurePosixPath(term.span.source.name).stem
        number = re.match(r"0*(\d*)", (*term.about.citations, stem)[0])
        if number and number[1] in self._titles:
            return ("", *natural_order(number[1])), f"{number[1]}. {self._titles[number[1]]}"
        words = re.sub(r"^\d+\w?-", "", stem).replace("-", " ").capitalize()
        is_library = term.span.source.name.startswith("stdlib/")
        topic = f"From the library: {stem}" if is_library else words
        return ("~" * (1 + is_library), topic), topic

    def _chapter_of(self, article: Article) -> str:
        if article.section:
            return (
                article.section.partition(".")[0]
                if article.section[0].isdigit()
                else article.section
            )
        return _LIBRARY if self._is_library(article) else _UNCITED

    def _is_library(self, article: Article) -> bool:
        return article.span.source.name.startswith("stdlib/") and not article.mod

    def _order(self, article: Article) -> tuple[object, ...]:
        section, span = article.section, article.span
        place = self._is_library(article), span.source.name, span.start
        return not section, not section[:1].isdigit(), natural_order(section), place

    def _headings(self) -> Iterator[tuple[str, str]]:
        """From comments such as `# 7.10 Melee`. One about a single section has the last word."""
        sources = (module.source for module in self._glossary.rulebook.modules)
        comments = (each for source in sources for each in parse(source)[0].comments)
        found = (_NUMBERED_HEADING.match(each.text) for each in comments if each.span.column == 1)
        for heading in sorted(filter(None, found), key=lambda each: not each[2]):
            yield heading[1], heading[3].strip()


def _nearest_heading(section: str, headings: dict[str, str]) -> str:
    """Below the level of a chapter."""
    while "." in section and section not in headings:
        section = section.rpartition(".")[0]
    return section if "." in section else ""
