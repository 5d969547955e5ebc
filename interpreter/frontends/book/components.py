"""The counters, and the other things that have figures, as tables."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from attrs import frozen

from chitlang.dsl.index.glossary import Glossary
from chitlang.dsl.program import Program
from chitlang.dsl.things import GRID_FIELDS, Field, Thing
from chitlang.interpreter.secrecy.sight import Sight


@frozen
class Row:
    thing: Thing
    traits: list[str]
    figures: list[str]
    is_drawn: bool


@frozen
class Roster:
    kind: str
    columns: list[str]
    rows: list[Row]


def in_words(value: Any) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(in_words, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return value.title if isinstance(value, Thing) else "" if value is None else str(value)


def figures(program: Program, thing: Thing) -> dict[str, str]:
    """All that it is declared with. Its changing fields count only where it is given a start."""
    changing: Iterable[Field] = (each for each in program.fields if each in thing.start)
    values = thing.printed | {each.name: thing.figure(each) for each in changing}
    geometry = GRID_FIELDS if thing.is_on_grid else ()
    return {name: in_words(value) for name, value in values.items() if name not in geometry}


def rosters(
    program: Program, sight: Sight, glossary: Glossary, wanted: Callable[[Thing], bool]
) -> list[Roster]:
    """One for each kind, as it is declared. Hexes are left to the map."""
    groups: dict[str, list[Thing]] = defaultdict(list)

    def where_declared(thing: Thing) -> tuple[str, int]:
        spans = (term.span for term in glossary.terms.get(thing.name, ()))
        return next(((span.source.name, span.start) for span in spans), ("", 0))

    for thing in sorted(program.things.values(), key=where_declared):
        if "Cell" not in thing.kinds and wanted(thing):
            rows = (
                term.within for term in glossary.terms.get(thing.name, ()) if term.sort == "thing"
            )
            groups[next(filter(None, rows), thing.type.kind.name)].append(thing)
    found = [_roster(program, sight, kind, things) for kind, things in groups.items()]
    found = [each for each in found if each.columns or each.rows[0].is_drawn]
    return sorted(found, key=lambda roster: not roster.rows[0].is_drawn)


def _roster(program: Program, sight: Sight, kind: str, things: list[Thing]) -> Roster:
    every = [figures(program, thing) for thing in things]
    names = dict.fromkeys(name for each in every for name in each)
    columns = [n for n in names if any(each.get(n, "") not in ("", "0", "no") for each in every)]
    rows = [
        Row(
            thing,
            [trait.name for trait in thing.type.traits if trait.name != kind],
            [own.get(name, "") for name in columns],
            sight.look("is_drawn_as_counter", thing),
        )
        for thing, own in zip(things, every, strict=True)
    ]
    return Roster(kind, columns, rows)
