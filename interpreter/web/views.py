"""All that the page is told of a game. Everything here comes through one seat's `Sight`."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

from attrs import asdict

from chitlang.dsl.program import Program, Site
from chitlang.dsl.things import Thing
from chitlang.interpreter.decisions import Decision
from chitlang.interpreter.engine import Engine, engine_of
from chitlang.interpreter.explaining.answers import reference
from chitlang.interpreter.game import Game
from chitlang.interpreter.runtime.state import Part
from chitlang.interpreter.runtime.text import read_entries, steps_in
from chitlang.interpreter.sight import Sight
from chitlang.interpreter.web.layouts import layout_of

Data = dict[str, Any]
_COLOUR = re.compile(r"#[0-9a-fA-F]{3}|#[0-9a-fA-F]{6}|[a-zA-Z]{3,20}")
_LOG_LINES = 400


def _colour(text: object) -> str:
    """Anything else could be a style that fetches an address."""
    return text if isinstance(text, str) and _COLOUR.fullmatch(text) else ""


def board(sight: Sight, program: Program) -> Data:
    places, shapes = layout_of(program)
    drawn = {clause.target for clause in program.clauses} | {
        name
        for name in ("lines_to", "pictures")
        if not program.is_library(program.questions[name].span)
    }
    numbers = {place: number for number, place in enumerate(places)}
    seats = {player.name: n for n, player in enumerate(sight.all_of("Player"))}
    lines = [
        [numbers[place], numbers[neighbour], pens]
        for place in (places if "lines_to" in drawn else ())
        for neighbour in place.printed["neighbours"]
        if neighbour in numbers and (pens := sight.look("lines_to", place, neighbour))
    ]
    described = [
        {
            "id": place.name,
            "title": sight.text("title", place),
            "fill": _colour(sight.look("ground_colour", place)),
            "pictures": sight.look("pictures", place) or [],
            "seat": seats.get(sight.look("controlled_by", place)),
            "symbol": "" if "pictures" in drawn else sight.text("symbol", place),
        }
        for place in places
    ]
    return {**shapes, "places": described, "lines": lines}


def looks_of_board(game: Game) -> list[object]:
    """The parts of the state that the board's look rests on. While they are equal, so is it."""
    return [game.state.part(part) for part in _read_by_board(engine_of(game.state))]


@lru_cache(maxsize=16)
def _read_by_board(engine: Engine) -> set[Part]:
    questions = ("title", "ground_colour", "pictures", "symbol", "lines_to", "controlled_by")
    return set[Part]().union(*map(engine.survey.reads, (*questions, "may_see")))


def counter(sight: Sight, thing: Thing) -> Data:
    """A hidden thing has no id, and nothing but its disguise."""
    seen = {"title": sight.text("title", thing), "colour": _colour(sight.colour(thing))}
    if not sight.sees(thing):
        return seen
    looks = {name: sight.look(name, thing) for name in ("face_text", "pictures", "is_flipped")}
    return {"id": thing.name, **seen, **looks}


def position(game: Game, seat: int | None) -> Data:
    sight, state = game.sight(seat), game.state
    on_board = set(layout_of(state.code.program)[0])
    stacks, trays = {}, []
    for holder in sight.holders():
        if holder in on_board:
            stacks[holder.name] = [counter(sight, thing) for thing in sight.contents(holder)]
        elif sight.look("has_tray", holder):
            is_tray = {"Place", "Pile"} & holder.kinds
            if things := sight.contents(holder) if is_tray else sight.hand_of(holder):
                counters = [counter(sight, thing) for thing in things]
                trays.append({"title": sight.text("title", holder), "counters": counters})
    players = [
        {
            "title": sight.text("title", player),
            "colour": _colour(sight.colour(player)),
            "caption": sight.text("caption", player),
        }
        for player in sight.all_of("Player")
    ]
    decision = game.decision
    is_open = decision and (not decision.secret or decision.player == seat)
    return {
        "title": game.title,
        "headline": sight.words("headline"),
        "steps": _step_names(steps_in(state, state.causes)) if is_open else [],
        "to_play": decision.player if decision and is_open else None,
        "players": players,
        "stacks": stacks,
        "trays": trays,
        "log": list(islice(_log(game, seat), _LOG_LINES))[::-1],
        "log_length": sum(1 for _ in read_entries(state.log, seat)),
        "over": game.over,
        "winners": game.winners,
    }


def _step_names(steps: list[str]) -> list[str]:
    return [step.partition(".")[2].replace("_", " ").capitalize() for step in steps]


def _log(game: Game, seat: int | None) -> Iterator[Data]:
    state = game.state
    for text, entry in read_entries(state.log, seat):
        step = _step_names(steps_in(state, entry.causes)[-1:])
        yield {"text": text, "step": "".join(step), "rule": _rule(state.code.program, entry.site)}


@lru_cache(maxsize=4096)
def _rule(program: Program, site: Site) -> Data | None:
    entry = program.entry_at(site.span)
    return asdict(reference(program, entry, site.span)) if entry else None


def choices(game: Game, decision: Decision) -> Data:
    sight, default = game.sight(decision.player), decision.default
    options = []
    for option in decision.options:
        subject = decision.subject_of(option)
        is_piece = isinstance(subject, Thing) and "Place" not in subject.kinds
        places = [place.name for place in sight.places_of(subject)]
        options.append(
            {
                "id": option.id,
                "label": option.label,
                "is_default": option is default,
                "place": places[0] if len(set(places)) == 1 else None,
                "counter": counter(sight, subject) if is_piece and places else None,
            }
        )
    return {"prompt": decision.prompt, "options": options}
