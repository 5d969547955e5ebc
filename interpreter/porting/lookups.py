"""Lookup tables, such as a combat results table, to and from sheets."""

import re
from collections.abc import Sequence

from attrs import evolve

from chitlang.dsl import types
from chitlang.dsl.checking.census import Census
from chitlang.dsl.checking.tables import check_table
from chitlang.dsl.program import Parameter
from chitlang.dsl.syntax import declarations as d
from chitlang.dsl.writing import aligned, literal
from chitlang.interpreter.porting import columns
from chitlang.interpreter.porting.cells import Cell, SheetError
from chitlang.interpreter.porting.draft import Draft
from chitlang.interpreter.porting.figures import shown
from chitlang.interpreter.porting.keys import (
    axis_of,
    could_be,
    key_read,
    key_shown,
    key_text,
    keys_as,
)
from chitlang.interpreter.porting.names import field_name, slug
from chitlang.interpreter.porting.sheets import Sheet


def _laid_out(heading: str, axes: Sequence[Sequence[str]], results: Sequence[str]) -> list[str]:
    width = len(results) // len(axes[0])
    rows = [[key, *results[n * width : (n + 1) * width]] for n, key in enumerate(axes[0])]
    return [f"{heading}:", *aligned([["", *across] for across in axes[1:]] + rows)]


def _regions(sheet: Sheet, keys: int) -> tuple[list[Sequence[Cell]], list[Cell]]:
    """The keys down the side and along the top, and then the results."""
    axes: list[Sequence[Cell]] = [[row[0] for row in sheet.rows], sheet.header[1:]]
    return axes[:keys], [cell for row in sheet.rows for cell in row[1:]]


def _corner(sheet: Sheet) -> list[str]:
    return [part.strip() for part in re.split(r"[\\/]", sheet.header[0].text) if part.strip()]


def _without_echo(sheet: Sheet, draft: Draft) -> Sheet:
    """A printed table often has its keys down both sides."""
    lines = (sheet.header, *sheet.rows)
    if len(sheet.header) < 3 or any(line[0].text != line[-1].text for line in lines):
        return sheet
    draft.report.leave_out((line[-1] for line in lines), "the keys again")
    return Sheet(sheet.header[:-1], [row[:-1] for row in sheet.rows])


def _upright(sheet: Sheet, parameters: Sequence[Parameter]) -> Sheet:
    """With its first key down the side. The corner says which way it lies, or else the keys do."""
    if len(parameters) == 1:
        if len(sheet.header) != 2:
            raise SheetError("This table has one key, so its sheet needs just two columns.")
        return sheet
    header, *rows = zip(sheet.header, *sheet.rows, strict=True)
    turned, (one, other) = Sheet(header, rows), parameters[:2]
    corner = [*map(slug, _corner(sheet)[:2])]
    if sorted(corner) == sorted([one.name, other.name]):
        return sheet if corner[0] == one.name else turned
    if not {one.type, other.type} <= {types.WHOLE, types.FRACTION}:
        return sheet
    as_it_lies, when_turned = (
        all(map(could_be, _regions(each, 2)[0], (one.type, other.type))) for each in (sheet, turned)
    )
    if as_it_lies and when_turned and corner[:1] != [one.name]:
        hint = f"Write `{one.name} \\ {other.name}` here if `{one.name}` is down the side"
        raise sheet.header[0].refused(
            f"the table could lie either way. {hint}, or else `{other.name} \\ {one.name}`."
        )
    return turned if when_turned and not could_be(_regions(sheet, 1)[0][0], one.type) else sheet


