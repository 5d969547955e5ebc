"""Every declared thing, with each of its fields filled in from the right place."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import Any

from attrs import frozen

from chitlang.dsl import limits, types
from chitlang.dsl.checking.constants import Constants
from chitlang.dsl.checking.figures import SharedFigures
from chitlang.dsl.checking.kinds import Kinds
from chitlang.dsl.diagnostics import Label, RulesError, mistake, suggestion
from chitlang.dsl.linking import duplicate, refuse_reserved
from chitlang.dsl.source import Span
from chitlang.dsl.syntax import declarations as d
from chitlang.dsl.syntax import expressions as x
from chitlang.dsl.things import Field, Thing

_MOST_COPIED = 1_000_000
"""Printed defaults, in all. Past this, things share them, and they are slower to read."""


class Standing(IntEnum):
    """Where a figure is written. The highest wins, and each beats a kind's default."""

    LAYER = 1
    OWN = 2
    EXTENSION = 3


@frozen
class Offer(x.Node):
    """A figure written for a field."""

    field: x.Name
    value: x.Node
    standing: Standing

    @classmethod
    def of(cls, setting: x.Setting, standing: Standing) -> "Offer":
        return cls(setting.span, setting.name, setting.value, standing)


@frozen
class _Stamp:
    """The figures of a thing of some type, unless it is given others."""

    printed: dict[str, Any]
    start: dict[Field, Any]
    missing: list[Field]


