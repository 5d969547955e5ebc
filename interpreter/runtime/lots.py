"""Blind choices: the order of options that hold hidden things, and lots among those alike."""

from collections.abc import Sequence
from functools import partial

from chitlang.dsl.program import Site
from chitlang.dsl.values import Value
from chitlang.interpreter.runtime.pauses import Asking, Group, Rolling
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.viewpoint import Viewpoint
from chitlang.interpreter.runtime.walking import things_in


def options_as_seen(
    state: State, viewpoint: Viewpoint, asking: Asking, is_in_name_order: bool = False
) -> Asking:
    """If the options may follow hidden things' names, those that hold one are put in order too."""

    def arranged(group: Group) -> Group:
        holders = viewpoint.holders_of_hidden(group.subjects) if is_in_name_order else set()
        if not (holders or viewpoint.hides(group.subjects)):
            return group

        def is_telling(value: Value) -> bool:
            return viewpoint.hides(value) or not holders.isdisjoint(things_in(value))

        subjects: Sequence[Value] = group.subjects
        if holders:
            subjects = sorted(subjects, key=lambda s: viewpoint.look(s) if is_telling(s) else ())
        subjects = viewpoint.arranged(subjects, partial(group.label_for, state, viewpoint))
        # A default that is hidden, or is so by coming first, would give away the rules' own order.
        is_moved = any(is_telling(each) or each is group.subjects[0] for each in group.defaults)
        defaults = (subjects[0],) if is_moved else group.defaults
        return group._replace(subjects=tuple(subjects), defaults=defaults)

    return asking._replace(groups=tuple(map(arranged, asking.groups)))


def lot_for(state: State, asking: Asking, answer: Value) -> Rolling | None:
    """Options that look alike still stand in the order of their names."""
    viewpoint = Viewpoint(state, asking.player)
    if not viewpoint.hides(answer):
        return None
    group, chosen = asking.option(answer)

    def look(subject: Value) -> object:
        return viewpoint.look(subject), group.label_for(state, viewpoint, subject)

    wanted = look(chosen)
    alike = [each for each in group.subjects if viewpoint.hides(each) and look(each) == wanted]
    if len(alike) < 2:
        return None
    site = Site(state.engine.program.questions["may_see"].span, "")
    answers = tuple(asking.answer(group, each) for each in alike)
    return Rolling(site, "", answers, (1,) * len(answers), is_lot=True)
