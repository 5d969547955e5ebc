"""Hex and square grids. Positions count from 1 in the north-west, whatever the map prints."""

import re
from string import ascii_lowercase, ascii_uppercase

from attrs import frozen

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
SQUARE_COLUMNS = len(ascii_lowercase)


@frozen
class Numbering:
    """What a map prints for each column, from the west, and each row, from the north."""

    columns: tuple[str, ...]
    rows: tuple[str, ...]
    row_first: bool = False

    def name(self, position: Position) -> str:
        column, row = self.columns[position[0] - 1], self.rows[position[1] - 1]
        return row + column if self.row_first else column + row


@frozen
class Layout:
    """Hexes stand in columns or lie in rows, and every other line is shifted south or east."""

    hexagonal: bool = False
    in_rows: bool = False
    odd_shifted: bool = False
    numbering: Numbering = Numbering((), ())

    def is_shifted(self, position: Position) -> bool:
        return self.hexagonal and position[self.in_rows] % 2 == self.odd_shifted

    def around(self, position: Position) -> list[Position]:
        hex_steps = (_WEST_STEPS, _EAST_STEPS) if self.in_rows else (_HIGH_STEPS, _LOW_STEPS)
        steps = hex_steps[self.is_shifted(position)] if self.hexagonal else _SQUARE_STEPS
        return [(position[0] + x, position[1] + y) for x, y in steps]

    def axes(self, position: Position) -> Axes:
        across, along = position[::-1] if self.in_rows else position
        if not self.hexagonal:
            return 2 * across, 2 * along, 0
        along -= (across - (not self.odd_shifted)) // 2
        return across, along, across + along


def usual_numbering(columns: int, rows: int, hexagonal: bool) -> Numbering:
    """Hexes are numbered 0101 like most printed maps, and squares a1 like a chessboard."""
    if not hexagonal:
        return Numbering(tuple(ascii_lowercase[:columns]), _count("1", str(rows)))
    digits = max(2, len(str(max(columns, rows))))
    one = "1".zfill(digits)
    across, down = (_count(one, str(last).zfill(digits)) for last in (columns, rows))
    return Numbering(across, down)


def numbering_between(north_west: str, south_east: str, row_first: bool) -> Numbering | None:
    """Works out every label from the names of two corners, such as 0101 and 5036, or A1 and K15."""
    first, last = _halves(north_west), _halves(south_east)
    if not (first and last) or first[0].isdigit() != last[0].isdigit():
        return None
    leading, trailing = map(_count, first, last)
    columns, rows = (trailing, leading) if row_first else (leading, trailing)
    return Numbering(columns, rows, row_first)


def _halves(name: str) -> tuple[str, str] | None:
    if lettered := re.fullmatch(r"(([A-Z])\2{0,11})([0-9]{1,3})", name):
        return lettered[1], lettered[3]
    middle = len(name) // 2
    return (name[:middle], name[middle:]) if re.fullmatch(r"([0-9]{2}){1,3}", name) else None


def _count(first: str, last: str) -> tuple[str, ...]:
    """Up or down. After Z come AA, BB and so on, as on printed maps."""
    letters = len(ascii_uppercase)
    start, end = (
        int(label) if label.isdigit() else letters * (len(label) - 1) + ord(label[0]) - ord("A")
        for label in (first, last)
    )
    numbers = range(start, end + 1) if start <= end else range(start, end - 1, -1)
    if first.isdigit():
        return tuple(str(number).zfill(min(len(first), len(last))) for number in numbers)
    return tuple(ascii_uppercase[n % letters] * (n // letters + 1) for n in numbers)
