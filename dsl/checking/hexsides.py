"""Hexsides: each is one thing, however many lines of the rules give it a trait."""

from chitlang.dsl import types
from chitlang.dsl.checking.census import Census
from chitlang.dsl.diagnostics import mistake
from chitlang.dsl.syntax import declarations as d
from chitlang.dsl.syntax.expressions import Name
from chitlang.dsl.things import Thing, natural_order

Link = tuple[Name, Name]
_KIND = "Hexside"


def add_hexsides(census: Census) -> list[Link]:
    """Gives the places that they part, which must be neighbours."""
    linked = census.linked
    parts = (part for _, board in sorted(linked.boards.items()) for part in board.parts)
    lines = [*(part for part in parts if isinstance(part, d.Hexsides)), *linked.hexsides]
    links = []
    for line in lines:
        for side in line.sides:
            with linked.report.collecting():
                _add(line, side, census)
                links.append(side)
    return links


def _add(line: d.Hexsides, side: Link, census: Census) -> None:
    for each in side:
        if not types.fits(census.find(each).type, census.kinds.by_name["Place"].type):
            raise mistake("Not a place", each.span, "a hexside lies between two places")
    one, other = sorted(map(census.find, side), key=lambda place: natural_order(place.name))
    if all(line.sort.text in census.kinds.fields_of(end.type) for end in (one, other)):
        _list(one, line.sort, other, census)
        _list(other, line.sort, one, census)
        return
    kind = _kind_of(line, census)
    name = f"{one.name}|{other.name}"
    if not (hexside := census.by_name.get(name)):
        hexside = census.create(Name(side[0].span, name), name)
        census.add_kinds(hexside, [Name(line.sort.span, _KIND)])
        census.computed[hexside]["ends"] = one, other
        for end in (one, other):
            _list(end, Name(line.sort.span, "hexsides"), hexside, census)
    census.add_kinds(hexside, [kind])
    hexside.title = line.about.summary or hexside.title


def _kind_of(line: d.Hexsides, census: Census) -> Name:
    if _KIND not in census.kinds.by_name:
        cause, hint = "this is no field that lists places", "For a kind, add `use hexsides`."
        raise mistake("No hexsides", line.sort.span, cause, hint=hint)
    named = census.kinds.named_like(line.sort.text) or census.kinds.kind(line.sort)
    if not types.fits(named.type, census.kinds.by_name[_KIND].type):
        hint = f"Declare it so: `trait {named.name} for Hexside`."
        raise mistake("Not a hexside", line.sort.span, "this is something else", hint=hint)
    return Name(line.sort.span, named.name)


def _list(place: Thing, name: Name, item: Thing, census: Census) -> None:
    field = census.settable(place.type, name)
    if not types.fits(types.ListOf(item.type), field.type):
        raise mistake("Cannot be drawn", name.span, f"this is no list of {item.type}")
    figures = census.computed[place]
    figures[field.name] = tuple(dict.fromkeys([*figures.get(field.name, ()), item]))
