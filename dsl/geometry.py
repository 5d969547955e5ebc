"""Hex and square grids. Directions run clockwise from north, and rows grow southward."""

from string import ascii_lowercase

Position = tuple[int, int]

# Hexes are flat-topped, and even columns sit half a hex lower than odd ones.
_ODD_HEX_STEPS = ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 0), (-1, -1))
_EVEN_HEX_STEPS = ((0, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0))
_SQUARE_STEPS = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))
HEX_SIDES = len(_ODD_HEX_STEPS)
SQUARE_COLUMNS = len(ascii_lowercase)


def around(position: Position, hexagonal: bool) -> list[Position]:
    column, row = position
    hex_steps = _ODD_HEX_STEPS if column % 2 else _EVEN_HEX_STEPS
    return [(column + x, row + y) for x, y in (hex_steps if hexagonal else _SQUARE_STEPS)]


def distance(start: Position, end: Position, hexagonal: bool) -> int:
    across, down = end[0] - start[0], end[1] - start[1]
    if not hexagonal:
        return abs(across) + abs(down)
    down -= (end[0] - 1) // 2 - (start[0] - 1) // 2
    return (abs(across) + abs(down) + abs(across + down)) // 2


def cell_name(position: Position, hexagonal: bool, longest_side: int) -> str:
    """Hexes are numbered 0101 like a printed map, and squares a1 like a chessboard."""
    column, row = position
    if not hexagonal:
        return f"{ascii_lowercase[column - 1]}{row}"
    digits = max(2, len(str(longest_side)))
    return f"{column:0{digits}}{row:0{digits}}"
