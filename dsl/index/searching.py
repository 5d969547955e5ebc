"""Finds the names that some words are about, as a player would put it."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from importlib.resources import files
from math import log
from typing import TypeVar

import snowballstemmer

from chitlang.dsl.index.glossary import OCCASIONS, QUESTIONS, Glossary
from chitlang.dsl.index.terms import Term, terms_in
from chitlang.dsl.linking import tags_of
from chitlang.dsl.loading.parse_cache import parse
from chitlang.dsl.source import Source
from chitlang.dsl.syntax import declarations as d

HOOKS = (*QUESTIONS, *OCCASIONS)
_WORD = re.compile(r"\d+(?:\.\d+)*|[^\W\d_]+")
_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
EMPTY_WORDS = re.compile(
    "an?|and|are|at|be|by|can|do|does|for|from|how|i[fnst]?|its|o[fnr]|that|the|their|to"
    "|what|when|where|whether|which|who|with"
)
_NAME, _SUMMARY, _CONTEXT, _ECHO = 3, 2, 0.6, 1.2
_SATURATION, _WORDS_IN_A_LINE = 1.5, 7
_STANDING = {
    "thing": 0.7,
    "field": 0.8,
    "board": 0.5,
    "invariant": 0.6,
    "goal": 0.6,
    "script": 0.6,
}
_UNLISTED = ("example", "property", "position", "stage")
SYNONYM = 0.6
"""What one is worth, beside the word itself."""
_BUILT_IN = 0.45
_PLAIN_HELPER, _FOR_USE = 0.75, 0.25
_Key = TypeVar("_Key")
_stem = cache(snowballstemmer.stemmer("english").stemWord)


def words_in(text: str) -> list[str]:
    """`MotionRune` and `step_cost` are two words each."""
    words = (word.lower() for word in _WORD.findall(_HUMP.sub(" ", text)))
    return [word for word in words if not EMPTY_WORDS.fullmatch(word)]


def stems(text: str) -> list[str]:
    """`rivers` is `river`."""
    return list(map(_stem, words_in(text)))


def weighed(name: str, summary: str, *contexts: str) -> defaultdict[str, float]:
    """How much each stem tells of something. A word counts for less among many."""
    found = defaultdict[str, float](float)
    for weight, text in ((_NAME, name), (_SUMMARY, summary), *((_CONTEXT, c) for c in contexts)):
        for stem in (own := set(stems(text))):
            found[stem] += weight * min(1, _WORDS_IN_A_LINE / len(own))
    return found


def scored(weights: Mapping[_Key, Mapping[str, float]]) -> dict[str, dict[_Key, float]]:
    """For each stem, how well it finds each thing that has it. A rare one counts for more."""
    holders = defaultdict[str, dict[_Key, float]](dict)
    for key, own in weights.items():
        for stem, weight in own.items():
            holders[stem][key] = weight / (weight + _SATURATION)
    return {
        stem: {key: log(1 + len(weights) / len(found)) * each for key, each in found.items()}
        for stem, found in holders.items()
    }


@cache
def synonyms() -> dict[str, list[str]]:
    """For a stem, the others that wargames use for the same thing."""
    lines = files(__package__).joinpath("synonyms.txt").read_text("utf-8").splitlines()
    found = defaultdict[str, list[str]](list)
    for group in (stems(line) for line in lines if not line.startswith("#")):
        for stem in group:
            found[stem] += (other for other in group if other != stem)
    return dict(found)


class Index:
    """Of the names in force, by their own words, and those of comments and rules about them."""

    def __init__(self, glossary: Glossary) -> None:
        self.glossary = glossary
        self.weights: dict[Term, dict[str, float]] = {}
        for module in glossary.rulebook.modules:
            for term, comments in _commented(module.source):
                if self._is_in_force(term) and (module.role != "examples" or term.sort == "script"):
                    self.weights[term] = self._weighed(term, comments)

    def _is_in_force(self, term: Term) -> bool:
        linked, rivals = self.glossary.linked, self.glossary.terms.get(term.name, ())
        if not term.is_declared_here:
            return term.name in linked.rules and linked.rules[term.name].span == term.whole
        first = next(t for t in rivals if (t.sort, t.within) == (term.sort, term.within))
        is_gone = term.name in linked.removed or term.name in linked.repealed
        return first is term and not is_gone and term.sort not in _UNLISTED

    def _weighed(self, term: Term, comments: str) -> dict[str, float]:
        about = term.about
        bending = self.glossary.relations.touching.get(term.key, ()) if term.sort in HOOKS else ()
        found = weighed(
            term.name,
            f"{about.summary} {' '.join(about.citations)}",
            f"{term.within} {term.heading} {about.doubt or ''} {comments}",
            " ".join(chapter for each in about.citations for chapter in _above(each)),
        )
        rules = {link.rule.name: link.rule for link in bending}.values()
        echoes = Counter(stem for rule in rules for stem in set(stems(_words_of(rule))))
        for stem, times in echoes.items():
            found[stem] += _ECHO * times / (times + 3)
        return found

    @cached_property
    def _scores(self) -> dict[str, dict[Term, float]]:
        return scored(self.weights)

    def search(self, words: str) -> list[Term]:
        """Best first: a rare word counts for more, and so does having all of them."""
        wanted, scores = dict.fromkeys(stems(words)), defaultdict[Term, float](float)
        met = Counter[Term]()
        for stem in wanted:
            best = dict(self._scores.get(stem, {}))
            for other in synonyms().get(stem, ()):
                for term, score in self._scores.get(other, {}).items():
                    best[term] = max(best.get(term, 0), SYNONYM * score)
            for term, score in best.items():
                scores[term] += score
                met[term] += 1

        meant = {other: stem for stem in wanted for other in synonyms().get(stem, ())}
        meant |= {stem: stem for stem in wanted}

        def rank(term: Term) -> tuple[bool, float, str]:
            own = {meant.get(stem, stem) for stem in stems(term.name)}
            closeness = 1 + len(own & wanted.keys()) / len(own | wanted.keys())
            score = scores[term] * met[term] ** 0.5 * closeness * self._standing(term)
            return words.strip() not in (term.name, term.key), -score, term.key

        named = (term for term in self.weights if words.strip() in (term.name, term.key))
        return sorted({*scores, *named}, key=rank)

    def _standing(self, term: Term) -> float:
        """What rules already bend is most often what a new rule should."""
        if term.heading.startswith("builtin"):
            return _BUILT_IN
        if term.sort not in HOOKS:
            return _STANDING.get(term.sort, 1)
        bending = len(self.glossary.relations.touching.get(term.key, ()))
        return 1 + _FOR_USE * log(1 + bending) if bending or term.about.summary else _PLAIN_HELPER

    def hint(self, words: str, *sorts: str) -> str:
        """For an error about a name that is not known."""
        found = [
            term.key
            for term in self.search(words)
            if term.sort in sorts and not term.heading.startswith("builtin")
        ][:3]
        return f"These may be meant: {', '.join(f'`{each}`' for each in found)}." * bool(found)


def _words_of(rule: d.Named) -> str:
    tags = tags_of(rule) if isinstance(rule, d.WrittenRule) else ()
    return " ".join([rule.name.text, rule.about.summary, *(t.text for e in tags for t in e.tags)])


def _above(citation: str) -> Iterator[str]:
    while "." in citation:
        yield (citation := citation.rpartition(".")[0])


def _commented(source: Source) -> Iterator[tuple[Term, str]]:
    """With the comments inside it, and those that stand over it or over its part of the file."""
    comments = parse(source)[0].comments
    starts, heading = [each.span.start for each in comments], ""
    reached = 0
    for whole in terms_in(source):
        first, last = (bisect_right(starts, at - 1) for at in (reached, whole.whole.start))
        heading = " ".join(each.text for each in comments[first:last]) or heading.partition(". ")[0]
        reached = whole.whole.end
        for term in whole.with_parts():
            first, last = (bisect_right(starts, at) for at in (term.whole.start, term.whole.end))
            yield term, " ".join([heading, *(each.text for each in comments[first:last])])
