"""Turns a sheet of counters, or of areas and their neighbours, into declarations of their own."""

from collections import defaultdict

from chitlang.dsl.loading.catalogue import library_homes
from chitlang.dsl.writing import BLANK, INDENT, aligned, literal
from chitlang.interpreter.porting.columns import Columns
from chitlang.interpreter.porting.figures import is_blank, parts
from chitlang.interpreter.porting.names import field_name, slug, thing_name
from chitlang.interpreter.porting.sheets import Cell, Sheet

_ROAD = "by_"
_SPELLINGS = {"neighbors": "neighbours", "adjacent": "neighbours", "at": "name"}


def columns_of(sheet: Sheet) -> dict[str, list[Cell]]:
    """Each column, header first, by its heading. With no `name`, the first column is that."""
    found: dict[str, list[Cell]] = {}
    is_totalled = slug(sheet.rows[-1][0].text) in ("total", "totals", "sum") and sheet.rows[1:]
    for column in zip(sheet.header, *sheet.rows[: -1 if is_totalled else None], strict=True):
        heading = slug(column[0].text)
        if not heading:
            raise column[0].refused("this column has figures in it, but no heading.")
        if earlier := found.get(heading := _SPELLINGS.get(heading, heading)):
            raise column[0].refused(f"this repeats the heading at {str(earlier[0]).lower()}.")
        found[heading] = list(column)
    if list(found)[:2] == ["from", "to"]:
        return _from_borders(*found.values())
    return found if "name" in found else {"name": found.pop(next(iter(found))), **found}


def _from_borders(
    origins: list[Cell], ends: list[Cell], *more: list[Cell]
) -> dict[str, list[Cell]]:
    """A list of borders names each just once, either way round. Each sort of road gets a list."""
    if more[1:]:
        raise more[1][0].refused("a list of borders has `from`, `to` and at most one more column.")
    areas: dict[str, Cell] = {}
    rows: dict[frozenset[str], tuple[Cell, list[str]]] = {}
    links: dict[str, dict[str, dict[str, None]]] = defaultdict(lambda: defaultdict(dict))
    for row, pair in enumerate(zip(origins[1:], ends[1:], strict=True), start=1):
        sorts = [slug(f"{c[0].text} {c[row].text}") for c in more if not is_blank(c[row])]
        earlier, same = rows.setdefault(frozenset(slug(c.text) for c in pair), (pair[0], sorts))
        if same != sorts:
            raise pair[0].refused(f"row {earlier.row} has this border too. It runs both ways.")
        for one, other in (pair, pair[::-1]):
            areas.setdefault(slug(one.text), one)
            for heading in ("neighbours", *(_ROAD + sort for sort in sorts)):
                links[heading][slug(one.text)][slug(other.text)] = None
    columns = {"name": [origins[0], *areas.values()]}
    for heading, near in links.items():
        lists = (Cell(", ".join(near[name]), c.row, c.column) for name, c in areas.items())
        columns[heading] = [ends[0], *lists]
    return columns


def refuse_repeats(names: list[str], cells: list[Cell]) -> None:
    firsts: dict[str, Cell] = {}
    for name, cell in zip(names, cells, strict=True):
        if (first := firsts.setdefault(name, cell)) is not cell:
            raise cell.refused(f"row {first.row} is `{name}` too. Each needs a name of its own.")


def declared(sheet: Sheet, kind: str, reader: Columns) -> list[str]:
    columns = {heading: cells[1:] for heading, cells in columns_of(sheet).items()}
    name_cells, borders = columns.pop("name"), columns.pop("neighbours", None)
    names = [thing_name(cell, kind) for cell in name_cells]
    refuse_repeats(names, name_cells)
    adds_figures = any(slug(cell.text) == "at" for cell in sheet.header)
    table = {"at" if adds_figures else "name": names}
    titles = [cell.text for cell in columns.pop("title", name_cells)]
    if titles != names and not (adds_figures and titles == [c.text for c in name_cells]):
        table["title"] = [literal(title) if title else BLANK for title in titles]
    fields = []
    for heading, cells in columns.items():
        if borders and heading.startswith(_ROAD):
            sort, table[heading] = f"list of {kind}", _neighbours(names, cells, kind)
        else:
            reader.refuse_stray_words(heading, cells)
            sort, table[field_name(heading)] = reader.read(heading, cells)
        fields.append(f"{INDENT}{field_name(heading)}: {sort}")
    home = library_homes().get(kind)
    opening = f"extend {kind}" if home or adds_figures else f"kind {kind}"
    if home and home != "prelude":
        reader.uses.add(home)
    if borders:
        table["neighbours"] = _neighbours(names, borders, kind)
        reader.uses.add("areas")
        if kind != "Area":
            opening = f"kind {kind} is Area"
    rows = [list(table), *zip(*table.values(), strict=True)]
    body = (
        [f"board map of {kind}:", f"{INDENT}table:", *aligned(rows, 2)]
        if borders
        else [f"table of {kind}:", *aligned(rows)]
    )
    return [*reader.preamble(), opening + ":" * bool(fields), *fields, "", *body]


def _neighbours(names: list[str], cells: list[Cell], kind: str) -> list[str]:
    borders = {
        name: [thing_name(part, kind) for part in parts(cell)]
        for name, cell in zip(names, cells, strict=True)
    }
    for (name, others), cell in zip(borders.items(), cells, strict=True):
        for other in others:
            if other not in borders:
                raise cell.refused(f"`{other}` has no row of its own.")
            if name not in borders[other]:
                row = cells[names.index(other)].row
                raise cell.refused(f"`{name}` borders `{other}`, but row {row} does not say so.")
    return [", ".join(others) or BLANK for others in borders.values()]