class Census:
    """Things are named first and filled in afterwards, since figures may mention any of them."""

    def __init__(self, kinds: Kinds) -> None:
        self.kinds = kinds
        self.linked = kinds.linked
        self.by_name: dict[str, Thing] = {}
        self.constants = Constants(self.linked, self.by_name)
        self.mentions: dict[Thing, Span] = {}
        self.computed: dict[Thing, dict[str, Any]] = defaultdict(dict)
        self.origins: dict[tuple[Thing | types.ThingType, Field], Span] = {}
        self.names: dict[str, x.Name] = {}
        self._misdescribed: set[Thing] = set()
        self._offers: dict[Thing, list[Offer]] = defaultdict(list)
        self._dropped: dict[Thing, list[x.Name]] = defaultdict(list)
        self._defaults: dict[types.ThingType, dict[Field, Any]] = {}
        self._stamps: dict[types.ThingType, _Stamp] = {}
        self._tally, self._copied = kinds.tally, 0
        for term in self.linked.terms.values():
            if isinstance(term, d.Thing):
                self._describe(self.create(term.name, term.name.text), term, Standing.OWN)

    def create(self, name: x.Name, thing_name: str) -> Thing:
        if len(self.mentions) >= limits.DECLARED_THINGS:
            cause = (
                f"a game may declare {limits.DECLARED_THINGS:,}, the cells of its boards included"
            )
            raise mistake("Too many things", name.span, cause)
        thing = Thing(thing_name, thing_name.replace("_", " "), self.kinds.thing)
        self.mentions[thing] = name.span
        self.name(thing, name)
        return thing

    def name(self, thing: Thing, name: x.Name) -> None:
        refuse_reserved(name)
        self.linked.free_name(name)
        term = self.linked.terms.get(name.text)
        earlier = self.names.get(name.text, term.name if term else name)
        if earlier is not name:
            raise duplicate(name, earlier)
        self.names[name.text] = name
        self.by_name[name.text] = thing

    def find(self, name: x.Name) -> Thing:
        if name.text not in self.by_name:
            what = "hex" if name.text.startswith("@") else "thing"
            raise self.linked.unknown(name, what, self.by_name)
        return self.by_name[name.text]

    def add_kinds(self, thing: Thing, names: Iterable[x.Name]) -> None:
        try:
            thing.type = self.kinds.combine(names, thing.type)
        except RulesError:
            self._misdescribed.add(thing)  # Its figures would only give further errors.
            raise

    def offer(self, thing: Thing, offers: Sequence[Offer]) -> None:
        if offers:
            self._tally.add(len(offers), offers[0].span)
            self._offers[thing] += offers

    def add_table(self, table: d.ThingTable, kind: x.Name) -> list[Thing]:
        header, *rows = table.rows
        columns = [d.heading_of(cell) for cell in header.cells]
        seen: dict[str, x.Name] = {}
        for column in columns:
            if seen.setdefault(column.text, column) is not column:
                raise duplicate(column, seen[column.text])
        if not {"name", "at"} & seen.keys():
            raise mistake("Nameless things", header.span, "a table needs a `name` column")
        self.kinds.kind(kind)
        found = []
        for row in rows:
            with self.linked.report.collecting():
                d.refuse_ragged(row, len(columns))
                cells = list(zip(columns, row.cells, strict=True))
                names = [cell.span.text for column, cell in cells if column.text == "name"]
                if "at" in seen or not self.linked.removals_left.pop(names[0], None):
                    found.append(self._add_row(cells, kind, row))
        return found

    def _add_row(self, cells: list[tuple[x.Name, d.Cell]], kind: x.Name, row: d.Row) -> Thing:
        filled = {column.text: cell for column, cell in cells if cell.entries}
        name = d.heading_of(filled.pop("name")) if "name" in filled else None
        if place := filled.pop("at", None):
            thing = self.find(d.heading_of(place))
            if name:
                self.name(thing, name)
        elif name:
            if earlier := self.names.get(name.text):
                hint = "Rename one. To give it more figures, head this column `at`."
                raise duplicate(name, earlier, hint)
            thing = self.create(name, name.text)
        else:
            raise mistake("Nameless thing", row.span, "this row needs a name")
        if title := filled.pop("title", None):
            text = self.constants.of(title, types.TEXT)
            thing.title = f"{text} ({thing.name})" if place and thing.is_on_grid else text
        self.add_kinds(thing, [kind])
        for trait in filled.pop("is").entries if "is" in filled else ():
            if isinstance(trait, d.Without):
                self._dropped[thing].append(trait.kind)
            elif isinstance(trait, x.Name):
                self.add_kinds(thing, [trait])
            else:
                raise mistake("Not a trait", trait.span, "the `is` column lists traits and kinds")
        offers = (Offer(cell.span, name, cell, Standing.OWN) for name, cell in cells)
        self.offer(thing, [offer for offer in offers if offer.field.text in filled])
        return thing

    def _describe(self, thing: Thing, holder: d.Holder, standing: Standing) -> None:
        if not isinstance(holder, d.Extend):
            thing.title = holder.about.summary or thing.title
        for member in holder.members:
            if isinstance(member, x.Setting):
                self.offer(thing, [Offer.of(member, standing)])
            elif not isinstance(member, d.WrittenRule | d.Clause):
                cause = "only figures and rules can go here"
                hint = "To add a field, declare it in a trait, and give the thing that trait."
                self.linked.report.add(mistake("Out of place", member.span, cause, hint=hint))
        with self.linked.report.collecting():
            self.add_kinds(thing, holder.kinds)

    def _make_changes(self) -> None:
        linked = self.linked
        for change in (*linked.extensions, *linked.changes):
            name = change.name
            is_thing = not name.text[0].isupper() and name.text not in linked.scenarios
            with linked.report.collecting():
                thing = self.find(name) if is_thing else None
                has_figures = any(isinstance(member, x.Setting) for member in change.members)
                if (has_figures and is_thing) if isinstance(change, d.Extend) else not is_thing:
                    cause = "`change` alters one thing's figures, and `extend` adds to anything"
                    raise mistake("Wrong word", name.span, cause)
                if thing:
                    self._describe(thing, change, Standing.EXTENSION)
        for name in linked.removals_left.values():
            cause = "no piece or scenario has this name"
            hint = suggestion(name.text, self.by_name) or "To take out a rule, write `repeal`."
            linked.report.add(mistake("Nothing to remove", name.span, cause, hint=hint))

    def _drop(self, thing: Thing, names: list[x.Name]) -> None:
        """A trait takes the figures for its own fields with it."""
        fields = self.kinds.fields_of(thing.type).keys()
        kept = thing.type.kinds - set(map(self.kinds.kind, names))
        for name in names:
            trait = self.kinds.kind(name)
            if not trait.is_trait or any(trait in kind.ancestors for kind in kept):
                cause = f"`{thing.name}` is this by its kind, or through another trait"
                raise mistake("Cannot be taken away", name.span, cause)
        thing.type = types.ThingType(kept)
        lost = fields - self.kinds.fields_of(thing.type).keys()
        self._offers[thing] = [o for o in self._offers[thing] if o.field.text not in lost]

    def fill_in(self) -> None:
        self._make_changes()
        for thing, names in self._dropped.items():
            with self.linked.report.collecting():
                self._drop(thing, names)
        for field, declaration in self.kinds.declarations.items():
            if declaration.default:
                with self.linked.report.collecting():
                    field.default = self.constants.of(declaration.default, field.type)
            elif isinstance(field.type, types.ListOf):
                field.default = ()
        for kind in () if self._tally.is_full else self.kinds.by_name.values():
            with self.linked.report.collecting():
                self._kind_defaults(kind.type)
        for thing, span in self.mentions.items():
            with self.linked.report.collecting():
                self._fill(thing.settle(), span)

    def _fill(self, thing: Thing, span: Span) -> None:
        if thing in self._misdescribed:
            return
        if "Player" in thing.kinds:
            raise mistake("Players are not declared", span, "the game makes one for each seat")
        if thing.type not in self._stamps:
            self.kinds.count_members(thing.type, span)
        fields = self.kinds.fields_of(thing.type)
        rivals: dict[Field, list[Offer]] = defaultdict(list)
        for offer in self._offers[thing]:
            with self.linked.report.collecting():
                rivals[self.settable(thing.type, offer.field)].append(offer)
        values = {fields[name]: value for name, value in self.computed[thing].items()}
        for field, offers in rivals.items():
            values[field] = None
            with self.linked.report.collecting():
                values[field] = self._best(offers, field, thing)
        self.stamp(thing, values, span)

    def _best(self, offers: list[Offer], field: Field, holder: Thing | types.ThingType) -> Any:
        top = max(offer.standing for offer in offers)
        rivals = [offer for offer in offers if offer.standing == top]
        winner = self.linked.prevailing(rivals, f"Two figures for `{field.name}`")
        self.origins[holder, field] = winner.span
        return self.constants.of(winner.value, field.type)

    def settable(self, type_: types.ThingType, name: x.Name) -> Field:
        fields = self.kinds.fields_of(type_)
        if name.text not in fields:
            cause = f"{types.a(type_)} has no field `{name.text}`"
            raise self.linked.unknown(name, "field", fields, cause)
        if listed := fields[name.text].listed:
            cause = f"this list follows `{listed!r}`: set that instead"
            raise mistake("Not set here", name.span, cause)
        return fields[name.text]

    def stamp(self, thing: Thing, given: dict[Field, Any], span: Span) -> None:
        """Complete a thing from its kinds' defaults."""
        stamp = self._stamp_for(thing.type)
        if field := next((each for each in stamp.missing if each not in given), None):
            cause = f"{types.a(thing.type)} needs a `{field.name}`"
            cause += f": {field.about.summary}" * bool(field.about.summary)
            other = Label(field.span, "it has no default")
            raise mistake("A figure is missing", span, cause, other)
        if stamp.start:
            self._tally.add(len(stamp.start), span)
        self._copied += len(stamp.printed)
        is_shared = self._copied > _MOST_COPIED
        thing.printed = SharedFigures({}, stamp.printed) if is_shared else stamp.printed.copy()
        thing.start = stamp.start.copy()
        for field, value in given.items():
            if not field.changing:
                thing.printed[field.name] = value
            elif value != field.default:
                thing.start[field] = value
            else:
                thing.start.pop(field, None)

    def _stamp_for(self, type_: types.ThingType) -> _Stamp:
        if type_ not in self._stamps:
            defaults, fields = self._kind_defaults(type_), self.kinds.fields_of(type_).values()
            self._stamps[type_] = _Stamp(
                {f.name: defaults.get(f, f.default) for f in fields if not f.changing},
                {f: value for f, value in defaults.items() if f.changing and value != f.default},
                [f for f in fields if f not in defaults and not self.has_default(f)],
            )
        return self._stamps[type_]

    def has_default(self, field: Field) -> bool:
        return bool(
            field.listed
            or self.kinds.declarations[field].default
            or types.fits(types.NOTHING, field.type)
            or isinstance(field.type, types.ListOf)
        )

    def _kind_defaults(self, type_: types.ThingType) -> dict[Field, Any]:
        if type_ not in self._defaults:
            offers: dict[Field, dict[types.Kind, list[Offer]]] = defaultdict(dict)
            for kind in sorted(type_.kinds, key=lambda kind: kind.name):
                own = self.linked.kinds[kind.name].members
                for member in self.kinds.members(kind):
                    if isinstance(member, x.Setting):
                        self.settable(kind.type, member.name)
                        standing = (
                            Standing.OWN
                            if any(member is each for each in own)
                            else Standing.EXTENSION
                        )
                        by_kind = offers[self.settable(type_, member.name)]
                        by_kind.setdefault(kind, []).append(Offer.of(member, standing))
            self._defaults[type_] = {
                field: self._best(
                    [o for kind in types.most_specific(frozenset(by_kind)) for o in by_kind[kind]],
                    field,
                    type_,
                )
                for field, by_kind in offers.items()
            }
        return self._defaults[type_]


def amends(table: d.ThingTable) -> bool:
    """A table with an `at` column is about things that are declared elsewhere."""
    return any(cell.span.text == "at" for cell in table.rows[0].cells)
