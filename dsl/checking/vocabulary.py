"""What the names of checked rules mean, for text and things that arrive once play has begun."""

from collections.abc import Iterable, Mapping
from threading import Lock

from chitlang.dsl import code, limits, types
from chitlang.dsl.checking.kinds import refuse_impossible
from chitlang.dsl.checking.scope import Effects, Scope
from chitlang.dsl.checking.statements import StatementChecker
from chitlang.dsl.diagnostics import RulesError, mistake, refusal
from chitlang.dsl.parsing.parser import parse_edit
from chitlang.dsl.parsing.typed_numbers import lints_in
from chitlang.dsl.program import Entry, Parameter, Routine
from chitlang.dsl.source import Source, Span
from chitlang.dsl.syntax.expressions import About, Apart, Name
from chitlang.dsl.syntax.walking import walk
from chitlang.dsl.things import Field, Thing


class CheckedNames:
    def __init__(self, checker: StatementChecker) -> None:
        self._checker, self._kinds, self._in_use = checker, checker.kinds, Lock()

    def is_taken(self, name: str) -> bool:
        return self._checker.is_global(name)

    def signature(self, name: str) -> str | None:
        if not (found := self._checker.signatures.get(name.partition(" apart from ")[0])):
            return None
        given = ", ".join(str(each.type) for each in found.parameters)
        return f"{'question' if found.is_question else 'action'}({given}): {found.result}"

    def type_of(self, kinds: Iterable[str], span: Span) -> types.ThingType:
        type_ = self._kinds.combine((Name(span, each) for each in kinds), self._kinds.thing)
        refuse_impossible(type_, Name(span, str(type_)))
        return type_

    def field(self, kind: str | None, name: str) -> Field | None:
        if kind is None:
            return self._kinds.variables.get(name)
        found = self._kinds.by_name.get(kind)
        return self._kinds.fields_of(found.type).get(name) if found else None

    def fields_of(self, type_: types.ThingType) -> Mapping[str, Field]:
        return self._kinds.fields_of(type_)

    def stamp(self, thing: Thing, given: Iterable[Field], span: Span) -> None:
        with self._in_use:
            self._checker.census.stamp(thing, {each: each.default for each in given}, span)

    def edit(self, text: str, given: tuple[Parameter, ...]) -> tuple[Routine, RulesError | None]:
        if len(text) > limits.EDIT_LENGTH:
            raise refusal("The edit is too long", f"The limit is {limits.EDIT_LENGTH:,} letters.")
        source, report = Source("the edit", text), self._checker.report
        written, span = parse_edit(source), Span(source, 0, len(text))
        for node in (each for each in walk(written) if isinstance(each, Apart)):
            raise mistake("Only for rules", node.span, "an edit cannot leave a rule out")
        with self._in_use, report.trial() as trouble:
            report.lints = [lint for each in written for lint in lints_in(each)]
            body = self._checker.body(written, Scope(Effects.ACTING).with_parameters(given), span)
            lints = RulesError(report.lints) if report.lints else None
        if trouble:
            raise RulesError(trouble)
        name = f"the edit {text!r} with {[(each.name, str(each.type)) for each in given]}"
        names = tuple(code.parameter(place).name for place in range(len(given)))
        return Routine(name, Entry("the edit", About(), span), names, body, True), lints
