"""Writes a game's things as a sheet, and turns what is then changed in it into a mod."""

from collections import defaultdict

from attrs import evolve

from chitlang.dsl import types
from chitlang.dsl.checking.census import Census
from chitlang.dsl.diagnostics import suggestion
from chitlang.dsl.things import GRID_FIELDS, Field, Thing
from chitlang.dsl.writing import BLANK, aligned, literal
from chitlang.interpreter.porting import links
from chitlang.interpreter.porting.cells import Cell
from chitlang.interpreter.porting.draft import Draft
from chitlang.interpreter.porting.figures import fits_a_cell, key_of, parts, shown
from chitlang.interpreter.porting.names import field_name, slug
from chitlang.interpreter.porting.new_things import ART, refuse_repeats
from chitlang.interpreter.porting.rosters import Roster

_OWN_COLUMNS = {"name": "names", "title": "titles", "kind": "kinds", "is": "traits"}

Row = dict[str, str]


def exported(census: Census, kind: types.Kind) -> list[list[str | int]]:
    """A column for each figure that all of the kind have, or that one of them is given."""
    things = [thing for thing in census.mentions if kind in thing.type.kinds]
    common = census.kinds.fields_of(kind.type).values()
    own = (field for thing, field in census.origins if thing in things)
    is_grid = "Cell" in {each.name for each in kind.type.kinds}
    headings = dict.fromkeys(
        field.name
        for field in (*(each for each in common if not each.changing), *own)
        if fits_a_cell(field.type) and not (is_grid and field.name in GRID_FIELDS)
    )
    rows: list[list[str | int]] = [[*_OWN_COLUMNS, *headings]]
    for thing in things:
        fields = census.kinds.fields_of(thing.type)
        figures = (shown(thing.figure(fields[h])) if h in fields else "" for h in headings)
        traits = ", ".join(each.name for each in thing.type.traits)
        title = "" if thing.title == thing.name else _title(thing)
        rows.append([thing.name, title, thing.type.kind.name, traits, *figures])
    return rows


def _title(thing: Thing) -> str:
    return thing.title.removesuffix(f" ({thing.name})") if thing.is_on_grid else thing.title


def _with_borders(sheet: Roster, draft: Draft) -> Roster:
    roster = links.areas_in([sheet])
    cells = {key_of(cell.text): cell for cell in roster.columns["name"]}
    for field, near in links.from_sheets([sheet], lambda cell: key_of(cell.text), draft).items():
        lists = (", ".join(cells[other].text for other in near[key]) for key in cells)
        column = [evolve(c, text=text) for c, text in zip(cells.values(), lists, strict=True)]
        roster.add(evolve(sheet.headings["to"], text=field), column)
    return roster


