"""Hex and square grids. Positions count from 1 in the north-west, whatever the map prints."""

import re
from itertools import product
from operator import sub
from string import ascii_lowercase, ascii_uppercase

from attrs import evolve, frozen

Position = tuple[int, int]
Axes = tuple[int, int, int]
"""Three measures of a position, such that one step changes them by two in all."""

# For hexes in columns, clockwise from north.
_HIGH_STEPS = ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 0), (-1, -1))
_LOW_STEPS = ((0, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0))
# For hexes in rows, clockwise from north-east.
_WEST_STEPS = ((0, -1), (1, 0), (0, 1), (-1, 1), (-1, 0), (-1, -1))
_EAST_STEPS = ((1, -1), (1, 0), (1, 1), (0, 1), (-1, 0), (0, -1))
_SQUARE_STEPS = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))
SQUARE_COLUMNS = _LETTERS = len(ascii_lowercase)


@frozen
class Numbering:
    """What a map prints for each column, from the west, and each row, from the north."""

    columns: tuple[str, ...]
    rows: tuple[str, ...]
    row_first: bool = False
    row_starts: tuple[int, ...] = ()
    """Where numbers run along a diagonal: how far on in `columns` each row begins."""
    column_starts: tuple[int, ...] = ()

    @property
    def is_slanted(self) -> bool:
        return bool(self.row_starts or self.column_starts)

    def name(self, position: Position) -> str:
        across = position[0] + (self.row_starts[position[1] - 1] if self.row_starts else 0)
        down = position[1] + (self.column_starts[position[0] - 1] if self.column_starts else 0)
        column, row = self.columns[across - 1], self.rows[down - 1]
        return row + column if self.row_first else column + row


@frozen
class Layout:
    """Hexes stand in columns or lie in rows, and every other line is shifted south or east."""

    hexagonal: bool = False
    in_rows: bool = False
    odd_shifted: bool = False
    numbering: Numbering = Numbering((), ())
    wraps: tuple[Position, ...] = ()
    """For each pair of edges that join, the way right round the board."""

    def is_shifted(self, position: Position) -> bool:
        return self.hexagonal and position[self.in_rows] % 2 == self.odd_shifted

    def around(self, position: Position) -> list[Position]:
        hex_steps = (_WEST_STEPS, _EAST_STEPS) if self.in_rows else (_HIGH_STEPS, _LOW_STEPS)
        steps = hex_steps[self.is_shifted(position)] if self.hexagonal else _SQUARE_STEPS
        width, height = (sum(way[axis] for way in self.wraps) for axis in (0, 1))
        return [
            (_wrapped(position[0] + x, width), _wrapped(position[1] + y, height)) for x, y in steps
        ]

    def images(self, position: Position) -> list[Position]:
        """Where it also lies, beyond each edge that wraps."""
        found = [position]
        for across, down in self.wraps:
            found = [(x + n * across, y + n * down) for x, y in found for n in (-1, 0, 1)]
        return found

    def wrapped_distance(self, one: Position, other: Position) -> int:
        gaps = (map(sub, self.axes(one), self.axes(image)) for image in self.images(other))
        return min(sum(map(abs, gap)) for gap in gaps) // 2

    def axes(self, position: Position) -> Axes:
        across, along = position[::-1] if self.in_rows else position
        if not self.hexagonal:
            return 2 * across, 2 * along, 0
        along -= (across - (not self.odd_shifted)) // 2
        return across, along, across + along


def _wrapped(place: int, size: int) -> int:
    return (place - 1) % size + 1 if size else place


def usual_numbering(columns: int, rows: int, hexagonal: bool) -> Numbering:
    """Hexes are numbered 0101 like most printed maps, and squares a1 like a chessboard."""
    if not hexagonal:
        return Numbering(tuple(ascii_lowercase[:columns]), labels_between("1", str(rows)))
    digits = max(2, len(str(max(columns, rows))))
    one = "1".zfill(digits)
    across, down = (labels_between(one, str(last).zfill(digits)) for last in (columns, rows))
    return Numbering(across, down)


def numbering_between(north_west: str, south_east: str, row_first: bool) -> Numbering | None:
    """Works out every label from the names of two corners, such as 0101 and 5036, or A1 and K15."""
    first, last = _halves(north_west), _halves(south_east)
    if not (first and last) or first[0].isdigit() != last[0].isdigit():
        return None
    leading, trailing = map(labels_between, first, last)
    columns, rows = (trailing, leading) if row_first else (leading, trailing)
    return Numbering(columns, rows, row_first)


def slanted(corners: Numbering, layout: Layout, size: Position) -> Numbering | None:
    """The numbering along a diagonal that has the same corners, if there is one."""
    in_rows = layout.in_rows
    labels, lines = (corners.columns, corners.rows) if in_rows else (corners.rows, corners.columns)
    length, count = size if in_rows else size[::-1]
    if len(lines) != count or not layout.hexagonal:
        return None
    first, last = _number_of(labels[0]), _number_of(labels[-1])
    halves = [layout.is_shifted((n, n)) - layout.is_shifted((1, 1)) for n in range(1, count + 1)]
    for lean, step in product((1, -1), (1, -1)):
        starts = [(half + lean * n) // 2 for n, half in enumerate(halves)]
        numbers = [first + step * n for n in range(min(starts), max(starts) + length)]
        if first + step * (starts[-1] + length - 1) == last and min(numbers) >= 0:
            printed = tuple(_label(number, labels[0], labels[-1]) for number in numbers)
            begins = tuple(start - min(starts) for start in starts)
            if in_rows:
                return evolve(corners, columns=printed, row_starts=begins)
            return evolve(corners, rows=printed, column_starts=begins)
    return None


def _halves(name: str) -> tuple[str, str] | None:
    if lettered := re.fullmatch(r"(([A-Za-z])\2{0,11})([0-9]{1,3})", name):
        return lettered[1], lettered[3]
    middle = len(name) // 2
    return (name[:middle], name[middle:]) if re.fullmatch(r"([0-9]{2}){1,3}", name) else None


def labels_between(first: str, last: str) -> tuple[str, ...]:
    """Up or down."""
    start, end = _number_of(first), _number_of(last)
    numbers = range(start, end + 1) if start <= end else range(start, end - 1, -1)
    return tuple(_label(number, first, last) for number in numbers)


def _number_of(label: str) -> int:
    """After Z come AA, BB and so on, as on printed maps."""
    if label.isdigit():
        return int(label)
    return _LETTERS * (len(label) - 1) + ord(label[0].upper()) - ord("A")


def _label(number: int, first: str, last: str) -> str:
    if first.isdigit():
        return str(number).zfill(min(len(first), len(last)))
    letters = ascii_lowercase if first.islower() else ascii_uppercase
    return letters[number % _LETTERS] * (number // _LETTERS + 1)
