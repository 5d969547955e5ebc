"""The modder's guide: the sequence of play, the hooks by topic, and the scripts for examples."""

from collections import defaultdict
from collections.abc import Iterator

from attrs import frozen

from chitlang.dsl import code
from chitlang.dsl.index.glossary import OCCASIONS
from chitlang.dsl.index.hooks import Hook, Hooks
from chitlang.dsl.index.searching import HOOKS, Index
from chitlang.dsl.index.terms import Term
from chitlang.dsl.program import Occasion, Program
from chitlang.interpreter.frontends.book.chapters import Contents


@frozen
class Moment:
    """A sequence or a step, with the sequences that it plays."""

    occasion: Occasion
    within: list["Moment"]
    deeds: list[str]
    """The procedures and events that it plays."""


@frozen
class Guide:
    sequence_of_play: list[Moment]
    hooks: dict[str, list[Hook]]
    """By topic."""
    scripts: list[Term]


def guide_to(program: Program, index: Index, contents: Contents) -> Guide:
    hooks, topics = Hooks(index.glossary, program), defaultdict(list)
    touched = index.glossary.relations.touching
    terms = (t for t in index.weights if t.sort in HOOKS and t.sort != "step")
    described = {
        (term.sort in OCCASIONS, term.key): hooks.describe(term)
        for term in terms
        if term.key in touched or term.about.summary or term.sort in (*OCCASIONS, "permission")
    }
    for _, hook in sorted(described.items()):
        if hook.clause:
            topics[contents.topic_of(hook.term)].append(hook)
    scripts = sorted((t for t in index.weights if t.sort == "script"), key=lambda t: t.name)
    by_topic = {topic: each for (_, topic), each in sorted(topics.items())}
    return Guide(sequence_of_play(program), by_topic, scripts)


def sequence_of_play(program: Program) -> list[Moment]:
    """A sequence is set out where it is first played."""
    told: set[str] = set()

    def sequences_in(routine: str, seen: set[str]) -> Iterator[str]:
        for name in deeds(routine):
            if name not in seen:
                seen.add(name)
                occasion = program.occasions.get(name)
                if occasion and occasion.steps:
                    yield name
                else:
                    yield from sequences_in((occasion and occasion.effect) or name, seen)

    def outline(names: list[str]) -> list[Moment]:
        fresh = [name for name in dict.fromkeys(names) if name not in told]
        told.update(fresh)
        occasions = (program.occasions[name] for name in fresh)
        return [Moment(each, outline(parts(each)), deeds(each.effect or "")) for each in occasions]

    def deeds(routine: str) -> list[str]:
        calls = code.walk(*program.routines[routine].body) if routine in program.routines else ()
        return [n.name for n in calls if isinstance(n, code.Call) and n.acts][::-1]

    def parts(occasion: Occasion) -> list[str]:
        return list(occasion.steps) or list(sequences_in(occasion.effect or "", set()))

    first = next(iter(program.scenarios.values()))
    return outline(list(sequences_in(first.routine, set())))
