"""Corrections and new rules at the table. Each is made once the other people have agreed."""

from chitlang.dsl.diagnostics import ChitError
from chitlang.interpreter.frontends.corrections import Correction, keep_copy
from chitlang.interpreter.frontends.drawing.looks import Data
from chitlang.interpreter.frontends.web import revising
from chitlang.interpreter.frontends.web.seatings import Proposal
from chitlang.interpreter.frontends.web.served_game import ServedGame, StaleError
from chitlang.interpreter.game import Game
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
    others, rules = [seat for seat in table.people if seat != by], _rules(table)
    proposal = Proposal(by, others, None, revising.fingerprint(rules), from_start)
    if others:
        proposal.report = _revised(table, proposal)[1]
    _propose(table, proposal)


def _revised(table: ServedGame, proposal: Proposal) -> tuple[Game, str]:
    way = revising.played_again if proposal.from_start else revising.amended
    revision = way(table.game, _rules(table, proposal), table.file.path)
    if not revision.game:
        raise ChitError(revision.report)
    return revision.game, revision.report


def propose(table: ServedGame, correction: Correction, is_referee: bool) -> None:
    correction.told_to(table.game, correction.seat, _is_alone(table, correction.seat))
    others = [seat for seat in table.people if seat != correction.seat and not is_referee]
    _propose(table, Proposal(correction.seat, others, correction))


def _is_alone(table: ServedGame, seat: int | None) -> bool:
    return table.people == [seat]


def _propose(table: ServedGame, proposal: Proposal) -> None:
    with table.reseating() as seating:
        if seating.proposal:
            raise ChitError("Another change is waiting for an answer.")
        if proposal.needs:
            seating.proposal, seating.verdict = proposal, ("", 0)
        else:
            _make(table, proposal)


def respond(table: ServedGame, mark: str, seat: int | None, agrees: bool) -> None:
    """Play waits meanwhile, so any player can turn it down, and whoever asked can withdraw it."""
    with table.reseating() as seating:
        proposal = seating.proposal
        if not (proposal and proposal.mark == mark and seat in (proposal.by, *table.people)):
            raise StaleError("Nothing is waiting for an answer.")
        proposal.needs = [each for each in proposal.needs if each != seat]
        if agrees and proposal.needs:
            return
        seating.proposal, verdict = None, "The change that was asked for has been dropped."
        try:
            if agrees:
                _make(table, proposal)
                verdict = ""
        except ChitError as error:
            verdict = str(table.told(error, None))
        seating.verdict = verdict, len(table.game.log())


def _make(table: ServedGame, proposal: Proposal) -> None:
    game, save, correction = table.game, table.file.path, proposal.correction
    is_alone = _is_alone(table, proposal.by)
    changed = correction.made(game, is_alone) if correction else _revised(table, proposal)[0]
    if proposal.from_start and not (is_alone or changed.over):
        changed.note("The game has been replayed under new rules")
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
        "report": proposal.report,
        "details": details,
    }
