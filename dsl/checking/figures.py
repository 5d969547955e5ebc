"""Keeps the figures of a great many things small, and within their limit."""

from collections import ChainMap
from typing import Any

from chitlang.dsl import limits
from chitlang.dsl.diagnostics import RulesError, mistake
from chitlang.dsl.source import Span


class SharedFigures(ChainMap[str, Any]):
    """A thing's own figures, over those that it shares with all of its type."""

    def __getitem__(self, name: str) -> Any:
        own, shared = self.maps
        return own[name] if name in own else shared[name]


class Tally:
    """Counts what a few lines can multiply, such as a figure in the key of a layer."""

    def __init__(self) -> None:
        self.figures = 0

    @property
    def is_full(self) -> bool:
        return self.figures > limits.FIGURES

    def add(self, figures: int, span: Span) -> None:
        was_full = self.is_full
        self.figures += figures
        if was_full:
            raise RulesError([])  # Once is enough.
        if self.is_full:
            cause = f"things may be given {limits.FIGURES:,} in all"
            hint = "A field's own default costs nothing, however many things have it."
            raise mistake("Too many figures", span, cause, hint=hint)