def declared(sheet: Sheet, name: str, draft: Draft) -> list[str]:
    """Two columns make a table with one key. More make one with two, named in its corner."""
    if len(sheet.header) < 2:
        raise SheetError("A table needs a column of keys, and at least one of results.")
    sheet, corner = _without_echo(sheet, draft), _corner(sheet)
    needs = (n.wanted for n in draft.census.linked.needs if isinstance(n, d.NeededDefinition))
    if wanted := next((each for each in needs if each.name.text == name and each.result), None):
        return _as_needed(sheet, wanted, draft)
    axes, results = _regions(sheet, 1 if len(sheet.header) == 2 else 2)
    headings = [*corner, *["row", "column"][len(corner) :]][: len(axes)]
    if unused := corner[3 if len(axes) == 2 else 1 :]:
        draft.report.leave_out(
            [evolve(sheet.header[0], text=" ".join(unused))], "a name for no key"
        )
    parameters, keys = [], []
    for heading, cells in zip(headings, axes, strict=True):
        sort, texts = axis_of(cell := evolve(sheet.header[0], text=heading), cells, draft)
        draft.report.typed(cell, sort)
        parameters.append(f"{field_name(heading)}: {sort}")
        keys.append(texts)
    parameters += [f"{field_name(each)}: Whole" for each in corner[2:3] if len(axes) == 2]
    sort, texts = columns.read(_over_results(sheet, len(axes)), results, draft)
    return _laid_out(f"table {name}({', '.join(parameters)}): {sort}", keys, texts)


def _over_results(sheet: Sheet, keys: int) -> Cell:
    return evolve(sheet.header[1], text=(keys == 1 and sheet.header[1].text) or "result")


def _as_needed(sheet: Sheet, wanted: d.Builtin, draft: Draft) -> list[str]:
    """The system gives the types."""
    assert wanted.result
    kinds = draft.census.kinds
    parameters, result = kinds.parameters(wanted.parameters), kinds.type(wanted.result)
    sheet = _upright(sheet, parameters)
    axes, results = _regions(sheet, min(len(parameters), 2))
    keys = []
    for parameter, cells in zip(parameters, axes, strict=False):
        heading = evolve(sheet.header[0], text=parameter.name)
        draft.report.typed(heading, str(parameter.type))
        keys.append(keys_as(heading, cells, parameter.type, draft))
    texts = columns.read(_over_results(sheet, len(axes)), results, draft, result)[1]
    written = ", ".join(f"{each.name}: {each.type}" for each in parameters)
    return _laid_out(f"table {wanted.name.text}({written}): {result}", keys, texts)


class GameTable:
    def __init__(self, census: Census, lookup: d.Lookup) -> None:
        assert lookup.result
        self._census, self._lookup = census, lookup
        self._parameters = census.kinds.parameters(lookup.parameters)
        self._result = census.kinds.type(lookup.result)
        table = check_table(lookup, self._parameters, self._result, census)
        self._axes, self._results = table.axes, table.results

    def exported(self) -> list[list[str | int]]:
        corner = " \\ ".join(parameter.name for parameter in self._parameters[:2])
        across = [key_shown(key) for axis in self._axes[1:] for key in axis]
        rows = zip(self._axes[0], self._results, strict=True)
        return [
            [corner, *(across or ["result"])],
            *([key_shown(key), *map(shown, row)] for key, row in rows),
        ]

    def corrected(self, sheet: Sheet, draft: Draft) -> list[str]:
        """Empty if the sheet is the same as the table."""
        sheet = _upright(_without_echo(sheet, draft), self._parameters[: len(self._axes)])
        axes, results = _regions(sheet, len(self._axes))
        keys = [
            [key_read(cell, parameter.type, draft.figures) for cell in cells]
            for parameter, cells in zip(self._parameters, axes, strict=False)
        ]
        texts = columns.read(_over_results(sheet, len(axes)), results, draft, self._result)[1]
        old_keys = [[key_text(key) for key in axis] for axis in self._axes]
        if (keys, texts) == (old_keys, [literal(value) for row in self._results for value in row]):
            return []
        for parameter, old, new in zip(self._parameters, old_keys, keys, strict=False):
            if lost := ", ".join(key for key in old if key not in new):
                draft.report.note(sheet.header[0], f"`{parameter.name}` no longer has {lost}.")
        parameters = ", ".join(f"{each.name}: {each.type}" for each in self._parameters)
        heading = f"replace table {self._lookup.name.text}({parameters}): {self._result}"
        return ["", *_laid_out(heading, keys, texts)]
