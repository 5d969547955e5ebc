"""Lookup tables, such as a combat results table, to and from sheets."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any

from chitlang.dsl import types
from chitlang.dsl.checking.census import Census
from chitlang.dsl.checking.tables import check_table
from chitlang.dsl.program import Band, Interval, Key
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
_SIDE = r"([1-9][0-9]{0,8}(?:\.5)?)"
_ODDS = re.compile(rf"(0|{_SIDE[1:-1]}) ?(?:[:/-]|to) ?{_SIDE} ?(?:\+|or \w+)?")


def _plain(cell: Cell) -> str:
    return re.sub("[\N{EN DASH}\N{EM DASH}\N{MINUS SIGN}]", "-", cell.text.lower())


def _odds_in(cell: Cell) -> Fraction | None:
    found = _ODDS.fullmatch(_plain(cell))
    return Fraction(found[1]) / Fraction(found[2]) if found else None


def _odds_text(odds: Fraction) -> str:
    return f"{odds.numerator}:{odds.denominator}"


def _axis(heading: str, cells: Sequence[Cell], reader: Columns) -> tuple[str, list[str]]:
    """The type of some keys, and their text. `1-2` is a range, unless the rest are odds."""
    ranges = [(found, cell) for cell in cells if (found := _interval_in(cell))]
    ranges.sort(key=lambda each: (each[0].low is not None, each[0].low or 0))
    breaks = [c for (a, _), (b, c) in pairwise(ranges) if a.high is None or b.low != a.high + 1]
    odds = [each for each in map(_odds_in, cells) if each is not None]
    if len(ranges) == len(cells) and not breaks:
        return "Whole", [*map(_range_read, cells)]
    could_be_ranges = len(ranges) == len(cells) and any(each.low != 1 for each, _ in ranges)
    if len(set(odds)) == len(cells) and not could_be_ranges:
        return "Fraction", [*map(_odds_text, odds)]
    if len(ranges) == len(cells):
        raise breaks[0].refused(f"`{breaks[0].text}` overlaps another key, or leaves a gap.")
    if any(re.search("[0-9]:[0-9]", cell.text) for cell in cells):
        odd = next((cell for cell in cells if _odds_in(cell) is None), cells[-1])
        hint = "A spreadsheet makes 3:2 a time, so type `3 to 2`. Below all others, use `0:1`."
        raise odd.refused(f"`{odd.text}` is not odds of its own. {hint}")
    return reader.read(heading, cells)


def _interval_in(cell: Cell) -> Interval | None:
    """Odds such as 3-1 run backward, and so are no range."""
    for form, pattern in _RANGES.items():
        if found := re.fullmatch(pattern, _plain(cell)):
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
        sort, texts = _axis(heading, cells, reader)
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
        across = [_key_shown(key) for axis in self._axes[1:] for key in axis]
        rows = zip(self._axes[0], self._results, strict=True)
        return [
            [corner, *(across or ["result"])],
            *([_key_shown(key), *map(shown, row)] for key, row in rows),
        ]

    def corrected(self, sheet: Sheet) -> list[str]:
        """Empty if the sheet is the same as the table."""
        if len(self._axes) == 1 and len(sheet.header) != 2:
            raise SheetError("This table has one key, so its sheet needs just two columns.")
        figures = Figures(self._census.by_name)
        axes, results = _regions(sheet, len(self._axes))
        keys = [
            [_key_read(cell, parameter.type, figures) for cell in cells]
            for parameter, cells in zip(self._parameters, axes, strict=False)
        ]
        texts = [figures.read(cell, self._result) for cell in results]
        old_keys = [[_key_text(key) for key in axis] for axis in self._axes]
        if (keys, texts) == (old_keys, [literal(value) for row in self._results for value in row]):
            return []
        parameters = ", ".join(f"{each.name}: {each.type}" for each in self._parameters)
        heading = f"replace table {self._lookup.name.text}({parameters}): {self._result}"
        return ["", *_laid_out(heading, keys, texts)]


def _in_order(values: Iterable[Any]) -> tuple[Any, ...]:
    return tuple(sorted(values, key=literal))


def _key_text(key: Key) -> str:
    if isinstance(key, Band):
        return _odds_text(key.heading)
    return _range_text(key) if isinstance(key, Interval) else literal(_in_order(key))


def _key_shown(key: Key) -> str | int:
    if isinstance(key, Interval):
        return key.low if key.low is not None and key.low == key.high else _range_text(key)
    if isinstance(key, Band):
        # A spreadsheet would take 3:2 for a time of day.
        return _odds_text(key.heading).replace(":", " to ")
    return shown(_in_order(key))


def _key_read(cell: Cell, wanted: types.Type, figures: Figures) -> str:
    if wanted == types.FRACTION:
        odds = _odds_in(cell)
        return _odds_text(Fraction(figures.read(cell, wanted)) if odds is None else odds)
    if wanted != types.WHOLE:
        return ", ".join(sorted(figures.read(part, wanted) for part in parts(cell) or [cell]))
    return _range_read(cell)


def _range_read(cell: Cell) -> str:
    if not (interval := _interval_in(cell)):
        raise cell.refused(f"`{cell.text}` is not a number or a range, such as `1 to 3` or `6+`.")
    return _range_text(interval)
