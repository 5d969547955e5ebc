"""Has hypothesis look for the simplest case in which a `property` fails."""

from contextlib import suppress
from time import monotonic
from typing import Any

import hypothesis
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable

from chitlang.dsl.program import Example
from chitlang.interpreter.faults import FaultError
from chitlang.interpreter.fuzzing.reports import Finding
from chitlang.interpreter.rules import Rules
from chitlang.interpreter.scripts import UnfitError
from chitlang.interpreter.testing.examples import run_case
from chitlang.interpreter.testing.suspects import Suspects

QUIET: dict[str, Any] = {
    "database": None,
    "deadline": None,
    "print_blob": False,
    "report_multiple_bugs": False,
    "suppress_health_check": list(hypothesis.HealthCheck),
    "verbosity": hypothesis.Verbosity.quiet,
}


class _OutOfTime(BaseException):
    """Hypothesis would take an Exception for a failure."""


def counterexample(
    rules: Rules, example: Example, seed: int, cases: int, deadline: float
) -> Finding | None:
    places: list[int] = []
    fired: set[str] = set()
    traced = rules.traced(lambda firing: fired.add(firing.rule.name))

    @hypothesis.seed(seed)
    @hypothesis.settings(max_examples=cases, **QUIET)
    @hypothesis.given(st.data())
    def holds(data: st.DataObject) -> None:
        def picker(name: str, items: tuple[Any, ...]) -> Any:
            places.append(data.draw(st.integers(0, len(items) - 1)))
            return items[places[-1]]

        nonlocal deadline
        if monotonic() > deadline:
            raise _OutOfTime
        places.clear()
        try:
            run_case(traced, example, picker)
        except UnfitError:
            hypothesis.reject()
        except FaultError:
            deadline = float("inf")  # A failure is always shrunk to the end.
            raise

    def fails(others: Rules) -> bool:
        same = iter(places)
        try:
            for each in (each for each in others.program.examples if each.name == example.name):
                run_case(others, each, lambda name, items: items[next(same, 0) % len(items)])
        except (FaultError, UnfitError) as error:
            return isinstance(error, FaultError)
        return False

    try:
        with suppress(Unsatisfiable, _OutOfTime):
            holds()
    except FaultError as fault:
        story = [f"The property “{example.name}” does not hold."]
        return Finding(fault.diagnostic, Suspects(rules).behind(fails, fired), story)
    return None
