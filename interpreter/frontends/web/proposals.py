"""Corrections and new rules at the table. Each is made once the other people have agreed."""

from chitlang.dsl.diagnostics import ChitError
from chitlang.interpreter.frontends.corrections import Correction, keep_copy
from chitlang.interpreter.frontends.drawing.looks import Data
from chitlang.interpreter.frontends.web import revising
from chitlang.interpreter.frontends.web.seatings import Proposal
from chitlang.interpreter.frontends.web.served_game import ServedGame, StaleError
from chitlang.interpreter.play.amendments import in_words
from chitlang.interpreter.rules import Rules, load


def _rules(table: ServedGame, proposal: Proposal | None = None) -> Rules:
    rules = load(table.seating.game, table.seating.mods)
    if proposal and proposal.rules != revising.fingerprint(rules):
        raise ChitError("The rule files have been edited again since this was asked.")
    return rules


def ways_to_revise(table: ServedGame) -> Data:
    game, save = table.game, table.file.path
    try:
        rules = _rules(table)
    except ChitError as error:
        return {"error": str(error)}
    ways = {"now": revising.amended, "start": revising.played_again}
    found = {name: way(game, rules, save) for name, way in ways.items()}
    return {name: {"report": r.report, "is_possible": bool(r.game)} for name, r in found.items()}


def propose_rules(table: ServedGame, by: int | None, from_start: bool) -> None:
    others = [seat for seat in table.people if seat != by]
    _propose(table, Proposal(by, others, None, revising.fingerprint(_rules(table)), from_start))


def propose(table: ServedGame, correction: Correction, is_referee: bool) -> None:
    correction.told_to(table.game, correction.seat, _is_alone(table, correction.seat))
    others = [seat for seat in table.people if seat != correction.seat and not is_referee]
    _propose(table, Proposal(correction.seat, others, correction))


def _is_alone(table: ServedGame, seat: int | None) -> bool:
    return table.people == [seat]


def _propose(table: ServedGame, proposal: Proposal) -> None:
    with table.lock:
        if not proposal.needs:
            _make(table, proposal)
        elif table.seating.proposal:
            raise ChitError("Another change is waiting for an answer.")
        else:
            table.seating.proposal = proposal
            table.keep_seating()


def respond(table: ServedGame, mark: str, seat: int | None, agrees: bool) -> None:
    """Anyone who is asked can refuse, and whoever asked can withdraw."""
    with table.lock:
        proposal = table.seating.proposal
        if not (proposal and proposal.mark == mark and seat in (proposal.by, *proposal.needs)):
            raise StaleError("Nothing is waiting for an answer.")
        proposal.needs = [each for each in proposal.needs if each != seat]
        try:
            if not (agrees and proposal.needs):
                table.seating.proposal = None
            if agrees and not proposal.needs:
                _make(table, proposal)
        finally:
            table.keep_seating()


def _make(table: ServedGame, proposal: Proposal) -> None:
    game, save, correction = table.game, table.file.path, proposal.correction
    is_alone = _is_alone(table, proposal.by)
    if correction:
        changed = correction.made(game, is_alone)
    else:
        way = revising.played_again if proposal.from_start else revising.amended
        if not (revision := way(game, _rules(table, proposal), save)).game:
            raise ChitError(revision.report)
        changed = revision.game
    if proposal.from_start or (correction and correction.sort != "edit"):
        table.seating.with_new_keys().write(keep_copy(game, table.seating.seats, save))
        for seat, wishes in enumerate(table.seating.wishes):
            wishes.lines_read = min(wishes.lines_read, len(changed.log(seat)))
    table.move_to(changed, by=proposal.by, hold=True)


def as_shown(table: ServedGame, proposal: Proposal, reader: int | None) -> Data:
    game, details = table.game, ""
    try:
        if proposal.correction:
            words = proposal.correction.told_to(game, reader, is_alone=False)
        else:
            new = _rules(table, proposal).program
            words = (
                "The game is replayed under new rules"
                if proposal.from_start
                else in_words(game.program, new)
            )
            details = revising.changes(game.program.rulebook, new.rulebook)
    except ChitError:
        words = "A change that can no longer be made"
    return {
        "mark": proposal.mark,
        "by": proposal.by,
        "needs": [*proposal.needs],
        "words": words,
        "details": details,
    }
