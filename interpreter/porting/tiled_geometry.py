"""Where Tiled draws each hex, and which hexes or hexsides a line follows."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, product
from math import ceil, sqrt

from chitlang.dsl.geometry import Layout, Position

_APART = sqrt(3)
_SAMPLES_TO_A_HEX = 8
# A line is on a border within this share of the way to a hex's centre.
_NEAR = 0.4


class Grid:
    """A point is a complex number. On the plane, hexes are regular and stand in columns."""

    def __init__(self, layout: Layout, tile: tuple[int, int], side: int) -> None:
        self._layout = layout
        wide, long = tile[::-1] if layout.in_rows else tile
        # Tiled works in whole pixels, so an odd size loses one in every hex.
        self._pitch, self._long = (wide - side) // 2 + side, long // 2 * 2
        self._half = (wide - side) // 2 + side / 2
        if min(self._pitch, self._long) <= 0:
            raise ValueError("its tiles have no size")

    def _on_plane(self, pixel: complex) -> complex:
        across, along = (
            (pixel.imag, pixel.real) if self._layout.in_rows else (pixel.real, pixel.imag)
        )
        return complex(
            1.5 * ((across - self._half) / self._pitch + 1), _APART * (along / self._long + 0.5)
        )

    def pixel(self, position: Position) -> complex:
        line, along = position[::-1] if self._layout.in_rows else position
        across = (line - 1) * self._pitch + self._half
        down = (along - 0.5 + self._layout.is_shifted(position) / 2) * self._long
        return complex(down, across) if self._layout.in_rows else complex(across, down)

    def _nearest(self, point: complex) -> list[tuple[float, Position]]:
        """The three nearest hexes, on the map or off it, with their distances."""
        line, along = round(point.real / 1.5), round(point.imag / _APART)
        found = []
        for one, other in product(range(line - 1, line + 2), range(along - 1, along + 2)):
            position = (other, one) if self._layout.in_rows else (one, other)
            centre = complex(1.5 * one, _APART * (other + self._layout.is_shifted(position) / 2))
            found.append((round(abs(point - centre), 6), position))
        return sorted(found)[:3]

    def hex_at(self, pixel: complex) -> Position:
        return self._nearest(self._on_plane(pixel))[0][1]

    def samples_in(self, pixels: Sequence[complex]) -> list[int]:
        gaps = (abs(b - a) for a, b in pairwise(map(self._on_plane, pixels)))
        return [ceil(gap / _APART * _SAMPLES_TO_A_HEX) for gap in gaps]

    def trace(self, pixels: Sequence[complex]) -> "Trace":
        points = [*map(self._on_plane, pixels)]
        legs = zip(pairwise(points), self.samples_in(pixels), strict=True)
        samples = (a + (b - a) * n / steps for (a, b), steps in legs for n in range(1, steps + 1))
        return Trace([self._nearest(point) for point in (points[0], *samples)])


class Trace:
    def __init__(self, samples: list[list[tuple[float, Position]]]) -> None:
        self._samples = samples

    @property
    def share_on_borders(self) -> float:
        gaps = ((other**2 - one**2) / _APART**2 for (one, _), (other, _), _ in self._samples)
        return sum(gap < _NEAR for gap in gaps) / len(self._samples)

    @property
    def hexes(self) -> list[Position]:
        return [position for position, _ in groupby(sample[0][1] for sample in self._samples)]

    @property
    def hexsides(self) -> Iterator[frozenset[Position]]:
        """A corner is where three hexes meet, so two corners in turn share a hexside's two."""
        corners = (frozenset(position for _, position in sample) for sample in self._samples)
        return (one & other for one, other in pairwise(corners) if len(one & other) == 2)
