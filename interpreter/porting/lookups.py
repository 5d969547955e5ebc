"""Lookup tables, such as a combat results table, to and from sheets."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from chitlang.dsl import types
from chitlang.dsl.checking.census import Census
from chitlang.dsl.checking.tables import Key, check_table
from chitlang.dsl.program import Interval
from chitlang.dsl.syntax import declarations as d
from chitlang.dsl.writing import aligned, literal
from chitlang.interpreter.porting.columns import Columns
from chitlang.interpreter.porting.figures import Figures, field_name, parts, shown
from chitlang.interpreter.porting.sheets import Cell, Sheet, SheetError

_N = r"([+-]?[0-9]{1,15})"
_RANGES = {
    "exact": rf"{_N}",
    "between": rf"{_N} ?(?:to|-|\.\.\.?) ?{_N}",
    "from": rf"{_N} ?(?:\+|or more|or higher|and up)|(?:≥|>=) ?{_N}",
    "up to": rf"{_N} ?(?:-|or less|or lower|or fewer)|(?:≤|<=|up to) ?{_N}",
}


def interval_in(cell: Cell) -> Interval | None:
    """Odds such as 3-1 run backward, and so are no range."""
    text = re.sub("[\N{EN DASH}\N{EM DASH}\N{MINUS SIGN}]", "-", cell.text.lower())
    for form, pattern in _RANGES.items():
        if found := re.fullmatch(pattern, text):
            ends = [int(number) for number in found.groups() if number]
            low, high = None if form == "up to" else ends[0], None if form == "from" else ends[-1]
            return Interval(low, high) if ends[0] <= ends[-1] else None
    return None


def _range_text(interval: Interval) -> str:
    low, high = interval.low, interval.high
    if low is None or high is None:
        return f"{high} or less" if low is None else f"{low} or more"
    return str(low) if low == high else f"{low} to {high}"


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
        intervals = [found for cell in cells if (found := interval_in(cell))]
        sort, texts = (
            ("Whole", [_range_text(each) for each in intervals])
            if len(intervals) == len(cells)
            else reader.read(heading, cells)
        )
        parameters.append(f"{field_name(heading)}: {sort}")
        keys.append(texts)
    sort, texts = reader.read(sheet.header[1].text if len(axes) == 1 else "result", results)
    heading = f"table {name}({', '.join(parameters)}): {sort}"
    return [*reader.preamble(), *_laid_out(heading, keys, texts)]


class GameTable:
    def __init__(self, census: Census, lookup: d.Lookup) -> None:
        assert lookup.result
        self._census, self._lookup = census, lookup
        self._parameters = census.kinds.parameters(lookup.parameters)
        self._result = census.kinds.type(lookup.result)
        cells = check_table(lookup, self._parameters, self._result, census).cells
        self._axes = [
            list(dict.fromkeys(keys[n] for keys, _ in cells)) for n in range(len(self._parameters))
        ]
        self._results = [value for _, value in cells]
        self._rows = [(key, list(row)) for key, row in groupby(cells, lambda cell: cell[0][0])]

    def exported(self) -> list[list[str | int]]:
        corner = " \\ ".join(parameter.name for parameter in self._parameters)
        across = [_key_shown(key) for axis in self._axes[1:] for key in axis]
        rows = [[_key_shown(key), *(shown(value) for _, value in row)] for key, row in self._rows]
        return [[corner, *(across or ["result"])], *rows]

    def corrected(self, sheet: Sheet) -> list[str]:
        """Empty if the sheet is the same as the table."""
        if len(self._axes) == 1 and len(sheet.header) != 2:
            raise SheetError("This table has one key, so its sheet needs just two columns.")
        figures = Figures(self._census.by_name)
        axes, results = _regions(sheet, len(self._axes))
        keys = [
            [_key_read(cell, parameter.type, figures) for cell in cells]
            for parameter, cells in zip(self._parameters, axes, strict=True)
        ]
        texts = [figures.read(cell, self._result) for cell in results]
        old_keys = [[_key_text(key) for key in axis] for axis in self._axes]
        if (keys, texts) == (old_keys, [literal(value) for value in self._results]):
            return []
        parameters = ", ".join(f"{each.name}: {each.type}" for each in self._parameters)
        heading = f"replace table {self._lookup.name.text}({parameters}): {self._result}"
        return ["", *_laid_out(heading, keys, texts)]


def _in_order(values: Iterable[Any]) -> tuple[Any, ...]:
    return tuple(sorted(values, key=literal))


def _key_text(key: Key) -> str:
    return _range_text(key) if isinstance(key, Interval) else literal(_in_order(key))


def _key_shown(key: Key) -> str | int:
    if isinstance(key, Interval):
        return key.low if key.low is not None and key.low == key.high else _range_text(key)
    return shown(_in_order(key))


def _key_read(cell: Cell, wanted: types.Type, figures: Figures) -> str:
    if wanted != types.WHOLE:
        return ", ".join(sorted(figures.read(part, wanted) for part in parts(cell) or [cell]))
    if not (interval := interval_in(cell)):
        raise cell.refused(f"`{cell.text}` is not a number or a range, such as `1 to 3` or `6+`.")
    return _range_text(interval)
