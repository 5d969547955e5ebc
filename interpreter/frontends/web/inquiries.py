"""What a player can ask: a thing's figures, why a place is barred, odds and causes."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from chitlang.dsl import types
from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.things import Thing
from chitlang.interpreter.analysis.odds import NoContestError, Query, of_game
from chitlang.interpreter.explaining.answers import Explanation
from chitlang.interpreter.explaining.events import why_line
from chitlang.interpreter.explaining.figures import step
from chitlang.interpreter.explaining.refusals import why_not
from chitlang.interpreter.explaining.workings import UNKNOWN, Inquiry, Step, Working
from chitlang.interpreter.game import Game
from chitlang.interpreter.secrecy.sight import Sight

# Somebody is holding a mouse still, so a rough answer soon beats an exact one late.
_QUICKLY = Query(most_positions=600, samples=200, steps=8_000_000)


def about(game: Game, seat: int | None, name: str) -> dict[str, Any]:
    sight = game.sight(seat)
    thing = next((each for each in sight.all_of("Thing") if each.name == name), None)
    if not thing:
        raise ChitError("There is no such thing to be seen.")
    decision = game.decision_of(seat)
    refusal = None
    if decision and decision.player == seat and "Place" in thing.kinds:
        subjects = [decision.subject_of(option) for option in decision.options]
        places = [each for each in subjects if isinstance(each, Thing) and "Place" in each.kinds]
        if places and thing not in places:
            refusal = why_not(game.moment_of(seat), thing, seat).as_data()
    return {
        "title": sight.text("title", thing),
        "caption": sight.text("caption", thing),
        "refusal": refusal,
        "figures": [] if seat is None else _figures(game, sight, seat, thing),
    }


def _figures(game: Game, sight: Sight, seat: int, thing: Thing) -> list[dict[str, Any]]:
    """Each number about it that has a summary and that some rule can modify."""
    program, inquiry = game.program, Inquiry(state := game.moment_of(seat).state, seat)
    modified = {clause.target for clause in program.clauses}
    found = []
    for question in program.questions.values():
        if not (question.name in modified and question.about.summary and question.parameters):
            continue
        first, *others = (each.type for each in question.parameters)
        if not (types.fits(question.result, types.FRACTION) and types.fits(thing.type, first)):
            continue
        # A battle under way is the only one of its kind, and so needs no naming.
        made = [t for t in state.made if "Player" not in t.kinds and sight.sees(t)]
        fillers = [[t for t in made if types.fits(t.type, other)] for other in others]
        if any(len(each) != 1 for each in fillers):
            continue
        with suppress(ChitError):
            working = inquiry.work_out(question, (thing, *(each[0] for each in fillers)))
            if working.result is not UNKNOWN and (working.result or working.steps):
                steps = tuple(step(inquiry, working, each) for each in _telling(working))
                told = Explanation(question.about.summary, None, steps)
                figure = f"{program.in_words(question.name)} {inquiry.voice(working.result)}"
                found.append({"figure": figure, **told.as_data()})
    return found


def _telling(working: Working) -> Iterator[Step]:
    """Those that changed the number, or would have but for an exemption."""
    so_far = working.base
    for each in working.steps:
        if each.exemption or each.result not in (so_far, UNKNOWN):
            yield each
        so_far = so_far if each.result is UNKNOWN else each.result


def why(game: Game, seat: int | None, line: int) -> dict[str, Any]:
    """Lines are counted in the seat's own log, so a number tells nothing of the others'."""
    lines = game.sight(seat).lines()
    if line not in range(len(lines)):
        raise ChitError("The log has no such line.")
    return why_line(game.moment_of(seat), *lines[line], seat).as_data()


def odds(game: Game, seat: int | None, option_id: str | None) -> dict[str, Any] | None:
    if not (decision := game.decision_of(seat)):
        return None
    option = next((each for each in decision.options if each.id == option_id), None)
    with suppress(NoContestError):
        found = of_game(game, decision.player, _QUICKLY, option)
        if len(found.outcomes) > 1:
            return {**found.as_data(), "subject": found.subject, "basis": found.basis}
    return None
