"""Which of a game's options bear on each of its scenarios."""

from chitlang.dsl import code
from chitlang.dsl.graphs import reachable
from chitlang.dsl.program import Program, as_typed
from chitlang.dsl.things import Field


def options_by_scenario(program: Program) -> dict[str, list[Field]]:
    """All but those that only other scenarios come to read."""
    read = {name: _fields_read(program, name) for name in program.scenarios}
    options = [field for field in program.fields if field.is_option]
    unread = set(options).difference(*read.values())
    return {name: [f for f in options if f in own | unread] for name, own in read.items()}


def _fields_read(program: Program, scenario: str) -> set[Field]:
    others = program.scenarios.keys() - {scenario}
    clauses = [
        c for c in program.clauses if as_typed(program.owners.get(c.rule.name, "")) not in others
    ]
    guards = [guard for clause in clauses for guard in (clause.guard, *clause.exemptions)]
    always = [*(guard.condition for guard in guards), *(clause.amount for clause in clauses)]

    def body(name: str) -> list[code.Code]:
        question, routine = program.questions.get(name), program.routines.get(name)
        return [*([question.base] if question else ()), *(routine.body if routine else ())]

    def onward(name: str) -> set[str]:
        occasion = program.occasions.get(name)
        parts = (occasion.effect or "", *occasion.steps) if occasion else ()
        return {*parts, *code.called_names(*body(name))}

    starts = {program.scenarios[scenario].routine, *(clause.routine for clause in clauses)}
    names = reachable(starts | code.called_names(*always), onward)
    nodes = code.walk(*always, *(part for name in names for part in body(name)))
    return {node.field for node in nodes if isinstance(node, code.Read)}
