"""Kinds, traits and their fields, and what a written type means."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from graphlib import CycleError, TopologicalSorter

from attrs import evolve

from chitlang.dsl import limits, types
from chitlang.dsl.checking.figures import Tally
from chitlang.dsl.diagnostics import Label, RulesError, mistake
from chitlang.dsl.linking import Linked, duplicate, refuse_reserved
from chitlang.dsl.program import Parameter
from chitlang.dsl.source import Span
from chitlang.dsl.syntax import declarations as d
from chitlang.dsl.syntax import expressions as x
from chitlang.dsl.things import Field
from chitlang.dsl.values import type_of

ROOT = "Thing"
_SPACE = "Space"


class Kinds:
    def __init__(self, linked: Linked) -> None:
        self.linked = linked
        self.by_name: dict[str, types.Kind] = {}
        self.declarations: dict[Field, d.Field | d.OptionalRule] = {}
        self.variables: dict[str, Field] = {}
        self._fields: dict[types.Kind, dict[str, Field]] = defaultdict(dict)
        self._merged: dict[types.ThingType, dict[str, Field]] = {}
        self._aliases = _aliases(linked)
        self._bodies: dict[str, list[d.Holder]] = {
            name: [kind] for name, kind in linked.kinds.items() if name not in self._aliases
        }
        for extension in linked.extensions:
            if extension.name.text[0].isupper():
                with linked.report.collecting():
                    self._bodies[self._meant_by(extension.name)].append(extension)
        self._declare_kinds()
        self._by_parameter_name = {
            re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower(): x.Name(kind.name.span, name)
            for name, kind in linked.kinds.items()
        }
        self.tally = Tally()
        self._declare_fields()
        changing = [field for field in self._all_fields() if field.changing]
        self.changing = tuple(sorted(changing, key=repr))
        for slot, field in enumerate(self.changing):
            field.slot = slot

    def _declare_kinds(self) -> None:
        parents: dict[str, list[str]] = {}
        for name, bodies in self._bodies.items():
            parents[name] = [] if name == ROOT else [ROOT]
            for parent in (parent for body in bodies for parent in body.kinds):
                with self.linked.report.collecting():
                    parents[name].append(self._meant_by(parent))
        for name in self._ancestors_first(parents):
            declaration = self.linked.kinds[name]
            ancestors = frozenset().union(*(self.by_name[p].type.kinds for p in parents[name]))
            if len(ancestors) > limits.ANCESTORS:
                cause = f"a kind may build on {limits.ANCESTORS} kinds and traits"
                self.linked.report.add(mistake("Nested too deeply", declaration.name.span, cause))
                ancestors = self.thing.kinds
            self.by_name[name] = types.Kind(name, declaration.is_trait, ancestors)
            with self.linked.report.collecting():
                if name in types.SCALARS:
                    cause = "this is the name of a built-in type"
                    raise mistake("Reserved word", declaration.name.span, cause)
                refuse_impossible(types.ThingType(ancestors), declaration.name)

    def _ancestors_first(self, parents: dict[str, list[str]]) -> list[str]:
        while True:
            try:
                return list(TopologicalSorter(parents).static_order())
            except CycleError as error:
                cycle = error.args[1][::-1]
                span = self.linked.kinds[cycle[0]].name.span
                self.linked.report.add(mistake("Circular kinds", span, " is ".join(cycle)))
                parents[cycle[0]] = [p for p in parents[cycle[0]] if p != cycle[1]]

    def _declare_fields(self) -> None:
        for name, kind in self.by_name.items():
            for member in self.members(kind):
                with self.linked.report.collecting():
                    if isinstance(member, d.Field):
                        self._add(self._field(member, kind))
                    elif isinstance(member, d.Players | d.Lasts | d.MainPlay | d.OptionalRule):
                        raise mistake("Out of place", member.span, f"`{name}` is not a scenario")
        with self.linked.report.collecting():
            self._narrow_neighbours()
        for name, term in self.linked.terms.items():
            if isinstance(term, d.Field | d.OptionalRule):
                self.variables[name] = self._field(term, None)
        for field, declaration in list(self.declarations.items()):
            if isinstance(declaration, d.Field) and declaration.link:
                with self.linked.report.collecting():
                    self._add_listing(field, declaration.link)
        for kind in self.by_name.values():
            with self.linked.report.collecting():
                self.count_members(kind.type, self.linked.kinds[kind.name].name.span)
                self.fields_of(kind.type)

    def _narrow_neighbours(self) -> None:
        """On a board of Town, a town's neighbours are towns."""
        kind = self.by_name.get(_board_kind(self.linked))
        if not kind or "neighbours" in self._fields[kind]:
            return
        above = sorted(kind.ancestors, key=lambda each: (-len(each.ancestors), each.name))
        if wider := next(filter(None, (self._fields[k].get("neighbours") for k in above)), None):
            field = evolve(wider, kind=kind, type=types.ListOf(kind.type))
            self.declarations[field] = self.declarations[wider]
            self._add(field)

    def _field(self, declaration: d.Field | d.OptionalRule, kind: types.Kind | None) -> Field:
        name, type_ = declaration.name, self._field_type(declaration)
        is_option = isinstance(declaration, d.OptionalRule)
        changing = not isinstance(declaration, d.Field) or declaration.changing
        if not _is_storable(type_):
            cause = "a field holds numbers, text, yes or no, things, and lists of these"
            self.linked.report.add(mistake("Cannot be stored", name.span, cause))
            type_ = types.BROKEN
        field = Field(name.text, kind, type_, declaration.about, name.span, changing)
        field.is_option = is_option
        if isinstance(declaration, d.Field) and declaration.until:
            field.until = declaration.until.text
        self.declarations[field] = declaration
        return field

    def _field_type(self, declaration: d.Field | d.OptionalRule) -> types.Type:
        if declaration.type:
            return self.type(declaration.type)
        if isinstance(declaration.default, x.Text):
            return types.TEXT
        if isinstance(declaration.default, x.Literal) and declaration.default.value is not None:
            return type_of(declaration.default.value)
        name, first = declaration.name, declaration.default
        if isinstance(first, x.Reference) and first.name.text.lower() in ("true", "false"):
            return types.YES_NO  # The first value gets its own message.
        if isinstance(first, x.Reference) and not self._may_be_declared(first.name.text):
            self.linked.report.add(self.linked.unknown(first.name, "name", self.linked.terms))
            return types.BROKEN
        cause = f"write what it can hold, as in `{name.text}: maybe Unit`"
        self.linked.report.add(mistake("A type is missing", name.span, cause))
        return types.BROKEN

    def _may_be_declared(self, word: str) -> bool:
        """The things in tables and on boards are not yet known by name."""
        listings = (*self.linked.tables, *self.linked.boards.values())
        return word in self.linked.terms or any(word in each.span.words for each in listings)

    def _add(self, field: Field) -> None:
        assert field.kind
        name = x.Name(field.span, field.name)
        refuse_reserved(name)
        if earlier := self._fields[field.kind].get(field.name):
            raise duplicate(name, x.Name(earlier.span, earlier.name))
        self._fields[field.kind][field.name] = field

    def _add_listing(self, field: Field, link: d.Link) -> None:
        holder = types.present(field.type)
        if holder == types.BROKEN:
            return
        if not (field.changing and field.kind and isinstance(holder, types.ThingType)):
            raise mistake("Cannot be listed", link.name.span, "only a `var` that holds a thing can")
        listing = Field(
            link.name.text,
            holder.leaves[-1],
            types.ListOf(field.kind.type),
            field.about,
            link.name.span,
            changing=True,
            default=(),
            listed=field,
            stacked=link.stacked,
        )
        self._add(listing)
        field.listing = listing

    def _all_fields(self) -> Iterator[Field]:
        yield from self.variables.values()
        for fields in self._fields.values():
            yield from fields.values()

    def members(self, kind: types.Kind) -> list[x.Node]:
        return [member for body in self._bodies[kind.name] for member in body.members]

    def count_members(self, type_: types.ThingType, span: Span) -> None:
        """Each type has its own table of all that it inherits."""
        self.tally.add(sum(len(self.members(kind)) for kind in type_.kinds), span)

    def fields_of(self, type_: types.ThingType) -> dict[str, Field]:
        """A kind may declare a printed field again, with a narrower type. Nothing else may."""
        if type_ in self._merged:
            return self._merged[type_]
        found: dict[str, Field] = {}
        for kind in sorted(type_.kinds, key=lambda kind: (len(kind.ancestors), kind.name)):
            for name, field in self._fields[kind].items():
                if (earlier := found.get(name)) and not _narrows(field, earlier):
                    other = Label(earlier.span, "and this one")
                    raise mistake(f"Two fields are named `{name}`", field.span, "this one", other)
                found[name] = field
        self._merged[type_] = found
        return found

    def kind(self, name: x.Name) -> types.Kind:
        return self.by_name[self._meant_by(name)]

    def _meant_by(self, name: x.Name) -> str:
        if (meant := self._aliases.get(name.text, name.text)) in self._bodies:
            return meant
        if name.text in self._aliases:
            raise RulesError([])  # The board has its own message.
        rows = (row for table in self.linked.tables for row in table.rows)
        things = {*self.linked.terms, *(row.cells[0].span.text for row in rows)}
        alike = things & {name.text.lower()}
        raise self.linked.unknown(name, "kind", [*self.linked.kinds, *types.SCALARS, *alike])

    def combine(self, names: Iterable[x.Name], base: types.ThingType) -> types.ThingType:
        for name in names:
            base = types.ThingType(base.kinds | self.kind(name).type.kinds)
            refuse_impossible(base, name)
        return base

    @property
    def thing(self) -> types.ThingType:
        return self.by_name[ROOT].type

    @property
    def player(self) -> types.ThingType:
        return self.by_name["Player"].type

    def named_like(self, name: str) -> types.Kind | None:
        """The kind that a bare parameter stands for: `unit` is a Unit."""
        written = self._by_parameter_name.get(name)
        return self.kind(written) if written else None

    def type(self, written: x.TypeSyntax) -> types.Type:
        match written:
            case x.MaybeType(inner=inner):
                return types.maybe(self.type(inner))
            case x.ListType(item=item):
                return types.ListOf(self.type(item))
            case x.TypeVariable(name=name):
                kind = self.by_name.get(name.text)
                loose = types.FRACTION if name.text == "Number" else types.ANYTHING
                return types.Variable(name.text, kind.type if kind else loose)
            case x.FunctionType(parameters=parameters, result=result):
                return types.Function(tuple(map(self.type, parameters)), self.type(result))
        with self.linked.report.collecting():
            return types.SCALARS.get(written.name.text) or self.kind(written.name).type
        return types.BROKEN

    def parameters(self, written: Iterable[d.Parameter]) -> tuple[Parameter, ...]:
        names: dict[str, x.Name] = {}
        found = []
        for parameter in written:
            name = parameter.name
            type_: types.Type = types.BROKEN
            with self.linked.report.collecting():
                refuse_reserved(name)
                if names.setdefault(name.text, name) is not name:
                    raise duplicate(name, names[name.text])
                if parameter.type:
                    type_ = self.type(parameter.type)
                elif kind := self.named_like(name.text):
                    type_ = kind.type
                else:
                    cause = f"no kind has this name, so write `{name.text}: ` and its type"
                    raise self.linked.unknown(name, "kind", self._by_parameter_name, cause)
            found.append(Parameter(name.text, type_))
        return tuple(found)


