"""Turns sheets of counters, or of areas and their borders, into declarations."""

import re
from collections import Counter
from collections.abc import Sequence

from attrs import evolve

from chitlang.dsl import types
from chitlang.dsl.diagnostics import suggestion
from chitlang.dsl.loading.catalogue import library_homes
from chitlang.dsl.things import GRID_FIELDS, Field
from chitlang.dsl.writing import BLANK, INDENT, aligned, literal
from chitlang.interpreter.porting import columns, links
from chitlang.interpreter.porting.cells import Cell
from chitlang.interpreter.porting.draft import Draft
from chitlang.interpreter.porting.figures import key_of, parts
from chitlang.interpreter.porting.names import field_name, slug, spelt
from chitlang.interpreter.porting.rosters import Roster, counted_out, joined

Table = dict[str, list[str]]
ART = ("image", "back_image")


class Things:
    """All of one kind. They are named at once, since other sheets may mention them."""

    def __init__(self, kind: str, sheets: Sequence[Roster], draft: Draft) -> None:
        self._kind, self._draft = kind, draft
        self._use_its_home()
        self._links = [each for each in sheets if each.is_of_links]
        others = [counted_out(each, draft) for each in sheets if not each.is_of_links]
        self._roster = roster = joined(others) if others else links.areas_in(self._links)
        self._are_areas = bool(self._links) or "neighbours" in roster.columns
        self._ids: dict[str, str] = {}
        self._adds_figures = "at" in roster.columns
        self._cells = self._naming_cells()
        self._names = [] if self._adds_figures else self._new_names()

    def _use_its_home(self) -> None:
        draft, home = self._draft, library_homes().get(self._kind, "prelude")
        if home != "prelude" and not (
            draft.is_on_system and self._kind in draft.census.kinds.by_name
        ):
            draft.use(home)

    def _naming_cells(self) -> list[Cell]:
        """With no `name`, the first column names them, unless it is of figures."""
        roster = self._roster
        key = next((k for k in ("at", "name", "title") if k in roster.columns), None)
        first = next((k for k in roster.columns if k != "id"), "id")
        cells = roster.columns[key or first]
        if not key and not any(re.search(r"[^\W\d]{2}|^[^\W\d]", cell.text) for cell in cells):
            ids = roster.columns.get("id", [evolve(c, text=str(n)) for n, c in enumerate(cells, 1)])
            return [evolve(cell, text=f"{self._kind} {cell.text}") for cell in ids]
        self._draft.report.typed(roster.headings[key or first], "names")
        is_a_figure_too = not key and len({cell.text for cell in cells}) < len(cells)
        if key != "title" and not is_a_figure_too:
            roster.pop(key or first)
        return cells

    def _new_names(self) -> list[str]:
        draft, kind = self._draft, self._kind
        keys = Counter(key_of(cell.text) for cell in self._cells)
        slugs = Counter(
            slug(text) for text in {key_of(c.text): c.text for c in self._cells}.values()
        )
        if self._are_areas and "id" not in self._roster.columns:
            refuse_repeats([key_of(cell.text) for cell in self._cells], self._cells)
        names = []
        for cell in self._cells:
            is_repeated, has_rival = keys[key_of(cell.text)] > 1, slugs[slug(cell.text)] > 1
            names.append(draft.new_name(cell, kind, has_rival=has_rival, is_repeated=is_repeated))
            draft.learn(kind, cell.text, names[-1])
        if ids := self._roster.columns.get("id") if self._are_areas else None:
            refuse_repeats([key_of(cell.text) for cell in ids], ids)
            self._ids = {key_of(cell.text): name for cell, name in zip(ids, names, strict=True)}
            for cell, name in zip(ids, names, strict=True):
                draft.learn(kind, cell.text, name)
        draft.listed.add(kind)
        return names

    def _area(self, cell: Cell) -> str:
        name = self._ids.get(key_of(cell.text)) or self._draft.find(cell, self._kind)
        if not name:
            raise cell.refused(f"`{cell.text}` has no row of its own.")
        return name

    def lines(self) -> list[str]:
        draft, kind, roster = self._draft, self._kind, self._roster
        self._use_its_home()
        if self._adds_figures:
            found = columns.things(self._cells, kind, draft, are_elsewhere=True)
            self._names = [found[cell] for cell in self._cells]
            refuse_repeats(self._names, self._cells)
            draft.kinds.add(kind)
        table = {"at" if self._adds_figures else "name": self._names}
        if "title" in roster.columns:
            draft.report.typed(roster.headings["title"], "titles")
        titles = [
            c.text for c in (roster.pop("title")[1] if "title" in roster.columns else self._cells)
        ]
        is_given = titles != [cell.text for cell in self._cells]
        if titles != self._names and (is_given or not self._adds_figures):
            table["title"] = [literal(title) if title else BLANK for title in titles]
        lists = self._borders() if self._are_areas else {}
        kinds = [kind, *["Area"] * self._are_areas]
        fields = describe(table, roster, kinds, draft)
        known = draft.fields_of(*kinds)
        fields += [f"{INDENT}{field}: list of {kind}" for field in lists if field not in known]
        table |= lists
        opening = draft.opening(kind, "Area" * self._are_areas)
        head = [opening + ":" * bool(fields), *fields] * bool(fields or opening.startswith("kind"))
        if self._are_areas:
            return [*head, "", f"board map of {kind}:", f"{INDENT}table:", *laid_out(table, 2)]
        return [*head, "", f"table of {kind}:", *laid_out(table)]

    def _borders(self) -> Table:
        self._draft.use("areas")
        found = links.from_sheets(self._links, self._area, self._draft)
        if "neighbours" in self._roster.columns:
            heading, cells = self._roster.pop("neighbours")
            self._draft.report.typed(heading, f"list of {self._kind}")
            for name, others in links.from_column(self._names, cells, self._area).items():
                found["neighbours"][name] |= others
        for name, cell in zip(self._names, self._cells, strict=True):
            if self._names[1:] and not found["neighbours"][name]:
                raise cell.refused(f"no border leads to `{cell.text}`.")
        in_order = sorted(found, key=lambda field: field == "neighbours")
        return {f: [", ".join(found[f][name]) or BLANK for name in self._names] for f in in_order}