class Corrections:
    """How a sheet differs from a game. What the sheet leaves out stays as it is."""

    def __init__(self, roster: Roster, draft: Draft, kind_name: str | None) -> None:
        roster = _with_borders(roster, draft) if roster.is_of_links else roster
        known = {field.name for field in draft.census.kinds.declarations}
        if (roster.columns.keys() & {*ART, "x", "y"}) - known:
            draft.use("art")
        self._draft, self._census, self._figures = draft, draft.census, draft.figures
        kinds = self._census.kinds
        self._kinds = {slug(name).replace("_", ""): k for name, k in kinds.by_name.items()}
        kind = kinds.by_name[kind_name] if kind_name else None
        self._wanted = kind.type if kind else kinds.thing
        naming = next(key for key in ("name", "at", *roster.columns) if key in roster.columns)
        heading, names = roster.pop(naming)
        columns = {"name": names, **roster.columns}
        self._headings = {"name": heading, **roster.headings}
        lines = zip(*columns.values(), strict=True)
        rows = [dict(zip(columns, line, strict=True)) for line in lines]
        things = [self._thing(row, kind) for row in rows]
        refuse_repeats([thing.name for thing in things], names)
        self._tables: dict[tuple[str, str], list[Row]] = defaultdict(list)
        self._field_names = {heading: self._field_name(heading) for heading in columns}
        types_ = {field.name: str(field.type) for field in kinds.declarations}
        for key, heading in self._headings.items():
            draft.report.typed(heading, _OWN_COLUMNS.get(key) or types_[self._field_names[key]])
        for thing, row in zip(things, rows, strict=True):
            self._compare(thing, row)

    def lines(self) -> list[str]:
        lines = []
        for (key, kind), rows in self._tables.items():
            used = [h for h in self._headings if h != "name" and any(h in row for row in rows)]
            cells = [[row["name"], *(row.get(h, BLANK) for h in used)] for row in rows]
            names = (self._field_names.get(h, h) for h in used)
            lines += ["", f"table of {kind}:", *aligned([[key, *names], *cells])]
        return lines

    def _thing(self, row: dict[str, Cell], usual: types.Kind | None) -> Thing:
        """New things are known before any figure is read, since figures may name them."""
        kind = self._kind_in(row["kind"]) if "kind" in row and row["kind"].text else None
        if found := self._figures.thing(row["name"], self._wanted):
            if kind and kind not in found.type.kinds and found.type.kind not in kind.ancestors:
                cause = f"`{found.name}` is {types.a(found.type.kind.type)}, and must stay one."
                raise row["kind"].refused(f"{cause} To replace it, give the row a new name.")
            return found
        if not (kind := kind or usual):
            hint = suggestion(slug(row["name"].text), self._census.by_name)
            cause = f"the game has no `{row['name'].text}`. {hint}".strip()
            raise row["name"].refused(f"{cause} To add it, give it a `kind`, or use --as.")
        name = self._draft.new_name(row["name"], kind.name, has_rival=False)
        thing = Thing(name, name.replace("_", " "), kind.type)
        self._figures.learn(name, thing)
        self._figures.learn(row["name"].text, thing)
        return thing

    def _kind_in(self, cell: Cell) -> types.Kind:
        if kind := self._kinds.get(slug(cell.text).replace("_", "")):
            return kind
        hint = suggestion(cell.text, self._census.kinds.by_name)
        raise cell.refused(f"the game has no kind or trait `{cell.text}`. {hint}".strip())

    def _compare(self, thing: Thing, row: dict[str, Cell]) -> None:
        is_new = thing not in self._census.mentions
        stated = self._kind_in(row["kind"]) if "kind" in row and row["kind"].text else None
        kind = stated if stated and stated not in thing.type.kinds else thing.type.kind
        changes: Row = {}
        title = row.get("title") or (row["name"] if is_new else None)
        if title and title.text not in ("", thing.name, " ".join(_title(thing).split())):
            changes["title"] = literal(title.text)
            self._headings.setdefault("title", title)
        kinds = thing.type.kinds | kind.type.kinds
        if "is" in row:
            traits = [self._kind_in(part) for part in parts(row["is"])]
            kept = kind.type.kinds.union(*(trait.type.kinds for trait in traits))
            lost = [] if is_new else [each for each in thing.type.traits if each not in kept]
            gained = [trait.name for trait in traits if trait not in kinds]
            if words := [*gained, *(f"not {trait.name}" for trait in lost)]:
                changes["is"] = ", ".join(words)
            kinds = (kinds | kept).difference(lost)
        fields = self._census.kinds.fields_of(types.ThingType(kinds))
        had = {} if is_new else self._census.kinds.fields_of(thing.type)
        for heading, cell in row.items():
            name = self._field_names[heading]
            if heading in _OWN_COLUMNS or (name not in fields and (cell.is_blank or name in had)):
                if name not in fields and name in had:
                    self._draft.report.leave_out([cell], "with the trait that is taken away")
                continue
            if name not in fields:
                raise cell.refused(f"`{thing.name}` has no `{name}`, so this should be empty.")
            text = self._read(cell, fields[name])
            if text != literal(thing.figure(had[name])) if name in had else not cell.is_blank:
                changes[heading] = text
        if changes or is_new or kind not in thing.type.kinds:
            table = self._tables["name" if is_new else "at", kind.name]
            table.append({"name": literal(thing), **changes})

    def _field_name(self, heading: str) -> str:
        known = {field.name for field in self._census.kinds.declarations}
        for name in (heading, field_name(heading)):
            if name in known or name in _OWN_COLUMNS:
                return name
        cause = f"the game has no figure called `{heading}`. {suggestion(heading, known)}"
        raise self._headings[heading].refused(cause.strip())

    def _read(self, cell: Cell, field: Field) -> str:
        is_number = field.type in (types.WHOLE, types.FRACTION)
        if is_number and cell.is_blank and field.default is not None:
            return literal(field.default)
        return self._figures.read(cell, field.type)
