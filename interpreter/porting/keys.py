"""The keys of a lookup table, such as ranges and odds, to and from cells."""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any

from chitlang.dsl import types
from chitlang.dsl.program import Band, Interval, Key
from chitlang.dsl.writing import literal
from chitlang.interpreter.porting import columns
from chitlang.interpreter.porting.cells import Cell
from chitlang.interpreter.porting.draft import Draft
from chitlang.interpreter.porting.figures import Figures, parts, shown

_N = r"([+-]?[0-9]{1,15})"
_RANGES = {
    "exact": rf"{_N}",
    "between": rf"{_N} ?(?:to|-|\.\.\.?) ?{_N}",
    "from": rf"{_N} ?(?:\+|or more|or higher|and up)|(?:≥|>=) ?{_N}",
    "up to": rf"{_N} ?(?:-|or less|or lower|or fewer)|(?:≤|<=|up to) ?{_N}",
}
_SIDE = r"[1-9][0-9]{0,8}(?:\.5)?"
_ODDS = re.compile(rf"(0|{_SIDE}) ?(?:[:/-]|to) ?({_SIDE}) ?(?:\+|or \w+)?")


def _plain(cell: Cell) -> str:
    return re.sub("[\N{EN DASH}\N{EM DASH}\N{MINUS SIGN}]", "-", cell.text.lower())


def _odds_in(cell: Cell) -> Fraction | None:
    found = _ODDS.fullmatch(_plain(cell))
    return Fraction(found[1]) / Fraction(found[2]) if found else None


def _odds_text(odds: Fraction) -> str:
    return f"{odds.numerator}:{odds.denominator}"


def axis_of(heading: Cell, cells: Sequence[Cell], draft: Draft) -> tuple[str, list[str]]:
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
    if 2 * len(ranges) > len(cells) and draft.wished(draft.wishes.text, heading.text) is None:
        return "Whole", [*map(_range_read, cells)]
    sort, texts = columns.read(heading, cells, draft)
    firsts: dict[str, Cell] = {}
    for cell, text in zip(cells, texts, strict=True):
        if cell.is_blank or firsts.setdefault(text, cell) is not cell:
            raise cell.refused("each row and column of a table needs a key of its own.")
    return sort, texts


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


def _in_order(values: Iterable[Any]) -> tuple[Any, ...]:
    return tuple(sorted(values, key=literal))


def key_text(key: Key) -> str:
    if isinstance(key, Band):
        return _odds_text(key.heading)
    return _range_text(key) if isinstance(key, Interval) else literal(_in_order(key))


def key_shown(key: Key) -> str | int:
    if isinstance(key, Interval):
        return key.low if key.low is not None and key.low == key.high else _range_text(key)
    if isinstance(key, Band):
        # A spreadsheet would take 3:2 for a time of day.
        return _odds_text(key.heading).replace(":", " to ")
    return shown(_in_order(key))


def could_be(cells: Sequence[Cell], wanted: types.Type) -> bool:
    """Whether these could be the keys of an axis of numbers."""
    if wanted == types.FRACTION:
        return all(_odds_in(cell) is not None or cell.text.isdigit() for cell in cells)
    ranges = [found for cell in cells if (found := _interval_in(cell))]
    return len(ranges) == len(cells) and len({each.low for each in ranges}) == len(cells)


def keys_as(heading: Cell, cells: Sequence[Cell], wanted: types.Type, draft: Draft) -> list[str]:
    if wanted not in (types.WHOLE, types.FRACTION):
        return columns.read(heading, cells, draft, types.ListOf(wanted))[1]
    texts = [key_read(cell, wanted, draft.figures) for cell in cells]
    if wanted == types.WHOLE and axis_of(heading, cells, draft)[0] != "Whole":
        raise cells[0].refused(f"these should be values of `{heading.text}`, with no gap.")
    return texts


def key_read(cell: Cell, wanted: types.Type, figures: Figures) -> str:
    if wanted == types.FRACTION:
        if _plain(cell).startswith(("+", "-")):
            raise cell.refused(f"`{cell.text}` is a difference, and this table goes by odds.")
        odds = _odds_in(cell)
        return _odds_text(Fraction(figures.read(cell, wanted)) if odds is None else odds)
    if wanted != types.WHOLE:
        return ", ".join(sorted(figures.read(part, wanted) for part in parts(cell) or [cell]))
    return _range_read(cell)


def _range_read(cell: Cell) -> str:
    if not (interval := _interval_in(cell)):
        raise cell.refused(f"`{cell.text}` is not a number or a range, such as `1 to 3` or `6+`.")
    return _range_text(interval)