def laid_out(table: Table, depth: int = 1) -> list[str]:
    return aligned([list(table), *zip(*table.values(), strict=True)], depth)


def describe(
    table: Table, roster: Roster, kinds: list[str], draft: Draft, is_partial: bool = False
) -> list[str]:
    """Adds the roster's columns to the table, and gives a line for each field that is new."""
    is_place = any(draft.is_a(kind, "Place") for kind in kinds)
    if roster.columns.keys() & ART or (is_place and {"x", "y"} <= roster.columns.keys()):
        draft.use("art")
    kinds = [*kinds, *_traits(table, roster, draft), "Thing"]
    fields = []
    for key, cells in roster.columns.items():
        heading = roster.headings[key]
        if field := draft.field(key, *kinds):
            table[field.name] = _known_column(heading, cells, field, draft)
            continue
        _refuse_near_miss(heading, roster, kinds, draft)
        columns.refuse_stray_words(heading, cells, draft)
        sort, table[field_name(key)] = columns.read(heading, cells, draft)
        if is_partial and not sort.startswith("maybe"):
            sort += {"Text": ' = ""', "YesNo": " = no"}.get(sort, "")
            sort = sort if "=" in sort else f"maybe {sort}"
        fields.append(f"{INDENT}{field_name(key)}: {sort}")
        if field_name(key) != key:
            draft.report.note(heading, f"`{heading.text}` became `{field_name(key)}`.")
        if draft.is_on_system:
            draft.report.note(
                heading, f"No rule of the system uses `{kinds[0]}.{field_name(key)}`."
            )
    return fields


