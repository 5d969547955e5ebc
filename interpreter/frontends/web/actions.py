"""What a page can ask of its table."""

from starlette.exceptions import HTTPException

from chitlang.dsl.diagnostics import ChitError
from chitlang.interpreter.frontends.corrections import Correction
from chitlang.interpreter.frontends.web import choices, inquiries, leads, mending, proposals
from chitlang.interpreter.frontends.web.requests import Given, answers_in, field
from chitlang.interpreter.frontends.web.seatings import REFEREE
from chitlang.interpreter.frontends.web.seats import Visitor
from chitlang.interpreter.frontends.web.served_game import ServedGame


def perform(visitor: Visitor, action: str, given: Given) -> object:
    table = visitor.table
    match action:
        case "view":
            return visitor.view()
        case "why":
            (game, seat), line = visitor.look(), field(given, "line", int)
            return table.workers.run("explaining", table.name, inquiries.why, game, seat, line)
        case "edits":
            ends = (field(given, name, str | None) for name in ("id", "to"))
            return mending.edits(*visitor.look(), *ends)
        case "history":
            line = field({"line": 0, **given}, "line", int)
            past = visitor.history(field(given, "step", int | None), line)
            return past | {"board": None} if past["board"]["mark"] == given.get("board") else past
        case "record" if (game := table.game).over:
            return {"text": game.as_text(table.seating.seats)}
        case "revise" if visitor.edits_rules:
            return proposals.ways_to_revise(table)
    with table.lock:
        return _change(visitor, table, action, given) or {}


def _change(visitor: Visitor, table: ServedGame, action: str, given: Given) -> object:
    seat, seating = visitor.seat, table.seating
    match action:
        case "pick" | "run_on" | "leads":
            return _drafting(table, seat, action, given)
        case "choose":
            ticket = field(given, "ticket", str)
            table.choose(seat, ticket, answers_in(given), given.get("always") is True)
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
                wishes.asks_all = given.get("asks_all") is True
        case "read" if seat is not None:
            seating.wishes[seat].lines_read = max(0, field(given, "lines", int))
            seating.write(table.file.path)
        case _:
            raise HTTPException(404)
    return None


def _drafting(table: ServedGame, seat: int | None, action: str, given: Given) -> object:
    """A pick that comes to something is played at once, unless it needs confirming."""
    draft = table.draft(seat, ticket := field(given, "ticket", str), answers_in(given))
    drafts = table.drafts(draft.decision.player)
    if action == "leads":
        return leads.about(field(given, "place", str), draft, drafts)
    if action == "run_on":
        draft = drafts.run_on(draft)
    elif draft.rest and not draft.needs_confirming:
        table.choose(seat, ticket, draft.answers)
        return None
    return {"decision": choices.as_shown(draft, drafts)}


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
