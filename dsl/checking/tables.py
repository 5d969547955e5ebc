"""Lookup tables, whose keys must have no gap and no overlap."""

from itertools import pairwise
from typing import Any

from chitlang.dsl import types
from chitlang.dsl.checking.census import Census, refuse_ragged
from chitlang.dsl.diagnostics import Label, mistake
from chitlang.dsl.program import Interval, Parameter, Table
from chitlang.dsl.source import Span
from chitlang.dsl.syntax import declarations as d
from chitlang.dsl.syntax import expressions as x

Key = Interval | frozenset[Any]


def check_table(
    lookup: d.Lookup, parameters: tuple[Parameter, ...], result: types.Type, census: Census
) -> Table:
    """With two keys, the first runs down the side and the second across the top."""
    if len(parameters) not in (1, 2):
        raise mistake("Unusable table", lookup.name.span, "a table has one key or two")
    rows = lookup.rows
    columns: list[tuple[Key, ...]] = [()]
    if len(parameters) == 2:
        header, rows = rows[0], rows[1:]
        columns = [(key,) for key in _keys(header.cells[1:], parameters[1], lookup, census)]
    for row in rows:
        refuse_ragged(row, len(columns) + 1)
    row_keys = _keys(tuple(row.cells[0] for row in rows), parameters[0], lookup, census)
    cells = []
    for row_key, row in zip(row_keys, rows, strict=True):
        for column, cell in zip(columns, row.cells[1:], strict=True):
            with census.linked.report.collecting():
                cells.append(((row_key, *column), census.constants.of(cell, result)))
    return Table(lookup.name.text, tuple(cells))


def _keys(
    cells: tuple[d.Cell, ...], parameter: Parameter, lookup: d.Lookup, census: Census
) -> list[Key]:
    if types.innermost(parameter.type) == types.BROKEN:
        return [frozenset() for _ in cells]
    if parameter.type == types.WHOLE:
        intervals = [_interval(cell, census) for cell in cells]
        _refuse_gaps(list(zip(intervals, (cell.span for cell in cells), strict=True)))
        return list(intervals)
    keys = [frozenset(census.constants.of(c, types.ListOf(parameter.type))) for c in cells]
    first_seen: dict[Any, Span] = {}
    for key, cell in zip(keys, cells, strict=True):
        for value in sorted(key, key=str):
            if value in first_seen:
                raise _overlap(cell.span, first_seen[value])
            first_seen[value] = cell.span
    if parameter.type == types.YES_NO:
        missing = [
            word for word, value in (("yes", True), ("no", False)) if value not in first_seen
        ]
    else:
        things = (thing for thing in census.mentions if types.fits(thing.type, parameter.type))
        missing = [thing.name for thing in things if thing not in first_seen]
    if missing:
        raise mistake("A gap in a table", lookup.name.span, f"it has no entry for `{missing[0]}`")
    return list(keys)


def _interval(cell: d.Cell, census: Census) -> Interval:
    def whole(written: x.Node) -> int:
        return int(census.constants.of(written, types.WHOLE))

    match cell.entries:
        case (d.OpenRange(bound=bound, upward=upward),):
            return Interval(whole(bound), None) if upward else Interval(None, whole(bound))
        case (x.Range(low=low, high=high),):
            if whole(low) > whole(high):
                raise mistake("Backward range", cell.span, "write the smaller number first")
            return Interval(whole(low), whole(high))
    return Interval(whole(cell), whole(cell))


def _refuse_gaps(intervals: list[tuple[Interval, Span]]) -> None:
    intervals.sort(key=lambda each: (each[0].low is not None, each[0].low or 0))
    for (lower, lower_span), (upper, span) in pairwise(intervals):
        if lower.high is None or upper.low is None or upper.low <= lower.high:
            raise _overlap(span, lower_span)
        if upper.low > lower.high + 1:
            raise mistake("A gap in a table", span, f"it has no entry for {lower.high + 1}")


def _overlap(span: Span, earlier: Span) -> Exception:
    return mistake("An overlap in a table", span, "this entry", Label(earlier, "overlaps this one"))
