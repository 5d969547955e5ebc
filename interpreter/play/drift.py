"""The check that a save keeps of a position, by which a replay knows that it has not drifted."""

import json
from zlib import crc32

from chitlang.dsl.values import plain_id
from chitlang.interpreter.runtime.state import State


def position_check(state: State) -> str:
    """Released saves hold these, so it rests on names and values alone, and may never change."""
    cells = sorted(
        (repr(field), plain_id(thing), plain_id(value))
        for field in state.engine.program.fields
        for thing, value in state.columns[field.slot].items()
        if thing not in state.gone
    )
    return f"{crc32(json.dumps([cells, plain_id(state.winners)]).encode()):08x}"
