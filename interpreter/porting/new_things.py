"""Turns a sheet of counters, or of areas and their neighbours, into declarations of their own."""

from chitlang.dsl.writing import BLANK, INDENT, aligned, literal
from chitlang.interpreter.porting.columns import Columns
from chitlang.interpreter.porting.figures import field_name, parts, slug, thing_name
from chitlang.interpreter.porting.sheets import Cell, Sheet

_LIBRARY_KINDS = {"Unit": "stacks", "Area": "areas"}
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
    if list(found) == ["from", "to"]:
        return _from_borders(*found.values())
    return found if "name" in found else {"name": found.pop(next(iter(found))), **found}


def _from_borders(origins: list[Cell], ends: list[Cell]) -> dict[str, list[Cell]]:
    """A list of borders names each just once, either way round."""
    areas: dict[str, tuple[Cell, dict[str, None]]] = {}
    for pair in zip(origins[1:], ends[1:], strict=True):
        for one, other in (pair, pair[::-1]):
            areas.setdefault(slug(one.text), (one, {}))[1][slug(other.text)] = None
    lists = (Cell(", ".join(near), cell.row, cell.column) for cell, near in areas.values())
    return {"name": [origins[0], *(c for c, _ in areas.values())], "neighbours": [ends[0], *lists]}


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
    table = {"name": names}
    titles = [cell.text for cell in columns.pop("title", name_cells)]
    if titles != names:
        table["title"] = [literal(title) if title else BLANK for title in titles]
    fields = []
    for heading, cells in columns.items():
        reader.refuse_stray_words(heading, cells)
        sort, table[field_name(heading)] = reader.read(heading, cells)
        fields.append(f"{INDENT}{field_name(heading)}: {sort}")
    opening = f"extend {kind}" if kind in _LIBRARY_KINDS else f"kind {kind}"
    if kind in _LIBRARY_KINDS:
        reader.uses.add(_LIBRARY_KINDS[kind])
    if borders:
        table["neighbours"] = _neighbours(names, borders, kind)
        reader.uses.add("areas")
        if kind != "Area":
            opening = f"kind {kind} is Area"
            fields.append(f"{INDENT}neighbours: list of {kind}")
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
