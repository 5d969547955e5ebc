"""What a page can ask of its table."""

from starlette.exceptions import HTTPException

from chitlang.dsl.diagnostics import ChitError
from chitlang.interpreter.frontends.corrections import Correction
from chitlang.interpreter.frontends.web import inquiries, pointing, proposals
from chitlang.interpreter.frontends.web.requests import Given, field
from chitlang.interpreter.frontends.web.seatings import REFEREE
from chitlang.interpreter.frontends.web.seats import Visitor
from chitlang.interpreter.frontends.web.served_game import ServedGame


def perform(visitor: Visitor, action: str, given: Given) -> object:
    match action:
        case "about":
            return inquiries.about(*visitor.look(), field(given, "id", str))
        case "odds":
            return inquiries.odds(*visitor.look(), field(given, "option", str | None))
        case "why":
            return inquiries.why(*visitor.look(), field(given, "line", int))
        case "edits":
            ends = (field(given, name, str | None) for name in ("id", "to"))
            return pointing.edits(*visitor.look(), *ends)
        case "history":
            line = field({"line": 0, **given}, "line", int)
            return visitor.history(field(given, "step", int | None), line)
        case "record" if (game := visitor.table.game).over:
            return {"text": game.as_text(visitor.table.seating.seats)}
        case "revise" if visitor.edits_rules:
            return proposals.ways_to_revise(visitor.table)
    with visitor.table.lock:
        return _change(visitor, visitor.table, action, given) or {}


def _change(visitor: Visitor, table: ServedGame, action: str, given: Given) -> object:
    seat, seating = visitor.seat, table.seating
    match action:
        case "choose":
            ticket, option = field(given, "ticket", str), field(given, "option", str)
            table.choose(seat, ticket, option, given.get("always") is True)
        case "delegate":
            table.delegate(seat, field(given, "ticket", str))
        case "undo":
            table.undo(seat, field(given, "ticket", str))
        case "retry":
            table.retry()
        case "ready" if visitor.is_screen:
            table.take_screen()
        case "amend" if visitor.edits_rules:
            proposals.propose_rules(table, seat, given.get("from_start") is True)
        case "correct" if visitor.can_correct:
            correction = field({"it": {**given, "seat": seat}}, "it", Correction)
            proposals.propose(table, correction, visitor.is_referee)
        case "respond" if visitor.is_host or seat is not None:
            seat = field(given, "seat", int | None) if visitor.is_screen else seat
            proposals.respond(table, field(given, "mark", str), seat, given.get("agrees") is True)
        case "sit" if visitor.can_sit:
            return {"key": _sit(table, field(given, "place", int), visitor.is_host)}
        case "invite" if visitor.is_host and visitor.can_sit:
            _invite_again(table, field(given, "place", int))
        case "forget" if seat is not None:
            with table.reseating():
                seating.habits[seat].pop(field(given, "kind", str), None)
        case "wish" if seat is not None:
            kept_back, contact = field(given, "kept_back", list[str]), field(given, "contact", str)
            with table.reseating():
                wishes = seating.wishes[seat]
                wishes.kept_back, wishes.contact = kept_back, contact
                wishes.is_away = given.get("is_away") is True
        case "read" if seat is not None:
            seating.wishes[seat].lines_read = max(0, field(given, "lines", int))
            seating.write(table.file.path)
        case _:
            raise HTTPException(404)
    return None


def _sit(table: ServedGame, place: int, is_host: bool) -> str:
    with table.reseating() as seating:
        if place not in seating.vacant:
            raise ChitError("Someone has taken that place.")
        seating.vacant.remove(place)
        if is_host and place != REFEREE and seating.host_seat is None:
            seating.host_seat = place
    return seating.key_of(place)


def _invite_again(table: ServedGame, place: int) -> None:
    """For a lost link. It is logged, since the host could take the place for themselves."""
    with table.reseating() as seating:
        if place not in table.people + [REFEREE] * seating.has_referee:
            raise ChitError("There is no such place.")
        if not (game := table.game.clone()).over:
            whose = "the referee's place" if place == REFEREE else f"seat {place + 1}"
            game.note(f"The host has offered {whose} again, and its old link is void")
            table.move_to(game)
        seating.invite(place)
