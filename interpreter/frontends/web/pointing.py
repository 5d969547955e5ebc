"""The answers to pointing at something. Each comes in parts, the quickest first."""

from collections.abc import Iterator

from chitlang.interpreter.analysis.forecasts import Forecast, enemies_near
from chitlang.interpreter.frontends.drawing.looks import Data
from chitlang.interpreter.frontends.web import cards, inquiries, views
from chitlang.interpreter.frontends.web.drafts import Draft
from chitlang.interpreter.frontends.web.requests import Given, answers_in, field
from chitlang.interpreter.frontends.web.seats import Visitor
from chitlang.interpreter.game import Game

_FEWEST_TRIALS = 6


def card(visitor: Visitor, given: Given) -> Iterator[Data]:
    """Of a place, a thing, or a thing in a place; now, or at a step of the game's history."""
    (game, seat), step = visitor.look(), field(given, "step", int | None)
    sight = views.at_step(game, seat, step).sight(seat)
    names = {part: name for part in ("place", "thing") if (name := field(given, part, str | None))}
    yield {part: cards.card(sight, cards.seen(sight, name)) for part, name in names.items()}


def detail(visitor: Visitor, given: Given) -> Iterator[Data]:
    """Why the place is barred, if it is; and the thing's figures."""
    (game, seat), table = visitor.look(), visitor.table
    place, thing = (field(given, part, str | None) for part in ("place", "thing"))
    if seat is None:
        return
    if place and given.get("is_barred"):
        game, draft = _draft(visitor, given)
        barred = next((d for d in (draft, *draft.others) if not d.option_for(place)), draft)
        asked = game, seat, barred.ids, place
        yield {"refusal": table.workers.run("explaining", table.name, inquiries.refusal, *asked)}
    if thing:
        about = game, seat, field(given, "step", int | None), thing
        yield {"figures": table.workers.run("explaining", table.name, inquiries.figures, *about)}


def ways(visitor: Visitor, given: Given) -> Iterator[Data]:
    """The route to each place on offer, and then the cost of each that is too far."""
    (game, draft), table = _draft(visitor, given), visitor.table
    asked = game, draft.decision.player, draft.ids
    if routes := table.workers.run("explaining", table.name, inquiries.routes, *asked):
        yield {"routes": routes}
        yield {"far": table.workers.run("explaining", table.name, inquiries.far_costs, *asked)}


def odds(visitor: Visitor, given: Given) -> Iterator[Data]:
    """Of the battle under way, or else of the one at a place, after a draft and an option."""
    (game, draft), table = _draft(visitor, given), visitor.table
    seat, option = draft.decision.player, field(given, "option", str | None)
    ids = (*draft.ids, *draft.rest, *[option] * bool(option))
    ids += tuple(id_ for each in draft.repeats for id_ in (*each, option) if option)
    if not game.program.has_guidance:
        if option in (each.id for each in draft.decision.options):
            asked = game, seat, ids
            yield {
                "outcomes": table.workers.run("reckoning", table.name, inquiries.outcomes, *asked)
            }
        return
    sight = draft.game.sight(seat)
    place = None if sight.battle() else field(given, "place", str | None)
    if not (sight.battle() or (place and enemies_near(sight, cards.seen(sight, place)))):
        return
    yield {"is_working": True}
    found = Forecast()
    while not found.is_done:
        about = game, seat, ids, place, found, draft.number
        found = table.workers.run("reckoning", table.name, inquiries.forecast, *about)
        is_worth_telling = sum(each.total() for each in found.batches) >= _FEWEST_TRIALS
        yield {"forecast": found.as_data()} if is_worth_telling else {}


def _draft(visitor: Visitor, given: Given) -> tuple[Game, Draft]:
    with (table := visitor.table).lock:
        return table.game, table.draft(visitor.seat, field(given, "ticket", str), answers_in(given))


ANSWERS = {each.__name__: each for each in (card, detail, ways, odds)}
