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
        if (answers := _on_to(place, aim["answers"], drafts))
    ]
    return {"leads": [each for each in aims if each["place"] == place], "moves": moves}


def _aims(order: Data, draft: Draft, drafts: Drafts) -> Iterator[Data]:
    """The places that are offered next, each as one option with all the answers that pick it."""
    answers = [*draft.answers, order["id"]]
    later, sight = drafts.after(answers), draft.game.sight(draft.decision.player)
    unasked = filter(None, map(sight.named, _unasked_names(answers, drafts)))
    if only := next((each for each in unasked if "Place" in each.kinds), None):
        found = [{"id": order["id"], "label": sight.text("title", only), "place": only.name}]
    else:
        onward = [] if later.rest else options_of(later.game)
        found = [each | {"answers": [*answers, each["id"]]} for each in onward if each["place"]]
    usual = {"answers": answers, "counter": None, "order": order["label"]}
    return (usual | each | {"is_default": False} for each in found if not each.get("counter"))


def _unasked_names(answers: list[Answer], drafts: Drafts) -> list[str]:
    return [id_.rpartition(":")[2] for id_ in drafts.unasked_after(answers)]


def _on_to(place: str, answers: list[Answer], drafts: Drafts) -> list[Answer] | None:
    """With one more that picks the place, unless that is the only one and so is not asked."""
    if place in _unasked_names(answers, drafts):
        return answers
    later = drafts.after(answers)
    onward = None if later.rest else later.option_for(place)
    return [*answers, onward.id] if onward else None
