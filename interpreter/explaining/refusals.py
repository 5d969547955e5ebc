"""Why something is not on offer: the refusals that were met in drawing up the decision."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, TypeGuard

from chitlang.dsl import types
from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.things import Thing
from chitlang.dsl.values import type_of
from chitlang.interpreter.explaining.answers import Explanation, reference
from chitlang.interpreter.explaining.figures import step, told
from chitlang.interpreter.explaining.recorder import Recorder
from chitlang.interpreter.explaining.workings import Inquiry, Working
from chitlang.interpreter.play.blame import paused_at
from chitlang.interpreter.play.decisions import Decision
from chitlang.interpreter.play.history import Moment
from chitlang.interpreter.runtime.pauses import Asking
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.walking import things_in

FORBIDDEN = "is not allowed"
_MOST_MOMENTS = 6
_MOST_CONSULTED = 3


def why_not(present: Moment, thing: Thing, seat: int | None) -> Explanation:
    state = present.state
    decision = Decision(state) if isinstance(state.pending, Asking) else None
    if not decision or seat not in (None, decision.player):
        raise ChitError("`why not` is about your own decision, and you have none to make now.")
    inquiry = Inquiry(state, seat)
    name = inquiry.voice(thing)
    if any(decision.subject_of(option) is thing for option in decision.options):
        return Explanation(f"{name} is on offer.")
    seen: list[Working] = []
    for moment in _same_position(present, decision.player):
        seen += _consulted(inquiry, moment)
        workings = [each for each in seen if _is_about(each, thing)]
        if reasons := _forbidding(inquiry, workings):
            return Explanation(f"{name} {FORBIDDEN}", None, reasons)
    places = set(filter(_is_place, map(decision.subject_of, decision.options)))
    search = next((w for w in seen if places and any(places <= s[2] for s in w.searches)), None)
    # Other searches, such as for supply or for other pieces, have nothing to do with this choice.
    on_the_way = [*search.walk()] if search else seen
    if reasons := _forbidding(inquiry, _ways_in(inquiry, on_the_way, thing)):
        return Explanation(f"{name} {FORBIDDEN}", None, reasons)
    too_far = _too_far(inquiry, search, thing, places)
    neighbours = thing.printed.get("neighbours", ())
    around = [w for w in on_the_way if any(_is_about(w, each) for each in neighbours)]
    if reasons := _forbidding(inquiry, around):
        verdict = f"{name} is out of reach" if too_far else f"The ways to {name} are barred"
        return Explanation(verdict, None, (*too_far, *reasons))
    refused = [each for each in workings if each.result is False and not each.question.stages]
    numbers = [each for each in workings if each.steps and each.question.stages]
    consulted = {each.question: each for each in reversed([*refused, *numbers])}
    parts = [told(inquiry, each) for each in list(consulted.values())[::-1][:_MOST_CONSULTED]]
    if too_far:
        return Explanation(f"{name} is out of reach", None, (*too_far, *parts))
    return Explanation(f"{name} is not among the choices", None, (*_asker(state), *parts))


def _same_position(moment: Moment, seat: int) -> Iterator[Moment]:
    """A picker works out its pool once, and then asks several times."""
    for _ in range(_MOST_MOMENTS):
        yield moment
        earlier = moment.previous
        if not earlier or moment.moves[0].seat != seat or not _alike(earlier.state, moment.state):
            return
        moment = earlier


def _alike(one: State, other: State) -> bool:
    return one.columns == other.columns and one.made == other.made and one.log is other.log


def _consulted(inquiry: Inquiry, moment: Moment) -> Iterator[Working]:
    recorder = Recorder([moment], inquiry.seat)
    seen: set[Any] = set()
    for asked in recorder.asked:
        # What was asked in a step or an event that is over was asked for something else.
        is_open = asked.state.causes == recorder.state.causes[: len(asked.state.causes)]
        is_fresh = is_open and _alike(asked.state, recorder.state)
        if is_fresh and not inquiry.voice.hides(asked.arguments):
            with suppress(ChitError):
                top = inquiry.work_out(asked.question, asked.arguments)
                if top not in seen:
                    seen.add(top)
                    yield from top.walk()


def _is_about(working: Working, thing: Thing) -> bool:
    """A step is about where it ends, so of several places only the last counts. So is a route."""
    if _is_place(thing):
        places = [*filter(_is_place, working.arguments)]
        return (places or [*filter(_is_place, things_in(working.arguments))])[-1:] == [thing]
    return thing in things_in(working.arguments)


def _is_place(value: object) -> TypeGuard[Thing]:
    return isinstance(value, Thing) and "Place" in value.kinds


def _ways_in(inquiry: Inquiry, seen: list[Working], place: Thing) -> list[Working]:
    """A step into a place that no route came near is tried from each side. All must be refused."""
    steps = (w for w in seen if not w.question.stages and sum(map(_is_place, w.arguments)) == 2)
    for model in {each.question: each for each in steps}.values():
        parameters, tried = model.question.parameters, []
        for neighbour in place.printed.get("neighbours", ()):
            ends = iter((neighbour, place))
            given = tuple(next(ends) if _is_place(each) else each for each in model.arguments)
            if all(map(types.fits, map(type_of, given), (each.type for each in parameters))):
                with suppress(ChitError):
                    tried.append(inquiry.work_out(model.question, given))
        if tried and all(each.result is False for each in tried) and _is_for_routes(model, seen):
            return tried
    return []


def _is_for_routes(step: Working, seen: list[Working]) -> bool:
    return any(
        step in inner.inner for each in seen if each.searches for inner in (each, *each.inner)
    )


def _too_far(
    inquiry: Inquiry, search: Working | None, place: Thing, places: set[Thing]
) -> tuple[Explanation, ...]:
    """If one search for routes found all the places on offer, and not this one."""
    voice = inquiry.voice
    for start, allowance, reached in search.searches if search else ():
        if places <= reached and _is_place(place) and place not in reached:
            return (
                Explanation(f"No open way from {voice(start)} costs {voice(allowance)} or less"),
            )
    return ()


def _forbidding(inquiry: Inquiry, workings: list[Working]) -> tuple[Explanation, ...]:
    reasons: dict[object, Explanation] = {}
    for working in workings:
        for taken in working.steps:
            if taken.clause.action == "forbid" and not taken.exemption:
                text = inquiry.voice.answer(working.question.name, working.arguments, False)
                source = step(inquiry, working, taken).source
                reasons.setdefault(taken.clause.rule, Explanation(text, source))
    return tuple(reasons.values())


def _asker(state: State) -> Iterator[Explanation]:
    program = state.engine.program
    for span in paused_at(state):
        if not program.is_library(span) and (entry := program.entry_at(span)):
            text = f"The choices come from {program.in_words(entry.name)}"
            yield Explanation(text, reference(program, entry, span))
            return
