"""Sheets of things as columns by heading, with codes split and each quantity counted out."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from attrs import Factory, define, evolve
from openpyxl.utils import get_column_letter

from chitlang.dsl import limits
from chitlang.interpreter.porting.cells import DASHES, Cell
from chitlang.interpreter.porting.draft import Draft
from chitlang.interpreter.porting.figures import number_in
from chitlang.interpreter.porting.names import slug, spelt
from chitlang.interpreter.porting.sheets import Sheet

_SPELLINGS = {"neighbors": "neighbours", "adjacent": "neighbours", "qty": "quantity"}
_PARTING = re.compile(rf"(?<=[^({DASHES[::-1]}]) ?[/{DASHES[::-1]}] ?")
_FIGURE = re.compile(rf"[{DASHES}]?[0-9]+([.,][0-9]+)?|½")


@define
class Roster:
    headings: dict[str, Cell] = Factory(dict)
    columns: dict[str, list[Cell]] = Factory(dict)

    @property
    def size(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    @property
    def is_of_links(self) -> bool:
        return {"from", "to"} <= self.columns.keys() and "name" not in self.columns

    def add(self, heading: Cell, cells: Sequence[Cell]) -> None:
        key = slug(heading.text) or spelt(heading.text)
        if earlier := self.headings.get(key := _SPELLINGS.get(key, key)):
            if spelt(earlier.text) == spelt(heading.text) or spelt(heading.text) in self.headings:
                flag = f"--column {get_column_letter(heading.column)}=other_{key}"
                hint = f"Rename it with such as {flag}. If this row is no heading, add --header."
                raise heading.refused(f"this repeats the heading at {earlier.address}. {hint}")
            key = spelt(heading.text) if spelt(heading.text) != key else f"{key}_plain"
        self.headings[key], self.columns[key] = heading, list(cells)

    def pop(self, key: str) -> tuple[Cell, list[Cell]]:
        return self.headings.pop(key), self.columns.pop(key)


def roster_of(sheet: Sheet, draft: Draft) -> Roster:
    roster, counts = Roster(), Counter(spelt(heading.text) for heading in sheet.header)
    for heading, *cells in zip(sheet.header, *sheet.rows, strict=True):
        if not heading.text:
            raise heading.refused("this column has figures in it, but no heading.")
        wish = draft.wished(draft.wishes.columns, heading.text)
        if wish is None and counts[spelt(heading.text)] > 1:
            wish = draft.wished(draft.wishes.columns, get_column_letter(heading.column))
        if wish == "":
            draft.report.leave_out([heading, *cells], "as you asked")
        elif fields := _fields_in(heading, cells, wish):
            draft.report.typed(heading, f"split into {', '.join(fields)}")
            for field, column in _split(cells, fields):
                roster.add(evolve(heading, text=field), column)
        else:
            roster.add(evolve(heading, text=wish or heading.text), cells)
    numbers = [heading for heading in roster.headings.values() if heading.text.isdigit()]
    if 2 * len(numbers) >= len(roster.headings) and numbers:
        hint = "Say which row has the headings with --header, or --header 0 if none has."
        raise numbers[0].refused(f"`{numbers[0].text}` is a figure, and no heading. {hint}")
    for first, *rest in sheet.rows:
        if rest[1:] and not any(cell.text for cell in rest):
            draft.report.note(first, f"Row {first.row} has only `{first.text}`. Is it a title?")
    return roster


def _fields_in(heading: Cell, cells: Sequence[Cell], wish: str | None) -> list[str]:
    """A heading such as `attack-movement` says by itself how its codes are split."""
    fields = re.split(rf" ?[/{DASHES[::-1]}] ?", wish or heading.text)
    codes = [_PARTING.split(cell.text) for cell in cells if not cell.is_blank]
    is_plain = "/" not in heading.text and all(
        len(code) == len(fields) and all(map(_FIGURE.search, code)) for code in codes
    )
    return fields if fields[1:] and all(fields) and (wish or (codes and is_plain)) else []


def _split(cells: Sequence[Cell], fields: list[str]) -> Iterator[tuple[str, list[Cell]]]:
    """Whatever a part has beside its figure, such as brackets, gets a column of its own."""
    rows = [[""] * len(fields) if cell.is_blank else _PARTING.split(cell.text) for cell in cells]
    for cell, row in zip(cells, rows, strict=True):
        if len(row) != len(fields):
            raise cell.refused(f"`{cell.text}` has {len(row)} parts, for {'-'.join(fields)}.")
    for field, texts in zip(fields, zip(*rows, strict=True), strict=True):
        figures = [found[0] if (found := _FIGURE.search(text)) else "" for text in texts]
        kept = figures if any(figures) else texts
        yield field, [evolve(cell, text=text) for cell, text in zip(cells, kept, strict=True)]
        marks = [_FIGURE.sub("", text, count=1) for text in texts]
        if any(figures) and any(marks):
            are_brackets = set(marks) <= {"", "()"}
            marks = ["x" * bool(mark) for mark in marks] if are_brackets else marks
            name = f"{field} {'in brackets' if are_brackets else 'marks'}"
            yield name, [evolve(c, text=mark) for c, mark in zip(cells, marks, strict=True)]


def joined(rosters: Sequence[Roster]) -> Roster:
    """One beneath another. A column that only some have is blank in the rest."""
    whole = Roster({key: cell for each in rosters[::-1] for key, cell in each.headings.items()})
    whole.headings = {key: whole.headings[key] for each in rosters for key in each.headings}
    for key in whole.headings:
        whole.columns[key] = [
            cell
            for each in rosters
            for cell in each.columns.get(key)
            or (evolve(first, text="") for first in next(iter(each.columns.values())))
        ]
    return whole


def counted_out(roster: Roster, draft: Draft) -> Roster:
    """A row for each counter."""
    if "quantity" not in roster.columns or len(roster.columns) == 1:
        return roster
    heading, cells = roster.pop("quantity")
    rows: list[int] = []
    for row, cell in enumerate(cells):
        if not isinstance(number := number_in(cell), int) or number < 0:
            found = f"`{cell.text}` is not" if cell.text else "this is empty, and should be"
            raise cell.refused(f"{found} a number of counters.")
        if len(rows) + number > limits.DECLARED_THINGS:
            raise cell.refused(f"a game may declare {limits.DECLARED_THINGS:,} things.")
        rows += [row] * number
        if not number:
            draft.report.leave_out(
                [cell, *(c[row] for c in roster.columns.values())], "none of them"
            )
    if not rows:
        raise heading.refused("every quantity is 0.")
    draft.report.typed(heading, f"how many of each, {len(rows)} in all")
    columns = {key: [cells[row] for row in rows] for key, cells in roster.columns.items()}
    return Roster(roster.headings, columns)
