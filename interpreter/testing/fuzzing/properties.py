"""Has hypothesis look for the simplest case in which a `property` fails."""

from contextlib import suppress
from time import monotonic
from typing import Any

import hypothesis
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable

from chitlang.dsl.program import Example
from chitlang.dsl.values import Items, Value
from chitlang.interpreter.play.scripts import UnfitError
from chitlang.interpreter.rules import Rules
from chitlang.interpreter.runtime.faults import FaultError
from chitlang.interpreter.testing.examples import run_case
from chitlang.interpreter.testing.fuzzing.reports import Finding
from chitlang.interpreter.testing.suspects import Suspects

_BATCH = 50
QUIET: dict[str, Any] = {
    "database": None,
    "deadline": None,
    "print_blob": False,
    "report_multiple_bugs": False,
    "suppress_health_check": list(hypothesis.HealthCheck),
    "verbosity": hypothesis.Verbosity.quiet,
}


def counterexample(
    rules: Rules, example: Example, seed: int, cases: int, deadline: float
) -> Finding | None:
    places: list[int] = []
    fired: set[str] = set()
    traced = rules.traced(lambda firing: fired.add(firing.rule.name))

    def holds(data: st.DataObject) -> None:
        def picker(name: str, items: Items) -> Value:
            places.append(data.draw(st.integers(0, len(items) - 1)))
            return items[places[-1]]

        places.clear()
        try:
            run_case(traced, example, picker)
        except UnfitError:
            hypothesis.reject()

    def fails(others: Rules) -> bool:
        same = iter(places)
        try:
            for each in (each for each in others.program.examples if each.name == example.name):
                run_case(others, each, lambda name, items: items[next(same, 0) % len(items)])
        except (FaultError, UnfitError) as error:
            return isinstance(error, FaultError)
        return False

    try:
        # Hypothesis cannot be stopped part way, so it works in batches until time is up.
        for done in range(0, cases, _BATCH):
            settings = hypothesis.settings(max_examples=min(_BATCH, cases - done), **QUIET)
            batch = hypothesis.seed(seed + done)(settings(hypothesis.given(st.data())(holds)))
            with suppress(Unsatisfiable):
                batch()
            if monotonic() > deadline:
                break
    except FaultError as fault:
        story = [f"The property “{example.name}” does not hold."]
        suspects = Suspects(rules)
        guilty = suspects.behind(fails, fired)
        is_own = example.span.source.name in rules.program.mods
        if is_own or not (suspects.accept(guilty) and suspects.is_only_unmet(fault.diagnostic)):
            return Finding(fault.diagnostic, guilty, story)
    return None
