"""What takes time to answer, and so is asked of a worker: figures, refusals, routes and odds."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from math import ceil
from random import Random
from typing import Any

from attrs import asdict

from chitlang.dsl import types
from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.things import Thing
from chitlang.interpreter.analysis import forecasts
from chitlang.interpreter.analysis.forecasts import Forecast
from chitlang.interpreter.analysis.odds import NoContestError, Query, of_game
from chitlang.interpreter.explaining.answers import Explanation
from chitlang.interpreter.explaining.events import why_line
from chitlang.interpreter.explaining.figures import step
from chitlang.interpreter.explaining.reach import Reach, reach_after
from chitlang.interpreter.explaining.refusals import FORBIDDEN, why_not
from chitlang.interpreter.explaining.workings import UNKNOWN, Inquiry, Step, Working
from chitlang.interpreter.frontends.drawing.looks import Data
from chitlang.interpreter.frontends.web import views
from chitlang.interpreter.frontends.web.cards import seen
from chitlang.interpreter.frontends.web.choices import counters_named
from chitlang.interpreter.game import Game
from chitlang.interpreter.play import history
from chitlang.interpreter.play.decisions import Decision
from chitlang.interpreter.secrecy.imagination import imagine
from chitlang.interpreter.secrecy.sight import Sight

# Somebody is holding a mouse still, so a rough answer soon beats an exact one late.
_QUICKLY = Query(most_positions=600, samples=200, steps=8_000_000)
_MOST_REASONS = 3

Ids = tuple[str, ...]
"""The options of a draft."""


def _drafted(game: Game, seat: int, ids: Ids) -> Game:
    return game.at(_after(game.moment_of(seat), ids)) if ids else game


@lru_cache(maxsize=2)
def _after(moment: history.Moment, ids: Ids) -> history.Moment:
    for id_ in ids:
        moment = history.advance(moment, id_, history.by_hand)
    return moment


def refusal(game: Game, seat: int, ids: Ids, name: str) -> Data:
    """Why a place is not on offer, in the rules' own summaries."""
    game = _drafted(game, seat, ids)
    sight = game.sight(seat)
    told = why_not(game.moment_of(seat), place := seen(sight, name), seat)
    is_forbidden = told.text.endswith(FORBIDDEN)
    if not is_forbidden and (words := _in_the_games_words(sight, game.decision_of(seat), place)):
        return {"text": told.text, "reasons": [{"text": each, "source": None} for each in words]}
    # A scenario's summary is no reason, and nor is a question that was asked on the way.
    vague = {*game.program.scenarios, *game.program.questions}
    parts = [part for part in told.parts if not (part.source and part.source.name in vague)]
    reasons = {
        part.source.summary if part.source else part.text: part.source and asdict(part.source)
        for part in parts
    }
    plain = [{"text": text, "source": source} for text, source in reasons.items() if text]
    return {"text": told.text, "reasons": plain[:_MOST_REASONS]}


def _in_the_games_words(sight: Sight, decision: Decision | None, place: Thing) -> list[str]:
    counters = counters_named(sight, decision) if decision and sight.program.has_guidance else []
    return sight.look("why_barred", counters[0], place) if counters else []


def routes(game: Game, seat: int, ids: Ids) -> dict[str, list[str]]:
    reach = _reach(game.moment_of(seat), seat, ids)
    return {str(way[-1]): [*map(str, way)] for way in (reach.routes if reach else ())}


def far_costs(game: Game, seat: int, ids: Ids) -> Data | None:
    if not (reach := _reach(game.moment_of(seat), seat, ids)):
        return None
    costs = {place.name: ceil(cost) for place, cost in reach.costs_beyond().items()}
    return {"costs": costs, "allowance": game.sight(seat).say(reach.allowance)}


@lru_cache(maxsize=1)
def _reach(moment: history.Moment, seat: int, ids: Ids) -> Reach | None:
    """In an imagined world, since a search beyond the allowance could come upon a secret."""
    has_secrets = moment.state.engine.keeps_secrets
    return reach_after(imagine(moment, seat, Random(0)) if has_secrets else moment.state, ids)


def figures(game: Game, seat: int, at_step: int | None, name: str) -> list[Data]:
    game = views.at_step(game, seat, at_step)
    return _figures(game, sight := game.sight(seat), seat, seen(sight, name))


def _figures(game: Game, sight: Sight, seat: int, thing: Thing) -> list[dict[str, Any]]:
    """Each number about it that has a summary, and that rules have changed."""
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
            steps = tuple(step(inquiry, working, each) for each in _telling(working))
            # The first rule to speak of one of the library's numbers only gives it a meaning.
            if working.result is not UNKNOWN and len(steps) > program.is_library(question.span):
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


def forecast(
    game: Game, seat: int, ids: Ids, name: str | None, so_far: Forecast, number: int
) -> Forecast:
    place = seen(game.sight(seat), name) if name else None
    return forecasts.extended(game, seat, ids, place, so_far, number)


def outcomes(game: Game, seat: int, ids: Ids) -> Data | None:
    """For a game that does not say what a battle is: how what the last option starts may end."""
    game = _drafted(game, seat, ids[:-1])
    options = decision.options if (decision := game.decision_of(seat)) else ()
    with suppress(NoContestError):
        found = of_game(game, seat, _QUICKLY, next(each for each in options if each.id == ids[-1]))
        if len(found.outcomes) > 1:
            return {**found.as_data(), "subject": found.subject, "basis": found.basis}
    return None
