"""What lasts only so long: `until ... ends`, `happened this ...` and `keep fixed`.

The last two each keep a record in a variable of their own, which ends like any other.
"""

from collections.abc import Mapping

from attrs import evolve

from chitlang.dsl import code, types
from chitlang.dsl.checking.names import NameChecker, refuse_miscount, require_acting
from chitlang.dsl.checking.scope import Scope, Typed
from chitlang.dsl.diagnostics import mistake
from chitlang.dsl.program import Question, Routine
from chitlang.dsl.source import Span
from chitlang.dsl.syntax import declarations as d
from chitlang.dsl.syntax import expressions as x
from chitlang.dsl.syntax import statements as s
from chitlang.dsl.things import Field

_WHOLE_GAME = "game"


class Periods:
    def __init__(self, checker: NameChecker) -> None:
        self._checker, self._kinds = checker, checker.kinds
        self._deeds: dict[Field, tuple[str, tuple[int, ...]]] = {}
        """For each record, the event and those of its parameters that are noted."""
        self._fixed: dict[Field, str] = {}
        self._is_closed = False

    def _period(self, name: x.Name) -> str:
        signature = self._checker.signature(name, "event, sequence or step")
        if signature.sort not in ("event", "sequence", "step"):
            raise mistake("Not an event, sequence or step", name.span, "only those have an end")
        return signature.name

    def _record(self, name: str, span: Span, until: str | None) -> Field:
        if name not in self._kinds.variables:
            if self._is_closed:
                raise mistake("No record is kept of this", span, "no rule asks for one")
            listed, slot = types.ListOf(types.ANYTHING), len(self._kinds.changing)
            field = Field(name, None, listed, x.About(), span, True, (), slot, until=until)
            self._kinds.variables[name] = field
            self._kinds.changing += (field,)
        return self._kinds.variables[name]

    def happened(self, written: x.Happened, scope: Scope) -> Typed:
        deed, checker, period = written.deed, self._checker, written.period
        if not isinstance(deed, x.Call | x.Reference):
            raise mistake("Not an event", deed.span, "write one, as in `rout(unit)`")
        signature = checker.signature(deed.name, "event")
        if signature.sort != "event":
            hint = "Declare it as an `event`." * (signature.sort == "procedure")
            raise mistake("Not an event", deed.name.span, "only events are noted", hint=hint)
        given = deed.arguments if isinstance(deed, x.Call) else ()
        if given:
            refuse_miscount(deed.span, signature, len(given))
        places = tuple(place for place, each in enumerate(given) if each.span.text != "_")
        noted = (checker.expect(given[n], signature.parameters[n].type, scope.pure) for n in places)
        is_for_good = period.text == _WHOLE_GAME and _WHOLE_GAME not in checker.signatures
        until = None if is_for_good else self._period(period)
        field = self._record(f"{signature.name} {places} this {period.text}", written.span, until)
        self._deeds[field] = signature.name, places
        wanted = code.ListOf(tuple(each.code for each in noted))
        return Typed(code.Compare("in", wanted, code.Read(field, None)), types.YES_NO)

    def keep_fixed(self, written: s.KeepFixed, scope: Scope) -> code.Statement:
        span, asked = written.span, self._checker.expression(written.question, scope.pure).code
        require_acting(span, scope)
        signature = self._checker.signatures.get(getattr(asked, "name", ""))
        if not (isinstance(asked, code.Call) and signature and not signature.is_builtin):
            cause = "only a `value` or a `permission` of the rules can be"
            raise mistake("Cannot be fixed", written.question.span, cause)
        until = self._period(written.until)
        field = self._record(f"{asked.name} fixed for {until}", span, until)
        self._fixed[field] = asked.name
        return _add_once(span, field, code.ListOf((code.ListOf(asked.arguments), asked)))

    def close(
        self, routines: Mapping[str, Routine], questions: Mapping[str, Question]
    ) -> tuple[dict[str, Routine], dict[str, Question]]:
        """Once all the rules are checked: has each event keep its records, and each question."""
        self._is_closed, routines, questions = True, dict(routines), dict(questions)
        for field, written in self._kinds.declarations.items():
            if isinstance(written, d.Field) and written.until:
                with self._checker.report.collecting():
                    self._period(written.until)
                    if not field.changing:
                        raise mistake("Cannot end", field.span, "only a `var` can")
        for field, (event, places) in self._deeds.items():
            if effect := routines.get(f"{event}/effect"):
                noted = code.ListOf(tuple(map(code.parameter, places)))
                noting = _add_once(effect.entry.span, field, noted)
                routines[effect.name] = evolve(effect, body=(noting, *effect.body))
        for field, name in self._fixed.items():
            if question := questions.get(name):
                questions[name] = evolve(question, fixed=(*question.fixed, field))
        return routines, questions


def _add_once(span: Span, record: Field, item: code.Expression) -> code.Statement:
    so_far = code.Read(record, None)
    longer = code.Arithmetic(span, so_far, (code.Operation("joined", code.ListOf((item,))),))
    adding = code.SetField(span, record, None, longer)
    return code.If(span, code.Compare("not in", item, so_far), (adding,))
