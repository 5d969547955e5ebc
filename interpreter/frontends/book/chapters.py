"""Sorts the articles into chapters, and sets aside those that a player has no use for."""

import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import groupby
from pathlib import PurePosixPath
from statistics import median

from attrs import frozen

from chitlang.dsl.index.terms import Term
from chitlang.dsl.program import Program
from chitlang.dsl.source import Source
from chitlang.dsl.things import natural_order
from chitlang.interpreter.frontends.book.articles import Article, Articles
from chitlang.interpreter.frontends.book.figures import Figures
from chitlang.interpreter.frontends.book.headings import (
    file_in_words,
    numbered_headings,
    worded_headings,
)
from chitlang.interpreter.frontends.book.reach import reached_in_play

_GENERAL, _LIBRARY = "General rules", "From the standard library"
_SCENARIOS, _SETTLED = "Scenarios and options", ("scenario", "option")
_PLAYED = ("sequence", "procedure", "event")


@frozen
class Section:
    title: str
    articles: list[Article]


@frozen
class Chapter:
    title: str
    sections: list[Section]
    helpers: list[Article]

    @property
    def articles(self) -> list[Article]:
        return [*(each for section in self.sections for each in section.articles), *self.helpers]


@frozen
class _Place:
    chapter: str
    section: str = ""
    number: str = ""
    """The citation by which it is sorted, in a chapter that is numbered."""


class Contents:
    def __init__(
        self,
        articles: Articles,
        figures: Mapping[Article, Figures],
        program: Program,
        only_changes: bool,
    ) -> None:
        self._program, self._figures = program, figures
        self._reached = reached_in_play(program, articles.linked)
        self._acting = {clause.rule.name for clause in program.clauses}
        self._numbered = numbered_headings(program.rulebook)
        self._depths = {module.source: module.depth for module in program.rulebook.modules}
        self._worded = {source: worded_headings(source, program.title) for source in self._depths}
        every = [each for each in articles.by_anchor.values() if each.sort != "step"]
        self._is_cited = sum(bool(each.about.citations) for each in every) > len(every) / 3
        self._files = defaultdict[Source, list[Article]](list)
        for article in sorted(every, key=lambda each: each.span.start):
            self._files[article.span.source].append(article)
        self._places = {article: self._place(article) for article in every}

        groups = defaultdict[str, list[Article]](list)
        for article in sorted(every, key=self._order):
            if article.is_altered or not only_changes:
                groups[self._places[article].chapter].append(article)
        ordered = sorted(groups.items(), key=lambda group: self._chapter_order(group[1]))
        self.chapters = [self._chapter(*group) for group in ordered]

    def _chapter(self, title: str, articles: list[Article]) -> Chapter:
        helpers = [each for each in articles if not self._is_for_players(each)]
        rest = (each for each in articles if each not in helpers)
        runs = groupby(rest, lambda each: self._places[each].section)
        return Chapter(title, [Section(heading, [*run]) for heading, run in runs], helpers)

    def _is_for_players(self, article: Article) -> bool:
        about, is_reached = article.about, article.anchor in self._reached
        if article.is_altered:
            is_told = article.words or article.table or self._figures[article].is_constant
            return article.sort != "value" or bool(is_told)
        if article.sort in _SETTLED:
            return True
        if article.sort in ("invariant", "tag"):
            return False  # They restate the rules, or group them.
        has_source = bool(about.citations or about.provenance)
        if article.anchor.startswith("rule"):
            is_in_play = is_reached or article.name not in self._acting
            return is_in_play and bool(article.words)
        if self._program.is_library(article.span) or not (is_reached or about.citations):
            return False
        has_figures = bool(article.table or article.steps or self._figures[article].is_constant)
        if _is_a_bare_question(article):
            return False
        if has_source or not self._is_cited:
            return bool(article.words) or has_figures
        # In a game that cites its rules, a definition that cites none only serves the others.
        return bool(article.words) and has_figures

    def _place(self, article: Article) -> _Place:
        source = article.span.source
        if self._program.is_library(article.span):
            return _Place(_GENERAL if self._is_for_players(article) else _LIBRARY)
        if number := self._titled_number(article) or self._neighbours_number(article):
            chapter = number.partition(".")[0]
            return _Place(f"{chapter}. {self._numbered[chapter]}", self._section(number), number)
        headings = self._worded[source]
        above = [title for line, title in headings.items() if line < article.span.line]
        if (numbers := _numbers(article)) and not above:
            return _Place(f"Section {numbers[0].partition('.')[0]}", "", numbers[0])
        if article.mod:
            return _Place(article.mod)
        if 1 in headings:
            return _Place(above[0], above[-1] if above[1:] else "")
        if above:
            return _Place(above[-1])
        return _Place(_SCENARIOS if article.sort in _SETTLED else file_in_words(source))

    def _titled_number(self, article: Article) -> str:
        return next((n for n in _numbers(article) if n.partition(".")[0] in self._numbered), "")

    def _neighbours_number(self, article: Article) -> str:
        """In a file that mostly cites numbered chapters, the rest stay with what is before them."""
        others = self._files[article.span.source]
        numbered = [each for each in others if self._titled_number(each)]
        cited = [each for each in others if each.about.citations]
        if article.mod or not numbered or 2 * len(numbered) < len(cited):
            return ""
        before = [each for each in numbered if each.span.start < article.span.start]
        return self._titled_number(before[-1] if before else numbered[0])

    def _section(self, number: str) -> str:
        """The nearest heading below the level of a chapter."""
        while "." in number and number not in self._numbered:
            number = number.rpartition(".")[0]
        return f"{number} {self._numbered[number]}" if "." in number else ""

    def _order(self, article: Article) -> tuple[object, ...]:
        source, number = article.span.source, self._places[article].number
        return natural_order(number), -self._depths[source], source.name, article.span.start

    def _chapter_order(self, articles: list[Article]) -> tuple[object, ...]:
        """Numbered chapters come first. The rest come as play does, a system's before a game's."""
        first, last = articles[0], len(self._reached)
        number = self._places[first].number.partition(".")[0]
        reached = [each for each in articles if each.anchor in self._reached]
        # A value is often asked long before its chapter is played.
        played = [each for each in reached if each.sort in _PLAYED] or reached
        moments = [self._reached[each.anchor] for each in played]
        level = self._program.is_library(first.span), bool(first.mod)
        depth = self._depths[first.span.source]
        return not number, natural_order(number), level, -depth, median(moments or [last])

    def topic_of(self, term: Term) -> tuple[tuple[str, ...], str]:
        """The chapter that it cites, or else its file; after what sorts it among the others."""
        source = term.span.source
        stem = PurePosixPath(source.name).stem
        number = re.match(r"0*(\d*)", (*term.about.citations, stem)[0])
        if number and number[1] in self._numbered:
            return ("", *natural_order(number[1])), f"{number[1]}. {self._numbered[number[1]]}"
        is_library = source.name.startswith("stdlib/")
        topic = f"From the library: {stem}" if is_library else file_in_words(source)
        return ("~" * (1 + is_library), topic), topic


def _is_a_bare_question(article: Article) -> bool:
    """It only names what other rules settle, and they have articles of their own."""
    is_answered = ":" in article.words or article.about.provenance
    return article.words.startswith("Whether ") and not is_answered


def _numbers(article: Article) -> list[str]:
    return [each for each in article.about.citations if each[0].isdigit()]
