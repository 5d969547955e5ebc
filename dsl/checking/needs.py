"""Says what a system needs that its game has yet to supply, in the system's own words."""

from chitlang.dsl import types
from chitlang.dsl.checking.names import NameChecker
from chitlang.dsl.checking.signatures import Signature, has_shape_of
from chitlang.dsl.diagnostics import Label, RulesError, mistake
from chitlang.dsl.source import Span
from chitlang.dsl.syntax import declarations as d
from chitlang.dsl.syntax.expressions import About, Node

_BODIES = {"value": " = ...", "permission": " = ...", "table": ":", "procedure": ":"}


def check_needs(checker: NameChecker) -> None:
    for need in checker.linked.needs:
        with checker.report.collecting():
            if isinstance(need, d.NeededDefinition):
                _check_definition(need.wanted, checker)
            else:
                _check_thing(need, checker)


def _check_definition(wanted: d.Builtin, checker: NameChecker) -> None:
    name, kinds = wanted.name.text, checker.kinds
    if variable := kinds.variables.get(name):
        given = Signature(name, variable.span, "value", (), variable.type)
    elif name in checker.signatures:
        given = checker.signatures[name]
    elif checker.linked.failed_to_parse(name):
        return
    else:
        last = wanted.result or wanted.name
        end = wanted.span.text.index(")") + 1 if wanted.parameters else 0
        end = max(wanted.span.start + end, last.span.end)
        heading = Span(last.span.source, wanted.name.span.start, end).text
        hint = f"Add `{wanted.word} {' '.join(heading.split())}{_BODIES[wanted.word]}`"
        raise _missing(f"`{name}`", wanted.about, wanted.name, hint, checker)
    if given.is_question == (wanted.word == "procedure") or not has_shape_of(given, wanted, kinds):
        other = Label(wanted.name.span, "it must take and give the same as this")
        raise mistake("Not what the system needs", given.span, "the game's own", other)


def _check_thing(need: d.NeededThing, checker: NameChecker) -> None:
    census, kind = checker.census, checker.kinds.kind(need.kind)
    if need.name and (thing := census.by_name.get(need.name.text)):
        if not types.fits(thing.type, kind.type):
            other = Label(need.span, f"it must be {types.a(kind.type)}")
            raise mistake("Not what the system needs", census.mentions[thing], "this", other)
    elif need.name and not checker.linked.failed_to_parse(need.name.text):
        hint = f"Give that name to {types.a(kind.type)}."
        raise _missing(f"`{need.name.text}`", need.about, need, hint, checker)
    elif not checker.linked.has_syntax_errors and not any(
        types.fits(thing.type, kind.type) for thing in census.mentions
    ):
        is_place = types.fits(kind.type, checker.kinds.by_name["Place"].type)
        form = f"board map of {kind.name}:" if is_place else f"table of {kind.name}:"
        hint = f"Add `{form}`, or bring one in with `chit import`."
        raise _missing(f"any {kind.name}", need.about, need, hint, checker)


def _missing(what: str, about: About, need: Node, hint: str, checker: NameChecker) -> RulesError:
    where = (checker.linked.game_line or need).span
    return mistake(f"The game has yet to supply {what}", where, about.summary, hint=hint)
