"""What each callable name takes and gives."""

from attrs import define

from chitlang.dsl import types
from chitlang.dsl.checking.kinds import Kinds
from chitlang.dsl.diagnostics import mistake
from chitlang.dsl.linking import duplicate
from chitlang.dsl.program import Parameter, Stage
from chitlang.dsl.source import Span
from chitlang.dsl.syntax import declarations as d
from chitlang.dsl.syntax.expressions import Name

MANNERS = {
    "set": ("=",),
    "add": ("+=", "-="),
    "best": ("+=", "-="),
    "worst": ("+=", "-="),
    "multiply": ("*=", "/="),
    "limit": ("at least", "at most"),
}
_USUAL_STAGES = (Stage("bonus", "add"), Stage("scale", "multiply"))


@define
class Signature:
    name: str
    span: Span
    sort: str
    """The word that declares it, such as value or event. A table counts as a value."""
    parameters: tuple[Parameter, ...]
    result: types.Type | None
    """Absent until it has been worked out from the value's definition."""
    stages: tuple[Stage, ...] = ()
    is_builtin: bool = False
    is_for_examples: bool = False

    @property
    def is_question(self) -> bool:
        return self.sort in ("value", "permission")

    def __str__(self) -> str:
        names = ", ".join(parameter.name for parameter in self.parameters)
        return f"{self.name}({names})" if names else self.name


class NotYetTypedError(Exception):
    """Asks for the named value to be checked first, so that its type is known."""


def signatures(kinds: Kinds) -> dict[str, Signature]:
    found = {}
    displaced = ((name, each[0]) for name, each in kinds.linked.displaced.items())
    for name, term in (*kinds.linked.terms.items(), *displaced):
        if not isinstance(term, d.Definition):
            continue
        result = kinds.type(term.result) if term.result else types.NO_RESULT
        parameters = kinds.parameters(term.parameters)
        signature = found[name] = Signature(name, term.name.span, "value", parameters, result)
        is_script = isinstance(term, d.Builtin | d.Routine) and term.word == "script"
        signature.is_for_examples = is_script or kinds.linked.role_of(term) == "examples"
        with kinds.linked.report.collecting():
            match term:
                case d.Value() | d.Lookup():
                    signature.result = result if term.result else None
                    signature.stages = _stages(())
                    signature.stages = _stages(term.stages if isinstance(term, d.Value) else ())
                case d.Permission():
                    signature.sort, signature.result = "permission", types.YES_NO
                case d.Builtin(word=word):
                    signature.sort, signature.is_builtin = word, True
                case d.Routine(word=word):
                    signature.sort = word
                    if word == "event" and term.result:
                        raise mistake("An event has no result", term.result.span, "remove this")
                case d.Sequence(steps=steps):
                    signature.sort = "sequence"
                    for step in steps:
                        step_name = f"{name}.{step.name.text}"
                        if earlier := found.get(step_name):
                            first = Name(earlier.span, step.name.text)
                            kinds.linked.report.add(duplicate(step.name, first))
                        found[step_name] = Signature(
                            step_name, step.name.span, "step", parameters, result
                        )
    return found


def has_shape_of(new: Signature, model: d.Definition, kinds: Kinds) -> bool:
    is_test = isinstance(model, d.Permission) or getattr(model, "word", "") == "permission"
    usual = types.YES_NO if is_test else types.ANYTHING if new.is_question else types.NO_RESULT
    result = kinds.type(model.result) if model.result else usual
    wanted = types.Function(tuple(each.type for each in kinds.parameters(model.parameters)), result)
    given = tuple(each.type for each in new.parameters)
    return types.fits(types.Function(given, new.result or types.BROKEN), wanted)


def _stages(written: tuple[d.Stage, ...]) -> tuple[Stage, ...]:
    names = {"base", "limit"}
    for stage in written:
        if stage.manner.text not in MANNERS:
            cause = f"a stage is one of: {', '.join(MANNERS)}"
            raise mistake("Unknown sort of stage", stage.manner.span, cause)
        if stage.name.text in names:
            raise mistake("Stage named twice", stage.name.span, "the value already has this stage")
        names.add(stage.name.text)
    middle = tuple(Stage(stage.name.text, stage.manner.text) for stage in written)
    return (Stage("base", "set"), *(middle or _USUAL_STAGES), Stage("limit", "limit"))
