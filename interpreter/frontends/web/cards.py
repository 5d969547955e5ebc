"""A thing's card: whose it is, what it is, and the rules that are its own."""

from collections import Counter
from functools import lru_cache

from attrs import asdict

from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.program import Entry, Program
from chitlang.dsl.things import Thing
from chitlang.interpreter.explaining.answers import reference
from chitlang.interpreter.frontends.drawing.looks import Data
from chitlang.interpreter.frontends.web.drafts import is_counter
from chitlang.interpreter.frontends.web.views import counter
from chitlang.interpreter.secrecy.sight import Sight


def seen(sight: Sight, name: str) -> Thing:
    if not (thing := sight.named(name)):
        raise ChitError("There is no such thing to be seen.")
    return thing


def card(sight: Sight, thing: Thing) -> Data:
    program = sight.program
    lines = sight.look("card_text", thing) if program.has_guidance else []
    others = sight.listing("shares_rules_of", thing) if program.has_guidance else []
    entries = (
        entry
        for each in (thing, *filter(sight.sees, others))
        for entry in _own_entries(program, each)
    )
    return {
        "title": sight.text("title", thing),
        "caption": sight.text("caption", thing),
        "counter": counter(sight, thing) if is_counter(thing) and sight.is_held(thing) else None,
        "lines": [each for each in lines if each],
        "rules": [asdict(reference(program, entry)) for entry in entries],
    }


def _own_entries(program: Program, thing: Thing) -> list[Entry]:
    """Its declaration and rules, then those of its kinds: the rarest first, the common left out."""
    sizes = _sizes(program)
    kinds = sorted(thing.kinds - {"Thing"}, key=lambda kind: (sizes[kind], kind))
    telling = {kind.name for kind in thing.type.leaves} | {*program.owners.values()}
    names = [thing.name, *(k for k in kinds if k in telling and 2 * sizes[k] <= sizes[kinds[-1]])]
    entries = _by_owner(program)
    found = {e.about.summary: e for name in names for e in entries.get(name, ())}
    return [entry for summary, entry in found.items() if summary not in (thing.title, *names)]


@lru_cache(maxsize=4)
def _sizes(program: Program) -> Counter[str]:
    return Counter(kind for thing in program.things.values() for kind in thing.kinds)


@lru_cache(maxsize=4)
def _by_owner(program: Program) -> dict[str, list[Entry]]:
    found: dict[str, list[Entry]] = {}
    declared = ((entry.name, entry) for entry in program.declarations)
    ruled = (
        (owner, program.rules[rule])
        for rule, owner in program.owners.items()
        if rule in program.rules
    )
    for owner, entry in (*declared, *ruled):
        if entry.about.summary and not program.is_library(entry.span):
            found.setdefault(owner, []).append(entry)
    return found
