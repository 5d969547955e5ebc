"""What play comes to, and in what order. The rest is for drawing, the computer or the tests."""

from collections import defaultdict
from collections.abc import Iterator

from chitlang.dsl import code
from chitlang.dsl.linking import Linked
from chitlang.dsl.program import Clause, Program

_ASKED_BY_THE_ENGINE = ("may_see", "disguise", "shows_stack_order")
_WORDING = ("title", "caption")
"""The log asks for these, but they decide nothing."""


def reached_in_play(program: Program, linked: Linked) -> dict[str, int]:
    """Numbered as a game first comes to them, by their anchors in the book."""
    aimed_at = defaultdict[str, list[Clause]](list)
    for clause in program.clauses:
        aimed_at[clause.target].append(clause)

    preferences = {each.span for goal in linked.goals.values() for each in goal.preferences}

    def decides_nothing(node: code.Code) -> bool:
        """The computer's goals are compiled into the decisions, and so is their wording."""
        if isinstance(node, code.Call):
            return node.name == "@text"
        return isinstance(node, code.Function) and node.span in preferences

    def called(*roots: code.Code) -> list[str]:
        """From left to right."""
        nodes = code.walk(*roots, skips=decides_nothing)
        return [node.name for node in nodes if isinstance(node, code.Call)][::-1]

    def onward(name: str) -> Iterator[str]:
        if occasion := program.occasions.get(name):
            yield from (*occasion.steps, occasion.effect or "")
        if question := program.questions.get(name):
            yield from called(question.base)
        if routine := program.routines.get(name):
            yield from called(*routine.body)
        for clause in aimed_at.get(name, ()):
            conditions = (guard.condition for guard in (clause.guard, *clause.exemptions))
            yield from (*called(*conditions, clause.amount), clause.routine)
            yield f"rule-{clause.rule.name}"

    order: dict[str, int] = {}
    watching = (c.target for c in program.clauses if c.action == "whenever")
    starts = [each.routine for each in program.scenarios.values()]
    waiting = [*starts, *watching, *program.presence.values(), *_ASKED_BY_THE_ENGINE][::-1]
    while waiting:
        if (name := waiting.pop()) and name not in order and name not in _WORDING:
            order[name] = len(order)
            waiting += reversed([*onward(name)])
    return {(n if n.startswith("rule-") else f"term-{n}"): at for n, at in order.items()}
