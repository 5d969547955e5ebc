"""All that the page is told of a game. Everything here comes through one seat's `Sight`."""

from collections.abc import Iterator
from itertools import islice

from chitlang.dsl.things import Thing
from chitlang.interpreter.decisions import Decision
from chitlang.interpreter.drawing.layouts import layout_of
from chitlang.interpreter.drawing.looks import Data, colour, counter
from chitlang.interpreter.game import Game
from chitlang.interpreter.runtime.state import Cause, State
from chitlang.interpreter.runtime.text import read_entries, steps_in

_LOG_LINES = 400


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
            "colour": colour(sight.colour(player)),
            "caption": sight.text("caption", player),
        }
        for player in sight.all_of("Player")
    ]
    decision = game.decision
    is_open = decision and (not decision.secret or decision.player == seat)
    return {
        "title": game.title,
        "headline": sight.words("headline"),
        "steps": _step_names(state, state.causes) if is_open else [],
        "to_play": decision.player if decision and is_open else None,
        "players": players,
        "stacks": stacks,
        "trays": trays,
        "log": list(islice(_log(game, seat), _LOG_LINES))[::-1],
        "log_length": sum(1 for _ in read_entries(state.log, seat)),
        "over": game.over,
        "winners": game.winners,
    }


def _step_names(state: State, causes: tuple[Cause, ...]) -> list[str]:
    return [state.code.program.in_words(step) for step in steps_in(state, causes)]


def _log(game: Game, seat: int | None) -> Iterator[Data]:
    state = game.state
    for text, entry in read_entries(state.log, seat):
        step = _step_names(state, entry.causes)[-1:]
        yield {"text": text, "step": "".join(step), "citation": entry.site.citation.split(",")[0]}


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
