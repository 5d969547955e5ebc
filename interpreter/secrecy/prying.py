"""An edit may set a secret, or move a hidden thing. It may not read one, and so copy it out."""

from collections.abc import Collection
from contextlib import suppress

from chitlang.dsl import code
from chitlang.interpreter.compiler.engine import engine_of
from chitlang.interpreter.play.edits import Checked, Edit
from chitlang.interpreter.play.history import RefusedError
from chitlang.interpreter.runtime.registry import BUILTINS
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.text import read_log
from chitlang.interpreter.secrecy.imagination import blanked
from chitlang.interpreter.secrecy.sight import Sight

_HARMLESS = ("seat", "players")


def refuse_prying(state: State, edit: Checked, players: Collection[int]) -> None:
    """If players make it, they can name only what they all see."""
    engine, everyone = engine_of(state), Sight(state, None)
    if not engine.keeps_secrets:
        return
    if not all(Sight(state, seat).sees(thing) for seat in players for thing in edit.named):
        raise RefusedError("That names something that you cannot see.")
    handled = {id(part) for node in edit.nodes() for part in _merely_handled(node)}

    def pries(node: code.Code) -> bool:
        match node:
            case code.Read(field, subject) if not subject or edit.thing_named(subject):
                return not everyone.sees_field(field, edit.thing_named(subject))
            case code.Read(field):
                return field.is_secret or bool(field.kind and engine.may_be_hidden(field.kind.name))
            case code.IsKind(subject):
                return engine.has_secrets and not edit.thing_named(subject)
            case code.Call(name="@all", arguments=(code.Constant(kind),)):
                return engine.may_be_hidden(kind)
            case code.Call(name=name) if name in BUILTINS:
                return engine.has_secrets and bool(BUILTINS[name].tells_apart)
            case code.Call(name=name, arguments=given, acts=False) if name not in _HARMLESS:
                reads = engine.read_by(name)
                is_secret = any(f.is_secret and f.slot in reads for f in engine.program.fields)
                return is_secret or (engine.has_secrets and bool(given or reads))
        return everyone.hides(edit.thing_named(node))

    if any(pries(node) for node in edit.nodes() if id(node) not in handled):
        hint = "Name the pieces and give the numbers outright."
        raise RefusedError(f"That reads something that may be hidden from a player. {hint}")


def refuse_telling(before: State, edit: Edit) -> None:
    """Nor may a procedure that it calls: with the secret fields blank, it must look the same."""
    if not (before.engine.secret_fields and code.acts(*edit.checked(before).routine.body)):
        return

    def shown(state: State) -> object:
        sight = Sight(after := edit.made_to(state), None)
        things = {name: each["fields"] for name, each in sight.things().items()}
        return things, sight.variables(), read_log(after.log, None)

    with suppress(RefusedError):
        if shown(blanked(before, None, before)) == shown(before):
            return
    raise RefusedError("What that does rests on a secret, and would show it.")


def _merely_handled(node: code.Code) -> list[code.Code | None]:
    """Things that are moved or handed to a procedure, and a field that is added to."""
    parts: list[code.Code | None] = []
    match node:
        case code.SetField(field=field, subject=subject, value=value):
            if isinstance(value, code.Arithmetic) and value.first == code.Read(field, subject):
                return [subject, *code.walk(value.first)]
            parts = [subject, value]
        case code.Call(arguments=given, acts=True) | code.ForEach(source=code.ListOf(given)):
            parts = [*given]
    inner = (item for part in parts if isinstance(part, code.ListOf) for item in part.items)
    return [each for each in (*parts, *inner) if isinstance(each, code.Constant | code.Local)]
