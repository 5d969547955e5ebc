"""Whether one step of a game has the same result under two sets of rules."""

from itertools import zip_longest

from chitlang.dsl.things import Field, Thing
from chitlang.dsl.values import plain_id
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.text import read_entries

Step = tuple[State | None, State]
"""The positions before and after. There is none before the start."""


def difference(old: Step, new: Step) -> str | None:
    """In words that give away no secret. What only one of them has is left out."""
    for was, now in zip_longest(_lines(old, None), _lines(new, None), fillvalue="(nothing)"):
        if was != now:
            return f"the log differs.\n  was: {was}\n  now: {now}"
    if any(_lines(old, seat) != _lines(new, seat) for seat in range(len(old[1].players))):
        return "what a player is told in private differs."
    if plain_id(old[1].ending) != plain_id(new[1].ending):
        return "the game ends otherwise."
    fields = {repr(field): field for field in new[1].engine.program.fields}
    for field in old[1].engine.program.fields:
        other = fields.get(repr(field))
        is_touched = other and (_is_touched(old, field) or _is_touched(new, other))
        if other and is_touched and _differs(old[1], field, new[1], other):
            return f"`{field.name}` comes out otherwise."
    return None


def _lines(step: Step, seat: int | None) -> list[str]:
    before, after = step
    return [text for text, _ in read_entries(after.log, seat, before.log if before else None)][::-1]


def _is_touched(step: Step, field: Field) -> bool:
    before, after = step
    is_result = not (field.is_option or field.is_record) and (field.stacked or not field.listed)
    return is_result and (not before or before.columns[field.slot] is not after.columns[field.slot])


def _differs(old: State, field: Field, new: State, other: Field) -> bool:
    def named(state: State, field: Field) -> dict[str, Thing | None]:
        return {t.name: t for t in state.members(field.kind.name)} if field.kind else {"": None}

    def shown(state: State, field: Field, thing: Thing | None) -> str:
        value = state.read(field, thing)
        return plain_id(tuple(t for t in value if is_shared(t)) if field.listed else value)

    def is_shared(thing: Thing) -> bool:
        return bool(thing.serial) or all(thing.name in s.engine.program.things for s in (old, new))

    these, those = named(old, field), named(new, other)
    return any(
        name not in those or shown(old, field, thing) != shown(new, other, those[name])
        for name, thing in these.items()
        if not thing or is_shared(thing)
    )
