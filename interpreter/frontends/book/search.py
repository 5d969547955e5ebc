"""The index of `chit find`, with what the book adds to it, as data for static/ranking.js."""

from typing import Any

from chitlang.dsl.index.searching import (
    EMPTY_WORDS,
    SYNONYM,
    Index,
    scored,
    stems,
    synonyms,
    weighed,
    words_in,
)
from chitlang.interpreter.frontends.book.articles import Article, Articles
from chitlang.interpreter.frontends.book.chapters import Chapter
from chitlang.interpreter.frontends.book.components import Roster
from chitlang.interpreter.frontends.book.guide import Guide
from chitlang.interpreter.frontends.book.opening import Introduction, Lesson

_RULE, _ROW, _HELPER, _FOR_MODDERS = 1, 0.7, 0.5, 0.3


class Search:
    def __init__(
        self,
        index: Index,
        articles: Articles,
        introductions: list[Introduction],
        lessons: list[Lesson],
        chapters: list[Chapter],
        rosters: list[Roster],
        guide: Guide | None,
    ) -> None:
        self.numbers: dict[object, int] = {}
        """Of each introduction, lesson, article, thing and modder's term that can be found."""
        self._entries: list[dict[str, Any]] = []
        self._weights: dict[int, dict[str, float]] = {}
        self._words: set[str] = set()
        known = {articles.find(t.sort, t.key): each for t, each in index.weights.items()}
        for told in introductions:
            names = [told.scenario.name, "How to win" * bool(told.how_to_win)]
            ways = (text for _, text in told.how_to_win)
            summary = " ".join([told.scenario.about.summary, told.text, *ways])
            self._add(told, _RULE, names, summary, [], {})
        for lesson in lessons:
            self._add(lesson, _ROW, [lesson.heading], "", [lesson.text], {})
        for chapter in chapters:
            for section in chapter.sections:
                for each in section.articles:
                    self._add_article(each, _RULE, section.title, known.get(each, {}))
            for each in chapter.helpers:
                self._add_article(each, _HELPER, "", known.get(each, {}))
        for roster in rosters:
            for row in roster.rows:
                thing, kinds = row.thing, " ".join([roster.kind, *row.traits])
                self._add(thing, _ROW, [thing.title, thing.name], "", [kinds], {})
        if guide:
            hooks = (hook.term for topic in guide.hooks.values() for hook in topic)
            for term in (*hooks, *guide.scripts):
                summary = term.about.summary
                self._add(term, _FOR_MODDERS, [term.key], summary, [], index.weights[term])

    def _add_article(
        self, article: Article, standing: float, heading: str, known: dict[str, float]
    ) -> None:
        summary = " ".join([article.words, *article.about.citations, article.mod or ""])
        contexts = [heading, article.span.text, *(step.summary for step in article.steps)]
        self._add(article, standing, [article.name, article.headword], summary, contexts, known)

    def _add(
        self,
        key: object,
        standing: float,
        names: list[str],
        summary: str,
        contexts: list[str],
        known: dict[str, float],
    ) -> None:
        own = weighed(" ".join(names), summary, *contexts)
        self.numbers[key] = number = len(self._entries)
        self._weights[number] = {s: max(own[s], known.get(s, 0)) for s in sorted({*own, *known})}
        self._words.update(words_in(" ".join([*names, summary, *contexts])))
        titles = [stems(name) for name in dict.fromkeys(names) if name]
        self._entries.append(
            {
                "standing": standing,
                "isForPlayers": standing > _HELPER,
                "names": titles,
                "summary": stems(summary),
            }
        )

    def as_data(self) -> dict[str, Any]:
        """The page has no stemmer, so it is given the stem of each word that is in the book."""
        scores = scored(self._weights)
        stemmed = ((word, stem) for word in sorted(self._words) for stem in stems(word))
        return {
            "entries": self._entries,
            "scores": {
                s: [(n, round(v, 2)) for n, v in each.items()] for s, each in scores.items()
            },
            "stems": {word: stem for word, stem in stemmed if word != stem},
            "synonyms": synonyms(),
            "synonymWorth": SYNONYM,
            "emptyWords": EMPTY_WORDS.pattern,
        }
