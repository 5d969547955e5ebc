"""A map of hexes or squares as a porter drew it, before anything in it is named."""

import re
from collections import defaultdict
from collections.abc import Sequence

from attrs import Factory, define, evolve, frozen

from chitlang.dsl import geometry, limits
from chitlang.dsl.geometry import Layout, Position
from chitlang.interpreter.porting.cells import Cell, SheetError
from chitlang.interpreter.porting.draft import Draft
from chitlang.interpreter.porting.names import slug
from chitlang.interpreter.porting.sheets import Sheet
from chitlang.interpreter.porting.wishes import Wishes


@frozen(cache_hash=True)
class Mark:
    """A tile, or a named object."""

    name: Cell
    properties: tuple[tuple[str, Cell], ...] = ()


@define
class Picture:
    size: Position
    layout: Layout
    layers: dict[Cell, dict[Position, Mark]] = Factory(dict)
    """By the layer's name."""
    runs: dict[str, list[list[Position]]] = Factory(lambda: defaultdict(list))
    hexsides: dict[str, dict[frozenset[Position], None]] = Factory(lambda: defaultdict(dict))
    places: dict[Position, Mark] = Factory(dict)

    def holds(self, position: Position) -> bool:
        return 0 < position[0] <= self.size[0] and 0 < position[1] <= self.size[1]


def numbered(size: Position, layout: Layout, wishes: Wishes) -> Layout:
    if not 0 < min(size) <= max(size) <= limits.BOARD_SIDE:
        raise SheetError(
            f"It is too large, or empty. The limit is {limits.BOARD_SIDE} hexes a side."
        )
    usual = geometry.usual_numbering(*size, layout.hexagonal)
    if not wishes.corners:
        return evolve(layout, numbering=evolve(usual, row_first=wishes.row_first))
    cased = str.upper if layout.hexagonal else str.lower
    first, last = (cased(name).removeprefix("@") for name in wishes.corners)
    found = geometry.numbering_between(first, last, wishes.row_first)
    if found and (len(found.columns), len(found.rows)) != size:
        found = geometry.slanted(found, layout, size)
    if not found:
        hint = "Is the row first? Then add --row-first." * (not wishes.row_first)
        cause = f"{first} to {last} does not number {size[0]} columns and {size[1]} rows."
        raise SheetError(f"{cause} {hint}".strip())
    return evolve(layout, numbering=found)


def is_a_grid(sheet: Sheet, kind: str) -> bool:
    """It has a run of numbers or letters along the top, and another down the side."""
    if not sheet.has_headings:
        return kind in ("Hex", "Square")
    sides = sheet.header[1:], [row[0] for row in sheet.rows]
    has_corner = {"row", "column"} <= set(slug(sheet.header[0].text).split("_"))
    return has_corner or (len(sides[0]) > 1 and all(map(_is_a_run, sides)))


def _is_a_run(cells: Sequence[Cell]) -> bool:
    labels = [cell.text.upper().lstrip("0") or "0" for cell in cells]
    if not all(re.fullmatch(r"[0-9]{1,3}|([A-Z])\1{0,11}", label) for label in labels):
        return False
    is_alike = labels[0].isdigit() == labels[-1].isdigit()
    return is_alike and list(geometry.labels_between(labels[0], labels[-1])) == labels


def from_grid(sheet: Sheet, kind: str, draft: Draft) -> Picture:
    wishes, rows = draft.wishes, sheet.rows
    if sheet.has_headings:
        for side in (sheet.header[1:], [row[0] for row in rows]):
            if broken := next(
                (side[n] for n in range(len(side)) if not _is_a_run(side[max(0, n - 1) : n + 1])),
                None,
            ):
                raise broken.refused(f"`{broken.text}` does not follow on, as a grid's numbers do.")
        spots = {(c, r): cell for r, row in enumerate(rows, 1) for c, cell in enumerate(row[1:], 1)}
        wishes = wishes if wishes.corners else _with_its_numbers(sheet, kind, wishes)
        draft.report.leave_out(sheet.header[:1], "the corner")
    else:
        top, left = rows[0][0].row - 1, rows[0][0].column - 1
        spots = {(cell.column - left, cell.row - top): cell for row in rows for cell in row}
    size = max(c for c, _ in spots), max(r for _, r in spots)
    parity, lines = wishes.shifted.split()
    layout = numbered(size, Layout(kind != "Square", lines == "rows", parity == "odd"), wishes)
    name = evolve(sheet.header[0], text="terrain" if kind in ("Hex", "Square") else kind)
    if layout.hexagonal:
        draft.report.note(name, f"The {wishes.shifted} are shifted. For others, add --shifted.")
    tiles = {spot: Mark(cell) for spot, cell in spots.items() if not cell.is_blank}
    return Picture(size, layout, {name: tiles})


def _with_its_numbers(sheet: Sheet, kind: str, wishes: Wishes) -> Wishes:
    columns = [sheet.header[n].text.lstrip("0") or "0" for n in (1, -1)]
    rows = [sheet.rows[n][0].text.lstrip("0") or "0" for n in (0, -1)]
    are_digits = columns[0].isdigit(), rows[0].isdigit()
    if (all(are_digits) and kind == "Square") or not any(are_digits):
        return wishes
    if all(are_digits):
        width = max(2, *map(len, [*columns, *rows]))
        columns, rows = ([label.zfill(width) for label in side] for side in (columns, rows))
    row_first = wishes.row_first if all(are_digits) else are_digits[0]
    first, last = (r + c if row_first else c + r for c, r in zip(columns, rows, strict=True))
    return evolve(wishes, corners=(first, last), row_first=row_first)
