"""Finds which part of a mod is behind a failure, by trying the game without each in turn."""

from collections.abc import Callable, Collection, Sequence
from functools import cache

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

_MOST_TRIED = 40
_MOST_LINES_TRIED = 20  # Each means loading the rules again. A longer mod is named as a whole.


class Suspects:
    def __init__(self, rules: Rules) -> None:
        self._rules, self._program = rules, rules.program
        self._less = cache(self._load_less)
        self._declarations = {
            module.source.name: parse(module.source)[0].declarations
            for module in rules.program.rulebook.modules
            if module.role == "mod"
        }

    def behind(self, fails: Callable[[Rules], bool], fired: Collection[str]) -> list[Reference]:
        """The mods' rules without which it passes; or else their other lines."""
        program = self._program
        modded = [rule for rule in program.rules.values() if rule.span.source.name in program.mods]
        modded.sort(key=lambda rule: rule.name not in fired)
        guilty = [
            reference(program, rule)
            for rule in modded[:_MOST_TRIED]
            if not rule.is_invariant and not fails(self._rules.without(rule.name))
        ]

        def cures(*spans: Span) -> bool:
            return (rules := self._less(spans)) is not None and not fails(rules)

        files = [[each.span for each in file] for file in self._declarations.values()]
        if guilty or not files or not cures(*(span for file in files for span in file)):
            return guilty
        blamed = [
            name for name, file in zip(self._declarations, files, strict=True) if cures(*file)
        ]
        lines = [
            each.span
            for name in blamed or self._declarations
            for each in self._declarations[name]
            if not isinstance(each, d.ModTitle | d.Use | d.Example | d.RepealChanged)
        ]
        if len(lines) > _MOST_LINES_TRIED:
            firsts = {span.source.name: self._declarations[span.source.name][0] for span in lines}
            return [self._line(first.span) for first in firsts.values()]
        if found := [span for span in lines if cures(span)]:
            return list(map(self._line, found))
        # No one line is to blame, so put back as many as can be.
        examples = [span for file in files for span in file if span not in lines]
        for span in tuple(lines):
            if cures(*examples, *(rest := [each for each in lines if each != span])):
                lines = rest
        return list(map(self._line, lines or examples[:1]))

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

    def _load_less(self, spans: tuple[Span, ...]) -> Rules | None:
        try:
            return rules_from(self._program.rulebook.blanking(spans))
        except RulesError:
            return None

    def _line(self, span: Span) -> Reference:
        file, opening = span.source.name, span.text.partition("\n")[0].rstrip(": ")
        return Reference(opening, "", "", None, file, span.line, self._program.mods[file], "")
