"""Which routines may wait for a player or a die."""

from collections import defaultdict

from chitlang.dsl import code
from chitlang.dsl.graphs import reachable
from chitlang.dsl.program import Program
from chitlang.interpreter.runtime.registry import BUILTINS, Pause


def interactive(program: Program) -> frozenset[str]:
    callers: dict[str | None, set[str]] = defaultdict(set)
    for routine in program.routines.values():
        for name in code.called_names(*routine.body):
            callers[name].add(routine.name)
    for occasion in program.occasions.values():
        for part in (occasion.effect, *occasion.steps):
            callers[part].add(occasion.name)
    for clause in program.clauses:
        if clause.routine:
            callers[clause.routine].add(clause.target)
    waiting = (name for name, each in BUILTINS.items() if each.pauses is Pause.FOR_AN_ANSWER)
    return frozenset(reachable(waiting, callers.__getitem__))
