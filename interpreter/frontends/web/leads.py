"""What can be done about a place that is clicked while the options name none.

Where the rules ask for an order first and a place afterwards, a player may still begin on the map.
"""

from chitlang.interpreter.frontends.drawing.looks import Data
from chitlang.interpreter.frontends.web.choices import options_of
from chitlang.interpreter.frontends.web.drafts import Answer, Draft, Drafts

_MOST_ORDERS, _MOST_TRIED = 8, 60


def about(place: str, draft: Draft, drafts: Drafts) -> Data:
    """`leads` are orders for that place, and `moves` are orders that it can supply counters for."""
    options = [] if draft.rest or draft.is_stuck else options_of(draft.game)
    orders = [each for each in options if not (each["place"] or each.get("is_bare"))]
    leads: list[Data] = []
    moves: list[Data] = []
    for order in orders[:_MOST_ORDERS]:
        usual = {"counter": None, "is_default": False, "order": order["label"]}
        aims = [each | usual for each in _next_places([*draft.answers, order["id"]], drafts)]
        is_a_move = bool(aims and _is_manned(place, draft) and _sources(aims[0], drafts))
        # With its counters in hand, an order that brings others to it would read the wrong way.
        leads += (each for each in aims if each["place"] == place and not is_a_move)
        for aim in aims[:_MOST_TRIED] if is_a_move else ():
            if answers := _sources(aim, drafts).get(place):
                moves.append(aim | {"answers": answers, "start": {"place": place, "counter": None}})
    return {"leads": leads, "moves": moves}


def _is_manned(place: str, draft: Draft) -> bool:
    sight = draft.game.sight(draft.decision.player)
    counters = sight.contents(there) if (there := sight.named(place)) else ()
    return any(sight.player_of(each) is sight.viewer for each in counters)


def _sources(aim: Data, drafts: Drafts) -> dict[str, list[Answer]]:
    """Places that are asked for next are where it starts, if the player has counters in each."""
    found = _next_places(aim["answers"], drafts, passing=aim["place"])
    are_manned = all(_is_manned(each["place"], drafts.after([])) for each in found)
    return {each["place"]: each["answers"] for each in found if are_manned}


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
