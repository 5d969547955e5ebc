"""Text and the log."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from chitlang.dsl import limits
from chitlang.dsl.program import Site
from chitlang.dsl.things import Thing
from chitlang.dsl.values import Value, plain_id
from chitlang.dsl.words import counted
from chitlang.interpreter.runtime.faults import TroubleError
from chitlang.interpreter.runtime.records import Cause, LogEntry, record
from chitlang.interpreter.runtime.registry import builtin
from chitlang.interpreter.runtime.state import State
from chitlang.interpreter.runtime.things import seat
from chitlang.interpreter.runtime.walking import Phrase, Piece

_SAME_FOR_ALL: Mapping[int, str] = {}


@builtin("@text", asks=("title",))
def phrase(state: State, depth: int, *values: Value) -> Phrase:
    pieces, length = [], 0
    for value in values:
        for piece in _pieces(state, depth, value):
            length += len(piece.words)
            if length > limits.TEXT_LENGTH:
                raise TroubleError(
                    "Text too long", f"the limit is {limits.TEXT_LENGTH:,} characters"
                )
            pieces.append(piece)
    state.spend(5 * len(pieces))
    text = Phrase("".join(piece.words for piece in pieces))
    text.pieces = tuple(piece for piece in pieces if piece.words)
    return text


def _pieces(state: State, depth: int, value: Value) -> Iterator[Piece]:
    if isinstance(value, Phrase):
        yield from value.pieces
    elif isinstance(value, Thing):
        yield Piece(state.engine.function("title")(state, depth + 1, value), value)
    elif isinstance(value, tuple) and value:
        for index, item in enumerate(value):
            if index:
                yield Piece(" and " if index == len(value) - 1 else ", ")
            yield from _pieces(state, depth, item)
    else:
        yield Piece(_words(value))


def _words(value: Value) -> str:
    if isinstance(value, Fraction) and abs(value) > 1 and value.denominator > 1:
        return f"{int(value)} {abs(value - int(value))}"
    return "none" if value == () else plain_id(value)


def can_see(state: State, viewer: Thing | None, thing: Thing, depth: int = 0) -> bool:
    """An onlooker, who has no seat, sees only what every player sees."""
    if not state.engine.has_secrets:
        return True
    may_see = state.engine.function("may_see")
    if viewer:
        return bool(may_see(state, depth + 1, viewer, thing))
    return all(may_see(state, depth + 1, each, thing) for each in state.members("Player"))


def as_seen(state: State, viewer: Thing | None, text: str, depth: int = 0) -> str:
    """Hidden things become their disguises, and a run of the same disguise is counted."""
    if not (state.engine.has_secrets and isinstance(text, Phrase)):
        return str(text)
    runs: list[tuple[str, int]] = []
    for words, thing in text.pieces:
        if not thing or can_see(state, viewer, thing, depth):
            runs.append((as_seen(state, viewer, words, depth + 1), 0))
            continue
        disguise = str(state.engine.function("disguise")(state, depth + 1, thing))
        match runs[-2:]:
            case [(earlier, count), (", " | " and ", 0)] if count and earlier == disguise:
                runs[-2:] = [(disguise, count + 1)]
            case _:
                runs.append((disguise, 1))
    return "".join(counted(words, count) for words, count in runs)


@builtin("@log")
def log(
    state: State, depth: int, site: Site, text: str, only: tuple[Thing, ...] | None = None
) -> None:
    """Each player's version is fixed now, by what they can see now."""
    state.spend(20 + (len(text) >> 3))
    is_open = only is None and not state.engine.has_secrets
    public, by_seat = (text, _SAME_FOR_ALL) if is_open else _versions(state, depth, text, only)
    number = state.log.number + 1 if state.log else 1
    state.log = record(LogEntry, (site, public, by_seat, state.log, number, state.causes))
    if state.probe:
        state.probe.logged(state)


def _versions(
    state: State, depth: int, text: str, only: tuple[Thing, ...] | None
) -> tuple[str | None, Mapping[int, str]]:
    everyone = state.members("Player")
    is_public = only is None or (len(everyone) > 1 and set(only) == set(everyone))
    public = as_seen(state, None, text, depth) if is_public else None
    readers = () if public == text else everyone if is_public else only or ()
    return public, {seat(each): as_seen(state, each, text, depth) for each in readers}


def steps_in(state: State, causes: tuple[Cause, ...]) -> list[str]:
    """The steps under way, outermost first. Unlike events and rules, they are no secret."""
    occasions = state.engine.program.occasions
    return [cause.name for cause in causes if "." in cause.name and cause.name in occasions]


class LogLine(NamedTuple):
    text: str
    citation: str


def read_entries(
    entry: LogEntry | None, seat: int | None, since: LogEntry | None = None
) -> Iterator[tuple[str, LogEntry]]:
    """What a seat has read, newest first."""
    while entry and entry is not since:
        text = entry.text if seat is None else entry.by_seat.get(seat, entry.text)
        if text is not None:
            yield str(text), entry
        entry = entry.earlier


def read_log(log: LogEntry | None, seat: int | None) -> list[LogLine]:
    return [LogLine(text, entry.site.citation) for text, entry in read_entries(log, seat)][::-1]
