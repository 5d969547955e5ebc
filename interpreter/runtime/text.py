"""Text and the log. Text remembers the things it mentions, so that secret ones can be masked."""

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any, NamedTuple
from unicodedata import combining, normalize

from chitlang.dsl import limits
from chitlang.dsl.program import Site
from chitlang.dsl.things import Thing
from chitlang.interpreter.faults import TroubleError
from chitlang.interpreter.runtime.registry import builtin
from chitlang.interpreter.runtime.state import Cause, LogEntry, State, record
from chitlang.interpreter.runtime.things import seat

_SAME_FOR_ALL: Mapping[int, str] = {}
_DIGITS = rf"[0-9]{{1,{limits.NUMBER_DIGITS // 2}}}"
_NUMBER = re.compile(rf"-?{_DIGITS}((\.|/(?!0*$)){_DIGITS})?")
_WORDS = {
    "nothing": None,
    **dict.fromkeys(("yes", "true", "on"), True),
    **dict.fromkeys(("no", "false", "off"), False),
}


class Piece(NamedTuple):
    words: str
    thing: Thing | None = None


class Phrase(str):
    pieces: tuple[Piece, ...]


@builtin("@text")
def phrase(state: State, depth: int, *values: Any) -> Phrase:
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


def _pieces(state: State, depth: int, value: Any) -> Iterator[Piece]:
    if isinstance(value, Phrase):
        yield from value.pieces
    elif isinstance(value, Thing):
        yield Piece(state.code.function("title")(state, depth + 1, value), value)
    elif isinstance(value, tuple) and value:
        for index, item in enumerate(value):
            if index:
                yield Piece(" and " if index == len(value) - 1 else ", ")
            yield from _pieces(state, depth, item)
    else:
        yield Piece(_words(value))


def _words(value: Any) -> str:
    if isinstance(value, Fraction) and abs(value) > 1 and value.denominator > 1:
        return f"{int(value)} {abs(value - int(value))}"
    return "none" if value == () else plain_id(value)


def plain_id(value: Any) -> str:
    """A name for a value that is the same in every process."""
    if isinstance(value, Thing):
        return value.name
    if isinstance(value, tuple):
        return "+".join(map(plain_id, value)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "nothing" if value is None else str(value)


def plain_values(word: str) -> list[Any]:
    """What a typed word could mean, other than a thing or text."""
    if not _NUMBER.fullmatch(word):
        return [_WORDS[word]] if word in _WORDS else []
    number = Fraction(word)
    return [number.numerator if number.denominator == 1 else number]


def folded(words: str) -> str:
    """For matching what someone types, who may leave out capitals and accents."""
    return "".join(each for each in normalize("NFD", words.lower()) if not combining(each))


def can_see(state: State, viewer: Thing | None, thing: Thing, depth: int = 0) -> bool:
    """An onlooker, who has no seat, sees only what every player sees."""
    if not state.code.has_secrets:
        return True
    may_see = state.code.function("may_see")
    if viewer:
        return bool(may_see(state, depth + 1, viewer, thing))
    return all(may_see(state, depth + 1, each, thing) for each in state.members("Player"))


def as_seen(state: State, viewer: Thing | None, text: str, depth: int = 0) -> str:
    """Hidden things become their disguises, and a run of the same disguise is counted."""
    if not (state.code.has_secrets and isinstance(text, Phrase)):
        return str(text)
    runs: list[tuple[str, int]] = []
    for words, thing in text.pieces:
        if not thing or can_see(state, viewer, thing, depth):
            runs.append((as_seen(state, viewer, words, depth + 1), 0))
            continue
        disguise = str(state.code.function("disguise")(state, depth + 1, thing))
        match runs[-2:]:
            case [(earlier, count), (", " | " and ", 0)] if count and earlier == disguise:
                runs[-2:] = [(disguise, count + 1)]
            case _:
                runs.append((disguise, 1))
    return "".join(counted(words, count) for words, count in runs)


def counted(words: str, count: int) -> str:
    return f"{words} (x{count})" if count > 1 else words


@builtin("@log")
def log(
    state: State, depth: int, site: Site, text: str, only: tuple[Thing, ...] | None = None
) -> None:
    """Each player's version is fixed now, by what they can see now."""
    state.spend(20 + (len(text) >> 3))
    is_open = only is None and not state.code.has_secrets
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
    occasions = state.code.program.occasions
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
