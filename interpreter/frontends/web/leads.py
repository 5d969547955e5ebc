"""What can be done about a place that is clicked while the options name none.

Where the rules ask for an order first and a place afterwards, a player may still begin on the map.
"""

from collections.abc import Iterator
from itertools import islice

from chitlang.interpreter.frontends.drawing.looks import Data
from chitlang.interpreter.frontends.web.choices import options_of
from chitlang.interpreter.frontends.web.drafts import Answer, Draft, Drafts

_MOST_ORDERS, _MOST_TRIED = 8, 60


def about(place: str, draft: Draft, drafts: Drafts) -> Data:
    """`leads` are orders for that place, and `moves` are orders that it can supply counters for."""
    options = [] if draft.rest or draft.is_stuck else options_of(draft.game)
    orders = [each for each in options if not (each["place"] or each.get("is_bare"))]
    aims = [aim for order in orders[:_MOST_ORDERS] for aim in _aims(order, draft, drafts)]
    others = islice((each for each in aims if each["place"] != place), _MOST_TRIED)
    moves = [
        aim | {"answers": answers, "start": {"place": place, "counter": None}}
        for aim in others
        if (answers := _sources(aim, drafts).get(place))
    ]
    # With its counters in hand, an order that brings others to it would read the wrong way round.
    leads = [a for a in aims if a["place"] == place and not (moves and _sources(a, drafts))]
    return {"leads": leads, "moves": moves}


def _aims(order: Data, draft: Draft, drafts: Drafts) -> Iterator[Data]:
    usual = {"counter": None, "is_default": False, "order": order["label"]}
    return (each | usual for each in _next_places([*draft.answers, order["id"]], drafts))


def _sources(aim: Data, drafts: Drafts) -> dict[str, list[Answer]]:
    found = _next_places(aim["answers"], drafts, passing=aim["place"])
    return {each["place"]: each["answers"] for each in found}


def _next_places(answers: list[Answer], drafts: Drafts, passing: str = "") -> list[Data]:
    """Each as an option, with all the answers that pick it. An only one is not asked for."""
    later = drafts.after(answers)
    sight = later.steps[0].asked.sight(later.decision.player)
    for id_ in drafts.unasked_after(answers):
        only = sight.named(id_.rpartition(":")[2])
        if only and "Place" in only.kinds and only.name != passing:
            return [
                {
                    "id": id_,
                    "label": sight.text("title", only),
                    "place": only.name,
                    "answers": answers,
                }
            ]
    onward = [] if later.rest else options_of(later.game)
    places = (each for each in onward if each["place"] and not each["counter"])
    return [each | {"answers": [*answers, each["id"]]} for each in places]
