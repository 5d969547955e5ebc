"""A choice among options that the player cannot tell apart is settled by lot."""

from chitlang.dsl.program import Site
from chitlang.dsl.values import Value
from chitlang.interpreter.runtime.pauses import Asking, Rolling
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.viewpoint import Viewpoint


def lot_for(state: State, asking: Asking, answer: Value) -> Rolling | None:
    """Such options stand in the order of their names, which would give them away."""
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
