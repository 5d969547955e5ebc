"""Writes a game's things as a sheet, and turns what is then changed in it into a mod."""

from collections import defaultdict

from chitlang.dsl import types
from chitlang.dsl.checking.census import Census
from chitlang.dsl.diagnostics import suggestion
from chitlang.dsl.things import GRID_FIELDS, Field, Thing
from chitlang.dsl.writing import BLANK, aligned, literal
from chitlang.interpreter.porting.figures import Figures, fits_a_cell, is_blank, parts, shown
from chitlang.interpreter.porting.names import field_name, slug, thing_name
from chitlang.interpreter.porting.new_things import columns_of, refuse_repeats
from chitlang.interpreter.porting.sheets import Cell, Sheet

_OWN_COLUMNS = ("name", "title", "kind", "is")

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


class Corrections:
    """How a sheet differs from a game. What the sheet leaves out stays as it is."""

    def __init__(self, sheet: Sheet, census: Census, kind: types.Kind | None) -> None:
        self._census, self._figures = census, Figures(census.by_name)
        self._kinds = {slug(name).replace("_", ""): k for name, k in census.kinds.by_name.items()}
        self._wanted = kind.type if kind else census.kinds.thing
        columns = columns_of(sheet)
        self._headings = {heading: cells[0] for heading, cells in columns.items()}
        lines = zip(*(cells[1:] for cells in columns.values()), strict=True)
        rows = [dict(zip(columns, line, strict=True)) for line in lines]
        things = [self._thing(row, kind) for row in rows]
        refuse_repeats([thing.name for thing in things], columns["name"][1:])
        self._tables: dict[tuple[str, str], list[Row]] = defaultdict(list)
        self._field_names = {heading: self._field_name(heading) for heading in columns}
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
        name = thing_name(row["name"], kind.name)
        thing = Thing(name, name.replace("_", " "), kind.type)
        self._figures.learn(name, thing)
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
            if heading in _OWN_COLUMNS or (name not in fields and (is_blank(cell) or name in had)):
                continue
            if name not in fields:
                raise cell.refused(f"`{thing.name}` has no `{name}`, so this should be empty.")
            text = self._read(cell, fields[name])
            if text != literal(thing.figure(had[name])) if name in had else not is_blank(cell):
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
        if is_number and is_blank(cell) and field.default is not None:
            return literal(field.default)
        return self._figures.read(cell, field.type)
