"""What a page is told of the decision in hand, and of the draft that has led to it."""

import re

from chitlang.dsl.things import Thing
from chitlang.dsl.values import Value
from chitlang.interpreter.frontends.drawing.looks import Data
from chitlang.interpreter.frontends.web import standing_orders
from chitlang.interpreter.frontends.web.drafts import Draft, Drafts, is_counter
from chitlang.interpreter.frontends.web.views import counter
from chitlang.interpreter.game import Game
from chitlang.interpreter.play.decisions import Decision, Option
from chitlang.interpreter.play.turns import is_out_of_turn
from chitlang.interpreter.secrecy.sight import Sight

_SO_FAR = re.compile(r" \(so far: .*\)$")
_MOST_NAMED = 3


def as_shown(draft: Draft, drafts: Drafts) -> Data:
    steps, run = draft.steps, draft.run
    is_open = not (draft.rest or draft.is_stuck)
    game = draft.game if is_open else steps[-1].asked
    decision = game.decision
    assert decision
    sight = game.sight(decision.player)
    open_to_all = {each.id for each in draft.options}
    options = [each for each in options_of(game) if each["id"] in open_to_all] if is_open else []
    offered = {each["counter"].get("id") for each in options if each["counter"]}
    named = [] if run else counters_named(sight, decision)
    picked = [
        {**_option(step.asked, step.option), "at": at}
        for at, step in enumerate(run, start=len(steps) - len(run))
        if step.option
    ]
    prompt = _shortened(decision.prompt, sight.say((*named,)), len(named))
    if draft.others and len(named) == 1:
        prompt = prompt.replace(sight.say(named[0]), f"these {len(draft.others) + 1}")
    return {
        "answers": draft.answers,
        "prompt": prompt,
        "options": options,
        "mentions": [counter(sight, t) for t in named if t.name not in offered],
        "earlier": [
            _option(step.asked, step.option)
            for step in steps[: len(steps) - len(run)]
            if step.option
        ],
        "group": _group(draft),
        "picked": picked,
        "first_options": options_of(run[0].asked) if picked and picked[0]["counter"] else [],
        "is_ready": bool(draft.rest),
        "may_run_on": is_open and drafts.may_run_on(draft),
        "is_own_turn": not is_out_of_turn(game.moment),
        "may_be_habit": is_open and standing_orders.may_be_habit(game),
    }


def counters_named(sight: Sight, decision: Decision) -> list[Thing]:
    mentioned = filter(sight.sees, decision.mentions)
    return [each for each in mentioned if is_counter(each) and sight.is_held(each)]


def _shortened(prompt: str, names: str, number: int) -> str:
    """Without what is shown as counters: those picked so far, and any long list."""
    prompt = _SO_FAR.sub("", prompt)
    return prompt.replace(names, f"these {number}") if number > _MOST_NAMED else prompt


def _group(draft: Draft) -> Data | None:
    """The last that was picked. It can be changed for as long as the draft lasts."""
    for at, step in reversed([*enumerate(draft.steps)]):
        if step.pool and (decision := step.asked.decision):
            sight = step.asked.sight(decision.player)
            counters = [counter(sight, each) for each in step.pool]
            return {
                "at": at,
                "counters": counters,
                "chosen": step.answer,
                "fits": not draft.is_stuck,
            }
    return None


def options_of(game: Game) -> list[Data]:
    decision = game.decision
    assert decision
    sight, default = game.sight(decision.player), decision.default
    return [_described(sight, decision, each, each is default) for each in decision.options]


def _option(game: Game, option: Option) -> Data:
    assert game.decision
    return _described(game.sight(option.player), game.decision, option, is_default=False)


def _described(sight: Sight, decision: Decision, option: Option, is_default: bool) -> Data:
    subject = decision.subject_of(option)
    ends = [_on_map(sight, each) for each in subject] if isinstance(subject, tuple) else []
    # A pair of places, or a piece and a place, is played by picking one and then the other.
    is_move = len(ends) == 2 and len({end["place"] for end in ends} - {None}) == 2
    where = (
        {"place": ends[1]["place"], "counter": None, "start": ends[0]}
        if is_move
        else _on_map(sight, subject)
    )
    found = {"id": option.id, "label": option.label, "is_default": is_default, **where}
    if isinstance(subject, Thing) and "Place" not in subject.kinds and sight.program.has_guidance:
        found["caution"] = sight.look("caution", subject)
        found["about"] = [] if where["counter"] else sight.look("card_text", subject)
    has_alikes = sight.program.has_guidance and sight.program.is_set("look_alikes")
    if has_alikes and isinstance(subject, Thing) and sight.sees(subject):
        alike = filter(sight.sees, sight.listing("look_alikes", subject))
        found["with"] = [each.name for each in alike]
    return found | {"is_bare": True} if subject is None else found


def _is_drawn(sight: Sight, thing: Thing) -> bool:
    return sight.is_held(thing) or not sight.sees(thing)


def _on_map(sight: Sight, subject: Value) -> Data:
    places = {place.name for place in sight.places_of(subject)}
    is_piece = isinstance(subject, Thing) and is_counter(subject) and _is_drawn(sight, subject)
    return {
        "place": places.pop() if len(places) == 1 else None,
        "counter": counter(sight, subject) if isinstance(subject, Thing) and is_piece else None,
    }
