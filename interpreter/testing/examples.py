"""Runs examples, and notes which rules they fire."""

from attrs import evolve, frozen

from chitlang.dsl.diagnostics import Diagnostic, Label
from chitlang.dsl.program import Example, Program
from chitlang.dsl.things import natural_order
from chitlang.interpreter.blame import Blaming
from chitlang.interpreter.faults import FaultError, TroubleError
from chitlang.interpreter.game import require_invariants
from chitlang.interpreter.rules import Rules
from chitlang.interpreter.runtime.pauses import GameEndedError
from chitlang.interpreter.setup import opening_state, settle
from chitlang.interpreter.testing import script  # noqa: F401


@frozen
class Result:
    example: Example
    failure: Diagnostic | None
    fired: frozenset[str]


def run_example(rules: Rules, example: Example) -> None:
    """Raises FaultError if an expectation fails, or the final position breaks an invariant."""
    setup = settle(rules.program, example.scenario.name, example.players, {})
    setup = evolve(setup, options={**setup.options, **example.options})
    with Blaming(opening_state(rules.engine, setup)) as state:
        try:
            rules.engine.function(example.routine)(state, 0)
        except GameEndedError:
            hint = "Write `play` before it, so that the example can go on."
            raise TroubleError("This ends the game", "", Label(example.span), hint=hint) from None
        require_invariants(rules.engine, state)


def run_examples(rules: Rules) -> list[Result]:
    fired: set[str] = set()
    traced = rules.traced(lambda firing: fired.add(firing.rule.name))
    results = []
    for example in rules.program.examples:
        fired.clear()
        failure = None
        try:
            run_example(traced, example)
        except FaultError as fault:
            failure = fault.diagnostic
        results.append(Result(example, failure, frozenset(fired)))
    return results


def own_rules(program: Program) -> list[str]:
    """The rules of the game and its mods, without the library's or the invariants."""
    library = {m.source.name for m in program.rulebook.modules if m.role == "library"}
    return sorted(
        name
        for name, rule in program.rules.items()
        if not rule.is_invariant and rule.span.source.name not in library
    )


def unfired(program: Program, results: list[Result]) -> list[str]:
    fired = set[str]().union(*(result.fired for result in results))
    return [name for name in own_rules(program) if name not in fired]


def citations(program: Program) -> list[str]:
    """Every section that the rules cite, leaving the examples aside."""
    examples = {example.routine for example in program.examples}
    entries = [
        *program.rules.values(),
        *program.questions.values(),
        *program.occasions.values(),
        *(routine.entry for name, routine in program.routines.items() if name not in examples),
    ]
    abouts = [entry.about for entry in entries] + [field.about for field in program.fields]
    return sorted({cited for about in abouts for cited in about.citations}, key=natural_order)
