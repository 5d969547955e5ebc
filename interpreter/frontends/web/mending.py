"""Turns pointing at the table into a referee's edits."""

from chitlang.dsl import types
from chitlang.dsl.diagnostics import ChitError
from chitlang.dsl.things import Thing
from chitlang.dsl.values import Value
from chitlang.dsl.writing import literal
from chitlang.interpreter.frontends.drawing.looks import Data
from chitlang.interpreter.game import Game
from chitlang.interpreter.play.edits import name_in_edits


def edits(game: Game, seat: int | None, name: str | None, to: str | None) -> Data:
    """Those that would move a thing to a place; or else one for each field, as it stands.

    With no thing, the fields are the game's and the players'.
    """
    sight, state = game.sight(seat), game.moment_of(seat).state
    visible = {thing.name: thing for thing in sight.all_of("Thing")}
    if not all(each in visible for each in (name, to) if each is not None):
        raise ChitError("There is no such thing to be seen.")
    found = []
    for thing in [visible[name]] if name else [None, *sight.all_of("Player")]:
        fields = state.engine.fields_of(thing.type if thing else None)
        fields = [
            f
            for f in fields
            if not (f.listed or f.is_option or f.is_record) and sight.sees_field(f, thing)
        ]
        if to:
            fields = [field for field in fields if types.fits(visible[to].type, field.type)]
        for field in sorted(fields, key=lambda field: not field.listing):
            value = visible[to] if to else state.read(field, thing)
            if not sight.hides(value):
                owner = f"{name_in_edits(thing)}." if thing else ""
                found.append(
                    {
                        "text": f"{owner}{field.name} = {_written(value)}",
                        "about": field.about.summary,
                    }
                )
    return {"title": sight.text("title", visible[name]) if name else "", "edits": found}


def _written(value: Value) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(_written, value))}]"
    return name_in_edits(value) if isinstance(value, Thing) else literal(value)
