"""What makes two positions the same: the state and the paused routines, and no history."""

import json
from collections.abc import Callable
from functools import partial
from hashlib import sha256
from typing import Any

from chitlang.dsl.graphs import reachable
from chitlang.dsl.program import Clause
from chitlang.dsl.things import Thing
from chitlang.interpreter.runtime.pauses import Asking
from chitlang.interpreter.runtime.records import Frame
from chitlang.interpreter.runtime.state import State, by_order
from chitlang.interpreter.runtime.walking import Phrase, parts, things_in


def digest(state: State) -> str:
    """Things made in play go by their rank in age, since their serial numbers are history."""
    unused = forgotten(state)
    made = sorted({*state.made, *(t for t in state.gone - unused if t.serial)}, key=by_order)
    ranks = {thing: rank for rank, thing in enumerate(made)}

    def plain(value: Any) -> Any:
        return _plain(value, lambda thing: ["thing", ranks.get(thing, thing.name)])

    columns = {
        repr(field): sorted(plain(item) for item in column.items() if item[0] not in unused)
        for field, column in zip(state.engine.program.fields, state.columns, strict=True)
        if column.keys() - unused
    }
    makings = tuple((thing.kinds, tuple(sorted(thing.printed.items()))) for thing in made)
    lost = frozenset(state.gone - unused)
    whole = [state.scenario, columns, plain((makings, lost, *under_way(state)))]
    return sha256(json.dumps(whole).encode()).hexdigest()


def under_way(state: State) -> tuple[Any, ...]:
    return state.frames, state.causes, state.pending, state.triggered, *state.ending


def _plain(value: Any, name: Callable[[Thing], Any]) -> str:
    if isinstance(value, Thing):
        return str(name(value))
    if isinstance(value, tuple | partial | frozenset):
        inner = [_plain(part, name) for part in parts(value[:3] if type(value) is Frame else value)]
        return f"({','.join(sorted(inner) if type(value) is frozenset else inner)})"
    if isinstance(value, Phrase):
        return "".join(
            _plain(piece.items or piece.thing or piece.words, name) for piece in value.pieces
        )
    if isinstance(value, Clause):
        return value.key
    return json.dumps(value) if isinstance(value, str) else getattr(value, "__name__", str(value))


def forgotten(state: State) -> frozenset[Thing]:
    """Things made and then removed, which nothing mentions any more."""
    removed = frozenset(thing for thing in state.gone if thing.serial)
    if not removed:
        return removed

    def mentioned_by(thing: Thing) -> list[Thing]:
        values = (column.get(thing) for column in state.columns)
        return things_in((*values, *thing.printed.values())) if thing in removed else []

    kept = (
        value for column in state.columns for key, value in column.items() if key not in removed
    )
    printed = (value for thing in state.made for value in thing.printed.values())
    running = (*(frame.variables for frame in state.frames), *under_way(state)[1:])
    return removed - reachable(things_in((*running, *kept, *printed)), mentioned_by)


def sweep(state: State) -> None:
    """Drop forgotten things, so that a long game does not grow."""
    if state.pending and (type(state.pending) is not Asking or state.pending.is_forced):
        state.spend(state.footprint.position >> 7)
    unused = forgotten(state)
    for field in state.engine.program.fields:
        for thing in state.columns[field.slot].keys() & unused:
            state.store(field, thing, field.default)
    state.gone, state.absent = state.gone - unused, state.absent - unused
    state.litter = 0
