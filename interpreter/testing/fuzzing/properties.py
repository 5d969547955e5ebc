"""Has hypothesis look for the simplest case in which a `property` fails."""

from collections import deque
from collections.abc import Sequence
from contextlib import suppress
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
from chitlang.interpreter.testing.fuzzing.budget import Price, Purse
from chitlang.interpreter.testing.fuzzing.reports import Finding
from chitlang.interpreter.testing.suspects import Suspects

_BATCH = 25
_A_CASE = Price(1.5, 0.002)
_SHARE, _GRANT = 0.1, 500
QUIET: dict[str, Any] = {
    "database": None,
    "deadline": None,
    "print_blob": False,
    "report_multiple_bugs": False,
    "suppress_health_check": list(hypothesis.HealthCheck),
    "verbosity": hypothesis.Verbosity.quiet,
}


class Properties:
    """They take turns, a batch of cases at a time, since Hypothesis cannot be stopped part way."""

    def __init__(self, rules: Rules, examples: Sequence[Example], seed: int, cases: int) -> None:
        mods = rules.program.mods
        self.untried = sorted(examples, key=lambda each: each.span.source.name not in mods)
        self._rules, self._purse = rules, Purse(_SHARE, _GRANT)
        seeds = range(seed, seed + cases, _BATCH)
        self._waiting = deque((each, start) for start in seeds for each in self.untried)

    def wait(self, only_untried: bool) -> bool:
        return bool(self.untried if only_untried else self._waiting)

    def are_paid_for(self, moves: int) -> bool:
        return bool(self._waiting) and self._purse.left_after(moves) > 0

    def try_next(self) -> Finding | None:
        example, seed = self._waiting.popleft()
        self._purse.pay(_BATCH * _A_CASE.in_game(self._rules.program))
        self.untried = [each for each in self.untried if each is not example]
        has_failed, found = _tried(self._rules, example, seed)
        if has_failed:
            self._waiting = deque(each for each in self._waiting if each[0] is not example)
        return found


def _tried(rules: Rules, example: Example, seed: int) -> tuple[bool, Finding | None]:
    """A property that a mod has repealed fails, but is no finding."""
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
        settings = hypothesis.settings(max_examples=_BATCH, **QUIET)
        with suppress(Unsatisfiable):
            hypothesis.seed(seed)(settings(hypothesis.given(st.data())(holds)))()
    except FaultError as fault:
        story = [f"The property “{example.name}” does not hold."]
        suspects = Suspects(rules)
        guilty = suspects.behind(fails, fired)
        is_own = example.span.source.name in rules.program.mods
        if is_own or not (suspects.accept(guilty) and suspects.is_only_unmet(fault.diagnostic)):
            return True, Finding(fault.diagnostic, guilty, story)
        return True, None
    return False, None
