"""Brings a save up to date as it is read. Nothing else knows how earlier versions behaved."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from chitlang.dsl.linking import tags_of
from chitlang.dsl.loading.parse_cache import parse
from chitlang.dsl.rulebook import Rulebook
from chitlang.dsl.source import Source
from chitlang.dsl.syntax import declarations as d
from chitlang.dsl.things import Thing
from chitlang.dsl.values import Value, key, numbered, plain_id
from chitlang.interpreter.play.blame import Blaming
from chitlang.interpreter.play.decisions import Decision, stem
from chitlang.interpreter.runtime.lots import lot_for
from chitlang.interpreter.runtime.pauses import Asking, Rolling
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.viewpoint import Viewpoint

# The first language knew `Box`, `Card` and `Pile` by name. Now the library says what they mean.
# It also told every list in order, and a saved log has to read as it did.
_ADDED_IN_2 = {
    "stdlib/prelude.chit": """
permission shows_stack_order(thing)
permission tells_lists_in_order = yes
permission tray_shows(holder: Thing, thing) = holder is Place
permission is_drawn_as_counter(thing) = no
tag with_no_earlier_tags "A replacement from the days when those kept no tags"
""",
    "stdlib/stacks.chit": """
rule boxes_are_heaps "Nobody can tell where in a box a hidden unit lies":
    forbid shows_stack_order(box)
rule units_are_drawn "A unit is drawn as a counter":
    allow is_drawn_as_counter(unit)
""",
    "stdlib/cups.chit": """
rule chits_are_drawn "A chit is drawn as a counter, and a pile shows those in it":
    allow is_drawn_as_counter(chit)
    allow tray_shows(pile, _)
""",
    "stdlib/decks.chit": """
rule cards_are_laid_out "Cards are shown beside the map, whoever holds them":
    allow tray_shows(_, card)
""",
}


def _to_language_2(name: str, text: str) -> str:
    return _keeping_no_tags(Source(name, text)) + _ADDED_IN_2.get(name, "")


def _keeping_no_tags(source: Source) -> str:
    """A replacement with a tag of its own takes none from the rule that it replaces."""
    text = source.text
    declarations = parse(source)[0].declarations if "replace" in text else ()
    for rule in (each.replacement for each in declarations[::-1] if isinstance(each, d.Replace)):
        if isinstance(rule, d.WrittenRule) and not tags_of(rule):
            first, end = rule.clauses[0].span, rule.span.start + len(rule.span.text.rstrip())
            indent = text[source.line_starts[first.line - 1] : first.start]
            end += len(text[end:].partition("\n")[0])
            text = f"{text[:end]}\n{indent}tagged with_no_earlier_tags{text[end:]}"
    return text


_FROM_LANGUAGE: dict[int, Callable[[str, str], str]] = {1: _to_language_2}
LANGUAGE = len(_FROM_LANGUAGE) + 1


def in_todays_language(name: str, text: str, language: int) -> str:
    for version in range(language, LANGUAGE):
        text = _FROM_LANGUAGE[version](name, text)
    return text


FORMAT = 2


class Entry(NamedTuple):
    """A move of a save."""

    by: str
    id: str
    position: str = ""
    rules: Rulebook | None = None
    """For an amendment, all that is in force from here."""


def update_choice(version: int, state: State, moves: deque[Entry]) -> None:
    """Rewrites the next move, which answers this decision, as today's format would have it."""
    if version < 2 and "hidden" in moves[0].id:
        with Blaming(state.scratch()) as scratch:
            _choice_to_format_2(scratch, moves)


def update_outcome(version: int, rolling: Rolling, moves: deque[Entry]) -> None:
    """In format 1, outcomes that read alike shared an id, which meant the last of them."""
    if version < 2:
        ids = dict(zip(map(plain_id, rolling.outcomes), rolling.ids, strict=True))
        moves[0] = moves[0]._replace(id=ids.get(moves[0].id, moves[0].id))


def _choice_to_format_2(state: State, moves: deque[Entry]) -> None:
    """In format 1, hidden options went in the rules' order, and only single things went by lot."""
    asking: Asking = state.pending
    viewpoint, decision = Viewpoint(state, asking.player), Decision(state)
    options = [(group, subject) for group in asking.groups for subject in group.subjects]
    ids = numbered(stem(group, each, viewpoint.hides(each)) for group, each in options)
    if moves[0].id not in ids:
        return
    group, subject = options[ids.index(moves[0].id)]
    answer = asking.answer(group, subject)
    today = (
        id_ for id_, each in map(decision.answer, decision.options) if key(each) == key(answer)
    )
    moves[0] = moves[0]._replace(id=next(today))
    if lot := lot_for(state, asking, answer):
        rivals = [_holders(state, asking.option(each)[1]) for each in lot.outcomes]
        if not (isinstance(subject, Thing) and rivals.count(_holders(state, subject)) > 1):
            moves.insert(1, Entry("chance", plain_id(answer)))


def _holders(state: State, thing: Value) -> list[Thing]:
    if not isinstance(thing, Thing):
        return []
    return [state.read(link, thing) for link in state.engine.fields_of(thing.type) if link.listing]
