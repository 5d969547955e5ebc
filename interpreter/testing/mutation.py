"""Knocks out each rule, clause, step and event in turn, to see whether any example notices."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from attrs import frozen

from chitlang.dsl.program import Program
from chitlang.dsl.source import Span
from chitlang.interpreter.rules import Rules
from chitlang.interpreter.testing.examples import Result, failure_of, rule_of


@frozen
class Mutant:
    name: str
    """A rule's, a step's or an event's name, or a clause's key."""
    span: Span


def mutants(program: Program) -> list[Mutant]:
    """A rule of one clause is tried once."""
    clauses: dict[str, dict[str, Span]] = defaultdict(dict)
    for clause in program.clauses:
        for guard in (clause.guard, *clause.exemptions):
            clauses[guard.rule.name][guard.key] = guard.span
    found = []
    for name in program.own_rules:
        found += [Mutant(name, program.rules[name].span)] * bool(clauses[name])
        if len(clauses[name]) > 1:
            found += (Mutant(key, span) for key, span in sorted(clauses[name].items()))
    for name, occasion in program.occasions.items():
        has_effect = occasion.effect and program.routines[occasion.effect].body
        if has_effect and not program.is_library(occasion.span):
            found.append(Mutant(name, occasion.span))
    return found


def unpinned(
    rules: Rules,
    results: Sequence[Result],
    progress: Callable[[list[Mutant]], Iterable[Mutant]] = iter,
) -> list[Mutant]:
    """Only passing examples that fired the rule are run, those that fired least first."""
    witnesses = defaultdict(list)
    for result in sorted(results, key=lambda result: len(result.fired)):
        for name in {*result.fired, *map(rule_of, result.fired)} if not result.failure else ():
            witnesses[name].append(result.example)
    return [
        mutant
        for mutant in progress(mutants(rules.program))
        if not any(failure_of(rules.without(mutant.name), each) for each in witnesses[mutant.name])
    ]
