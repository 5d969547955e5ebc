"""Warns of a mod's clause, inside a piece, about what is settled before pieces are out."""

from collections import defaultdict
from collections.abc import Iterable

from chitlang.dsl import code
from chitlang.dsl.diagnostics import Diagnostic, Label
from chitlang.dsl.graphs import reachable
from chitlang.dsl.program import Clause, Guard, Program, as_typed


def early_clauses(program: Program) -> list[Diagnostic]:
    """A piece's own rules wait until it is in play."""
    suspects = {
        guard.key: (clause, guard)
        for clause in program.clauses
        for guard in (clause.guard, *clause.exemptions)
        if guard.span.source.name in program.mods and clause.target in program.questions
        if (thing := program.aliases.get(program.owners.get(guard.rule.name, "")))
        and program.presence.keys() & thing.type.kinds
    }
    early = _asked_only_in_setting_up(program) if suspects else {}
    return [
        _warning(program, clause, guard)
        for clause, guard in suspects.values()
        if any(
            clause.target in names for name, names in early.items() if _is_in(program, clause, name)
        )
    ]


def _is_in(program: Program, clause: Clause, scenario: str) -> bool:
    owner = as_typed(program.owners.get(clause.rule.name, ""))
    return owner == scenario or owner not in program.scenarios


def _asked_only_in_setting_up(program: Program) -> dict[str, set[str]]:
    """By scenario. Setting up is all that comes before the first sequence."""
    found = {}
    for name, scenario in program.scenarios.items():
        leads_to = _links(program, (c for c in program.clauses if _is_in(program, c, name)))
        body, early = program.routines[scenario.routine].body, set[str]()
        asked = [reachable(code.called_names(each), leads_to.__getitem__) for each in body]
        while asked and not any(_is_a_sequence(program, each) for each in asked[0]):
            early |= asked.pop(0)
        found[name] = early.difference(*asked) if asked else set()
    return found


def _is_a_sequence(program: Program, name: str) -> bool:
    return name in program.occasions and bool(program.occasions[name].steps)


def _links(program: Program, clauses: Iterable[Clause]) -> dict[str, set[str]]:
    links: dict[str, set[str]] = defaultdict(set)
    for name, routine in program.routines.items():
        links[name] |= code.called_names(*routine.body)
    for name, question in program.questions.items():
        links[name] |= code.called_names(question.base)
    for name, occasion in program.occasions.items():
        links[name] |= {occasion.effect or "", *occasion.steps}
    for clause in (each for each in clauses if not each.rule.is_invariant):
        tests = (guard.condition for guard in (clause.guard, *clause.exemptions))
        links[clause.target] |= {clause.routine, *code.called_names(clause.amount, *tests)}
    return links


def _warning(program: Program, clause: Clause, guard: Guard) -> Diagnostic:
    piece = program.owners[guard.rule.name]
    cause = (
        f"`{clause.target}` is asked while setting up, and this waits until `{piece}` is in play"
    )
    line = guard.span.text.strip().partition("\n")[0].replace("self", piece)
    hint = f"Move it out of the piece, into a `rule` of its own: {line}"
    return Diagnostic("This comes too late", (Label(guard.span, cause),), hint)
