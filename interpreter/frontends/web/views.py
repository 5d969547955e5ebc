"""All that the page is told of a game. Everything here comes through one seat's `Sight`."""

from chitlang.dsl.things import Thing
from chitlang.dsl.values import Value
from chitlang.interpreter.frontends.drawing.layouts import layout_of
from chitlang.interpreter.frontends.drawing.looks import Data, colour, counter
from chitlang.interpreter.game import Game
from chitlang.interpreter.play.decisions import Decision
from chitlang.interpreter.secrecy.sight import Line, Sight

_LOG_LINES, _MOST_UNREAD = 400, 5_000


def position(game: Game, seat: int | None, first_unread: int = 0) -> Data:
    sight = game.sight(seat)
    on_board, lines = set(layout_of(game.program)[0]), sight.lines()
    stacks, trays = {}, []
    for holder in sight.holders():
        if holder in on_board:
            stacks[holder.name] = [counter(sight, thing) for thing in sight.contents(holder)]
        elif sight.look("has_tray", holder) and (things := sight.tray(holder)):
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
    shown = min(max(_LOG_LINES, len(lines) - first_unread if first_unread else 0), _MOST_UNREAD)
    decision = game.decision_of(seat) or game.decision
    is_open = decision and (not decision.secret or decision.player == seat)
    return {
        "title": game.title,
        "headline": sight.words("headline"),
        "steps": sight.steps() if is_open else [],
        "to_play": decision.player if decision and is_open else None,
        "players": players,
        "stacks": stacks,
        "trays": trays,
        "log": [_logged(sight, line) for line in lines[-shown:]],
        "log_length": len(lines),
        "over": game.over,
        "winners": game.winners,
    }


def _logged(sight: Sight, line: Line) -> Data:
    step, citation = "".join(sight.steps(line)[-1:]), line.entry.site.citation.split(",")[0]
    return {"text": line.text, "step": step, "citation": citation}


def choices(game: Game, decision: Decision) -> Data:
    sight, default = game.sight(decision.player), decision.default
    options = []
    for option in decision.options:
        subject = decision.subject_of(option)
        ends = [_on_map(sight, each) for each in subject] if isinstance(subject, tuple) else []
        # A pair of places, or a piece and a place, is played by picking one and then the other.
        is_move = len(ends) == 2 and len({end["place"] for end in ends} - {None}) == 2
        where = (
            {"place": ends[1]["place"], "start": ends[0]} if is_move else _on_map(sight, subject)
        )
        options.append(
            {"id": option.id, "label": option.label, "is_default": option is default, **where}
        )
    return {"prompt": decision.prompt, "options": options}


def _on_map(sight: Sight, subject: Value) -> Data:
    piece = subject if isinstance(subject, Thing) and "Place" not in subject.kinds else None
    places = [place.name for place in sight.places_of(subject)]
    return {
        "place": places[0] if len(set(places)) == 1 else None,
        "counter": counter(sight, piece) if piece and places else None,
    }