def _board_kind(linked: Linked) -> str:
    """What every board is made of. It is empty if a mistake leaves that unknown."""
    if not linked.boards and linked.is_unreadable("board"):
        return ""
    kinds = {board.kind.text for board in linked.boards.values()}
    return kinds.pop() if len(kinds) == 1 else "Place"


def _aliases(linked: Linked) -> dict[str, str]:
    space, kind = linked.kinds.get(_SPACE), _board_kind(linked)
    is_library = space and linked.role_of(space) == "library"
    return {_SPACE: "Place" if kind == _SPACE else kind} if is_library else {}


def refuse_impossible(type_: types.ThingType, name: x.Name) -> None:
    if not type_.is_possible:
        plain = types.most_specific(frozenset(kind for kind in type_.kinds if not kind.is_trait))
        cause = f"nothing is both {types.a(plain[0].type)} and {types.a(plain[1].type)}"
        raise mistake("Two kinds at once", name.span, cause, hint="Make one of them a trait.")


def _narrows(field: Field, earlier: Field) -> bool:
    return (
        not (field.changing or earlier.changing)
        and field.kind is not None
        and earlier.kind in field.kind.ancestors
        and types.fits(field.type, earlier.type)
    )


def _is_storable(type_: types.Type) -> bool:
    match type_:
        case types.Maybe(inner) | types.ListOf(inner):
            return _is_storable(inner)
    return not isinstance(type_, types.Function | types.Variable) and type_ != types.ANYTHING
