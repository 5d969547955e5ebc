"""The lint for a line that rests on a test which an earlier part of it may have undone.

A save's text may hold such a line, so a body's code is made trusting its tests. Where that took
some trust, the body is checked again with none, and what fails then is the lint.
"""

from bisect import bisect_right
from collections.abc import Callable, Mapping
from operator import attrgetter
from typing import TypeVar

from attrs import evolve

from chitlang.dsl import code
from chitlang.dsl.checking.scope import Facts, Scope, steady
from chitlang.dsl.checking.signatures import Signature
from chitlang.dsl.diagnostics import Diagnostic, Label, Report
from chitlang.dsl.source import Span

Checked = TypeVar("Checked")
_START = attrgetter("start")
_HINT = (
    "Make that call on a line of its own, naming its result with `let`, and test after it. "
    "Or name the tested value with `let`, and test and use that name."
)


class StaleTests:
    def __init__(self, report: Report, signatures: Mapping[str, Signature]) -> None:
        self._report = report
        self.are_found = False
        dice = (name for name in ("roll", "draw", "chance") if name in signatures)
        self._only_asking = {"@agree", "@unpaused", *(n for n in dice if signatures[n].is_builtin)}
        self._is_trusting = True
        self._calls: list[Span] = []

    def lasting(self, facts: Facts, *later: code.Expression) -> Facts:
        """What still holds once these parts of a line have been worked out."""
        if len(safe := steady(facts)) == len(facts):
            return facts
        calls = [
            node.span
            for node in code.walk(*later)
            if isinstance(node, code.Call) and node.acts and node.name not in self._only_asking
        ]
        self._calls += calls
        return safe if calls and not self._is_trusting else facts

    def after(self, scope: Scope, *parts: code.Expression) -> Scope:
        if not (scope.facts and code.acts(*parts)):
            return scope
        return evolve(scope, facts=self.lasting(scope.facts, *parts))

    def seeking(self, check: Callable[[], Checked]) -> Checked:
        self._calls, mistakes = [], len(self._report)
        checked = check()
        if self._calls and len(self._report) == mistakes:
            self._is_trusting = False
            with self._report.trial() as trouble:
                check()
            self._is_trusting = True
            self._calls.sort(key=_START)
            self._report.lints += (self._lint(each.labels[0].span) for each in trouble)
            self.are_found |= bool(trouble)
        return checked

    def _lint(self, use: Span) -> Diagnostic:
        call = self._calls[bisect_right(self._calls, use.end, key=_START) - 1]
        labels = (
            Label(use, "this rests on an earlier test"),
            Label(call, "but this may change the game in between"),
        )
        return Diagnostic("The test may no longer hold", labels, _HINT)
