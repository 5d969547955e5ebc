"""Faults: what goes wrong only once the rules are running."""

from typing import Any

from chitlang.dsl.diagnostics import ChitError, Diagnostic, Label
from chitlang.dsl.program import Clause


class FaultError(ChitError):
    """A rule could not be carried out. The game stands where it stood before."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic

    @property
    def is_runaway(self) -> bool:
        return "without end" in self.diagnostic.title


class TroubleError(Exception):
    """A fault on its way up, before the chain of rules that led to it has been added."""

    def __init__(self, title: str, cause: str = "", *labels: Label, hint: str = "") -> None:
        super().__init__(title)
        self.title, self.cause, self.labels, self.hint = title, cause, labels, hint


class ScriptError(TroubleError):
    """An example did not find what it expected."""


class UnmetError(ScriptError):
    """An `expect` failed."""

    about: tuple[Any, ...] = ()
    """The name of the value or permission that it tested, if any, and what that was given."""


class RunawayError(TroubleError):
    """The rules used up their steps or their depth."""


def conflict(about: str, one: Clause, other: Clause, remedy: str = "overrides") -> TroubleError:
    labels = (Label(c.guard.span, f"{c.rule}: {c.rule.about.summary}") for c in (one, other))
    names = one.rule.name, other.rule.name
    ways = " or ".join(f"`{f' {remedy} '.join(pair)}`" for pair in (names, names[::-1]))
    hint = f"Say which, with the line {ways}."
    if one.rule is other.rule:
        hint = "Both belong to one rule: give them conditions that cannot hold together."
    return TroubleError(f"Two rules {about}", "", *labels, hint=hint)
