"""Draws the part of a board that matters, from what the rules say each thing looks like."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby, product

from rich.color import Color, ColorParseError
from rich.style import Style
from rich.text import Text

from chitlang.dsl.things import Thing
from chitlang.dsl.words import counted
from chitlang.interpreter.secrecy.sight import Sight

# Each line of text holds every other column of hexes, so a hex can be nearly two columns wide.
_COLUMN_PITCH = 4
_NEAREST = 24
_MARGIN = 3
_FEWEST_ROWS, _MOST_ROWS = 9, 15
_FEWEST_COLUMNS = 17
_BORDER = 2


def tinted(sight: Sight, thing: Thing, words: str | None = None) -> Text:
    """A thing's title, or the given words, in its colour."""
    style = Style()
    with suppress(ColorParseError):
        style = Style(color=Color.parse(sight.colour(thing) or "default"))
    return Text(sight.text("title", thing) if words is None else words, style)


def draw(sight: Sight, focus: Sequence[Thing], width: int, whole: bool = False) -> list[Text]:
    """With no focus, the map shows where the viewer's own things are."""
    own = sight.contents(sight.viewer) if sight.viewer else []
    home = [place for thing in own for place in sight.places_of(thing)]
    if cells := [cell for cell in sight.all_of("Cell") if cell.is_on_grid]:
        wanted = [place for place in focus or home if "Cell" in place.kinds]
        middle = [cells[len(cells) // 2]] if whole or len(cells) <= _MOST_ROWS**2 else []
        if not (wanted or middle):
            return []
        return list(_Grid(sight, cells, set(focus), wanted or middle, width).lines(own))
    areas = [place for place in sight.all_of("Place") if place.printed["neighbours"]]
    near = {each for place in home for each in (place, *place.printed["neighbours"])}
    return [describe(sight, area) for area in areas if whole or area in near]


def describe(sight: Sight, place: Thing) -> Text:
    line = tinted(sight, place)
    caption = sight.text("caption", place)
    alike = groupby(sight.contents(place), lambda thing: sight.text("title", thing))
    runs = ((title, list(things)) for title, things in alike)
    contents = Text(", ").join(
        tinted(sight, run[0], counted(title, len(run))) for title, run in runs
    )
    if "Cell" in place.kinds:
        return Text("  ").join(part for part in (line, Text(caption), contents) if part)
    if players := dict.fromkeys(filter(None, map(sight.player_of, sight.contents(place)))):
        contents.append(f" ({sight.say(tuple(players))})")
    # A title such as "Elderwood (p1)" has its short form in it.
    seen = filter(sight.sees, place.printed["neighbours"])
    titles = ((each.name, sight.text("title", each)) for each in seen)
    neighbours = ", ".join(name if f"({name})" in title else title for name, title in titles)
    return Text.assemble(line, "  ", caption or contents, (f"  next to {neighbours}", "dim"))


class _Grid:
    def __init__(
        self, sight: Sight, cells: list[Thing], focus: set[Thing], wanted: list[Thing], width: int
    ) -> None:
        self._sight, self._focus = sight, focus
        self._cells = {cell.position: cell for cell in cells}
        self._layout = cells[0].layout
        self._pitch = _COLUMN_PITCH * (2 if self._layout.in_rows else 1)
        columns = max(3, (width - _MARGIN) // self._pitch - 1)
        self._columns = self._window("column", wanted, min(columns, _FEWEST_COLUMNS), columns)
        self._rows = self._window("row", wanted, _FEWEST_ROWS, _MOST_ROWS)

    def _window(self, axis: str, wanted: list[Thing], fewest: int, most: int) -> range:
        """All the wanted cells if they fit well, or else the first few, or else the first."""
        for count in (len(wanted), _NEAREST, 1):
            places = [cell.printed[axis] for cell in wanted[:count]]
            low, high = min(places), max(places)
            if high - low + _BORDER < most or (count == _NEAREST and high - low < most):
                break
        last = max(cell.printed[axis] for cell in self._cells.values())
        size = min(max(high - low + 1 + 2 * _BORDER, fewest), most, last)
        start = max(1, min((low + high - size) // 2 + 1, last - size + 1))
        return range(start, start + size)

    def lines(self, own: list[Thing]) -> Iterator[Text]:
        yield from self._hexes() if self._layout.hexagonal else self._squares()
        for cell in map(self._cells.get, product(self._columns, self._rows)):
            if cell and set(self._sight.contents(cell)) - set(own):
                yield describe(self._sight, cell)

    def _squares(self) -> Iterator[Text]:
        letters = (self._layout.numbering.columns[column - 1] for column in self._columns)
        yield Text(
            " " * _MARGIN + "".join(letter.center(_COLUMN_PITCH) for letter in letters), "dim"
        )
        for row in self._rows:
            cells = (self._cells.get((column, row)) for column in self._columns)
            faces = (
                _padded(Text(" ") + (self._face(cell) if cell else ""), _COLUMN_PITCH)
                for cell in cells
            )
            label = self._layout.numbering.rows[row - 1]
            yield Text.assemble((label.ljust(_MARGIN), "dim"), *faces)

    def _hexes(self) -> Iterator[Text]:
        layout, labels = self._layout, self._layout.numbering
        ruler = (labels.columns[column - 1].rjust(_COLUMN_PITCH) for column in self._columns)
        if not labels.row_starts:
            yield Text(" " * _MARGIN + "".join(label.ljust(self._pitch) for label in ruler), "dim")
        for row, is_shifted in product(self._rows, (False, True)):
            columns = [c for c in self._columns if layout.is_shifted((c, row)) == is_shifted]
            if not columns:
                continue
            is_indented = is_shifted if layout.in_rows else columns[0] != self._columns.start
            has_label = layout.in_rows or not (is_shifted or labels.column_starts)
            label = labels.rows[row - 1] if has_label else ""
            cells = (self._cells.get((column, row)) for column in columns)
            faces = (_padded(self._labelled(c) if c else Text(), 2 * _COLUMN_PITCH) for c in cells)
            indent = " " * _COLUMN_PITCH * is_indented
            line = Text.assemble((label.ljust(_MARGIN), "dim"), indent, *faces)
            line.rstrip()
            yield line

    def _labelled(self, cell: Thing) -> Text:
        """A hex shows its number if it is on offer, occupied or on a slant; or else its name."""
        if cell in self._focus or self._sight.contents(cell) or self._layout.numbering.is_slanted:
            label = Text(cell.name, "bold" if cell in self._focus else "")
        else:
            label = Text(cell.title.removeprefix("The ")[:4] * (cell.title != cell.name), "italic")
        if not label:
            return Text.assemble("  ", self._face(cell))
        return Text.assemble(label, " ", self._face(cell))

    def _face(self, cell: Thing) -> Text:
        sight = self._sight
        if not (contents := sight.contents(cell)):
            return tinted(sight, cell, (sight.text("symbol", cell) or ".")[:2])
        top = contents[0]
        letter = (sight.text("symbol", top) or sight.text("title", top)) if sight.sees(top) else "?"
        counter = tinted(
            sight, top, letter[:1] + (f"{len(contents)}" if len(contents) < 10 else "+")
        )
        counter.stylize("bold reverse")
        return counter


def _padded(face: Text, width: int) -> Text:
    padded = Text.assemble(face)
    padded.align("left", width)
    return padded
