"""How a grid is shifted, wrapped and numbered."""

from attrs import evolve

from chitlang.dsl import geometry
from chitlang.dsl.diagnostics import mistake
from chitlang.dsl.syntax import declarations as d

_FEWEST_TO_WRAP = 3


def layout_of(grid: d.Grid) -> geometry.Layout:
    hexagonal = grid.shape == "hexes"
    shifts = {option for option in grid.options if option.endswith("shifted")}
    if shifts and not hexagonal:
        raise mistake("Not for squares", grid.span, "only hexes are shifted")
    if len(shifts) > 1:
        raise mistake("Shifted twice", grid.span, "say once which hexes are shifted")
    parity, lines, _ = next(iter(shifts), "even columns shifted").split()
    layout = geometry.Layout(hexagonal, lines == "rows", parity == "odd")
    return evolve(layout, numbering=_numbering(grid, layout), wraps=_wraps(grid, layout))


def _wraps(grid: d.Grid, layout: geometry.Layout) -> tuple[geometry.Position, ...]:
    ways = {"wrapped east to west": (grid.columns, 0), "wrapped north to south": (0, grid.rows)}
    wraps = tuple(way for option, way in ways.items() if option in grid.options)
    for way in wraps:
        if sum(way) < _FEWEST_TO_WRAP:
            cause = f"it takes {_FEWEST_TO_WRAP} {grid.shape} to go round"
            raise mistake("The edges do not meet", grid.span, cause)
        if layout.hexagonal and way[layout.in_rows] % 2:
            cause = f"it takes an even number of {'rows' if layout.in_rows else 'columns'}"
            raise mistake("The edges do not meet", grid.span, cause)
    return wraps


def _numbering(grid: d.Grid, layout: geometry.Layout) -> geometry.Numbering:
    if not (written := grid.numbering):
        return geometry.usual_numbering(grid.columns, grid.rows, layout.hexagonal)
    first, last = written.north_west.text, written.south_east.text
    are_fitting = all(name.startswith("@") == layout.hexagonal for name in (first, last))
    numbering = geometry.numbering_between(first.lstrip("@"), last.lstrip("@"), written.row_first)
    hint = "Give the north-west hex and then the south-east, as in @0101 to @1209 or @A1 to @L9."
    if not layout.hexagonal:
        hint = "Give the north-west square and then the south-east, as in a8 to h1."
    if not (numbering and are_fitting):
        cause = "a name is two numbers of one length, or a letter and a number"
        raise mistake("Unreadable numbering", written.span, cause, hint=hint)
    size = len(numbering.columns), len(numbering.rows)
    if size == (grid.columns, grid.rows):
        return numbering
    if slanted := geometry.slanted(numbering, layout, (grid.columns, grid.rows)):
        return slanted
    cause = f"this numbers {size[0]} by {size[1]} {grid.shape}, not {grid.columns} by {grid.rows}"
    raise mistake("The numbering does not fit", written.span, cause, hint=hint)
