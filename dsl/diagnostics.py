"""One record for every message about rule text, and how it looks in a terminal."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from fractions import Fraction
from unicodedata import numeric

from attrs import frozen

from chitlang.dsl.source import Span

_EXCERPT_WIDTH = 110
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


@frozen
class Label:
    span: Span
    text: str = ""


@frozen
class Diagnostic:
    """The first label marks the mistake; any others show what it involves."""

    title: str
    labels: tuple[Label, ...] = ()
    hint: str = ""

    @property
    def message(self) -> str:
        cause = self.labels[0].text if self.labels else ""
        return ": ".join(filter(None, [self.title, cause])) + (self.hint and f". {self.hint}")

    def __str__(self) -> str:
        lines = [f"error: {self.title}"]
        for label in self.labels:
            lines += _excerpt(label)
        if self.hint:
            lines += ["", f"Hint: {self.hint}"]
        return printable("\n".join(lines))


def printable(text: str) -> str:
    """Keep text from a file from acting as terminal commands."""
    return _CONTROL_CHARACTERS.sub("\ufffd", text)


def _excerpt(label: Label) -> list[str]:
    span = label.span
    line = span.source.lines[span.line - 1]
    start = len(line[: span.column - 1].expandtabs(4))
    line = line.expandtabs(4)
    cut = max(0, start - _EXCERPT_WIDTH + 20)
    line, start = line[cut : cut + _EXCERPT_WIDTH], start - cut
    width = max(1, min(span.end - span.start, len(line.rstrip()) - start))
    gutter = " " * len(str(span.line))
    return [
        f"{gutter} ┌─ {span}",
        f"{span.line} │ {line}".rstrip(),
        f"{gutter} │ {' ' * start}{'^' * width} {label.text}".rstrip(),
    ]


class ChitError(Exception):
    """The rules or the input are at fault. The text of the error is fit to show a user."""


class RulesError(ChitError):
    """Rule files that cannot be loaded, with every reason found."""

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = tuple(diagnostics)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))


def mistake(title: str, span: Span, cause: str, *others: Label, hint: str = "") -> RulesError:
    return RulesError([Diagnostic(title, (Label(span, cause), *others), hint)])


def refusal(title: str, hint: str = "") -> RulesError:
    """For trouble that lies at no place in a file."""
    return RulesError([Diagnostic(title, hint=hint)])


def fraction_hint(text: str) -> str:
    """For text that ends as a rulebook prints a fraction, such as `1½`."""
    if not (found := re.search(r"([0-9]{0,9})([¼-¾⅐-⅞])$", text)):
        return ""
    return f"Write `{int(found[1] or 0) + Fraction(numeric(found[2])).limit_denominator(10)}`."


def suggestion(word: str, known: Iterable[str]) -> str:
    if len(word) > _EXCERPT_WIDTH:
        return ""  # Comparing takes quadratic time.
    by_lower_case = {name.lower(): name for name in sorted(known)}
    close = get_close_matches(word.lower(), by_lower_case, n=1, cutoff=0.7)
    return f"Did you mean `{by_lower_case[close[0]]}`?" if close else fraction_hint(word)


class Report:
    """Gathers mistakes, so that one run shows them all."""

    def __init__(self) -> None:
        self._found: dict[Diagnostic, None] = {}
        self.lints: list[Diagnostic] = []
        """Mistakes that leave the rules fit to run. They refuse a file, but never a save."""

    def __len__(self) -> int:
        return len(self._found)

    def add(self, error: RulesError) -> None:
        self._found.update(dict.fromkeys(error.diagnostics))

    @contextmanager
    def collecting(self) -> Iterator[None]:
        try:
            yield
        except RulesError as error:
            self.add(error)

    @contextmanager
    def trial(self) -> Iterator[list[Diagnostic]]:
        """Hands the mistakes made within to the caller, and keeps them out of the report."""
        kept, self._found = self._found, {}
        trouble: list[Diagnostic] = []
        try:
            with self.collecting():
                yield trouble
        finally:
            trouble += self._found
            self._found = kept

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        return tuple(sorted(self._found, key=_position))

    def raise_if_any(self) -> None:
        if self._found:
            raise RulesError(self.diagnostics)


def with_lints(errors: Iterable[Diagnostic], lints: Sequence[Diagnostic]) -> tuple[Diagnostic, ...]:
    """Where both start at one place, the lint names the slip, and the error follows from it."""
    named = set(map(_position, lints))
    others = (error for error in errors if _position(error) not in named)
    return tuple(sorted(dict.fromkeys([*others, *lints]), key=_position))


def _position(diagnostic: Diagnostic) -> tuple[str, int]:
    if not diagnostic.labels:
        return "", 0
    span = diagnostic.labels[0].span
    return span.source.name, span.start
