"""What the rules say that places and counters look like, as data for the scripts in static/."""

import re
from math import dist
from typing import Any

from chitlang.dsl.program import Program
from chitlang.dsl.things import Thing
from chitlang.interpreter.frontends.drawing.layouts import layout_of
from chitlang.interpreter.secrecy.sight import Sight

Data = dict[str, Any]
_COLOUR = re.compile(r"#[0-9a-fA-F]{3}|#[0-9a-fA-F]{6}|[a-zA-Z]{3,20}")


def colour(text: object) -> str:
    """Anything else could be a style that fetches an address."""
    return text if isinstance(text, str) and _COLOUR.fullmatch(text) else ""


def board(sight: Sight, program: Program) -> Data:
    places, shapes = layout_of(program)
    has_lines, has_pictures = map(program.is_set, ("lines_to", "pictures"))
    numbers = {place: number for number, place in enumerate(places)}
    seats = {player.name: n for n, player in enumerate(sight.all_of("Player"))}
    lines = [
        [numbers[place], numbers[neighbour], pens]
        for place in (places if has_lines else ())
        for neighbour in place.printed["neighbours"]
        if neighbour in numbers
        and not _is_across_a_seam(place, neighbour)
        and (pens := sight.look("lines_to", place, neighbour))
    ]
    described = [
        {
            "id": place.name,
            "title": sight.text("title", place),
            "fill": colour(sight.look("ground_colour", place)),
            "pictures": sight.look("pictures", place) or [],
            "seat": seats.get(sight.look("controlled_by", place)),
            "symbol": "" if has_pictures else sight.text("symbol", place),
        }
        for place in places
    ]
    return {**shapes, "places": described, "lines": lines}


def _is_across_a_seam(place: Thing, neighbour: Thing) -> bool:
    return bool(place.layout.wraps) and dist(place.position, neighbour.position) >= 2


def basis_of_board(sight: Sight) -> list[object]:
    """While this stays equal, so does the board's look."""
    return sight.basis("title", "ground_colour", "pictures", "symbol", "lines_to", "controlled_by")


def counter(sight: Sight, thing: Thing) -> Data:
    """A hidden thing has no id, and nothing but its disguise."""
    seen = {"title": sight.text("title", thing), "colour": colour(sight.colour(thing))}
    if not sight.sees(thing):
        return seen
    looks = {name: sight.look(name, thing) for name in ("face_text", "pictures", "is_flipped")}
    return {"id": thing.name, **seen, **looks}
