"""What a page is told of a position. Everything here comes through one seat's `Sight`."""

from chitlang.dsl.things import Thing
from chitlang.interpreter.frontends.drawing import looks
from chitlang.interpreter.frontends.drawing.layouts import layout_of
from chitlang.interpreter.frontends.drawing.looks import Data
from chitlang.interpreter.game import Game
from chitlang.interpreter.play.history import Moment
from chitlang.interpreter.secrecy.sight import Line, Sight


def counter(sight: Sight, thing: Thing) -> Data:
    """With its owner's seat, since its colour may be that of a side from which it was taken."""
    owner = sight.player_of(thing)
    return {**looks.counter(sight, thing), "seat": owner.printed["seat"] - 1 if owner else None}


def position(game: Game, seat: int | None) -> Data:
    sight, on_board = game.sight(seat), set(layout_of(game.program)[0])
    stacks, trays = {}, []
    for holder in sight.holders():
        if holder in on_board:
            stacks[holder.name] = [counter(sight, thing) for thing in sight.contents(holder)]
        elif sight.look("has_tray", holder) and (things := sight.tray(holder)):
            counters = [counter(sight, thing) for thing in things]
            trays.append({"title": sight.text("title", holder), "counters": counters})
    is_guided, viewer = game.program.has_guidance, sight.viewer
    ahead = [] if game.over else sight.ahead()
    players = [
        {
            "title": sight.text("title", player),
            "colour": looks.colour(sight.colour(player)),
            "caption": sight.text("caption", player),
            "is_ahead": player.name in ahead,
        }
        for player in sight.all_of("Player")
    ]
    decision = game.decision_of(seat) or game.decision
    is_open = decision and (not decision.secret or decision.player == seat)
    return {
        "title": game.title,
        "headline": sight.words("headline"),
        "turn": sight.turn() if is_open else "",
        "steps": sight.steps() if is_open else [],
        "to_play": decision.player if decision and is_open else None,
        "players": players,
        "how_to_win": sight.words("how_to_win") if is_guided else "",
        "briefing": sight.look("briefing", viewer) if is_guided and viewer else [],
        "charts": sight.charts(),
        "battle": _battle(sight) if is_open else None,
        "stacks": stacks,
        "trays": trays,
        "over": game.over,
        "winners": game.winners,
    }


def no_position(game: Game) -> Data:
    """For when the rules break down in the drawing."""
    players = [{"title": f"Seat {each + 1}"} for each in range(game.players)]
    lists: Data = {name: [] for name in ("steps", "briefing", "trays", "log", "winners")}
    return {
        "title": game.title,
        "players": players,
        "board": None,
        "stacks": {},
        "charts": {},
        **lists,
    }


def _battle(sight: Sight) -> Data | None:
    if not (battle := sight.battle()):
        return None
    sides = [
        {
            "caption": sight.look("side_caption", battle, side),
            "counters": [counter(sight, each) for each in members],
            "places": [*{place.name: None for place in sight.places_of((*members,))}],
        }
        for side in (1, 2)
        for members in [sight.listing("side_members", battle, side)]
    ]
    own = (
        n
        for n, line in enumerate(sight.lines())
        if any(battle in c.arguments for c in line.entry.causes)
    )
    return {"title": sight.text("caption", battle), "sides": sides, "first_line": next(own, None)}


def in_brief(game: Game) -> tuple[list[str], str]:
    """The sides, and how far the game has come."""
    sight = game.sight(None)
    sides = [sight.text("title", player) for player in sight.all_of("Player")]
    if not game.over:
        return sides, sight.words("headline")
    winners = " and ".join(sides[seat] for seat in game.winners)
    return sides, f"Won by {winners}" if winners else "Drawn"


class Log:
    """One reader's lines. Each is put into words once, since there may be thousands."""

    def __init__(self) -> None:
        self._known: list[tuple[Line, Data]] = []

    def lines(self, sight: Sight) -> list[Data]:
        lines, known, kept = sight.lines(), self._known, 0
        for line, (old, _) in zip(lines, known, strict=False):
            if line.entry is not old.entry or line.text != old.text:
                break
            kept += 1
        if kept < len(lines):
            known = known[:kept]
            for line in lines[kept:]:
                known.append((line, _logged(sight, line, known)))
            self._known = known
        return [data for _, data in known[: len(lines)]]


def _logged(sight: Sight, line: Line, earlier: list[tuple[Line, Data]]) -> Data:
    """A line of a battle says at which line that began."""
    step, citation = "".join(sight.steps(line)[-1:]), line.entry.site.citation.split(",")[0]
    found: Data = {"text": line.text, "step": step, "citation": citation, "battle": None}
    found["turn"] = sight.turn(line)
    if not (battle := sight.battle(line)):
        return found
    if earlier and sight.battle(earlier[-1][0]) is battle:
        return found | {"battle": earlier[-1][1]["battle"]}
    return found | {"battle": len(earlier), "battle_title": sight.text("caption", battle)}


def stops(game: Game, seat: int | None) -> list[Moment]:
    """The moments to look back at: the first, the last, and those when its log grew."""
    moments = (present := game.moment_of(seat)).recent(present.number + 1)
    lines = {line.entry.number for line in game.sight(seat).lines()}
    found, told = [moments[0]], 0
    for moment in moments[1:]:
        if lines.intersection(range(told + 1, moment.lines + 1)) or moment is moments[-1]:
            found.append(moment)
        told = moment.lines
    return found


def at_step(game: Game, seat: int | None, step: int | None) -> Game:
    if step is None:
        return game
    found = stops(game, seat)
    return game.at(found[min(max(step, 0), len(found) - 1)])
