"""Lookup tables, whose keys must have no gap and no overlap."""

from fractions import Fraction
from itertools import pairwise
from typing import Any

from chitlang.dsl import types
from chitlang.dsl.checking.census import Census
from chitlang.dsl.diagnostics import Label, mistake
from chitlang.dsl.program import Band, Interval, Key, Parameter, Table
from chitlang.dsl.source import Span
from chitlang.dsl.syntax import declarations as d
from chitlang.dsl.syntax import expressions as x


def check_table(
    lookup: d.Lookup, parameters: tuple[Parameter, ...], result: types.Type, census: Census
) -> Table:
    """The first key runs down the side, the second across the top, and a third is a shift."""
    shifts = [each.type for each in parameters[2:]]
    if not parameters or shifts not in ([], [types.WHOLE]):
        cause = "a table has one key or two; a third, a Whole, may shift the column"
        raise mistake("Unusable table", lookup.name.span, cause)
    rows, across = lookup.rows, []
    if len(parameters) > 1:
        header, rows = rows[0], rows[1:]
        if header.cells[0].entries:
            cause = f"the first row lists each `{parameters[1].name}`, after an empty corner"
            hint = "For roads between places, draw a `line` on the board."
            are_places = types.fits(parameters[1].type, census.kinds.by_name["Place"].type)
            raise mistake("No headings", header.cells[0].span, cause, hint=hint * are_places)
        across = [tuple(_keys(header.cells[1:], parameters[1], lookup, census))]
        if not (rows and across[0]):
            raise mistake("Unusable table", lookup.name.span, "it has headings, but no results")
    for row in rows:
        d.refuse_ragged(row, 1 + (len(across[0]) if across else 1))
    down = tuple(_keys(tuple(row.cells[0] for row in rows), parameters[0], lookup, census))

    def figure(cell: d.Cell) -> Any:
        with census.linked.report.collecting():
            return census.constants.of(cell, result)

    results = tuple(tuple(map(figure, row.cells[1:])) for row in rows)
    sides = [[row.cells[0] for row in rows], *(lookup.rows[0].cells[1:] for _ in across)]
    headings = tuple(tuple(cell.span.text for cell in side) for side in sides)
    return Table(lookup.name.text, (down, *across), results, headings)


def _keys(
    cells: tuple[d.Cell, ...], parameter: Parameter, lookup: d.Lookup, census: Census
) -> list[Key]:
    if types.innermost(parameter.type) == types.BROKEN:
        return [frozenset() for _ in cells]
    if parameter.type == types.WHOLE:
        intervals = [_interval(cell, census) for cell in cells]
        _refuse_gaps(list(zip(intervals, (cell.span for cell in cells), strict=True)))
        return list(intervals)
    if parameter.type == types.FRACTION:
        return _bands(cells, census)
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


def _bands(cells: tuple[d.Cell, ...], census: Census) -> list[Key]:
    headings: dict[Fraction, d.Cell] = {}
    for cell in cells:
        match cell.entries:
            case (d.OpenRange(bound=bound),):
                heading = census.constants.of(bound, types.FRACTION)
            case (x.Range() | x.Arithmetic(rest=(("-", _),)),):
                hint = "Write odds as `3:2`. What falls between two headings goes to the lower."
                raise mistake("Not odds", cell.span, "one figure goes here", hint=hint)
            case _:
                heading = census.constants.of(cell, types.FRACTION)
        if (earlier := headings.setdefault(heading, cell)) is not cell:
            raise _overlap(cell.span, earlier.span)
    rising = sorted(headings)
    for heading, cell in headings.items():
        written = cell.entries[0]
        if isinstance(written, d.OpenRange) and heading != rising[-1 if written.upward else 0]:
            raise _overlap(cell.span, headings[rising[-1 if written.upward else 0]].span)
    above = dict(pairwise(rising))
    return [Band(heading, heading == rising[0], above.get(heading)) for heading in headings]


def _refuse_gaps(intervals: list[tuple[Interval, Span]]) -> None:
    intervals.sort(key=lambda each: (each[0].low is not None, each[0].low or 0))
    for (lower, lower_span), (upper, span) in pairwise(intervals):
        if lower.high is None or upper.low is None or upper.low <= lower.high:
            raise _overlap(span, lower_span)
        if upper.low > lower.high + 1:
            raise mistake("A gap in a table", span, f"it has no entry for {lower.high + 1}")


def _overlap(span: Span, earlier: Span) -> Exception:
    return mistake("An overlap in a table", span, "this entry", Label(earlier, "overlaps this one"))
