"""Finds which part of a mod is behind a failure, by trying the game without each in turn."""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from itertools import chain

from chitlang.dsl.diagnostics import Diagnostic, RulesError
from chitlang.dsl.graphs import reachable
from chitlang.dsl.linking import is_for_testing
from chitlang.dsl.loading.parse_cache import parse
from chitlang.dsl.program import Example, Rule
from chitlang.dsl.source import Span
from chitlang.dsl.syntax import declarations as d
from chitlang.interpreter.explaining.answers import Reference, reference
from chitlang.interpreter.rules import Rules, rules_from
from chitlang.interpreter.testing.examples import failure_of

_MOST_TRIED, _FEW = 40, 5
_HARMLESS = d.ModTitle | d.Use | d.RepealChanged
_MOST_LOADS, _TEXT_TO_LOAD = 40, 5_000_000
"""To try the game without a line means loading it again. Past these, a mod is named as a whole."""


class Suspects:
    def __init__(self, rules: Rules) -> None:
        self._rules, self._program = rules, rules.program
        self._loaded: dict[tuple[Span, ...], Rules | None] = {}
        size = sum(len(module.source.text) for module in rules.program.rulebook.modules)
        self._most_loads = min(_MOST_LOADS, _TEXT_TO_LOAD // size)
        self._declarations = {
            module.source.name: parse(module.source)[0].declarations
            for module in rules.program.rulebook.modules
            if module.role == "mod"
        }

    def behind(self, fails: Callable[[Rules], bool], fired: Collection[str]) -> list[Reference]:
        """The mods' rules without which it passes; or else their other lines."""
        program = self._program
        modded = [rule for rule in program.rules.values() if rule.span.source.name in program.mods]
        fired = {*fired, *(rule.name for rule in modded[:_FEW])}  # One that faults has not fired.
        guilty = [
            reference(program, rule)
            for rule in [each for each in modded if each.name in fired][:_MOST_TRIED]
            if not rule.is_invariant and not fails(self._rules.without(rule.name))
        ]

        def cures(*spans: Span) -> bool:
            return (rules := self._less(spans)) is not None and not fails(rules)

        files = {name: (*(e.span for e in file),) for name, file in self._declarations.items()}
        if guilty or not files or not cures(*chain(*files.values())):
            return guilty
        if files.keys() > {next(iter(files))} and self._can_load(files.values()):
            files = {name: file for name, file in files.items() if cures(*file)} or files
        lines = [
            each.span
            for name in files
            for each in self._declarations[name]
            if not (isinstance(each, _HARMLESS) or is_for_testing(each))
        ]
        if lines[1:] and not self._can_load((span,) for span in lines):
            return [self._line(file[0]) for file in files.values() if set(file) & set(lines)]
        if found := [span for span in lines if not lines[1:] or cures(span)]:
            return list(map(self._line, found))
        # No one line is to blame, so put back as many as can be.
        every = (each.span for file in self._declarations.values() for each in file)
        others = [span for span in every if span not in lines]
        for span in tuple(lines):
            rest = [each for each in lines if each != span]
            if self._can_load([(*others, *rest)]) and cures(*others, *rest):
                lines = rest
        return list(map(self._line, lines or others[:1]))

    def changing(self, example: Example, fired: Collection[str]) -> list[Reference]:
        """For one of the game's own examples, which fails."""

        def fails(rules: Rules) -> bool:
            same = (each for each in rules.program.examples if each.name == example.name)
            return any(failure_of(rules, each) for each in same)

        return [] if example.span.source.name in self._program.mods else self.behind(fails, fired)

    def accept(self, changes: Sequence[Reference]) -> bool:
        """Whether the mod that changes an example, or one that uses it, repeals such examples."""
        uses = {module.source.name: module.uses for module in self._program.rulebook.modules}
        accepting = (
            name
            for name, lines in self._declarations.items()
            if any(isinstance(line, d.RepealChanged) for line in lines)
        )
        covered = reachable(accepting, lambda name: uses.get(name, ()))
        return any(change.file in covered for change in changes)

    def is_only_unmet(self, failure: Diagnostic) -> bool:
        """Whether an example or an invariant found what it did not expect. If not, a rule broke."""
        span = failure.labels[0].span
        entry = self._program.entry_at(span)
        roles = {module.source.name: module.role for module in self._program.rulebook.modules}
        return (
            roles[span.source.name] == "examples"
            or (isinstance(entry, Rule) and entry.is_invariant)
            or any(
                is_for_testing(each) and each.span.holds(span)
                for each in parse(span.source)[0].declarations
            )
        )

    def _can_load(self, trials: Iterable[tuple[Span, ...]]) -> bool:
        return len(self._loaded.keys() | set(trials)) <= self._most_loads

    def _less(self, spans: tuple[Span, ...]) -> Rules | None:
        if spans not in self._loaded:
            self._loaded[spans] = None
            with suppress(RulesError):
                self._loaded[spans] = rules_from(self._program.rulebook.blanking(spans))
        return self._loaded[spans]

    def _line(self, span: Span) -> Reference:
        file, opening = span.source.name, span.text.partition("\n")[0].rstrip(": ")
        return Reference(opening, "", "", None, file, span.line, self._program.mods[file], "")
