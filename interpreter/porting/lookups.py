"""Lookup tables, such as a combat results table, to and from sheets."""

import re
from collections.abc import Sequence

from chitlang.dsl.checking.census import Census
from chitlang.dsl.checking.tables import check_table
from chitlang.dsl.syntax import declarations as d
from chitlang.dsl.writing import aligned, literal
from chitlang.interpreter.porting.columns import Columns
from chitlang.interpreter.porting.figures import Figures, shown
from chitlang.interpreter.porting.keys import axis_of, key_read, key_shown, key_text
from chitlang.interpreter.porting.names import field_name
from chitlang.interpreter.porting.sheets import Cell, Sheet, SheetError


def _laid_out(heading: str, axes: Sequence[Sequence[str]], results: Sequence[str]) -> list[str]:
    width = len(results) // len(axes[0])
    rows = [[key, *results[n * width : (n + 1) * width]] for n, key in enumerate(axes[0])]
    return [f"{heading}:", *aligned([["", *across] for across in axes[1:]] + rows)]


def _regions(sheet: Sheet, keys: int) -> tuple[list[Sequence[Cell]], list[Cell]]:
    """The keys down the side and along the top, and then the results."""
    axes: list[Sequence[Cell]] = [[row[0] for row in sheet.rows], sheet.header[1:]]
    return axes[:keys], [cell for row in sheet.rows for cell in row[1:]]


def declared(sheet: Sheet, name: str, reader: Columns) -> list[str]:
    """Two columns make a table with one key. More make one with two, named in its corner."""
    if len(sheet.header) < 2:
        raise SheetError("A table needs a column of keys, and at least one of results.")
    axes, results = _regions(sheet, 1 if len(sheet.header) == 2 else 2)
    corner = [part for part in re.split(r"[\\/]", sheet.header[0].text) if part.strip()]
    headings = [*corner, *["row", "column"][len(corner) :]][: len(axes)]
    parameters, keys = [], []
    for heading, cells in zip(headings, axes, strict=True):
        sort, texts = axis_of(heading, cells, reader)
        parameters.append(f"{field_name(heading)}: {sort}")
        keys.append(texts)
    parameters += [f"{field_name(each)}: Whole" for each in corner[2:3] if len(axes) == 2]
    sort, texts = reader.read(sheet.header[1].text if len(axes) == 1 else "result", results)
    heading = f"table {name}({', '.join(parameters)}): {sort}"
    return [*reader.preamble(), *_laid_out(heading, keys, texts)]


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

    def corrected(self, sheet: Sheet) -> list[str]:
        """Empty if the sheet is the same as the table."""
        if len(self._axes) == 1 and len(sheet.header) != 2:
            raise SheetError("This table has one key, so its sheet needs just two columns.")
        figures = Figures(self._census.by_name)
        axes, results = _regions(sheet, len(self._axes))
        keys = [
            [key_read(cell, parameter.type, figures) for cell in cells]
            for parameter, cells in zip(self._parameters, axes, strict=False)
        ]
        texts = [figures.read(cell, self._result) for cell in results]
        old_keys = [[key_text(key) for key in axis] for axis in self._axes]
        if (keys, texts) == (old_keys, [literal(value) for row in self._results for value in row]):
            return []
        parameters = ", ".join(f"{each.name}: {each.type}" for each in self._parameters)
        heading = f"replace table {self._lookup.name.text}({parameters}): {self._result}"
        return ["", *_laid_out(heading, keys, texts)]
