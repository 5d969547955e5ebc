"""A choice among things that the player cannot tell apart is settled by lot."""

from typing import Any

from chitlang.dsl.program import Site
from chitlang.dsl.things import Thing
from chitlang.interpreter.runtime.pauses import Asking, Group, Rolling
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.text import can_see


def lot_for(state: State, asking: Asking, answer: Any) -> Rolling | None:
    """Such options stand in the order of their names, which would give them away."""
    name, chosen = answer if asking.is_menu else ("", answer)
    if type(chosen) is not Thing or can_see(state, asking.player, chosen):
        return None
    group = next(each for each in asking.groups if each.name == name)
    look = _look(state, asking, group, chosen)
    alike = [each for each in group.subjects if _look(state, asking, group, each) == look]
    if len(alike) < 2:
        return None
    site = Site(state.engine.program.questions["may_see"].span, "")
    answers = tuple(asking.answer(group, each) for each in alike)
    return Rolling(site, "", answers, (1,) * len(answers))


def _look(state: State, asking: Asking, group: Group, subject: Any) -> Any:
    """What tells an option apart: its label and where it lies; or its place in a stack."""
    if type(subject) is not Thing or can_see(state, asking.player, subject):
        return subject
    fields = state.engine.program.fields
    links = [f for f in fields if f.listing and f.kind in subject.type.kinds]
    holders = [state.read(link, subject) for link in links]
    for link, holder in zip(links, holders, strict=True):
        if (
            link.listing
            and link.listing.stacked
            and holder
            and state.engine.function("shows_stack_order")(state, 0, holder)
        ):
            return subject
    return group.label_for(state, asking.player, subject), holders