def _traits(table: Table, roster: Roster, draft: Draft) -> list[str]:
    """Columns headed `is` or `kind`, where they name only what the system has."""
    known = {slug(name).replace("_", ""): name for name in draft.census.kinds.by_name}
    rows: list[list[str]] = [[] for _ in range(roster.size)]
    for key in (key for key in ("kind", "is") if key in roster.columns and draft.is_on_system):
        words = [[spelt(p.text).replace("_", "") for p in parts(c)] for c in roster.columns[key]]
        if all(word in known for row in words for word in row):
            draft.report.typed(roster.pop(key)[0], "kinds and traits")
            rows = [
                [*row, *map(known.__getitem__, more)] for row, more in zip(rows, words, strict=True)
            ]
    if any(rows):
        table["is"] = [", ".join(row) or BLANK for row in rows]
    return list(dict.fromkeys(name for row in rows for name in row))


def _known_column(heading: Cell, cells: list[Cell], field: Field, draft: Draft) -> list[str]:
    """A blank leaves the field as the system has it."""
    may_be_blank = draft.census.has_default(field) and field.type != types.YES_NO
    filled = [cell for cell in cells if not (may_be_blank and cell.is_blank)]
    texts = dict(zip(filled, columns.read(heading, filled, draft, field.type)[1], strict=True))
    return [texts.get(cell, BLANK) for cell in cells]


def _refuse_near_miss(heading: Cell, roster: Roster, kinds: list[str], draft: Draft) -> None:
    """`Defense` beside an unused `defence` would leave every unit with the default."""
    fields = draft.fields_of(*kinds) if draft.is_on_system else {}
    unused = [
        n for n, f in fields.items() if not (f.changing or n in (*roster.columns, *GRID_FIELDS))
    ]
    is_meant = any(
        spelt(wish.partition("=")[2]) == spelt(heading.text) for wish in draft.wishes.columns
    )
    words = set(slug(heading.text).split("_"))
    close = suggestion(slug(heading.text), unused).split("`")[1:2] or [
        n for n in unused if n in words or any(len(w) > 3 and n.startswith(w) for w in words)
    ]
    if close and not is_meant:
        flags = (f'--column "{heading.text}={name}"' for name in (close[0], slug(heading.text)))
        cause = "is this the system's `{}`? If so, add {}; if not, {}.".format(close[0], *flags)
        needed = [n for n in unused if n != close[0] and not draft.census.has_default(fields[n])]
        raise heading.refused(cause + f" No column gives: {', '.join(needed)}." * bool(needed))


def refuse_repeats(names: list[str], cells: list[Cell]) -> None:
    firsts: dict[str, Cell] = {}
    for name, cell in zip(names, cells, strict=True):
        if (first := firsts.setdefault(name, cell)) is not cell:
            raise cell.refused(f"row {first.row} is `{name}` too. Each needs a name of its own.")


def loose_things(kind: str, draft: Draft, figures: Roster | None = None) -> list[str]:
    """Declares those that cells have mentioned."""
    cells = draft.loose.pop(kind, {})
    table = {"name": list(cells), "title": [literal(cell.text) for cell in cells.values()]}
    fields = describe(table, figures or Roster(), [kind], draft)
    unset = [n for n, f in draft.fields_of(kind).items() if not (f.changing or n in (*table, *ART))]
    if cells and unset and draft.is_on_system:
        cause = f"New in {kind}: {', '.join(cells)}. Nothing here gives their {', '.join(unset)}."
        draft.report.note(next(iter(cells.values())), cause)
    opening = draft.opening(kind)
    head = [opening + ":" * bool(fields), *fields, ""] * bool(fields or opening.startswith("kind"))
    return ["", *head, f"table of {kind}:", *laid_out(table)] if cells else []
