"""Blind choices: the order of options that hold hidden things, and lots among those alike."""

from functools import partial

from chitlang.dsl.program import Site
from chitlang.dsl.values import Value
from chitlang.interpreter.runtime.pauses import Asking, Group, Rolling
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.viewpoint import Viewpoint


def options_as_seen(state: State, viewpoint: Viewpoint, asking: Asking) -> Asking:
    """A default that is hidden, or is so by coming first, would give away the rules' own order."""

    def arranged(group: Group) -> Group:
        if not viewpoint.hides(group.subjects):
            return group
        subjects = viewpoint.arranged(group.subjects, partial(group.label_for, state, viewpoint))
        is_telling = any(viewpoint.hides(d) or d is group.subjects[0] for d in group.defaults)
        defaults = (subjects[0],) if is_telling else group.defaults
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
