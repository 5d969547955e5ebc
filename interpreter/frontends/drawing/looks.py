"""What the rules say that places and counters look like, as data for the scripts in static/."""

import re
from collections.abc import Callable
from functools import lru_cache
from math import dist
from typing import Any

from chitlang.dsl.program import Program
from chitlang.dsl.things import Thing
from chitlang.interpreter.compiler.engine import Engine
from chitlang.interpreter.frontends.drawing import images
from chitlang.interpreter.frontends.drawing.layouts import layout_of, point_of
from chitlang.interpreter.play.setup import opening_state, settle
from chitlang.interpreter.secrecy.sight import Referee, Sight

Data = dict[str, Any]
_COLOUR = re.compile(r"#[0-9a-fA-F]{3}|#[0-9a-fA-F]{6}|[a-zA-Z]{3,20}")


def colour(text: object) -> str:
    """Anything else could be a style that fetches an address."""
    return text if isinstance(text, str) and _COLOUR.fullmatch(text) else ""


Layers = dict[str, tuple[object, list[Any]]]
"""One reader's answers about every place, each with what it rested on."""


def board(sight: Sight, program: Program, layers: Layers | None = None) -> Data:
    drawn = _drawn_board(sight, program, {} if layers is None else layers)
    image = images.usable(program, sight.words("map_image")) if program.has_art else None
    return _on_image(drawn, image, sight.engine) if image and is_aligned(program) else drawn


def is_aligned(program: Program) -> bool:
    """Whether it is known where the board lies on an image."""
    places, shapes = layout_of(program)
    return "points" in shapes or (shapes["shape"] != "areas" and len(_anchors(program, places)) > 1)


def _anchors(program: Program, places: list[Thing]) -> dict[tuple[float, float], int]:
    return {point: n for n, place in enumerate(places) if (point := point_of(program, place))}


def _on_image(drawn: Data, image: images.Image, engine: Engine) -> Data:
    """The image shows the ground as it is printed, so only what has changed is drawn over it."""
    printed, program = _printed_board(engine), engine.program
    places = [
        place
        | {key: "" for key in ("fill", "symbol") if place[key] == was[key]}
        | {"pictures": [each for each in place["pictures"] if each not in was["pictures"]]}
        for place, was in zip(drawn["places"], printed["places"], strict=True)
    ]
    old_lines = {(one, other, *pens) for one, other, pens in printed["lines"]}
    lines = [line for line in drawn["lines"] if (*line[:2], *line[2]) not in old_lines]
    anchors = [[n, point] for point, n in _anchors(program, layout_of(program)[0]).items()]
    backdrop = {"address": image.address, "size": [image.width, image.height], "anchors": anchors}
    return drawn | {"places": places, "lines": lines, "image": backdrop}


@lru_cache(maxsize=4)
def _printed_board(engine: Engine) -> Data:
    return _drawn_board(in_the_box(engine), engine.program, {})


def in_the_box(engine: Engine) -> Referee:
    """Everything as it is declared, before any set-up."""
    return Referee(opening_state(engine, settle(engine.program, None, None, {}), None))


def _drawn_board(sight: Sight, program: Program, layers: Layers) -> Data:
    places, shapes = layout_of(program)
    numbers = {place: number for number, place in enumerate(places)}
    seats = {player.name: n for n, player in enumerate(sight.all_of("Player"))}
    hidden = sight.hidden()
    hidden_places = [each for each in hidden if each in numbers]

    def layer(question: str, ask: Callable[[str, Thing], Any], is_text: bool = False) -> list[Any]:
        """A large board is slow to draw, and a move changes little of it."""
        reads = sight.basis(question)
        basis = program, reads, hidden if reads or is_text else hidden_places
        if question not in layers or layers[question][0] != basis:
            layers[question] = basis, [ask(question, place) for place in places]
        return layers[question][1]

    def lines_from(question: str, place: Thing) -> list[Any]:
        return [
            [numbers[place], numbers[neighbour], pens]
            for neighbour in place.printed["neighbours"]
            if neighbour in numbers
            and not _is_across_a_seam(place, neighbour)
            and (pens := sight.look(question, place, neighbour))
        ]

    has_lines, has_pictures = map(program.is_set, ("lines_to", "pictures"))
    lines = [line for each in layer("lines_to", lines_from) for line in each] if has_lines else []
    columns = (
        layer("title", sight.text, is_text=True),
        layer("ground_colour", lambda question, place: colour(sight.look(question, place))),
        layer("pictures", sight.look),
        layer("controlled_by", sight.look),
        [""] * len(places) if has_pictures else layer("symbol", sight.text, is_text=True),
    )
    described = [
        {
            "id": place.name,
            "title": title,
            "fill": fill,
            "pictures": pictures or [],
            "seat": seats.get(controller),
            "symbol": symbol,
        }
        for place, title, fill, pictures, controller, symbol in zip(places, *columns, strict=True)
    ]
    return {**shapes, "places": described, "lines": lines}


def _is_across_a_seam(place: Thing, neighbour: Thing) -> bool:
    return bool(place.layout.wraps) and dist(place.position, neighbour.position) >= 2


def counter(sight: Sight, thing: Thing) -> Data:
    """A hidden thing has no id, and nothing but its disguise."""
    seen = {"title": sight.text("title", thing), "colour": colour(sight.colour(thing))}
    if sight.program.has_art:
        name = sight.look("image_of", thing)
        name = sight.words("disguise_image", seen["title"]) if name is None else name
        if image := images.usable(sight.program, name):
            seen["image"] = image.address
    if not sight.sees(thing):
        return seen
    looks = {name: sight.look(name, thing) for name in ("face_text", "pictures", "is_flipped")}
    return {"id": thing.name, **seen, **looks}
