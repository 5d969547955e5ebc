"""Where each place of a board is drawn."""

from functools import lru_cache
from itertools import combinations, product
from math import cos, dist, sin, tau
from statistics import median_low
from typing import Any

from chitlang.dsl.graphs import breadth_first
from chitlang.dsl.program import Outline, Program
from chitlang.dsl.things import Thing

_SQUARES_APART = 7
_APART = 190
"""How long a usual link is drawn, with room for counters at both ends."""
_ROUNDS = 60
_MOST_ARRANGED = 150


@lru_cache(maxsize=16)
def layout_of(program: Program) -> tuple[list[Thing], dict[str, Any]]:
    """The places on the board, and their shapes: a grid if the game has one, or else its areas."""
    places = [thing for thing in program.things.values() if "Place" in thing.kinds]
    if cells := [place for place in places if place.is_on_grid]:
        grid = cells[0].layout
        cells = [cell for cell in cells if cell.layout is grid]
        shape = "hexes" if grid.hexagonal else "squares"
        facts = {"in_rows": grid.in_rows, "odd_shifted": grid.odd_shifted}
        return cells, {"shape": shape, **facts, "positions": [cell.position for cell in cells]}
    linked = [place for place in places if place.printed["neighbours"]]
    if linked and all(point_of(program, place) for place in linked):
        return linked, _at_their_points(program, linked)
    outline = program.outlines[0] if program.outlines else _made_up(linked[:_MOST_ARRANGED])
    numbers = {area: number for number, area in enumerate(dict.fromkeys(outline.values()))}
    columns, rows = (max((spot[n] for spot in outline), default=0) for n in (0, 1))
    margin = 0 if len(outline) == columns * rows else 2
    squares = [
        [
            numbers[outline[c, r]] if (c, r) in outline else -1
            for c in range(1, columns + 1 + margin)
        ]
        for r in range(1, rows + 1 + margin)
    ]
    return list(numbers), {"shape": "areas", "squares": squares}


def point_of(program: Program, place: Thing) -> tuple[float, float] | None:
    x, y = (place.printed.get(axis) if program.has_art else None for axis in "xy")
    return None if x is None or y is None else (float(x), float(y))


def _at_their_points(program: Program, areas: list[Thing]) -> dict[str, Any]:
    numbers = {area: number for number, area in enumerate(areas)}
    borders = ((numbers[a], numbers.get(b, -1)) for a in areas for b in a.printed["neighbours"])
    links = [(one, other) for one, other in borders if one < other]
    points = [point_of(program, area) or (0, 0) for area in areas]
    usual = median_low([dist(points[one], points[other]) for one, other in links] or [0])
    return {"shape": "areas", "points": points, "links": links, "scale": _APART / (usual or _APART)}


def _made_up(areas: list[Thing]) -> Outline:
    """Each area gets the squares nearest to it, once they are spaced as their borders suggest."""
    if not areas:
        return {}
    points = _arranged(areas)
    west, north = (min(point[n] for point in points.values()) - 1 for n in (0, 1))
    squares: dict[tuple[int, int], tuple[float, Thing]] = {}
    reach = range(-_SQUARES_APART, _SQUARES_APART + 1)
    for area, (x, y) in points.items():
        column, row = round((x - west) * _SQUARES_APART), round((y - north) * _SQUARES_APART)
        for across, down in product(reach, reach):
            spot, apart = (column + across, row + down), dist((0, 0), (across, down))
            if apart < min(0.75 * _SQUARES_APART, squares.get(spot, (_SQUARES_APART,))[0]):
                squares[spot] = apart, area
    return {spot: area for spot, (_, area) in squares.items()}


def _arranged(areas: list[Thing]) -> dict[Thing, tuple[float, float]]:
    """Stress layout by gradient descent: each pair is nudged toward its distance in borders."""
    steps = {area: _steps_from(area) for area in areas}
    spots = {
        a: complex(cos(n * tau / len(areas)), sin(n * tau / len(areas)))
        for n, a in enumerate(areas)
    }
    for round_ in range(_ROUNDS):
        pace = 30 * 0.88**round_
        for one, other in combinations(areas, 2):
            wanted, gap = steps[one].get(other, 4), (spots[one] - spots[other]) or 0.01
            nudge = min(1, pace / wanted**2) * (abs(gap) - wanted) / 2 * gap / abs(gap)
            spots[one] -= nudge
            spots[other] += nudge
    return {area: (spot.real, spot.imag) for area, spot in spots.items()}


def _steps_from(start: Thing) -> dict[Thing, int]:
    steps = {start: 0}
    for area in breadth_first([start], lambda each: each.printed["neighbours"]):
        for neighbour in area.printed["neighbours"]:
            steps.setdefault(neighbour, steps[area] + 1)
    return steps
